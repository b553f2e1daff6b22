"""Renaming a fact, an NPC, a line, an event, a character or a variable, wherever a file refers to it."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from settled_reach_cli.editing.commit import edited, preview
from settled_reach_cli.editing.mappings import rewritten
from settled_reach_cli.editing.rename_target import ADOPT, Target, find_target
from settled_reach_cli.loading.positions import mentions, node_at, span_of, tree_of, where
from settled_reach_cli.loading.production.translations import translations, whole
from settled_reach_cli.loading.production.voice_lock import has_lock, read_lock
from settled_reach_cli.loading.read.file import read_text
from settled_reach_cli.loading.schema.mentions import kinds_naming
from settled_reach_cli.model.config import CONFIG_FILE, VOICE_LOCK
from settled_reach_cli.model.problems import Edit, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import FLAGGED
from settled_reach_cli.model.wording import shown

_LOCK_KEYS = {"line": "id", "npc": "voice", "character": "voice"}


class Use(NamedTuple):
    origin: Origin
    old: str
    new: str


def rename_edits(project: Project, old: str, new: str, kind: str | None = None) -> dict[str, list[Edit]]:
    """Return each file's edits, already tried on a copy. `kind` says which is meant, where the name is unclear."""
    rename = Rename(project, old, new, kind)
    before = {path: file.bom + file.text.encode(file.encoding or "utf-8") for path, file in project.files.items()}
    preview(before, rename.changed(), rename.check)
    return rename.edits


def _occurrences(project: Project, path: str, names: Iterable[str]) -> Iterator[Span]:
    """Yield where any of the names stands as a whole word, whatever it means there."""
    words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    for match in re.finditer(rf"(?:{words})(?![\w-]|\.\w)", text := project.files[path].text):
        if not re.fullmatch(r"\w[.-]|.?\w", text[max(0, match.start() - 2) : match.start()], re.S):
            yield Span(path, *match.span())


class Rename:
    """The edits of one rename, and the checks on its result. Raises SrError if it is refused."""

    def __init__(self, project: Project, old: str, new: str, kind: str | None = None) -> None:
        self.project = project
        self.target = target = find_target(project, old, new, kind)
        self.flags = list(_flag_uses(project, target)) if target.kind == "fact" else []
        self.uses = [*_uses(project, target), *self.flags]
        edits = defaultdict(set)  # a value with an anchor is one edit, however often it is used
        for use in self.uses:
            path = use.origin.path
            edits[path].add(rewritten(project.files[path].text, node_at(project, use.origin), use.new, flow=True))
        self.edits = {path: sorted(edits[path]) for path in sorted(edits)}
        self._check_nothing_hidden()
        if not self.edits:
            raise SrError(f"No file refers to {shown(old)}: sr only infers them from how lines are named.", ADOPT)
        self.edits |= carried(project, target)

    def changed(self) -> dict[str, bytes]:
        return {path: edited(self.project.file(path), edits) for path, edits in self.edits.items()}

    def left(self) -> list[Span]:
        """Return where the old name stands without being a reference."""
        return [span for path in self.project.files for span in self._unedited(path, self.target.spellings)]

    def _unedited(self, path: str, names: Collection[str]) -> list[Span]:
        edits = self.edits.get(path, [])
        starts = [edit.start for edit in edits]
        found = _occurrences(self.project, path, names)
        return [each for each in found if not (at := bisect_right(starts, each.start)) or edits[at - 1].end < each.end]

    def _check_nothing_hidden(self) -> None:
        project, target = self.project, self.target
        names = {*target.spellings, *target.spellings.values()}
        if target.kind == "fact" and _can_be_flagged(project, target.old):
            names.add(_topic(target.old))
        found: dict[str, list[Span]] = {}
        for unread in project.unread:
            path = unread.place.path
            if path == CONFIG_FILE or not project.files[path].text:
                raise _half_done(f"{path} cannot be read")
            if path not in found:
                found[path] = self._unedited(path, names)
            for each in found[path]:
                # What cannot be read may reach a name through an alias.
                _, start, end = span_of(project, unread.place)
                if start <= each.start < end or tree_of(project, path).aliased:
                    name = project.files[path].text[each.start : each.end]
                    raise _half_done(f"{shown(name)} stands at {where(project, each)}, where something cannot be read")

    def check(self, after: Project) -> None:
        """Raise SrError if anything but the names differs in `after`."""
        meant = defaultdict(list)
        for use in self.uses:
            meant[use.origin.path].append((use.old, use.new))
        for path, pairs in meant.items():
            was, now = (_words(read_text(each.files[path], each.config).documents) for each in (self.project, after))
            differing = [pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]]
            if len(was) != len(now) or Counter(differing) != Counter(pair for pair in pairs if pair[0] != pair[1]):
                raise SrError(
                    f"Renaming {shown(self.target.old)} would change something else in {path}, so nothing was changed.",
                    "If an alias (`*name`) repeats it as a tag or as text, write that one out in full. If one mapping "
                    "has two spellings of it as keys, keep one.",
                )
        self._check_assumptions(after)

    def _check_assumptions(self, after: Project) -> None:
        """Raise SrError if the rename changes what sr infers, which goes by names."""
        before, target = self.project, self.target

        def renamed(kind: str, name: str) -> str:
            return target.spellings.get(name, name) if kind == target.kind else name

        for name in sorted(before.used_names("npc")) if "npcs" in before.inferred else ():
            was = before.npcs.get(before.npc_ids.get(name, ""))
            now = after.npcs.get(after.npc_ids.get(renamed("npc", name), ""))
            if was and (not now or (now.id, now.role) != (renamed("npc", was.id), was.role)):
                raise SrError(
                    f"With no NPC registry, sr goes by names to tell which lines are {was.name}'s, and after this "
                    "rename it could not. Nothing was changed.",
                    ADOPT,
                )
        for one in before.characters.values() if "characters" in before.inferred else ():
            other = after.characters[one.id]
            same_facts = {renamed("fact", fact) for fact in one.knows} == set(other.knows)
            if not same_facts or {renamed("npc", npc) for npc in one.relationships} != set(other.relationships):
                raise SrError(
                    f"The bundled character `{one.id}` starts out knowing {shown(target.old)} or {shown(target.new)} "
                    "by that name, so this would change how the story starts. Nothing was changed.",
                    ADOPT,
                )


def _half_done(why: str) -> SrError:
    return SrError(
        f"{why}, so the rename could be left half done. Nothing was changed.",
        "Mend what `sr lint` reports there first.",
    )


def _words(value: Any) -> list[Any]:
    """Return every key and value, in order."""
    if isinstance(value, dict):
        return [word for key, each in value.items() for word in (key, *_words(each))]
    return [word for each in value for word in _words(each)] if isinstance(value, list) else [value]


def _uses(project: Project, target: Target) -> Iterator[Use]:
    declared = None
    kinds = kinds_naming(target.kind)
    for path in dict.fromkeys(path for kind in kinds for path in project.paths_naming(kind, target.spellings)):
        for mention in mentions(project, path):
            if mention.kind not in kinds or mention.name not in target.spellings:
                continue
            if mention.declares and not mention.origin.on_key:
                item = Origin(path, mention.origin.pointer[:3])
                if declared and (declared != item or target.kind != "npc"):
                    raise SrError(
                        f"{shown(mention.name)} is given twice, at {where(project, declared)} and "
                        f"{where(project, item)}, so there is no telling which is meant.",
                        "Change one of them by hand first.",
                    )
                declared = item
            yield Use(mention.origin, mention.name, target.spellings[mention.name])


def _topic(fact: str) -> str:
    return fact.partition(".")[2] or fact


def _can_be_flagged(project: Project, fact: str) -> bool:
    return fact in project.contradictions or any(
        getattr(each, "lie", False) for each in project.granted_by.get(fact, ())
    )


def _flag_uses(project: Project, target: Target) -> Iterator[Use]:
    """Yield the attribute values that refer to the fact, since a caught lie flags its teller with the fact's topic."""
    old, new = _topic(target.old), _topic(target.new)
    if old == new or not _can_be_flagged(project, target.old):
        return
    pair, used = f"{FLAGGED}={old}", project.used_names("attribute")
    same_topic = [fact for fact in project.facts if fact != target.old and _topic(fact) in (old, new)]
    rival = next((fact for fact in same_topic if _can_be_flagged(project, fact)), None)
    if rival and not used.isdisjoint({pair, f"{FLAGGED}={new}"}):
        raise SrError(
            f"A caught lie about {rival} sets `{FLAGGED}` to `{_topic(rival)}`, as one about this fact "
            f"{'does' if _topic(rival) == old else 'then would'}, so there is no telling which the gates on it mean.",
            "Make this rename by hand." if _topic(rival) == old else "Choose a name that ends differently.",
        )
    for path in project.paths_naming("attribute", [pair]):
        yield from (Use(each.origin, old, new) for each in mentions(project, path) if each[:2] == ("attribute", pair))
    if declared := project.attributes.get(FLAGGED):
        shared = rival and _topic(rival) == old
        for index, value in enumerate(declared.values):
            if value == old and not shared:
                yield Use(declared.origin.at("values", index), old, new)


def carried(project: Project, target: Target) -> dict[str, list[Edit]]:
    """Return the edits to translations and voice.lock. Raises SrError if one cannot be read."""
    found = dict(_in_translations(project, target)) if target.kind in ("line", "npc") else {}
    if target.kind in _LOCK_KEYS and has_lock(project) and read_lock(project):
        found[VOICE_LOCK] = _in_lock(project.production[VOICE_LOCK].text, _LOCK_KEYS[target.kind], target)
    return {path: edits for path, edits in found.items() if edits}


def _in_translations(project: Project, target: Target) -> Iterator[tuple[str, list[Edit]]]:
    # A line or an NPC that was removed may have had the new id. Its entries take the old one, so the two never mix.
    ids = project.npcs if target.kind == "npc" else [target.old]
    moved = {old: new for old, new in target.spellings.items() if old in ids}
    names = moved | {new: old for old, new in moved.items()}
    for po in map(whole, translations(project)):
        entries = (entry for entry in po.entries if entry.id in names)
        yield po.file.path, [Edit(*po.span_of(each, "id")[1:], _quoted(names[each.id or ""])) for each in entries]


def _in_lock(text: str, key: str, target: Target) -> list[Edit]:
    values = re.finditer(rf'"{key}"\s*:\s*("(?:[^"\\]|\\.)*")', text)
    named = ((match, json.loads(match[1])) for match in values)
    return [Edit(*match.span(1), _quoted(target.spellings[name])) for match, name in named if name in target.spellings]


def _quoted(name: str) -> str:
    """Return the name as JSON has it, which for an id is as a .po file has it too."""
    return json.dumps(name, ensure_ascii=False)
