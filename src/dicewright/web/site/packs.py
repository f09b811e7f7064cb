"""Python for the browser, in a few compressed packs. A static host may not compress, and is slow with many files.

A pack is gzip over a line of JSON with paths and sizes, and then those files end to end. tools/boot.js reads it.
"""

import gzip
import json
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import dicewright
from dicewright.basics import progress
from dicewright.web.site.runtime import cached, digest, program, run

_PACKAGE = Path(dicewright.__file__).parent
_NOT_IN_BROWSER = {"cli", "web", "vega", "__main__.py", "__pycache__"}


def pack(files: Mapping[str, bytes]) -> bytes:
    index = json.dumps([[path, len(content)] for path, content in files.items()])
    return gzip.compress(b"".join([index.encode(), b"\n", *files.values()]), mtime=0)


def files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def python_packs(runtime: Path) -> dict[str, bytes]:
    """`interpreter`; the `libraries` that ordinary requests use and `dicewright`, as bytecode; and the `rest`."""
    own = {name: content for name, content in files_in(_PACKAGE).items() if not _NOT_IN_BROWSER & {*name.split("/")}}
    key = digest([runtime.name.encode(), Path(__file__).read_bytes(), *map(str.encode, own), *own.values()])
    return files_in(cached("packs", key, partial(_compile, runtime, own)))


def _compile(runtime: Path, own: Mapping[str, bytes], folder: Path) -> None:
    """Only Pyodide's own Python can make bytecode for it, or tell which modules a request loads."""
    progress.tell("packs", 0, 4)
    work = folder / "work"
    shutil.copytree(runtime / "libraries", work / "site-packages", ignore=shutil.ignore_patterns("*.dist-info"))
    for name, content in own.items():
        path = work / "site-packages" / "dicewright" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    run([program("node"), "compile.js", work], runtime, "Dicewright does not start in Pyodide", "please report this")
    for done, name in enumerate(("libraries", "dicewright", "rest"), 1):
        progress.tell("packs", done, 4)
        (folder / name).write_bytes(pack({f"/{path}": content for path, content in files_in(work / name).items()}))
    interpreter = (runtime / "node_modules" / "pyodide" / "pyodide.asm.wasm").read_bytes()
    (folder / "interpreter").write_bytes(gzip.compress(interpreter, mtime=0))
    shutil.rmtree(work)
