"""The report of `odds` and `solve`: every outcome of each result."""

from collections.abc import Iterator, Sequence
from typing import Any

from dicewright.report.blocks import Block, Cell, Table
from dicewright.report.odds_tables import odds_blocks
from dicewright.report.reports import ChartKind, Report
from dicewright.study.questions import NO_OUTPUTS, Result


class OddsReport(Report):
    def __init__(self, results: Sequence[Result], *, joint: bool = False) -> None:
        self.results, self._joint = results, joint

    @property
    def notes(self) -> list[str]:
        return super().notes if self.results else [NO_OUTPUTS]

    def blocks(self, exact: bool = False) -> Iterator[Block]:
        for result in self.results:
            if result.best:
                from dicewright.report.best_play import solve_blocks

                yield from solve_blocks(result, joint=self._joint, exact=exact)
            else:
                yield from odds_blocks(result, joint=self._joint, exact=exact)

    def table(self) -> Table:
        from dicewright.report import flat

        first = self.results[0].parameters if self.results else {}
        varying = [name for name in first if any(result.parameters[name] != first[name] for result in self.results)]
        named = len(self.results) > 1 and not varying
        return flat.rectangle(
            row
            for result in self.results
            for row in flat.outcome_rows(
                result, [*[("name", Cell(result.name))] * named, *flat.setting_cells(result.parameters, varying)]
            )
        )

    def _chart(self, kind: ChartKind | None) -> dict[str, Any]:
        from dicewright.report.charts import results_chart

        return results_chart(self.results, kind or "bars")
