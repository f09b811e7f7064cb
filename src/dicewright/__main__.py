"""Starts the `dicewright` command."""

import gc


def run() -> None:
    # Loading modules and filling tables make many objects and little garbage; looking for it is a tenth of start-up.
    gc.set_threshold(100_000)
    from dicewright.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
