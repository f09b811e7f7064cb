"""Savage Worlds, simplified and unofficial.    dicewright odds examples/savage_worlds.py trait=10"""

from typing import Literal

from dicewright import d, mechanic, roll

RESULTS = ("fail", "success", "1 raise", "2 raises", "3+ raises")


@mechanic
def trait_roll(trait: Literal[4, 6, 8, 10, 12] = 8) -> str:
    """The trait die and a wild d6 both explode, and the higher counts: 4 succeeds, and each further 4 is a raise."""
    # Four explosions are past the last band on any die, so stopping there loses nothing.
    best = roll(d(trait).explode(times=4) + d(6).explode(times=4)).max()
    return "critical failure" if best == 1 else RESULTS[min(best // 4, 4)]
