from collections import defaultdict
from collections.abc import Iterator

from settled_reach_cli.analysis.reachability.survey import Survey
from settled_reach_cli.engine.confrontation import EVIDENCE_LEVEL
from settled_reach_cli.lint.aftermath import Aftermath, closers, is_as_written
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.gates import FactGate, PlayedGate, UnlessGate, as_prerequisites
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Level, Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.to_yaml import inline_yaml

BAD = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
  - id: world.gate_open
    description: The gate is open.
    contradicts: [world.gate_shut]
role: pilot
lines:
  - id: pilot_owns_up
    text: "It was open all night. I wanted the quay to myself."
    access: [peer]
    situation: [routine]
    grants: [{fact_id: world.gate_open, confidence: knows_of}]
  - id: pilot_excuse
    text: "Gate's shut. Go home."
    access: [public]
    situation: [routine]
    lie: true
    grants: [{fact_id: world.gate_shut, confidence: knows_of}]
"""
GOOD = f"""{BAD}\
    prerequisites:
      unless: {{played: pilot_owns_up}}
"""


def _tellers(survey: Survey, line: Line) -> list[str]:
    """Return the NPCs who can say the line. With no registry, that is whose it seems to be."""
    if line.when.by_player:
        return []
    speakers, owner = survey.speakers.of(line).relationships, survey.project.owners.get(line.id)
    return [owner] if owner and owner in speakers else list(speakers)


def _confessions(survey: Survey) -> dict[tuple[str, str | None], list[Line]]:
    """Return the lines in which an NPC owns up, by that NPC and the false fact; None stands for any lie of theirs."""
    project = survey.project
    found = defaultdict(list)

    def add(line: Line, about: str | None, only: str | None = None) -> None:
        for npc in () if line.lie else _tellers(survey, line):
            if only in (None, npc):
                found[npc, about].append(line)

    for line in [line for line in project.lines if line.when.outcome == "confess"]:
        add(line, None)
    for npc in project.npcs.values():
        for secret in npc.secrets:
            for item in project.granted_by.get(secret, ()):
                if isinstance(item, Line) and dict(item.grants)[secret] >= EVIDENCE_LEVEL:
                    add(item, None, npc.id)
    for truth, falsehoods in project.contradictions.items():
        for item in project.granted_by.get(truth, ()):
            if isinstance(item, Line):
                for falsehood in falsehoods:
                    add(item, falsehood)
    return found


def check(survey: Survey) -> Iterator[Problem]:
    project = survey.project
    lies = [line for line in survey.lines if line.lie and is_as_written(project, line)]
    if not lies:
        return
    confessions = _confessions(survey)
    aftermaths = [Aftermath(reach) for reach in survey.reach_in_use.values()]
    for lie in lies:
        hearers = [each for each in aftermaths if each.reach.can_play(lie)]
        outlived: dict[str, tuple[str, Line]] = {}
        for npc in _tellers(survey, lie):
            for about in (None, *(grant.fact for grant in lie.grants)):
                for line in confessions.get((npc, about), ()):
                    if line.id not in outlived and any(_outlives(lie, line, npc, each) for each in hearers):
                        outlived[line.id] = npc, line
        if outlived:
            tellers = listing(dict.fromkeys(project.name_of(npc) for npc, _ in outlived.values()), "or", 3)
            message = f"{tellers} can still tell this lie after confessing in {listing(outlived, 'or', 4)}."
            paths = frozenset(line.origin.path for _, line in outlived.values())
            yield Problem("stale-lie", lie.origin.at("lie"), message, _cure(lie, list(outlived)), lie.id, also_in=paths)


def _outlives(lie: Line, confession: Line, npc: str, aftermath: Aftermath) -> bool:
    if len({lie.when.outcome, confession.when.outcome} - {None}) > 1:  # one tolerance gives one outcome
        return False
    return aftermath.reach.can_play(confession) and not aftermath.closes(confession, lie, npc)


def _cure(lie: Line, confessions: list[str]) -> str:
    """Return how to word the `unless`. It keeps what the lie has already, since a key can stand only once."""
    kept = [as_prerequisites(gate.block) for gate in lie.gates if isinstance(gate, UnlessGate)]
    blocks = [*kept, *({PlayedGate.key: name} for name in confessions)]
    unless = f"`unless: {inline_yaml(blocks if len(blocks) > 1 else blocks[0])}`"
    cure = f"Change its `unless` to {unless}." if kept else f"Under its `prerequisites`, add {unless}."
    fading = [part for part in closers(lie.gates) if isinstance(part, FactGate) and part.level > Level.SUSPECTS]
    return f"{cure} Closing it on {fading[0]} does not last, since knowledge fades." if fading else cure


RULE = Rule(
    name="stale-lie",
    severity=Severity.INFO,
    summary="A lie can still play after its teller has confessed.",
    explanation=(
        "A confession is a line of the teller's that has `outcome: confess`, grants a fact that contradicts the lie, "
        "or grants one of their own `secrets` at `knows_details`. The lie is retired if its `unless` then holds for "
        "good, if it is `once` and must come first, or if the confession leaves a relationship in which it cannot "
        "play. New projects make this a warning."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
)
