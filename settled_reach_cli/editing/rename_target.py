"""What a rename means: which kind of thing, which spellings change, and whether the new name may be used."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from settled_reach_cli.model.file_names import SAME_FILE, clashes, unfit_names
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, FACT_TOPIC, NPC_PREFIX, PLAYER, RESERVED_CATEGORY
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
ADOPT = "Run `sr init --adopt` first, which writes what sr has been assuming into your project. Then rename."
_NAME = re.compile(r"\w+(?:[.-]+\w+)*")


class Target(NamedTuple):
    kind: str
    old: str
    new: str
    spellings: Mapping[str, str]  # each way that the old name may be written, and what it becomes
    note: str = ""


def names_of(project: Project, kind: str) -> set[str]:
    """Return the names of this kind, whether declared or only used."""
    declared: dict[str, Iterable[str]] = {
        "fact": project.facts,
        "npc": project.npc_ids,
        "event": project.events,
        "character": project.characters,
    }
    return project.used_names(kind).union(declared.get(kind, ()))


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


def find_target(project: Project, old: str, new: str, kind: str | None) -> Target:
    kind = _kind_of(project, old, kind)
    target = _npc(project, old, new) if kind == "npc" else Target(kind, old, new, {old: new})
    if target.old == target.new:
        raise SrError(f"It is already called {shown(new)}.", "Give the old name first, and then a different one.")
    if kind == "character" and "characters" in project.inferred:
        raise SrError(f"{shown(old)} is not declared under `characters:` in your project.", ADOPT)
    if kind in ("line", "event") and len(project.items_named(old)) > 1 and old in project.used_names("item"):
        raise SrError(
            f"{shown(old)} is both a line and an event, so there is no telling which `played` or `never` means.",
            "Change one of them by hand first.",
        )
    if kind == "fact":
        if "facts" in project.inferred and old in project.facts:
            raise SrError(f"{shown(old)} is in the bundled catalog, which is not part of your project.", ADOPT)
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
        raise SrError(f"{shown(old)} is a role, which only stands for an NPC.", ADOPT)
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
