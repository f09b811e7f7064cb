"""An operator on every pair of faces of two single dice, neither of them empty."""

from dicewright.languages.anydice.operations.arithmetic import ARITHMETIC, COMPARISONS, power
from dicewright.languages.anydice.values import sizes
from dicewright.languages.anydice.values.types import Dice, die_of
from dicewright.probability import algebra


def combine(symbol: str, left: Dice, right: Dice) -> Dice:
    if symbol in COMPARISONS:
        return die_of(algebra.compare(COMPARISONS[symbol], left.die, right.die).map(int))
    if symbol in "+-":
        # By Gauss's lemma the weights of a sum have no common factor either.
        return Dice(algebra.add(left.die, (right if symbol == "+" else right.negated()).die).ascending())
    if symbol in "&|":
        return die_of(algebra.combine(ARITHMETIC[symbol], left.die.map(bool), right.die.map(bool)))
    reach = sizes.reach(left)
    if symbol != "/":
        most = sizes.reach(right) if symbol == "*" else max(0, right.faces[-1])
        reach = reach * most if symbol == "*" else power(reach, most)
    return die_of(algebra.combine(ARITHMETIC[symbol], left.die, right.die, reach=reach))
