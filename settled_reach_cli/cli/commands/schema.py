from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import Printer


@shows_result
def command(
    force: options.ForceOption = False,
    project: options.ProjectOption = None,
) -> Result:
    """Write the schemas with this project's vocabulary, so that an editor agrees with lint."""
    from settled_reach_cli.editing.replacing import SCHEMA, check_replaceable
    from settled_reach_cli.editing.scaffolding import schema_files
    from settled_reach_cli.editing.writing import write_all

    session = open_session(project, or_sample=False, quiet=True)
    if any(each.place.path == CONFIG_FILE for each in session.project.unread):
        raise SrError("sr.yaml has an error, so its vocabulary is not known.", "`sr lint` says what to mend.")
    files = schema_files(session.project.config, session.project.attributes)
    for path in files:
        check_replaceable(session.root / path, SCHEMA, force)
    write_all({session.root / path: data for path, data in files.items()})

    def show(out: Printer) -> None:
        for path in sorted(files):
            out.line(f"Wrote {session.shown_path(path)}")

    return Result(session, json=lambda: {"written": sorted(files)}, text=show)
