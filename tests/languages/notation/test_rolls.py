"""Real rolls, what they show, and notation as a mechanic."""

import pickle
from fractions import Fraction

import pytest

from dicewright import DicewrightError, mechanic, notation
from dicewright.mechanics.mechanic import call_of


@pytest.mark.parametrize(
    ("text", "faces", "lines", "value"),
    [
        ("4d6kh3+1", [3, 1, 6, 4], ["4d6kh3: 3, 1 (dropped), 6, 4"], 14),
        ("2d6ro1", [1, 4, 1], ["2d6ro1: 1 (1->1, rerolled), 4"], 5),
        ("1d6rr<3", [1, 2, 1, 5], ["1d6rr<3: 5 (1->2->1->5, rerolled)"], 5),
        ("2d6!", [6, 2, 6, 1], ["2d6!: 6 (exploded), 2, 6 (exploded), 1"], 15),
        ("2d6!kh1", [6, 2, 3], ["2d6!kh1: 6 (exploded), 2 (dropped), 3 (dropped)"], 6),
        ("2d6!!kh1", [6, 2, 3], ["2d6!!kh1: 9 (6!+3, exploded), 2 (dropped)"], 9),
        ("1d6!!ro1", [6, 1, 6, 2], ["1d6!!ro1: 14 (6!+(1->6)!+2, exploded, rerolled)"], 14),
        ("1d6!p", [6, 6, 1], ["1d6!p: 6 (exploded), 5 (6-1, exploded), 0 (1-1)"], 11),
        ("2d6xo", [6, 6, 6, 1], ["2d6xo: 6 (exploded), 6 (exploded), 6, 1"], 19),
        ("2d6ra6", [6, 6, 6], ["2d6ra6: 6 (exploded), 6, 6"], 18),
        ("2d6min2max5", [1, 6], ["2d6min2max5: 2 (1->2, raised), 5 (6->5, lowered)"], 7),
        ("3d6>5f1", [5, 1, 3], ["3d6>5f1: 5 (success), 1 (failure), 3"], 0),
        ("1d6cs>=1df=1", [1], ["1d6cs>=1df=1: 1 (failure)"], -1),
        ("(1d4)d6[fire]/2", [2, 3, 4], ["1d4: 2", "(1d4)d6 [fire]: 3, 4"], Fraction(7, 2)),
        ("0d6", [], ["0d6: no dice"], 0),
        ("1d20 adv", [4, 17], ["1d20 with advantage: 4 (dropped), 17"], 17),
        ("{2d4+d6}kh1", [1, 4, 3], ["2d4: 1 (dropped), 4", "d6: 3 (dropped)"], 4),
        ("{2d4,d6}kh1", [1, 2, 5], ["2d4: 1 (dropped), 2 (dropped)", "d6: 5", "{2d4,d6}kh1: totals 3 (dropped), 5"], 5),
    ],
)
def test_a_roll_shows_every_die(text, faces, lines, value):
    play = notation(text).play(dice=faces)
    assert [str(event) for event in play.transcript] == lines
    assert play.value == value


def test_roll20_highlights_and_leaves_the_total():
    assert str(notation("2d20cs>19cf<2", "roll20").play(dice=[19, 2])).splitlines() == [
        "2d20cs>19cf<2: 19 (critical), 2 (fumble)",
        "result: 21",
    ]


def test_real_dice_explode_past_any_depth():
    assert notation("1d6!").play(dice=[6] * 500 + [1]).value == 3_001


def test_a_seed_repeats_a_roll():
    roll = notation("10d10!kh5")
    assert roll.play(7) == roll.play(7) != roll.play(8)


def test_a_comparison_gives_an_int():
    roll = notation("1d20+5>=15")
    assert {type(value) for value in [*roll.odds(), roll.play(1).value]} == {int}


def test_a_rule_can_call_notation():
    @mechanic
    def attack() -> int:
        return notation("1d4!")() if notation("1d20+5>=15")() else 0

    assert attack.odds(0).mean() == Fraction(11, 20) * Fraction(5, 2)
    assert attack.odds(0).capped == Fraction(11, 20) * Fraction(1, 4)
    assert attack.play(dice=[10, 4, 3]).value == 7


def test_notation_goes_to_another_process_with_its_dialect():
    roll = notation("3d6>4", "roll20")
    assert pickle.loads(pickle.dumps(roll)).simulate(50, seed=1) == roll.simulate(50, seed=1)


def test_capped_is_the_expected_number_of_dice_that_the_depth_stopped():
    assert notation("3d6!+1d4!!").odds(2).capped == 3 * Fraction(1, 6) ** 3 + Fraction(1, 4) ** 3
    assert notation("(1d3)d2!").odds(4).capped == 2 * Fraction(1, 2) ** 5
    assert notation("3d6xo").odds(0).capped == 0


@pytest.mark.parametrize("text", ["1d6!", "1d20!>2", "1d6ro1!", "9d6kh1x", "1d6min6x", "1d(1d9+1)!"])
def test_the_default_depth_leaves_under_one_in_a_billion(text):
    assert 0 < notation(text).odds().capped < Fraction(1, 10**9)


def test_the_depth_is_given_in_words():
    notes = call_of(notation("2d6!+d10!!")).rule.depth_notes
    assert notes(None) == ("Depth: the most extra rolls that an exploding die makes is 11 for a d6 and 9 for a d10.",)
    assert notes(1) == ("Depth: an exploding die makes at most 1 extra roll.",)
    assert call_of(notation("2d6xo")).rule.depth_notes(3) == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6kh3", "Roll 4d6, keep the highest 3, and add them up."),
        ("1d20+5>=15", "1 if ((roll 1d20) plus 5) is at least 15, else 0."),
        (
            "5d10rr1cs>7",
            "Roll 5d10, reroll each that shows 1 until it does not, and count those that show more than 7.",
        ),
    ],
)
def test_the_roll_is_read_out_in_words(text, words):
    assert notation(text).__doc__ == words


def test_notation_must_be_text():
    with pytest.raises(DicewrightError, match="is text"):
        notation(6)
