"""Public programs, with the percentages that anydice.com gave. benchmarks/anydice.py checks them all.

They come from Matt Bogosian's posita/anydice-data, and each belongs to its author, so they are not in the project.
"""

import json
from pathlib import Path

import pytest

from dicewright import DicewrightError, run_anydice

CORPUS = Path(__file__).resolve().parents[4] / "shared" / "cases" / "anydice.jsonl"


def quick_cases():
    """Every probe of the language and every error, and a sixth of the users' programs."""
    if not CORPUS.exists():
        reason = "the AnyDice corpus is not part of the project, and ../shared/cases/anydice.jsonl is absent"
        return [pytest.param(None, marks=pytest.mark.skip(reason=reason))]
    cases = map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines())
    return [
        pytest.param(case, id=case["id"])
        for at, case in enumerate(cases)
        if case["kind"] == "probe" or "error" in case or at % 6 == 0
    ]


@pytest.mark.parametrize("case", quick_cases())
def test_a_public_program_gives_what_anydice_gave(case):
    if "error" in case:
        with pytest.raises(DicewrightError):
            run_anydice(case["program"])
        return
    outputs = run_anydice(case["program"])
    assert [output.name for output in outputs] == [expected["name"] for expected in case["outputs"]]
    for output, expected in zip(outputs, case["outputs"], strict=True):
        found = {str(value): float(100 * chance) for value, chance in output.odds().items()}
        nothing = dict.fromkeys([*found, *expected["outcomes"]], 0)
        assert nothing | found == pytest.approx(nothing | expected["outcomes"], abs=1e-6)
