"""The built-in functions.

Each gives what a user's function with its signature would give, but takes dice whole in place of expanding them.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial

from dicewright.languages.anydice.operations import operators, pools
from dicewright.languages.anydice.operations.settings import Settings
from dicewright.languages.anydice.values.mixture import mix
from dicewright.languages.anydice.values.types import EMPTY, Dice, Numbers, Value, as_dice, die_of, from_table, keep
from dicewright.probability.algebra import extreme

BuiltIn = Callable[..., Value]
"""Takes the settings, then the arguments."""


def _absolute(_: Settings, value: Value) -> Value:
    return abs(value) if isinstance(value, int) else as_dice(value).total().map(abs)


def _one_of_two(higher: bool, _: Settings, first: Value, second: Value) -> Value:
    if isinstance(first, int) and isinstance(second, int):
        return first if (first > second) == higher else second
    left, right = as_dice(first).total(), as_dice(second).total()
    return die_of(extreme(higher, left.die, right.die)) if left.faces and right.faces else EMPTY


def _count(settings: Settings, wanted: Value, within: Value) -> Value:
    if isinstance(wanted, Dice):
        if not isinstance(within, Dice):
            return _count(settings, within, wanted)
        if not (wanted.faces and within.faces):
            return EMPTY
        fewer, more = sorted([wanted, within], key=lambda pool: pool.count)
        return mix((_count_in_pool(roll, more), weight) for roll, weight in pools.rolls(fewer, lowest_first=True))
    if isinstance(within, Dice):
        return _count_in_pool(_elements(wanted), within)
    elements = _elements(within)
    if isinstance(wanted, int):
        return elements.count(wanted)
    if len(wanted) < 20:
        return sum(map(elements.count, wanted))
    return sum(map(Counter(wanted).__getitem__, elements))


def _count_in_pool(wanted: Numbers, pool: Dice) -> Dice:
    return pool.map(Counter(wanted).__getitem__).times(pool.count).total() if pool.faces else EMPTY


def _contains(_: Settings, within: Value, wanted: Value) -> Value:
    if not isinstance(within, Dice):
        if isinstance(wanted, int):
            return int(wanted in _elements(within))
        present = set(_elements(within))
        return as_dice(wanted).total().map(lambda face: int(face in present))
    die = as_dice(wanted).total()
    if not (within.faces and die.faces):
        return EMPTY
    if within.count == 1:
        return operators.combine("=", within, die)
    weights = within.die.weights
    by_weight = die.map(lambda face: weights.get(face, 0))
    whole = by_weight.weight * within.weight**within.count
    missed = sum(share * (within.weight - weight) ** within.count for weight, share in by_weight.items())
    return from_table({face: weight for face, weight in ((0, missed), (1, whole - missed)) if weight})


def _sort(settings: Settings, value: Value) -> Value:
    if isinstance(value, Dice):
        return _sum_of_each_roll(value)
    return tuple(sorted(_elements(value), reverse=not settings.lowest_first))


def _reverse(_: Settings, value: Value) -> Value:
    return _sum_of_each_roll(value) if isinstance(value, Dice) else _elements(value)[::-1] or 0


def _sum_of_each_roll(pool: Dice) -> Dice:
    return pool.total() if pool.faces else EMPTY


def _maximum(_: Settings, value: Value) -> Value:
    pool = as_dice(value)
    return pool.faces[-1] * pool.count if pool.faces else 0


def _keep(which: str, _: Settings, how_many: Value, *values: Value) -> Value:
    dice = [as_dice(value) for value in values]
    if not all(pool.faces for pool in dice):
        return EMPTY
    size = sum(pool.count for pool in dice)

    def kept(count: int) -> Dice:
        low = {"lowest": 0, "highest": size - count, "middle": (size - count + 1) // 2}[which]
        return keep(low, low + count, *dice)

    counts = as_dice(how_many).total().map(lambda count: max(0, min(count, size)))
    return kept(counts.faces[0]) if len(counts.faces) == 1 else mix((kept(n), weight) for n, weight in counts.items())


def _explode(settings: Settings, value: Value) -> Value:
    die = as_dice(value).total()
    return pools.explode(die, settings.explode_depth) if die.faces else EMPTY


def _elements(value: int | Numbers) -> Numbers:
    return (value,) if isinstance(value, int) else value


BUILT_INS: dict[str, BuiltIn] = {
    "absolute _": _absolute,
    "highest of _ and _": partial(_one_of_two, True),
    "lowest of _ and _": partial(_one_of_two, False),
    "_ contains _": _contains,
    "count _ in _": _count,
    "sort _": _sort,
    "reverse _": _reverse,
    "maximum of _": _maximum,
    "explode _": _explode,
    "middle _ of _": partial(_keep, "middle"),
    **{
        f"{which} _ of _" + " and _" * more: partial(_keep, which)
        for which in ("highest", "lowest")
        for more in range(3)
    },
}
