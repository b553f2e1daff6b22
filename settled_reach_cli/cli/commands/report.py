from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.analysis.playtest.plan import PlayerKind
from settled_reach_cli.cli.options import EngineOption, ProjectOption, profile_of
from settled_reach_cli.model.config import YAML_ENDINGS
from settled_reach_cli.model.problems import SrError


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")] = Path(
        "report.html"
    ),
    title: Annotated[
        str | None, typer.Option(help="The page's heading. The default is the project folder's name.")
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Runs of the playtest. By default a few, and none in a large story."),
    ] = None,
    player: Annotated[PlayerKind, typer.Option(help="Who plays them, as in `sr playtest`.")] = PlayerKind.WANDERER,
    engine: EngineOption = None,
    project: ProjectOption = None,
) -> None:
    """Write one web page, to open offline: findings, coverage, the graph, every line, promises and a playtest."""
    from settled_reach_cli.analysis.proving.verdicts import Verdicts
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.editing.atomic_write import write_whole
    from settled_reach_cli.lint.runner import lint
    from settled_reach_cli.output.report.html import report_page
    from settled_reach_cli.output.report.playtest import short_playtest
    from settled_reach_cli.output.report.promises import promise_verdicts
    from settled_reach_cli.output.terminal import working

    if output.suffix.lower() in YAML_ENDINGS:
        raise SrError(f"The report is a web page, and {output} is a name for content.", "Try `-o report.html`.")
    session = open_session(project)
    heading = title or ("The sample story" if session.is_sample else session.root.resolve().name)
    with working("Checking") as progress:
        report = lint(session.project, profile_of(engine))
        promises = promise_verdicts(session.project, profile_of(engine), progress.update)
        test = short_playtest(report.survey, profile_of(engine), runs, player, progress.update)
        progress.update("Proving every line")
        page = report_page(heading, report, Verdicts(report.survey), [*session.notes, *report.notes], promises, test)
    write_whole(output, page.encode(errors="backslashreplace"))
    session.note(f"Wrote {output}. Open it in a browser.")
