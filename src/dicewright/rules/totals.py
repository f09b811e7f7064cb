"""What lets a `Roll` stand for its total wherever Python wants a number."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dicewright.basics.errors import DicewrightError

if TYPE_CHECKING:  # A checker should take a roll wherever it takes a number.
    _Total = int
else:
    _Total = object


def _on_total(operation: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[["AsTotal", Any], Any]:
    def method(self: "AsTotal", other: Any) -> Any:
        if reflected:
            return operation(other, self._number())
        return operation(self._number(), other._number() if type(other) is type(self) else other)

    return method


class AsTotal(_Total):
    __slots__ = ()
    __array_ufunc__ = None  # A NumPy number on the left leaves the operator to us.

    def _number(self) -> Any:
        raise NotImplementedError

    def __index__(self) -> int:
        total = self._number()
        if total.denominator != 1:
            raise DicewrightError(f"the total {total} is not a whole number", hint="round it down with // 1")
        return int(total)

    def __int__(self) -> int:
        return int(self._number())

    if not TYPE_CHECKING:  # To a checker these are those of `int`.
        __add__, __radd__ = _on_total(operator.add), _on_total(operator.add, reflected=True)
        __sub__, __rsub__ = _on_total(operator.sub), _on_total(operator.sub, reflected=True)
        __mul__, __rmul__ = _on_total(operator.mul), _on_total(operator.mul, reflected=True)
        __floordiv__, __rfloordiv__ = _on_total(operator.floordiv), _on_total(operator.floordiv, reflected=True)
        __truediv__, __rtruediv__ = _on_total(operator.truediv), _on_total(operator.truediv, reflected=True)
        __mod__, __rmod__ = _on_total(operator.mod), _on_total(operator.mod, reflected=True)
        __pow__, __rpow__ = _on_total(operator.pow), _on_total(operator.pow, reflected=True)
        __divmod__, __rdivmod__ = _on_total(divmod), _on_total(divmod, reflected=True)
        __lt__, __le__ = _on_total(operator.lt), _on_total(operator.le)
        __gt__, __ge__ = _on_total(operator.gt), _on_total(operator.ge)
        numerator = property(lambda self: self._number().numerator)
        denominator = property(lambda self: self._number().denominator)

        def __neg__(self):
            return -self._number()

        def __pos__(self):
            return +self._number()

        def __abs__(self):
            return abs(self._number())

        def __float__(self):
            return float(self._number())

        def __round__(self, places=None):
            return round(self._number(), places)
