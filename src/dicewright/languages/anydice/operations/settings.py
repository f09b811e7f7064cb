"""What `set` can change."""

from typing import NamedTuple

from dicewright.basics.errors import DicewrightError
from dicewright.basics.text import exact_text, shorten, suggest
from dicewright.languages.anydice.values.types import Value, kind_of

NAMES = ("position order", "maximum function depth", "explode depth")


class Settings(NamedTuple):
    """A depth may be set beyond the limits. It is refused only if the program really goes that deep."""

    lowest_first: bool = False
    function_depth: int = 10
    explode_depth: int = 2

    def changed(self, name: str, value: Value | str) -> "Settings":
        """These settings with one of `NAMES` changed."""
        if name == "position order":
            if value not in ("highest first", "lowest first"):
                raise _bad_value(name, value, 'set it to "highest first" or "lowest first"')
            return self._replace(lowest_first=value == "lowest first")
        if not isinstance(value, int) or value < 1:
            raise _bad_value(name, value, "set it to a number, 1 or more, without quotes")
        return self._replace(explode_depth=value) if name == "explode depth" else self._replace(function_depth=value)


def check_name(name: str) -> None:
    if name not in NAMES:
        raise DicewrightError(f'there is no setting "{shorten(name)}"', hint=suggest(name, NAMES, "the settings"))


def _bad_value(name: str, value: Value | str, hint: str) -> DicewrightError:
    shown = f'"{value}"' if isinstance(value, str) else exact_text(value) if isinstance(value, int) else kind_of(value)
    return DicewrightError(f'"{name}" cannot be {shorten(shown)}', hint=hint)
