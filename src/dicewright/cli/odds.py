"""`dicewright odds` and `dicewright solve`."""

from dicewright.cli import options as o
from dicewright.cli.output import emit, examples, note, screen
from dicewright.cli.watch import watched
from dicewright.errors import DicewrightError
from dicewright.report.odds_tables import odds_blocks
from dicewright.report.terminal import Screen, as_text
from dicewright.study.questions import Result, answer


@examples(
    "dicewright odds 4d6kh3",
    'dicewright odds total_effect.check advantage=1 --show "total >= 13"',
    "dicewright odds real3d.check skill=12 --where in_control --show margin",
    "dicewright odds echelon_pool.check tier=heroic --joint --exact",
)
def odds(
    words: o.Words,
    show: o.Show = None,
    where: o.Where = None,
    choose: o.Choose = None,
    joint: o.Joint = False,
    exact: o.Exact = False,
    depth: o.Depth = None,
    dialect: o.Dialect = None,
    samples: o.Samples = None,
    seed: o.Seed = None,
    sheet: o.SheetFile = None,
    talent: o.Talents = None,
    skill: o.Skills = None,
    format: o.Format = "table",
    timeout: o.Timeout = o.TIMEOUT,
) -> None:
    """The exact odds of every outcome."""
    question = o.question_of(words, dialect, choose, show, where=where, depth=depth, samples=samples, seed=seed)
    out = screen()
    with watched(timeout):
        results = answer(o.with_sheet(question, sheet, talent, skill))
        text = _render(results, format, out, joint, exact)
    note(text for result in results for text in result.notes)
    emit(text)


@examples(
    'dicewright solve total_effect.gambit --maximize "gain - cost"',
    "dicewright solve total_effect.duel --maximize won",
    'dicewright solve real3d.close_combat skill=11 foe_skill=9 least=0 most=6 --maximize "dealt - taken"',
)
def solve(
    words: o.Words,
    maximize: o.Maximize = None,
    minimize: o.Minimize = None,
    show: o.Show = None,
    where: o.Where = None,
    choose: o.Choose = None,
    joint: o.Joint = False,
    exact: o.Exact = False,
    depth: o.Depth = None,
    dialect: o.Dialect = None,
    samples: o.Samples = None,
    seed: o.Seed = None,
    sheet: o.SheetFile = None,
    talent: o.Talents = None,
    skill: o.Skills = None,
    format: o.Format = "table",
    timeout: o.Timeout = o.TIMEOUT,
) -> None:
    """The best way to play, what it gains, and the flaws in the design."""
    if (maximize is None) == (minimize is None):
        raise DicewrightError("solving needs one objective", hint="add either --maximize EXPR or --minimize EXPR")
    settings = {"where": where, "depth": depth, "samples": samples, "seed": seed}
    question = o.question_of(words, dialect, choose, show, maximize=maximize, minimize=minimize, **settings)
    out = screen()
    with watched(timeout):
        results = answer(o.with_sheet(question, sheet, talent, skill))
        text = _render(results, format, out, joint, exact)
    note(text for result in results for text in result.notes)
    emit(text)


def _render(results: list[Result], format: str, out: Screen, joint: bool, exact: bool) -> str:
    if format == "json":
        from dicewright.report.json_results import document, dump, result_json

        return dump(document(map(result_json, results)))
    if results and results[0].best:
        from dicewright.report.best_play import solve_blocks

        return as_text((block for result in results for block in solve_blocks(result, joint=joint, exact=exact)), out)
    return as_text((block for result in results for block in odds_blocks(result, joint=joint, exact=exact)), out)
