"""Odds and refusals that were worked out by brute force outside this code, some from public bug reports."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from dicewright import DicewrightError, notation

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))

# What our message says for each cause that the cases give.
CAUSES = {
    "ambiguous": "is ambiguous",
    "empty input": "no roll",
    "die with no sides": "sides is 0",
    "die can have no sides": "sides can be 0",
    "explosion never stops": "explosion never stops",
    "reroll never stops": "reroll never stops",
    "divisor can be zero": "divisor can be 0",
    "unclosed parenthesis": "never closed",
    "mismatched brackets": "does not match",
    "operator with nothing after it": "needs a number or dice after it",
    "dice inside trailing text": "would not be rolled",
    "superscript is not a digit": "² is not dice notation",
    "bare target needs cs": "needs cs",
    "d is not drop in Avrae": "Avrae has no modifier d",
}


def having(key):
    return [pytest.param(case, id=f"{case['text']} {case['dialect']}") for case in CASES if key in case]


@pytest.mark.parametrize("case", having("outcomes"))
def test_odds(case):
    odds = notation(case["text"], case["dialect"]).odds(case.get("depth"))
    assert dict(odds) == {Fraction(value): Fraction(chance) for value, chance in case["outcomes"].items()}


@pytest.mark.parametrize("case", having("error"))
def test_refusals(case):
    with pytest.raises(DicewrightError) as refusal:
        notation(case["text"], case["dialect"])
    assert CAUSES[case["error"].partition(":")[0]] in refusal.value.message
    assert refusal.value.hint
    assert refusal.value.place.text == case["text"]
