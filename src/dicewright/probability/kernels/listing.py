"""Every sorted roll of a pool: the smallest table there is when a rule looks at all its dice."""

from math import comb

from dicewright.probability.kernels.packing import JointWeights
from dicewright.probability.kernels.size import count_hands
from dicewright.probability.pool_table import PoolTable
from dicewright.probability.readings import Hand


def every_hand(pool: PoolTable) -> JointWeights:
    """Each sorted roll of a pool of one kind of die, with the weight of all its arrangements."""
    ((weights, dice),) = pool.kinds
    by_size: list[list[tuple[Hand, int]]] = [[((), 1)], *([] for _ in range(dice))]
    for face, weight in zip(pool.faces, weights, strict=True):
        for size in range(dice, dice - 1 if face is pool.faces[-1] else 0, -1):
            for some in range(1, size + 1):
                if shorter := by_size[size - some]:
                    run, ways = (face,) * some, comb(size, some) * weight**some
                    by_size[size] += [(hand + run, so_far * ways) for hand, so_far in shorter]
    return {(hand,): weight for hand, weight in by_size[dice]}


def cost(pool: PoolTable) -> int:
    return count_hands(pool) * (2 + pool.size // 20)
