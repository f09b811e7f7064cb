"""The body of a function, compiled to closures."""

from dicewright.basics.errors import DicewrightError
from dicewright.basics.spans import Span
from dicewright.languages.anydice.parsing import syntax
from dicewright.languages.anydice.running.expressions import ROLL_IT_FIRST, compile_expression
from dicewright.languages.anydice.running.run import Execute, Run, Variables
from dicewright.languages.anydice.values.types import Dice, Numbers, Value, kind_of


def compile_block(run: Run, block: syntax.Block) -> Execute:
    statements = [_statement(run, statement) for statement in block]
    if len(statements) == 1:
        return statements[0]

    def execute(variables: Variables) -> Value | None:
        for statement in statements:
            result = statement(variables)
            if result is not None:
                return result
        return None

    return execute


def _statement(run: Run, node: syntax.Statement) -> Execute:
    match node:
        case syntax.Assign():
            return _assign(run, node)
        case syntax.If():
            return _branch(run, node)
        case syntax.Loop():
            return _loop(run, node)
    assert isinstance(node, syntax.Result), "the parser lets no other statement into a function"
    return compile_expression(run, node.value)


def _assign(run: Run, node: syntax.Assign) -> Execute:
    name, value = node.name, compile_expression(run, node.value)

    def assign(variables: Variables) -> None:
        variables[name] = value(variables)

    return assign


def _branch(run: Run, node: syntax.If) -> Execute:
    clauses = [(compile_expression(run, test), compile_block(run, block), test.span) for test, block in node.clauses]
    otherwise = compile_block(run, node.otherwise) if node.otherwise else None

    def branch(variables: Variables) -> Value | None:
        for condition, block, span in clauses:
            value = condition(variables)
            if type(value) is not int:
                raise not_a_condition(run, value, span)
            if value:
                return block(variables)
        return otherwise(variables) if otherwise else None

    return branch


def _loop(run: Run, node: syntax.Loop) -> Execute:
    name, over, body = node.name, compile_expression(run, node.over), compile_block(run, node.body)

    def loop(variables: Variables) -> Value | None:
        numbers, held = to_loop_over(run, over(variables), node.over.span), run.held
        for variables[name] in numbers:
            run.held = held
            result = body(variables)
            if result is not None:
                return result
        return None

    return loop


def not_a_condition(run: Run, value: Value, span: Span) -> DicewrightError:
    hint = ROLL_IT_FIRST if isinstance(value, Dice) else "compare the sequence with a number, or add 0 to get its sum"
    return run.source.error(f"the condition of an if must be a number, not {kind_of(value)}", span, hint)


def to_loop_over(run: Run, value: Value, span: Span) -> Numbers:
    if not isinstance(value, tuple):
        hint = "write a range such as {1..6}, or put a die in braces to visit its faces"
        raise run.source.error(f"a loop goes over a sequence, not {kind_of(value)}", span, hint)
    run.count_steps(len(value))
    return value
