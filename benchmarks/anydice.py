"""Run the AnyDice corpus: how many programs match anydice.com, and the CPU time beside dyceum's.

The corpus is not part of the project. It is looked for at ../shared/cases/anydice.jsonl, beside the checkout.
"""

import argparse
import json
import signal
import sys
import time
import warnings
from collections import Counter
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from dicewright import DicewrightError, run_anydice

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "cases" / "anydice.jsonl"
CAP_SECONDS = 5
TOLERANCE = 1e-6  # Percentage points.
LEAST_MATCHED = 0.99
LEAST_SPEEDUP = 5


class TooSlow(BaseException):
    """Not an Exception, so that neither interpreter can swallow it."""


def ours(program):
    try:
        return [(output.name, dict(output.odds())) for output in run_anydice(program)]
    except DicewrightError:
        return None


def dyceums(program):
    from dyceum.anydice import run

    try:
        outputs = run(program)
    except Exception:
        return None
    return [(name, {face: count / die.total for face, count in die.items() if count}) for name, die in outputs]


def judge(case, outputs):
    """`outputs` are pairs of a label and its chances, or None if the program was refused."""
    if "error" in case or outputs is None:
        return "match" if "error" in case and outputs is None else "refused" if outputs is None else "wrong number"
    if len(outputs) != len(case["outputs"]):
        return "wrong number"
    for (_, chances), expected in zip(outputs, case["outputs"], strict=True):
        known = {int(value): percent for value, percent in expected["outcomes"].items()}
        if any(
            abs(100 * float(chances.get(value, 0)) - known.get(value, 0)) > TOLERANCE for value in {*known, *chances}
        ):
            return "wrong number"
    return "match" if [name for name, _ in outputs] == [each["name"] for each in case["outputs"]] else "other label"


def measure(interpreter, case):
    """The verdict on one program, and its CPU time."""
    start = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
        outputs = interpreter(case["program"])
        signal.setitimer(signal.ITIMER_PROF, 0)
    except TooSlow:
        return "too slow", CAP_SECONDS
    seconds = time.process_time() - start
    return judge(case, outputs), min(seconds, CAP_SECONDS)


def report(name, interpreter, cases):
    results = {case["id"]: measure(interpreter, case) for case in cases}
    verdicts = Counter(verdict for verdict, _ in results.values())
    total = sum(seconds for _, seconds in results.values())
    slowest = max(results, key=lambda case: results[case][1])
    print(f"{name}: {verdicts['match']} of {len(cases)} match, in {total:.1f} s of CPU time")
    print(f"  slowest: {slowest}, {results[slowest][1]:.2f} s")
    for verdict in sorted(verdicts.keys() - {"match"}):
        print(f"  {verdict} ({verdicts[verdict]}): {' '.join(case for case in results if results[case][0] == verdict)}")
    return verdicts, total


def stop(*_):
    raise TooSlow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true", help="leave out dyceum")
    arguments = parser.parse_args()
    if not CORPUS.exists():
        print(f"AnyDice benchmark skipped: the corpus is not part of the project, and there is no {CORPUS}")
        return 0
    cases = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    signal.signal(signal.SIGPROF, stop)
    verdicts, seconds = report("dicewright", ours, cases)
    passed = verdicts["match"] >= LEAST_MATCHED * len(cases) and not verdicts["wrong number"]
    if arguments.no_peer or not find_spec("dyceum"):
        print("dyceum left out" if arguments.no_peer else "dyceum left out: it needs Python 3.12 and the bench extra")
    else:
        warnings.simplefilter("ignore")
        dyceums("output 1")  # Its import is not counted.
        _, theirs = report(f"dyceum {version('dyceum')}", dyceums, cases)
        print(f"dyceum takes {theirs / seconds:.1f} times as long; the goal is {LEAST_SPEEDUP} or more")
        passed = passed and theirs >= LEAST_SPEEDUP * seconds
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
