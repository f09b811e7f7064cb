"""How large a table can get, worked out before it is computed."""

from collections.abc import Sequence
from math import comb, prod

from dicewright.probability.kernels.packing import Packing
from dicewright.probability.pool_table import PoolTable
from dicewright.probability.readings import Asked, window

_PLENTY = 10**18


def multisets(dice: int, faces: int) -> int:
    """The number of sorted rolls, or just a huge number if it is one."""
    if min(dice, faces - 1) > 64:
        return _PLENTY
    return min(_PLENTY, comb(dice + faces - 1, dice)) if dice else 1


def count_hands(pool: PoolTable) -> int:
    """A bound on the number of sorted rolls of the pool."""
    by_kind = prod(multisets(count, sum(map(bool, weights))) for weights, count in pool.kinds)
    return min(by_kind, multisets(pool.size, len(pool.faces)))


def count_outcomes(pools: Sequence[PoolTable], asked: Sequence[Asked], packing: Packing) -> int:
    """A bound on the number of rows in the joint table."""
    by_reading = packing.length
    for place, (rolls, (kind, low, high, _)) in enumerate(asked):
        if place not in packing.digits:
            faces = len(pools[rolls[0]].faces)
            by_reading *= multisets(high - low, faces) if kind == "faces" else max(1, high - low)
    if len(pools) > 1 or any(reading[0] == "wins" for _, reading in asked):
        return min(by_reading, prod(map(count_hands, pools)))
    pool = pools[0]
    windows = {window(reading) for _, reading in asked}
    seen = max(high for _, high in windows) - min(low for low, _ in windows)
    alike = len(windows) == 1 and len(packing.digits) == len(asked)
    faces = len(set(packing.exponents())) if alike else len(pool.faces)
    return min(by_reading, multisets(seen, faces), count_hands(pool))
