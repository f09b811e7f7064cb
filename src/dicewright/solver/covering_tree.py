"""Covers labelled points with few boxes, each of one label, by growing a decision tree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Box = tuple[tuple[frozenset[int], ...], int]
"""The values allowed in each column, and the label."""
Branches = list[frozenset[int]]

_DEEPEST_CUT = 12


class Row(NamedTuple):
    """Column values are ranks from 0."""

    values: tuple[int, ...]
    label: int
    weight: float


class Column(NamedTuple):
    """An `ordered` column is cut at thresholds. One that some rows lack, and show as `blank`, is a last resort."""

    size: int
    ordered: bool
    blank: int | None


def boxes_for(rows: list[Row], columns: Sequence[Column]) -> dict[Box, float]:
    """Boxes with the weight of the rows in them."""
    boxes: dict[Box, float] = {}
    pending = [(rows, tuple(frozenset(range(column.size)) for column in columns), 0)]
    while pending:
        rows, sets, depth = pending.pop()
        labels = {row.label for row in rows}
        splits = [
            ((all(row.values[at] != column.blank for row in rows), purity), branches, at)
            for at, column in enumerate(columns if len(labels) > 1 else ())
            for purity, branches in _splits(rows, at, sets[at], column.ordered and depth < _DEEPEST_CUT)
        ]
        if not splits:
            boxes |= {(sets, label): sum(row.weight for row in rows if row.label == label) for label in labels}
            continue
        _, branches, at = max(splits, key=lambda split: split[0])
        branch_of = {value: branch for branch in branches for value in branch}
        parts: dict[frozenset[int], list[Row]] = {}
        for row in rows:
            parts.setdefault(branch_of[row.values[at]], []).append(row)
        pending += [(part, (*sets[:at], branch, *sets[at + 1 :]), depth + 1) for branch, part in parts.items()]
    for at in reversed(range(len(columns))):
        boxes = _merged(boxes, at)
    return boxes


def _splits(rows: list[Row], at: int, allowed: frozenset[int], cut: bool) -> Iterator[tuple[float, Branches]]:
    """The best way to split on one column, if it varies, with its purity (Gini)."""
    counts: dict[int, Counter[int]] = {}
    for (value, label), count in Counter((row.values[at], row.label) for row in rows).items():
        counts.setdefault(value, Counter())[label] = count
    if len(counts) < 2:
        return
    if cut:
        below, above, scores = Counter[int](), Counter(row.label for row in rows), {}
        for value in sorted(counts)[:-1]:
            below.update(counts[value])
            above.subtract(counts[value])
            scores[value] = _purity(below) + _purity(above)
        last = max(scores, key=scores.__getitem__)
        lower = frozenset(value for value in allowed if value <= last)
        yield scores[last], [lower, allowed - lower]
        return
    alike: dict[int, set[int]] = {}
    for value, own in counts.items():
        alike.setdefault(next(iter(own)) if len(own) == 1 else -1 - value, set()).add(value)
    yield sum(map(_purity, counts.values())), list(map(frozenset, alike.values()))


def _purity(counts: Counter[int]) -> float:
    return sum(count * count for count in counts.values()) / counts.total()


def _merged(boxes: dict[Box, float], at: int) -> dict[Box, float]:
    """Join the boxes that differ in one column only."""
    joined: dict[Box, tuple[set[int], list[float]]] = {}
    for (sets, label), weight in boxes.items():
        values, weights = joined.setdefault((sets[:at] + sets[at + 1 :], label), (set(), []))
        values |= sets[at]
        weights.append(weight)
    return {
        ((*rest[:at], frozenset(values), *rest[at:]), label): sum(weights)
        for (rest, label), (values, weights) in joined.items()
    }
