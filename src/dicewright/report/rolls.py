"""A real roll, told die by die."""

from collections.abc import Iterable, Iterator

from dicewright.outcomes import show
from dicewright.report.blocks import Block, Heading
from dicewright.report.odds_tables import title
from dicewright.runners.transcript import Event
from dicewright.study.rolling import RollResult
from dicewright.text import printable


def event_lines(events: Iterable[Event]) -> list[str]:
    return ["  " * event.level + printable(str(event)) for event in events]


def roll_blocks(result: RollResult, *, told: int | None = None) -> Iterator[Block]:
    """`told` is how many events were shown, with the heading, while the player was being asked."""
    play = result.play
    if told is None:
        yield Heading(title(result.name, result.parameters))
    source = "Dice rolled by hand" if play.seed is None else f"Seed: {show(play.seed)}"
    yield "\n".join([*event_lines(play.transcript[told or 0 :]), f"Result: {printable(show(play.value))}", source])
