"""Holding the verdicts on one story's lines, and lint's quick look, to its witnesses and to a search of the engine."""

from collections import Counter
from dataclasses import dataclass, field

from helpers.exhaustive.search import Search
from helpers.exhaustive.witnesses import fault_in, with_a_step_left_out
from helpers.project import GAME, as_bytes

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.engine.conditions import COUNT_SITUATIONS
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import SHIPPED

PROFILES = {"reachable": SHIPPED, "dormant": SHIPPED.with_greetings}


@dataclass
class Judgement:
    verdicts: dict  # by character, with None for anyone, and then by line
    wrong: list = field(default_factory=list)
    searches: Counter = field(default_factory=Counter)  # how many "ended", and how many were "capped"


def loaded(story, **settings):
    settings = {"game": GAME, "vocabulary": {"situations": list(COUNT_SITUATIONS)}, **settings}
    project = load_project({"sr.yaml": as_bytes(settings), "content/story.yaml": as_bytes(story)})
    assert not project.problems, project.problems
    return project


def judge(story, cap=float("inf"), walk=0, budget=None):
    """Return the judgement. With no cap, a verdict that is neither wrong nor undecided is the true one."""
    project = loaded(story)
    analysis = Analysis(project)
    found = Judgement({})
    shown = {(who, profile): set() for who in project.characters for profile in PROFILES}  # by sound witnesses
    denied = {key: {} for key in shown}  # the lines that are said never to play, and what says so

    def deny(who, profiles, name, claim):
        for character in [who] if who else project.characters:
            for profile in profiles:
                if project.line(name).when.is_heard_by(character):
                    denied[character, profile].setdefault(name, claim)

    for who in (None, *project.characters):
        asked = Verdicts(analysis, who, budget)
        # One line alone and one of many are proved in different ways.
        theirs = [each for each in project.lines if not who or each.when.is_heard_by(who)]
        proofs = [asked.proof_for(each, who) if who else asked.prove(each) for each in theirs]
        found.verdicts[who] = {each.line_id: each.verdict for each in proofs}
        alone = Verdicts(Analysis(project), who, budget)  # a verdict with no proof is found in a third way
        for line, proof in zip(theirs, proofs, strict=True):
            if len({alone.verdict(line), proof.verdict} - {"undecided"}) > 1:
                found.wrong.append(f"{line.id} is called {alone.verdict(line)}, but proved {proof.verdict}")
        for proof in proofs:
            name, verdict, witness = proof.line_id, proof.verdict, proof.as_scenario()
            claim = f"{name} is called {verdict} for {who or 'anyone'}"
            deny(who, {"dead": PROFILES, "dormant": ["reachable"]}.get(verdict, ()), name, claim)
            if verdict not in PROFILES:
                continue
            if not witness or who not in (None, witness["character"]):
                found.wrong.append(f"{claim}, with no witness of theirs")
            elif fault := fault_in(project, witness, name, PROFILES[verdict]):
                found.wrong.append(f"{claim}, but its witness {fault}")
            elif any(not fault_in(project, each, name, PROFILES[verdict]) for each in with_a_step_left_out(witness)):
                found.wrong.append(f"{claim}, but its witness has a step that could be left out")
            else:
                shown[witness["character"], verdict].add(name)
    for line in filter(analysis.rules_out, project.lines):
        deny(None, PROFILES, line.id, f"{line.id} is ruled out by lint")

    greets = any("greeting" in each.when.situations for each in project.lines)
    for (who, profile), claims in denied.items():
        if not claims or (profile == "dormant" and not greets):  # then the profiles differ only in a mood
            continue
        search = Search(project, who, PROFILES[profile])
        search.played |= shown[who, profile]
        ended = search.run(set(claims), cap)
        found.searches["ended" if ended else "capped"] += 1
        if not ended:
            search.walk(set(claims), walk)
        engine = PROFILES[profile].as_setting()
        found.wrong += [
            f"{claims[name]}, but plays for {who} under {engine}" for name in claims if name in search.played
        ]
    return found
