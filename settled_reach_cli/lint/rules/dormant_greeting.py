"""The game skips lines tagged greeting.

The game has no greeting situation yet, and drops such a line whole, even if it lists other situations. The NPC opens
with an everyday line instead. Keep writing greetings: `--engine intended` shows how they will play, and silences this
rule.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache

from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.engine.actions import Set
from settled_reach_cli.engine.conditions import moment
from settled_reach_cli.engine.selection import dialogue_odds
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start, step
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import GREETING, Level, Relationship, Severity
from settled_reach_cli.model.wording import listing, plural, shortened

BAD = HELLO.replace("[routine]", "[greeting, routine]")
GOOD = HELLO
_MESSAGE = "The game skips lines tagged greeting, so this one does not play yet."
_HELP = "Nothing needs changing. To hear it as it will play, use `--engine intended`."


def check(analysis: Analysis) -> Problems:
    for line, _ in analysis.stopped.get(Reason.GREETING_SKIPPED, ()):
        assert isinstance(line, Line)
        message, cure = _MESSAGE, _HELP
        if len(line.when.situations) > 1:
            others = listing(each for each in line.when.situations if each != GREETING)
            message = f"The game skips a line tagged greeting whole, so this one is skipped as {others} too."
            cure = f"To have it play as {others} now, remove greeting from its situations."
        yield RULE.problem(line.origin.at("situation"), message, cure, line.id, Severity.WARNING)


def elaborate(analysis: Analysis, problem: Problem) -> Problem:
    instead = _heard_instead(analysis, analysis.project.lines_by_id[problem.line_id or ""])
    return problem._replace(message=f"{problem.message} {instead}".strip())


def fold(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    project = analysis.project
    lines = [project.lines_by_id[problem.line_id or ""] for problem in problems]
    owners = Counter(project.owners.get(line.id) or line.when.npc or line.when.role or "" for line in lines)
    names = listing((f"{_names(project, owner)} ({count})" for owner, count in owners.items()), most=30)
    message = (
        f"{plural(len(lines), 'greeting does', 'greetings do')} not play yet, since the game skips lines "
        f"tagged greeting: {names}. "
        f"They open with their everyday lines instead. {_heard_instead(analysis, lines[0])}"
    )
    mixed = [line.id for line in lines if len(line.when.situations) > 1]
    if not mixed:
        return message, _HELP.replace(" it as it ", " them as they ")
    message += f" Skipped in their other situations too: {listing(mixed, most=5)}."
    return message, "Remove greeting from those, to have them play now. The rest need no change."


def _names(project: Project, owner: str) -> str:
    if owner in project.npcs:
        return project.npcs[owner].name if owner != project.npcs[owner].role else owner
    return "/".join(npc.name for npc in project.roles.get(owner, ())) or f"role {owner}"


def _heard_instead(analysis: Analysis, line: Line) -> str:
    """Return a sentence on what plays on an ordinary afternoon, in the first relationship that the greeting is for."""
    project, speakers = analysis.project, analysis.speakers.of(line).relationships
    if not speakers or line.when.replies_to:
        return ""
    owner = project.owners.get(line.id, "")
    npc = owner if owner in speakers else next(iter(speakers))
    character = line.when.character if line.when.character in project.characters else None
    location = line.when.location or project.npcs[npc].home
    return analysis.cached(_fallbacks)(character, npc, speakers[npc][0], location)


def _fallbacks(analysis: Analysis) -> Callable[[str | None, str, Relationship, str | None], str]:
    """Return `_heard`, by character and with a memory, since many greetings share one answer."""
    starts = cache(lambda character: start(analysis.project, character, analysis.profile))
    return cache(lambda character, *setting: _heard(starts(character), *setting))


def _heard(state: State, name: str, relationship: Relationship, location: str | None) -> str:
    npc = state.project.npcs[name]
    known = Level.NONE if relationship == Relationship.UNKNOWN else Level.KNOWS_OF
    state, _ = step(state, Set(location=location, relationships={name: relationship}, confidence={name: known}))
    if not state.is_present(npc):
        return ""
    odds = dialogue_odds(moment(state, npc)).weighted
    setting = f"With {npc.name} {relationship}, in the afternoon, the player hears"
    if not odds:
        return f"{setting} nothing at all instead."
    likeliest = max(odds, key=lambda pair: pair[1])[0]
    text = shortened(likeliest.text, 60)
    others = ""
    if len(odds) > 2:
        others = f" or one of {plural(len(odds) - 1, 'other line')}"
    elif len(odds) == 2:
        others = " or one other line"
    return f'{setting} {likeliest.id} ("{text}"){others} instead.'


RULE = Rule("dormant-greeting", Severity.WARNING, __doc__, BAD, GOOD, check, fold=fold, elaborate=elaborate)
