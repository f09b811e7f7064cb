"""Starts the `dicewright` command. It imports next to nothing, so that Ctrl-C is in hand from the first moment."""

import os
import sys

_STOPPED = 130


def run() -> None:
    sys.unraisablehook = _on_unraisable
    try:
        _start()
    except (KeyboardInterrupt, Exception) as error:
        if not _is_ctrl_c(error):
            raise
        sys.exit(_STOPPED)


def _start() -> None:
    import gc

    # Loading modules and filling tables make many objects and little garbage; looking for it is a tenth of start-up.
    gc.set_threshold(100_000)
    from dicewright.cli import main

    try:
        main()
    finally:
        gc.freeze()


def _is_ctrl_c(error: BaseException | None) -> bool:
    """In the middle of an import it may come wrapped in another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_ctrl_c(error.__context__))


def _on_unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """Ctrl-C may land in a finalizer, where Python would print it and carry on."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        os._exit(_STOPPED)
    sys.__unraisablehook__(lost)


if __name__ == "__main__":
    run()
