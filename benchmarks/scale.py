"""Start-up time, whole commands, and the workloads with ten times the dice, cards or hit points.

    python benchmarks/scale.py [attack_loop | cancel_dice | deck_hand ...]

With names, it gives only those rows of the last table.
"""

import sys
from pathlib import Path

from measuring import whole_process
from side_by_side import SIZES, measure

DICEWRIGHT = str(Path(sys.executable).with_name("dicewright"))
YAHTZEE = str(Path(__file__).parents[1] / "examples" / "yahtzee.py")
COMMANDS = [
    ["odds", "1000d6"],
    ["odds", "total_effect.duel", "hp=40", "foe_hp=40"],
    ["solve", "total_effect.duel", "hp=40", "foe_hp=40", "--maximize", "won"],
    ["solve", YAHTZEE, "--maximize", "five_of_a_kind"],
]
# At ten times the size these are slow enough to hold up the whole run.
TOO_LARGE = {"risk", "fight", "small_rule"}
# A loop, a set operation and a deck: each at an everyday size, and at ten times that.
GROWING = {
    "attack_loop": [(8,), (80,)],
    "cancel_dice": [(3,), (30,)],
    "deck_hand": [(7, 4), (70, 40)],
}


def growth(names):
    print("| workload | size | ms | MB | ten times | outcomes | ms | MB |\n|---|---|--:|--:|---|--:|--:|--:|")
    for name in names:
        small, large = GROWING[name]
        seconds, memory, _ = measure("dicewright", name, small)
        row = f"| {name} | {', '.join(map(str, small))} | {seconds * 1e3:.1f} | {memory:.0f}"
        seconds, memory, answer = measure("dicewright", name, large, runs=1)
        print(
            f"{row} | {', '.join(map(str, large))} | {len(answer):,} | {seconds * 1e3:.1f} | {memory:.0f} |", flush=True
        )
    print()


def main():
    imports = [sys.executable, "-c", "import flint, typer, rich"]
    base, ours = (
        min(whole_process(command)[0] for _ in range(15)) for command in (imports, [DICEWRIGHT, "odds", "3d6"])
    )
    print(f"start-up: odds 3d6 {ours * 1e3:.0f} ms, its imports {base * 1e3:.0f} ms, ratio {ours / base:.2f}\n")
    print("| command | s | MB |\n|---|--:|--:|")
    for command in COMMANDS:
        seconds, memory = whole_process([DICEWRIGHT, *command, "--timeout", "0"])
        print(
            f"| `{' '.join(command).replace(YAHTZEE, 'examples/yahtzee.py')}` | {seconds:.1f} | {memory:.0f} |",
            flush=True,
        )
    print("\n| workload | size | outcomes | s | MB |\n|---|---|--:|--:|--:|")
    for name, (first, *rest) in SIZES.items():
        if name in TOO_LARGE:
            continue
        size = first * 10, *rest
        seconds, memory, answer = measure("dicewright", name, size, runs=1)
        print(f"| {name} | {', '.join(map(str, size))} | {len(answer):,} | {seconds:.2f} | {memory:.0f} |", flush=True)
    print()
    growth(GROWING)


if __name__ == "__main__":
    if sys.argv[1:]:
        growth(sys.argv[1:])
    else:
        main()
