"""Parsing a file that may be broken, too large, too deep, or hold characters and markers that YAML cannot read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.cached_file import cached, forget
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, YamlFault, compose, empty_tree
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Edit, Fix, Problem, apply_edits
from settled_reach_cli.model.source import DAMAGE, SourceFile, Span, indent_of, row_end
from settled_reach_cli.model.wording import character_name

LARGE = 400_000  # characters: below this, parsing the whole file meets a limit soon enough
_WINDOW = 40_000
_ORDINARY = bytes(range(0x20, 0x7F)) + b"\r\n"
_MARKERS = re.compile(r"^(?:<{7}|>{7}|={7}|\|{7})(?: [^\r\n]*)?(?=\r?$)", re.M)
_FENCE = re.compile(r"^(```\w*) *(?:\r?\n|\Z)", re.M)
_MOST = 20  # invisible characters named in one file; more would tell the writer nothing new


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
    mended = Mended(file.path, file.text)
    everything = {Span(file.path, 0, len(file.text)): ""}
    tree = None
    try:
        with suppress(YamlFault):
            tree = None if mended.doubtful else compose(mended.text, limits)
        if tree and not (tree.faults or tree.repeating or tree.wrapped_quotes):
            return Parsed(tree, mended.text, mended.problems, {})
        # Imported late, since most runs only want positions in sound files.
        from settled_reach_cli.loading.read.recovery import Recovery

        recovery = Recovery(file.path, mended.text, mended.problems, limits)
        tree = recovery.tree(tree, mended.doubtful)
    except OverLimit as over:
        return Parsed(empty_tree(), mended.text, [_over_limit(file.path, over, limits)], everything)
    return Parsed(tree or empty_tree(), recovery.text, recovery.problems, recovery.skipped if tree else everything)


def _over_limit(path: str, over: OverLimit, limits: Limits, start: int = 0) -> Problem:
    most, at = getattr(limits, over.limit), start + over.offset
    if over.limit == "depth":
        message = f"This file nests more than {most} levels deep, so it is not read."
    else:
        message = f"Aliases expand this file more than {most} times, so it is not read."
    cure = f"Simplify it, or raise the limit in sr.yaml: `limits: {{{over.limit}: {2 * most}}}`."
    return Problem("over-limit", Span(path, at, at + 1), message, cure)


def limit_passed(file: SourceFile, limits: Limits) -> Problem | None:
    """Return the problem if a large file is over a limit. Only the likeliest places are tried, to refuse it quickly."""
    for start in _suspects(file.text):
        try:
            compose(file.text[start : start + _WINDOW].replace("\r", " "), limits, len(file.text))
        except OverLimit as over:
            return _over_limit(file.path, over, limits, start)
        except YamlFault:
            continue  # the window ends anywhere
    return None


def _suspects(text: str) -> list[int]:
    """Return the starts of a few items that look deeply nested, or that hold a list for an alias to repeat."""
    starts = set()
    for sign in patterns.SIGNS_OF_EXCESS:
        for match in islice(sign.finditer(text), 2):
            above = patterns.ITEM_OR_TOP_KEY.finditer(text, max(0, match.start() - _WINDOW // 2), match.start() + 1)
            starts.add(max((each.start() for each in above), default=0))
    return sorted(starts)


class Mended:
    """A file's text with stand-ins for the characters and markers that YAML cannot read. It is as long as the file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        # A lone CR ends a line too. From here on, only LF needs looking for.
        self.text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
        self.problems: list[Problem] = []
        self.doubtful: list[Span] = []  # what cannot be read with any confidence, even so
        self._lfs_pointer()
        self._conflicts()
        self._fences()
        if has_odd_characters(text):
            self._controls()
            self._spacing()

    def _report(self, span: tuple[int, int], message: str, cure: str, fix: Fix | None = None) -> None:
        self.problems.append(Problem("yaml-syntax", Span(self.path, *span), message, cure, fix=fix))

    def _lfs_pointer(self) -> None:
        if patterns.LFS_POINTER.fullmatch(self.text):
            message = "This file is only a Git LFS pointer: its content has not been downloaded."
            cure = "Run `git lfs pull`. On GitHub, give actions/checkout `lfs: true`."
            self._report((0, row_end(self.text, 0)), message, cure)
            self.doubtful.append(Span(self.path, 0, len(self.text)))

    def _conflicts(self) -> None:
        if not any(_has_run(self.text, sign, 7) for sign in "<>=|"):
            return
        is_open = False
        for marker in _MARKERS.finditer(self.text):
            if is_open:
                self.doubtful[-1] = self.doubtful[-1]._replace(end=marker.end())
            else:
                self.doubtful.append(Span(self.path, *marker.span()))
                cure = "Keep the version you want, and delete the <<<<<<<, ======= and >>>>>>> lines."
                self._report(marker.span(), "A git merge is unfinished: this is one of its conflict markers.", cure)
            is_open = marker[0][0] != ">"
        self.text = _MARKERS.sub(lambda marker: _blanked(marker[0]), self.text)

    def _fences(self) -> None:
        """Blank the Markdown fences left round an example that was pasted from a chat or a wiki."""
        if _has_run(self.text, "`", 3) and (fences := list(_FENCE.finditer(self.text))):
            fix = Fix("Delete the ``` lines", tuple(Edit(*each.span(), "") for each in fences), safe=True)
            self._report(fences[0].span(1), "This line is Markdown, not YAML.", "Delete each ``` line.", fix)
            self.text = _FENCE.sub(lambda fence: _blanked(fence[0]), self.text)

    def _controls(self) -> None:
        for match in islice(patterns.CONTROL_CHARACTERS.finditer(self.text), _MOST):
            message = f"There is an invisible {character_name(match[0][0])} here, which YAML does not allow."
            self._report(match.span(), message, "Delete it, or retype this part of the line.")
        self.text = patterns.CONTROL_CHARACTERS.sub(_for_controls, self.text)

    def _spacing(self) -> None:
        """Replace tabs and false spaces. Adjacent rows that are spaced with the same character are one problem."""
        stand_ins = []
        for odd, run in groupby(_structure(self.text), key=_false_space):
            rows = list(run)
            if odd == "\t":
                # YAML allows a tab before a comment or on an empty row, though the parser does not.
                stand_ins += [Edit(*row.span("indent"), _blanked(row["indent"])) for row in rows if _is_empty(row)]
                rows = [row for row in rows if not _is_empty(row)]
            if odd and rows:
                self.problems.append(_badly_spaced(self.path, odd, rows))
                self.doubtful += [Span(self.path, *row.span()) for row in rows if not _is_empty(row)]
                stand_ins += [Edit(*row.span(), _stand_in(row).ljust(len(row[0]))) for row in rows]
        self.text = apply_edits(self.text, sorted(stand_ins))


def has_odd_characters(text: str) -> bool:
    # Dropping the ordinary bytes first is several times faster than searching through them.
    unusual = text.encode(errors="surrogatepass").translate(None, _ORDINARY)
    return patterns.ODD_CHARACTER.search(unusual.decode(errors="surrogatepass")) is not None


def _has_run(text: str, sign: str, length: int) -> bool:
    return sign in text and sign * length in text  # one character is many times faster to look for


def _blanked(text: str) -> str:
    """Return as many spaces, with the line ends kept."""
    return re.sub(r"[^\r\n]", " ", text)


def _for_controls(match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    is_alone = not (text[start - 1 : start] + text[end : end + 1]).strip()
    return (" " if is_alone else DAMAGE) * len(match[0])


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
