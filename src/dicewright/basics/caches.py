"""Caches of what dice can show. A mechanic can be a die, and its globals may change between two calculations."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class DiceCaches:
    """They are kept for good until some mechanic has been made a die."""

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
