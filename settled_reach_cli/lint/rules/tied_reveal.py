"""A later reveal ties in priority with an earlier thought.

Both are eligible once the player knows more, so the reveal plays only by chance. A `weight` on either says that the
chance is meant.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import DETECTIVE, GATE_SHUT, QUIET_GATE, QUIET_NIGHT, needing
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.blocks import follows
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity

BAD = GATE_SHUT + DETECTIVE + QUIET_NIGHT + QUIET_GATE + "    priority: 5\n" + needing("knows_of")
GOOD = BAD.replace("priority: 5", "priority: 6")


def _tied_reveals(project: Project, path: str | None) -> Iterator[tuple[Line, Line]]:
    """Yield each thought, or each in one file, with one that it ties with and whose gates it strictly tightens."""
    for pool in (lines for (kind, _), lines in project.pools.items() if kind == "trigger"):
        # By the first fact that each needs, so that a thought is compared with few.
        peers: dict[tuple[object, ...], dict[object, Line]] = defaultdict(dict)
        for line in (each for each in pool if not each.once and not each.weight):
            when, fact = line.when, line.needs[0].fact if line.needs else None
            peers[when.character, line.priority, fact, when.location, when.npc].setdefault(when.gates, line)
        for line in (each for each in pool if each.gates and not each.weight and path in (None, each.origin.path)):
            when, facts = line.when, [None, *(need.fact for need in line.needs)]
            keys = dict.fromkeys(
                product([when.character], [line.priority], facts, (None, when.location), (None, when.npc))
            )
            for other in (each for key in keys if key in peers for each in peers[key].values() if each is not line):
                is_looser = all(follows(gate, line.gates) for gate in other.gates)
                if is_looser and not all(follows(gate, other.gates) for gate in line.gates):
                    yield line, other
                    break


def check(analysis: Analysis) -> Problems:
    for line, looser in _tied_reveals(analysis.project, analysis.focus):
        if not analysis.cause(line):
            tie = f"ties with it at priority {line.priority}, so it plays only by chance"
            message = f"It needs more than {looser.id} does, but {tie}."
            cure = f"Give it `priority: {line.priority + 1}`."
            yield RULE.problem(line.origin.at("priority"), message, cure, line.id)


RULE = Rule("tied-reveal", Severity.INFO, __doc__, BAD, GOOD, check)
