"""Facts as they are typed on a command line or at the prompt, where the category may be left out."""

from collections.abc import Container
from copy import deepcopy
from typing import Any

from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, shown


def full_name(project: Project, name: str, *others: Container[str]) -> str:
    """Return the id of the one fact that has this name after its category, or else the name as it is.

    A name that is in one of `others` means that other thing. Raises SrError if several facts have it.
    """
    if name in project.facts or any(name in each for each in others):
        return name
    found = [fact for fact in project.facts if name and fact.partition(".")[2] == name]
    if len(found) > 1:
        raise SrError(f"{shown(name)} may be {listing(found, 'or')}.", "Name the fact with its category.")
    return found[0] if found else name


def with_full_names(project: Project, step: Any) -> Any:
    """Return the step with each fact's whole id, so that a recording does not depend on which names are unique."""
    from settled_reach_cli.loading.mentions import mentions_in
    from settled_reach_cli.loading.schema import content_validator

    documents = [{"steps": [deepcopy(step)]}]
    for mention in list(mentions_in("", documents, content_validator(project.config).root)):
        if mention.kind == "fact" and (name := full_name(project, mention.name)) != mention.name:
            holder: Any = documents
            *way, last = mention.origin.pointer
            for key in way:
                holder = holder[key]
            if mention.origin.on_key:
                holder[name] = holder.pop(last)
            else:
                holder[last] = name
    return documents[0]["steps"][0]
