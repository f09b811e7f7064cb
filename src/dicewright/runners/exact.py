"""Exact odds: replay each state of a rule, then follow the chain of states that `again` makes."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple, TypeVar

from dicewright import limits, progress
from dicewright.errors import DicewrightError
from dicewright.outcomes import freeze
from dicewright.probability.chains import Step, Visits, follow
from dicewright.probability.dice import Pool, check_depth, faces_of
from dicewright.probability.exact import Tally, ratio
from dicewright.probability.knowledge import Knowledge
from dicewright.probability.odds import Odds, from_weights
from dicewright.probability.pool_table import PoolTable
from dicewright.rules.decisions import Decision, Offer
from dicewright.rules.restarts import STATE
from dicewright.rules.rule import Call
from dicewright.runners.body import place_of_function
from dicewright.runners.pins import DecisionLog
from dicewright.runners.replay import CUT, NEVER, Replay
from dicewright.text import small_chance

T = TypeVar("T")

_NEGLIGIBLE = Fraction(1, 10**12)
_PATIENT_PATHS = 300_000
_PATIENT_ROUNDS = 2_000
_MOST_KEPT = 20_000


class Exact(NamedTuple):
    """Odds, and the defaults taken for each decision that was left open."""

    odds: Odds
    assumed: dict[str, list[Any]]


def exact_odds(call: Call, depth: int | None = None) -> Exact:
    explorer = Explorer(depth)
    explorer.log.expect(call.pins)
    odds = explorer.odds(call)
    explorer.log.check_pins()
    return Exact(odds, explorer.log.assumed)


class Fresh(NamedTuple):
    """A pool just rolled. `ends` is under 1 only for dice made from unfinished odds."""

    knowledge: Knowledge
    capped: Fraction
    ends: Fraction
    cut: bool


class Worked(NamedTuple):
    """A called mechanic's results, ready to branch on. `open` says whether it left a decision at its default."""

    outcomes: Sequence[Any]
    weights: Sequence[int]
    total: int
    never: int
    cut: int
    capped: Fraction
    open: bool


class Explorer:
    """What all the replays of one calculation share."""

    def __init__(self, depth: int | None) -> None:
        check_depth(depth)
        self.depth = depth
        self.log = DecisionLog()
        self.paths = 0
        self.rounded = False
        self.next_check = 1
        self._fresh: dict[Pool, Fresh] = {}
        self._decisions: dict[Offer, Decision] = {}
        self._bound: dict[Any, tuple[Call, Call]] = {}
        self._worked: dict[Any, Worked] = {}
        self._running: set[Any] = set()

    def checked(self) -> int:
        """How often to run the current path again, to see that it repeats: the first paths, then a few of the rest."""
        self.next_check = self.paths + 1 + min(self.paths // 4, 255)
        progress.tell("paths", self.paths)
        return 12 if self.paths == 1 else 1

    def fresh(self, pool: Pool) -> Fresh:
        fresh = self._fresh.get(pool)
        if fresh is None:
            dice = [(faces_of(die, self.depth), count) for die, count in pool.groups if count]
            self.rounded |= any(die.rounded for die, _ in dice)
            fresh = _kept(
                self._fresh,
                pool,
                Fresh(
                    Knowledge.of(PoolTable.of(pool, self.depth)),
                    sum((die.capped * count for die, count in dice), Fraction(0)),
                    prod(((1 - die.unfinished) ** count for die, count in dice), start=Fraction(1)),
                    any(die.cut for die, _ in dice),
                ),
                500,
            )
        return fresh

    def decision(self, offer: Offer) -> Decision:
        try:
            decision = self._decisions.get(offer)
        except TypeError:
            return Decision.of(offer)
        # (0, 1) equals (False, True), and the rule must get back the kind that it offered.
        if decision is None or (decision.sides or [decision.options])[0][0] is not offer[1][0]:
            decision = _kept(self._decisions, offer, Decision.of(offer))
        return decision

    def bind(self, call: Call, values: tuple[Any, ...], named: dict[str, Any], caller: Call) -> Call:
        """The call that a rule makes, checked, and with the caller's pins."""
        if call.pins:
            self.log.expect(call.pins)
        try:
            key = id(call), values, *named.items()
            known = self._bound.get(key)
        except TypeError:
            return call.using(values, named).under(caller)
        # The entry holds on to `call`, so that its id cannot pass to another.
        return (known or _kept(self._bound, key, (call, call.using(values, named))))[1].under(caller)

    def work_out(self, call: Call) -> Worked:
        """A called mechanic is worked out once for each set of arguments."""
        key = call_key(call)
        worked = self._worked.get(key)
        if worked is None:
            before = self.log.open_count
            odds = self.odds(call)
            self.rounded |= odds.approximate
            weights = odds._weights
            never = odds._total - odds._cut - sum(weights.values())
            shortfall = never, odds._cut, odds.capped
            worked = Worked(
                list(weights), list(weights.values()), odds._total, *shortfall, self.log.open_count > before
            )
            _kept(self._worked, key, worked)
        self.log.open_count += worked.open
        return worked

    def odds(self, call: Call) -> Odds:
        if call.rule.exact:
            return call.rule.exact(self.depth)
        key = call_key(call)
        if key in self._running:
            raise calls_itself(call)
        self._running.add(key)
        try:
            first = Replay(self, call)
            first.explore()
            tally, capped = _Chain(self, first).solve() if first.restarted else (first.tally, first.capped)
        finally:
            self._running.discard(key)
        return to_odds(tally, capped, call, self.rounded)


def call_key(call: Call) -> Any:
    pins = [(name, tuple(pin) if isinstance(pin, list) else pin) for name, pin in call.pins.items()]
    return call.rule, *call.arguments.values(), *pins, *_captured(call.rule.function)


def _captured(function: Any) -> Iterator[Any]:
    """A mechanic defined inside a rule may use that rule's variables, which can change between calls."""
    for cell in getattr(function, "__closure__", None) or ():
        try:
            value = cell.cell_contents
            yield freeze(value) if isinstance(value, int | Fraction | str | tuple | list) else id(value)
        except (ValueError, DicewrightError):
            yield None


def calls_itself(call: Call) -> DicewrightError:
    return DicewrightError(
        f"{call.rule.name} calls itself with the same parameters",
        hint="write `return again(...)`, and carry a running total in a parameter such as _total",
    )


def to_odds(tally: Tally[Any], capped: Fraction | int, call: Call, rounded: bool) -> Odds:
    weights = tally.weights
    weights.pop(NEVER, 0)
    cut = weights.pop(CUT, 0)
    return from_weights(
        weights, tally.total, capped=Fraction(capped), cut=cut, rounded=rounded, vocabularies=call.rule.vocabularies
    )


def is_state(end: Any) -> bool:
    return type(end) is tuple and len(end) > 0 and end[0] is STATE


def restart(call: Call, state: tuple[Any, ...]) -> Call:
    """The call in a state that `again` asked for."""
    try:
        return call.at(state)
    except DicewrightError as error:
        error.message = f"after again(), {error.message}"
        error.place = place_of_function(call.rule.function)
        raise


def add_up(passes: Iterable[Visits], ends: Sequence[Any], steps: Sequence[Step | None]) -> tuple[Tally[Any], Fraction]:
    """The chance of each end of a chain, in the order that they were found, and the bound on capped dice."""
    reached, capped, capped_in_trap = [], Fraction(0), False
    for node, weight, total, trapped in passes:
        step = steps[node]
        if trapped or step is None:
            reached.append((node, NEVER if trapped else ends[node], weight, total))
            capped_in_trap = capped_in_trap or bool(step and step.capped)
        elif step.capped:
            capped += step.capped * ratio(weight, total)
    tally: Tally[Any] = Tally()
    for _, _, _, total in sorted(reached, key=lambda end: -end[3]):
        tally.add(NEVER, 0, total)  # Find the common total first, so that no weight is scaled twice.
    for _, end, weight, total in sorted(reached, key=lambda end: end[0]):
        tally.add(end, weight, total)
    # A cycle that seems to have no way out may have one past the depth.
    return tally, capped + (ratio(tally.weights[NEVER], tally.total) if capped_in_trap else 0)


def _kept(cache: dict[Any, T], key: Any, value: T, most: int = _MOST_KEPT) -> T:
    if len(cache) >= most:
        cache.clear()
    cache[key] = value
    return value


class _Chain:
    """The states of one mechanic, breadth first. A node is a state or a result; `steps` is None for a result."""

    def __init__(self, explorer: Explorer, first: Replay) -> None:
        self.explorer, self.call = explorer, first.subject
        self.ends: list[Any] = [self.call.state]
        self.nodes = {self.call.state: 0}
        self.steps: list[Step | None] = [None]
        self.states, self.rounds = [0], [0]
        self._add(0, first)

    def solve(self) -> tuple[Tally[Any], Fraction]:
        """Explore every state if the graph ends. If it goes on far past the point where under 1e-12 is left,
        take it as endless and cut it there."""
        start = self.explorer.paths
        paths, rounds, trial, enough = _PATIENT_PATHS, _PATIENT_ROUNDS, 16, False
        done = 1
        while done < len(self.states):
            replay = Replay(self.explorer, restart(self.call, self.ends[self.states[done]]))
            replay.explore()
            self._add(done, replay)
            done += 1
            too_many = done > limits.STATES or self.rounds[-1] > limits.ROUNDS
            if too_many or self.explorer.paths - start > paths or self.rounds[-1] > rounds:
                while not enough and trial <= done and not (enough := self._left(trial) < _NEGLIGIBLE):
                    trial += trial // 2
                if enough and (too_many or done >= 2 * trial):
                    return self._follow(trial)
                if too_many:
                    raise self._endless(done)
                paths, rounds = (self.explorer.paths - start) * 3 // 2, max(rounds, self.rounds[-1] * 3 // 2)
        return self._follow(done)

    def _add(self, index: int, replay: Replay) -> None:
        nodes, targets = self.nodes, {}
        for end, weight in replay.tally.weights.items():
            node = nodes.get(end)
            if node is None:
                node = nodes[end] = len(self.ends)
                self.ends.append(end)
                self.steps.append(None)
                if is_state(end):
                    self.states.append(node)
                    self.rounds.append(self.rounds[index] + 1)
            targets[node] = weight
        self.steps[self.states[index]] = Step.of(targets, replay.tally.total, replay.capped)

    def _follow(self, states: int) -> tuple[Tally[Any], Fraction]:
        """The ends of the chain through its first `states` states; what gets past them is cut."""
        steps, ends = list(self.steps), list(self.ends)
        for node in self.states[states:]:
            steps[node], ends[node] = None, CUT
        return add_up(follow(0, len(steps), steps.__getitem__), ends, steps)

    def _left(self, states: int) -> Fraction:
        own_cuts = self.nodes.get(CUT)
        if own_cuts is not None:  # What a called mechanic left over is not this chain's to follow.
            self.ends[own_cuts] = NEVER
        tally, _ = self._follow(states)
        if own_cuts is not None:
            self.ends[own_cuts] = CUT
        return ratio(tally.weights.get(CUT, 0), tally.total)

    def _endless(self, states: int) -> DicewrightError:
        return limits.over(
            "states of a repeating rule",
            f"{self.call.rule.name} is still going after {states:,} states and {self.rounds[-1]:,} rounds",
            f"{limits.STATES:,} states or {limits.ROUNDS:,} rounds",
            f"unless under {small_chance(_NEGLIGIBLE)} is left by then; give it a last round, or less state",
            place_of_function(self.call.rule.function),
        )
