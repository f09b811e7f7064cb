"""The one die that the weighted branches of an expansion add up to."""

from collections.abc import Iterable
from math import lcm

from dicewright.basics import limits
from dicewright.languages.anydice.values import sizes
from dicewright.languages.anydice.values.types import Dice, Value, from_table
from dicewright.probability.rationals import Tally

_BATCH_BYTES = 20_000_000


class Mixture:
    """Branches that give the empty die are dropped, which rescales the rest.

    `numbers` is the weight of each number given so far; a hot loop may add to it directly. `sources` are the dice
    that `rounding` needs to see: the one with the longest fractions, and the one that is least exact.
    """

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {}
        self._longest: Dice | None = None
        self._rounded: Dice | None = None
        # Many branches give the same die, so dice wait here and are spread out once.
        self._waiting: dict[Dice, int] = {}
        self._waiting_bytes = 0
        self._spread: Tally[int] = Tally()

    @property
    def sources(self) -> list[Dice]:
        return [dice for dice in (self._longest, self._rounded) if dice]

    def add(self, value: Value, weight: int) -> None:
        if not isinstance(value, Dice):
            number = value if isinstance(value, int) else sum(value)
            self.numbers[number] = self.numbers.get(number, 0) + weight
        elif value in self._waiting:
            self._waiting[value] += weight
        elif value.faces:
            self._waiting[value] = weight
            if value.slack > (self._rounded.slack if self._rounded else 0):
                self._rounded = value
            if not self._longest or value.weight > self._longest.weight:
                self._longest = value
            self._waiting_bytes += sizes.bulk(value.total())
            if self._waiting_bytes > _BATCH_BYTES:
                self._spread_waiting()

    def die(self) -> Dice:
        if not self._longest:
            return from_table(self.numbers)
        self._spread_waiting()
        limits.check_size(len(self.numbers), self._spread.total.bit_length())
        self._spread.add_all(self.numbers.items(), 1, 1)
        return from_table(self._spread.weights)

    def _spread_waiting(self) -> None:
        totals = [(dice.total().die, weight) for dice, weight in self._waiting.items()]
        scale = lcm(self._spread.total, *{die.total for die, _ in totals})
        outcomes = len(set(self._spread.weights).union(*[die.weights for die, _ in totals]))
        limits.check_size(outcomes, scale.bit_length() + max(self._waiting.values(), default=0).bit_length())
        for die, weight in totals:
            self._spread.add_all(die.weights.items(), scale // die.total * weight, scale)
        self._waiting, self._waiting_bytes = {}, 0


def mix(branches: Iterable[tuple[Value, int]]) -> Dice:
    mixture = Mixture()
    for value, weight in branches:
        mixture.add(value, weight)
    return mixture.die()
