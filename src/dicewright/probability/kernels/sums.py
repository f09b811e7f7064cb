"""Sums and counts of a whole pool: a product of powers of polynomials."""

from functools import lru_cache
from math import comb

from dicewright.probability.kernels.packing import DENSE, JointWeights, Packing
from dicewright.probability.pool_table import PoolTable


def whole_pool(pool: PoolTable, packing: Packing) -> JointWeights:
    ring, exponents = packing.ring, packing.exponents()
    product = ring.make({0: 1})
    for weights, count in pool.kinds:
        die: dict[int, int] = {}
        for exponent, weight in zip(exponents, weights, strict=True):
            if weight:
                die[exponent] = die.get(exponent, 0) + weight
        product *= ring.make(die) ** count
    return packing.unpack(ring.terms(product))


def cost(pool: PoolTable, packing: Packing) -> int:
    """FLINT's dense powers cost less than unpacking them; sparse ones go term by term."""
    return packing.unpacking * (1 if packing.ring is DENSE else 5 + len(pool.faces) // 4)


@lru_cache(maxsize=256)
def binomial(hit: int, miss: int, dice: int) -> tuple[range, list[int]]:
    """The numbers of hits that can come up, and their weights out of `(hit + miss) ** dice`."""
    counts = range(0 if miss else dice, 1 + (dice if hit else 0))
    return counts, [comb(dice, some) * hit**some * miss ** (dice - some) for some in counts]
