from pathlib import Path
from typing import Annotated

import typer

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
    engine: EngineOption = None,
    project: ProjectOption = None,
) -> None:
    """Write one web page, to open offline: findings, coverage, the graph, and every line with its verdict."""
    from settled_reach_cli.analysis.proving.verdicts import Verdicts
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.editing.atomic_write import write_whole
    from settled_reach_cli.lint.runner import lint
    from settled_reach_cli.output.report.html import report_page
    from settled_reach_cli.output.terminal import working

    if output.suffix.lower() in YAML_ENDINGS:
        raise SrError(f"The report is a web page, and {output} is a name for content.", "Try `-o report.html`.")
    session = open_session(project)
    heading = title or ("The sample story" if session.is_sample else session.root.resolve().name)
    with working("Checking") as progress:
        report = lint(session.project, profile_of(engine))
        progress.update("Proving every line")
        page = report_page(heading, report, Verdicts(report.survey), [*session.notes, *report.notes])
    write_whole(output, page.encode(errors="backslashreplace"))
    session.note(f"Wrote {output}. Open it in a browser.")
