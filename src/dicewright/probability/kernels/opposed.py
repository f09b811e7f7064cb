"""Two pools paired from the top, as in Risk."""

from math import comb

from dicewright.probability.kernels.packing import JointWeights
from dicewright.probability.pool_table import PoolTable


def wins(mine: PoolTable, my_view: tuple[int, int], theirs: PoolTable, their_view: tuple[int, int]) -> JointWeights:
    """Walk down the faces, placing their dice and then mine: my die wins if its partner is not yet placed.

    The state is how many dice each side has placed. Its weight is a polynomial in the number of wins, held as
    one integer with a field of bits for each coefficient, which beats FLINT's call overhead at this size.
    """
    pairs = min(my_view[1] - my_view[0], their_view[1] - their_view[0])
    my_skip, their_skip = mine.size - my_view[1], theirs.size - their_view[1]
    my_need, their_need = my_skip + pairs, their_skip + pairs
    field = mine.bits + theirs.bits + 1
    faces = sorted({*mine.faces, *theirs.faces}, reverse=True)
    states = [[0] * (their_need + 1) for _ in range(my_need + 1)]
    states[0][0] = 1
    for my_moves, their_moves in zip(_moves(mine, faces, my_need), _moves(theirs, faces, their_need), strict=True):
        after = [[0] * (their_need + 1) for _ in range(my_need + 1)]
        for placed, row in enumerate(states):
            halfway = [0] * (their_need + 1)
            for before, weight in enumerate(row):
                if weight:
                    for now, ways in their_moves[before]:
                        halfway[now] += weight * ways
            for their_placed, weight in enumerate(halfway):
                if weight:
                    first = my_skip + max(0, placed - my_skip, their_placed - their_skip)
                    for now, ways in my_moves[placed]:
                        after[now][their_placed] += (
                            weight * ways << field * (now - first) if now > first else weight * ways
                        )
        states = after
    packed, mask = states[my_need][their_need], (1 << field) - 1
    table = {(count,): packed >> field * count & mask for count in range(pairs + 1)}
    scale = (1 if my_need else mine.total) * (1 if their_need else theirs.total)
    return {count: weight * scale for count, weight in table.items() if weight}


def cost(mine: PoolTable, my_view: tuple[int, int], theirs: PoolTable, their_view: tuple[int, int]) -> int:
    """At each face, every pair of numbers placed moves on by either side."""
    my_need, their_need = mine.size - my_view[0] + 1, theirs.size - their_view[0] + 1
    moves = len({*mine.faces, *theirs.faces}) * my_need * their_need * (my_need + their_need) // 2
    return moves * (1_000 + (mine.bits + theirs.bits) * min(my_need, their_need) // 10) // 5_000


def _moves(pool: PoolTable, faces: list[int], need: int) -> list[list[list[tuple[int, int]]]]:
    """For each face and number of dice placed: the number placed afterwards, and the weight of getting there.

    Once `need` dice are placed the rest cannot matter, so all such moves are one, which settles the rest too.
    """
    ((weights, dice),) = pool.kinds
    weight_of = dict(zip(pool.faces, weights, strict=True))
    below = sum(weights)
    by_face = []
    for face in faces:
        weight = weight_of.get(face, 0)
        below -= weight
        by_placed = []
        for placed in range(need):
            left = dice - placed
            short = [(placed + some, comb(left, some) * weight**some) for some in range(need - placed)]
            enough = (weight + below) ** left - sum(ways * below ** (dice - now) for now, ways in short)
            by_placed.append([move for move in [*short * (below > 0), (need, enough)] if move[1]])
        by_face.append([*by_placed, [(need, 1)]])
    return by_face
