"""Outputs as mechanics: their notes, their rolls, and when they are approximate."""

import pickle
from fractions import Fraction
from pathlib import Path

import pytest
from languages.anydice.programs import refusal

from dicewright import DicewrightError, mechanic, run_anydice
from dicewright.basics import progress
from dicewright.languages.anydice.running import run
from dicewright.languages.anydice.values import mixture
from dicewright.probability.odds import caveats

ROOT = Path(__file__).parents[3]
CLOSE = Fraction(1, 10**20)


def noted(program):
    return [bool(output.notes) for output in run_anydice(program)]


@pytest.mark.parametrize(
    ("program", "note"),
    [
        (
            "function: f {\n result: 1 + [f] }\noutput [f]",
            'line 2: this call was cut off by the "maximum function depth"',
        ),
        ("\n\noutput 6 / (d2 - 1)", "line 3: a division by zero"),
        ("output 6 / {}", "line 1: a division by zero"),
        ("\nfunction: f N:n { if N > 1 { result: N } }\noutput [f d6]", "line 2: this function ended without a result"),
        ("output d{}", "line 1: this output is empty"),
    ],
)
def test_a_doubtful_step_leaves_one_note(program, note):
    (output,) = run_anydice(program)
    assert [each[: len(note)] for each in output.notes] == [note]


def test_deliberate_steps_leave_none():
    program = "function: f N:n { if N > 1 { result: 6 / N } result: d{} } output [f d6] output 1 / 2d{-1, 3}"
    assert noted(program) == [False, False]


def test_a_note_follows_the_variables():
    program = "X: 1/0 Y: X + 1 function: f { result: Y } output 1 output Y output [f] Y: 2 output [f]"
    assert noted(program) == [False, True, True, False]


def test_a_note_comes_back_with_a_kept_result():
    assert noted("function: f { result: 1/0 } output [f] output 2 output [f]") == [True, False, True]


def test_a_note_follows_a_condition():
    assert noted("X: 1 Y: 1 if 1/0 { X: 2 } else { output 3 } output X output Y") == [True, True, False]
    assert noted('output 1 set "explode depth" to 1 + 1/0 output [explode d6]') == [False, True]


def test_a_roll_is_drawn_from_the_odds_and_says_so():
    (output,) = run_anydice('output d{1, 1, 1, 9} named "hit"')
    play = output.play(seed=1)
    assert str(play.transcript[0]) == f"drawn from the odds of hit: {play.value}"
    assert output.play(dice=[9]).value == 9
    low, high = output.simulate(2_000, seed=1).interval("value == 9")
    assert low < 0.25 < high


def test_an_output_with_more_outcomes_than_a_die_may_have_is_rolled_too():
    (output,) = run_anydice("output d60000 + 60000 * d{0, 1:9}")
    assert 160 < sum(output.play(seed=seed).value > 60_000 for seed in range(200)) < 200


def test_an_empty_output_cannot_be_rolled():
    (output,) = run_anydice("\noutput {}", "mine.anydice")
    with pytest.raises(DicewrightError, match="no outcomes") as caught:
        output.play(seed=1)
    assert str(caught.value.place) == "mine.anydice, line 2"


def test_a_rule_can_call_an_output():
    (output,) = run_anydice("output d2")

    @mechanic
    def twice():
        return output() + output()

    assert dict(twice.odds()) == {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}


def test_an_output_can_be_sent_to_another_process():
    (output,) = run_anydice('X: d6 / d{0, 1} loop N over {1..20} { X: [highest of X and X] } output X named "a"')
    copy = pickle.loads(pickle.dumps(output))
    assert (copy.name, copy.notes, copy.odds(), copy.odds().approximate) == ("a", output.notes, output.odds(), True)


def test_long_work_reports_progress():
    told = []
    with progress.listening(lambda what, done, total: told.append(done)):
        run_anydice("function: f A:n B:n { result: A > B } output [f d300 1d200]")
    assert told == sorted(told) != []


def test_small_budgets_of_memory_change_nothing(monkeypatch):
    program = "function: f N:n { if N = 6 { result: N + [f d6] } result: dN } output [f d6]"
    (roomy,) = run_anydice(program)
    monkeypatch.setattr(run, "_CACHE_BYTES", 1_000)
    monkeypatch.setattr(mixture, "_BATCH_BYTES", 1)
    assert run_anydice(program)[0].odds() == roomy.odds()


@pytest.mark.parametrize(
    "program",
    [
        "output 7000d{0:6, 1}",
        "X: 0 loop N over {1..600} { X: [highest of X and d{0:999, 1}] * d{0, 1:999999 / 1000} } output X",
        "X: 0 D: 9000d{0:6, 1} > 1285 loop N over {1..6} { X: X + D } output X",
        "loop N over {500, 1000, 2000, 4000, 8000} { X: [highest 1 of Nd6] } output X",
        "X: d6 loop N over {1..10} { X: [highest of X and X] } output X",
    ],
)
def test_long_fractions_alone_stay_exact(program):
    (output,) = run_anydice(program)
    assert not output.odds().approximate


@pytest.mark.parametrize(
    "doubling",
    [
        "loop N over {1..16} { X: [highest of X and X] }",
        "loop N over {1..16} { X: 1@2dX }",
        "loop N over {1..16} { X: X | X }",
        "function: f A:n B:n { result: A | B } loop N over {1..16} { X: [f X X] }",
        'set "maximum function depth" to 20 function: f N:n { if N { result: [f N-1] | [f N-1] } result: X } X: [f 16]',
    ],
)
def test_a_die_combined_with_itself_is_rounded_and_says_so(doubling):
    (output,) = run_anydice(f"X: d{{0:49999, 1}} {doubling} output X")
    odds = output.odds()
    assert odds.approximate and odds.map("value + 1").approximate
    assert "Approximate" in next(iter(caveats(odds).values()))
    assert sum(odds.values()) == 1
    # No 1 among 2**16 dice, squared out in whole numbers scaled by 2**400.
    missed = (49_999 << 400) // 50_000
    for _ in range(16):
        missed = missed**2 >> 400
    assert abs(odds[0] - Fraction(missed, 1 << 400)) < CLOSE


def test_only_the_outputs_that_rounding_touched_are_marked():
    program = """X: d6 loop N over {1..30} { X: [highest of X and X] } function: f N:n { result: X }
        output X + 1 output 2dX output [f d2] output d6 output {X} output [maximum of X] output X > 0"""
    outputs = run_anydice(program)
    assert [output.odds().approximate for output in outputs] == [True] * 3 + [False] * 4
    assert list(outputs[4].odds()) == [1, 2, 3, 4, 5, 6]


def test_rounding_that_later_steps_magnify_is_made_finer():
    # The chance of a 1 falls to 2**-1048576. Doubling it 600 times leaves it tiny, unless it was rounded up.
    program = """X: d2 loop N over {1..20} { X: [highest of X and X] }
        loop N over {1..600} { X: [lowest of X and X] } output X"""
    assert run_anydice(program)[0].odds()[1] < CLOSE


def test_odds_that_rest_on_chances_lost_to_rounding_are_refused():
    program = """X: d6 loop N over {1..20} { X: [highest of X and X] }
        function: rare N:n { if N < 3 { result: N } result: d{} } output [rare X]"""
    assert "precision" in refusal(program).message


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.anydice")), ids=lambda path: path.name)
def test_an_example_runs_exactly_and_without_doubt(path):
    outputs = run_anydice(path.read_text(encoding="utf-8"), path.name)
    assert outputs
    assert [(output.notes, output.odds().approximate) for output in outputs] == [((), False)] * len(outputs)
