"""What picks a row: the ranges under the dice, or the weights."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import inf, lcm
from typing import NamedTuple

from dicewright.basics.errors import DicewrightError
from dicewright.basics.outcomes import Number, show
from dicewright.basics.ranges import End, read_range
from dicewright.basics.text import decimal_text, listing, plain_name, shorten
from dicewright.languages.notation import notation
from dicewright.languages.tables.grid import Grid, Row
from dicewright.languages.tables.numbers import as_date, number_in, refuse_date
from dicewright.mechanics.mechanic import Mechanic

_IN_WORDS = re.compile(
    r"[^(]*[^\W\d] *\((?P<bracketed>(?:\d*|\(\w+\))[dw][\d%f].*)\)|(?:[^\W\d_]+:? +)+(?P<last>\d*[dw][\d%].*)", re.I
)
_TENS_AND_UNITS = re.compile(r"1?[dw](?P<sides>[2-9]{2,3})(?: [^\W\d_]+)*", re.I)
_DECIMAL_DIE = re.compile(r"1?[dw](?:(?P<sides>10+)(?!\d)|%)", re.I)
_SEVERAL = re.compile(r" *(?:[,;]|\bor\b(?= *\d)|&) *")
_MOST_ROUNDING = Fraction(2)
_FIRST_DAY, _LAST_DAY = 10_000, 60_000
"""What spreadsheets show for the dates from 1927 to 2064 when a cell has lost its format."""


class _Range(NamedTuple):
    least: End
    most: End
    row: Row
    text: str


def dice_of(grid: Grid, notes: list[str]) -> Mechanic[..., Number]:
    """The roll in a heading such as `d100`, `Roll 2d6` or `Result (d20)`."""
    assert grid.dice
    worded = None if grid.dice.lower().startswith("digits") else _IN_WORDS.fullmatch(grid.dice)
    text = (worded["bracketed"] or worded["last"]) if worded else grid.dice
    found = _TENS_AND_UNITS.fullmatch(text)
    if found and len(set(sides := found["sides"])) == 1:
        lowest = int("1" * len(sides))
        if all(each.least >= lowest for each in _ranges(grid)):
            text = f"digits({','.join(f'd{digit}' for digit in sides)})"
            notes.append(f"No row is below {lowest}, so {grid.dice} is read as {text}.")
    try:
        return notation(text)
    except DicewrightError as error:
        raise grid.header.error(f"in {shorten(grid.dice)}, {error.message}", error.hint or "") from None


def ranges_of(grid: Grid, dice: Mechanic[..., Number], notes: list[str]) -> list[tuple[End, int]]:
    """Where each range starts, in order, with the number of its row. Every roll of the dice is in just one."""
    ranges = list(_ranges(grid))
    notes += dice.notes
    if None in dice.parameters.values():
        return []  # The dice say what is missing when they are rolled.
    rolls = list(dice.odds())
    if die := _DECIMAL_DIE.match(dice.name):
        ranges = _with_zeros_as_top(ranges, Fraction(die["sides"] or 100), rolls[0] > 0)
    for least, most, row, text in ranges:
        if least > most:
            raise row.error(f"{text} runs backwards", "put the lower end first")
        if least == most and max(_FIRST_DAY, rolls[-1]) < least < _LAST_DAY:
            raise as_date(text, row, "range")
    ranges.sort(key=lambda each: (each.least, each.row.number))
    for lower, higher in pairwise(ranges):
        if lower.most >= higher.least:
            message = f"{higher.text} overlaps the {lower.text} of row {lower.row.number}"
            raise higher.row.error(message, "give each number to one row only")
    reached = _check_gaps(ranges, rolls, dice.name)
    # Tables that are rolled with modifiers have such rows on purpose.
    if not dice.parameters and (idle := [str(row.number) for row in grid.rows if row.number not in reached]):
        notes.append(f"{dice.name} never rolls row{'s' * (len(idle) > 1)} {listing(idle, 'or')}.")
    return [(each.least, each.row.number) for each in ranges]


def _ranges(grid: Grid) -> Iterator[_Range]:
    for row in grid.rows:
        cell = row.cell(grid.key).removeprefix("'")
        refuse_date(cell, row, "range")
        if re.fullmatch(r"\d\d?/\d+", cell):
            raise as_date(cell, row, "range")
        for text in _SEVERAL.split(re.sub(r"(?<=\d),(?=000\b)|,0+$", "", cell)):
            ends = read_range(text, whole=True)
            if ends is None:
                hint = "write it as 5, 01-40 or 12+; a title or a remark goes above the header"
                raise row.error(f"cannot read {shorten(cell)} as a range" if cell else "it has no range", hint)
            yield _Range(*ends, row, shorten(text))


def _with_zeros_as_top(ranges: Sequence[_Range], top: Fraction, never_zero: bool) -> list[_Range]:
    """A d100 shows 100 as 00, and a d10 shows 10 as 0. A table may put that face last, as in 91-00, or first."""
    ranges = [each._replace(most=top) if each.most == 0 and each.least > 0 else each for each in ranges]
    if any(each.least <= top <= each.most for each in ranges):
        return ranges
    zeros = [each for each in ranges if each.least == 0 and (never_zero or each.text.startswith("00"))]
    return ranges + [each._replace(least=top, most=top) for each in zeros]


def _check_gaps(ranges: Sequence[_Range], rolls: Sequence[Number], dice: str) -> set[int]:
    """Gives the numbers of the rows that can be rolled."""
    starts, reached = [each.least for each in ranges], set()
    for at, value in enumerate(rolls):
        place = bisect_right(starts, value)
        if place and value <= ranges[place - 1].most:
            reached.add(ranges[place - 1].row.number)
            continue
        end = starts[place] if place < len(starts) else inf
        last = max(other for other in rolls[at:] if other < end)
        missing = show(value) if last == value else f"{show(value)} to {show(last)}"
        beside, side = (ranges[place - 1], "after") if place else (ranges[0], "before")
        message = f"there is a gap {side} {beside.text}: {dice} can roll {missing}, which no row has"
        raise beside.row.error(message, "widen a range, or add a row")
    return reached


def weights_of(grid: Grid, notes: list[str]) -> list[tuple[Row, Fraction]]:
    for name in {"roll", "rolls", "dice", "die", "range"} & grid.fields.keys():
        # Then the weights may well be pounds.
        if all(read_range(row.cell(grid.fields[name]).removeprefix("'")) for row in grid.rows):
            hint = "head it with its dice, such as d100; to pick by weight, call it something else"
            raise grid.header.error(f"the column {name} has ranges, but names no dice", hint)
    weights = [(row, _weight(row, grid)) for row in grid.rows]
    *others, (last, total) = weights
    names = {plain_name(cell).rstrip(":") for column, cell in enumerate(last.cells) if cell and column != grid.key}
    if others and names <= {"total", "sum"} and (names or total == sum(weight for _, weight in others)):
        notes.append(f"Row {last.number} is taken for the total, and is left out.")
        weights = others
    total = sum((weight for _, weight in weights), Fraction(0))
    if not total:
        raise grid.header.error("every weight is 0", "give some row a weight above 0")
    heading = grid.header.cells[grid.key]
    signed = any("%" in row.cell(grid.key) for row, _ in weights)
    if signed or (re.search("%|percent", heading, re.I) and total != 1):
        _check_percentages(grid, weights, total, notes)
    elif re.search("chance|probab", heading, re.I) and total not in (1, 100):
        notes.append(f"The chances add up to {decimal_text(total)}, and are taken in proportion.")
    return weights


def _weight(row: Row, grid: Grid) -> Fraction:
    cell = row.cell(grid.key).removeprefix("'")
    weight = number_in(cell.removesuffix("%").strip(), row, grid)
    if weight is None or weight < 0:
        refuse_date(cell, row, "fraction")
        hint = "write a number, 0 or more, such as 3, 12.5% or 1/6; for ranges, head the column with their dice"
        raise row.error(f"cannot read {shorten(cell)} as a weight" if cell else "it has no weight", hint)
    return weight


def _check_percentages(grid: Grid, weights: Sequence[tuple[Row, Fraction]], total: Fraction, notes: list[str]) -> None:
    """Three rows of 33% are thirds, but more than rounding can explain is a gap or an overlap."""
    if total == 100:
        return
    steps = lcm(*(weight.denominator for _, weight in weights))
    last_place = Fraction(1, 1 if steps == 1 else 10 if 10 % steps == 0 else 100)
    if abs(total - 100) > min(len(weights) * last_place / 2, _MOST_ROUNDING):
        hint = "make them add up to 100, or leave out the % signs and call the column Weight"
        raise grid.header.error(f"the percentages add up to {decimal_text(total)}", hint)
    notes.append(f"The percentages add up to {decimal_text(total)}, and are taken in proportion.")
