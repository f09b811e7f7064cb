"""Bounding the precision of dice whose fractions grow without end.

Long fractions alone are no reason to round: `10000d6` has them, and so has a loop that adds one more die each time.
A die is rounded only when the same place in the program has multiplied the length of its fractions again and again,
as `X: [highest of X and X]` does in a loop.
"""

from collections.abc import Iterable
from math import log2

from dicewright.basics import limits
from dicewright.basics.spans import Span
from dicewright.languages.anydice.values.types import Dice, Value, from_table

PRECISIONS = (128, 512, 2_048, 8_192, 32_768)
"""Bits kept in each chance. A program that rounds is run with each in turn, until its odds are believable."""

_WATCHED_BITS = 256
_EXACT_BITS = 16_384
# Adding the same die over and over grows by 2, 3/2 and 4/3, and then too slowly to count: 4 in all.
_LEAP = 1.3
_RUNAWAY_LEAPS = 3
_RUNAWAY_FACTOR = 8
_AGREEMENT = 10**20
_SPARE_BITS = 120


def settle(result: Dice, sources: Iterable[Value], place: Span, precision: int) -> Dice:
    """The dice that `place` made from `sources`, marked with what they inherit, and rounded if they must be."""
    parents = [source for source in sources if isinstance(source, Dice) and source.faces]
    rounded, bits = [parent for parent in parents if parent.slack], result.weight.bit_length()
    if not parents or len(result.faces) < 2 or (bits < _WATCHED_BITS and not rounded):
        return result
    longest = max(parents, key=lambda parent: parent.weight)
    growth, factor = longest.growth or {}, bits / longest.weight.bit_length()
    # A step that uses a die n times makes fractions n times as long, and an error up to n times as large.
    slack = max((parent.slack + max(0, log2(bits / parent.weight.bit_length())) for parent in rounded), default=0)
    if factor >= _LEAP and not rounded:
        leaps, so_far = growth.get(place, (0, 1.0))
        growth = {**growth, place: (leaps + 1, so_far * factor)}
        if bits > _EXACT_BITS and leaps + 1 >= _RUNAWAY_LEAPS and so_far * factor >= _RUNAWAY_FACTOR:
            slack = 1
    die = _shortened(result, precision) if slack and bits > precision + 64 else result
    settled = Dice(die.die, result.count)
    settled.slack, settled.growth = slack, growth
    return settled


def _shortened(die: Dice, precision: int) -> Dice:
    """No face is lost, so the possible values, and any number that comes from them, stay exact.

    Faces too rare for the precision get a nudge that differs by face and by precision. A program that comes to
    depend on them then gives different odds in each run, and is not believed.
    """
    limits.check_faces(len(die.faces))
    drop, nudge = die.weight.bit_length() - precision, precision.bit_length()
    return from_table({face: weight >> drop or 1 + at * nudge for at, (face, weight) in enumerate(die.items())})


def is_believable(die: Dice, slack: float, precision: int, coarser: Dice) -> bool:
    """Whether the precision was enough for the slack, and a coarser run gave the same odds to 20 places.

    The first catches errors that grow until every run ends up alike. The second catches those that dropped
    branches magnify, which the slack does not count.
    """
    allowed = die.weight * coarser.weight // _AGREEMENT
    return (
        slack + _SPARE_BITS <= precision
        and die.faces == coarser.faces
        and all(
            abs(mine * coarser.weight - theirs * die.weight) <= allowed
            for mine, theirs in zip(die.die.weights.values(), coarser.die.weights.values(), strict=True)
        )
    )
