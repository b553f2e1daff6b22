"""With no registry: who the NPCs are, from the names that lines use and the way lines are named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX
from settled_reach_cli.model.wording import listing, near_miss, shown

_WORDS = re.compile(r"[^\W\d_]+")
# Words that open an id or name a file without being anyone's name.
_GENERIC = frozenset(
    "line lines dialogue dialog dlg npc npcs pc content pool greet greetings hello bark barks generic common "
    "shared misc ambient talk chat small smalltalk test draft drafts the any option ask mon monologue monologues "
    "dialogues story main intro prologue epilogue chapter scene scenes part more other others "
    "extra default global".split()
)


def _words(text: str) -> list[str]:
    return _WORDS.findall(text.casefold())


@lru_cache(maxsize=4096)
def _path_words(path: str) -> frozenset[str]:
    return frozenset(_words(str(PurePosixPath(path.partition("/")[2] or path).with_suffix(""))))


def _call_name(name: str) -> str:
    """Return the word by which an NPC's lines are likely to be named: the first of their name."""
    return next(iter(_words(name.removeprefix(NPC_PREFIX))), name)


def is_surely(npc: Npc, line: Line) -> bool:
    """Return whether the line's id opens with the NPC's name, or its file is theirs. Others may only be about them."""
    word = _call_name(npc.id)
    return word in _path_words(line.origin.path) or _words(line.id)[:1] == [word]


def named_npcs(names: Iterable[str], roles: Iterable[str]) -> list[Npc]:
    """Return an NPC for each person referred to. A first name is the same NPC as the one full name that it opens."""
    role_names = set(roles)
    written = sorted(set(names) - role_names)
    bare = {name.removeprefix(NPC_PREFIX) for name in written}
    sharing = Counter(_call_name(name) for name in bare if name != _call_name(name))
    found = []
    for name in sorted(bare):
        call = _call_name(name)
        if name == call and sharing[call] == 1:
            continue
        unique = name != call and sharing[call] == 1 and call not in role_names and not re.search(r"\d", name)
        found.append(Npc(NPC_PREFIX + name, _title(name), "", aliases=(call,) if unique else ()))
    return found


def _title(name: str) -> str:
    return re.sub(r"[-_]", " ", name).title()


class _Index:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.dialogue = [line for line in lines if not line.is_monologue]
        self.own: dict[str | None, list[Line]] = defaultdict(list)
        self.by_role: dict[str | None, list[Line]] = defaultdict(list)
        self.named: dict[str, list[Line]] = defaultdict(list)
        self.tagged: dict[str, list[Line]] = defaultdict(list)
        for line in self.dialogue:
            self.by_role[line.when.role].append(line)
            if line.when.npc:
                self.own[line.when.npc].append(line)
                continue
            for word in _path_words(line.origin.path).union(_words(line.id)):
                self.named[word].append(line)
            for word in {word for tag in line.tags for word in _words(tag)}:
                self.tagged[word].append(line)

    def lines_of(self, npc: Npc) -> list[Line]:
        word = _call_name(npc.id)
        named = self.named.get(word, [])
        surest = [line for line in named if is_surely(npc, line)]
        return [*self.own.get(npc.id, ()), *(surest or named or self.tagged.get(word, []))]

    def placed(self, npc: Npc, lines: Sequence[Line]) -> Npc:
        roles = Counter(line.when.role for line in lines if line.when.role not in (None, ANY_ROLE))
        role = npc.role or next((str(role) for role, _ in roles.most_common(1)), "")
        places = Counter(line.when.location for line in lines if line.when.role in (role, None) or line.when.npc)
        pool = (*self.by_role.get(role, ()), *self.by_role.get(ANY_ROLE, ()))
        everywhere = [*(place for place, _ in places.most_common()), *(line.when.location for line in pool)]
        return npc._replace(role=role, locations=tuple(dict.fromkeys(place for place in everywhere if place)))


def _likely_names(index: _Index, taken: set[str]) -> list[str]:
    """Return words that open the ids of one role's lines, and mean nothing else in the project."""
    other = {*_GENERIC, *taken}
    for when in {line.when for line in index.dialogue}:
        for value in (when.role, when.location, when.character, *when.situations, *when.access):
            other.update(_words(value or ""))
    other.update(word for value in {value for line in index.dialogue for value in line.moods} for word in _words(value))
    opening = defaultdict(list)
    for line in index.dialogue:
        if not line.when.npc and line.when.role != ANY_ROLE:
            opening[next(iter(_words(line.id)), "")].append(line)
    by_id = [
        word
        for word, lines in opening.items()
        if len(word) > 2
        and word not in other
        and (
            any(word in _path_words(line.origin.path) for line in lines)
            or (len(lines) > 1 and len({line.when.role for line in lines}) == 1)
        )
    ]

    unnamed = (line for word, lines in opening.items() if word not in by_id and word not in taken for line in lines)
    return list(dict.fromkeys([*by_id, *_folder_names(unnamed, other, taken | set(by_id))]))


def _folder_names(lines: Iterable[Line], other: set[str], people: set[str]) -> list[str]:
    """Return the one-word files or folders that each hold one role's lines, unless there is only one name in all."""
    roles = defaultdict(set)
    for path, role in dict.fromkeys((line.origin.path, line.when.role) for line in lines):
        parts = reversed(PurePosixPath(path.casefold()).with_suffix("").parts[1:])
        word = next((part for part in parts if part.isalpha() and len(part) > 2 and part not in other), None)
        if word and people.isdisjoint(_path_words(path)):
            roles[word].add(role)
    names = [word for word, found in roles.items() if len(found) == 1]
    return names if len(names) + len(people) > 1 else []


def infer_npcs(lines: Sequence[Line], named: list[Npc]) -> tuple[dict[str, Npc], dict[str, str]]:
    """Return the NPCs, with one standing for each role; and whose each line seems to be."""
    index = _Index(lines)
    taken = {_call_name(npc.id) for npc in named}
    people = [*named, *(Npc(NPC_PREFIX + word, _title(word), "") for word in _likely_names(index, taken))]
    npcs, owners = {}, {}
    for npc in people:
        theirs = index.lines_of(npc)
        npcs[npc.id] = index.placed(npc, theirs)
        for line in theirs:
            if line.id not in owners or _words(line.id)[:1] == [_call_name(npc.id)]:
                owners[line.id] = npc.id
    for role, theirs in index.by_role.items():
        if role and (role != ANY_ROLE or not any(each not in (None, ANY_ROLE) for each in index.by_role)):
            npcs.setdefault(role, index.placed(Npc(role, _title(role), role), theirs))
    return npcs, owners


def infer_more(project: Project, names: Iterable[str]) -> Project:
    """Return the project, with each of these names as an NPC too, if some dialogue is named so."""
    index = _Index(project.lines)
    npcs, owners = dict(project.npcs), dict(project.owners)
    for name in names:
        if len(_words(name.removeprefix(NPC_PREFIX))) > 1 and near_miss(name, project.npc_ids):
            continue  # a typo, though its first word may well match some dialogue
        alike = [
            each
            for each in npcs
            if each == name.casefold() or (_call_name(each) == _call_name(name) and each != npcs[each].role)
        ]
        if len(alike) == 1:
            npcs[alike[0]] = npcs[alike[0]]._replace(aliases=(*npcs[alike[0]].aliases, name))
            continue
        if alike:
            raise SrError(
                f"{shown(name)} could be {listing(alike, 'or')}.",
                "Give the whole id. If they are one person, correct the spelling in the files.",
            )
        bare = name.removeprefix(NPC_PREFIX).casefold()
        npc = Npc(NPC_PREFIX + bare, _title(bare), "", aliases=(name,) if name not in (bare, NPC_PREFIX + bare) else ())
        if theirs := index.lines_of(npc):
            npcs[npc.id] = index.placed(npc, theirs)
            owners.update((line.id, npc.id) for line in theirs)
    return replace(project, npcs=npcs, owners=owners)
