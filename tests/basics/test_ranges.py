from math import inf

import pytest

from dicewright.basics.ranges import read_range


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("7", (7, 7)),
        ("9–12", (9, 12)),
        ("-3 to -1", (-3, -1)),
        ("8-", (-inf, 8)),
        ("13 or more", (13, inf)),
        ("x", None),
    ],
)
def test_ranges_as_rulebooks_spell_them(text, ends):
    assert read_range(text) == read_range(text, whole=True) == ends


def test_a_strict_bound_is_a_range_only_among_whole_numbers():
    assert [read_range(text, whole=True) for text in ("<5", "> -2")] == [(-inf, 4), (-1, inf)]
    assert read_range("<5") is None
