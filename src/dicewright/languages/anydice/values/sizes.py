"""The limits that only AnyDice programs can meet, and how much memory a value takes."""

from dicewright.basics import limits
from dicewright.languages.anydice.values.types import Dice, Value

ELEMENTS = 5_000_000
NUMBER_BITS = 100_000
OUTPUTS = 100_000
FRAMES = 30 * limits.DEPTH

SMALLER = "use fewer or smaller dice, or merge the faces that the program treats alike, as in d{0:7, 1:3}"


def check_number(bits: int) -> None:
    """Refuse a number of this many bits, best before it is worked out."""
    if bits > NUMBER_BITS:
        raise limits.over("digits in a computed number", bits * 3 // 10, NUMBER_BITS * 3 // 10, "use smaller numbers")


def check_elements(count: int) -> None:
    if count > ELEMENTS:
        raise limits.over("elements in a sequence", count, ELEMENTS, "use a shorter range, or fewer repeats")


def check_memory(size: int) -> None:
    limits.check_bytes(size, SMALLER)


def reach(dice: Dice) -> int:
    """How far from 0 a face can be."""
    return max(-dice.faces[0], dice.faces[-1]) if dice.faces else 0


def bulk(value: Value | None) -> int:
    """About how many bytes the value takes."""
    if isinstance(value, Dice):
        bits = value.weight.bit_length() + reach(value).bit_length()
        return 300 + len(value.faces) * (120 + bits // 8) + bulk(value.known_total)
    if isinstance(value, tuple):
        return 40 + len(value) * (40 + value[-1].bit_length() // 8) if value else 0
    return value.bit_length() // 8 if value else 0
