from enum import StrEnum
from itertools import permutations
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import Session, open_session
from settled_reach_cli.model.config import PROFILES, Profile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import did_you_mean, shown
from settled_reach_cli.output.terminal import working

_PAIRS = ["..".join(pair) for pair in permutations(PROFILES, 2)]
_ENGINES = [*PROFILES, *_PAIRS]


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


@shows_result
def command(
    base: Annotated[
        str | None,
        options.argument(
            "[REV]", "A git revision, or the folder of another copy. The default is HEAD, the latest commit."
        ),
    ] = None,
    engine: Annotated[
        str | None,
        options.value(
            "PROFILE[..PROFILE]",
            "One profile for both sides, or two: `current..shipped` shows what players would really get.",
            lambda: _ENGINES,
        ),
    ] = None,
    everything: Annotated[bool, options.flag("--all", "In text, do not cut long lists short.")] = False,
    output_format: Annotated[
        DiffFormat, typer.Option("--format", help="markdown suits a pull request.")
    ] = DiffFormat.TEXT,
    project: options.ProjectOption = None,
) -> Result:
    """See what a change does to promises, verdicts, odds, translations and recordings."""
    from settled_reach_cli.analysis.diff.compare import Changes
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.lint.new_checks import new_checks
    from settled_reach_cli.lint.runner import reading_errors
    from settled_reach_cli.output.diff import changes_json, changes_markdown, limits_met, print_changes

    old_profile, new_profile = _profiles(engine)
    if base is None and old_profile == new_profile:
        base = "HEAD"
    session = open_session(project, or_sample=base is None, gate=True)
    earlier = session.project if base is None else _earlier(session, base)
    with working("Comparing") as progress:
        before, after = Verdicts(Analysis(earlier, old_profile)), Verdicts(Analysis(session.project, new_profile))
        changes = Changes(before, after, reading_errors(session.project))
        changes.new_checks = list(new_checks(changes, progress.update))
    if old_profile == new_profile:  # with two, what is stripped is the answer itself
        session.note_stripping(changes.after.analysis.profile)
    session.note(*limits_met(changes))
    return Result(
        session,
        json=lambda: changes_json(changes, base),
        text=lambda out: print_changes(out, changes, base, session.shown_path, everything),
        document=lambda _: changes_markdown(changes, base, session.shown_path, session.notes),
        passed=not changes.fails,
    )


def _profiles(engine: str | None) -> tuple[Profile | None, Profile | None]:
    """Return the old side's profile and the new side's. None leaves a side with the one in its own sr.yaml."""
    if engine is None:
        return None, None
    names = engine.split("..")
    if len(names) > 2 or not all(name in PROFILES for name in names):
        cure = did_you_mean(engine, _ENGINES, f"Write {', '.join(PROFILES)}, or {_PAIRS[0]}.")
        raise SrError(f"--engine {shown(engine)} is neither a profile nor a pair of them.", cure)
    return PROFILES[names[0]], PROFILES[names[-1]]


def _earlier(session: Session, base: str) -> Project:
    from settled_reach_cli.lint.runner import reading_errors
    from settled_reach_cli.loading.config import is_production_file
    from settled_reach_cli.loading.git import load_other_version
    from settled_reach_cli.loading.loader import has_content

    with working(f"Reading {base}"):
        earlier = load_other_version(session.root, base)
    if not has_content(earlier):
        session.note(f"The project had no content at {base}, so every line is new.")
    elif not all(is_production_file(each.place.path, earlier.config) for each in reading_errors(earlier)):
        session.note(f"Something could not be read in {base}. Lines there that had errors count as dead.")
    return earlier
