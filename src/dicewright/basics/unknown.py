"""A number that stands for any value of a counter, to find out whether a result depends on it in a straight line."""

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

from dicewright.basics.outcomes import Number, Record, freeze

_in_a_measure = ContextVar("in_a_measure", default=False)


class NotLinear(BaseException):
    """Something was done with the counter other than adding to it or scaling it."""


class Unknown(Fraction):
    """`slope * counter + offset`. It is a Fraction only so that results and expressions take it for a number."""

    __slots__ = ("offset", "slope")
    slope: Number
    offset: Number

    def __new__(cls, slope: Number = 1, offset: Number = 0) -> "Unknown":
        unknown = object.__new__(cls)
        unknown.slope, unknown.offset = slope, offset
        unknown._numerator, unknown._denominator = _NO_NUMERATOR, 2  # type: ignore[attr-defined]
        return unknown

    def _key(self) -> Any:
        return self.slope, type(self.offset), self.offset

    def __add__(self, other: Any) -> Any:
        slope, offset = (0, other) if type(other) is int else parts_of(other)
        return _shared(self.slope + slope, self.offset + offset)

    def __mul__(self, other: Any) -> Any:
        slope, factor = parts_of(other)
        return self._refuse() if slope else Unknown(self.slope * factor, self.offset * factor)

    def __truediv__(self, other: Any) -> Any:
        slope, divisor = parts_of(other)
        return self._refuse() if slope or not divisor else self * (1 / Fraction(divisor))

    def __sub__(self, other: Any) -> Any:
        return self + Unknown(*parts_of(other)) * -1

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def __neg__(self) -> Any:
        return self * -1

    def __eq__(self, other: object) -> bool:
        slope, offset = parts_of(other)
        return self.offset == offset if slope == self.slope else self._refuse()

    def __hash__(self) -> int:  # type: ignore[override]
        if _in_a_measure.get():
            raise NotLinear
        return hash((self.slope, self.offset, "unknown"))

    def __reduce__(self) -> Any:
        return Unknown, (self.slope, self.offset)

    def _refuse(self, *_: Any) -> NoReturn:
        raise NotLinear

    __radd__, __rmul__ = __add__, __mul__


_shared = lru_cache(maxsize=1024, typed=True)(Unknown)  # A value met before is frozen at once.


class _NoNumerator:
    """Keeps `Fraction(unknown, 2)` from making an ordinary number of it."""

    bit_length = int


_NO_NUMERATOR = _NoNumerator()

for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "neg", "eq"):
    setattr(_NoNumerator, f"__{_name}__", Unknown._refuse)
for _name in (
    *("lt", "le", "gt", "ge", "bool", "abs", "pos", "int", "float", "complex", "round", "floor", "ceil", "trunc"),
    *("floordiv", "rfloordiv", "rtruediv", "mod", "rmod", "divmod", "rdivmod", "pow", "rpow", "str", "format", "index"),
):
    for _kind in (Unknown, _NoNumerator):
        setattr(_kind, f"__{_name}__", Unknown._refuse)


def parts_of(number: Any) -> tuple[Number, Number]:
    """The slope and the offset."""
    if type(number) is Unknown:
        return number.slope, number.offset
    if not isinstance(number, int | Fraction) or number.numerator is _NO_NUMERATOR:  # type: ignore[comparison-overlap]
        raise NotLinear
    return 0, number


def with_counter(result: Any, counter: Number) -> Any:
    """The result for one value of the counter."""
    if type(result) is Unknown:
        value = Fraction(result.slope * counter + result.offset)
        return value.numerator if value.denominator == 1 else value
    if type(result) is Record:
        return Record({name: with_counter(field, counter) for name, field in vars(result).items()})
    if isinstance(result, tuple):
        parts = [with_counter(part, counter) for part in result]
        return result._make(parts) if hasattr(result, "_make") else tuple(parts)
    return result


def measured(measure: Callable[[Any], Any], result: Any) -> Any:
    """A user's measure of a result with the counter in it, or `NotLinear`.

    A lookup in a dict or a test of its type would not refuse by itself, so the one is stopped and the other tried.
    """
    token = _in_a_measure.set(True)
    try:
        value = measure(result)
        _in_a_measure.set(False)
        value = freeze(value)
        if all(freeze(measure(with_counter(result, count))) == with_counter(value, count) for count in (1, 2)):
            return value
    except Exception:  # With real results, the same measure will say what is wrong with it, if anything is.
        pass
    finally:
        _in_a_measure.reset(token)
    raise NotLinear
