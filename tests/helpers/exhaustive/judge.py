"""Holding what `sr why` and `sr lint` say of one story to its witnesses and to a search of the engine."""

from collections import Counter
from dataclasses import dataclass, field

from helpers.exhaustive.search import Search
from helpers.exhaustive.witnesses import fault_in
from helpers.project import READS_ALL, as_bytes

from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import SHIPPED

DEAD_RULES = ("shadowed-line", "impossible-gate", "unobtainable-fact")
PROFILES = {"reachable": SHIPPED, "dormant": SHIPPED.with_greetings}


@dataclass
class Judgement:
    verdicts: dict  # by character, with None for anyone, and then by line
    wrong: list = field(default_factory=list)
    searches: Counter = field(default_factory=Counter)  # how many "ended", and how many were "capped"


def loaded(story):
    project = load_project({"sr.yaml": READS_ALL.encode(), "content/story.yaml": as_bytes(story)})
    assert not project.problems, project.problems
    return project


def judge(desk, story, cap=float("inf"), walk=0, budget=None):
    """Return the judgement. With no cap, a verdict that is neither wrong nor undecided is the true one."""
    project = loaded(story)
    desk.story(**story)
    where = ("--project", desk.root)
    asking = ("why", "--all", *where, *(["--budget", budget] if budget else []))
    found = Judgement({})
    shown = {(who, profile): set() for who in project.characters for profile in PROFILES}  # by sound witnesses
    denied = {key: {} for key in shown}  # the lines that are said never to play, and what says so

    def deny(who, profiles, name, claim):
        for character in [who] if who else project.characters:
            for profile in profiles:
                if project.line(name).when.is_heard_by(character):
                    denied[character, profile].setdefault(name, claim)

    for who in (None, *project.characters):
        proofs = desk.json(*asking, *(["--character", who] if who else []))["lines"]
        found.verdicts[who] = {each["line_id"]: each["verdict"] for each in proofs}
        theirs = {each.id for each in project.lines if who is None or each.when.is_heard_by(who)}
        found.wrong += [f"{name} has no verdict for {who or 'anyone'}" for name in theirs - found.verdicts[who].keys()]
        for proof in proofs:
            name, verdict, witness = proof["line_id"], proof["verdict"], proof["witness"]
            claim = f"{name} is called {verdict} for {who or 'anyone'}"
            deny(who, {"dead": PROFILES, "dormant": ["reachable"]}.get(verdict, ()), name, claim)
            if verdict not in PROFILES:
                continue
            if not witness or who not in (None, witness["character"]):
                found.wrong.append(f"{claim}, with no witness of theirs")
            elif fault := fault_in(project, witness, name, PROFILES[verdict]):
                found.wrong.append(f"{claim}, but its witness {fault}")
            else:
                shown[witness["character"], verdict].add(name)
    for finding in desk.findings(*where):
        if finding["rule"] in DEAD_RULES and finding["line_id"]:
            deny(None, PROFILES, finding["line_id"], f"{finding['line_id']} is accused by {finding['rule']}")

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
