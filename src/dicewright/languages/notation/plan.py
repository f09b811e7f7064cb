"""A roll with every question of spelling and dialect settled. Each node's `parts` are rolled before it."""

from typing import NamedTuple

from dicewright.basics.outcomes import Number
from dicewright.basics.spans import Span
from dicewright.languages.notation.bounds import Bounds, PoolBounds
from dicewright.languages.notation.source import Source
from dicewright.languages.notation.steps import Faces, Modifiers


class Constant(NamedTuple):
    span: Span
    bounds: Bounds
    value: Number
    parts: tuple[()] = ()


class Chain(NamedTuple):
    """Parts with an operator between each two, worked from left to right."""

    span: Span
    bounds: Bounds
    parts: tuple["Node", ...]
    signs: tuple[str, ...]


class Function(NamedTuple):
    span: Span
    bounds: Bounds
    parts: tuple["Node"]
    name: str


class Labelled(NamedTuple):
    span: Span
    bounds: Bounds
    parts: tuple["Node"]
    label: str


class Dice(NamedTuple):
    """`parts` are the number of dice and their sides, unless `listed` gives the faces.

    If `signed`, a negative number of dice negates the roll. `smallest` is the smallest die that can be rolled.
    """

    span: Span
    bounds: Bounds
    parts: tuple["Node", "Node"]
    pool: PoolBounds
    modifiers: Modifiers
    listed: Faces | None
    smallest: Faces
    signed: bool
    text: str


class Group(NamedTuple):
    """Each part is totalled, and the modifiers act on those totals."""

    span: Span
    bounds: Bounds
    parts: tuple["Node", ...]
    pool: PoolBounds
    modifiers: Modifiers
    text: str


class Pooled(NamedTuple):
    """The kept dice of several terms as one pool, plus `bonus`. `parts` are the terms' own parts, in a row."""

    span: Span
    bounds: Bounds
    parts: tuple["Node", ...]
    pool: PoolBounds
    modifiers: Modifiers
    terms: tuple[Dice, ...]
    bonus: Number


Node = Constant | Chain | Function | Labelled | Dice | Group | Pooled


class Plan(NamedTuple):
    """`order` lists the nodes bottom up, so the whole roll is the last."""

    order: list[Node]
    source: Source
    notes: tuple[str, ...]
