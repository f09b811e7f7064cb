"""A rule of thumb as a pin: an expression over the variables of the function that decides."""

import sys
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from dicewright.basics.errors import DicewrightError
from dicewright.basics.spans import SourceText, Span
from dicewright.basics.text import shorten, suggest
from dicewright.expressions import parse

_RUNNERS = ("dicewright.rules.", "dicewright.engine.", "dicewright.play.")
_MADE_UP = "__", "_dw_"
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Policy:
    """A variable may be named without its leading underscore, and `options` is what is on offer.

    It is no dataclass, since `show` would print one field by field.
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            hint = "write it as text, such as \"'bank' if total >= 20 else 'roll'\"; one option is pinned with choosing"
            raise DicewrightError(f"a policy is an expression, not {shorten(repr(text))}", hint=hint)
        parse(text)
        self.text = text

    @property
    def names(self) -> tuple[str, ...]:
        """The variables that it may read, which the engine must not forget before the decision."""
        return tuple(spelt for name in parse(self.text).names for spelt in (name, f"_{name}"))

    def wanted(self, decision: str, options: tuple[Any, ...]) -> Any:
        """What it comes to at the decision that is being made now."""
        return parse(self.text).evaluate(_Variables(self.text, decision, {"options": options} | _deciding()))

    def _key(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Policy) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text


def _deciding() -> dict[str, Any]:
    """The variables of the function that called `choose`."""
    frame: FrameType | None = sys._getframe()
    while frame and str(frame.f_globals.get("__name__")).startswith(_RUNNERS):
        frame = frame.f_back
    variables: dict[str, Any] = {}
    while frame:
        variables = dict(frame.f_locals) | variables
        frame = frame.f_back if frame.f_code.co_name in _COMPREHENSIONS else None
    return variables


class _Variables(Mapping[str, Any]):
    """Claims to have every name, so that a missing one is told as a variable and not as a result's field."""

    def __init__(self, text: str, decision: str, values: dict[str, Any]) -> None:
        self._text, self._decision, self._values = text, decision, values

    def __contains__(self, name: object) -> bool:
        return True

    def __getitem__(self, name: str) -> Any:
        for spelt in (name, f"_{name}"):
            if spelt in self._values:
                return self._values[spelt]
        start = self._text.find(name)
        raise DicewrightError(
            f"there is no variable called {shorten(name)} where {self._decision} is decided",
            place=SourceText(self._text).place(Span(start, start + len(name))),
            hint=f"{suggest(name, self, 'the variables in use there')} (text needs quotes: '{shorten(name)}')",
        )

    def __iter__(self) -> Iterator[str]:
        return (
            name.removeprefix("_") for name in self._values if name.isidentifier() and not name.startswith(_MADE_UP)
        )

    def __len__(self) -> int:
        return sum(1 for _ in self)
