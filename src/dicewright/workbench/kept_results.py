"""One result read in several ways. A worker keeps the last few, so a change of view does not repeat the work."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from dicewright.basics.errors import DicewrightError
from dicewright.basics.outcomes import plain
from dicewright.mechanics.mechanic import call_of
from dicewright.probability.odds import Odds
from dicewright.rules.pins import NeverReached
from dicewright.study.fields import kind_of, parts_of
from dicewright.study.questions import Question, Result, answer, name_of, shown_in, unseen_words
from dicewright.workbench.recall import Same

T = TypeVar("T")

_MOST_WORDS = 8


def without_defaults(question: Question) -> Question:
    """A control that was moved and put back has not been set, and the order in which they were moved is no matter."""
    mechanics = question.target.mechanics() if question.parameters else []
    if not mechanics:
        return question
    rule, defaults = call_of(mechanics[0]).rule, mechanics[0].parameters
    given = {rule.parameter(name, hidden_too=False).name: value for name, value in question.parameters.items()}
    for name, value in list(given.items()):
        with suppress(DicewrightError):  # It may be a range; if not, the error comes when the question is answered.
            if rule.parameters[name].check(value) == defaults[name]:
                del given[name]
    return replace(question, parameters={name: given[name] for name in defaults if name in given})


def past_idle_pins(question: Question, work: Callable[[Question], T]) -> tuple[T, list[str]]:
    """The work, with a note on each pinned decision that does not come up with these settings."""
    notes: list[str] = []
    while True:
        try:
            return work(question), notes
        except NeverReached as error:
            if error.pin not in question.choices:
                raise
            notes.append(f"The decision {error.pin} never comes up here, so pinning it changes nothing.")
            question = replace(question, choices={k: v for k, v in question.choices.items() if k != error.pin})


def whole_results(question: Question) -> list[Result]:
    """The question's results before `show` and `where`."""
    question.mechanics()  # A slip in either should not wait for the work.
    return _answered(Same(replace(question, show=(), where=None)))


@lru_cache(maxsize=12)
def _answered(question: Same[Question]) -> list[Result]:
    results, notes = past_idle_pins(question.value, answer)
    return [replace(one, choices=question.value.choices, notes=(*one.notes, *notes)) for one in results]


def fields_in(result: Result) -> list[str]:
    return list(parts_of(result)) if result.odds else []


def objectives_in(odds: Odds) -> Iterator[str]:
    """Things to play for. A word has no mean, so each of a field's words is offered as a condition."""
    for name, part in parts_of(Result("", {}, odds)).items() if odds else ():
        if kind_of([part]) != "other":
            yield name
        elif all(isinstance(plain(value), str) for value in part):
            # Some words turn up only when a decision is not left to its default.
            declared = next((words for words in odds._vocabularies if set(part) <= set(words)), part)
            words = [word for word in map(plain, declared) if isinstance(word, str) and not {"'", '"'} <= set(word)]
            yield from (f'{name} == "{word}"' if "'" in word else f"{name} == '{word}'" for word in words[:_MOST_WORDS])


def read_as(result: Result, question: Question, *show: str) -> Result:
    """What the question would have given with this `show`."""
    if question.where is not None:
        notes = (*result.notes, *unseen_words(result.odds, [question.where]))
        result = replace(result, odds=result.odds.given(question.where), where=name_of(question.where), notes=notes)
    if show == ("value",) and not result.odds.fields:
        return result  # Outcomes whose fields differ have none called value, but can be shown whole.
    return shown_in(result, replace(question, show=show))
