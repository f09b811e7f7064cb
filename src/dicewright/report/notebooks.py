"""A report as a notebook wants it: a DataFrame, and a chart that shows itself."""

from collections.abc import Collection
from html import escape
from typing import Any

from dicewright.basics.errors import DicewrightError
from dicewright.report.blocks import Cell, Table
from dicewright.report.chart_files import as_html, as_png, as_svg, can_draw_pictures
from dicewright.report.exports import full_decimal


class Chart:
    """Shows as a picture in Jupyter. `spec` is its Vega-Lite specification."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec

    def _repr_svg_(self) -> str | None:
        return as_svg(self.spec) if can_draw_pictures() else None

    def _repr_png_(self) -> bytes | None:
        """For viewers that will not show an untrusted notebook's SVG."""
        return as_png(self.spec, scale=1) if can_draw_pictures() else None

    def _repr_html_(self) -> str | None:
        """Without a picture, the chart's page stands in, in a frame that keeps its script to itself."""
        if can_draw_pictures():
            return None
        return f'<iframe srcdoc="{escape(as_html(self.spec))}" style="width: 100%; height: 32em; border: 0"></iframe>'

    def __repr__(self) -> str:
        return f"<chart: {' '.join(self.spec['title']['text'])}>"


def frame_of(table: Table, names: list[str], labels: Collection[str]) -> Any:
    """Whole numbers stay so in the columns that are `labels`; every other number is a float."""
    try:
        import pandas
    except ImportError:
        raise DicewrightError("to_frame() needs pandas", hint="run: python -m pip install pandas") from None
    columns = [_column([row[at] for row in table.rows], name in labels) for at, name in enumerate(table.columns)]
    return pandas.DataFrame(dict(zip(names, columns, strict=True)))


def _column(cells: list[Cell], labels: bool) -> list[Any]:
    if labels and all(cell.number and cell.number[0] % cell.number[1] == 0 for cell in cells):
        return [cell.number[0] // cell.number[1] for cell in cells if cell.number]
    return [float(full_decimal(*cell.number)) if cell.number else cell.text or None for cell in cells]
