"""AnyDice programs, run unchanged. docs/anydice.md describes what differs from anydice.com.

`parsing` turns the text into a syntax tree. `running` compiles that to closures and runs them, keeping the results of
calls. `operations` gives the operators and built-in functions their meaning, on the types of `values`.
"""

import re
from bisect import bisect_left
from functools import cache

from dicewright.basics import limits
from dicewright.basics.errors import DicewrightError, Place
from dicewright.basics.files import tidy
from dicewright.basics.spans import SourceText, Span
from dicewright.languages.anydice.outputs import output_mechanic
from dicewright.languages.anydice.running.run import Doubts
from dicewright.mechanics.mechanic import Mechanic

__all__ = ["run_anydice"]


def run_anydice(text: str, source: str | None = None) -> list[Mechanic[[], int]]:
    """Run an AnyDice program, and give a mechanic for each output, named by its label.

    `source` is the name of the program's file, for errors. The work is done here: `odds()` only hands over the
    result, and `play()` draws from it. A mechanic's `notes` list the doubtful steps behind it.
    """
    # Lark is slow to import, and `from dicewright import *` should not wait for it.
    from dicewright.languages.anydice.running.interpreter import interpret

    if not isinstance(text, str):
        hint = "pass the program itself, as in run_anydice(path.read_text())"
        raise DicewrightError(f"an AnyDice program is text, not {type(text).__name__}", hint=hint)
    limits.check_text(text, Place(source))
    program = SourceText(tidy(text), source)
    line_ends = [match.start() for match in re.finditer("\n", program.text)]

    def line(span: Span) -> int:
        return bisect_left(line_ends, span.start) + 1

    @cache
    def notes(doubts: Doubts) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f"line {line(span)}: {what}" for span, what in sorted(doubts)))

    return [
        output_mechanic(label, die.die.weights, slack > 0, notes(doubts), Place(source, line(span)))
        for label, die, slack, doubts, span in interpret(program)
    ]
