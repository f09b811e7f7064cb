"""What the page offers for a result: fields to show, and objectives to play for."""

from collections.abc import Iterator

from dicewright.basics.outcomes import plain
from dicewright.probability.odds import Odds
from dicewright.study.fields import kind_of, odds_by_field
from dicewright.study.results import Result

_MOST_WORDS = 8


def fields_in(result: Result) -> list[str]:
    return list(odds_by_field(result)) if result.odds else []


def objectives_in(odds: Odds) -> Iterator[str]:
    """Things to play for. A word has no mean, so each of a field's words is offered as a condition."""
    for name, own in odds_by_field(Result("", {}, odds)).items() if odds else ():
        if kind_of([own]) != "other":
            yield name
        elif all(isinstance(plain(value), str) for value in own):
            # Some words turn up only when a decision is not left to its default.
            declared = next((words for words in odds._vocabularies if set(own) <= set(words)), own)
            words = [word for word in map(plain, declared) if isinstance(word, str) and not {"'", '"'} <= set(word)]
            yield from (f'{name} == "{word}"' if "'" in word else f"{name} == '{word}'" for word in words[:_MOST_WORDS])
