"""Total//Effect abilities as data. docs/files.md describes the format."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import inf
from os import PathLike, fspath
from typing import Any

from dicewright.basics.documents import Section, read_document
from dicewright.basics.errors import DicewrightError
from dicewright.basics.files import read_text
from dicewright.basics.ranges import End, read_range
from dicewright.basics.text import did_you_mean, find_name, nearest, plain_name, shorten, straighten, suggest
from dicewright.basics.upward import upward
from dicewright.expressions import Expression, parse
from dicewright.languages.three_dice import PLACE, Advantage, Escalation, Step, stepped, three_dice
from dicewright.mechanics.mechanic import Mechanic, mechanic, relabelled

_NAMES = (*PLACE, "total", "escalation")


@dataclass(frozen=True)
class _Band:
    """The values that fields take on totals from `least` to `most`."""

    least: End
    most: End
    section: Section
    values: dict[str, tuple[str, Expression]]


def load_abilities(path: str | PathLike[str]) -> dict[str, Mechanic[..., Any]]:
    """The abilities of a TOML file by name, each a mechanic that takes `advantage`, `escalation` and `step`."""
    return read_abilities(read_text(path), fspath(path))


def read_abilities(text: str, source: str) -> dict[str, Mechanic[..., Any]]:
    document = read_document(text, source)
    if not document.values:
        raise document.error(
            "there are no abilities here", hint='start one with [Name] and a line such as harm = "low"'
        )
    for key, value in document.values.items():
        if not isinstance(value, dict):
            meant = nearest(key, ["format"])
            hint = did_you_mean(meant) if meant else "put the ability's name above it, as in [Fireball]"
            raise document.error(f"{shorten(key)} is not inside an ability", key, hint=hint)
    return {name.strip(): _ability(name.strip(), document.section(name)) for name in document.values}


def shipped(path: PathLike[str], game: str) -> list[Mechanic[..., Any]]:
    """A built-in game's abilities, named like its other mechanics."""
    names = {f"{game}.{plain_name(name)}": ability for name, ability in load_abilities(path).items()}
    return [relabelled(ability, name=name, origin=(_built_in, (name,))) for name, ability in names.items()]


def _built_in(name: str) -> Any:
    return upward("built_in")(name)


def _named_ability(text: str, source: str, name: str) -> Mechanic[..., Any]:
    return read_abilities(text, source)[name]


def _ability(name: str, section: Section) -> Mechanic[..., Any]:
    about = find_name("about", section.values)
    bands = _bands(section, about)

    def ability(advantage: Advantage = 0, escalation: Escalation = 0, step: Step = 0) -> dict[str, Any]:
        dice = three_dice(advantage)
        total = dice + escalation
        result: dict[str, Any] = {field: 0 for band in bands for field in band.values}
        applying = {field: band for band in bands if band.least <= total <= band.most for field in band.values}
        for field, band in applying.items():
            key, expression = band.values[field]
            # Only the dice that count are read, so that the table can show which they are.
            used = {find_name(name, _NAMES) for name in expression.names}
            scope = {name: dice[stepped(place, step)] for name, place in PLACE.items() if name in used}
            scope |= {"total": total, "escalation": escalation}
            try:
                result[field] = expression.evaluate(scope)
            except DicewrightError as error:
                raise band.section.error(error.message, key, hint=error.hint) from None
        return result

    words = str(section.values[about]) if about else f"The Total//Effect ability {name}."
    for band in bands:
        when = "To begin with" if band.section is section else f"On {_squeezed(str(band.section.path[-1]))}"
        fields = ", ".join(f"{field} is {expression.text}" for field, (_, expression) in band.values.items())
        words += f"\n\n{when}: {fields}." * bool(fields)
    return relabelled(
        mechanic(ability), name=name, about=words, origin=(_named_ability, (section.text, section.source, name))
    )


def _bands(section: Section, about: str | None) -> list[_Band]:
    """The bands in the order that they apply: the plain fields, the `X+` bands upwards, then the others."""
    keys = [key for key in section.values if key != about]
    tables = [key for key in keys if isinstance(section.values[key], dict) or read_range(key)]
    base = _Band(-inf, inf, section, _values(section, [key for key in keys if key not in tables]))
    bands: list[_Band] = []
    for key in tables:
        least, most = _totals(section, key)
        for other in bands:
            if (least, most) == (other.least, other.most) or (
                inf not in (most, other.most) and least <= other.most and other.least <= most
            ):
                hint = "only bands written X+ build on each other"
                raise section.error(f"the bands {other.section.path[-1]} and {key} overlap", key, hint=hint)
        own = section.section(key)
        bands.append(_Band(least, most, own, _values(own, list(own.values))))
    bands.sort(key=lambda band: (band.most != inf, band.least))
    _check_fields(section, base, bands)
    return [base, *bands]


def _squeezed(key: str) -> str:
    return re.sub(r"\s*([+-])\s*", r"\1", straighten(key).strip())


def _totals(section: Section, key: str) -> tuple[End, End]:
    ends = read_range(key)
    if ends is None or ends[0] > ends[1]:
        raise section.error(f"{shorten(key)} is not a band", key, hint='write a band as "8-", "9-12" or "13+"')
    return ends


def _values(section: Section, keys: list[str]) -> dict[str, tuple[str, Expression]]:
    values = {}
    for key in keys:
        value = section.values[key]
        if not plain_name(key).isidentifier():
            raise section.error(f"{shorten(key)} cannot name a field", key, hint="use letters, digits and spaces")
        if not isinstance(value, str | int | Decimal):
            raise section.error(f"{key} must be a number or an expression", key, hint=f'write, say, {key} = "mid + 1"')
        if isinstance(value, str) and value.strip().startswith("+"):
            hint = f'a band replaces a field, so write the whole value, as in "low {shorten(value.strip())}"'
            raise section.error(f"{key} cannot start with +", key, hint=hint)
        try:
            expression = parse(str(Fraction(value) if isinstance(value, Decimal) else value).strip())
        except DicewrightError as error:
            meant = nearest(key, ["about"])
            hint = did_you_mean(meant) if meant else f"{error.hint}; a description goes under the key about"
            raise section.error(f"in {key}, {error.message}", key, hint=hint) from None
        for name in expression.names:
            if find_name(name, _NAMES) is None:
                hint = f"""{suggest(name, _NAMES, "the names")} (text needs inner quotes: "'{shorten(name)}'")"""
                raise section.error(f"an ability cannot use {shorten(name)}", key, hint=hint)
        values[plain_name(key)] = key, expression
    return values


def _check_fields(section: Section, base: _Band, bands: list[_Band]) -> None:
    """A band may bring in a field, which is 0 elsewhere; but one spelt nearly like another is taken for a slip."""
    known = list(base.values)
    for band in bands:
        earlier = list(known)
        for field, (key, _) in band.values.items():
            if field not in known:
                if meant := nearest(field, earlier, likeness=0.72):
                    hint = f"{did_you_mean(meant)} If it is a field of its own, add {field} = 0 above the bands"
                    raise band.section.error(f"unknown field {key}", key, hint=hint)
                known.append(field)
    if not known:
        raise section.error("this ability has no fields", hint='add a line such as harm = "low"')
