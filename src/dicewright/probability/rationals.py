"""Exact arithmetic between Python's numbers and FLINT's."""

import numbers
from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import Any, Generic, NamedTuple, TypeVar

from flint import fmpq

K = TypeVar("K", bound=Hashable)


class _Reduced(NamedTuple):
    """A ratio in lowest terms. `Fraction` takes any Rational as it is, which skips its quadratic gcd."""

    numerator: int
    denominator: int


numbers.Rational.register(_Reduced)


def to_fraction(number: fmpq) -> Fraction:
    reduced: Any = _Reduced(int(number.p), int(number.q))
    return Fraction(reduced)


def to_fmpq(number: int | Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def tidy(number: int | Fraction) -> int | Fraction:
    """A whole number as an int."""
    return number.numerator if number.denominator == 1 else number


def ratio(weight: int, total: int) -> Fraction:
    return Fraction(weight, total) if total.bit_length() < 1_000 else to_fraction(fmpq(weight, total))


def whole_weights(chances: Iterable[int | Fraction]) -> tuple[list[int], int]:
    """The chances as whole numbers over their least common denominator, and that denominator."""
    listed = list(chances)
    total = lcm(*{chance.denominator for chance in listed})
    return [chance.numerator * (total // chance.denominator) for chance in listed], total


class Tally(Generic[K]):
    """Adds up the weights of a `Distribution`, over one `total` that grows as it must. Nothing is reduced."""

    __slots__ = ("_factor", "_over", "total", "weights")

    def __init__(self) -> None:
        self.weights: dict[K, int] = {}
        self.total = self._over = self._factor = 1

    def add(self, key: K, weight: int, over: int) -> None:
        if over != self._over:
            self._make_room(over)
        weights = self.weights
        weights[key] = weights.get(key, 0) + weight * self._factor

    def add_all(self, shares: Iterable[tuple[K, int]], weight: int, over: int) -> None:
        """Add each key with the chance `share * weight / over`."""
        if over != self._over:
            self._make_room(over)
        weights, factor = self.weights, weight * self._factor
        for key, share in shares:
            weights[key] = weights.get(key, 0) + share * factor

    def _make_room(self, over: int) -> None:
        growth = over // gcd(self.total, over)
        if growth > 1:
            self.total *= growth
            self.weights = {known: share * growth for known, share in self.weights.items()}
        self._over, self._factor = over, self.total // over
