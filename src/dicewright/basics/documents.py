"""The one reader of our TOML formats: lenient about how things are spelt, strict about what they are."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from dicewright.basics import limits
from dicewright.basics.errors import DicewrightError, Place
from dicewright.basics.files import tidy
from dicewright.basics.spans import SourceText, Span
from dicewright.basics.text import find_name, plain_name, shorten, straighten, suggest

if TYPE_CHECKING:
    from pydantic import BaseModel

M = TypeVar("M", bound="BaseModel")

FORMAT = 1
"""The newest version of the ability, sheet and claim formats."""

_COMMENT_OR_STRING = "|".join(
    [
        r"#[^\n]*",
        r'"{3}(?:\\.|[^"\\]|"(?!""))*+"{0,5}',  # Up to two quotes of its own may touch the three that end it.
        r"'{3}(?:[^']|'(?!''))*+'{0,5}",
        r'(?<!\\)"(?:\\.|[^"\\\n])*+"',
        r"'[^'\n]*'",
    ]
)
_PASTED = rf"""(?s)({_COMMENT_OR_STRING})|([“„][^“”"\n]*[”“"]|‘[^‘’\n]*’|\w+|.)"""
_TOML_HINT = (
    'write each line as key = "text" or key = 3, with quotes round any other key or value, such as "9+" or "5%"'
)


@dataclass(frozen=True)
class Section:
    """A table of a document, with the keys that lead to it."""

    values: Mapping[str, Any]
    text: str
    source: str
    path: tuple[str | int, ...] = ()

    def read(self, model: type[M]) -> M:
        """The table as a model. Keys match its fields in any letter case, and a misspelt one is an error."""
        from pydantic import ValidationError  # Abilities need no model, and a browser is spared the download.

        names = {field.alias or name: None for name, field in model.model_fields.items()}
        keys = self.match(names)
        try:
            return model.model_validate({name: self.values[key] for name, key in keys.items()})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else ""
            if first["type"] == "missing":
                raise self.error(f"{name} is missing", hint=f"add a line such as {name} = ...") from None
            problem = first["msg"].replace("Input should", "it should").removeprefix("Value error, ")
            key = keys.get(name)
            raise self.error(f"{key or 'this'} cannot be {shorten(str(first['input']))}", key, hint=problem) from None

    def match(self, names: Iterable[str]) -> dict[str, str]:
        """The key that spells each of `names` that is present. Every key must spell one."""
        known, found = list(names), dict[str, str]()
        for key in self.values:
            name = find_name(key, known)
            if name is None:
                raise self.error(f"unknown key {shorten(key)}", key, hint=suggest(key, known, "the keys here"))
            found[name] = key
        return found

    def section(self, key: str) -> "Section":
        """The table under `key`."""
        return self._child(self.values[key], key)

    def sections(self, key: str) -> list["Section"]:
        """The tables of a `[[key]]` list; a single table counts as a list of one."""
        value = self.values[key]
        if not isinstance(value, list):
            return [self.section(key)]
        return [self._child(item, key, index) for index, item in enumerate(value)]

    def _child(self, value: Any, key: str, *index: int) -> "Section":
        if not isinstance(value, dict):
            raise self.error(f"{shorten(key)} must be a table", key, hint=f"write [{shorten(key)}] above its own keys")
        child = Section(value, self.text, self.source, (*self.path, key, *index))
        child.check_keys()
        return child

    def check_keys(self) -> None:
        seen = set()
        for key in self.values:
            # A dash at the end of a key is a minus, as in the band 8-, and not a space.
            spelling = plain_name(key), straighten(key).strip().endswith("-"), straighten(key).strip().startswith("-")
            if spelling in seen:
                raise self.error(f"{shorten(key)} is given twice", key, hint="letter case and spaces do not count")
            seen.add(spelling)

    def error(self, message: str, key: str | None = None, *, hint: str | None = None) -> DicewrightError:
        return DicewrightError(message, place=self.place(key), hint=hint)

    def place(self, key: str | None = None) -> Place:
        """The line of `key`, or of this table. tomllib keeps no positions, so the keys are looked for in turn."""
        path = [*self.path, *([] if key is None else [key])]
        start = end = 0
        for part, following in zip(path, [*path[1:], None], strict=False):
            if isinstance(part, str):
                pattern = re.compile(rf"""(?:^|[\[.{{,])[ \t]*["'“‘]?({re.escape(part)})["'”’]?[ \t]*[=.\]]""", re.M)
                matches = list(pattern.finditer(self.text, end))
                if isinstance(following, int):
                    matches = [match for match in matches if self.text.startswith("]]", match.end() - 1)][following:]
                if matches:
                    start, end = matches[0].span(1)
        return SourceText(self.text, self.source).place(Span(start, end)) if end else Place(self.source)


def read_document(text: str, source: str) -> Section:
    """The top table of a TOML text, without its `format` key. Decimals are exact."""
    limits.check_text(text, Place(source))
    text = tidy(text)
    values = _parse(text, source)
    top = Section(values, text, source)
    top.check_keys()
    key = find_name("format", values)
    if key is not None:
        version = str(values[key]).strip()
        if version not in (str(FORMAT), f"{FORMAT}.0"):
            newer = version.isdigit() and version.strip("0")
            raise top.error(
                f"this file is in format {shorten(version)}, but this Dicewright reads format {FORMAT}",
                key,
                hint="upgrade Dicewright" if newer else f"write format = {FORMAT}",
            )
        del values[key]
    return top


def _parse(text: str, source: str) -> dict[str, Any]:
    try:
        values = _load(text, source)
        _check_nesting(values, source)
    except RecursionError:
        limits.check_nesting(limits.NESTING + 1, Place(source))
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error), re.S)
        place = Place(source)
        if found and found[2]:
            place = Place(source, int(found[2]), int(found[3]), text.split("\n")[int(found[2]) - 1])
        reason = shorten(found[1] if found else str(error).partition(";")[0], 200)
        raise DicewrightError(f"this is not valid TOML: {reason}", place=place, hint=_TOML_HINT) from None
    return values


def _load(text: str, source: str) -> dict[str, Any]:
    """Only text that is not TOML as it stands is mended."""
    load = partial(tomllib.loads, parse_float=partial(_decimal, source))
    try:
        return load(text)
    except tomllib.TOMLDecodeError:
        return load(re.sub(_PASTED, _mend, text))


def _mend(match: re.Match[str]) -> str:
    """Outside strings and comments, undo a word processor's quotes, dashes, spaces and capitals."""
    kept, loose = match.groups()
    if kept:
        return kept
    if len(loose) > 1 and loose[0] in "“„‘":
        return straighten(loose[0]) + loose[1:-1] + straighten(loose[0])
    return loose.lower() if loose.lower() in ("true", "false") else straighten(loose)


def _decimal(source: str, text: str) -> Decimal:
    exponent = text.lower().partition("e")[2].replace("_", "").lstrip("+-0")
    if len(exponent) > 4 or not Decimal(text).is_finite():
        hint = "write a number such as 3 or 0.25, with an exponent of four digits at most"
        raise DicewrightError(f"{shorten(text)} is not a usable number", place=Place(source), hint=hint)
    return Decimal(text)


def _check_nesting(values: dict[str, Any], source: str) -> None:
    level: list[Any] = [values]
    for _ in range(limits.NESTING):
        if any(isinstance(value, int) and value.bit_length() > 3 * limits.DIGITS for value in level):
            raise limits.over("digits in a number", "more", limits.DIGITS, "use a smaller number", Place(source))
        tables = [
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        ]
        level = [value for table in tables for value in table]
    if level:
        raise RecursionError
