"""A record of the findings that a project already has, so that only new ones fail."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from settled_reach_cli.lint.runner import Report
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span

VERSION = 1
_POSITION = re.compile(r"(\.ya?ml|\bline)[: ]\d+", re.I)


class Entry(NamedTuple):
    """A finding, with no position. The rule and the item make it the same finding; the rest is for the reader."""

    rule: str
    item: str  # the id of the line, fact or other item; failing that, the file
    at: str  # the keys that lead to the value, or the characters at fault
    message: str


def _ids(project: Project) -> dict[Origin, str]:
    groups = (project.facts, project.npcs, project.characters, project.events, project.triangles, project.attributes)
    return {item.origin: name for group in groups for name, item in group.items() if item.origin}


def entries(report: Report) -> Iterator[Entry]:
    """Yield an entry for each of the report's problems, in order. Nothing is parsed for it."""
    ids = _ids(report.project)
    for problem in report.problems:
        place, item = problem.place, problem.line_id
        if isinstance(place, Span):
            at = " ".join(report.project.file(place.path).text[place.start : place.end].split())[:60]
        else:
            at = ".".join(step for step in place.pointer if isinstance(step, str)).removeprefix("lines.")
            item = item or ids.get(Origin(place.path, place.pointer[:3]))
        yield Entry(problem.rule, item or place.path, at, _POSITION.sub(r"\1", problem.message))


def baseline_bytes(report: Report) -> bytes:
    """Return the baseline file, sorted and with an entry to a row, so that it merges well."""
    rows = [
        json.dumps({**entry._asdict(), "count": count}) for entry, count in sorted(Counter(entries(report)).items())
    ]
    listed = "\n    " + ",\n    ".join(rows) + "\n  " if rows else ""
    return f'{{\n  "sr_baseline": {VERSION},\n  "findings": [{listed}]\n}}\n'.encode()


def read_baseline(path: Path, limits: Limits) -> Counter[Entry]:
    cure = f"Restore it from version control, or delete it and run `sr lint --write-baseline {path}`."
    try:
        data = json.loads(_read(path, limits.data_bytes))
        if data["sr_baseline"] != VERSION:
            raise SrError(f"The baseline {path} was written by another version of sr.", f"Upgrade sr. Or: {cure}")
        known: Counter[Entry] = Counter()
        for row in data["findings"]:
            known[Entry(*(row[key] for key in Entry._fields))] += row["count"]
    except OSError as error:
        raise SrError(
            f"Cannot read the baseline {path}: {error.strerror or error}.",
            f"Check the path, or make one with `sr lint --write-baseline {path}`.",
        ) from error
    except json.JSONDecodeError as error:
        raise SrError(f"{path} is not a baseline: it cannot be read at line {error.lineno}.", cure) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise SrError(f"{path} is not a baseline that sr wrote.", cure) from error
    return known


def _read(path: Path, limit: int) -> bytes:
    size = path.stat().st_size  # 0 for a pipe
    with path.open("rb") as stream:
        if size <= limit and len(data := stream.read((size or limit) + 1)) <= limit:
            return data
    raise SrError(
        f"The baseline {path} is larger than {limit:,} bytes, so it is not read.",
        f"Check the path, or raise the limit in sr.yaml: `limits: {{data_bytes: {2 * limit}}}`.",
    )


def without_known(report: Report, known: Counter[Entry]) -> Report:
    """Return the report without the baseline's findings. It excuses only as many as it counted."""
    left: Counter[tuple[str, str]] = Counter()
    for entry, count in known.items():
        left[entry.rule, entry.item] += count
    excused = set()
    # Where an item has more findings than were counted, those that read as recorded are the likeliest to be old.
    for index, entry in sorted(enumerate(entries(report)), key=lambda each: each[1] not in known):
        if left[entry.rule, entry.item] > 0:
            left[entry.rule, entry.item] -= 1
            excused.add(index)
    return replace(
        report,
        problems=[each for index, each in enumerate(report.problems) if index not in excused],
        baselined=[report.problems[index] for index in sorted(excused)],
    )
