"""The same workloads in Icepool 2.2, each in the fastest form that we know."""

from icepool import Die, Pool, d, multiset_function, tupleize


def sum_wide(dice, sides):
    return dice @ d(sides)


sum_many = sum_wide


def keep_highest(dice, sides, keep):
    return d(sides).highest(dice, keep)


def keep_middle(dice, sides, keep):
    return d(sides).middle(dice, keep)


def keep_mixed(each, keep):
    return Pool({d(sides): each for sides in (4, 6, 8, 10, 12)}).highest(keep).sum()


@multiset_function
def _successes_and_ones(pool):
    return pool.keep_outcomes([5]).size(), pool.keep_outcomes([1]).size()


def two_counts(each):
    merged = (d(sides).map(lambda face: 5 if face >= 5 else min(face, 2)) for sides in (8, 10))
    return _successes_and_ones(Pool(dict.fromkeys(merged, each)))


@multiset_function
def _top_three_lowest_and_sixes(pool):
    return pool.highest(3).sum(), pool.lowest(1).sum(), pool.keep_outcomes([6]).size()


def three_readings(dice):
    return _top_three_lowest_and_sixes(d(6).pool(dice))


def largest_set(dice, sides):
    return d(sides).pool(dice).largest_count()


def longest_run(dice, sides):
    return d(sides).pool(dice).largest_straight()


def roll_and_keep(dice, keep):
    return d(10).explode(depth=9).highest(dice, keep)


def risk(dice):
    return d(6).pool(dice).sort_pair(">", d(6).pool(dice)).size()


def small_rule(dice):
    def read(faces):
        return sum(faces) <= 20, faces[-1] + (faces[-1] == 6) * faces[-2] - faces[0]

    return d(6).pool(dice).expand().map(read, star=False)


def fight(hp):
    def next_round(left, harm):
        return (max(0, left[0] - harm[0]), max(0, left[1] - harm[1])) if all(left) else left

    # Leaving out the rounds in which both miss bounds the fight's length, which is far faster than repeat="inf".
    attack = (d(20) >= 11).if_else(d(6), 0).simplify()
    rounds = Die({harm: weight for harm, weight in tupleize(attack, attack).items() if any(harm)})
    ended = Die([(hp, hp)]).map(next_round, rounds, star=False, repeat=2 * hp)
    return ended.map(lambda mine, theirs: (mine > 0) - (theirs > 0), star=True)


def workload(name):
    return globals()[name]
