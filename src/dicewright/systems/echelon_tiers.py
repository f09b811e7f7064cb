"""Echelon tier dice: a die for the tier and one for each type of talent; the highest counts."""

from typing import Annotated, Literal, NamedTuple

from dicewright import Between, DicewrightError, Pool, choose, d, mechanic, roll

__all__ = ["check", "rope_bridge"]

Tier = Literal["pre_basic", "basic", "expert", "heroic", "master", "champion", "legendary"]
Talent = Annotated[Literal["none", Tier], "the tier of the best talent of this type that applies"]

SIDES = {"pre_basic": 2, "basic": 4, "expert": 6, "heroic": 8, "master": 10, "champion": 12, "legendary": 20}


class Check(NamedTuple):
    highest: int
    success: bool
    margin: int


@mechanic
def check(
    tier: Tier = "expert",
    cornerstone: Talent = "none",
    common: Talent = "none",
    capstone: Talent = "none",
    dc: Annotated[int, Between(usual=(1, 20))] = 3,
) -> Check:
    """Roll the tier's die and a die for each type of talent that applies; the highest must reach the DC.

    The dice run d2, d4, d6, d8, d10, d12, d20 from pre_basic to legendary, and a talent rolls the die of its own tier.

    Ruling: meeting the DC succeeds.

    Ruling: a talent above the character's tier is an error.
    """
    talents = [talent for talent in (cornerstone, common, capstone) if talent != "none"]
    for talent in talents:
        if SIDES[talent] > SIDES[tier]:
            message = f"a talent of tier {talent} is above the character's tier, {tier}"
            raise DicewrightError(message, hint=f"lower the talent, or set tier={talent}")
    highest = roll(Pool(d(SIDES[name]) for name in (tier, *talents))).max()
    return Check(highest, highest >= dc, highest - dc)


class Crossing(NamedTuple):
    pace: Literal["half", "full"]
    result: Literal["fell", "stuck", "crossed"]


@mechanic
def rope_bridge(
    tier: Tier = "expert", cornerstone: Talent = "none", common: Talent = "none", capstone: Talent = "none"
) -> Crossing:
    """Cross a ragged rope bridge: DC 3 at half `pace`, DC 5 at full, and missing by more than 3 is a fall.

    Ruling: a smaller miss leaves the character stuck.
    """
    pace: Literal["half", "full"] = choose("pace", ["half", "full"])
    attempt = check(tier, cornerstone, common, capstone, dc=3 if pace == "half" else 5)
    return Crossing(pace, "crossed" if attempt.success else "fell" if attempt.margin < -3 else "stuck")
