"""Random tables, as spreadsheets save them and as people type them."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicewright import DicewrightError, load, notation
from dicewright.languages.tables import read_table

CLEAN = 'd100,Encounter,Gold\n01-40,Wolves,0\n41-90,"Bandits, hungry",1d2x10\n91-00,Dragon,"1,000"\n'
ODDS = {
    ("Wolves", 0): Fraction(2, 5),
    ("Bandits, hungry", 10): Fraction(1, 4),
    ("Bandits, hungry", 20): Fraction(1, 4),
    ("Dragon", 1000): Fraction(1, 10),
}


def table(text):
    return read_table(text, "table.csv")


def chances(text, field="x"):
    return dict(table(text).odds().map(field))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "d100;Encounter;Gold\n01-40;Wolves;0\n41-90;Bandits, hungry;1d2x10\n91-00;Dragon;1000,00\n",
        "d%\tEncounter\tGold\n1–40\tWolves\t—\n41 to 90\tBandits, hungry\t1D2 × 10\n91+\tDragon\t1,000",
        "sep=,\nForest (d100), by day\n,,\nVersion,2\n\n" + CLEAN.replace("\n41", "\n,,\n\n41") + ",,\n",
        ',ENCOUNTER , Roll (1d100),Gold,\n,Wolves,\'01-40,\n,"Bandits, hungry",="41-90",1d2*10\n,Dragon,91-100,1000.0',
        CLEAN.replace("91-00", "d100,Encounter,Gold\n91-00"),
        'Encounter,Weight,Gold\nWolves,4,0\n"Bandits, hungry",5,1d2x10\nDragon,1,1000\nTotal,10,\n',
        "Chance;Encounter;Gold\n40%;Wolves;0\n50,0 %;Bandits, hungry;1d2x10\n10%;Dragon;1 000\n",
        "Probability\tEncounter\tGold\n2/5\tWolves\t0\n0.5\tBandits, hungry\t1d2x10\n1.0E-01\tDragon\t1000\n0\tOrc\t1",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_text(text, encoding=encoding, newline="\r\n")
    assert dict(load(tmp_path / "t.csv").odds().map(lambda row: (row.encounter, row.gold))) == ODDS


@given(st.sets(st.integers(3, 12)), st.randoms())
def test_ranges_against_listing_every_roll(cuts, random):
    ranges = [(low, high - 1) for low, high in pairwise([2, *sorted(cuts), 13])]
    rows = [f"{low}-{high},r{low}" for low, high in ranges]
    random.shuffle(rows)
    totals = [a + b for a, b in product(range(1, 7), repeat=2)]
    counts = Counter(f"r{low}" for total in totals for low, high in ranges if low <= total <= high)
    assert chances("\n".join(["2d6,x", *rows])) == {name: Fraction(n, 36) for name, n in counts.items()}


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("d100,x\n00,a\n01-99,b", Fraction(1, 100)),
        ("d100,x\n00-09,a\n10-99,b", Fraction(1, 10)),
        ("d10,x\n9-0,a\n1-8,b", Fraction(1, 5)),
        ("d10-1,x\n0,a\n1-9,b", Fraction(1, 10)),
        ("d66,x\n11-16,a\n21-66,b", Fraction(1, 6)),
        ("d66,x\n1-11,a\n12-66,b", Fraction(1, 6)),
        ("2d6,x\n2 or 12,a\n3-11,b", Fraction(1, 18)),
        ("2d6,x\n6 or less,a\n>6,b", Fraction(5, 12)),
        ("4dF,x\n-4--1,a\n0 to +4,b", Fraction(31, 81)),
        ("d6!,x\n7+,a\n≤6,b", Fraction(1, 6)),
        ("d4,x,Weight\n1,a,50\n2-4,b,1", Fraction(1, 4)),
        ("d4 roll (day),x\n1,a\n2-4,b", Fraction(1, 4)),
        ("%,x\n33,a\n33,b\n33,c", Fraction(1, 3)),
    ],
)
def test_ways_to_pick_a_row(text, first):
    assert chances(text)["a"] == first


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("1d2+1", {2, 3}),
        ("max(1d3,2)", {2, 3}),
        ("1d2 goblins and 1d2-1 wolves", {f"{a} goblins and {b} wolves" for a in (1, 2) for b in (0, 1)}),
        ("(1d2+1) x 1,000gp", {"2000gp", "3000gp"}),
        ("3d2 drop lowest", {2, 3, 4}),
        ("Trap: 1d2", {"Trap: 1", "Trap: 2"}),
        ("1d2 rats + 1", {"1 rats + 1", "2 rats + 1"}),
        ("2d2kh1 rats", {"1 rats", "2 rats"}),
        ("Lose 1d2!", {"Lose 1!", "Lose 2!"}),
        ("R2D2 and 2 d6s", {"R2D2 and 2 d6s"}),
        ("'Roll on the d6 table", {"Roll on the d6 table"}),
        ("007", {"007"}),
        ("1/2", {Fraction(1, 2)}),
    ],
)
def test_what_a_cell_gives(cell, values):
    assert set(chances(f'd1,x\n1,"{cell}"')) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nd6,x\n1-2,a\n5-6,b", "row 4: there is a gap after 1-2: d6 can roll 3 to 4"),
        ("d6,x\n2-6,a", "row 2: there is a gap before 2-6"),
        ("d6!,x\n1-12,a", "row 2: there is a gap after 1-12"),
        ("d6,x\n1-3,a\n3-6,b", "row 3: 3-6 overlaps the 1-3 of row 2"),
        ("d6,x\n1-3,a\n6-4,b", "row 3: 6-4 runs backwards"),
        ("d6,x\n1-5,a\n,b", "row 3: it has no range"),
        ("d6,x\n1-6,a\nFrom the second edition", "row 3: cannot read From the second edition as a range"),
        *(
            (f"d20;x\n1;a\n{date};b\n6-20;c", f"row 3: {date} is a date")
            for date in ["5-Feb", "Feb-05", "02. Mai", "2/5/2024", "2024-02-05 00:00:00", "05.02.2024", "2/5", "45327"]
        ),
        ("Weight,x\n6-Jan,a\n1,b", "row 2: 6-Jan is a date"),
        ("x,Weight,y\na,n/a,1\nb,1,1d4\nc,2,1", "row 2: cannot read n/a as a weight"),
        ("Roll,x,Weight\n1-5,a,2\n6,b,50", "the column roll has ranges, but names no dice"),
        ("Weight,x\n0,a", "every weight is 0"),
        ("Weight;x\n1.500;a\n1;b", "row 2: 1.500 could be 1500 or a decimal"),
        ("Chance,x\n50%,a\n40%,b", "add up to 90"),
        ('Weight,x\n1,"a\n1,b', "row 2: a quote is never closed"),
        ("d2,x\n1,a, b\n2,c", "row 2: b is under no heading"),
        ("d4,x,d4,x\n1,a,3,c\n2,b,4,d", "two columns are called d4"),
        ("d2,x\n1-2,1d0 rats", "row 2: in 1d0, the number of sides is 0"),
        ("Roll,x\n1,1d4 rats\n2,3", "no header that names dice or weights"),
        ("", "no header"),
    ],
)
def test_a_fault_names_its_row(text, message):
    with pytest.raises(DicewrightError) as refusal:
        table(text)
    assert message in refusal.value.message
    assert refusal.value.hint and refusal.value.place.source == "table.csv"


def test_rows_that_cannot_be_rolled_are_named():
    assert table("d4,x\n1-4,a\n5-6,b").notes == ("d4 never rolls row 3.",)


def test_a_name_in_the_header_is_a_parameter():
    reaction = table("2d6+charm,x\n6-,no\n7-13,yes")
    assert reaction.using(charm=1).odds().probability("x == 'no'") == notation("(2d6)<=5").odds()[1]
    with pytest.raises(DicewrightError, match="can roll 14"):
        reaction.using(charm=2)
    with pytest.raises(DicewrightError, match="charm has no value"):
        reaction.odds()


def test_the_commands(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A long path would wrap the listing.
    (tmp_path / (path := "t.csv")).write_text(CLEAN)
    assert "mean 107.50" in run("odds", path, "--show", "gold").out
    assert "Result: encounter=Bandits, hungry, gold=20" in run("roll", path, "--dice", "50,2").out
    assert "Roll d100 on 3 rows" in run("list", path).out
    assert run("odds", path, "--samples", 50, "--seed", 1, "--jobs", 2).code == 0
    assert "as CSV" in run("odds", "t.xlsx").err


def test_a_rule_loads_the_table_beside_it(run, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN)
    rule = "from dicewright import *\n@mechanic\ndef day():\n    return load('t.csv')().gold + load('t.csv')().gold\n"
    (tmp_path / "r.py").write_text(rule)
    assert "mean 215 " in run("odds", tmp_path / "r.py").out
