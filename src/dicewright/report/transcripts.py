"""A real roll, told die by die."""

from collections.abc import Iterable, Iterator, Sequence

from dicewright.basics.outcomes import fields_of, show
from dicewright.basics.text import printable
from dicewright.play.transcript import Event
from dicewright.report.blocks import Block, Cell, Heading, Table, value_cell
from dicewright.study.labels import title
from dicewright.study.rolling import RollResult


def event_lines(events: Iterable[Event]) -> list[str]:
    return ["  " * event.level + printable(str(event)) for event in events]


def roll_blocks(result: RollResult, *, told: int | None = None) -> Iterator[Block]:
    """`told` is how many events were shown, with the heading, while the player was being asked."""
    play = result.play
    if told is None:
        yield Heading(title(result.name, result.parameters, result.at_default))
    source = "Dice rolled by hand" if play.seed is None else f"Seed: {show(play.seed)}"
    yield "\n".join([*event_lines(play.transcript[told or 0 :]), f"Result: {printable(show(play.value))}", source])


def roll_table(results: Sequence[RollResult]) -> Table:
    """A row for each roll, for exports."""
    values = [fields_of(result.play.value) or {"value": result.play.value} for result in results]
    names = list(dict.fromkeys(name for fields in values for name in fields))
    rows = [
        [
            Cell(title(result.name, result.parameters)),
            *(value_cell(fields.get(name, "")) for name in names),
            Cell("; ".join(map(str, result.play.transcript))),
            value_cell("" if result.play.seed is None else result.play.seed),
        ]
        for result, fields in zip(results, values, strict=True)
    ]
    return Table(["roll", *names, "dice and decisions", "seed"], rows)
