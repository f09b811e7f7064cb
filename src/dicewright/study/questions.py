"""One question about one target, and its answer as plain data. Both can be sent to another process."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from dicewright.basics.errors import DicewrightError
from dicewright.basics.outcomes import fields_of, plain
from dicewright.basics.text import find_name, listing, shorten, suggest
from dicewright.engine.exact_odds import exact_odds
from dicewright.expressions import Measure, as_function, is_bare_name, parse
from dicewright.loading.targets import Target
from dicewright.mechanics.mechanic import Mechanic, call_of
from dicewright.mechanics.plays import simulate
from dicewright.play.simulating import Mapper
from dicewright.probability.odds import Odds
from dicewright.rules.goals import goal_called
from dicewright.rules.options import names_an_extreme
from dicewright.rules.policies import Policy
from dicewright.rules.rule import Call

if TYPE_CHECKING:
    from dicewright.mechanics.solution import Solution
    from dicewright.solver.flaws import Flaw
    from dicewright.solver.grids import Grid
    from dicewright.solver.rules_of_thumb import RuleOfThumb
    from dicewright.solver.strategy import Strategy

NO_OUTPUTS = "This program has no outputs. Add a line such as: output 3d6"
SHEET = "sheet"

_LABELLED = re.compile(r"""((?:[^:'"]|(?<=\w)')+):(.*)""", re.S)


class Character(NamedTuple):
    """The parameters that a sheet fills in. It has a `name` only if it stands beside others."""

    name: str = ""
    values: Mapping[str, Any] = {}
    notes: tuple[str, ...] = ()

    def parameters_of(self, mechanic: Mechanic[..., Any]) -> dict[str, Any]:
        return ({SHEET: self.name} if self.name else {}) | mechanic.parameters


@dataclass(frozen=True)
class Question:
    """`parameters` and `choices` may be text, as typed. With an objective the odds are those of best play.

    `where` filters the outcomes, and then `show` maps them: several expressions make a record with a field each.
    An expression may start with a label to call it by, as in `Hit: total >= 13`.
    Last, `bands` groups the numbers of some fields; `study.bands` has the details.

    `goal` is the name of one of the rule's goals, which `aimed` turns into an objective where the rule is loaded.
    `by` asks for the strategy over those variables. Only an `advised` question gets rules of thumb and what its
    policies lose, each of which means solving again.
    """

    target: Target
    parameters: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Any] = field(default_factory=dict)
    show: tuple[Measure, ...] = ()
    where: Measure | None = None
    maximize: Measure | None = None
    minimize: Measure | None = None
    depth: int | None = None
    samples: int | None = None
    seed: int | None = None
    bands: Mapping[str, str] = field(default_factory=dict)
    characters: tuple[Character, ...] = (Character(),)
    tolerance: float | Fraction | None = None
    by: tuple[str, ...] = ()
    advised: bool = False
    goal: str | None = None

    @property
    def character(self) -> Character:
        """Several characters sweep, so a question that is being answered has just one."""
        (only,) = self.characters
        return only

    @property
    def objective(self) -> Measure | None:
        return self.minimize if self.maximize is None else self.maximize

    def mechanics(self) -> list[Mechanic[..., Any]]:
        """The target's mechanics, with the parameters and pins in place."""
        check_expressions([*self.shown_by_label.values(), self.where, self.objective])
        if self.objective is None and self.goal is None and (self.tolerance is not None or self.by):
            what = "the strategy by its variables" if self.by else "a tolerance"
            raise DicewrightError(f"{what} is only for best play", hint="give an objective, or leave it out")
        found = self.target.mechanics()
        for mechanic in found:
            for name in self.parameters:
                call_of(mechanic).rule.parameter(name, hidden_too=False)
        return [
            mechanic.using(**self.character.values).using(**self.parameters).choosing(**self.choices)
            for mechanic in found
        ]

    def shown(self) -> Measure | None:
        if len(self.show) < 2:
            return next(iter(self.shown_by_label.values()), None)
        functions = {label: as_function(measure) for label, measure in self.shown_by_label.items()}
        return lambda outcome: {name: function(outcome) for name, function in functions.items()}

    @property
    def shown_by_label(self) -> dict[str, Measure]:
        found: dict[str, Measure] = {}
        for name, measure in zip(self.show_names, self.show, strict=True):
            if isinstance(measure, str) and (labelled := _LABELLED.fullmatch(measure)):
                name, measure = labelled[1].strip(), labelled[2].strip()
            if found.setdefault(name, measure) != measure:
                raise DicewrightError(f"two things to show are called {shorten(name)}", hint="give each its own label")
        return found

    @property
    def show_names(self) -> tuple[str, ...]:
        names = list(map(name_of, self.show))
        return tuple(
            name if isinstance(shown, str) or names.count(name) == 1 else f"{name} {at}"
            for at, (name, shown) in enumerate(zip(names, self.show, strict=True), 1)
        )


def pins_of(choices: Mapping[str, Any], policies: Mapping[str, str]) -> dict[str, Any]:
    """Options and policies together, as a question's `choices`."""
    for name in policies:
        if find_name(name, choices) is not None:
            raise DicewrightError(f"{shorten(name)} has both an option and a policy", hint="give it one of them")
    return {**choices, **{name: Policy(text) for name, text in policies.items()}}


def names_in(lists: Iterable[str] | None) -> tuple[str, ...]:
    """The names in texts such as `hp, foe_hp`."""
    return tuple(dict.fromkeys(name.strip() for text in lists or () for name in text.split(",") if name.strip()))


def aimed(question: Question, *, needed: bool = False) -> Question:
    """The question with its goal's objective in place of the goal. If one is `needed`, it must have one."""
    goal = question.goal
    if goal is None and (question.objective is not None or not needed):
        return question
    if question.objective is not None:
        raise DicewrightError("solving needs one objective", hint="give a goal or an objective, not both")
    rules = [call_of(mechanic).rule for mechanic in question.target.mechanics()]
    goals, name = (rules[0].goals, rules[0].name) if rules else ((), "this program")
    if goal is None:
        named = listing((f'--goal "{own.name}"' for own in goals), "or")
        hint = f"add {named}; or else " * bool(goals) + "add either --maximize EXPR or --minimize EXPR"
        raise DicewrightError("solving needs one objective", hint=hint)
    return replace(question, goal=None, **goal_called(goal, goals, name).settings)


def name_of(measure: Measure) -> str:
    """An expression's text, or a function's name."""
    return measure if isinstance(measure, str) else getattr(measure, "__name__", "function").strip("<>")


def check_expressions(measures: Iterable[Measure | None]) -> None:
    """A slip in an expression should not wait for a long calculation."""
    for measure in measures:
        if measure is not None and not (isinstance(measure, str) and is_bare_name(measure)):
            as_function(measure)


@dataclass(frozen=True)
class BestPlay:
    """A `Solution` without its game.

    `goal` is the rule's name for the objective, if it has one. `unpinned` is the optimum without the rules of thumb
    that were pinned. `to_come` says that the worths leave out what a counter has gained so far.
    """

    objective: str
    maximize: bool
    value: Fraction
    default_value: Fraction | None
    gain: Fraction | None
    strategy: "Strategy"
    flaws: tuple["Flaw", ...]
    idle_decisions: tuple[str, ...]
    bounds: tuple[Fraction, Fraction]
    approximate: bool = False
    is_chance: bool = False
    to_come: bool = False
    goal: str | None = None
    grids: tuple["Grid", ...] = ()
    thumbs: tuple["RuleOfThumb", ...] = ()
    unpinned: Fraction | None = None

    @property
    def loss(self) -> Fraction | None:
        """What the pinned rules of thumb lose against best play. It is below 0 if they hold the foe back."""
        return None if self.unpinned is None else (self.unpinned - self.value) * (1 if self.maximize else -1)


class Setup(NamedTuple):
    """What else tells one result from another.

    `changed` names the parameters that were given or are not at their defaults. `version` stands for the text of a
    rule that has one, and `source` for its file.
    """

    changed: tuple[str, ...] = ()
    source: str = ""
    version: str = ""
    dialect: str | None = None
    depth: int | None = None


@dataclass(frozen=True)
class Result:
    """`assumed` has the default options taken for each decision that was left open.

    A result with a `failure` is a gap in a sweep: it has no outcomes, and that says why.
    """

    name: str
    parameters: Mapping[str, Any]
    odds: Odds
    show: tuple[str, ...] = ()
    where: str | None = None
    choices: Mapping[str, Any] = field(default_factory=dict)
    assumed: Mapping[str, list[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    best: BestPlay | None = None
    setup: Setup = Setup()  # noqa: RUF009 (a named tuple cannot change)
    failure: str = ""


def answer(question: Question, mapper: Mapper = map) -> list[Result]:
    """A result for each of the target's mechanics. `mapper` spreads the batches of a simulation."""
    if question.seed is not None and question.samples is None:
        raise DicewrightError("exact odds take no seed", hint="leave it out, or simulate with a number of samples")
    question = aimed(question)
    return [_viewed(_unfiltered(question, mechanic, mapper), question) for mechanic in question.mechanics()]


def solution_for(question: Question, mechanic: Mechanic[..., Any]) -> "Solution":
    from dicewright.mechanics.solution import solve

    return solve(mechanic, question.maximize, question.minimize, question.depth, question.tolerance, question.by)


def best_play_of(question: Question, solution: "Solution", mechanic: Mechanic[..., Any]) -> BestPlay:
    from dicewright.mechanics.solution import has_a_counter, is_a_chance

    assert question.objective is not None
    aim = name_of(question.objective), question.maximize is not None
    return BestPlay(
        *aim,
        solution.value,
        solution.default_value,
        solution.gain,
        solution.strategy,
        solution.flaws,
        solution.idle_decisions,
        solution.bounds,
        solution.approximate,
        is_a_chance(solution),
        has_a_counter(solution),
        next((goal.name for goal in call_of(mechanic).rule.goals if goal[1:] == aim), None),
        solution.grids,
        solution.rules_of_thumb if question.advised else (),
    )


def _without_thumbs(question: Question, mechanic: Mechanic[..., Any]) -> Fraction | None:
    """The optimum with the decisions left open that are pinned to a policy, max or min; None if there are none."""
    call = call_of(mechanic)
    pins = {name: pin for name, pin in call.pins.items() if not (isinstance(pin, Policy) or names_an_extreme(pin))}
    if len(pins) == len(call.pins):
        return None
    return solution_for(replace(question, by=()), Mechanic(Call(call.rule, call.arguments, pins))).value


def _unfiltered(question: Question, mechanic: Mechanic[..., Any], mapper: Mapper) -> Result:
    rule, best = call_of(mechanic).rule, None
    notes = rule.notes + question.character.notes
    odds: Odds
    assumed: dict[str, list[Any]] = {}
    if question.objective is not None:
        solution = solution_for(question, mechanic)
        odds = solution.odds if question.samples is None else solution.simulate(question.samples, question.seed)
        best, notes = best_play_of(question, solution, mechanic), notes + solution.notes
        del solution  # A large game must be let go before the next is built.
        if question.advised:
            try:
                best = replace(best, unpinned=_without_thumbs(question, mechanic))
            except DicewrightError as error:
                notes += (f"What the policy loses is not known, since without it: {error.message}.",)
    elif question.samples is not None:
        odds, assumed = simulate(mechanic, question.samples, question.seed, mapper=mapper)
    else:
        odds, assumed = exact_odds(call_of(mechanic), question.depth)
    notes += tuple(note for note in odds.notes if note not in notes)
    if rule.depth_notes and question.samples is None:
        notes += rule.depth_notes(question.depth)
    setup, parameters = _setup(question, mechanic), question.character.parameters_of(mechanic)
    return Result(mechanic.name, parameters, odds, (), None, question.choices, assumed, notes, best, setup)


def _setup(question: Question, mechanic: Mechanic[..., Any]) -> Setup:
    rule, target = call_of(mechanic).rule, question.target
    changed = [rule.parameter(name).name for name in (*question.character.values, *question.parameters)]
    changed += [name for name, value in mechanic.parameters.items() if value != rule.parameters[name].default]
    version = f"{crc32(target.text.encode(errors='replace')):08x}" if target.text else ""
    return Setup(tuple(dict.fromkeys(changed)), target.source, version, target.dialect, question.depth)


def _viewed(result: Result, question: Question) -> Result:
    notes = tuple(unseen_words(result.odds, [question.where, question.objective]))
    result = replace(result, notes=result.notes + notes)
    if question.where is not None:
        result = replace(result, odds=result.odds.given(question.where), where=name_of(question.where))
    return shown_in(result, question)


def shown_in(result: Result, question: Question) -> Result:
    """The result as the question's `show` and `bands` would have it."""
    measure, names = question.shown(), tuple(question.shown_by_label)
    odds = result.odds if measure is None else result.odds.map(measure)
    if question.bands and odds:
        from dicewright.study.bands import banded

        odds = banded(odds, question.bands, *names[:1])
    doubts = unseen_words(result.odds, question.shown_by_label.values())
    return replace(result, odds=odds, show=names, notes=(*result.notes, *doubts))


def unseen_words(odds: Odds, expressions: Iterable[Measure | None]) -> Iterator[str]:
    """Notes on quoted text that no outcome has: a misspelt word would otherwise just have chance 0."""
    quoted = {
        word
        for text in expressions
        if isinstance(text, str) and text and not is_bare_name(text)
        for word in parse(text).words
    }
    if not quoted:
        return
    known: dict[str, None] = {word: None for words in odds._vocabularies for word in words if isinstance(word, str)}
    for outcome in odds:
        _collect_words(outcome, known.setdefault)
    for word in sorted(quoted - known.keys()):
        yield f"No outcome here has the text '{shorten(word)}'" + (
            f"; {suggest(word, known, 'the words', likeness=0.72)}" if known else "."
        )


def is_slip(note: str) -> bool:
    """Whether the note is one of `unseen_words`, about a word that is nearly one of the outcomes'."""
    return note.startswith("No outcome here") and note.endswith("?")


def _collect_words(value: Any, keep: Callable[[str], Any]) -> None:
    if isinstance(plain(value), str):
        keep(plain(value))
    for part in (fields_of(value) or {}).values() or (value if isinstance(value, tuple) else ()):
        _collect_words(part, keep)
