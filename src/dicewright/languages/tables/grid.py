"""Finding a table among the rows of a file, whatever parts its columns and whatever stands above it."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dicewright.basics.errors import DicewrightError, Place
from dicewright.basics.ranges import read_range
from dicewright.basics.text import plain_name, shorten

_SEPARATORS = ",;\t"
_LONGEST_HEADING = 200
_DICE = re.compile(r"(?<![\w'])(?:\d*|\(\w+\))[dw](?:\d|%|f\b|\{)|\bdigits\(", re.I)
_WEIGHT = re.compile(r"(?:relative_)?(?:weight|weighting|chance|probability|odds|frequency|percent|percentage)s?")
# What a number, a range or a range that became a date starts with.
_NUMERIC = re.compile(r"[-+−–≤≥<>=.' ]*\d(?!\d*[dw][\d%])|[^\W\d]{3,4}\.?[-/ ]\d+$")


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows beside the row."""

    number: int
    cells: list[str]
    place: Place
    unclosed: bool

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def error(self, message: str, hint: str) -> DicewrightError:
        return DicewrightError(f"row {self.number}: {message}", place=self.place, hint=hint)


class Grid(NamedTuple):
    """`key` is the column that picks a row: of ranges if its heading has `dice`, and else of weights."""

    header: Row
    rows: list[Row]
    key: int
    dice: str | None
    fields: dict[str, int]
    separator: str


class _Header(NamedTuple):
    """`at` is its place among the rows. It is `sure` if numbers stand under its `key`."""

    at: int
    key: int
    sure: bool


def read_grid(text: str, source: str) -> Grid:
    rows_by = {separator: list(_rows(text, source, separator)) for separator in _SEPARATORS}
    headers = {separator: found for separator, rows in rows_by.items() if (found := _header(rows))}
    if not headers:
        raise DicewrightError(
            f"{source} has no header that names dice or weights, with rows under it",
            place=next((row.place for row in rows_by[","]), Place(source)),
            hint="head the ranges with their dice, as in d100,Encounter; or head a column of numbers with Weight",
        )

    def rank(separator: str) -> tuple[bool, int, int]:
        row = rows_by[separator][headers[separator].at]
        return not headers[separator].sure, row.place.line or 0, -len(row.cells)

    separator = min(headers, key=rank)
    (header, *rows), key = rows_by[separator][headers[separator].at :], headers[separator].key
    if rows[-1].unclosed:
        raise rows[-1].error("a quote is never closed", 'close it; a " inside quotes is written twice')
    body = [row for row in rows if row.cells != header.cells]
    dice = header.cells[key] if _DICE.search(header.cells[key]) else None
    return Grid(header, body or rows, key, dice, _fields(header, body, key), separator)


def _rows(text: str, source: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    # Only an open quote can reach the blank line at the end.
    lines = [*text.split("\n"), ""]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 0
    try:
        for number, record in enumerate(reader, 1):
            cells = [_cleaned(cell) for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(number, cells, Place(source, line + 1, text=lines[line]), reader.line_num == len(lines))
            line = reader.line_num
    except csv.Error as error:
        place = Place(source, line + 1, text=lines[line])
        raise DicewrightError(f"cannot read this row: {error}", place=place, hint="close its quotes") from None


def _cleaned(cell: str) -> str:
    """Without stray spaces, or the ="..." that keeps a spreadsheet from retyping it."""
    cell = " ".join(cell.replace("\u200b", "").split())
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _header(rows: Sequence[Row]) -> _Header | None:
    """A title may name dice too, but it has no numbers under them before the real header comes."""
    candidates = [(at, keys) for at, row in enumerate(rows[:-1]) if (keys := _keys(row))]
    for (at, keys), (end, _) in pairwise([*candidates, (len(rows), list[int]())]):
        for key in keys:
            if any(_NUMERIC.match(row.cell(key)) for row in rows[at + 1 : end + 1]):
                return _Header(at, key, True)
    return next((_Header(at, keys[0], False) for at, keys in candidates), None)


def _keys(row: Row) -> list[int]:
    """The columns that could pick a row, if this were the header."""
    filled = [(key, cell) for key, cell in enumerate(row.cells) if cell]
    if len(filled) < 2 or read_range(filled[0][1].removeprefix("'")):
        return []
    headings = [(key, cell) for key, cell in filled if len(cell) <= _LONGEST_HEADING]
    weights = [key for key, cell in headings if cell == "%" or _WEIGHT.fullmatch(_field_name(cell))]
    # Beside dice, a column called Weight is what the treasure weighs.
    return [key for key, cell in headings if _DICE.search(cell)] + weights


def _field_name(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", plain_name(heading)))


def _fields(header: Row, rows: Sequence[Row], key: int) -> dict[str, int]:
    fields: dict[str, int] = {}
    for column, heading in enumerate(header.cells):
        name = _field_name(heading) or heading
        if name in fields or (column != key and heading == header.cells[key]):
            hint = "give each column its own name; put tables that stand side by side under one another"
            raise header.error(f"two columns are called {shorten(heading)}", hint)
        if name and column != key:
            fields[name] = column
    known = {key, *fields.values()}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and column not in known:
                hint = "name its column in the header, or put quotes round a cell that has a comma in it"
                raise row.error(f"{shorten(cell)} is under no heading", hint)
    return fields
