"""The pinned variants beside the rule in hand: their results, names and colours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dicewright.basics.errors import DicewrightError
from dicewright.basics.outcomes import show
from dicewright.basics.text import listing
from dicewright.report.chart_style import colour_at
from dicewright.report.result_names import Names, names_of
from dicewright.study.labels import numbered, settings_text
from dicewright.study.questions import Question
from dicewright.study.results import Result
from dicewright.study.sweeps import expand
from dicewright.workbench.kept_results import viewed_as, whole_results
from dicewright.workbench.offers import fields_in


class SentVariant(NamedTuple):
    """A variant as the page sent it: the user's name for it, and its question, which may fail even to be put."""

    name: str
    question: Callable[[], Question]


@dataclass
class Entry:
    """One variant. `about` is what the user's `name` for it stands for, or else all that it is called."""

    name: str
    results: list[Result] = field(default_factory=list)
    error: DicewrightError | None = None
    about: str = ""
    colours: list[str] = field(default_factory=list)


class Lineup:
    """While the rule in hand is the same as a pin, that `same_pin` stands for it and stays in its place."""

    def __init__(self, asked: Sequence[SentVariant]) -> None:
        *pins, hand = asked
        question = hand.question()
        wholes = _wholes(question)
        self.whole = wholes[-1] if wholes else None
        own = Entry(hand.name, _shown(question, wholes))
        self.pins = list(map(_pinned, pins))
        same = (at for at, pin in enumerate(self.pins) if pin.results and _spelling(pin) == _spelling(own))
        self.same_pin = next(same, None)
        self.entries = [*self.pins, own] if self.same_pin is None else self.pins
        self.results = [result for entry in self.entries for result in entry.results]
        self._give_colours()

    @property
    def colours(self) -> list[str]:
        return [colour for entry in self.entries if entry.results for colour in entry.colours]

    def _give_colours(self) -> None:
        place = 0
        for entry in self.entries:
            count = len(entry.results) or 1  # A pin in error keeps its colour for when it is mended.
            entry.colours = [colour_at(place + at) for at in range(count)]
            place += count

    def names(self) -> Names:
        """The labels, with the user's own in place of ours. This also fills in each entry's `about`."""
        names = names_of(self.results, alone=True)
        ours, labels = iter(names.labels), []
        for entry in (entry for entry in self.entries if entry.results):
            own = [next(ours) for _ in entry.results]
            entry.about = listing(own, most=3)
            # One name may cover several results, such as the outputs of a program.
            labels += [
                (f"{entry.name}: {label}" if len(own) > 1 else entry.name) if entry.name else label for label in own
            ]
        return names._replace(labels=numbered(labels))

    def notes(self) -> list[str]:
        """What each of the user's names stands for, and why a pin is missing."""
        return [
            f"Left out: {entry.name or entry.about}, since {entry.error.message}."
            if entry.error
            else f"{entry.name} stands for {entry.about}."
            for entry in self.entries
            if entry.error or (entry.name and entry.results)
        ]


def _wholes(question: Question) -> list[Result]:
    return [result for one in expand(question) for result in whole_results(one)]


def _shown(question: Question, wholes: Sequence[Result]) -> list[Result]:
    return [
        viewed_as(whole, question, text)
        for whole in wholes
        for text in question.show_names or fields_in(whole)[:1] or ["value"]
    ]


def _pinned(pin: SentVariant) -> Entry:
    about = "a pin"
    try:
        question = pin.question()
        about = f"{question.target.name or 'a pin'} {settings_text(question.parameters)}".strip()
        return Entry(pin.name, _shown(question, _wholes(question)), about=about)
    except DicewrightError as error:
        return Entry(pin.name, error=error, about=about)


def _spelling(entry: Entry) -> list[Any]:
    """Equal for two variants that ask the same thing, however it was typed."""

    def squeezed(text: str | None) -> str:
        return text if text and {"'", '"'} & set(text) else "".join((text or "").split())

    return [
        (
            list(map(squeezed, (one.name, one.where, one.best.objective if one.best else "", *one.show))),
            one.best and one.best.maximize,
            [{name: show(value) for name, value in own.items()} for own in (one.parameters, one.choices)],
            one.setup._replace(changed=()),
            [getattr(one.odds, part, None) for part in ("samples", "seed")],
        )
        for one in entry.results
    ]
