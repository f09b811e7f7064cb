"""Fetch the scripts that draw charts in a browser, as their makers built them, into src/dicewright/report/vega.

    python .ci/update_vega.py

Keep the versions to those inside vl-convert, so that a page and a PNG show the same chart.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

VERSIONS = {"vega": "6.2.0", "vega-lite": "6.4.1", "vega-embed": "7.0.2"}
FOLDER = Path(__file__).resolve().parents[1] / "src" / "dicewright" / "report" / "vega"

if __name__ == "__main__":
    packages = [f"{name}@{version}" for name, version in VERSIONS.items()]
    with tempfile.TemporaryDirectory() as temporary:
        subprocess.run(
            [shutil.which("npm"), "install", "--ignore-scripts", "--prefix", temporary, *packages], check=True
        )
        modules, owners = Path(temporary, "node_modules"), {}
        for name in VERSIONS:
            shutil.copyfile(modules / name / "build" / f"{name}.min.js", FOLDER / f"{name}.min.js")
        for path in sorted(modules.glob("*/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*")):
            owners.setdefault(path.read_text(encoding="utf-8").strip(), []).append(path.parent.name)
    heading = f"Unchanged builds of {', '.join(packages)}. Their licences follow, with those of what they depend on.\n"
    texts = (f"\n===== {', '.join(names)}\n\n{text}\n" for text, names in owners.items())
    (FOLDER / "licences.txt").write_bytes((heading + "".join(texts)).encode())
