"""A report before it has a format: headings, sentences and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from dicewright.outcomes import is_number, plain, show
from dicewright.text import decimal_text, exact_text, percent, ratio_text


class Cell(NamedTuple):
    """`number` is the cell's value as (numerator, denominator), for exports; None makes it text.

    `bar` is the share of a full bar to draw beside it.
    """

    text: str
    number: tuple[int, int] | None = None
    bar: float | None = None


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    """`notes` are the lines under it."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()


Block = Heading | Table | str
"""Text is a paragraph, in which each line stays a line."""


def value_cell(value: Any) -> Cell:
    """An outcome, an option or a parameter's value."""
    value = plain(value)
    numeric = is_number(value) and not isinstance(value, bool)
    return Cell(show(value), (value.numerator, value.denominator) if numeric else None)


def chance_cell(weight: int, total: int, *, exact: bool = False, full: int | None = None) -> Cell:
    """A chance, with a bar if `full` is the weight that fills one."""
    return Cell(ratio_text(weight, total) if exact else percent(weight, total), (weight, total), full and weight / full)


def number_text(number: int | Fraction, *, exact: bool = False, places: int = 2) -> str:
    return exact_text(number) if exact or number.denominator == 1 else decimal_text(number, places)


def number_cell(number: int | Fraction, *, exact: bool = False, places: int = 2) -> Cell:
    """A mean or a worth."""
    return Cell(exact_text(number) if exact else decimal_text(number, places), (number.numerator, number.denominator))
