"""Stretches of a user's text, and the errors that point at them."""

from typing import NamedTuple

from dicewright.basics.errors import DicewrightError, Place


class Span(NamedTuple):
    """The characters `text[start:end]`. Only an error turns it into a `Place`, with a line and a column."""

    start: int
    end: int

    def to(self, last: "Span") -> "Span":
        return Span(self.start, last.end)


class SourceText:
    """A text, and the name of its file if it has one."""

    def __init__(self, text: str, name: str | None = None) -> None:
        self.text, self.name = text, name

    def place(self, span: Span) -> Place:
        """As much of the span as lies on its first line, and at least one column."""
        text = self.text
        start = max(0, min(span.start, len(text)))
        line_start = text.rfind("\n", 0, start) + 1
        line = text[line_start:].partition("\n")[0]
        length = min(span.end, line_start + len(line)) - start
        return Place(self.name, text.count("\n", 0, start) + 1, start - line_start + 1, line, max(1, length))

    def error(self, message: str, span: Span, hint: str) -> DicewrightError:
        return DicewrightError(message, place=self.place(span), hint=hint)

    def locate(self, error: DicewrightError, span: Span) -> None:
        """Give the error this place, unless it has a closer one."""
        error.place = error.place or self.place(span)
