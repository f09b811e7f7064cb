import ast
import pickle
import re
from functools import cache
from pathlib import Path

import pytest

import dicewright
from dicewright.workbench.wording import _REWORDED, page_error, page_hint

FLAG = re.compile(r"\s--[a-z]{2}")


@cache
def texts_in_the_source():
    """The texts of the files outside cli that speak of it, with a word for each blank of an f-string."""
    files = [path for path in Path(dicewright.__file__).parent.rglob("*.py") if path.parent.name != "cli"]
    sources = [path.read_text(encoding="utf-8") for path in files]
    wanted = [
        source for source in sources if re.search(r"--[a-z]{2}|program\.anydice|dicewright list|in Python\)", source)
    ]
    nodes = (node for source in wanted for node in ast.walk(ast.parse(source)))
    return [text for text in map(text_of, nodes) if text and text not in _REWORDED]


def text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part) or "x" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def test_every_rewording_still_fits_a_message():
    texts = texts_in_the_source()
    assert [pattern for pattern in _REWORDED if not any(map(re.compile(pattern).search, texts))] == []


def test_no_hint_in_the_source_reaches_the_page_with_a_flag():
    hints = list(filter(FLAG.search, texts_in_the_source()))
    assert len(hints) > 10
    assert [hint for hint in map(page_hint, hints) if FLAG.search(hint)] == []


def test_the_rest_of_a_hint_stays():
    assert page_hint("group numbers with --bands, pick a field with --show, or use --layout full") == (
        "pick a field under Show"
    )
    assert page_hint("write 3--x, or a; b") == "write 3--x, or a; b"


def test_simulation_is_offered_for_the_limits_that_it_gets_past_whatever_a_hint_says():
    def offered(work):
        with pytest.raises(dicewright.DicewrightError) as refusal:
            work()
        return page_error(pickle.loads(pickle.dumps(refusal.value)))["simulate"]

    assert offered(lambda: dicewright.notation("10000d100000").odds())
    assert not offered(lambda: dicewright.notation("20000d6").odds())
    assert not offered(lambda: dicewright.run_anydice("output 10000d100000"))
    assert not page_error(dicewright.DicewrightError("no such name", hint="did you mean --samples?"))["simulate"]


def test_every_hint_that_offers_simulation_is_marked_as_one():
    files = [path for path in Path(dicewright.__file__).parent.rglob("*.py") if path.parent.name != "cli"]
    texts = {path: path.read_text(encoding="utf-8") for path in files}
    offering = [path for path, text in texts.items() if re.search(r"\bESTIMATE\b|the odds with --samples", text)]
    assert len(offering) > 3
    assert [path for path in offering if "OffersSimulation(" not in texts[path]] == []
