"""Renaming a fact, an NPC, a line, an event, a character or a variable, wherever a file refers to it."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from settled_reach_cli.editing.writing import edited
from settled_reach_cli.lint.file_names import SAME_FILE, clashes, unfit_names
from settled_reach_cli.loading.loader import Files, load_project
from settled_reach_cli.loading.mentions import keys_and_values
from settled_reach_cli.loading.positions import mentions_anywhere, node_at, span_of, tree_of, where
from settled_reach_cli.loading.read.file import read_text
from settled_reach_cli.loading.translations import translations, whole
from settled_reach_cli.loading.voice_lock import has_lock, read_lock
from settled_reach_cli.loading.yaml.edits import rewritten
from settled_reach_cli.model.config import CONFIG_FILE, VOICE_LOCK
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Edit, SrError
from settled_reach_cli.model.project import ITEMS, Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import ANY_ROLE, FACT_TOPIC, FLAGGED, NPC_PREFIX, PLAYER, RESERVED_CATEGORY
from settled_reach_cli.model.wording import did_you_mean, listing, shown

KINDS = {
    "fact": "a fact",
    "npc": "an NPC",
    "line": "a line",
    "event": "an event",
    "character": "a character",
    "variable": "a variable",
}
_APART = ("character", "variable")  # a name of these kinds need differ only from others of its kind
_FIRST_CHOICES = ("fact", "npc", "line")  # for a name that two things share
_ADOPT = "Run `sr init --adopt` first, which writes what sr has been assuming into your project. Then rename."
_NAME = re.compile(r"\w+(?:[.-]+\w+)*")
_LOCK_KEYS = {"line": "id", "npc": "voice", "character": "voice"}


class Target(NamedTuple):
    kind: str
    old: str
    new: str
    spellings: Mapping[str, str]  # each way that the old name may be written, and what it becomes
    note: str = ""


def names_of(project: Project, kind: str) -> set[str]:
    """Return the names of this kind, whether declared or only used."""
    return project.used_names(kind).union(project.npc_ids if kind == "npc" else ITEMS[kind](project))


def check_fact_id(project: Project, name: str) -> None:
    category, dot, topic = name.partition(".")
    categories = project.known["category"]
    if category == RESERVED_CATEGORY:
        raise SrError(f"`{category}.*` is kept for the game's own use.", f"Use {listing(categories, 'or')}.")
    if dot and category not in categories:
        raise SrError(
            f"{shown(category)} is not a category of facts.",
            did_you_mean(category, categories, f"Use {listing(categories, 'or')}.")
            + " More can be added under `vocabulary: categories` in sr.yaml.",
        )
    if not FACT_TOPIC.fullmatch(topic):
        words = "_".join(re.findall(r"[a-z0-9]+", (topic if dot else name).lower())) or "topic"
        raise SrError(
            f"{shown(name)} is not written as category.snake_case.",
            f"Try `{category}.{words}`." if dot else f"Try `CATEGORY.{words}`, with {listing(categories, 'or')}.",
        )


def check_file_names(new: Collection[str], others: set[str]) -> None:
    """Raise SrError unless each new id can name a file of its own, beside the others of its kind."""
    for _, message, cure in unfit_names(new):
        raise SrError(f"{message} Nothing was changed.", cure)
    for name, other in clashes(others.union(new)):
        if name in new:
            raise SrError(
                f"{shown(name)} and {shown(other)} {SAME_FILE}. Nothing was changed.", f"Rename {shown(other)} first."
            )


def _find_target(project: Project, old: str, new: str, kind: str | None) -> Target:
    kind = _kind_of(project, old, kind)
    target = _npc(project, old, new) if kind == "npc" else Target(kind, old, new, {old: new})
    if target.old == target.new:
        raise SrError(f"It is already called {shown(new)}.", "Give the old name first, and then a different one.")
    if kind == "character" and "characters" in project.inferred:
        raise SrError(f"{shown(old)} is not declared under `characters:` in your project.", _ADOPT)
    if kind in ("line", "event") and len(project.items_named(old)) > 1 and old in project.used_names("item"):
        raise SrError(
            f"{shown(old)} is both a line and an event, so there is no telling which `played` or `never` means.",
            "Change one of them by hand first.",
        )
    if kind == "fact":
        if "facts" in project.inferred and old in project.facts:
            raise SrError(f"{shown(old)} is in the bundled catalog, which is not part of your project.", _ADOPT)
        check_fact_id(project, new)
    elif not _NAME.fullmatch(new.removeprefix(NPC_PREFIX) if kind == "npc" else new):
        raise SrError(
            f"{shown(new)} cannot be the name of {KINDS[kind]}.", "Use letters and digits, joined by `_`, `-` or `.`."
        )
    _check_free(project, target)
    if kind in ("line", "event"):
        check_file_names([new], names_of(project, kind) - {old})
    return target


def _kind_of(project: Project, old: str, kind: str | None) -> str:
    if kind and kind not in KINDS:
        raise SrError(
            f"A {kind.replace('_', ' ')} cannot be renamed.",
            "Facts, NPCs, lines, events, characters and variables can.",
        )
    known = {each: names_of(project, each) for each in ([kind] if kind else KINDS)}
    found = [each for each, names in known.items() if old in names]
    found = [each for each in found if each in _FIRST_CHOICES] or found
    if len(found) > 1:
        raise SrError(
            f"{shown(old)} is the name of {listing(KINDS[each] for each in found)}.",
            f"Say which, with {listing((f'`--kind {each}`' for each in found), 'or')}.",
        )
    if found:
        return found[0]
    if old in project.triangles or old in project.promises:
        raise SrError(
            f"{shown(old)} is not {listing(KINDS.values(), 'or')}.",
            "Only those can be renamed. Change it by hand; `sr lint` finds what is left.",
        )
    if old in project.unread_words():
        raise SrError(f"{shown(old)} stands only in something that cannot be read.", "Mend what `sr lint` reports.")
    what = KINDS[kind].split()[1] if kind else "fact, NPC, line, event, character or variable"
    hint = did_you_mean(old, set().union(*known.values()), "`sr facts` and `sr lines` list what there is.")
    raise SrError(f"There is no {what} {shown(old)}.", hint)


def _npc(project: Project, old: str, new: str) -> Target:
    """Return the rename of an NPC. An id changes with or without its prefix; an alias is a name of its own."""
    npc = project.npcs.get(project.npc_ids.get(old, ""))
    inferred = "npcs" in project.inferred
    if inferred and npc and npc.id == npc.role:
        raise SrError(f"{shown(old)} is a role, which only stands for an NPC.", _ADOPT)
    was, bare = (npc.id if npc else old).removeprefix(NPC_PREFIX), new.removeprefix(NPC_PREFIX)
    if npc and old.removeprefix(NPC_PREFIX) != was and new == bare and not inferred:
        note = f"{shown(old)} is an alias, so the id is still `{npc.id}`. `sr rename {npc.id} NEW` changes that."
        return Target("npc", old, new, {old: new}, note)
    spellings = {was: bare, NPC_PREFIX + was: NPC_PREFIX + bare}
    aliases = [alias for alias in npc.aliases if alias != was] if npc else []
    if inferred:
        # A first name is only theirs while it opens their id.
        spellings |= {
            prefix + alias: prefix + bare
            for alias in aliases
            if not re.match(rf"{re.escape(alias)}[_.-]", bare)
            for prefix in ("", NPC_PREFIX)
        }
    unchanged = "`name` or `aliases`" if aliases else "`name`"
    note = f"The id has changed, but not the {unchanged}." if npc and npc.origin else ""
    return Target("npc", NPC_PREFIX + was, NPC_PREFIX + bare, spellings, note)


def _check_free(project: Project, target: Target) -> None:
    wanted = set(target.spellings.values())
    rivals = [target.kind] if target.kind in _APART else [kind for kind in KINDS if kind not in _APART]
    taken = {KINDS[kind]: names_of(project, kind) for kind in rivals}
    if target.kind in ("line", "event"):
        taken["what a `played` or a `never` asks for"] = project.used_names("item")
    if target.kind == "npc":
        taken["a role"] = project.used_names("role")
        taken["something that the format reserves"] = {PLAYER, ANY_ROLE}
        own = project.npc_ids.get(target.old) if target.new.startswith(NPC_PREFIX) else None
        taken[KINDS["npc"]] -= {name for name, npc in project.npc_ids.items() if npc == own}
    for words, names in taken.items():
        if clash := sorted(wanted & names):
            raise SrError(
                f"{shown(clash[0])} is already in use, as the name of {words}. Nothing was changed.",
                "Choose another name, or rename that one first.",
            )


class Use(NamedTuple):
    origin: Origin
    old: str
    new: str


def rename_edits(project: Project, old: str, new: str, kind: str | None = None) -> dict[str, list[Edit]]:
    """Return each file's edits, already tried on a copy. `kind` says which is meant, where the name is unclear."""
    rename = Rename(project, old, new, kind)
    before = {path: file.bom + file.text.encode(file.encoding or "utf-8") for path, file in project.files.items()}
    rename.changed(before)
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
        self.target = target = _find_target(project, old, new, kind)
        self.flags = list(_flag_uses(project, target)) if target.kind == "fact" else []
        self._uses = grouped([*_uses(project, target), *self.flags], lambda use: use.origin.path)
        self.edits = {}
        for path, uses in sorted(self._uses.items()):
            text = project.files[path].text
            # A value with an anchor is one edit, however often it is used.
            self.edits[path] = sorted(
                {rewritten(text, node_at(project, use.origin), use.new, flow=True) for use in uses}
            )
        self._check_nothing_hidden()
        if not self.edits:
            raise SrError(f"No file refers to {shown(old)}: sr only infers them from how lines are named.", _ADOPT)
        self.edits |= _in_production_files(project, target)

    def changed(self, files: Files) -> dict[str, bytes]:
        """Return the new bytes of each file. Raises SrError if anything but the names would differ."""
        changed = {path: edited(self.project.file(path), edits) for path, edits in self.edits.items()}
        after = load_project({**files, **changed})
        self._check_words(after)
        self._check_assumptions(after)
        return changed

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

    def _check_words(self, after: Project) -> None:
        for path, uses in self._uses.items():
            meant = Counter((use.old, use.new) for use in uses if use.old != use.new)
            was, now = (
                keys_and_values(read_text(each.files[path], each.config).documents) for each in (self.project, after)
            )
            differing = [pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]]
            if len(was) != len(now) or Counter(differing) != meant:
                raise SrError(
                    f"Renaming {shown(self.target.old)} would change something else in {path}, so nothing was changed.",
                    "If an alias (`*name`) repeats it as a tag or as text, write that one out in full. If one mapping "
                    "has two spellings of it as keys, keep one.",
                )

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
                    _ADOPT,
                )
        for one in before.characters.values() if "characters" in before.inferred else ():
            other = after.characters[one.id]
            same_facts = {renamed("fact", fact) for fact in one.knows} == set(other.knows)
            if not same_facts or {renamed("npc", npc) for npc in one.relationships} != set(other.relationships):
                raise SrError(
                    f"The bundled character `{one.id}` starts out knowing {shown(target.old)} or {shown(target.new)} "
                    "by that name, so this would change how the story starts. Nothing was changed.",
                    _ADOPT,
                )


def _half_done(why: str) -> SrError:
    return SrError(
        f"{why}, so the rename could be left half done. Nothing was changed.",
        "Mend what `sr lint` reports there first.",
    )


def _uses(project: Project, target: Target) -> Iterator[Use]:
    declared = None
    for mention in mentions_anywhere(project, target.kind, target.spellings):
        if mention.declares and not mention.origin.on_key:
            item = Origin(mention.origin.path, mention.origin.pointer[:3])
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
    is_lied_about = any(getattr(each, "lie", False) for each in project.granted_by.get(fact, ()))
    return is_lied_about or fact in project.contradictions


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
    yield from (Use(each.origin, old, new) for each in mentions_anywhere(project, "attribute", [pair]))
    if declared := project.attributes.get(FLAGGED):
        shared = rival and _topic(rival) == old
        for index, value in enumerate(declared.values):
            if value == old and not shared:
                yield Use(declared.origin.at("values", index), old, new)


def _in_production_files(project: Project, target: Target) -> dict[str, list[Edit]]:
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
