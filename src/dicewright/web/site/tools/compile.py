"""Sorts every module into a pack's folder under /work. It runs in Pyodide, at build time.

What a tour of ordinary requests loads is compiled to bytecode; the rest stays as source, for a rule that imports it.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

STANDARD, ZIPPED = "/lib/python3.14", "/lib/python314.zip"
PACKAGES = f"{STANDARD}/site-packages"

RULE = """from collections import Counter
from dataclasses import dataclass
from dicewright import *
@mechanic
def rule():
    total = 0
    while total < 4 and choose("on", [True, False]):
        total += roll(3 * d(6)).highest(2).sum()
    return total
"""
LAZY_FLINT = """
def __getattr__(name):
    if name not in _HOMES:
        raise AttributeError(f"module 'flint' has no attribute {name!r}")
    return globals().setdefault(name, getattr(__import__(f"flint.{_HOMES[name]}", fromlist=[name]), name))
"""


def make_flint_lazy() -> None:
    """Importing flint links some forty libraries, for kinds of number that dice never need."""
    path = Path(PACKAGES, "flint", "__init__.py")
    text, homes = path.read_text(), dict[str, str]()
    for found in re.finditer(r"^from \.((?:types|functions)\.\w+) import (.+)\n", text, re.M):
        homes |= dict.fromkeys(found[2].split(", "), found[1])
        text = text.replace(found[0], "")
    path.write_text(f"{text}\n_HOMES = {homes!r}\n{LAZY_FLINT}")


def tour() -> None:
    from dicewright.workbench.in_browser import Handler

    handler = Handler([], [])
    gambit: dict[str, object] = {"target": "total_effect.gambit", "parameters": {"qualities": "1"}}
    views: list[dict[str, object]] = [{"view": view, "variants": [gambit]} for view in ("chance", "heat")]
    views += [{"view": "sweep", "variants": [gambit], "sweep": {"escalation": "0..1"}, "format": "csv"}]
    views += [{"view": "best", "variants": [{"python": RULE, "maximize": "value + 1"}]}]
    rules: list[dict[str, object]] = [
        {"notation": "2d6!+d4"},
        {"anydice": "output 2d6"},
        {"target": "real3d.run", "samples": 9, "seed": 1},
    ]
    views += [{"view": "at_least", "variants": rules}]
    requests = [("view", view) for view in views] + [("describe", gambit), ("scout", gambit)]
    requests += [("decode", {"name": "rules.py", "bytes": list("é".encode("utf-16"))})]
    requests += [("roll", {**rule, "seed": 1}) for rule in (gambit, rules[0], {"python": RULE, "maximize": "value"})]
    for status, answer in [handler.gallery(), *(handler.answer(route, json.dumps(body)) for route, body in requests)]:
        if status != 200:
            raise RuntimeError(answer)
    handler.answer("describe", '{"target": "real3d.rum"}')  # An error has modules of its own.


def every_file() -> Iterator[tuple[str, bytes]]:
    import zipfile

    with zipfile.ZipFile(ZIPPED) as standard:
        yield from ((f"{STANDARD}/{name}", standard.read(name)) for name in standard.namelist() if name[-1] != "/")
    for path in Path(PACKAGES).rglob("*"):
        if path.is_file() and path.suffix != ".pyi" and not {"test", "__pycache__"} & set(path.parts):
            yield str(path), path.read_bytes()


def bytecode(source: bytes, path: str, optimize: int) -> bytes:
    """A .pyc file that is never checked against its source."""
    import marshal
    from importlib.util import MAGIC_NUMBER, source_hash

    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    return MAGIC_NUMBER + (1).to_bytes(4, "little") + source_hash(source) + marshal.dumps(code)


def put(pack: str, path: str, content: bytes) -> None:
    target = Path("/work", pack, path.lstrip("/"))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def sort_files(used: set[str]) -> None:
    from importlib.util import cache_from_source

    waiting = []
    for path, content in every_file():
        pack, is_module = (
            "dicewright" if "/dicewright/" in path else "libraries",
            path.endswith((".py", "emscripten.so")),
        )
        if is_module and path not in used:
            put("rest", path, content)
            inside = path.removeprefix(PACKAGES).removeprefix(STANDARD).partition(".")[0]
            waiting.append(inside.removesuffix("/__init__").strip("/").replace("/", "."))
        elif not path.endswith(".py"):
            put(pack, path, content)
        elif pack == "libraries":
            put(pack, f"{path}c", bytecode(content, path, 2))
        else:  # The engine reads the source of rules, and a rule's docstring is its description.
            put(pack, path, content)
            put(pack, cache_from_source(path), bytecode(content, path, 0))
    put("dicewright", "/lib/waiting.txt", "\n".join(sorted(waiting)).encode())


sys.dont_write_bytecode = True
make_flint_lazy()
tour()
loaded = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
sort_files({path.replace(ZIPPED, STANDARD) for path in loaded})
