"""The small decision tree that loses least, where each action has a known regret in each case."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import add, sub
from typing import Any, NamedTuple

_DEEPEST = 3
_MOST_LEAVES = 4
_PRICE_OF_A_LEAF = 0.03
"""One more leaf must save this share of what the best single action loses."""


class Case(NamedTuple):
    features: tuple[Any, ...]
    regrets: tuple[float, ...]
    weight: float


class Cut(NamedTuple):
    """Cases whose feature is `least` or more go `high`."""

    feature: int
    least: Any
    low: "Tree"
    high: "Tree"


Tree = Cut | int
"""A leaf is an action."""


class Test(NamedTuple):
    """A feature is `least` or more, and less than `under`. None is an open end."""

    feature: int
    least: Any = None
    under: Any = None


def best_tree(cases: Sequence[Case]) -> Tree:
    weighed = [case._replace(regrets=tuple(regret * case.weight for regret in case.regrets)) for case in cases]
    trees = _trees(weighed, _DEEPEST)
    price = _PRICE_OF_A_LEAF * trees[1][0]
    return trees[min(sorted(trees), key=lambda leaves: trees[leaves][0] + price * leaves)][1]


def _trees(cases: Sequence[Case], depth: int) -> dict[int, tuple[float, Tree]]:
    """For each number of leaves, the least regret found and its tree."""
    totals: list[float] = list(map(sum, zip(*(case.regrets for case in cases), strict=True)))
    found: dict[int, tuple[float, Tree]] = {1: (min(totals), totals.index(min(totals)))}
    for feature, least in _promising(cases, totals) if depth and min(totals) else ():
        lows = _trees([case for case in cases if case.features[feature] < least], depth - 1)
        highs = _trees([case for case in cases if case.features[feature] >= least], depth - 1)
        for few, (low_regret, low) in lows.items():
            for more, (high_regret, high) in highs.items():
                leaves, regret = few + more, low_regret + high_regret
                if leaves <= _MOST_LEAVES and low != high and (leaves not in found or regret < found[leaves][0]):
                    found[leaves] = regret, Cut(feature, least, low, high)
    return found


def _promising(cases: Sequence[Case], totals: list[float]) -> list[tuple[int, Any]]:
    """The cut that saves most at once, and the one that best parts unlike cases, which may pay only after another."""
    everyone, margin = sum(case.weight for case in cases), 1e-9 * min(totals)
    saving = parting = None
    least_regret, widest = min(totals), 0.0
    for feature in range(len(cases[0].features)):
        sums: dict[Any, list[float]] = {}
        for case in cases:
            own, so_far = [*case.regrets, case.weight], sums.get(case.features[feature])
            sums[case.features[feature]] = list(map(add, so_far, own)) if so_far else own
        order, running = sorted(sums), [0.0] * (len(totals) + 1)
        for below, above in pairwise(order):
            least = (below + above + 1) // 2 if type(below) is type(above) is int else above
            running = list(map(add, running, sums[below]))
            *low, weight = running
            high, rest = list(map(sub, totals, low)), everyone - weight
            # The margin keeps the plainer feature, which comes first, from losing to rounding.
            if min(low) + min(high) < least_regret - margin:
                least_regret, saving = min(low) + min(high), (feature, least)
            if min(weight, rest) > 1e-9 * everyone:
                gap = weight * rest * sum((a / weight - b / rest) ** 2 for a, b in zip(low, high, strict=True))
                if gap > widest * (1 + 1e-9):
                    widest, parting = gap, (feature, least)
    return [cut for cut in dict.fromkeys([saving, parting]) if cut]


def leaves_of(tree: Tree, path: tuple[Test, ...] = ()) -> Iterator[tuple[list[Test], int]]:
    """Each leaf's action, with the tests on the way to it."""
    if isinstance(tree, int):
        yield list(path), tree
        return
    so_far = next((test for test in path if test.feature == tree.feature), Test(tree.feature))
    others = tuple(test for test in path if test.feature != tree.feature)
    yield from leaves_of(tree.low, (*others, so_far._replace(under=tree.least)))
    yield from leaves_of(tree.high, (*others, so_far._replace(least=tree.least)))
