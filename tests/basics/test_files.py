"""Every kind of file gives the same result however it was saved."""

import os
import unicodedata

import pytest

from dicewright import DicewrightError
from dicewright.basics.documents import read_document
from dicewright.basics.files import read_text, write_whole

FILES = {
    ".toml:Épée": '["Épée"]\nharm = "mid - 1"\n"9-12" = { harm = 2 }\n',
    ".py": 'from dicewright import *\n@mechanic\ndef r():\n    return "é" * (roll(d(2)).sum() - 1)\n',
    ".anydice": 'output 2d4 - 1 named "é"\n',
}
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text).encode(),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "pasted": lambda text: "".join(
        f"“{p}”" if i % 2 else p for i, p in enumerate(text.replace("-", "–").split('"'))
    ).encode(),
}


@pytest.mark.parametrize("ending", FILES)
@pytest.mark.parametrize("saved", SAVED)
def test_files_as_people_save_them(run, tmp_path, ending, saved):
    suffix = ending.partition(":")[0]
    (tmp_path / f"plain{suffix}").write_text(FILES[ending], encoding="utf-8")
    (tmp_path / f"ma règle{suffix}").write_bytes(SAVED[saved](FILES[ending]))
    plain, other = (
        run("odds", tmp_path / f"{name}{ending}", "--format", "json").json for name in ("plain", "ma règle")
    )
    assert other == plain


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"PK\x03\x04\0\0binary\x81", "not a text file"), (b"#" * 1_000_001, "1 MB")],
    ids=["zip", "big"],
)
def test_files_that_cannot_be_read(tmp_path, data, words):
    (tmp_path / "a.toml").write_bytes(data)
    with pytest.raises(DicewrightError, match=words):
        read_text(tmp_path / "a.toml")


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "abilities.toml").touch()
    with pytest.raises(DicewrightError, match=r"did you mean abilities\.toml"):
        read_text(tmp_path / "abilites.toml")


def test_quotes_inside_text_are_left_alone():
    assert read_document('about = "a “big” hit – ouch" # it’s “fine', "a").values == {"about": "a “big” hit – ouch"}


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 5000 + "]" * 5000, "a" + ".a" * 5000 + " = 1", "a = " + "9" * 5000, "a = 1e999999999", "a = nan"],
    ids=lambda text: text[:8],
)
def test_documents_out_of_bounds(text):
    with pytest.raises(DicewrightError):
        read_document(text, "a.toml")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "out.csv", "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(DicewrightError, match="No space"):
        write_whole(tmp_path / "out.csv", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]
