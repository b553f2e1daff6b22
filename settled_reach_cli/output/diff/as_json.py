"""A comparison as JSON."""

from settled_reach_cli.analysis.diff.compare import Changes, NewCheck, PromiseChange, SilenceChange, VerdictChange
from settled_reach_cli.analysis.diff.edits import OtherChange
from settled_reach_cli.analysis.diff.odds import OddsChange
from settled_reach_cli.analysis.promises import PromiseVerdict
from settled_reach_cli.analysis.verdicts import Verdict
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project


def _verdict_change_json(project: Project, change: VerdictChange) -> dict[str, object]:
    return {
        "id": change.id,
        **({"character": change.character} if change.character else {}),
        "before": change.before,
        "after": change.after,
        "reason": change.reason,
        "help": change.help,
        "path": change.place.path,
        "line": position_of(project, change.place)[0],
    }


def _error_json(project: Project, error: Problem) -> dict[str, object]:
    place = {"path": error.place.path, "line": position_of(project, error.place)[0]}
    return {"rule": error.rule, "message": error.message, "help": error.help, **place}


def _check_json(project: Project, check: NewCheck) -> dict[str, object]:
    problem, found, also_lost = check
    return _error_json(project, problem) | {
        "severity": problem.severity,
        "id": found.item.id,
        "character": found.character,
        "lost": list(found.lost),
        "also_lost": also_lost,
        "witness": found.as_scenario(problem.rule),
    }


def _silences_json(silences: list[SilenceChange]) -> list[dict[str, str]]:
    return [
        {"npc": silence.npc, "name": silence.label, "relationship": relationship, "phase": phase}
        for silence in silences
        for relationship, phase in silence.cells
    ]


def _odds_json(change: OddsChange) -> dict[str, object]:
    probe = change.probe
    return {
        "state": {
            **probe._asdict(),
            "known_at": str(probe.known_at) if probe.known_at else None,
            "given": [str(gate) for gate in probe.given],
        },
        "lines": [{"id": name, "before": before, "after": after} for name, (before, after) in change.lines.items()],
    }


def _promise_json(change: PromiseChange) -> dict[str, object]:
    proof = change.proof
    return {
        "id": proof.promise.id,
        "character": proof.character,
        "before": change.before,
        "after": proof.verdict,
        "reason": proof.reason,
        "help": proof.help,
        "witness": proof.as_scenario(),
    }


def _other_json(change: OtherChange) -> dict[str, object]:
    found: dict[str, object] = {"kind": change.kind, "id": change.id, "keys": change.keys}
    if not change.keys:
        found["change"] = "added" if change.was is None else "removed"
    return found


def changes_json(changes: Changes, base: str | None) -> dict[str, object]:
    project, production = changes.after.project, changes.production
    return {
        "base": base,
        "engine": {"before": changes.before.analysis.profile.name, "after": changes.after.analysis.profile.name},
        "passed": not changes.fails,
        "errors": [_error_json(project, error) for error in changes.errors],
        "broken_promises": list(changes.promises_newly(PromiseVerdict.BROKEN)),
        "undecided_promises": list(changes.promises_newly(PromiseVerdict.UNDECIDED)),
        "promises": [_promise_json(change) for change in changes.promises],
        "new_checks": [_check_json(project, check) for check in changes.new_checks],
        "lost_sources": [each.fact.id for each in changes.lost_sources],
        "shortcuts": [
            {"id": each.line.id, "character": each.character, "no_longer_needs": each.no_longer_needs}
            for each in changes.shortcuts.found
        ],
        "shortcuts_complete": changes.shortcuts.complete,
        "other_changes": [_other_json(change) for change in changes.others],
        "added": changes.added,
        "removed": changes.removed,
        "reworded": changes.reworded,
        **{f"newly_{verdict}": [change.id for change in changes.newly(verdict)] for verdict in Verdict},
        "revived": [change.id for change in changes.revived],
        "edited": [{"id": name, "keys": keys} for name, keys in changes.edited.items()],
        "verdicts": [
            _verdict_change_json(project, change)
            for change in changes.verdict_changes
            if change.before or change.after == Verdict.DEAD
        ],
        "lost_to_character": [_verdict_change_json(project, change) for change in changes.narrowed],
        "gone_silent": _silences_json(changes.gone_silent),
        "no_longer_silent": _silences_json(changes.no_longer_silent),
        "odds": [_odds_json(change) for odds_changes in changes.odds.by_subject.values() for change in odds_changes],
        "odds_complete": changes.odds.complete,
        "not_compared": [each._asdict() for each in production.not_compared],
        "stale_translations": [
            {"language": each.language, "id": each.id, "reason": each.reason} for each in production.stale_translations
        ],
        "translation_edits": [each._asdict() for each in production.translation_edits],
        "stale_takes": [each._asdict() for each in production.stale_takes],
    }
