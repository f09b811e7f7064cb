"""Packed readings of any parts of a pool of one kind of die: the walk, with one number for its state."""

from itertools import groupby
from math import comb

from dicewright.probability.kernels.packing import Packing, Polynomial, Table
from dicewright.probability.pool_table import PoolTable


def ladder(pool: PoolTable, windows: list[tuple[int, int]], packing: Packing) -> Table:
    """`rungs[p]` weighs the rolls in which just the top p dice are above the current face."""
    ((weights, dice),) = pool.kinds
    ring, need = packing.ring, dice - min(low for low, _ in windows)
    columns = [[step * packing.strides[place] for step in digit.steps] for place, digit in packing.digits.items()]
    rungs: list[Polynomial] = [ring.make({0: 1})]
    done, below = ring.make({0: 0}), sum(weights)
    for steps, faces in groupby(reversed(range(len(weights))), key=lambda face: [column[face] for column in columns]):
        weight = sum(weights[face] for face in faces)
        below -= weight
        # What the die in each place, from the top, adds to the exponent if it shows this face.
        adds = [
            sum(step for step, (low, high) in zip(steps, windows, strict=True) if low <= place < high)
            for place in range(dice - 1, dice - need - 1, -1)
        ]
        powers = [weight**some for some in range(need)]
        lower = [below ** (dice - placed) for placed in range(need)]
        onward: list[Polynomial] = [0] * need if below else []
        for placed, poly in enumerate(rungs):
            left = dice - placed
            enough = (weight + below) ** left
            for now in range(placed, need) if below else ():
                ways = comb(left, now - placed) * powers[now - placed]
                onward[now] += poly * ways
                enough -= ways * lower[now]
                if adds[now]:
                    poly = ring.shift(poly, adds[now])
            # Dice below the last one that any reading sees cannot matter.
            done += (poly if below else ring.shift(poly, sum(adds[placed:]))) * enough
        rungs = onward
    return packing.unpack(ring.terms(done))
