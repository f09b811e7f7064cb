"""Bounding the precision of dice whose fractions grow without end.

Long fractions alone are no reason to round: `10000d6` has them, and so has a loop that adds one more die each time.
A die is rounded only when the same place in the program has multiplied the length of its fractions again and again,
as `X: [highest of X and X]` does in a loop.
"""

from collections.abc import Iterable

from dicewright.anydice.syntax import Span
from dicewright.anydice.values import Dice, Value, from_table

PRECISIONS = (128, 512, 2_048, 8_192)
"""Bits kept in each chance. A program that rounds is run with each in turn, until two runs agree."""

_WATCHED_BITS = 256
_EXACT_BITS = 16_384
# Adding the same die over and over grows by 2, 3/2 and 4/3, and then too slowly to count: 4 in all.
_LEAP = 1.3
_RUNAWAY_LEAPS = 3
_RUNAWAY_FACTOR = 8
_AGREEMENT = 10**20


def settle(result: Dice, sources: Iterable[Value], place: Span, precision: int) -> Dice:
    """The dice that `place` made from `sources`, marked with what they inherit, and rounded if they must be."""
    parents = [source for source in sources if isinstance(source, Dice)]
    rounded, bits = any(parent.rounded for parent in parents), result.weight.bit_length()
    if not parents or len(result.faces) < 2 or (bits < _WATCHED_BITS and not rounded):
        return result
    longest = max(parents, key=lambda parent: parent.weight)
    growth, factor = longest.growth or {}, bits / longest.weight.bit_length() if longest.faces else 1
    if factor >= _LEAP and not rounded:
        leaps, so_far = growth.get(place, (0, 1.0))
        growth = {**growth, place: (leaps + 1, so_far * factor)}
        rounded = bits > _EXACT_BITS and leaps + 1 >= _RUNAWAY_LEAPS and so_far * factor >= _RUNAWAY_FACTOR
    die = _shortened(result, precision) if rounded and bits > precision + 64 else result
    settled = Dice(die.faces, die.weights, result.count)
    settled.rounded, settled.growth = rounded, growth
    return settled


def _shortened(die: Dice, precision: int) -> Dice:
    """No face is lost, so the possible values, and any number that comes from them, stay exact.

    Faces too rare for the precision get a nudge that differs by face and by precision. A program that comes to
    depend on them then gives different odds in each run, and is not believed.
    """
    drop, nudge = die.weight.bit_length() - precision, precision.bit_length()
    return from_table({face: weight >> drop or 1 + at * nudge for at, (face, weight) in enumerate(die.items())})


def agree(first: Dice, second: Dice) -> bool:
    """Whether two runs gave the same odds, to far more places than are ever shown."""
    slack = first.weight * second.weight // _AGREEMENT
    return first.faces == second.faces and all(
        abs(mine * second.weight - theirs * first.weight) <= slack
        for mine, theirs in zip(first.weights, second.weights, strict=True)
    )
