"""Says in few words which situations call for which option."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Any

from dicewright.outcomes import in_order, is_number, show
from dicewright.runners.solving.game import Scene
from dicewright.text import listing

Known = dict[str, Any]
"""What the player knows in one situation, by name."""

_ABSENT: Any = "\0absent"


def known_in(scenes: Sequence[Scene]) -> Known:
    known: Known = {}
    for call, facts in scenes:
        state = [(name.lstrip("_") or name, _showable(value)) for name, value in call.arguments.items()]
        for label, value in [*state, *facts]:
            name, count = label, 1
            while name in known:
                count += 1
                name = f"{label} #{count}"
            known[name] = value
    return known


def _showable(value: Any) -> Any:
    """Hidden state may be any hashable value."""
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return tuple(map(_showable, value))
    if isinstance(value, frozenset):
        return tuple(in_order(sorted(map(_showable, value), key=show)))
    return value if is_number(value) or isinstance(value, str) else show(value)


def varying(situations: Sequence[Known]) -> list[str]:
    """The names whose values are not the same in all situations."""
    names = dict.fromkeys(name for known in situations for name in known)
    return [name for name in names if len({known.get(name, _ABSENT) for known in situations}) > 1]


def conditions(
    situations: Sequence[Known], groups: Sequence[Hashable], weights: Sequence[float]
) -> dict[Any, list[str]]:
    """For each group, conditions that between them cover its situations and no other's, the weightiest first."""
    columns = {name: [known.get(name, _ABSENT) for known in situations] for name in varying(situations)}
    for name in sorted(columns, key=lambda name: -len(set(columns[name]))):
        rest = [column for other, column in columns.items() if other != name]
        if len(set(zip(*rest, groups, strict=True))) == max(1, len(set(zip(*rest, strict=True)))):
            del columns[name]
    boxes: dict[tuple[Any, ...], float] = {}
    for group, weight, *values in zip(groups, weights, *columns.values(), strict=True):
        box = (*(frozenset([value]) for value in values), group)
        boxes[box] = boxes.get(box, 0) + weight
    for at in reversed(range(len(columns))):
        boxes = _merged(boxes, at)
    orders = {name: in_order(dict.fromkeys(column)) for name, column in columns.items()}
    ranks = {name: {value: rank for rank, value in enumerate(order)} for name, order in orders.items()}
    found: dict[Any, list[str]] = {}
    for *sets, group in sorted(boxes, key=lambda box: -boxes[box]):
        parts = [
            _phrase(name, sorted(ranks[name][value] for value in values), orders[name])
            for name, values in zip(columns, sets, strict=True)
            if len(values) < len(orders[name])
        ]
        found.setdefault(group, []).append(" and ".join(parts) or "always")
    return found


def _merged(boxes: dict[tuple[Any, ...], float], at: int) -> dict[tuple[Any, ...], float]:
    """Join the boxes that differ in one column only."""
    joined: dict[tuple[Any, ...], tuple[set[Any], list[float]]] = {}
    for box, weight in boxes.items():
        values, weights = joined.setdefault(box[:at] + box[at + 1 :], (set(), []))
        values |= box[at]
        weights.append(weight)
    return {(*rest[:at], frozenset(values), *rest[at:]): sum(weights) for rest, (values, weights) in joined.items()}


def _phrase(name: str, ranks: list[int], order: list[Any]) -> str:
    words = []
    for _, pairs in groupby(enumerate(ranks), key=lambda pair: (pair[1] - pair[0], type(order[pair[1]]))):
        run = [order[rank] for _, rank in pairs]
        if len(run) > 2 and is_number(run[0]):
            words.append(f"{show(run[0])} to {show(run[-1])}")
        else:
            words += ["not reached" if value is _ABSENT else show(value) for value in run]
    return f"{name} is {listing(words, 'or', most=len(words))}"
