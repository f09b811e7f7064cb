"""Write a dice rule once; get its exact odds, its best play and real rolls.

The names in `__all__`, and those of the modules in `dicewright.systems`, are the public API. The rest is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dicewright.errors import DicewrightError, LimitError
from dicewright.probability.dice import Die, Pool, d
from dicewright.probability.odds import Odds
from dicewright.rules.decisions import choose, choose_secretly
from dicewright.rules.parameters import Between
from dicewright.rules.restarts import again
from dicewright.rules.rolls import Roll, roll
from dicewright.runners.mechanic import Mechanic, mechanic
from dicewright.runners.simulating import Estimate
from dicewright.runners.transcript import Play

if TYPE_CHECKING:
    from dicewright.anydice import run_anydice
    from dicewright.dice_notation import notation
    from dicewright.report.reports import Report
    from dicewright.report.studies import check_claims, compare, cross_table, sweep, tune
    from dicewright.runners.solving.solution import Solution
    from dicewright.study.targets import load
    from dicewright.systems._sheets import Sheet, load_sheet

__version__ = "0.1.0"

__all__ = [
    "Between",
    "DicewrightError",
    "Die",
    "Estimate",
    "LimitError",
    "Mechanic",
    "Odds",
    "Play",
    "Pool",
    "Report",
    "Roll",
    "Sheet",
    "Solution",
    "again",
    "check_claims",
    "choose",
    "choose_secretly",
    "compare",
    "cross_table",
    "d",
    "load",
    "load_sheet",
    "mechanic",
    "notation",
    "roll",
    "run_anydice",
    "sweep",
    "tune",
]

# These load on first use, so that importing the package stays quick.
_LAZY = {
    **dict.fromkeys(("sweep", "cross_table", "compare", "tune", "check_claims"), "report.studies"),
    "Report": "report.reports",
    "load": "study.targets",
    "load_sheet": "systems._sheets",
    "Sheet": "systems._sheets",
    "notation": "dice_notation",
    "run_anydice": "anydice",
    "Solution": "runners.solving.solution",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'dicewright' has no attribute {name!r}")
    return getattr(import_module(f"dicewright.{_LAZY[name]}"), name)
