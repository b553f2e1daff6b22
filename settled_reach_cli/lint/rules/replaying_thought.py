"""A thought about one discovery answers every later one.

`fact_learned` and `level_upgrade` do not say which fact. A thought on either that is gated on a fact plays when that
fact is learned, and again for each one after it, until `once`, an `unless`, a variable or a time limit retires it.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import DETECTIVE, GATE_SHUT, ONCE, prerequisite, thinks
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.blocks import closers, decide_all
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.variables import FOR_PROMISES

_THOUGHT = thinks("gate_news", "Shut? It has never been shut.", "fact_learned")
BAD = GATE_SHUT + DETECTIVE + _THOUGHT + prerequisite("facts: [{fact_id: world.gate_shut}]")
GOOD = BAD + ONCE
_TRIGGERS = ("fact_learned", "level_upgrade")


def _can_retire(line: Line) -> bool:
    closing = closers(line.gates)
    helping = (part for gate in line.gates for part, helps in gate.parts if helps)
    if any(part.variables or (part.timers and "under" in part.as_written()) for part in helping):
        return True  # the story may move the variable on, and time runs out
    return line.once or (bool(closing) and decide_all(line.gates, lambda part: part in closing or None) is False)


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    for trigger in _TRIGGERS:
        for line in project.thoughts_on(trigger):
            if not line.gates or analysis.focus not in (None, line.origin.path) or _can_retire(line):
                continue
            parts = (part for gate in line.gates for part, helps in gate.parts if helps)
            facts = dict.fromkeys(need.fact for part in parts for need in part.needs)
            reaches = analysis.reaches(rules=FOR_PROMISES).values()
            if facts and any(each.can_play(line) and not each.closes_itself(line) for each in reaches):
                yield RULE.problem(
                    line.origin.at("trigger"),
                    f"It waits for {listing(facts, most=3)}, but `{trigger}` is raised for any fact, and nothing "
                    "retires it. So it answers later discoveries too.",
                    "Give it `once: true`, or an `unless` under its `prerequisites`.",
                    line.id,
                )


RULE = Rule("replaying-thought", Severity.WARNING, __doc__, BAD, GOOD, check)
