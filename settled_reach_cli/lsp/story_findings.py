"""The story checks' findings, as a worker hands them back and as they stand in text that has since been edited."""

import json
from typing import Any, NamedTuple
from urllib.parse import quote

from settled_reach_cli.lint.prove import CheckFinding, check_promises, story_rules
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.steps import scenario_yaml


class StoryFinding(NamedTuple):
    problem: Problem
    item: str  # the id of its line or event
    characters: list[str]
    witness: dict[str, Any] | None  # None: it is undecided
    scenario: str | None

    def placed(self, project: Project) -> Problem | None:
        """Return the problem on its item as that stands now, even half-typed; or None if the item is gone."""
        if item := project.lines_by_id.get(self.item) or project.events.get(self.item):
            return self.problem._replace(place=item.origin.at("id"))
        unread = (each for each in project.unread if self.item in ([each.id] if each.id else each.words))
        return next((self.problem._replace(place=each.place) for each in unread), None)

    def link(self, uri: str) -> str:
        """Return the address that has VS Code open the witness."""
        # VS Code decodes it more than once, so no `%` may be left after the first time.
        return "command:sr.openWitness?" + quote(json.dumps([uri, self.witness]).replace("%", r"\u0025"))


class StoryFindings(NamedTuple):
    findings: list[StoryFinding]
    rules: list[str]
    note: str  # for whom no dead end could be looked for, though the story has endings


def story_findings(project: Project) -> StoryFindings | None:
    """Return what `sr prove` finds, promises aside; or None if the content's errors keep the checks from running."""
    check = check_promises(project, story_rules(), with_checks=True)
    if check.is_in_doubt or not (checks := check.checks):
        return None
    unable = checks.cannot_end if project.endings and "dead-end" in checks.rules else []
    note = f"No ending can play for the {listing(unable)}, so no dead end was looked for as them." if unable else ""
    return StoryFindings([_plain(*each) for each in checks.folded()], checks.rules, note)


def _plain(finding: CheckFinding, characters: list[str]) -> StoryFinding:
    witness, scenario, played = finding.found.witness, finding.as_scenario(), None
    if witness:
        first, steps = witness.first_state, witness.steps()
        played = {"character": first.character, "profile": first.profile.name, "seed": first.seed, "steps": steps}
    text = scenario_yaml(scenario) if scenario else None
    return StoryFinding(finding.problem, finding.found.item.id, characters, played, text)
