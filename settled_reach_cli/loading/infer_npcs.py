"""With no registry: who the NPCs are, from the names that lines use and the way lines are named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, npc_names
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX
from settled_reach_cli.model.wording import listing, near_miss, respelt, shown

Posts = Counter[tuple[str | None, str | None]]  # how many lines have each role and location
_WORDS = re.compile(r"[^\W\d_]+")
# Words that open an id or name a file without being anyone's name.
_GENERIC = frozenset(
    "line lines dialogue dialog dlg npc npcs pc content pool greet greetings hello bark barks generic common "
    "shared misc ambient talk chat small smalltalk test draft drafts the any option ask mon monologue monologues "
    "dialogues story main intro prologue epilogue chapter scene scenes part more other others "
    "extra default global".split()
)


def words_of(text: str) -> list[str]:
    return _WORDS.findall(text.casefold())


@lru_cache(maxsize=4096)
def _path_words(path: str) -> frozenset[str]:
    return frozenset(words_of(str(PurePosixPath(path.partition("/")[2] or path).with_suffix(""))))


@lru_cache(maxsize=4096)
def call_name(name: str) -> str:
    """Return the word by which an NPC's lines are likely to be named: the first of their name."""
    return next(iter(words_of(name.removeprefix(NPC_PREFIX))), name)


def is_surely(npc: Npc, line: Line) -> bool:
    """Return whether the line's id opens with the NPC's name, or its file is theirs. Others may only be about them."""
    word = call_name(npc.id)
    return word in _path_words(line.origin.path) or words_of(line.id)[:1] == [word]


def named_npcs(names: Iterable[str], roles: Iterable[str]) -> list[Npc]:
    """Return an NPC for each person referred to. A first name is the same NPC as the one full name that it opens."""
    role_names = set(roles)
    written = sorted(set(names) - role_names)
    bare = {name.removeprefix(NPC_PREFIX) for name in written}
    sharing = Counter(call_name(name) for name in bare if name != call_name(name))
    found = []
    for name in sorted(bare):
        call = call_name(name)
        if name == call and sharing[call] == 1:
            continue
        unique = name != call and sharing[call] == 1 and call not in role_names and not re.search(r"\d", name)
        found.append(Npc(NPC_PREFIX + name, title_of(name), "", aliases=(call,) if unique else ()))
    return found


def title_of(name: str) -> str:
    return re.sub(r"[-_]", " ", name).title()


class _Named(NamedTuple):
    """The lines named by a word, counted once for all the NPCs whom that word calls."""

    lines: list[Line]
    posts: Posts
    is_sure: bool


class NameIndex:
    def __init__(self, lines: Sequence[Line], profiles: Mapping[str, Npc]) -> None:
        self.profiles = profiles
        self._profiles_called = by_call_name(profiles.values())
        self._named_by: dict[str, _Named] = {}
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
            for word in _path_words(line.origin.path).union(words_of(line.id)):
                self.named[word].append(line)
            for word in {word for tag in line.tags for word in words_of(tag)}:
                self.tagged[word].append(line)
        self._places = {
            role: tuple(dict.fromkeys(line.when.location for line in theirs)) for role, theirs in self.by_role.items()
        }

    @cached_property
    def not_names(self) -> set[str]:
        """Return the words that mean something else in the project."""
        values = {mood for line in self.dialogue for mood in line.moods}
        for when in {line.when for line in self.dialogue}:
            values.update(filter(None, (when.role, when.location, when.character, *when.situations, *when.access)))
        return {*_GENERIC, *(word for value in values for word in words_of(value))}

    def named_after(self, npc: Npc) -> _Named:
        word = call_name(npc.id)
        if word not in self._named_by:
            named = self.named.get(word, [])
            surest = [line for line in named if is_surely(npc, line)]
            lines = surest or named or self.tagged.get(word, [])
            self._named_by[word] = _Named(lines, _posts(lines), bool(surest))
        return self._named_by[word]

    def profile_of(self, npc: Npc) -> Npc | None:
        """Return the profile with the NPC's id or, if they have only a first name, the one profile that it opens."""
        alike = self._profiles_called.get(npc.id.removeprefix(NPC_PREFIX), ())
        return self.profiles.get(npc.id) or (alike[0] if len(alike) == 1 else None)

    def person(self, npc: Npc) -> Npc:
        """Return the NPC with a name, role and locations. A profile's role never parts them from their own lines."""
        own, named = _posts(self.own.get(npc.id, ())), self.named_after(npc)
        if profile := self.profile_of(npc):
            role = respelt(profile.role, filter(None, self.by_role))
            sure = _commonest_role(own + named.posts if named.is_sure else own)
            is_theirs = any(each == role for each, _ in own + named.posts)
            guess = _commonest_role(named.posts)
            npc = npc._replace(name=profile.name, role=(is_theirs and role) or sure or role or guess or profile.role)
        return self.placed(npc, own, named.posts)

    def placed(self, npc: Npc, own: Posts, named: Posts) -> Npc:
        role = npc.role or _commonest_role(own + named)
        places: Counter[str | None] = Counter()
        for (_, place), count in own.items():
            places[place] += count
        for (its_role, place), count in named.items():
            if its_role in (role, None):
                places[place] += count
        pool = (*self._places.get(role, ()), *self._places.get(ANY_ROLE, ()))
        everywhere = [*(place for place, _ in places.most_common()), *pool]
        return npc._replace(role=role, locations=tuple(dict.fromkeys(place for place in everywhere if place)))


def _posts(lines: Iterable[Line]) -> Posts:
    return Counter((line.when.role, line.when.location) for line in lines)


def _commonest_role(posts: Posts) -> str:
    roles: Counter[str] = Counter()
    for (role, _), count in posts.items():
        if role and role != ANY_ROLE:
            roles[role] += count
    return next((role for role, _ in roles.most_common(1)), "")


def by_call_name(npcs: Iterable[Npc]) -> dict[str, list[Npc]]:
    found = defaultdict(list)
    for npc in npcs:
        found[call_name(npc.id)].append(npc)
    return dict(found)


def _likely_names(index: NameIndex, taken: set[str]) -> list[str]:
    """Return words that open the ids of one role's lines, and mean nothing else in the project."""
    other = index.not_names | taken
    opening = defaultdict(list)
    for line in index.dialogue:
        if not line.when.npc and line.when.role != ANY_ROLE:
            opening[next(iter(words_of(line.id)), "")].append(line)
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
    people = taken.union(by_id)
    unnamed = (line for word, lines in opening.items() if word not in people for line in lines)
    return list(dict.fromkeys([*by_id, *_folder_names(unnamed, other, people)]))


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


def infer_npcs(
    lines: Sequence[Line], named: list[Npc], profiles: Mapping[str, Npc]
) -> tuple[dict[str, Npc], dict[str, str]]:
    """Return the NPCs, with one standing for each role; and whose each line seems to be."""
    index = NameIndex(lines, profiles)
    taken = {call_name(npc.id) for npc in named}
    people = [*named, *(Npc(NPC_PREFIX + word, title_of(word), "") for word in _likely_names(index, taken))]
    npcs = {npc.id: index.person(npc) for npc in people}
    owners = {line.id: npc.id for npc in people for line in index.own.get(npc.id, ())}
    for word, alike in by_call_name(people).items():
        for line in index.named_after(alike[0]).lines:
            if words_of(line.id)[:1] == [word]:
                owners[line.id] = alike[-1].id
            else:
                owners.setdefault(line.id, alike[0].id)
    for role, theirs in index.by_role.items():
        if role and (role != ANY_ROLE or not any(each not in (None, ANY_ROLE) for each in index.by_role)):
            npcs.setdefault(role, index.placed(Npc(role, title_of(role), role), Counter(), _posts(theirs)))
    return npcs, owners


def infer_more(project: Project, names: Iterable[str]) -> Project:
    """Return the project, with each of these names as an NPC too, if it has a profile or dialogue is named so."""
    index = NameIndex(project.lines, project.profiles)
    npcs, owners = dict(project.npcs), dict(project.owners)
    for name in names:
        bare = name.removeprefix(NPC_PREFIX).casefold()
        profile = index.profile_of(Npc(NPC_PREFIX + bare, "", ""))
        if not profile and len(words_of(bare)) > 1 and near_miss(name, project.npc_ids):
            continue  # a typo, though its first word may well match some dialogue
        alike = [
            each
            for each in npcs
            if each == name.casefold() or (call_name(each) == call_name(name) and each != npcs[each].role)
        ]
        if profile:  # two people may share a first name
            alike = [each for each in alike if index.profile_of(npcs[each]) is profile]
        if len(alike) == 1:
            npcs[alike[0]] = npcs[alike[0]]._replace(aliases=(*npcs[alike[0]].aliases, name))
            continue
        if alike:
            raise SrError(
                f"{shown(name)} could be {listing(alike, 'or')}.",
                "Give the whole id. If they are one person, correct the spelling in the files.",
            )
        npc = profile or Npc(NPC_PREFIX + bare, title_of(bare), "")
        if name not in (npc.id, npc.id.removeprefix(NPC_PREFIX)):
            npc = npc._replace(aliases=(name,))
        theirs = index.named_after(npc).lines
        if theirs or profile:
            npcs[npc.id] = index.person(npc._replace(role=""))
            owners.update((line.id, npc.id) for line in theirs)
    return replace(project, npcs=npcs, owners=owners)


def with_everyone(project: Project) -> Project:
    """Return the project with all whom `infer_more` would find on being asked, under each name that finds them."""
    index = NameIndex(project.lines, project.profiles)
    npcs, owners = dict(project.npcs), dict(project.owners)
    called = by_call_name(npc for npc in npcs.values() if npc.id != npc.role)
    for name in dict.fromkeys([*sorted(project.profiles), *_possible_names(index, project.owners)]):
        bare = name.removeprefix(NPC_PREFIX)
        word, npc = call_name(bare), Npc(NPC_PREFIX + bare, title_of(bare), "")
        alike = called.setdefault(word, [])
        if npc.id in npcs or bare in project.npc_ids:
            continue
        if len(alike) == 1 and (alike[0].id == NPC_PREFIX + word or name not in project.profiles):
            same = npcs[alike[0].id]
            npcs[same.id] = same._replace(aliases=(*same.aliases, bare))
        elif name in project.profiles or not alike:
            npcs[npc.id] = index.person(npc)
            alike.append(npc)
            for line in index.named_after(npc).lines if len(alike) == 1 else ():
                owners.setdefault(line.id, npc.id)
    return replace(project, npcs=_with_short_names(npcs, index), owners=owners)


def _with_short_names(npcs: dict[str, Npc], index: NameIndex) -> dict[str, Npc]:
    """Return the NPCs, with an alias for each word of their name that finds them and nobody else."""
    words = {
        npc.id: dict.fromkeys(
            word for name in (npc.id, *npc.aliases) for word in words_of(name.removeprefix(NPC_PREFIX))
        )
        for npc in npcs.values()
        if npc.id != npc.role
    }
    sharing, taken = Counter(word for each in words.values() for word in each), npc_names(npcs.values())
    found = dict(npcs)
    for name, theirs in words.items():
        finding = [word for word in theirs if word in index.named or word == call_name(name)]
        new = [word for word in finding if sharing[word] == 1 and word not in taken]
        found[name] = npcs[name]._replace(aliases=tuple(dict.fromkeys([*npcs[name].aliases, *new])))
    return found


def _possible_names(index: NameIndex, owners: Mapping[str, str]) -> Iterator[str]:
    """Yield what may be a name among files and folders, and among the ids and tags of lines that are nobody's yet."""

    def may_be_name(word: str) -> bool:
        return len(word) > 2 and word not in index.not_names

    pooled = [line for line in index.dialogue if not line.when.npc]
    roles: dict[str, set[str | None]] = defaultdict(set)
    by_file = {}
    for path, role in dict.fromkeys((line.origin.path, line.when.role) for line in pooled):
        for part in reversed(PurePosixPath(path.casefold()).with_suffix("").parts[1:]):
            if kept := [word for word in words_of(part) if may_be_name(word)]:
                by_file[path] = part if kept == re.split("[-_]", part) else kept[0]
                roles[by_file[path]].add(role)
                break
    of_one_role = {name for name, found in roles.items() if len(found) == 1}
    uses: Counter[str] = Counter()
    for line in pooled:
        if line.id in owners or by_file.get(line.origin.path) in of_one_role:
            continue
        word = next(filter(may_be_name, words_of(line.id)), "")
        is_numbered = bool(word and re.search(rf"{word}\W?_?\d", line.id.casefold()))
        tags = [tag for tag in map(str.casefold, line.tags) if all(map(may_be_name, words_of(tag) or [""]))]
        for name in filter(None, [word, *(tag for tag in tags if re.fullmatch(r"[\w-]+", tag))]):
            roles[name].add(line.when.role)
            uses[name] += 2 if is_numbered or name in tags else 1
    for name, found in roles.items():
        # A word in one id only is likelier that line's subject.
        if len(found - {ANY_ROLE}) == 1 and (name in of_one_role or uses[name] > 1):
            yield name
