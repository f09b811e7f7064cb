"""Which of its caller's variables a piece of code can see.

Scope is dynamic, so the answer depends on the functions that it calls, and on those that they call.
"""

from collections.abc import Iterable, Mapping

from dicewright.languages.anydice.parsing import syntax
from dicewright.languages.anydice.parsing.syntax import Block, Node


class Needs:
    """What a block takes from outside, and what it changes.

    `reads` are the variables that it may read before assigning them. `calls` has the patterns that it may call,
    each with the variables that it has surely assigned by then. `assigns` are those that it may assign.
    """

    def __init__(self, block: Block, parameters: Iterable[str] = ()) -> None:
        self.reads: set[str] = set()
        self.calls: dict[str, set[str]] = {}
        self.assigns: set[str] = set()
        self._own = set(parameters)
        self._block(block)

    def _block(self, block: Block, *given: str) -> set[str]:
        """Gives the variables that are surely assigned after the block, and were not before it."""
        new = set(given) - self._own
        self._own |= new
        for statement in block:
            added = self._statement(statement) - self._own
            self._own |= added
            new |= added
        self._own -= new
        return new

    def _statement(self, statement: syntax.Statement) -> set[str]:
        match statement:
            case syntax.If():
                assigned = self._block(statement.otherwise)
                for condition, block in statement.clauses:
                    self._expression(condition)
                    assigned &= self._block(block)
                return assigned
            case syntax.Loop():
                self._expression(statement.over)
                self.assigns.add(statement.name)
                self._block(statement.body, statement.name)
            case syntax.Assign():
                self._expression(statement.value)
                self.assigns.add(statement.name)
                return {statement.name}
            case _:
                self._expression(statement)
        return set()

    def _expression(self, expression: Node) -> None:
        for node in syntax.walk(expression):
            if isinstance(node, syntax.Variable) and node.name not in self._own:
                self.reads.add(node.name)
            elif isinstance(node, syntax.Call):
                self.calls[node.pattern] = self.calls.get(node.pattern, self._own) & self._own


class Inheritance:
    """The variables that each function inherits, for one set of definitions."""

    def __init__(self, functions: Mapping[str, Needs]) -> None:
        self._functions = functions
        self._known: dict[str, tuple[str, ...]] = {}

    def of(self, pattern: str) -> tuple[str, ...]:
        """The caller's variables on which a call of this pattern can depend. A built-in has none."""
        if pattern not in self._known:
            self._work_out(pattern)
        return self._known[pattern]

    def _work_out(self, pattern: str) -> None:
        found: dict[str, set[str]] = {}
        pending = [pattern]
        while pending:
            reached = pending.pop()
            if reached in self._known or reached not in self._functions:
                found[reached] = set(self._known.get(reached, ()))
            elif reached not in found:
                found[reached] = set(self._functions[reached].reads)
                pending += self._functions[reached].calls
        unknown = [other for other in reversed(found) if other in self._functions and other not in self._known]
        growing = True
        while growing:
            growing = False
            for caller in unknown:
                for callee, own in self._functions[caller].calls.items():
                    if more := found[callee] - own - found[caller]:
                        found[caller] |= more
                        growing = True
        self._known.update({other: tuple(names) for other, names in found.items() if other not in self._known})
