"""What a rule is, and the pieces that rules share."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.loading.mentions import Mention
from settled_reach_cli.loading.positions import has_aliases, may_stand_at, mentions_named, node_at, span_of
from settled_reach_cli.loading.yaml import edits
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import near_miss, nearest, respelt

Problems = Iterator[Problem]
Check = Callable[[Analysis], Iterable[Problem]]
_UNLIKE_LENGTHS = 1.5  # from this ratio on, rapidfuzz's WRatio looks for one name inside the other


class Rule(NamedTuple):
    """Put one in a module of lint/rules/, and it runs."""

    name: str
    severity: Severity
    page: str | None  # a row of summary, and then the explanation. For a rule with its own module, that docstring
    bad: str  # a content file on which it fires
    good: str  # the same file, mended
    check: Check | None = None
    takes_search: bool = False  # `sr prove` looks for what is too slow for lint. See `lint/prove.py`
    settings: str = ""  # the sr.yaml that the examples need, if any
    needs_registry: bool = False
    fold: Callable[[Analysis, list[Problem]], tuple[str, str]] | None = None  # one message and cure for all
    fold_subject: Callable[[Analysis, list[Problem]], str] | None = None  # in text: one message for each subject
    elaborate: Callable[[Analysis, Problem], Problem] | None = None  # costly detail, for a finding that is shown
    keeps_levels: bool = False  # a level that its check sets stands, whatever level sr.yaml gives the rest
    translated: str = ""  # if the examples are .po files: the content that they translate
    reads_words: bool = False  # its search turns on the text of lines, so a rewording may change what it finds
    is_on: bool = True  # False: it runs only if sr.yaml or `--select` names it

    @property
    def summary(self) -> str:
        return (self.page or "").partition("\n")[0]

    @property
    def explanation(self) -> str:
        return " ".join((self.page or "").removeprefix(self.summary).split())

    @property
    def default_level(self) -> str:
        return self.severity if self.is_on else "off"

    def level_under(self, levels: Mapping[str, str]) -> str:
        return levels.get(self.name, self.default_level)

    def problem(
        self,
        place: Origin | Span,
        message: str,
        cure: str,
        line_id: str | None = None,
        severity: Severity | None = None,
        fix: Fix | None = None,
        subject: str = "",
        also_in: frozenset[str] = frozenset(),
    ) -> Problem:
        return Problem(self.name, place, message, cure, line_id, severity, fix, subject, also_in)


@lru_cache(maxsize=1)
def all_rules() -> dict[str, Rule]:
    """Return every rule by its name, in alphabetical order."""
    rules = importlib.import_module(".rules", __package__)
    names = (f"{rules.__name__}.{each.name}" for each in pkgutil.iter_modules(rules.__path__))
    values = (value for module in map(importlib.import_module, names) for value in vars(module).values())
    return dict(sorted({each.name: each for each in values if isinstance(each, Rule)}.items()))


def severity_of(problem: Problem) -> Severity:
    return problem.severity or all_rules()[problem.rule].severity


def from_loading(rule: str) -> Check:
    """Return a check that reports the rule's faults that were met, and explained, while reading files."""
    return lambda analysis: (problem for problem in analysis.project.problems if problem.rule == rule)


def line_id(item: LineOrEvent) -> str | None:
    return item.id if isinstance(item, Line) else None


def from_analysis(rule: str, reason: Reason) -> Check:
    """Return a check that reports the lines and events which the analysis found stopped for this reason."""

    def check(analysis: Analysis) -> Problems:
        for item, cause in analysis.stopped.get(reason, ()):
            severity = None if cause.certain else Severity.WARNING
            yield Problem(rule, item.origin.at(*cause.at), cause.message, cause.help, line_id(item), severity)

    return check


def mentions_of(project: Project, kind: str, names: Collection[str]) -> Iterator[Mention]:
    """Yield where these names stand, apart from any that reading has reported. An anchored one counts once."""
    for path in project.paths_naming(kind, names) if names else ():
        reported = project.cached(_reported_spans).get(path, [])
        taken, may_repeat = set(reported), has_aliases(project, path)
        for mention in mentions_named(project, path, kind, names):
            if may_repeat or (reported and may_stand_at(project, mention.origin, reported)):
                if (span := span_of(project, mention.origin)) in taken:
                    continue
                taken.add(span)
            yield mention


def _reported_spans(project: Project) -> dict[str, list[Span]]:
    return grouped((each.place for each in project.problems if isinstance(each.place, Span)), lambda span: span.path)


def respelling(project: Project, mention: Mention, name: str) -> Fix | None:
    """Return a fix that puts `name`, if any, in the mention's place. It is safe if only case or punctuation differs."""
    if not name:
        return None
    text, is_safe = project.files[mention.origin.path].text, bool(respelt(mention.name, [name]))
    return edits.respelling(text, node_at(project, mention.origin), name, is_safe)


def word_in_text(project: Project, place: Origin | Span, word: str) -> Span | None:
    """Return where the word first stands in a line's text, or None if YAML spells it otherwise, as with an escape."""
    span = span_of(project, place)
    pattern = re.compile(
        rf"(?:(?<![^\W_])|(?<=\\[nt])){re.escape(word)}(?![^\W_])" if word[0].isalpha() else re.escape(word)
    )
    found = pattern.search(project.file(span.path).text, span.start, span.end)
    return Span(span.path, *found.span()) if found else None


def at_its_subject(analysis: Analysis, problem: Problem) -> Problem:
    """Return the problem, placed at the word that it is about."""
    span = word_in_text(analysis.project, problem.place, problem.subject) if problem.subject else None
    return problem._replace(place=span) if span else problem


def near_misses(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Return those of the names that are one slip from a known one, each with that one."""
    return {name: close for name in names if known and (close := near_miss(name, known))}


def nearest_to_each(names: Collection[str], known: Iterable[str], cutoff: int = 60) -> dict[str, str]:
    """Return the `nearest` to each name, or "". It is asked about a shortlist, since a catalog holds thousands."""
    if not names:
        return {}
    from rapidfuzz import fuzz, process

    options = list(known)
    folded = [each.casefold() for each in options]
    phrases = [each for each in options if _is_phrase(each)]
    by_length = grouped(options, lambda each: len(each.casefold()))

    def shortlist(name: str) -> Iterable[str]:
        if _is_phrase(name):
            return options
        word = name.casefold()
        # Single words of like length can only score their plain ratio.
        alike = process.extract(word, folded, scorer=fuzz.ratio, limit=None, score_cutoff=cutoff)
        unlike = [size for size in by_length if max(size, len(word)) >= _UNLIKE_LENGTHS * min(size, len(word))]
        return {*(options[index] for _, _, index in alike), *phrases}.union(*(by_length[size] for size in unlike))

    return {name: next(iter(nearest(name, shortlist(name), cutoff=cutoff)), "") for name in names}


def _is_phrase(name: str) -> bool:
    return name.split() != [name]
