"""The text as it is written, before a dialect gives it a meaning."""

from typing import Any, NamedTuple

from dicewright.basics.spans import Span


class Piece(NamedTuple):
    """A token of the grammar."""

    kind: str
    span: Span
    detail: Any = None


class Modifier(NamedTuple):
    """`kh3` or `ro<=2`: a name, a sign that may be empty, and a number if there is one.

    `limit` is the first number of Foundry's `r2<3`: the most dice that it acts on.
    """

    span: Span
    name: str
    sign: str = ""
    number: int | None = None
    limit: int | None = None


class Operator(NamedTuple):
    """`target` is the number after a comparison that touches dice or a group, which could also be a count."""

    span: Span
    sign: str
    target: int | None = None


class Syntax(NamedTuple):
    """One node of the tree.

    | kind     | parts           | detail                                        |
    |----------|-----------------|-----------------------------------------------|
    | number   |                 | its value                                     |
    | faces    |                 | "%", "f" or the listed faces                  |
    | dice     | count and sides |                                               |
    | group    | the entries     | the opening bracket: "{", or "(" for [[ too   |
    | function | the arguments   | its name                                      |
    | label    | the term        | the span of the label                         |
    | signed   | the term        | whether it is negated                         |
    | chain    | the operands    | the Operators between them, all of equal rank |
    """

    kind: str
    span: Span
    parts: tuple["Syntax", ...] = ()
    detail: Any = None
    modifiers: tuple[Modifier, ...] = ()


class Parsed(NamedTuple):
    """`edges` are the places of the words for advantage and disadvantage. A `stat_block` is followed by prose."""

    tree: Syntax
    comments: tuple[Span, ...] = ()
    edges: tuple[Span, ...] = ()
    stat_block: bool = False
