"""Facts and lines that were looked up, as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby

from settled_reach_cli.analysis.lookup import FactEntry, Listed
from settled_reach_cli.analysis.plain_words import when_it_plays
from settled_reach_cli.analysis.sources import FactLink
from settled_reach_cli.analysis.verdicts import Verdict
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.terminal import Cell, Printer, ShownPath, place
from settled_reach_cli.output.why import VERDICT_STYLES

_NAMED = 6  # givers or needers at one level, unless only a few facts were found
_FEW = 3
_SCREENFUL = 8  # facts or lines
_LINK_WORDS = {"event": "event {}", "character": "the {}'s start", "npc": "gossip from {}", "presence": "{}'s presence"}


def facts_json(project: Project, entries: list[FactEntry]) -> dict[str, object]:
    def described(entry: FactEntry) -> dict[str, object]:
        fact, is_bundled = entry.fact, "facts" in project.inferred
        path, row = (None, None) if is_bundled else (fact.origin.path, position_of(project, fact.origin)[0])
        found = fields(fact, "id description", path=path, line=row) | fields(fact, "characters external")
        return found | fields(entry, " ".join(FactEntry._fields[1:]))

    return {"facts": list(map(described, entries))}


def _by_level(project: Project, label: str, links: list[FactLink], most: int | None) -> Iterator[list[Cell]]:
    names = defaultdict(list)
    for kind, name, level in links:
        shown = project.name_of(name) if kind in ("npc", "presence") else name
        names[level].append(_LINK_WORDS.get(kind, "{}").format(shown))
    for index, level in enumerate(sorted(names)):
        yield [("" if index else label, "dim"), [(f"at {level}: ", "cyan"), listing(names[level], most=most)]]


def _how_far(entry: FactEntry, character: str) -> str:
    level = entry.reaches[character]
    if character in entry.undecided:
        return f"the {character} perhaps up to {level} (undecided)"
    return f"the {character} up to {level}" if level else f"the {character} never"


def _fact_rows(project: Project, entry: FactEntry, most: int | None) -> Iterator[list[Cell]]:
    yield from _by_level(project, "granted by", entry.granted_by, most)
    if not (entry.granted_by or entry.from_game):
        yield [("granted by", "dim"), "nothing"]
    if entry.from_game:
        why = "it is external" if entry.fact.external else "no line or event has `grants`"
        yield [("" if entry.granted_by else "granted by", "dim"), f"game code, since {why}"]
    yield from _by_level(project, "needed by", entry.needed_by, most)
    if not (entry.needed_by or entry.may_open):
        yield [("needed by", "dim"), "no line or event"]
    yield from _by_level(project, "may open", entry.may_open, most)
    yield from _by_level(project, "may close", entry.may_close, most)
    keepers = [npc.name for npc in entry.secret_of]
    for label, names in (("in promises", entry.promises), ("contradicts", entry.contradicts), ("secret of", keepers)):
        if names:
            yield [(label, "dim"), listing(names, most=most)]
    if not entry.from_game:
        yield [("learned by", "dim"), "; ".join(_how_far(entry, name) for name in entry.reaches)]
    if entry.why_never:
        yield [("why never", "dim"), entry.why_never]


def print_facts(out: Printer, project: Project, entries: list[FactEntry]) -> None:
    if out.is_terminal and len(entries) == len(project.facts) > _SCREENFUL:
        never = {"that nobody can learn": [each.fact.id for each in entries if each.why_never]}
        categories = grouped(project.facts, lambda name: f"in {name.partition('.')[0]}")
        out.summary(never | categories, "`sr facts WORDS` shows who grants and needs those that match.")
        return
    for entry in entries:
        whose = f"  ({listing(entry.fact.characters)})" if entry.fact.characters else ""
        out.line((entry.fact.id, "bold"), (whose, "dim"))
        out.line(" ".join(entry.fact.description.split()), indent=2)
        out.table(_fact_rows(project, entry, None if len(entries) <= _FEW else _NAMED))
        out.line()
    out.line(f"{len(entries):,} of {plural(len(project.facts), 'fact')}.")


def _places(project: Project, found: list[Listed]) -> dict[Origin, int]:
    """Return each line's row. They are found file by file, so that each file is parsed once."""
    origins = sorted((each.line.origin for each in found), key=lambda origin: origin.path)
    return {origin: position_of(project, origin)[0] for origin in origins}


def lines_json(project: Project, found: list[Listed], verdicts: Mapping[Origin, Verdict]) -> dict[str, object]:
    rows = _places(project, found)

    def described(line: Line, stage: int | None) -> dict[str, object]:
        return {
            "id": line.id,
            "speaker": project.speaker_name(line),
            "text": line.text,
            "path": line.origin.path,
            "line": rows[line.origin],
            "tags": line.tags,
            "stage": stage,
            "verdict": verdicts[line.origin],
            "when": when_it_plays(project, line),
            "needs": [{"fact_id": need.fact, "level": need.level} for need in line.needs],
            "grants": [{"fact_id": fact, "level": level} for fact, level in line.grants],
        }

    return {"lines": [described(*each) for each in found]}


def _stage_heading(stage: int | None) -> str:
    if stage is None:
        return "Needing facts that nobody can learn, or lines that never play"
    return f"After {plural(stage, 'discovery', 'discoveries')}" if stage else "With nothing to discover first"


def print_lines(
    out: Printer, project: Project, found: list[Listed], verdicts: Mapping[Origin, Verdict], shown_path: ShownPath
) -> None:
    if out.is_terminal and len(found) == len(project.lines) > _SCREENFUL:
        stuck = (line for line, _ in found if verdicts[line.origin] != Verdict.REACHABLE)
        groups = grouped(stuck, lambda line: str(verdicts[line.origin]))
        groups |= grouped((line for line, _ in found), project.speaker_name)
        names = {label: [line.id for line in lines] for label, lines in groups.items()}
        out.summary(names, "`sr lines WORDS`, --npc and --tag show the lines that match.")
        return
    rows = _places(project, found)
    for stage, group in groupby(found, key=lambda each: each.stage):
        out.line((_stage_heading(stage), "bold underline"))
        for line, _ in group:
            verdict = verdicts[line.origin]
            mark = "" if verdict == Verdict.REACHABLE else f"  [{verdict}]"
            where = place(shown_path, line.origin.path, rows[line.origin])
            out.line((line.id, "bold"), (mark, VERDICT_STYLES[verdict]), (f"  {where}", "dim"), indent=2)
            out.line((f"{project.speaker_name(line)}: ", "cyan"), " ".join(line.text.split()), indent=4)
            out.dim(when_it_plays(project, line), indent=4)
        out.line()
    out.line(f"{len(found):,} of {plural(len(project.lines), 'line')}.")
