from pathlib import Path

import pytest

from dicewright import DicewrightError, load
from dicewright.systems.total_effect import load_abilities

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def ability(tmp_path):
    def read(text):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        (only,) = load_abilities(tmp_path / "a.toml").values()
        return only

    return read


@pytest.mark.parametrize(
    ("dice", "expected"),
    [([1, 2, 3], (2, 1, 1)), ([2, 3, 4], (3, 2, 0)), ([2, 5, 6], (7, 2, 0))],
)
def test_higher_bands_build_on_lower_ones(dice, expected):
    value = load(f"{EXAMPLES / 'abilities.toml'}:fireball").using(escalation=1).play(dice=dice).value
    assert (value.harm, value.targets, value.backlash) == expected


def test_a_closed_band_holds_only_there_and_order_does_not_matter(ability):
    rule = ability("""[A]\n"13+" = {x = 3}\n"9-12" = {y = "'near'"}\n"5+" = {x = 1.5}\n""")
    values = [rule.play(dice=[face] * 3).value for face in (1, 2, 3, 5)]
    assert [(value.x, value.y) for value in values] == [(0, 0), (1.5, 0), (1.5, "near"), (3, 0)]


def test_spelling_is_forgiven(ability):
    plain = ability('[A]\nharm = "mid - 1"\n"9-12" = { harm = 2 }\n')
    pasted = ability('Format = "1"\n[A]\n" Harm " = “MID – 1”\n[A." 9 – 12 "]\nHARM = "2"\n')
    assert pasted.odds() == plain.odds()


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ('[A]\nharm = "low"\n"9+" = { hram = "mid" }', "did you mean harm", 3),
        ('[A]\nharm = "lwo"', "did you mean low", 2),
        ('[A]\nharm = "low +"', "stops too early", 2),
        ('[A]\nharm = "6 / (low - 1)"', "divisor", 2),
        ('[A]\nharm = 1\n"9 plus" = { harm = 2 }', "not a band", 3),
        ('[A]\nharm = 1\n"12-9" = { harm = 2 }', "not a band", 3),
        ('[A]\n"9-" = { harm = 1 }\n"9-12" = { harm = 2 }', "overlap", 3),
        ('[A]\nharm = 1\n"9+" = 2', "must be a table", 3),
        ("[A]\nharm = 1\nHarm = 2", "twice", 3),
        ("[A]\nharm = [1]", "number or an expression", 2),
        ('[A]\nabuot = "A plain attack."\nharm = 1', "did you mean about", 2),
        ('[A]\nharm = "low"\n"9+" = { harm = "+2" }', "whole value", 3),
        ("[A]\n", "no fields", 1),
        ("fromat = 1\n[A]\nharm = 1", "did you mean format", 1),
        ("format = 2\n[A]\nharm = 1", "format 2(.|\n)*upgrade", 1),
        ("[A]\nharm = low", "not valid TOML", 2),
    ],
)
def test_faults_are_named_with_their_line(ability, text, words, line):
    with pytest.raises(DicewrightError, match=words) as caught:
        ability(text + "\n").odds()
    assert caught.value.place.line == line
