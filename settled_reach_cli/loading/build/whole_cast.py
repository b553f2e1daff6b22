"""With no registry: everyone whom `--npc` would find on being asked, so that a new registry can keep them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from settled_reach_cli.loading.build.infer_npcs import NameIndex, by_call_name, call_name, title_of, words_of
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.project import Project, npc_names
from settled_reach_cli.model.vocabulary import ANY_ROLE, NPC_PREFIX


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
