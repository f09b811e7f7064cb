"""Blades in the Dark, simplified and unofficial.    dicewright odds examples/blades_in_the_dark.py dice=3"""

from typing import Annotated, Literal

from dicewright import Between, d, mechanic, roll


@mechanic
def action(dice: Annotated[int, Between(0, 10)] = 2) -> Literal["bad", "partial", "full", "critical"]:
    """Read the best die; two sixes are a critical. With no dice, roll two and read the worse."""
    pool = roll(dice * d(6)) if dice else roll(2 * d(6)).lowest(1)
    if pool.count(6) >= 2:
        return "critical"
    return "full" if pool.max() == 6 else "partial" if pool.max() >= 4 else "bad"
