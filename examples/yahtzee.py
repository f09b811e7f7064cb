"""One turn of Yahtzee, unofficial.    dicewright solve examples/yahtzee.py --maximize five_of_a_kind"""

from functools import cache
from itertools import combinations

from dicewright import again, choose, d, mechanic, roll


@cache
def ways_to_keep(hand: tuple) -> tuple:
    return tuple(dict.fromkeys(kept for count in range(5, -1, -1) for kept in combinations(hand, count)))


@mechanic
def turn(rerolls: int = 2, _kept: tuple = ()) -> dict:
    """Roll five dice, then twice keep any of them and reroll the rest."""
    hand = tuple(sorted([*_kept, *roll((5 - len(_kept)) * d(6))]))
    if rerolls > 0:
        return again(rerolls=rerolls - 1, _kept=choose("keep", ways_to_keep(hand)))
    return {
        "five_of_a_kind": hand[0] == hand[4],
        "large_straight": hand in ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6)),
        "total": sum(hand),
    }
