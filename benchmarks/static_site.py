"""The static site in Chromium: what it downloads, how soon it answers, and how fast it then works.

    python benchmarks/static_site.py [--runs 5] [RULES]

Each figure has its baseline in the same run. RULES is a file of cases, each of which starts at a line `# --- NAME`; the
default is real_dicewright.py. It exits with 1 if a target is missed.
"""

import argparse
import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median
from urllib.parse import urlencode

import psutil
from playwright.sync_api import sync_playwright
from real import sections

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from web.hosting import CHROMIUM_FLAGS, hosting  # noqa: E402

from dicewright.web.site.building import build_site  # noqa: E402
from dicewright.web.site.packs import files_in, pack  # noqa: E402
from dicewright.web.site.runtime import fetch_runtime  # noqa: E402

MOST_BYTES, MOST_START, MOST_SLOWER = 15_000_000, 1.3, 3
NOISE_FLOOR = 0.01

# Pyodide as it comes, in a worker, with flint's files put straight in place: the quickest way to install them.
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const unzipped = (got) => new Response(got.body.pipeThrough(new DecompressionStream("gzip"))).bytes();
const files = fetch("flint.pack").then(unzipped);
const [pyodide, bytes] = await Promise.all([loadPyodide(), files]);
let at = bytes.indexOf(10) + 1;
for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
  pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  pyodide.FS.writeFile(path, bytes.subarray(at, (at += size)), { canOwn: true });
}
pyodide.runPython("import flint");
postMessage("done");
"""
BARE_PAGE = (
    """<script>new Worker("bare.js", { type: "module" }).onmessage = () => (window.done = performance.now())</script>"""
)
ON_FIRST_CHART = """new MutationObserver(() => {
  if (document.querySelector("#chart svg")) window.done ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""

# The same text times a case in both places, as typed Python whose result is the seconds and the answer.
TIMED = """
import hashlib, linecache, sys, time, types
from dicewright import mechanic
def timed(imports, source, name):
    module = sys.modules[name] = types.ModuleType(name)
    linecache.cache[name + ".py"] = (len(source), None, source.splitlines(keepends=True), name + ".py")
    exec(imports, vars(module))
    code, start = compile(source, name + ".py", "exec"), time.process_time()
    exec(code, vars(module))
    case = getattr(module, name)
    result = case.odds() if hasattr(case, "odds") else case()
    len(result)
    seconds = time.process_time() - start
    sys.set_int_max_str_digits(0)
    return f"{{seconds}} {{hashlib.sha256(repr(sorted(map(repr, result.items()))).encode()).hexdigest()}}"
{warm_up}
found = timed({imports!r}, {source!r}, {name!r})
report = mechanic(lambda: found)
"""
WARM_UP = """timed("from dicewright import *", '''@mechanic
def warm():
    total = 0
    while total < 3:
        total += roll(2 * d(2)).max()
    return total''', "warm")"""


def write_bare_pyodide(folder: Path) -> None:
    runtime = fetch_runtime()
    shutil.copytree(runtime / "node_modules" / "pyodide", folder)
    flint = {name: data for name, data in files_in(runtime / "libraries").items() if re.match(r"(python_)?flint", name)}
    (folder / "flint.pack").write_bytes(pack({f"/lib/python3.14/site-packages/{n}": d for n, d in flint.items()}))
    (folder / "bare.js").write_text(BARE_WORKER)
    (folder / "index.html").write_text(BARE_PAGE)


def browser_seconds() -> float:
    """The CPU time of every process that this one has started, and that still runs."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def first_visit(browser, address: str, folder: Path) -> tuple[float, float, int]:
    """The seconds and CPU seconds until the page is done, and the compressed bytes that it had asked for."""
    with browser.new_context(service_workers="block") as context:
        page, asked = context.new_page(), set()
        context.on("request", lambda request: asked.add(request.url))
        page.add_init_script(ON_FIRST_CHART)
        before = browser_seconds()
        page.goto(address)
        while not (done := page.evaluate("window.done")):
            page.wait_for_timeout(100)
        used = browser_seconds() - before
        names = [url.removeprefix(address) or "index.html" for url in asked if url.startswith(address)]
    contents = [(folder / name).read_bytes() for name in names if (folder / name).is_file()]
    return done / 1000, used, sum(min(len(content), len(gzip.compress(content))) for content in contents)


def cases(path: Path) -> dict[str, str]:
    imports, sources = sections(path)
    return {
        name: TIMED.format(warm_up=WARM_UP, imports=imports, source=source, name=name)
        for name, source in sources.items()
    }


def natively(program: str) -> str:
    try:
        command = [sys.executable, "-c", f"{program}\nprint(found)"]
        return subprocess.run(command, capture_output=True, text=True, timeout=30).stdout.strip()
    except subprocess.TimeoutExpired:
        return ""


def in_the_page(page, program: str) -> list:
    """A browser has no CPU clock, so on a busy machine the time is scaled by the share of a core that it got."""
    asking = """async (python) => {
        const own = (name) => import(new URL(name, document.querySelector("script[type=module]").src));
        (await own("trust.js")).trust(python);
        return (await own("requests.js")).ask("roll", { python, seed: 1 }).then((got) => got.plays[0].result, () => "");
    }"""
    began, before = time.monotonic(), browser_seconds()
    found = page.evaluate(asking, program).split()
    share = min(1, (browser_seconds() - before) / (time.monotonic() - began))
    return found and [share * float(found[0]), found[1]]


def working_speed(browser, address: str, rules: Path) -> float | None:
    """Each case runs once in each place. A time under 10 ms counts as 10 ms."""
    page, ratios, everything = browser.new_page(), [], cases(rules)
    page.goto(f"{address}#{urlencode({'v': 1, 'source': 'notation', 'notation': ''})}")
    page.locator("#offline").wait_for(timeout=300_000)
    print(f"\n{'case':16}{'CPython':>12}{'the page':>12}")
    for name, program in everything.items():
        native = natively(program).split()
        here = in_the_page(page, program) if native else []
        if not here or here[1] != native[1]:
            print(f"{name:16}  {'a different answer' if here else 'no answer in the page' if native else 'no answer'}")
            ratios += [float("inf")] * bool(native)
            continue
        ratios.append(max(here[0], NOISE_FLOOR) / max(float(native[0]), NOISE_FLOOR))
        print(f"{name:16}{float(native[0]) * 1e3:9.0f} ms{here[0] * 1e3:9.0f} ms{ratios[-1]:7.1f}x", flush=True)
    print(f"{len(ratios)} of {len(everything)} cases")
    return geometric_mean(ratios) if ratios else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rules", nargs="?", type=Path, default=Path(__file__).with_name("real_dicewright.py"))
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, hosting(name) as host, sync_playwright() as playwright:
        folder = Path(name)
        build_site(str(folder / "site"), [], 120)
        write_bare_pyodide(folder / "bare")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        turns = [
            [first_visit(browser, f"{host.address}{part}/", folder / part) for part in ("site", "bare")]
            for _ in range(given.runs)
        ]
        sides = (map(median, zip(*side, strict=True)) for side in zip(*turns, strict=True))
        (ours, cpu, size), (bare, bare_cpu, bare_size) = sides
        print(f"Before the first result: {size / 1e6:.2f} MB compressed; Pyodide and flint, {bare_size / 1e6:.2f} MB")
        print(f"First result and chart: {ours:.2f} s; Pyodide and `import flint`, {bare:.2f} s: {ours / bare:.2f}x")
        print(f"The same in CPU time: {cpu:.2f} s and {bare_cpu:.2f} s: {cpu / bare_cpu:.2f}x")
        print("Each run:", json.dumps([[round(seconds, 2) for seconds, *_ in turn] for turn in turns]), flush=True)
        slower = working_speed(browser, f"{host.address}site/", given.rules) if given.rules.exists() else None
    print(f"Working, by geometric mean: {slower:.2f}x CPython's time" if slower else f"No cases ran: {given.rules}")
    return int(size > MOST_BYTES or ours / bare > MOST_START or (slower or 0) > MOST_SLOWER)


if __name__ == "__main__":
    sys.exit(main())
