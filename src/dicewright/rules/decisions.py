"""`choose` and `choose_secretly`, and how a pinned option is matched to those on offer."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import product
from typing import Any, Literal, TypeVar

from dicewright.basics.errors import DicewrightError
from dicewright.basics.identity import Changeable, key_of
from dicewright.basics.outcomes import SIMPLE, is_number, native, show
from dicewright.basics.text import listing, plain_name, shorten, straighten, suggest
from dicewright.rules.decision_uses import doubt_uses
from dicewright.rules.policies import Policy
from dicewright.rules.runner import current, outside

T = TypeVar("T")
U = TypeVar("U")

Offer = tuple[str, tuple[Any, ...], tuple[Any, ...] | None, Any, str]
"""A decision as the rule put it, not yet checked: name, options, the foe's secret options, default, and by whom."""


def choose(name: str, options: Iterable[T], default: T | None = None, by: Literal["player", "foe"] = "player") -> T:
    """A decision among `options`: numbers, truth values, text, or flat tuples of those.

    It takes `default` (the first option if none is given) unless it is pinned, asked or solved. A foe plays against
    the objective. Both sides see every earlier die and choice.
    """
    runner = current.get() or outside("choose")
    listed = _listed(options)
    option: T = runner.choose((name, listed, None, native(default), by))
    if len(listed) > 1 and all(listed):
        doubt_uses(sys._getframe(1), name, listed)
    return option


def choose_secretly(name: str, mine: Iterable[T], theirs: Iterable[U], default: Any = None) -> tuple[T, U]:
    """Both sides decide at once; gives the pair. `default` is a pair, or one option for both sides."""
    runner = current.get() or outside("choose_secretly")
    return runner.choose((name, _listed(mine), _listed(theirs), default, "both"))  # type: ignore[no-any-return]


def _listed(options: Iterable[Any]) -> tuple[Any, ...]:
    if type(options) in (tuple, list, range):
        return tuple(options if SIMPLE.issuperset(map(type, options)) else map(_native, options))
    if isinstance(options, str) or not hasattr(options, "__iter__"):
        hint = 'write choose("pace", ["half", "full"])'
        raise DicewrightError(f"a decision needs a list of options, not {shorten(repr(options))}", hint=hint)
    if isinstance(options, set | frozenset):  # A set's own order changes from run to run, and with it the default.
        return tuple(sorted(options, key=_sort_key))
    return tuple(map(_native, options))


def _native(option: Any) -> Any:
    return tuple(map(native, option)) if type(option) is tuple else native(option)


def _sort_key(option: Any) -> tuple[Any, ...]:
    if isinstance(option, tuple):
        return 2, list(map(_sort_key, option))
    return (0, option) if is_number(option) else (1, str(option))


@dataclass(frozen=True)
class Decision:
    """A checked decision. A secret one has the two `sides`' options, and every pair of them as its `options`."""

    name: str
    options: tuple[Any, ...]
    default: Any
    by: str
    sides: tuple[tuple[Any, ...], tuple[Any, ...]] | None = None

    @classmethod
    def of(cls, offer: Offer) -> "Decision":
        name, options, theirs, default, by = offer
        if not isinstance(name, str) or not name.strip():
            raise DicewrightError("a decision needs a name first", hint='write choose("pace", ["half", "full"])')
        options, sides = _checked(name, options), None
        if theirs is not None:
            sides = options, _checked(name, theirs)
            options = tuple(product(*sides))
        elif by not in ("player", "foe"):
            raise DicewrightError(f"{name} cannot be decided by {by!r}", hint='by is "player" or "foe"')
        decision = cls(name, options, options[0], by, sides)
        return decision if default is None else cls(name, options, decision.match(default, "the default"), by, sides)

    @cached_property
    def default_index(self) -> int:
        return list(map(key_of, self.options)).index(key_of(self.default))

    def match(self, wanted: Any, what: str = "the choice") -> Any:
        """The option that `wanted` is, or spells as text. One option in a secret decision stands for both sides."""
        if isinstance(wanted, list):
            wanted = tuple(wanted)
        for candidate in (wanted, (wanted, wanted)) if self.sides else (wanted,):
            found = find_option(candidate, self.options)
            if found:
                return found[0]
        offered = listing(map(show, self.options), "or")
        hint = f"the options there are {offered}"
        if self.sides:
            mine, theirs = (listing(map(show, side), "or") for side in self.sides)
            hint = f"give a pair: yours from {mine}, and the foe's from {theirs}"
        elif isinstance(wanted, str) and all(isinstance(option, str) for option in self.options):
            hint = suggest(wanted, self.options, "the options there")
        raise DicewrightError(f"{what} {shorten(show(wanted))} is not on offer for {self.name}", hint=hint)

    def pinned(self, pin: Any) -> Any:
        """The option that a pin takes: a value, the word max or min, a policy, or a function of the options."""
        if isinstance(pin, Policy):
            return self.match(pin.wanted(self.name, self.options), "the policy's choice")
        if not callable(pin):
            return self.match(self._with_extremes(pin))
        token = current.set(None)  # A pin is no part of the rule, and may not roll.
        try:
            return self.match(pin(self.options))
        finally:
            current.reset(token)

    def _with_extremes(self, pin: Any) -> Any:
        """The pin with an option for `max` or `min`. In a secret decision, each side may have its own."""
        if not self.sides:
            return _extreme(self.name, pin, self.options)
        parts = pin.strip("()[] ").split(",") if isinstance(pin, str) else pin
        if not isinstance(parts, list | tuple) or len(parts) not in (1, 2) or not any(map(names_an_extreme, parts)):
            return pin
        return tuple(_extreme(self.name, *own) for own in zip((parts[0], parts[-1]), self.sides, strict=True))


def names_an_extreme(pin: Any) -> bool:
    return isinstance(pin, str) and pin.strip().lower() in ("max", "min")


def _extreme(name: str, pin: Any, options: tuple[Any, ...]) -> Any:
    if not names_an_extreme(pin) or find_option(pin, options):
        return pin
    if not have_sizes(options):
        hint = f"name one: the options there are {listing(map(show, options), 'or')}"
        raise DicewrightError(f"the options of {name} are not numbers, so they have no {pin.strip()}", hint=hint)
    return (max if pin.strip().lower() == "max" else min)(options, key=_sort_key)


def have_sizes(options: tuple[Any, ...]) -> bool:
    """Whether there is a largest: the options are numbers, or tuples of those, which go by their first part."""
    return all(is_number(part) for option in options for part in (option if isinstance(option, tuple) else (option,)))


def find_option(wanted: Any, options: tuple[Any, ...]) -> list[Any]:
    """The option that `wanted` is or spells, in a list; the list is empty if there is none."""
    if equal := [option for option in options if option == wanted]:
        return [next((option for option in equal if _is_same(option, wanted)), equal[0]) if equal[1:] else equal[0]]
    if not isinstance(wanted, str | tuple):
        return []
    spelt = _spelling(wanted)
    return [option for option in options if _spelling(option) == spelt][:1]


def _is_same(option: Any, wanted: Any) -> bool:
    try:
        return bool(key_of(option) == key_of(wanted))
    except Changeable:
        return False


def _spelling(option: Any) -> list[str]:
    words = [word.strip() for word in re.sub(r"[()\[\]'\"]", "", straighten(show(option))).split(",")]
    truth = {"yes": "true", "no": "false"}
    return [
        word.removeprefix("+") if word.lstrip("+-")[:1].isdigit() else truth.get(plain_name(word), plain_name(word))
        for word in words
        if word
    ]


def _checked(name: str, options: tuple[Any, ...]) -> tuple[Any, ...]:
    if not options:
        raise DicewrightError(f"{name} has no options", hint="offer at least one, or skip the decision there")
    for option in options:
        for part in option if isinstance(option, tuple) else (option,):
            if type(part) is not int and not (is_number(part) or isinstance(part, str | Enum)):
                raise DicewrightError(
                    f"{shorten(repr(option))} cannot be an option of {name}",
                    hint="an option is an exact number, a truth value, a text, or a flat tuple of those",
                )
    return tuple(dict(zip(map(key_of, options), options, strict=True)).values())
