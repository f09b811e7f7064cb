"""Looks at what a rule does with a decision, to catch `if choose("x", ["no", "yes"]):`, which is always true."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from dicewright.basics.notes import note
from dicewright.basics.text import listing, shorten


class _Uses(NamedTuple):
    """`tested` says that the option is taken as true or false. `strangers` are compared with it, but not on offer."""

    tested: bool = False
    strangers: tuple[Any, ...] = ()


def doubt_uses(caller: FrameType, name: str, options: tuple[Any, ...]) -> None:
    """For a decision whose options are all true to Python."""
    uses = _uses(caller.f_code, caller.f_lineno, caller.f_lasti, name)
    if uses.tested:
        offered = listing(map(repr, options), most=4)
        note(
            f"The decision {name} is used as a condition, and {offered} all count as true. "
            f"Compare it, as in choose(...) == {options[-1]!r}, or offer [False, True]."
        )
    for stranger in uses.strangers:
        offered = listing(map(repr, options), "or")
        note(f"The decision {name} is compared with {shorten(repr(stranger))}, but it is always {offered}.")


@lru_cache(maxsize=1024)
def _uses(code: CodeType, line: int, offset: int, name: str) -> _Uses:
    lines = linecache.getlines(code.co_filename)
    parents = _parents(_definition_at(lines, line), line) or _parents("".join(lines), line)
    calls = [node for node in parents if isinstance(node, ast.Call) and _is_decision(node, line, name)]
    if len(calls) != 1:  # Without source, all that shows is the next instruction.
        following = next((step.opname for step in dis.get_instructions(code) if step.offset > offset), "")
        return _Uses(following.endswith(("IF_FALSE", "IF_TRUE", "TO_BOOL", "UNARY_NOT")))
    places = list(_places(calls[0], parents))
    offered = _literal(calls[0].args[1]) if len(calls[0].args) > 1 else None
    compared = [value for place in places for value in _compared_with(place, parents[place])]
    strangers = [value for value in compared if isinstance(offered, list | tuple) and value not in offered]
    return _Uses(any(_is_condition(place, parents) for place in places), tuple(strangers))


def _definition_at(lines: list[str], line: int) -> str:
    """The outermost function or class there, by its indents. Parsing a whole file takes longer than most rules do."""
    outermost = [at for at, text in enumerate(lines) if text[:1].isidentifier() or text[:1] == "@"]
    first = max((at for at in outermost if at < line), default=0)
    if not "".join(lines[first : first + 1]).startswith(("def ", "class ")):
        return ""
    return "\n" * first + "".join(lines[first : min((at for at in outermost if at >= line), default=len(lines))])


def _parents(source: str, line: int) -> dict[ast.AST, ast.AST]:
    own = [statement for statement in _statements(source) if statement.lineno <= line <= (statement.end_lineno or 0)]
    return {child: node for top in own for node in ast.walk(top) for child in ast.iter_child_nodes(node)}


@lru_cache(maxsize=8)
def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        return []


def _is_decision(call: ast.Call, line: int, name: str) -> bool:
    called = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    named = _literal(call.args[0]) if call.args else None
    return called == "choose" and call.lineno <= line <= (call.end_lineno or 0) and named in (None, name)


def _places(call: ast.AST, parents: dict[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    """The call, and each reading of a variable that holds nothing but its result."""
    yield call
    holder = parents[call]
    if isinstance(holder, ast.NamedExpr):
        yield holder
    target = holder.targets[0] if isinstance(holder, ast.Assign) else getattr(holder, "target", None)
    if not isinstance(target, ast.Name) or not isinstance(holder, ast.Assign | ast.AnnAssign | ast.NamedExpr):
        return
    scope: ast.AST = holder
    while scope in parents and not isinstance(scope, ast.FunctionDef | ast.Lambda):
        scope = parents[scope]
    nodes = list(ast.walk(scope))
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == target.id and node is not target]
    is_parameter = any(isinstance(node, ast.arg) and node.arg == target.id for node in nodes)
    if not is_parameter and all(isinstance(node.ctx, ast.Load) for node in mentions):
        yield from mentions


def _is_condition(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    match parent := parents.get(node):
        case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test):
            return test is node
        case ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool")):
            return True
        case ast.comprehension(ifs=tests):
            return node in tests
        case ast.BoolOp(values=values):
            return node is not values[-1] or _is_condition(parent, parents)
    return False


def _compared_with(node: ast.AST, parent: ast.AST) -> list[Any]:
    match parent:
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], comparators=[right]):
            value = _literal(right if left is node else left)
            return [] if value is None else [value]
    return []


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
