"""Whether a fact can be learned, as text and as JSON."""

from typing import Any

from settled_reach_cli.analysis.why.questions import FactAnswer, Learning
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Level
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.output.why import game_grants_json, print_verdict, print_witness

_LISTED = 12
_SOURCE_WORDS = {"character": "known from the start", "npc": "would share it", "line": "line", "event": "event"}


def fact_scenario(answer: FactAnswer) -> dict[str, Any] | None:
    """Return a scenario that ends with the fact known, as well as anyone was found to know it."""
    best = answer.learnings[0]
    expect = {"knows": {answer.fact: str(best.level)}}
    return best.playthrough.scenario(answer.fact, best.witness, expect) if best.witness else None


def _level(level: Level) -> str | None:
    return str(level) if level else None


def _learning_json(learning: Learning) -> dict[str, object]:
    return {
        "character": learning.playthrough.state.character,
        "verdict": learning.verdict,
        "level": _level(learning.level),
        "at_most": _level(learning.at_most),
        "reason": learning.reason,
        "help": learning.help,
        "game_grants": game_grants_json(learning.witness),
    }


def fact_json(answer: FactAnswer) -> dict[str, object]:
    scenario = fact_scenario(answer)
    return {
        "fact_id": answer.fact,
        **_learning_json(answer.learnings[0]),
        "steps": len(scenario["steps"]) if scenario else 0,
        "witness": scenario,
        "game_may_grant": answer.game_may_grant,
        "sources": [{"kind": each.kind, "id": each.id, "level": str(each.level)} for each in answer.sources],
        "characters": [_learning_json(each) for each in answer.learnings],
    }


def print_fact(out: Printer, project: Project, answer: FactAnswer) -> None:
    out.line((answer.fact, "bold cyan"))
    out.line(project.description_of(answer.fact), indent=2)
    out.line()
    for each in answer.learnings:
        print_verdict(out, each.verdict, each.reason, each.help, each.witness)
    if answer.sources:
        out.line()
        out.line(("Sources", "bold"))
        out.table([str(each.level), (each.id, "cyan"), _SOURCE_WORDS[each.kind]] for each in answer.sources[:_LISTED])
        if len(answer.sources) > _LISTED:
            out.line((f"and {len(answer.sources) - _LISTED:,} more (--format json)", "dim"), indent=2)
    print_witness(out, answer.learnings[0].witness)
