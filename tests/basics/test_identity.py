from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

import pytest
from cases.traps import Damage, Heal, Spell, Weapon

from dicewright.basics.identity import Changeable, key_of
from dicewright.basics.outcomes import Record


@dataclass(frozen=True)
class Foe:
    hp: object = field(compare=False)


def look_alikes():
    ones = [1, True, 1.0, Fraction(1), Weapon.SWORD, Spell.FIRE]
    return [
        *ones,
        *(make(one) for one in ones for make in (Damage, Heal, Foe, lambda x: (x,), lambda x: frozenset([(x,)]))),
        *(0.0, -0.0, range(0), range(1, 1), Record({"a": 1, "b": 1}), Record({"b": 1, "a": 1})),
    ]


def test_whatever_a_rule_can_tell_apart_has_its_own_key():
    assert [(a, b) for a, b in combinations(look_alikes(), 2) if key_of(a) == key_of(b)] == []
    assert list(map(key_of, look_alikes())) == list(map(key_of, look_alikes()))


@pytest.mark.parametrize("value", [[1], ([1],), Foe({}), [].append, object()])
def test_what_can_change_has_no_key(value):
    with pytest.raises(Changeable):
        key_of(value)
