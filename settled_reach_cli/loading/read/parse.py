"""What is wrong before YAML is even tried: invisible characters, false spaces, and other tools' markers."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.cached_file import cached, forget
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, YamlFault, compose, empty_tree
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Fix, Problem, apply_edits
from settled_reach_cli.model.source import DAMAGE, SourceFile, Span, indent_of
from settled_reach_cli.model.wording import character_name

LARGE = 400_000  # characters: below this, parsing the whole file meets a limit soon enough
_WINDOW = 40_000
_ORDINARY = bytes(range(0x20, 0x7F)) + b"\r\n"
_MARKERS = re.compile(r"^(?:<{7}|>{7}|={7}|\|{7})(?: [^\r\n]*)?(?=\r?$)", re.M)
_FENCE = re.compile(r"^(```\w*) *(?:\r?\n|\Z)", re.M)
_MOST = 20  # invisible characters named in one file; more would tell the writer nothing new


class Mended(NamedTuple):
    text: str  # as long as the file, with stand-ins for what is at fault
    problems: list[Problem]
    doubtful: list[Span]  # what cannot be read with any confidence, even so


class Parsed(NamedTuple):
    tree: Tree
    text: str  # what was parsed: the file, with stand-ins of the same length for what could not be
    problems: list[Problem]
    skipped: dict[Span, str]  # each with the top-level key that it is or stands under, if that is known


def parse(file: SourceFile, limits: Limits) -> Parsed:
    """Return as much of the file's tree as can be read. The file keeps it until `forget_parse`."""
    return cached(file, _parse, limits)


def forget_parse(file: SourceFile) -> None:
    forget(file, _parse)


def _parse(file: SourceFile, limits: Limits) -> Parsed:
    path, source = file.path, file.text
    mended = mend_characters(path, source)
    everything = {Span(path, 0, len(source)): ""}
    try:
        tree = _first_try(mended, limits)
        if tree and not (tree.faults or tree.repeating or tree.wrapped_quotes):
            return Parsed(tree, mended.text, mended.problems, {})
        # Imported late, since most runs only want positions in sound files.
        from settled_reach_cli.loading.read.recovery import Recovery

        recovery = Recovery(path, mended, limits)
        tree = recovery.tree(tree)
    except OverLimit as over:
        return Parsed(empty_tree(), mended.text, [over_limit(path, over.limit, limits, over.offset)], everything)
    return Parsed(tree or empty_tree(), recovery.text, recovery.problems, recovery.skipped if tree else everything)


def _first_try(mended: Mended, limits: Limits) -> Tree | None:
    try:
        return None if mended.doubtful else compose(mended.text, limits)
    except YamlFault:
        return None


def over_limit(path: str, limit: str, limits: Limits, offset: int | None = None) -> Problem:
    what = {
        "file_bytes": f"This file is larger than {limits.file_bytes:,} bytes",
        "depth": f"This file nests more than {limits.depth} levels deep",
        "alias_expansion": f"Aliases expand this file more than {limits.alias_expansion} times",
    }[limit]
    cure = "Split it" if limit == "file_bytes" else "Simplify it"
    return Problem(
        "over-limit",
        Span(path, 0, 0) if offset is None else Span(path, offset, offset + 1),
        f"{what}, so it is not read.",
        f"{cure}, or raise the limit in sr.yaml: `limits: {{{limit}: {2 * getattr(limits, limit)}}}`.",
    )


def limit_passed(file: SourceFile, limits: Limits) -> Problem | None:
    """Return the problem if a large file is over a limit. Only the likeliest places are tried, to refuse it quickly."""
    for start in _suspects(file.text):
        try:
            compose(file.text[start : start + _WINDOW].replace("\r", " "), limits, len(file.text))
        except OverLimit as over:
            return over_limit(file.path, over.limit, limits, start + over.offset)
        except YamlFault:
            continue  # the window ends anywhere
    return None


def _suspects(text: str) -> Iterator[int]:
    """Yield the starts of a few items that look deeply nested, or that hold a list for an alias to repeat."""
    starts = set()
    for sign in patterns.SIGNS_OF_EXCESS:
        for match in islice(sign.finditer(text), 2):
            above = patterns.ITEM_OR_TOP_KEY.finditer(text, max(0, match.start() - _WINDOW // 2), match.start() + 1)
            starts.add(max((each.start() for each in above), default=0))
    yield from sorted(starts)


def has_odd_characters(text: str) -> bool:
    # Dropping the ordinary bytes first is several times faster than searching through them.
    unusual = text.encode(errors="surrogatepass").translate(None, _ORDINARY)
    return patterns.ODD_CHARACTER.search(unusual.decode(errors="surrogatepass")) is not None


def mend_characters(path: str, text: str) -> Mended:
    """Return the text with stand-ins for the characters and markers that YAML cannot read, and the problems."""
    # A lone CR ends a line too. From here on, only LF needs looking for.
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    whole = Mended(text, [], [])
    for mend in (_lfs_pointer, _conflicts, _fences, *((_controls, _spacing) if has_odd_characters(text) else ())):
        step = mend(path, whole.text)
        whole = Mended(step.text, whole.problems + step.problems, whole.doubtful + step.doubtful)
    return whole


def _has_run(text: str, sign: str, length: int) -> bool:
    return sign in text and sign * length in text  # one character is many times faster to look for


def _lfs_pointer(path: str, text: str) -> Mended:
    if not patterns.LFS_POINTER.fullmatch(text):
        return Mended(text, [], [])
    message = "This file is only a Git LFS pointer: its content has not been downloaded."
    cure = "Run `git lfs pull`. On GitHub, give actions/checkout `lfs: true`."
    problem = Problem("yaml-syntax", Span(path, 0, len(text.splitlines()[0])), message, cure)
    return Mended(text, [problem], [Span(path, 0, len(text))])


def _conflicts(path: str, text: str) -> Mended:
    if not any(_has_run(text, sign, 7) for sign in "<>=|"):
        return Mended(text, [], [])
    problems: list[Problem] = []
    doubtful: list[Span] = []
    is_open = False
    for marker in _MARKERS.finditer(text):
        if is_open:
            doubtful[-1] = doubtful[-1]._replace(end=marker.end())
        else:
            doubtful.append(Span(path, *marker.span()))
            message = "A git merge is unfinished: this is one of its conflict markers."
            cure = "Keep the version you want, and delete the <<<<<<<, ======= and >>>>>>> lines."
            problems.append(Problem("yaml-syntax", doubtful[-1], message, cure))
        is_open = marker[0][0] != ">"
    return Mended(_MARKERS.sub(lambda marker: " " * len(marker[0]), text), problems, doubtful)


def _fences(path: str, text: str) -> Mended:
    """Blank the Markdown fences left round an example that was pasted from a chat or a wiki."""
    fences = list(_FENCE.finditer(text)) if _has_run(text, "`", 3) else []
    if not fences:
        return Mended(text, [], [])
    fix = Fix("Delete the ``` lines", tuple(Edit(*each.span(), "") for each in fences), safe=True)
    place = Span(path, *fences[0].span(1))
    problem = Problem("yaml-syntax", place, "This line is Markdown, not YAML.", "Delete each ``` line.", fix=fix)
    return Mended(_FENCE.sub(lambda fence: re.sub(r"[^\r\n]", " ", fence[0]), text), [problem], [])


def _controls(path: str, text: str) -> Mended:
    problems = [
        Problem(
            "yaml-syntax",
            Span(path, *match.span()),
            f"There is an invisible {character_name(match[0][0])} here, which YAML does not allow.",
            "Delete it, or retype this part of the line.",
        )
        for match in islice(patterns.CONTROL_CHARACTERS.finditer(text), _MOST)
    ]

    def stand_in(match: re.Match[str]) -> str:
        is_alone = not (text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]).strip()
        return (" " if is_alone else DAMAGE) * len(match[0])

    return Mended(patterns.CONTROL_CHARACTERS.sub(stand_in, text), problems, [])


def _spacing(path: str, text: str) -> Mended:
    """Replace tabs and false spaces. Adjacent rows that are spaced with the same character are one problem."""
    problems, doubtful, stand_ins = [], [], []
    for odd, run in groupby(_structure(text), key=_false_space):
        rows = list(run)
        if odd == "\t":
            # YAML allows a tab before a comment or on an empty row, though the parser does not.
            stand_ins += [Edit(*row.span("indent"), " " * len(row["indent"])) for row in rows if _is_empty(row)]
            rows = [row for row in rows if not _is_empty(row)]
        if odd and rows:
            problems.append(_badly_spaced(path, odd, rows))
            doubtful += [Span(path, *row.span()) for row in rows if not _is_empty(row)]
            stand_ins += [Edit(*row.span(), _stand_in(row).ljust(len(row[0]))) for row in rows]
    return Mended(apply_edits(text, sorted(stand_ins)), problems, doubtful)


def _structure(text: str) -> Iterator[re.Match[str]]:
    """Yield the rows whose spacing means something to YAML."""
    block_indent = None  # inside `text: |`, anything deeper than the key is the writer's own
    for row in patterns.LOOSELY_SPACED_ROW.finditer(text):
        indent = row["indent"]
        if block_indent is not None and indent_of(indent) > block_indent:
            continue
        if row["gap"] is not None or "-" in indent or row["rest"].startswith("---"):
            block_indent = len(indent) if patterns.BLOCK_HEADER_AFTER_ANCHOR.match(row["rest"]) else None
            yield row
        elif _is_empty(row) and indent.strip(" "):
            yield row


def _is_empty(row: re.Match[str]) -> bool:
    return row["gap"] is None and "-" not in row["indent"] and row["rest"][:1] in ("", "#")


def _bad_runs(row: re.Match[str]) -> Iterator[tuple[int, str]]:
    if patterns.FALSE_SPACE.search(row["indent"]):
        yield row.start(), row["indent"]
    if row["gap"] and row["gap"][0] not in " \t":
        yield row.start("gap"), row["gap"]


def _false_space(row: re.Match[str]) -> str:
    return next((odd for _, run in _bad_runs(row) for odd in patterns.FALSE_SPACE.findall(run)), "")


def _plain(run: str) -> str:
    return patterns.FALSE_SPACE.sub(lambda odd: "" if odd[0] in patterns.ZERO_WIDTH else " ", run)


def _stand_in(row: re.Match[str]) -> str:
    """Return the row to parse. A tab's width is unknown, so its row spoils its item, unless it opens one."""
    body = row[0][len(row["indent"]) :]
    if "\t" in row["indent"] and not ("-" in row["indent"] and body.startswith("id:")):
        return "@" * len(row[0])
    return _plain(row["indent"]) + patterns.FALSE_SPACE.sub(" ", body)


def _respaced(row: re.Match[str]) -> Iterator[Edit]:
    for start, run in _bad_runs(row):
        yield Edit(start, start + len(run), _plain(run) if start == row.start() else _plain(run) or " ")


def _badly_spaced(path: str, odd: str, rows: list[re.Match[str]]) -> Problem:
    runs = [each for row in rows for each in _bad_runs(row)]
    at = runs[0][0] + runs[0][1].index(odd)
    others = f" It is the first of {len(rows):,} such lines." if rows[1:] else ""
    message = f"This line is spaced with a {character_name(odd)}, which YAML does not read as a space.{others}"
    cure = "Use ordinary spaces, so that each key stands under the keys that it belongs with."
    fix = None
    if not any("\t" in run for _, run in runs):
        edits = tuple(edit for row in rows for edit in _respaced(row))
        # An ideographic space is as wide as two.
        fix = Fix("Use ordinary spaces", edits, not any("\u3000" in run for _, run in runs))
    return Problem("yaml-syntax", Span(path, at, at + 1), message, cure, fix=fix)
