from __future__ import annotations

from enum import Enum
from fractions import Fraction
from typing import Annotated, Literal

import pytest

from dicewright import Between, DicewrightError, mechanic


class Stance(Enum):
    WILD = 1
    VERY_CALM = 2


@mechanic
def rule(
    level: Annotated[int, Between(1, 6)] = 3,
    tier: Literal["pre_basic", "heroic"] = "heroic",
    sides: Literal[6, 8] = 6,
    stance: Stance = Stance.WILD,
    lucky=False,
    share: Fraction = Fraction(1, 2),
    _state: tuple = (),
):
    return level


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("level", " +4 ", 4),
        ("level", "4.0", 4),
        ("tier", "Pre-Basic", "pre_basic"),
        ("sides", "8", 8),
        ("stance", "very calm", Stance.VERY_CALM),
        ("stance", Stance.VERY_CALM, Stance.VERY_CALM),
        ("lucky", "TRUE", True),
        ("lucky", "no", False),
        ("share", "−0.25", Fraction(-1, 4)),
    ],
)
def test_values_are_read_as_typed(name, typed, value):
    found = rule.using(**{name.upper(): typed}).parameters[name]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"level": 7}, "from 1 to 6"),
        ({"level": 2.0}, "whole number"),
        ({"level": "1/2"}, "whole number"),
        ({"level": "9" * 5000}, "digits"),
        ({"tier": "heroik"}, "did you mean heroic"),
        ({"sides": 7}, "6 or 8"),
        ({"lucky": 2}, "true or false"),
        ({"levl": 1}, "did you mean level"),
        ({"level": 1, "LEVEL": 2}, "twice"),
    ],
)
def test_bad_values_are_named(given, words):
    with pytest.raises(DicewrightError, match=words):
        rule.using(**given)


def test_hidden_state_is_not_listed():
    assert list(rule.parameters) == ["level", "tier", "sides", "stance", "lucky", "share"]


@pytest.mark.parametrize(
    ("function", "words"), [(lambda n: n, "no default"), (lambda *n: 1, "cannot take"), (lambda n=0.5: 1, "float")]
)
def test_a_signature_that_fronts_could_not_use(function, words):
    with pytest.raises(DicewrightError, match=words):
        mechanic(function)
