"""Genesys, simplified and unofficial.    dicewright odds examples/genesys.py difficulty=3"""

from dicewright import Die, mechanic, roll


def symbols(faces: str) -> Die:
    """s is success, f failure, a advantage, t threat, X triumph, and - a blank."""
    return Die([tuple(face.strip("-")) for face in faces.split()])


ABILITY = symbols("- s s ss a a sa aa")
PROFICIENCY = symbols("- s s ss ss a sa sa sa aa aa sX")
DIFFICULTY = symbols("- f ff t t t tt ft")


@mechanic
def check(ability: int = 2, proficiency: int = 1, difficulty: int = 2) -> dict:
    """Failures cancel successes and threats cancel advantages; a triumph is never cancelled."""
    dice = roll(ability * ABILITY + proficiency * PROFICIENCY + difficulty * DIFFICULTY)
    return {
        "success": dice.count("s") > dice.count("f"),
        "advantage": dice.count("a") - dice.count("t"),
        "triumph": dice.count("X") > 0,
    }
