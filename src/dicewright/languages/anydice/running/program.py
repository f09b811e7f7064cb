"""The top level of a program: its statements in order, and which doubts each output has to carry."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dicewright.basics import limits
from dicewright.basics.errors import DicewrightError
from dicewright.basics.spans import Span
from dicewright.basics.text import exact_text, shorten
from dicewright.languages.anydice.operations import settings
from dicewright.languages.anydice.parsing import syntax
from dicewright.languages.anydice.running.expressions import compile_expression
from dicewright.languages.anydice.running.functions import Function
from dicewright.languages.anydice.running.run import NO_DOUBTS, Doubt, Doubts, Evaluate, Run, Variables
from dicewright.languages.anydice.running.statements import compile_block, not_a_condition, to_loop_over
from dicewright.languages.anydice.values import sizes
from dicewright.languages.anydice.values.types import Dice, Value, one_of, showing

_IN_LABEL = re.compile(r"\[([A-Z_]+)\]")


class Output(NamedTuple):
    """What one `output` statement gave. `die` is a single die, and `slack` is above 0 if it was rounded."""

    label: str
    die: Dice
    slack: float
    doubts: Doubts
    span: Span


class Program:
    """A doubt follows the variables that it could have touched, so it reaches only the outputs that use them."""

    def __init__(self, run: Run) -> None:
        self.outputs: list[Output] = []
        self._run = run
        self._variables: Variables = {}
        self._doubted: dict[str, Doubts] = {}
        self._lasting = NO_DOUBTS
        self._expressions: dict[syntax.Expression, Evaluate] = {}
        self._functions: dict[syntax.Definition, Function] = {}
        self._output_bytes = 0

    def execute(self, block: syntax.Block, around: Doubts = NO_DOUBTS) -> None:
        """`around` are the doubts about whether this block should run at all."""
        for statement in block:
            try:
                self._statement(statement, around)
            except DicewrightError as error:
                self._run.source.locate(error, statement.span)
                raise
            except RecursionError:
                hint = 'use fewer brackets inside each other, or set "maximum function depth" lower'
                place = self._run.source.place(statement.span)
                raise limits.over("calls and brackets inside each other", "more", sizes.FRAMES, hint, place) from None

    def _statement(self, node: syntax.Statement, around: Doubts) -> None:
        match node:
            case syntax.Assign():
                self._assign(node.name, *self._evaluate(node.value, around))
            case syntax.Output():
                self._output(node, around)
            case syntax.If():
                self._branch(node, around)
            case syntax.Loop():
                self._loop(node, around)
            case syntax.Set():
                self._set(node, around)
            case syntax.Definition():
                self._define(node)

    def _evaluate(self, node: syntax.Expression, around: Doubts) -> tuple[Value, Doubts]:
        run = self._run
        if node not in self._expressions:
            self._expressions[node] = compile_expression(run, node)
        run.doubts, held = around, run.held
        value = self._expressions[node](self._variables)
        run.held = held
        inherited = [self._doubted.get(name, ()) for name in self._reads(node)] if self._doubted else ()
        return value, run.doubts.union(*inherited) if inherited else run.doubts

    def _reads(self, expression: syntax.Expression) -> Iterator[str]:
        for node in syntax.walk(expression):
            if isinstance(node, syntax.Variable):
                yield node.name
            elif isinstance(node, syntax.Call):
                yield from self._run.inheritance.of(node.pattern)

    def _assign(self, name: str, value: Value, doubts: Doubts) -> None:
        if type(value) is not int:
            self._run.held = max(0, self._run.held - sizes.bulk(self._variables.get(name)))
            self._run.hold(value)
        self._variables[name] = value
        if doubts:
            self._doubted[name] = doubts
        else:
            self._doubted.pop(name, None)

    def _branch(self, node: syntax.If, doubts: Doubts) -> None:
        chosen = node.otherwise
        for condition, block in node.clauses:
            value, doubts = self._evaluate(condition, doubts)
            if not isinstance(value, int):
                raise not_a_condition(self._run, value, condition.span)
            if value:
                chosen = block
                break
        self._doubt_all_in(node, doubts)
        self.execute(chosen, doubts)

    def _loop(self, node: syntax.Loop, around: Doubts) -> None:
        value, doubts = self._evaluate(node.over, around)
        self._doubt_all_in(node, doubts)
        for number in to_loop_over(self._run, value, node.over.span):
            self._assign(node.name, number, doubts)
            self.execute(node.body, doubts)

    def _doubt_all_in(self, statement: syntax.Statement, doubts: Doubts) -> None:
        """Where the way through a statement is in doubt, so is whatever it could have changed."""
        for node in syntax.walk(statement) if doubts else ():
            if isinstance(node, syntax.Assign | syntax.Loop):
                self._doubted[node.name] = self._doubted.get(node.name, NO_DOUBTS) | doubts
            elif isinstance(node, syntax.Set | syntax.Definition):
                self._lasting |= doubts

    def _set(self, node: syntax.Set, around: Doubts) -> None:
        run, span = self._run, node.setting.span
        try:
            settings.check_name(node.setting.text)
            span, given = node.value.span, node.value
            value, doubts = (given.text, around) if isinstance(given, syntax.Text) else self._evaluate(given, around)
            run.configure(run.settings.changed(node.setting.text, value))
        except DicewrightError as error:
            run.source.locate(error, span)
            raise
        self._lasting |= doubts

    def _define(self, node: syntax.Definition) -> None:
        run = self._run
        if node not in self._functions:
            self._functions[node] = Function(run, node, compile_block(run, node.body), partial(compile_expression, run))
        run.define(node.pattern, self._functions[node].call, self._functions[node].needs)

    def _output(self, node: syntax.Output, around: Doubts) -> None:
        if len(self.outputs) == sizes.OUTPUTS:
            raise limits.over("outputs of a program", "more", sizes.OUTPUTS, "loop over fewer values")
        value, doubts = self._evaluate(node.value, around)
        try:
            die = (
                value.total()
                if isinstance(value, Dice)
                else one_of(value)
                if isinstance(value, tuple)
                else showing(value)
            )
        except DicewrightError as error:
            self._run.source.locate(error, node.value.span)
            raise
        if not die.faces:
            doubts |= {Doubt(node.value.span, "this output is empty: it has no outcomes")}
        label = self._label(node.label) if node.label else f"output {len(self.outputs) + 1}"
        self._output_bytes += 2 * sizes.bulk(die) + len(label)
        sizes.check_memory(self._output_bytes)
        slack = value.slack if isinstance(value, Dice) else 0
        self.outputs.append(Output(label, die, slack, doubts | self._lasting, node.value.span))

    def _label(self, label: syntax.Text) -> str:
        length = len(label.text)

        def fill(match: re.Match[str]) -> str:
            nonlocal length
            if match[1] not in self._variables:
                start = label.span.start + 1
                hint = "capitals in square brackets stand for a variable; use round brackets for plain text"
                message = f"the variable {shorten(match[1])} has no value"
                raise self._run.source.error(message, Span(start + match.start(), start + match.end()), hint)
            text = _in_words(self._variables[match[1]])
            length += len(text)
            if length > limits.TEXT_BYTES:
                raise limits.over("text size", "more", "1 MB", "use a shorter name", self._run.source.place(label.span))
            return text

        return _IN_LABEL.sub(fill, label.text)


def _in_words(value: Value) -> str:
    if not isinstance(value, Dice):
        return exact_text(value) if isinstance(value, int) else "{?}"
    sides = len(value.faces)
    numbered = sides and value.weight == sides and (value.faces[0], value.faces[-1]) == (1, sides)
    return f"{value.count if value.count > 1 else ''}d{sides if numbered else '{?}'}"
