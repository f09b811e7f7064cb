"""Every sorted roll of a pool: the smallest table there is when a rule looks at all its dice."""

from math import comb

from dicewright.probability.kernels.packing import JointWeights
from dicewright.probability.kernels.size import count_hands
from dicewright.probability.pool_table import PoolTable
from dicewright.probability.readings import Hand


def hands(pool: PoolTable) -> dict[Hand, int]:
    """Each sorted roll of a pool of one kind of die, with the weight of all its arrangements."""
    ((weights, dice),) = pool.kinds
    complete: dict[Hand, int] = {}
    partial: list[tuple[Hand, int]] = [((), 1)]
    for face, weight in zip(pool.faces, weights, strict=True):
        runs = [((face,) * some, weight**some) for some in range(dice + 1)]
        longer = []
        for hand, ways in partial:
            left = dice - len(hand)
            complete[hand + runs[left][0]] = ways * runs[left][1]
            if face is not pool.faces[-1]:
                longer += [(hand + runs[some][0], ways * comb(left, some) * runs[some][1]) for some in range(left)]
        partial = longer
    return complete


def every_hand(pool: PoolTable) -> JointWeights:
    return {(hand,): weight for hand, weight in hands(pool).items()}


def cost(pool: PoolTable) -> int:
    return count_hands(pool) * (2 + pool.size // 20)
