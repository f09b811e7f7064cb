"""The tables of a character sheet. They load only when one is read, so that `import *` does not load Pydantic."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from dicewright.basics.text import find_name, suggest
from dicewright.systems.echelon_tiers import SIDES

_TYPES = ("cornerstone", "common", "capstone")


def _one_of(names: Collection[str]) -> BeforeValidator:
    def check(value: Any) -> str:
        found = find_name(str(value), names)
        if found is None:
            raise ValueError(suggest(str(value), names))
        return found

    return BeforeValidator(check)


class SheetFile(BaseModel):
    name: str = ""
    tier: Annotated[str | None, _one_of(SIDES)] = None
    talents: Any = None
    skills: Any = None
    attributes: Any = None


class Talent(BaseModel):
    type: Annotated[str, _one_of(_TYPES)]
    tier: Annotated[str, _one_of(SIDES)]


class Skill(BaseModel):
    level: Annotated[int, Field(ge=1), BeforeValidator(str)]
    attributes: Any
