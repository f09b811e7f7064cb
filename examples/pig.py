"""Pig, played alone.

dicewright odds examples/pig.py:race
dicewright solve examples/pig.py:free_turn --maximize value
"""

from dicewright import again, choose, d, mechanic, roll


@mechanic
def turn(hold_at: int = 20, _total: int = 0) -> int:
    """Roll a d6 and add it up until you reach hold_at; a 1 ends the turn with nothing."""
    face = roll(d(6)).sum()
    if face == 1:
        return 0
    return _total + face if _total + face >= hold_at else again(_total=_total + face)


@mechanic
def race(goal: int = 50, hold_at: int = 20, _score: int = 0, _turns: int = 1) -> int:
    """The number of turns that it takes to reach the goal, banking early when that gets there."""
    score = _score + turn(min(hold_at, goal - _score))
    return _turns if score >= goal else again(_score=score, _turns=_turns + 1)


@mechanic
def free_turn(goal: int = 50, _total: int = 0) -> int:
    """A turn in which you decide when to bank."""
    face = roll(d(6)).sum()
    if face == 1:
        return 0
    if _total + face >= goal or choose("next", ["bank", "roll"]) == "bank":
        return _total + face
    return again(_total=_total + face)
