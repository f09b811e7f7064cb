"""Syntax errors in words: what was found, and what was probably meant."""

import re
from collections.abc import Collection

from lark import Token

from dicewright.basics.errors import DicewrightError
from dicewright.basics.text import did_you_mean, listing, nearest, shorten
from dicewright.languages.anydice.parsing.tokens import CLOSERS, KEYWORDS, Scanner, span_of

_VALUE = "a value goes here: a number, a VARIABLE, a die such as d6, a {sequence} or a [function call]"
_STATEMENT = "a statement starts with output, if, loop, function, set, or a variable and a colon, as in X: 3d6"
_SHAPES = {
    "_COLON": "a colon goes here, as in X: 3d6, function: name or result: 1",
    "STRING": 'text in double quotes goes here, as in named "attack" or set "explode depth" to 3',
    "TO": 'write set "explode depth" to 3',
    "OVER": "write loop N over {1..6} { ... }",
    "VARIABLE": "write loop N over {1..6} { ... }; a variable's name is in capitals",
    "_DOT": "write a range with two dots, as in {1..6}",
    "ANY": "a parameter's type is n (number), s (sequence) or d (dice), as in ROLL:s",
}


def explain(token: Token, expected: Collection[str], scanner: Scanner) -> DicewrightError:
    """The error for a token that the parser cannot take."""
    source = scanner.source
    if token.type != "$END":
        return source.error(
            f"did not expect {shorten(token, 30)} here", span_of(token), _hint(token, expected, scanner)
        )
    if scanner.opened:
        bracket = scanner.opened[-1]
        return source.error(
            f"this {bracket} is never closed", span_of(bracket), f"add a {CLOSERS[bracket]} to match it"
        )
    return source.error("the program ends too soon", span_of(scanner.recent[-1]), _wanted(expected, scanner))


def _hint(token: Token, expected: Collection[str], scanner: Scanner) -> str:
    before = scanner.recent[0] if len(scanner.recent) > 1 else Token("", "")
    touching = before.end_pos == token.start_pos
    rest = scanner.source.text[token.start_pos :][:100]
    if "ANY" in expected:
        return _SHAPES["ANY"]
    if touching and ((before == "." and token.isdigit()) or (before.isdigit() and re.match(r"\.[0-9]", rest))):
        return "numbers are whole, so scale them up; a range has two dots, as in {1..6}"
    if touching and before.type == "VARIABLE" and token.type in ("NUMBER", "WORD"):
        return "a variable's name has only capitals and _, and the d of a die is small, as in 3d6"
    if touching and before.isdigit() and re.match("D[0-9]", rest):
        return "the d of a die is small, as in 3d6"
    if touching and before == token and token in ("=", "&", "|"):
        return f"write a single {token}"
    if token == "=" and before.type == "VARIABLE":
        return f"assign with a colon, as in {shorten(before, 30)}: 3d6"
    if token in CLOSERS.values() and not scanner.opened:
        return "no bracket is open here; remove it, or add the one that it closes"
    if token in CLOSERS.values() and token != CLOSERS[scanner.opened[-1]]:
        bracket = scanner.opened[-1]
        return f"the {bracket} on line {scanner.source.place(span_of(bracket)).line} needs its {CLOSERS[bracket]} first"
    if token.type == "WORD" and len(expected) > 1:
        if touching and before.isdigit():
            return "AnyDice has functions in place of dice notation, such as [highest 3 of 4d6] for 4d6kh3"
        meant = nearest(token, [keyword for keyword in KEYWORDS if keyword.upper() in expected])
        if meant and "NUMBER" not in expected:
            return did_you_mean(meant)
        return "variables are in capitals, and a function is called in square brackets, as in [highest 3 of 4d6]"
    return _wanted(expected, scanner)


def _wanted(expected: Collection[str], scanner: Scanner) -> str:
    if len(expected) == 1 and (only := next(iter(expected))) in _SHAPES:
        return _SHAPES[only]
    if "COMPARE" not in expected and "NUMBER" in expected:
        return _VALUE
    if "OUTPUT" in expected and not (scanner.opened and scanner.opened[-1] != "{"):
        if "LBRACE" in expected and scanner.opened:
            return "an operator or a comma may be missing before it"
        return _STATEMENT
    marks = {"_COMMA": "a comma", "LBRACE": "{", "COMPARE": "an operator"}
    return (
        f"{listing([word for name, word in marks.items() if name in expected] or ['something'], 'or')} may be missing"
    )
