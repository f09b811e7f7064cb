"""Results kept for reuse, within a budget of memory."""

from collections.abc import Hashable, Iterable
from typing import Any

from dicewright.languages.anydice.values import sizes
from dicewright.languages.anydice.values.types import Value

_BUDGET = 300_000_000
_ENTRY = 400


class Memo:
    """Read it through `entries`. When it is full it starts afresh."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, Any] = {}
        self._sizes: dict[int, int] = {}
        self._bytes = 0

    def keep(self, key: Hashable, entry: Any, values: Iterable[Value | None]) -> None:
        """`values` are those that the key and the entry hold on to. One held many times over counts once."""
        if self._bytes > _BUDGET:
            self.clear()
        self.entries[key] = entry
        added, known = _ENTRY, self._sizes
        for value in values:
            size = value.bit_length() >> 3 if type(value) is int else sizes.bulk(value)
            if size > _ENTRY:
                size, known[id(value)] = size - known.get(id(value), 0), size
            added += size
        self._bytes += added

    def clear(self) -> None:
        self.entries.clear()
        self._sizes.clear()
        self._bytes = 0
