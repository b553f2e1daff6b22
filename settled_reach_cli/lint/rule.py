"""What a rule is, and the pieces that rules share."""

import importlib
import pkgutil
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from settled_reach_cli.analysis.checks.found import StoryCheck
from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint import rules
from settled_reach_cli.loading.schema.mentions import Mention
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.problems import Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import nearest

Check = Callable[[Analysis], Iterable[Problem]]


def _no_check(analysis: Analysis) -> Iterable[Problem]:
    return ()


class Rule(NamedTuple):
    """Put one, named RULE, in a module of lint/rules/, and it runs."""

    name: str
    severity: Severity
    summary: str
    explanation: str
    bad: str  # a content file on which it fires
    good: str  # the same file, mended
    check: Check = _no_check
    search: StoryCheck | None = None  # what is too slow for lint. See `story_checks`
    settings: str = ""  # the sr.yaml that the examples need, if any
    needs_registry: bool = False
    fold: Callable[[Analysis, list[Problem]], tuple[str, str] | None] | None = None  # one message and cure for all
    fold_subject: Callable[[Analysis, list[Problem]], str] | None = None  # in text: one message for each subject
    elaborate: Callable[[Analysis, Problem], Problem] | None = None  # costly detail, for a finding that is shown
    keeps_levels: bool = False  # a level that its check sets stands, whatever level sr.yaml gives the rest
    translated: str = ""  # if the examples are .po files: the content that they translate
    reads_words: bool = False  # its `search` turns on the text of lines, so a rewording may change what it finds
    is_on: bool = True  # False: it runs only if sr.yaml or `--select` names it

    @property
    def is_in_lint(self) -> bool:
        return self.check is not _no_check

    @property
    def default_level(self) -> str:
        return self.severity if self.is_on else "off"

    def level_under(self, levels: Mapping[str, str]) -> str:
        return levels.get(self.name, self.default_level)


@lru_cache(maxsize=1)
def all_rules() -> dict[str, Rule]:
    names = (f"{rules.__name__}.{each.name}" for each in pkgutil.iter_modules(rules.__path__))
    return {module.RULE.name: module.RULE for module in map(importlib.import_module, names)}


def from_loading(rule: str) -> Check:
    """Return a check that reports the rule's faults that were met, and explained, while reading files."""
    return lambda analysis: (problem for problem in analysis.project.problems if problem.rule == rule)


def line_id(item: LineOrEvent) -> str | None:
    return item.id if isinstance(item, Line) else None


def from_analysis(rule: str, reason: Reason) -> Check:
    """Return a check that reports the lines and events which the analysis found stopped for this reason."""

    def check(analysis: Analysis) -> Iterator[Problem]:
        for item, cause in analysis.stopped.get(reason, ()):
            severity = None if cause.certain else Severity.WARNING
            yield Problem(rule, item.origin.at(*cause.at), cause.message, cause.help, line_id(item), severity)

    return check


def mentions_of(project: Project, kind: str, names: Collection[str]) -> Iterator[Mention]:
    """Yield where these names stand, apart from any that reading has reported. An anchored one counts once."""
    for path in project.paths_naming(kind, names) if names else ():
        from settled_reach_cli.loading.positions import has_aliases, may_stand_at, mentions_named, span_of

        reported = project.cached(_reported_spans).get(path, [])
        taken, may_repeat = set(reported), has_aliases(project, path)
        for mention in mentions_named(project, path, kind, names):
            if may_repeat or (reported and may_stand_at(project, mention.origin, reported)):
                if (span := span_of(project, mention.origin)) in taken:
                    continue
                taken.add(span)
            yield mention


def _reported_spans(project: Project) -> dict[str, list[Span]]:
    spans = defaultdict(list)
    for problem in project.problems:
        if isinstance(problem.place, Span):
            spans[problem.place.path].append(problem.place)
    return spans


def respelling(project: Project, mention: Mention, name: str, safe: bool) -> Fix | None:
    """Return a fix that puts `name` in place of the mention, inside the same quotes."""
    from settled_reach_cli.loading.positions import span_of
    from settled_reach_cli.loading.yaml.nodes import respelling_in

    span = span_of(project, mention.origin)
    return respelling_in(project.files[span.path].text, span.start, span.end, mention.name, name, safe)


def word_in_text(project: Project, place: Origin | Span, word: str) -> Span | None:
    """Return where the word first stands in a line's text, or None if YAML spells it otherwise, as with an escape."""
    from settled_reach_cli.loading.positions import span_of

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


_UNLIKE_LENGTHS = 1.5  # from this ratio on, rapidfuzz's WRatio looks for one name inside the other


def nearest_to_each(names: Collection[str], known: Iterable[str], cutoff: int) -> dict[str, list[str]]:
    """Return what `nearest` does for each name. It is asked about a shortlist, since a catalog holds thousands."""
    if not names:
        return {}
    from rapidfuzz import fuzz, process

    options = list(known)
    folded = [each.casefold() for each in options]
    phrases = [each for each in options if _is_phrase(each)]
    by_length: dict[int, list[str]] = {}
    for option, form in zip(options, folded, strict=True):
        by_length.setdefault(len(form), []).append(option)

    def shortlist(name: str) -> Iterable[str]:
        if _is_phrase(name):
            return options
        word = name.casefold()
        # Single words of like length can only score their plain ratio.
        alike = process.extract(word, folded, scorer=fuzz.ratio, limit=None, score_cutoff=cutoff)
        unlike = [size for size in by_length if max(size, len(word)) >= _UNLIKE_LENGTHS * min(size, len(word))]
        return {*(options[index] for _, _, index in alike), *phrases}.union(*(by_length[size] for size in unlike))

    return {name: nearest(name, shortlist(name), cutoff=cutoff) for name in names}


def _is_phrase(name: str) -> bool:
    return name.split() != [name]
