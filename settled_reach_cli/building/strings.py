"""Each language's strings for the game: id to text."""

import json
from collections.abc import Sequence

from settled_reach_cli.loading.production.translations import translations, whole
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import names_of
from settled_reach_cli.translation.progress import current_words

STRINGS = "strings"


def strings(project: Project, lines: Sequence[Line]) -> dict[str, dict[str, str]]:
    """Return, by language, the translations of the names and these lines that are neither missing nor stale."""
    wanted = [*names_of(project), *lines]
    return {po.language: current_words(project, po, wanted) for po in map(whole, translations(project))}


def strings_files(by_language: dict[str, dict[str, str]]) -> dict[str, bytes]:
    return {
        f"{STRINGS}/{language}.json": (json.dumps(words, ensure_ascii=False, indent=0, sort_keys=True) + "\n").encode()
        for language, words in by_language.items()
    }
