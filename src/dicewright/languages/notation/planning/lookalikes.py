"""Arithmetic that people also write to mean something else. It stays arithmetic, and a note says so."""

from collections.abc import Sequence

from dicewright.basics.spans import Span
from dicewright.languages.notation.parsing.patterns import Pattern
from dicewright.languages.notation.parsing.syntax import Operator
from dicewright.languages.notation.plan import Constant, Dice, Labelled, Node
from dicewright.languages.notation.source import Source
from dicewright.languages.notation.steps import Keep

_CRITICAL = Pattern(r"/ ?1[1-9]-20(?!\d)")
_FURTHER_ATTACKS = Pattern(r"(?:/[-+]\d++)++")
_TENS_AND_UNITS = Pattern(r"(4|6|8)\1{1,2}")


def mention_other_meaning(source: Source, operator: Operator, sides: Sequence[Node]) -> None:
    at, (left, right) = operator.span.start, sides
    if critical := _CRITICAL.match(source.plain, at):
        typed = source.quote(Span(*critical.span()))
        source.say(f"{typed} divides and subtracts here; if it is a critical range, leave it out or put # before it.")
    elif further := _FURTHER_ATTACKS.match(source.plain, at):
        typed = source.quote(Span(*further.span()))
        source.say(f"{typed} divides here; if it lists further attacks, write a roll for each.")
    elif source.text[at] in "xXｘＸ×":
        times, roll = (left, right) if isinstance(left, Constant) else (right, left)
        # After dice, as in 2d6 x 10, it is only in doubt for the likes of ability scores.
        if isinstance(times, Constant) and not roll.bounds.fixed and (times is left or _keeps(roll)):
            number, dice = source.quote(times.span), source.quote(roll.span)
            source.say(
                f"One roll is multiplied by {number}; for {number} separate rolls, roll {dice} with --times {number}."
            )


def _keeps(node: Node) -> bool:
    node = node.parts[0] if isinstance(node, Labelled) else node
    return isinstance(node, Dice) and any(isinstance(step, Keep) for step in node.modifiers.steps)


def mention_tens_and_units(source: Source, sides: Span) -> None:
    if found := _TENS_AND_UNITS.fullmatch(source.plain, *sides):
        dice = ",".join(f"d{digit}" for digit in found[0])
        places = "tens and units" if len(found[0]) == 2 else "hundreds, tens and units"
        source.say_by_default(f"d{found[0]} is one die with {found[0]} sides; for {places} write digits({dice}).")
