"""A parsed AnyDice program. Runs of operators and of `else if` are flat, so only brackets make the tree deep."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dicewright.basics.spans import Span


@dataclass(eq=False)
class Node:
    span: Span


@dataclass(eq=False)
class Number(Node):
    value: int


@dataclass(eq=False)
class Variable(Node):
    name: str


@dataclass(eq=False)
class Text(Node):
    text: str


@dataclass(eq=False)
class Operator(Node):
    symbol: str


@dataclass(eq=False)
class Prefixed(Node):
    """`operators` run from the operand outwards."""

    operators: list[Operator]
    operand: "Expression"


@dataclass(eq=False)
class Chain(Node):
    """Operators of one level, applied from the left."""

    first: "Expression"
    steps: list[tuple[Operator, "Expression"]]


@dataclass(eq=False)
class Part(Node):
    """`first`, or `first..last`, and perhaps `:times`."""

    first: "Expression"
    last: "Expression | None"
    times: "Expression | None"


@dataclass(eq=False)
class Sequence(Node):
    parts: list[Part]


@dataclass(eq=False)
class Call(Node):
    """`pattern` is the words with `_` for each argument, as in `highest _ of _`."""

    pattern: str
    arguments: list["Expression"]


Expression = Number | Variable | Prefixed | Chain | Sequence | Call


@dataclass(eq=False)
class Assign(Node):
    name: str
    value: Expression


@dataclass(eq=False)
class Output(Node):
    value: Expression
    label: Text | None


@dataclass(eq=False)
class Set(Node):
    setting: Text
    value: Expression | Text


@dataclass(eq=False)
class If(Node):
    clauses: list[tuple[Expression, "Block"]]
    otherwise: "Block"


@dataclass(eq=False)
class Loop(Node):
    name: str
    over: Expression
    body: "Block"


class Parameter(NamedTuple):
    """`kind` is `n`, `s`, `d` or `?`."""

    name: str
    kind: str


@dataclass(eq=False)
class Definition(Node):
    pattern: str
    parameters: list[Parameter]
    body: "Block"


@dataclass(eq=False)
class Result(Node):
    value: Expression


Statement = Assign | Output | Set | If | Loop | Definition | Result
Block = list[Statement]


def children(node: Node) -> list[Node]:
    """What runs when the node does. A function's body does not run where it is defined."""
    match node:
        case Prefixed():
            return [node.operand]
        case Chain():
            return [node.first, *[operand for _, operand in node.steps]]
        case Part():
            return [part for part in (node.first, node.last, node.times) if part]
        case Sequence():
            return [*node.parts]
        case Call():
            return [*node.arguments]
        case Assign() | Output() | Set() | Result():
            return [node.value]
        case If():
            return [*[part for test, block in node.clauses for part in (test, *block)], *node.otherwise]
        case Loop():
            return [node.over, *node.body]
    return []


def walk(*nodes: Node) -> Iterator[Node]:
    """The nodes and everything under them, in the order written."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))
