"""Dicewright beside Icepool on the same work: CPU time, peak memory, and a check that the answers are equal.

    python benchmarks/side_by_side.py [WORKLOAD ...]

Each figure is the best of three cold calls, each in a fresh process. Imports are not timed, but count as memory.
"""

import pickle
import statistics
import subprocess
import sys
import time
from fractions import Fraction
from importlib import import_module

from measuring import peak_megabytes

SIZES = {
    "sum_wide": (30, 100),
    "sum_many": (300, 6),
    "keep_highest": (100, 20, 50),
    "keep_middle": (40, 12, 10),
    "keep_mixed": (6, 5),
    "two_counts": (30,),
    "three_readings": (20,),
    "largest_set": (100, 10),
    "longest_run": (30, 20),
    "roll_and_keep": (20, 10),
    "risk": (10,),
    "fight": (30,),
    "small_rule": (6,),
}
RUNS = 3
# Times under this are too noisy to divide by.
FLOOR_SECONDS = 0.005


def in_this_process(side, name, size):
    work = import_module(f"workloads_{side}").workload(name)
    start = time.process_time()
    result = work(*size)
    seconds = time.process_time() - start
    total = result.denominator() if side == "icepool" else 1
    return seconds, peak_megabytes(), {value: Fraction(weight, total) for value, weight in result.items() if weight}


def measure(side, name, size, runs=RUNS):
    command = [sys.executable, __file__, "--one", side, name, *map(str, size)]
    found = [pickle.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout) for _ in range(runs)]
    return min(found, key=lambda run: run[0])


def main(names):
    print("| workload | size | Dicewright ms | MB | Icepool ms | MB | ratio |\n|---|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name in names:
        ours, our_memory, answer = measure("dicewright", name, SIZES[name])
        theirs, their_memory, expected = measure("icepool", name, SIZES[name])
        if answer != expected:
            sys.exit(f"{name}: the answers differ")
        ratios.append(max(theirs, FLOOR_SECONDS) / max(ours, FLOOR_SECONDS))
        figures = f"{ours * 1e3:.1f} | {our_memory:.0f} | {theirs * 1e3:.1f} | {their_memory:.0f} | {ratios[-1]:.1f}"
        print(f"| {name} | {', '.join(map(str, SIZES[name]))} | {figures} |", flush=True)
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.1f}x, lowest {min(ratios):.1f}x\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        pickle.dump(in_this_process(sys.argv[2], sys.argv[3], list(map(int, sys.argv[4:]))), sys.stdout.buffer)
    else:
        main(sys.argv[1:] or SIZES)
