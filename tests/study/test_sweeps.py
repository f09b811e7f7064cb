from fractions import Fraction
from itertools import product
from typing import Literal

import pytest

from dicewright import DicewrightError, LimitError, choose, choose_secretly, cross_table, d, mechanic, roll, sweep
from dicewright.loading.python_targets import target_of
from dicewright.study.questions import Question
from dicewright.study.sweeps import expand

THREE_DICE = list(product(range(1, 7), repeat=3))


@mechanic
def knobs(
    n: int = 1, m: int = 0, share: Fraction = Fraction(0), on: bool = False, mode: Literal["a", "b", "c", "a,b"] = "a"
):
    return roll(d(2)).sum() + n


def combinations(**parameters):
    return [tuple(question.parameters.values()) for question in expand(Question(target_of(knobs), parameters))]


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("n", "8..11", [8, 9, 10, 11]),
        ("n", "-2..1", [-2, -1, 0, 1]),
        ("n", "−2…−1", [-2, -1]),
        ("n", "1..10..4", [1, 5, 9]),
        ("n", "9, 1..2,9", [9, 1, 2]),
        ("n", range(3, 8, 2), [3, 5, 7]),
        ("n", "5", [5]),
        ("share", "0..1..0.5", [0, Fraction(1, 2), 1]),
        ("on", "no,yes", [False, True]),
        ("mode", "a..c", ["a", "b", "c"]),
        ("mode", "C,a", ["c", "a"]),
        ("mode", "a,b", ["a,b"]),
    ],
)
def test_sweep_text(name, text, values):
    assert combinations(**{name: text}) == [(value,) for value in values]


def test_the_last_parameter_changes_fastest():
    assert combinations(mode="b,c", n="1..2") == [("b", 1), ("b", 2), ("c", 1), ("c", 2)]


def test_a_parameter_can_follow_another():
    assert combinations(m="n * 2 + 1", n="1..3") == [(1, 3), (2, 5), (3, 7)]


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ({"n": "5..1"}, "runs backwards"),
        ({"n": "1.."}, "as a range"),
        ({"n": "1..5..0"}, "as a range"),
        ({"n": "1..x"}, "cannot be x"),
        ({"n": "1,,2"}, "empty"),
        ({"n": "1,000"}, "without commas"),
        ({"n": []}, "no values"),
        ({"mode": "a..c..2"}, "no step"),
        ({"n": "m", "m": "n"}, "no value yet"),
        ({"n": "1..2", "N": 3}, "twice"),
        ({"mood": "a,b"}, "did you mean mode"),
    ],
)
def test_bad_sweeps(parameters, complaint):
    with pytest.raises(DicewrightError, match=complaint):
        combinations(**parameters)


@pytest.mark.parametrize("parameters", [{"n": "1..999999999"}, {"n": range(10**30)}, {"n": "1..400", "m": "1..400"}])
def test_too_many_cells_are_refused_before_any_is_made(parameters):
    with pytest.raises(LimitError, match="sweep cells"):
        combinations(**parameters)


def test_an_error_names_its_combination():
    with pytest.raises(DicewrightError, match=r"never met \(with skill=2\)"):
        sweep("real3d.check", {"skill": "3,2,1"}, where="in_control")


def test_statistics_agree_with_listing_every_roll():
    report = sweep("total_effect.dice", {"escalation": [0, 2]}, show="total", statistics="mean,sd,median,min,max,p90")
    for row, bonus in zip(report.rows(), (0, 2), strict=True):
        totals = sorted(sum(dice) + bonus for dice in THREE_DICE)
        assert float(row.pop("sd total")) == pytest.approx(8.75**0.5)
        assert list(row.values()) == [
            bonus,
            Fraction(sum(totals), 216),
            totals[107],
            totals[0],
            totals[-1],
            totals[194],
        ]


def test_words_and_truths_become_chances():
    one, three = sweep("lumen.check", {"dice": "1,3"}, show=["result", "highest == 6"]).rows()
    assert list(one.values())[1:] == [Fraction(1, 3)] * 3 + [Fraction(1, 6)]
    assert list(three.values())[1:] == [Fraction(n, 216) for n in (8, 56, 152, 91)]


def test_running_chances_cover_outcomes_that_a_combination_lacks():
    low, high = sweep(knobs, {"n": "0,1"}, statistics="at-least").rows()
    assert low == {"n": 0, "value >= 1": 1, "value >= 2": Fraction(1, 2), "value >= 3": 0}
    assert high == {"n": 1, "value >= 1": 1, "value >= 2": 1, "value >= 3": Fraction(1, 2)}


def test_functions_serve_as_expressions():
    (row,) = sweep(knobs, {"n": [3]}, show=[lambda v: v * 2, lambda v: v > 4], where=lambda v: v > 4).rows()
    assert row == {"n": 3, "mean lambda 1": 10, "lambda 2": 1, "conditions": "Only where lambda."}


def test_one_seed_serves_a_whole_simulated_sweep():
    first = sweep(knobs, {"n": "1..3"}, samples=50)
    (seed,) = {result.odds.seed for result in first.results}
    assert sweep(knobs, {"n": "1..3"}, samples=50, seed=seed).json() == first.json()


def test_a_solved_sweep_shows_where_the_best_option_changes():
    @mechanic
    def bird_in_hand(sure: int = 1, bonus: int = 0):
        return sure if choose("take", ["gamble", "sure"]) == "sure" else roll(d(5)).sum() + bonus

    report = sweep(bird_in_hand, {"bonus": "0,10", "sure": "2..4"}, maximize="value")
    assert [row["best take"] for row in report.rows()] == ["gamble", "any", "sure", *["gamble"] * 3]
    assert [row["best play"] for row in report.rows()] == [3, 3, 4, 13, 13, 13]
    changes = [(change["result"], change["from"], change["to"]) for change in report.json()["changes"]]
    assert changes == [(1, "gamble", "any"), (2, "any", "sure")]


def test_a_secret_decision_shows_its_mix():
    @mechanic
    def pennies(prize: int = 1):
        mine, theirs = choose_secretly("side", ["H", "T"], ["H", "T"])
        return (prize if mine == "H" else 1) * (mine == theirs)

    # By hand: heads is played 1 / (1 + prize) of the time, by both sides.
    row = sweep(pennies, {"prize": "1,3"}, maximize="value").rows()[1]
    assert row["best side"] == "H (25.00%), T (75.00%) against H (25.00%), T (75.00%)"


def test_a_banded_cross_table_agrees_with_listing_every_roll():
    rows = cross_table("total_effect.dice", "total", "low", bands="13+,8-,9-12").rows()
    assert [row["total"] for row in rows] == ["8-", "9-12", "13+"]
    for row, totals in zip(rows, (range(9), range(9, 13), range(13, 19)), strict=True):
        for low in range(1, 7):
            ways = sum(sum(dice) in totals and min(dice) == low for dice in THREE_DICE)
            assert row[f"low = {low}"] == Fraction(ways, 216)


@pytest.mark.parametrize(
    ("show", "bands", "expected"),
    [
        ("value", "2-,6+", {"2-": 2, "3-5": 3, "6+": 1}),
        ("value", "3,4", {"2-": 2, "3": 1, "4": 1, "5+": 2}),
        ("value - 4", "-3..-2,1+", {"-3..-2": 2, "-1..0": 2, "1+": 2}),
        ("value / 2", "1,2", {"under 1": 1, "1": 1, "between 1 and 2": 1, "2": 1, "over 2": 2}),
    ],
)
def test_gaps_between_bands_keep_their_place(show, bands, expected):
    (result,) = sweep("d6", show=show, bands=bands).results
    assert list(result.odds.items()) == [(label, Fraction(ways, 6)) for label, ways in expected.items()]


@pytest.mark.parametrize(
    ("bands", "complaint"),
    [
        ("9+,11+", "overlap"),
        ("12-9", "backwards"),
        ("low", "cannot read low"),
        ({"totl": "9+"}, "did you mean total"),
        ({"success": "1+"}, "cannot go in bands"),
    ],
)
def test_bad_bands(bands, complaint):
    with pytest.raises(DicewrightError, match=complaint):
        sweep("total_effect.check", bands=bands)


def test_a_parameter_given_as_a_keyword_gets_a_hint():
    with pytest.raises(DicewrightError, match="a parameter goes in a dict"):
        sweep("real3d.check", skill="8..9")
