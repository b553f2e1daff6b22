"""Putting the files' parts together, and filling in what the project does not declare."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TypeVar

from settled_reach_cli.loading.build.entries import Built
from settled_reach_cli.loading.build.infer_npcs import infer_npcs
from settled_reach_cli.loading.bundled import SAMPLES_OWN_FACTS
from settled_reach_cli.loading.read.file import ReadFile
from settled_reach_cli.loading.schema.validator import content_validator
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.content import Attribute, Character, Event, Fact, Npc, Promise, Triangle
from settled_reach_cli.model.problems import Unread
from settled_reach_cli.model.project import Project, is_reserved, npc_names
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.model.vocabulary import CATEGORIES, Relationship
from settled_reach_cli.model.wording import near_miss

Item = TypeVar("Item", Fact, Npc, Character, Event, Triangle, Attribute, Promise, StoryVariable)
_NO_WORDS: frozenset[str] = frozenset()


class People(NamedTuple):
    npcs: list[Npc]
    inferred: bool  # then they are only names so far


def names_used(kind: str, readings: Iterable[ReadFile]) -> set[str]:
    return set().union(*(reading.file.names.get(kind, ()) for reading in readings))


def may_hold(section: str, unread: Iterable[Unread]) -> bool:
    """Return whether something unreadable may be this registry, in which case nothing is inferred in its place."""
    return any(each.section == section or (not each.section and section in each.words) for each in unread)


def assemble(
    config: Config,
    settings: ReadFile | None,
    readings: list[ReadFile],
    built: list[Built],
    people: People,
    sample: Callable[[], Project],
) -> Project:
    everything = [*([settings] if settings else []), *readings]
    unread = [each for group in (everything, built) for part in group for each in part.unread]
    inferred = {"npcs"} if people.inferred else set()
    lines = tuple([line for part in built for line in part.lines])
    repeats: list[tuple[str, str, Origin, Origin]] = []
    profiles = {npc.id: npc for each in readings[::-1] for npc in each.profiles} if people.inferred else {}
    if people.inferred:
        npcs, owners = infer_npcs(lines, people.npcs, profiles)
    else:
        npcs, owners = _by_id("npcs", people.npcs, repeats), {}

    facts = _by_id("facts", (each for part in built for each in part.facts), repeats)
    borrowed: dict[str, Fact] = {}
    if not _has_catalog(config, facts, readings, unread):
        inferred.add("facts")
        borrowed = _borrowed_facts(sample(), names_used("fact", everything))
        default = {name: fact for name, fact in sample().facts.items() if fact.origin.path != SAMPLES_OWN_FACTS}
        facts = default | borrowed | facts
    characters = _by_id("characters", (each for part in built for each in part.characters), repeats)
    if not characters:
        if not may_hold("characters", unread):
            inferred.add("characters")
        characters = bundled_characters(sample(), facts, npc_names(npcs.values()), names_used("character", everything))
    attributes = _by_id("attributes", (each for part in built for each in part.attributes), repeats)
    promises = _by_id("promises", (each for part in built for each in part.promises), repeats)
    # A second promise of one id is never proved, and that must not pass for its being kept.
    unread += [
        Unread(later, kind, name, _NO_WORDS, _NO_WORDS) for kind, name, _, later in repeats if kind == "promises"
    ]
    return Project(
        config=config,
        files={reading.file.path: reading.file for reading in everything},
        lines=lines,
        facts=facts,
        npcs=npcs,
        characters=characters,
        events=_by_id("events", (each for part in built for each in part.events), repeats),
        triangles=_by_id("triangles", (each for part in built for each in part.triangles), repeats),
        attributes=attributes,
        promises=promises,
        variables=_by_id("variables", (each for part in built for each in part.variables), repeats),
        scenarios=tuple(each for part in built for each in part.scenarios),
        known=_known_values(config, attributes),
        problems=tuple(each for group in (everything, built) for part in group for each in part.problems),
        unread=tuple(unread),
        repeats=tuple(repeats),
        inferred=frozenset(inferred),
        owners=owners,
        profiles=profiles,
        foreign=frozenset(each.file.path for each in readings if each.is_foreign),
        borrowed_facts=tuple(borrowed),
    )


def _has_catalog(config: Config, facts: Collection[str], readings: list[ReadFile], unread: list[Unread]) -> bool:
    """Return whether the project has a catalog of its own, even an empty one. Progress flags alone are not one."""
    if may_hold("facts", [each for each in unread if not is_reserved(each.id or "")]):
        return True
    if facts:
        return not all(map(is_reserved, facts))
    return any(each.file.path.startswith(config.fact_catalog + "/") and not each.is_foreign for each in readings)


def _borrowed_facts(sample: Project, used: set[str]) -> dict[str, Fact]:
    """Return those of the sample's own facts that the project uses."""
    own = {name: fact for name, fact in sample.facts.items() if fact.origin.path == SAMPLES_OWN_FACTS}
    unused = own.keys() - used
    return {
        name: fact._replace(contradicts=tuple(other for other in fact.contradicts if other not in unused))
        for name, fact in own.items()
        if name in used
    }


def _by_id(section: str, items: Iterable[Item], repeats: list[tuple[str, str, Origin, Origin]]) -> dict[str, Item]:
    found: dict[str, Item] = {}
    for item in items:
        first = found.setdefault(item[0], item)
        if first is not item and first.origin and item.origin:
            repeats.append((section, item[0], first.origin, item.origin))
    return found


def _known_values(config: Config, attributes: Iterable[str]) -> dict[str, tuple[str, ...]]:
    definitions = content_validator(config).definitions
    known = {kind: tuple(definitions[kind].get("examples", ())) for kind in ("mood", "trigger", "topic")}
    return known | {
        "situation": tuple(definitions["situation"]["enum"]),
        "attribute_key": tuple(dict.fromkeys([*definitions["attribute_key"]["examples"], *attributes])),
        "category": (*CATEGORIES, *config.vocabulary.categories),
    }


def bundled_characters(
    sample: Project, facts: Mapping[str, Fact], npc_ids: Mapping[str, str], used: set[str]
) -> dict[str, Character]:
    """Return the sample's characters, with those of their facts and friends that this project has names for."""

    def here(npc: str) -> str | None:
        return next((npc_ids[name] for name in (npc, *sample.npcs[npc].aliases) if name in npc_ids), None)

    found = {}
    for each in sample.characters.values():
        friends = {
            npc: name
            for npc, state in each.relationships.items()
            if state == Relationship.FRIENDLY and (name := here(npc))
        }
        found[each.id] = Character(
            each.id,
            knows={fact: level for fact, level in each.knows.items() if fact in facts},
            relationships=dict.fromkeys(friends.values(), Relationship.FRIENDLY),
            interactions={name: each.interactions[npc] for npc, name in friends.items() if npc in each.interactions},
        )
    others = [name for name in sorted(used - found.keys()) if not near_miss(name, found)]
    return found | {name: Character(name, guessed=True) for name in others}
