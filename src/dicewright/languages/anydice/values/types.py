"""AnyDice's three types: a number is an `int`, a sequence is a tuple, and dice are `Dice`."""

from collections import Counter
from collections.abc import Callable, ItemsView, Mapping

from dicewright.basics import limits
from dicewright.basics.spans import Span
from dicewright.probability.distribution import Distribution, certain, in_proportion
from dicewright.probability.pool_reading import PoolReading

Growth = Mapping[Span, tuple[int, float]]
"""For places in the program that lengthened a die's fractions: how often, and by what factor in all."""


class Dice:
    """`count` identical dice. `die` is one of them, in its smallest weights, with its `faces` ascending.

    Dice never change once they have been handed on. `growth` and `slack` belong to `rounding`: `slack` is 0 for
    exact dice, and otherwise the number of bits by which later steps may have magnified the rounding.
    """

    __slots__ = ("_hash", "count", "die", "faces", "growth", "known_total", "slack", "weight")

    def __init__(self, die: Distribution, count: int = 1) -> None:
        self.die, self.count = die, count
        self.faces: tuple[int, ...] = tuple(die.weights)
        self.weight = die.total
        self.slack = 0.0
        self.growth: Growth | None = None
        self.known_total: Dice | None = None
        self._hash = 0

    def total(self) -> "Dice":
        """The one die that shows the sum of these."""
        if self.count <= 1:
            return self
        if self.known_total is None:
            self.known_total = keep(0, self.count, self)
        return self.known_total

    def items(self) -> ItemsView[int, int]:
        """Each face of one die, with its weight."""
        return self.die.weights.items()

    def map(self, change: Callable[[int], int]) -> "Dice":
        """One of these dice with its faces changed."""
        return die_of(self.die.map(change))

    def times(self, count: int) -> "Dice":
        """A pool of `count` of one of these dice."""
        limits.check_dice(count)
        return Dice(self.die, count)

    def negated(self) -> "Dice":
        return Dice(self.die.holding({-face: self.die.weights[face] for face in reversed(self.faces)}), self.count)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and (self.count, self.slack, self.die) == (other.count, other.slack, other.die)

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((self.count, self.slack, self.faces, *self.die.weights.values()))
        return self._hash


Numbers = tuple[int, ...]
Value = int | Numbers | Dice

EMPTY = Dice(Distribution({}, 0), 0)
EMPTY_ROLL = Dice(EMPTY.die, 1)
"""What `d2d{}` gives: empty, and yet it counts as one die."""


def die_of(table: Distribution) -> Dice:
    """One die from a table that falls short of nothing."""
    return Dice(table.ascending().reduced()) if table.weights else EMPTY


def from_table(weights: dict[int, int]) -> Dice:
    """One die from faces and their weights, which are all above 0."""
    return die_of(in_proportion(weights))


def showing(face: int) -> Dice:
    """The die that always shows `face`."""
    return Dice(certain(face))


def numbered(sides: int) -> Dice:
    """`d6`, `d-6` or `d0`."""
    limits.check_faces(abs(sides))
    faces = (range(1, sides + 1) if sides > 0 else range(sides, 0)) or (0,)
    return Dice(Distribution(dict.fromkeys(faces, 1), len(faces)))


def keep(low: int, high: int, *pools: Dice) -> Dice:
    """The sum of `roll[low:high]`, where `roll` is all the dice sorted from low to high."""
    if low >= high:
        return showing(0)
    return die_of(PoolReading.total([(pool.die, pool.count) for pool in pools], low, high).answer())


def one_of(numbers: Numbers) -> Dice:
    """The die that is as likely to show each element as any other."""
    if len(numbers) > limits.FACES:
        limits.check_faces(len(set(numbers)))
    return from_table(Counter(numbers))


def summed(value: Value) -> int | Dice:
    """A sequence's sum; any other value as it is."""
    return sum(value) if isinstance(value, tuple) else value


def as_dice(value: Value) -> Dice:
    """The value as a `:d` parameter takes it."""
    plain = summed(value)
    return plain if isinstance(plain, Dice) else showing(plain)


def kind_of(value: Value) -> str:
    return "a number" if isinstance(value, int) else "a sequence" if isinstance(value, tuple) else "a die"
