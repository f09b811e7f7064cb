"""Odds cut down to the few hundred points that a chart can show. Whatever is left out or merged is said."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, floor, gcd
from typing import Any, NamedTuple

from dicewright.basics.outcomes import Number, is_number, plain, show
from dicewright.basics.text import decimal_text
from dicewright.probability.odds import Odds, total_weight, weighted
from dicewright.study.fields import outcomes_across
from dicewright.study.figures import weights_at

_MOST_BARS = 120
_MOST_POINTS = 400
_MOST_WORDS = 30
_LONG = 40
_TAIL = 20_000
_LARGEST = 10**15


class Points(NamedTuple):
    """For each series, a weight at each place. `step` is the room that a place takes on a scale of numbers."""

    places: list[Any]
    labels: list[str]
    weights: list[list[int]]
    step: Number | None = None
    notes: tuple[str, ...] = ()
    grouped: bool = False


def fits_a_scale(values: Sequence[Any]) -> bool:
    """Whether these are numbers that floats can tell apart."""
    return all(is_number(v) and not isinstance(v, bool) and abs(v) < _LARGEST for v in map(plain, values))


def points_of(several: Sequence[Odds], how: str) -> Points:
    """`how` is `chances`, `at-least` or `at-most`."""
    values = outcomes_across(several)
    if not fits_a_scale(values):
        return _word_points(several, values, how)
    numbers = [plain(value) for value in values]
    shown, notes = _without_tails(several, numbers)
    whole = all(number.denominator == 1 for number in shown)
    gaps = [high - low for low, high in pairwise(shown)] or [1]
    step = gcd(*map(int, gaps)) if whole else min(gaps)
    count = floor((shown[-1] - shown[0]) / step) + 1
    if how != "chances":
        if len(shown) > _MOST_POINTS:
            shown = sorted({shown[at * (len(shown) - 1) // _MOST_POINTS] for at in range(_MOST_POINTS + 1)})
        places = [bisect_left(numbers, number) for number in shown]
        rows = [weights_at(odds, values, how) for odds in several]
        return Points(shown, list(map(show, shown)), [[row[at] for at in places] for row in rows], step, notes)
    if count > _MOST_BARS and len(values) <= _MOST_WORDS:
        return _word_points(several, values, how)
    if count > _MOST_BARS:
        return _grouped(several, values, shown, step if whole else 0, notes)
    if whole:
        shown = list(range(int(shown[0]), int(shown[-1]) + 1, int(step)))
    return Points(shown, list(map(show, shown)), [weights_at(odds, shown, how) for odds in several], step, notes)


def _without_tails(several: Sequence[Odds], numbers: list[Number]) -> tuple[list[Number], tuple[str, ...]]:
    if len(numbers) <= _LONG:
        return numbers, ()
    lows, highs = [], []
    for odds in several:
        pairs, total = weighted(odds), total_weight(odds)
        lows.append(_first_common(pairs, total))
        highs.append(_first_common(pairs[::-1], total))
    kept = numbers[bisect_left(numbers, min(lows)) : bisect_right(numbers, max(highs))]
    if not kept or 10 * (kept[-1] - kept[0]) > 9 * (numbers[-1] - numbers[0]):
        return numbers, ()
    reach = f"Outcomes run from {show(numbers[0])} to {show(numbers[-1])}"
    return kept, (f"{reach}; each end that is not drawn has under 0.005%.",)


def _first_common(pairs: list[tuple[Any, int]], total: int) -> Any:
    running = accumulate(weight for _, weight in pairs)
    return plain(
        next((v for (v, _), so_far in zip(pairs, running, strict=True) if so_far * _TAIL >= total), pairs[0][0])
    )


def round_width(least: Fraction) -> Fraction:
    """The smallest of ... 0.5, 1, 2, 5, 10 ... that is `least` or more."""
    power = Fraction(1)
    while power > least:
        power /= 10
    while power * 10 < least:
        power *= 10
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def _grouped(
    several: Sequence[Odds], values: list[Any], shown: list[Number], step: Number, notes: tuple[str, ...]
) -> Points:
    """Groups hold the same number of possible values, or the bars would zigzag. `step` is 0 for fractions."""
    span = Fraction(shown[-1] - shown[0])
    width = step * round_width(span / step / _MOST_BARS) if step else round_width(span / _MOST_BARS)
    width = max(width, Fraction(2 * step))
    start = shown[0] - (shown[0] - step) % width // (step or 1) * step if step else shown[0] // width * width
    count = ceil((shown[-1] - start) / width) + ((shown[-1] - start) % width == 0)
    rows = [[0] * count for _ in several]
    for row, odds in zip(rows, several, strict=True):
        for value, weight in weighted(odds):
            if 0 <= (at := (plain(value) - start) // width) < count:
                row[at] += weight
    starts = [start + at * width for at in range(count)]
    labels = [
        f"{show(low)} to {show(low + width - step)}" if step else f"from {decimal_text(low, 4)}" for low in starts
    ]
    note = f"The {len(values):,} outcomes are drawn in groups {float(width):,.15g} wide."
    return Points([low + (width - step) / 2 for low in starts], labels, rows, width, (*notes, note), grouped=True)


def _word_points(several: Sequence[Odds], values: list[Any], how: str) -> Points:
    rows = [weights_at(odds, values, how) for odds in several]
    if len(values) <= _MOST_WORDS:
        return Points(values, list(map(show, values)), rows)
    if how == "chances":
        totals = list(map(total_weight, several))
        height = [max(row[at] / total for row, total in zip(rows, totals, strict=True)) for at in range(len(values))]
        kept = sorted(sorted(range(len(values)), key=lambda at: -height[at])[:_MOST_WORDS])
        note = f"Only the likeliest {_MOST_WORDS} of {len(values):,} outcomes are drawn."
    else:
        kept = sorted({at * (len(values) - 1) // (_MOST_WORDS - 1) for at in range(_MOST_WORDS)})
        note = f"Only {_MOST_WORDS} of {len(values):,} outcomes are drawn."
    places = [values[at] for at in kept]
    return Points(places, list(map(show, places)), [[row[at] for at in kept] for row in rows], None, (note,))


def groups_of(values: Sequence[Any], most: int) -> dict[Any, str]:
    """A label for each value; neighbours share one if there are more than `most`."""
    size = -(-len(values) // most)
    runs = [values[at : at + size] for at in range(0, len(values), size or 1)]
    return {value: show(run[0]) + f" to {show(run[-1])}" * (len(run) > 1) for run in runs for value in run}
