"""The built-in games: unofficial implementations of published design essays. Each loads on first use."""

from importlib import import_module
from types import ModuleType

_GAMES = {
    "total_effect": "Total//Effect",
    "thirty_sixth_way": "36th Way",
    "lumen": "LUMEN",
    "echelon_pool": "Echelon dice pools",
    "echelon_tiers": "Echelon tier dice",
    "real3d": "Real 3D",
}


def __getattr__(name: str) -> ModuleType:
    if name not in _GAMES:
        raise AttributeError(f"module 'dicewright.systems' has no attribute {name!r}")
    return import_module(f"dicewright.systems.{name}")
