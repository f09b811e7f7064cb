"""The one key for faces, options, arguments, states and results.

Python calls `False` and `0` equal, and `Hit(1)` and `Miss(1)`, although a rule can tell them apart. Their keys differ.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import BuiltinFunctionType, ModuleType
from typing import Any, TypeVar

from dicewright.basics.errors import DicewrightError
from dicewright.basics.outcomes import Record, fields_of
from dicewright.basics.text import shorten

T = TypeVar("T")

OWN_KEY = frozenset({int, str, type(None)})
"""A value of one of these types is its own key."""
_TOLD_BY_TYPE = OWN_KEY | {bool}


class Changeable(TypeError):
    """The value could change, so it has no key."""


def key_of(value: Any) -> Any:
    """Two values have equal keys only if no rule could tell them apart. A class of ours may define `_key()`."""
    kind = type(value)
    if kind is tuple:
        kinds = tuple(map(type, value))
        if _TOLD_BY_TYPE.issuperset(kinds):
            return kinds, value
        return tuple, *[part if type(part) in OWN_KEY else key_of(part) for part in value]
    if kind is bool:
        return bool, value
    return value if kind in OWN_KEY else _way_for(kind)(value)  # type: ignore[arg-type]


@lru_cache(maxsize=512)
def _way_for(kind: type) -> Callable[[Any], Any]:
    if hasattr(kind, "_key") and kind.__module__.startswith("dicewright."):
        return lambda value: (kind, value._key())
    if kind in (bytes, Fraction) or issubclass(kind, Enum | type | ModuleType):
        return lambda value: (kind, value)
    if kind in (float, complex, Decimal, range):
        return lambda value: (kind, repr(value))
    if issubclass(kind, tuple | frozenset | int | str):
        return _with_attributes if kind.__dictoffset__ else _built_on
    if kind is Record:
        return lambda value: (kind, *vars(value), *map(key_of, vars(value).values()))
    settings = getattr(kind, "__dataclass_params__", None)
    if settings and settings.frozen and settings.eq:
        names = tuple(kind.__dataclass_fields__)  # type: ignore[attr-defined]
        return lambda value: (kind, *[key_of(getattr(value, name, None)) for name in names], *_extras(value, names))
    return _built_in if kind is BuiltinFunctionType else _refuse


def _built_on(value: Any) -> Any:
    if not isinstance(value, tuple | frozenset):
        return type(value), value
    if OWN_KEY.issuperset(map(type, value)):
        return type(value), *value
    return type(value), *map(key_of, value)


def _with_attributes(value: Any) -> Any:
    return _built_on(value), *_extras(value, ())


def _extras(value: Any, fields: tuple[str, ...]) -> list[Any]:
    return [(name, key_of(part)) for name, part in getattr(value, "__dict__", {}).items() if name not in fields]


def _built_in(function: BuiltinFunctionType) -> Any:
    key_of(function.__self__)  # `items.append` changes with its list.
    return BuiltinFunctionType, function


def _refuse(value: Any) -> Any:
    raise Changeable(type(value).__name__)


def weights_by_result(results: Sequence[Any], weights: Sequence[int]) -> dict[Any, int]:
    """As odds must have them: equal results are one. True counts as 1, but `Hit(1)` and `Miss(1)` cannot share."""
    found = dict(zip(results, weights, strict=True))
    if len(found) == len(results):
        return found
    found, firsts = {}, dict[Any, Any]()
    for result, weight in zip(results, weights, strict=True):
        first = firsts.setdefault(result, result)
        if first is not result and _kinds_in(first) != _kinds_in(result):
            raise DicewrightError(
                f"the results {shorten(repr(first))} and {shorten(repr(result))} are equal in Python, "
                "so their odds cannot be told apart",
                hint="return dicts or frozen dataclasses, or add a field that says which it is",
            )
        found[result] = found.get(result, 0) + weight
    return found


def _kinds_in(result: Any) -> Any:
    fields = fields_of(result) or {}
    parts = result if isinstance(result, tuple) else [fields[name] for name in sorted(fields)]
    return int if type(result) is bool else type(result), *map(_kinds_in, parts)


class ByKey(Mapping[Any, T]):
    """A mapping in which values that Python calls equal may each have an entry."""

    def __init__(self, pairs: Iterable[tuple[Any, T]] = ()) -> None:
        self._pairs = {key_of(name): (name, value) for name, value in pairs}

    def __getitem__(self, name: Any) -> T:
        pair = self._pairs.get(key_of(name)) or next((pair for pair in self._pairs.values() if pair[0] == name), None)
        if pair is None:
            raise KeyError(name)
        return pair[1]

    def __iter__(self) -> Iterator[Any]:
        return (name for name, _ in self._pairs.values())

    def __len__(self) -> int:
        return len(self._pairs)

    def __reduce__(self) -> tuple[Any, ...]:
        return ByKey, (list(self._pairs.values()),)

    def __repr__(self) -> str:
        return f"{{{', '.join(f'{name!r}: {value!r}' for name, value in self._pairs.values())}}}"
