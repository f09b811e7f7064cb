"""Claims, each held or not, with the true figures."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from dicewright.basics.errors import DicewrightError
from dicewright.basics.text import counted
from dicewright.report import export_rows
from dicewright.report.blocks import Block, Cell, Heading, Table, figure_cell
from dicewright.report.caveats import all_conditions, shared_conditions
from dicewright.report.json_results import document, figure_json, named
from dicewright.report.reports import ChartKind, Report
from dicewright.report.sweep_report import INTERVALS
from dicewright.study.claims import Finding, Reading, Verdict
from dicewright.study.figures import Figure

_MOST_ROWS = 24


class ClaimsReport(Report):
    """`held` is whether every claim holds. Each of `verdicts` has `says`, `held` and `findings`."""

    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self.verdicts = verdicts
        self.held = all(verdict.held for verdict in verdicts)
        self.results = [reading.result for verdict in verdicts for _, reading in _readings(verdict)]

    def blocks(self, exact: bool = False) -> Iterator[Block]:
        for source, verdicts in groupby(self.verdicts, key=lambda verdict: verdict.source):
            if source:
                yield Heading(source)
            for verdict in verdicts:
                yield Heading(f"{'Held' if verdict.held else 'NOT HELD'}: {verdict.says}")
                yield "\n".join(f"- {line}" for line in _lines(verdict, exact))
        failed = [verdict for verdict in self.verdicts if not verdict.held]
        count = len(self.verdicts)
        yield Heading(f"{count - len(failed):,} of {counted(count, 'claim')} held" + ". Not held:" * bool(failed))
        if failed:
            yield "\n".join(f"- {verdict.says}" for verdict in failed)

    def table(self) -> Table:
        sourced = any(verdict.source for verdict in self.verdicts)
        return export_rows.rectangle(
            [
                *[("source", Cell(verdict.source))] * sourced,
                ("claim", Cell(verdict.says)),
                ("held", Cell(str(verdict.held).lower())),
                ("case", Cell(finding.label)),
                ("measure", Cell(finding.what)),
                *export_rows.figure_cells("figure", finding.figure),
                ("wanted", Cell(" and ".join(filter(None, [finding.wanted, _order(verdict)])))),
                ("case held", Cell(str(finding.held and verdict.in_order).lower())),
                *export_rows.conditions_cell(_conditions(finding)),
            ]
            for verdict in self.verdicts
            for finding in verdict.findings
        )

    def json(self) -> dict[str, Any]:
        results = (
            {"claim": verdict.says, "source": verdict.source, "held": verdict.held}
            | ({"order": verdict.order, "in_order": verdict.in_order} if verdict.order else {})
            | {"cases": list(map(_finding_json, verdict.findings))}
            for verdict in self.verdicts
        )
        return document(results) | {"held": self.held}

    def _chart(self, kind: ChartKind | None) -> dict[str, Any]:
        raise DicewrightError("claims have no chart", hint="draw a claim's figures with a sweep or a comparison")


def _readings(verdict: Verdict) -> list[tuple[str, Reading]]:
    return [
        (name or finding.label or reading.what, reading)
        for finding in verdict.findings
        for name, reading in finding.readings.items()
    ]


def _order(verdict: Verdict) -> str:
    return (verdict.order or "").replace("_", " ").replace("same", "the same")


def _lines(verdict: Verdict, exact: bool) -> Iterator[str]:
    def text(figure: Figure) -> str:
        return figure_cell(figure, exact=exact, places=3).text

    findings = verdict.findings
    if len(findings) > _MOST_ROWS and not exact and verdict.in_order:
        findings = sorted(findings, key=lambda finding: finding.held)[:_MOST_ROWS]
    for finding in findings:
        parts = ", ".join(f"{name} {text(reading.figure)}" for name, reading in finding.readings.items() if name)
        yield (
            f"{finding.label}: " * bool(finding.label)
            + f"{finding.what} is {text(finding.figure)}"
            + f" ({parts})" * bool(parts)
            + f"; {'wanted' if finding.held else 'but WANTED'} {finding.wanted}" * bool(finding.wanted)
        )
    if rest := len(verdict.findings) - len(findings):
        yield f"And {counted(rest, 'more case')}, which --exact shows."
    if verdict.order:
        yield f"The figures are {'' if verdict.in_order else 'NOT '}{_order(verdict)}."
    labels, readings = zip(*_readings(verdict), strict=True)
    yield from shared_conditions([reading.result for reading in readings], labels)
    yield from [INTERVALS] * any(reading.figure.interval for reading in readings)
    yield from dict.fromkeys(note for reading in readings for note in reading.notes)


def _conditions(finding: Finding) -> list[str]:
    readings = finding.readings.values()
    return list(dict.fromkeys(line for r in readings for line in (*all_conditions(r.result), *r.notes)))


def _finding_json(finding: Finding) -> dict[str, Any]:
    readings = [
        {"name": reading.result.name, "parameters": named(reading.result.parameters)}
        | ({"let": name} if name else {})
        | {"measure": reading.what, "figure": figure_json(reading.figure)}
        | ({"interval": list(map(float, reading.figure.interval))} if reading.figure.interval else {})
        for name, reading in finding.readings.items()
    ]
    return {
        "label": finding.label,
        "measure": finding.what,
        "figure": figure_json(finding.figure),
        "wanted": finding.wanted,
        "held": finding.held,
        "conditions": _conditions(finding),
        "from": readings,
    }
