"""What `sr build` did, or why it did nothing."""

from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.building.build import Build, Unfinished, UnreadUse
from settled_reach_cli.building.folder import MANIFEST, Changes
from settled_reach_cli.lint.runner import Report
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.features import FEATURES, counted
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.lint import finding_json, print_findings
from settled_reach_cli.output.prove import print_story_findings, story_finding_json
from settled_reach_cli.output.terminal import Printer, ShownPath

_SHOWN = 10  # promises, and unwritten lines


class Outcome(NamedTuple):
    folder: Path
    is_check: bool
    is_draft: bool
    errors: Report
    uses: list[UnreadUse]
    unfinished: Unfinished
    build: Build | None  # None: it was refused
    changes: Changes | None

    @property
    def status(self) -> str:
        if self.errors.problems:
            return "errors"
        if not self.changes:
            return "unfinished" if self.unfinished else "unread_features"
        if not (self.changes.write or self.changes.remove):
            return "up_to_date"
        return "out_of_date" if self.is_check else "built"

    @property
    def failed(self) -> bool:
        return self.status not in ("built", "up_to_date")

    def action_on(self, use: UnreadUse) -> str | None:
        if not self.build:
            return None
        return "omitted" if use.left_out else "stripped"


def outcome_json(outcome: Outcome) -> dict[str, object]:
    build, changes = outcome.build, outcome.changes
    return {
        "status": outcome.status,
        "folder": str(outcome.folder),
        "lines": build and build.lines,
        "facts": build and build.facts,
        "cases": build and build.cases,
        "translated": build.translated if build else {},
        "draft": outcome.is_draft,
        "promises": {proof.promise.id: proof.verdict for proof in outcome.unfinished.promises},
        "checks": [story_finding_json(outcome.errors.analysis, each) for each in outcome.unfinished.checks.findings],
        "unwritten": [line.id for line in outcome.unfinished.unwritten],
        "files": sorted(build.files) if build else [],
        "changed": [name for name in changes.write if name != MANIFEST] if changes else [],
        "removed": changes.remove if changes else [],
        "unread": [
            {"id": use.user.id, "path": use.origin.path, "features": use.features, "action": outcome.action_on(use)}
            for use in outcome.uses
        ],
        "findings": [finding_json(each) for each in outcome.errors.findings()],
    }


def print_outcome(out: Printer, outcome: Outcome, shown_path: ShownPath) -> None:
    build, changes, folder = outcome.build, outcome.changes, outcome.folder
    if outcome.errors.problems:
        print_findings(out, outcome.errors, shown_path)
        out.line(("Nothing was written.", "bold red"), " Mend the errors, and build again.")
        return
    if outcome.status == "unread_features":
        _print_refusal(out, outcome.uses)
        return
    if build:
        _print_uses(out, outcome, shown_path)
    _print_unfinished(out, outcome, shown_path)
    if not (build and changes):
        out.line(("Nothing was written.", "bold red"), " Mend these, or give `--draft` to build it anyway.")
        return
    for language, count in build.translated.items():
        rest = f" Missing or stale: {build.lines - count:,}." if count < build.lines else ""
        out.line((f"{language}: ", "bold"), f"{plural(count, 'line')} translated.{rest}")
    counts = [plural(build.lines, "line"), plural(build.facts, "fact")]
    held = listing(counts if build.cases is None else [*counts, plural(build.cases, "case")])
    if outcome.status == "up_to_date":
        out.line((f"{folder} is up to date", "green"), f", with {held}.")
    elif outcome.is_check:
        out.table([*(("would write", name) for name in changes.write), *(("would remove", n) for n in changes.remove)])
        out.line((f"{folder} is out of date.", "bold red"), " Build it again, without `--check`.")
    else:
        out.table(("removed", name) for name in changes.remove)
        written = plural(len(changes.write.keys() - {MANIFEST}), "file")
        out.line((f"Built {'a draft of ' * outcome.is_draft}{held} into {folder}.", "green"), f" {written} changed.")


def _print_unfinished(out: Printer, outcome: Outcome, shown_path: ShownPath) -> None:
    label = ("warning: ", "bold yellow") if outcome.is_draft else ("error: ", "bold red")
    promises, unwritten, checks = outcome.unfinished

    def place(origin: Origin) -> tuple[str, str]:
        return f"{shown_path(origin.path)}:{position_of(outcome.errors.project, origin)[0]}: ", "bold"

    without = " without the features that the game does not read" if outcome.uses else ""
    print_story_findings(out, outcome.errors.analysis, checks.folded(), shown_path)
    if checks.findings and without:
        out.line(f"That is what the story checks find{without}.")
    for proof in promises[:_SHOWN]:
        what = f"The promise {proof.promise.id} is {proof.verdict} for the {proof.character}{without}."
        out.line(place(proof.promise.origin), label, what)
        out.line(proof.reason, indent=2)
        out.line(("help: ", "cyan"), proof.note or proof.help, indent=2)
    if len(promises) > _SHOWN:
        out.line(f"And {plural(len(promises) - _SHOWN, 'more promise')}. `--format json` lists them all.")
    for line in unwritten[:_SHOWN]:
        out.line(place(line.origin), label, f"{line.id} is not written yet.")
    if len(unwritten) > _SHOWN:
        out.line(f"And {plural(len(unwritten) - _SHOWN, 'more line')}. `sr lint --select unwritten` lists them all.")


def _print_refusal(out: Printer, uses: list[UnreadUse]) -> None:
    for name, feature in FEATURES.items():
        if ids := [use.user.id for use in uses if name in use.features]:
            out.line((name, "bold"), f", in {plural(len(ids), feature.noun)}: {listing(ids, most=3)}")
            out.dim(f"A game without it {feature.without}.", indent=2)
    users = f"{counted(use.user for use in uses)} {'uses' if len(uses) == 1 else 'use'}"
    out.line(("Nothing was written: ", "bold red"), f"{users} features that the game does not read.")
    out.help(
        "`--unread strip` drops the keys, and `--unread omit` also leaves out the lines that had them. If the game has "
        "a feature, add it to `game: reads` in sr.yaml. `sr lint --select not-in-game` shows each use."
    )


def _print_uses(out: Printer, outcome: Outcome, shown_path: ShownPath) -> None:
    for path, uses in grouped(outcome.uses, lambda use: use.origin.path).items():
        out.line((shown_path(path), "bold"))
        out.table((outcome.action_on(use) or "", use.user.id, ", ".join(use.features)) for use in uses)
    if outcome.uses:
        omitted = sum(use.left_out for use in outcome.uses)
        stripped = len(outcome.uses) - omitted
        out.line(f"For features that the game does not read: {plural(omitted, 'line')} omitted, {stripped:,} stripped.")
