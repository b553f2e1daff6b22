"""Checking a step that came from no file: typed at the prompt, or passed to the API."""

import json

from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.loading.schema.mentions import names_in
from settled_reach_cli.loading.schema.validator import content_validator
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.scenarios.steps import Step


def checked_step(project: Project, step: object) -> Step:
    """Return a copy of the step, as a file would give it. Raises SrError if it does not fit the schema."""
    try:
        text = json.dumps(step, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise SrError(f"This is not a step: {error}.", "A step holds only dicts, lists, text and numbers.") from error
    copy: Step = json.loads(text)
    return copy if content_validator(project.config).fits({"steps": [copy]}) else step_from_yaml(project, text)


def step_from_yaml(project: Project, text: str) -> Step:
    """Return the step in one row of YAML, read as it would be under `steps:`, with the same errors."""
    reading = read_file("step.yaml", f"steps:\n  - {text}\n".encode(errors="replace"), project.config)
    for problem in reading.problems:
        raise SrError(problem.message, problem.help)
    step: Step = reading.documents[0]["steps"][0]
    return step


def npcs_named(project: Project, step: Step) -> list[str]:
    return sorted(names_in([{"steps": [step]}], content_validator(project.config).root).get("npc", ()))
