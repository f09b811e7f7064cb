"""Short ways to run a program in a test."""

from fractions import Fraction

import pytest

from dicewright import DicewrightError, run_anydice


def odds(program):
    """The chances of a program's only output."""
    (output,) = run_anydice(program)
    return dict(output.odds())


def chances(expected):
    """A number is certain, a list is equally likely faces, and a dict is weights."""
    if isinstance(expected, int):
        expected = [expected]
    if isinstance(expected, list):
        expected = {face: expected.count(face) for face in expected}
    return {face: Fraction(weight, sum(expected.values())) for face, weight in expected.items()}


def refusal(program, source=None):
    with pytest.raises(DicewrightError) as caught:
        run_anydice(program, source)
    return caught.value
