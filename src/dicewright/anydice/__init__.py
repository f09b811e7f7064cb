"""AnyDice programs, run unchanged. docs/anydice.md describes what differs from anydice.com.

`tokens` and `grammar` parse the text. `program` runs its top level; function bodies are compiled to closures by
`statements` and `expressions`, and called through `run`, which keeps their results, and `functions`, which expands
their arguments. `operators` and `library` give the language its meaning, on the dice of `values`, `pairs` and `pools`.
"""

from functools import cache

from dicewright import limits
from dicewright.anydice.interpreter import interpret
from dicewright.anydice.outputs import output_mechanic
from dicewright.anydice.run import Doubt
from dicewright.anydice.syntax import Source
from dicewright.errors import DicewrightError, Place
from dicewright.files import tidy
from dicewright.runners.mechanic import Mechanic

__all__ = ["run_anydice"]


def run_anydice(text: str, source: str | None = None) -> list[Mechanic[[], int]]:
    """Run an AnyDice program, and give a mechanic for each output, named by its label.

    `source` is the name of the program's file, for errors. The work is done here: `odds()` only hands over the
    result, and `play()` draws from it. A mechanic's `notes` list the doubtful steps behind it.
    """
    if not isinstance(text, str):
        hint = "pass the program itself, as in run_anydice(path.read_text())"
        raise DicewrightError(f"an AnyDice program is text, not {type(text).__name__}", hint=hint)
    limits.check_text(text, Place(source))
    program = Source(tidy(text), source)
    place = cache(program.place)

    def note(doubt: Doubt) -> str:
        return f"line {place(doubt.span).line}: {doubt.what}"

    return [
        output_mechanic(label, dict(die.items()), rounded, tuple(dict.fromkeys(map(note, sorted(doubts)))), place(span))
        for label, die, rounded, doubts, span in interpret(program)
    ]
