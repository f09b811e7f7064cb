"""Dice that are alike and independent, with the steps that they go through before they meet any others."""

from typing import NamedTuple

from dicewright.languages.notation.odds.one_die import Follower, Gatherer, Kind
from dicewright.languages.notation.steps import Step
from dicewright.probability.distribution import Distribution


class Batch(NamedTuple):
    kind: Kind
    die: Distribution
    size: int
    steps: tuple[Step, ...] = ()

    def gathered(self, gatherer: Gatherer) -> Distribution:
        """All the dice that the batch ends with. Its steps must act alone."""
        return gatherer.repeat(Follower(self.kind, self.steps, gatherer).follow(self.die), self.size)
