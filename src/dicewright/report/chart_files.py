"""A chart as PNG, SVG or a page that needs no network."""

import json
import os
import re
import sys
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from dicewright.basics.errors import DicewrightError

ENDINGS = (".png", ".svg", ".html", ".htm")
VEGA = Path(__file__).with_name("vega")
_USE_HTML = "draw an .html chart, whose menu saves it as PNG or SVG"

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<script>{bundle}</script>
</head>
<body>
<div id="chart" role="img" aria-label="{title}"></div>
<script type="application/json" id="spec">{spec}</script>
<script>
const spec = JSON.parse(document.getElementById("spec").textContent);
const actions = {{export: true, source: false, compiled: false, editor: false}};
vegaEmbed("#chart", spec, {{renderer: "svg", actions}});
</script>
</body>
</html>
"""


def chart_ending(path: str | os.PathLike[str]) -> str:
    """The file's ending, if it is one that a chart can have here."""
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise DicewrightError(f"cannot tell how to draw {os.fspath(path)}", hint="end its name in .png, .svg or .html")
    if ending in (".png", ".svg"):
        _renderer()
    return ending


def render(spec: dict[str, Any], ending: str) -> bytes:
    if ending == ".png":
        return as_png(spec)
    return (as_svg(spec) if ending == ".svg" else as_html(spec)).encode()


def as_png(spec: dict[str, Any], scale: int = 2) -> bytes:
    return _renderer().svg_to_png(as_svg(spec), scale=scale)  # type: ignore[no-any-return]


def as_svg(spec: dict[str, Any]) -> str:
    return _renderer().vegalite_to_svg(spec, allowed_base_urls=[])  # type: ignore[no-any-return]


def can_draw_pictures() -> bool:
    try:
        return bool(_renderer())
    except DicewrightError:
        return False


def _renderer() -> Any:
    _check_memory_limits()
    try:
        import vl_convert
    except ImportError:
        raise DicewrightError(
            "PNG and SVG charts need vl-convert, which is not installed; Windows on ARM has no build of it",
            hint=f'{_USE_HTML}; or run: python -m pip install "vl-convert-python<2"',
        ) from None
    return vl_convert


def _check_memory_limits() -> None:
    """The renderer reserves memory that it never uses, and kills the whole process if it cannot have it."""
    if sys.platform == "linux":
        import resource

        needs = {resource.RLIMIT_AS: 100 * 10**9, resource.RLIMIT_DATA: 800 * 10**6}
        if any(0 <= resource.getrlimit(kind)[0] < least for kind, least in needs.items()):
            raise DicewrightError(
                "the chart renderer cannot start under this process's memory limit",
                hint=f"{_USE_HTML}; or lift the limit (ulimit -v or -d)",
            )


def as_html(spec: dict[str, Any]) -> str:
    title = escape(" ".join(spec["title"]["text"]))
    return _PAGE.format(title=title, bundle=script_bundle(), spec=json.dumps(spec).replace("<", "\\u003c"))


@cache
def script_bundle() -> str:
    """A script that defines `vega`, `vegaLite` and `vegaEmbed`."""
    scripts = ((VEGA / f"{name}.min.js").read_text(encoding="utf-8") for name in ("vega", "vega-lite", "vega-embed"))
    # It goes inside a page, where these would end its element or start a comment. We ship no source maps.
    script = re.sub(r"<(?=/script|!--)", r"\\x3c", "\n".join(scripts), flags=re.I)
    return re.sub(r"(?m)^//# sourceMappingURL=.*", "", script)
