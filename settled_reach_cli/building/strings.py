"""Each language's strings for the game: id to text."""

import json
from collections.abc import Sequence

from settled_reach_cli.loading.production.translations import translations, whole
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Status, status_of

STRINGS = "strings"


def strings(project: Project, lines: Sequence[Line]) -> dict[str, dict[str, str]]:
    """Return, by language, the translations of these lines that are neither missing nor stale."""
    return {
        po.language: {
            line.id: entry.words
            for line in lines
            if (entry := po.in_use_for(line)) and status_of(project, line, entry) == Status.TRANSLATED
        }
        for po in map(whole, translations(project))
    }


def strings_files(by_language: dict[str, dict[str, str]]) -> dict[str, bytes]:
    return {
        f"{STRINGS}/{language}.json": (json.dumps(words, ensure_ascii=False, indent=0, sort_keys=True) + "\n").encode()
        for language, words in by_language.items()
    }
