"""Checks that a play repeats: with the same dice and decisions, a rule must do the same again."""

from typing import Any

from dicewright.basics.identity import key_of
from dicewright.play.generator import Generator
from dicewright.play.playing import Decider, RulePlayer, Turn
from dicewright.rules.base_runner import BaseRunner
from dicewright.rules.decisions import Decision
from dicewright.rules.rule import Call
from dicewright.rules.surroundings import Surroundings, random_state

_FIRST_PLAYS = 30
_EVERY = 50
_DRAWING_RUNS = 4

_Taken = tuple[tuple[Any, str], int]
"""What a decider answered, and how far the generator had got by then."""


class Repeater:
    """Plays a rule many times. Every play is checked if other chance than dice is in reach, and else a few."""

    def __init__(self, call: Call) -> None:
        self._call, self._plays = call, 0
        self._around = None if call.rule.exact else Surroundings(call, deep=True)

    def play(self, player: RulePlayer) -> Any:
        around = self._around
        self._plays += 1
        if around is None or not (around.chancy or self._plays <= _FIRST_PLAYS or self._plays % _EVERY == 0):
            return player.play(self._call)
        start, decide, taken = player.generator.copy(), player.decide, list[_Taken]()

        def noting(decision: Decision, turn: Turn) -> tuple[Any, str]:
            taken.append((decide(decision, turn), player.generator.used))
            return taken[-1][0]

        player.decide = noting
        try:
            value = player.play(self._call)
        finally:
            player.decide = decide
        around.chancy = around.chancy or bool(around.changes())
        self._check(start, taken, (key_of(value), player.generator.used))
        return value

    def _check(self, start: Generator, taken: list[_Taken], end: tuple[Any, int]) -> None:
        # Another thread may draw from the shared generator now and then, but not during every run.
        for _ in range(_DRAWING_RUNS):
            generator, before = start.copy(), random_state()
            value = RulePlayer(generator, self._as_before(taken, generator)).play(self._call)
            if (key_of(value), generator.used) != end:
                break
            if random_state() == before:
                return
        raise BaseRunner(self._call).not_repeatable()

    def _as_before(self, taken: list[_Taken], generator: Generator) -> Decider:
        answers = iter(taken)

        def decide(decision: Decision, turn: Turn) -> tuple[Any, str]:
            for answer, used in answers:
                generator.skip_to(used)
                return answer
            raise turn.not_repeatable()

        return decide
