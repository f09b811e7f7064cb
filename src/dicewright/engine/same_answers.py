"""A step that reads one thing of a roll, and is then done with it, does the same for every hand with that answer."""

from typing import Any

from dicewright.basics.caches import BoundedCache
from dicewright.basics.identity import key_of
from dicewright.engine.replay import Replay
from dicewright.engine.states import MOST_MOVES, Frozen, Move, State
from dicewright.engine.thawing import as_roll
from dicewright.probability.knowledge import Knowledge
from dicewright.probability.readings import Reading


class SameAnswers:
    """For a blank less what is known of its roll: the reading that its step makes, and the move for each value."""

    def __init__(self) -> None:
        self.known: BoundedCache[Any, tuple[Reading, dict[Any, Move]]] = BoundedCache(MOST_MOVES)

    def move_from(self, blank: State) -> Move | None:
        if not (self.known and (parts := _parted(blank)) and (entry := self.known.get(parts[0]))):
            return None
        values = parts[1].split(((0,), entry[0])).values
        return entry[1].get(key_of(values[0])) if len(values) == 1 else None

    def learn(self, blank: State, replay: Replay, move: Move) -> None:
        """From a run that had one outcome."""
        is_one_reading = replay.laid == len(replay.asked) == 1 and type(replay.asked[0]) is tuple
        if is_one_reading and Frozen not in map(type, move.outcomes[0][1]) and (parts := _parted(blank)):
            _, moves = self.known.get(parts[0]) or self.known.keep(parts[0], (replay.asked[0][1], {}))
            moves[key_of(replay.given[0])] = move


def _parted(blank: State) -> tuple[Any, Knowledge] | None:
    """If all that could change in it is one roll that has been read: all the rest, and what is known of that roll."""
    kinds = list(map(type, blank))
    if kinds.count(Frozen) != 1:
        return None
    place = kinds.index(Frozen)
    form, *others = blank[place].group.forms
    if others or form[0] is not as_roll or len(form) != 3:
        return None
    knowledge = form[2][0]
    rest = blank[:place], form[1], blank[place + 1 :]
    return (rest, knowledge) if knowledge.asked and len(knowledge.pools) == 1 else None
