"""Fetches what the browser runs Python with, by pinned versions and hashes, and keeps it in the user's cache."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from dicewright.basics import progress
from dicewright.basics.errors import DicewrightError
from dicewright.web.site.folders import draft_beside

TOOLS = Path(__file__).with_name("tools")

_WHEELS_FOR = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary", ":all:"]
_NEEDS = "the first build downloads from the npm registry and PyPI; later ones need no network"
_LEAST_NODE = 20
_KEPT_VERSIONS = 3


def digest(parts: Iterable[bytes]) -> str:
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()[:16]


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        hint = f"install Node.js {_LEAST_NODE} or later, which comes with npm; {_NEEDS}"
        raise DicewrightError(f"building the site needs {name}, which is not on the PATH", hint=hint)
    return found


def run(command: list[str | Path], folder: Path, failure: str, hint: str, seconds: int = 900) -> str:
    """What the command printed. If it fails, the error ends with the last of its complaints."""
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise DicewrightError(f"{failure}: it was stopped after {seconds} s", hint=hint) from None
    if done.returncode:
        # Node quotes the line that threw, which in Pyodide is a megabyte long.
        lines = [
            line.strip()[:200] for line in done.stderr.decode(errors="replace").splitlines() if 0 < len(line) < 2000
        ]
        telling = [line for line in lines if re.search("error|hash", line, re.I) and "complete log" not in line]
        raise DicewrightError(f"{failure}: {'; '.join((telling or lines)[-3:])}", hint=hint)
    return done.stdout.decode()


def cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(home, "dicewright")


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """A folder of the cache, which `make` fills if it is not there. One that is there is always whole."""
    folder = cache_folder() / "site" / f"{kind}-{key}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with draft_beside(folder) as draft:
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():  # If it does, another build has just made the same.
                    raise
    with suppress(OSError):
        os.utime(folder)
        for old in sorted(folder.parent.glob(f"{kind}-*"), key=os.path.getmtime)[:-_KEPT_VERSIONS]:
            shutil.rmtree(old.rename(old.with_name(f".{old.name}")))
    return folder


def fetch_runtime() -> Path:
    """A folder with `node_modules`, the wheels unpacked in `libraries`, and the bundled scripts in `bundled`."""
    version = run([program("node"), "--version"], TOOLS, "Node.js does not run", "install it again").strip()
    if int(version.lstrip("v").partition(".")[0]) < _LEAST_NODE:
        raise DicewrightError(f"Node.js {version} is too old to build the site", hint=f"install {_LEAST_NODE} or later")
    return cached("runtime", digest(path.read_bytes() for path in _tools()), _fetch)


def _tools() -> list[Path]:
    return sorted(path for path in TOOLS.iterdir() if path.is_file())


def _fetch(folder: Path) -> None:
    for path in _tools():
        shutil.copyfile(path, folder / path.name)
    progress.tell("downloads", 0, 2)
    npm: list[str | Path] = [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    run(npm, folder, "npm could not fetch Pyodide and the editor", f"check the network: {_NEEDS}")
    progress.tell("downloads", 1, 2)
    pip: list[str | Path] = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--no-deps"]
    pip += ["--require-hashes", "-r", "wheels.txt", "--dest", "wheels", *_WHEELS_FOR]
    run(pip, folder, "pip could not fetch the libraries", f"check that this Python has pip, and the network: {_NEEDS}")
    for wheel in (folder / "wheels").iterdir():
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder / "libraries")
    shutil.rmtree(folder / "wheels")
    run([program("node"), "bundle.js"], folder, "the scripts could not be bundled", "please report this")
