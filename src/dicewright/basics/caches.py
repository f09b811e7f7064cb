"""The caches that `functools` alone does not give."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
K = TypeVar("K")
V = TypeVar("V")


class BoundedCache(dict[K, V]):
    """For entries that differ in size, or belong to one object. Add to it with `keep`, and read it as a dict.

    When it is full it starts afresh, so that a hit costs no bookkeeping. The newest entry stays whatever its size.
    """

    __slots__ = ("_budget", "_used")

    def __init__(self, budget: int) -> None:
        self._budget, self._used = budget, 0

    def keep(self, key: K, value: V, size: int = 1) -> V:
        if self._used + size > self._budget:
            self.clear()
        self._used += size
        self[key] = value
        return value

    def clear(self) -> None:
        super().clear()
        self._used = 0


class DiceCaches:
    """Caches of what dice can show. They are kept for good until some mechanic has been made a die, since its
    globals may change between two calculations."""

    def __init__(self) -> None:
        self.can_go_stale = False
        self._clears: list[Callable[[], None]] = []

    def keeping(self, most: int) -> Callable[[F], F]:
        def decorate(function: F) -> F:
            cached = lru_cache(maxsize=most)(function)
            self._clears.append(cached.cache_clear)
            return cast(F, cached)

        return decorate

    def refresh(self) -> None:
        if self.can_go_stale:
            for clear in self._clears:
                clear()


dice_caches = DiceCaches()
