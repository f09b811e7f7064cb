"""From text to a syntax tree."""

from dicewright.languages.notation.parsing.syntax import Parsed
from dicewright.languages.notation.source import Source


def parse(source: Source) -> Parsed:
    # Lark is slow to import, and `from dicewright import *` should not wait for it.
    from dicewright.languages.notation.parsing.parser import parse_text

    return parse_text(source)
