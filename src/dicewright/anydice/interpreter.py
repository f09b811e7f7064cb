"""Running a program from its text to its outputs."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dicewright import limits
from dicewright.anydice import rounding, sizes
from dicewright.anydice.grammar import parse
from dicewright.anydice.program import Output, Program
from dicewright.anydice.run import Run
from dicewright.anydice.syntax import Block, Source
from dicewright.errors import DicewrightError, Place

_FRAMES = 30 * limits.DEPTH


class _Stack:
    """Lifts Python's recursion limit, which all threads share, while any program runs.

    That is safe because the interpreter recurses only from Python straight into Python, which takes no C stack.
    No generator, `map`, `partial` or `f(*arguments)` may come between a call and the body that it runs.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = self._usual = 0

    @contextmanager
    def deepened(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, _FRAMES))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    sys.setrecursionlimit(self._usual)


_stack = _Stack()


def interpret(source: Source) -> list[Output]:
    try:
        with _stack.deepened():
            return _outputs(source, parse(source))
    except DicewrightError as error:
        refusal = error.with_traceback(None)
    except RecursionError:
        hint = 'use fewer brackets inside each other, or set "maximum function depth" lower'
        refusal = limits.over("nesting", "more", f"{_FRAMES:,} levels of calls and brackets together", hint)
    except MemoryError:
        refusal = limits.over("memory", "more", "what this machine has", sizes.SMALLER)
    # Raised out here, the error keeps neither the run's memory nor a traceback of many thousand lines.
    refusal.place = refusal.place or Place(source.name)
    raise refusal


def _outputs(source: Source, block: Block) -> list[Output]:
    """Rounded outputs are believed only once a run with finer rounding has given the same odds."""
    coarser: list[Output] = []
    for precision in rounding.PRECISIONS:
        program = Program(Run(source, precision))
        program.execute(block)
        rounded = [output for output in program.outputs if output.rounded]
        unsure = [
            output
            for at, output in enumerate(rounded)
            if len(coarser) != len(rounded) or not rounding.agree(output.die, coarser[at].die)
        ]
        if not unsure:
            return program.outputs
        coarser = rounded
    hint = "its fractions are too long to keep, and rounding them changes its odds; repeat the step fewer times"
    raise limits.over("precision", "more", f"{precision:,} bits", hint, source.place(unsure[0].span))
