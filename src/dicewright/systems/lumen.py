"""LUMEN: the highest of a few d6."""

from typing import Annotated, Literal, NamedTuple

from dicewright import Between, d, mechanic, roll

__all__ = ["check"]


class Check(NamedTuple):
    highest: int
    result: Literal["fail", "mixed", "success"]


@mechanic
def check(dice: Annotated[int, Between(1, usual=(1, 6))] = 2) -> Check:
    """Roll some d6 and read the highest: 1-2 fails, 3-4 is mixed, 5-6 succeeds."""
    highest = roll(dice * d(6)).max()
    return Check(highest, "fail" if highest <= 2 else "mixed" if highest <= 4 else "success")
