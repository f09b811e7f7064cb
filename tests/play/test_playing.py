import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import pytest

from dicewright import DicewrightError, d, load, mechanic, roll
from dicewright.systems import lumen, total_effect


def test_a_play_shows_every_die_and_decision():
    play = total_effect.check.using(advantage=1).play(dice=[2, 1, 3, 2])
    assert [(die.face, die.kept) for die in play.dice] == [(2, True), (1, False), (3, True), (2, True)]
    assert str(play).splitlines()[:2] == ["4d6: 2, 1 (dropped), 3, 2", "price: fail (default)"]
    assert play.value.total == 7


def test_a_roll_is_named_by_the_rule_and_by_its_callers():
    attack = mechanic(lambda bonus=0: roll(d(20), name="attack").sum() + bonus)
    clash = mechanic(lambda: attack.named("foe").using(bonus=1)() - attack() + roll(d(4)).sum())
    rolls = [line.strip() for line in str(clash.play(dice=[7, 3, 2])).splitlines() if "gives" not in line]
    assert rolls == ["foe, attack (1d20): 7", "attack (1d20): 3", "1d4: 2", "result: 7"]
    assert clash.odds().mean() == Fraction(7, 2)


def test_a_roll_keeps_what_was_read_from_it():
    checked = total_effect.check.using(advantage=1).play(dice=[6, 1, 4, 5]).transcript[0]
    assert (checked.readings, [die.face for die in checked.dice if die.picked]) == ((("total", 15),), [5])
    assert [die.face for die in total_effect.strike.play(dice=[4, 6, 5]).dice if die.picked] == [6]
    (counted,) = mechanic(lambda: roll(3 * d(6)).count(at_least=5)).play(dice=[5, 1, 6]).transcript
    assert counted.readings == (("count of 5+ in 3d6", 2),)


def test_the_duel_says_whose_roll_is_whose():
    told = str(total_effect.duel.using(hp=1).play(dice=[1, 1, 1, 6, 6, 6]))
    assert "your strike (3d6): 1, 1, 1" in told and "foe's strike (3d6): 6, 6, 6" in told
    assert str(load("total_effect.strike").play(dice=[1, 2, 3])).startswith("3d6: ")


def test_explosions_and_rerolls_tell_their_story():
    play = mechanic(lambda: roll(d(6).reroll([1]).explode() + d(4)).sum()).play(dice=[1, 6, 1, 1, 3])
    assert (play.value, play.dice[0].story) == (10, "(1->6)!+(1->1)")


def test_a_seed_repeats_a_play():
    play = total_effect.duel.play()
    assert total_effect.duel.play(play.seed) == play
    assert len({str(total_effect.duel.play(seed)) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("dice", "words"),
    [([1], "too few"), ([1, 2, 3], "too many"), ([1, 7], "die number 2 is a d6, which cannot show 7")],
)
def test_dice_by_hand_must_fit(dice, words):
    with pytest.raises(DicewrightError, match=words):
        lumen.check.play(dice=dice)


def test_calling_a_mechanic_outside_a_rule_plays_it():
    assert total_effect.dice(escalation=100).total > 100


def test_a_simulation_is_labelled_and_has_intervals():
    estimate = lumen.check.simulate(5000, seed=3)
    low, high = estimate.interval("result == 'success'")
    assert low < Fraction(5, 9) < high < low + 0.03
    low, high = estimate.mean_interval("highest")
    assert low < Fraction(161, 36) < high < low + 0.1
    assert "Simulated" in estimate.map("result")._repr_html_()
    with ThreadPoolExecutor(2) as pool:
        assert lumen.check.simulate(5000, seed=3, executor=pool) == estimate != lumen.check.simulate(5000, seed=4)


def test_a_rule_file_with_its_own_enum_can_be_simulated_in_another_process(tmp_path):
    (tmp_path / "r.py").write_text(
        "import enum\nfrom dicewright import d, mechanic, roll\nclass Size(enum.Enum):\n    BIG = 8\n"
        "@mechanic\ndef r(size: Size = Size.BIG):\n    return roll(d(size.value)).sum()\n"
    )
    rule = load(tmp_path / "r.py")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert rule.simulate(50, seed=1, executor=pool) == rule.simulate(50, seed=1)


def test_mechanics_and_results_can_go_to_another_process():
    for rule in (total_effect.check.using(advantage=1).choosing(price="succeed"), total_effect.volley):
        assert pickle.loads(pickle.dumps(rule)).odds() == pickle.loads(pickle.dumps(rule.odds())) == rule.odds()
