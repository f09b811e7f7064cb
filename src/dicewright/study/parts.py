"""A result taken apart: the odds of each field alone, and of two together."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from dicewright.errors import DicewrightError
from dicewright.outcomes import fields_of, in_order, is_number, plain
from dicewright.probability.odds import Odds, total_weight, weighted
from dicewright.study.questions import Result

Kind = Literal["truth", "number", "other"]


def parts_of(result: Result) -> dict[str, Odds]:
    """The odds of each field, of each place in a tuple, or of the one value."""
    odds = result.odds
    name = result.show[0] if len(result.show) == 1 else "value"
    fields = odds.fields
    if fields and all(len(fields_of(outcome) or ()) == len(fields) for outcome in odds):
        return {field: odds.map(lambda outcome, field=field: (fields_of(outcome) or {})[field]) for field in fields}  # type: ignore[misc]
    lengths = {len(outcome) if type(outcome) is tuple else 0 for outcome in odds}
    if len(lengths) == 1 and min(lengths) > 1 and not result.show:
        return {f"value[{at}]": odds.map(lambda outcome, at=at: outcome[at]) for at in range(min(lengths))}  # type: ignore[misc]
    return {name: odds}


def parts_across(results: Sequence[Result]) -> dict[str, list[Odds | None]]:
    """Each part's odds in every result; None where a result lacks it. Results of one part each are lined up."""
    parts = [parts_of(result) if result.odds else {} for result in results]
    names = list(dict.fromkeys(name for own in parts for name in own))
    if len(names) > 1 and all(len(own) <= 1 for own in parts):
        named = " or ".join(names) if len(names) < 4 else "value"
        return {named: [next(iter(own.values()), None) for own in parts]}
    return {name: [own.get(name) for own in parts] for name in names}


def kind_of(several: Iterable[Odds | None]) -> Kind:
    values = [plain(value) for odds in several for value in odds or ()]
    if all(isinstance(value, bool) for value in values):
        return "truth"
    return "number" if all(map(is_number, values)) else "other"


def outcomes_across(several: Iterable[Odds | None]) -> list[Any]:
    """Every outcome that any of these odds has, in order."""
    present = sorted((odds for odds in several if odds), key=len, reverse=True)
    words = tuple(dict.fromkeys(known for odds in present for known in odds._vocabularies))
    return in_order(dict.fromkeys(value for odds in present for value in odds), words)


class CrossTable(NamedTuple):
    """`weights` are by (row, column), out of `total`. Pairs that cannot happen are left out."""

    names: tuple[str, str]
    rows: list[Any]
    columns: list[Any]
    weights: dict[tuple[Any, Any], int]
    total: int


def cross_table(result: Result) -> CrossTable:
    """The first part of a result by the second."""
    parts = parts_of(result)
    if len(parts) != 2:
        hint = "name them with --rows EXPR --columns EXPR"
        raise DicewrightError(f"a cross-table needs two fields, and this result has {len(parts)}", hint=hint)
    (first, rows), (second, columns) = parts.items()
    weights = {}
    for outcome, weight in weighted(result.odds):
        fields = fields_of(outcome)
        weights[(fields[first], fields[second]) if fields else outcome] = weight
    return CrossTable((first, second), list(rows), list(columns), weights, total_weight(result.odds))
