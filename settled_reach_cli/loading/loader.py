"""A mapping of paths to bytes, to a project. The disk, a git revision and an editor's buffers are alike here.

Each file is read (`read/`) and built (`builder`). Then the parts are put together, and what the project does not
declare is filled in.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from settled_reach_cli.loading.builder import Builder, Built
from settled_reach_cli.loading.config import defaults_for, is_production_file, is_wanted, read_config
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.infer_npcs import infer_more, infer_npcs, named_npcs
from settled_reach_cli.loading.loose_forms import loose_values
from settled_reach_cli.loading.misnamed import PRODUCTION, is_named_like_settings, misnamed, with_misnamed_translations
from settled_reach_cli.loading.read.file import ReadFile, Unreadable, gc_paused, read_file
from settled_reach_cli.loading.schema import SAMPLES_OWN_FACTS, bundled_root, content_validator
from settled_reach_cli.loading.yaml.cached_file import decode, with_results
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Attribute, Character, Event, Fact, Npc, Promise, Triangle
from settled_reach_cli.model.problems import Unread
from settled_reach_cli.model.project import Project, is_reserved, npc_names
from settled_reach_cli.model.source import Origin, SourceFile
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.model.vocabulary import CATEGORIES, Relationship
from settled_reach_cli.model.wording import near_miss

Files = Mapping[str, bytes | Unreadable]
Progress = Callable[[str], None] | None  # is told each file's path as it is read
_MANY_FILES = 100  # below this, starting a thread costs more than it saves
_LOOK_AHEAD = 2
Item = TypeVar("Item", Fact, Npc, Character, Event, Triangle, Attribute, Promise, StoryVariable)
_NO_WORDS: frozenset[str] = frozenset()


def load_project(files: Files, only_slow: bool = False, progress: Progress = None) -> Project:
    """Return the project, with what is wrong with its content in `problems`. `only_slow` avoids the fast path."""
    return Loader(only_slow).load(files, progress)


def with_npcs(project: Project, names: Iterable[str]) -> Project:
    """Return the project with these NPCs inferred, as those in the content are, if it has no registry."""
    missing = [name for name in names if name not in project.npc_ids]
    if "npcs" not in project.inferred or not missing:
        return project
    project = infer_more(project.as_written, missing)
    if "characters" not in project.inferred:
        return project
    characters = bundled_characters(_bundled_registries(), project.facts, project.npc_ids, set(project.characters))
    return replace(project, characters=characters)


def with_scenario_files(project: Project, outside: Files) -> tuple[Project, list[str]]:
    """Return the project with these files' scenarios added, and the scenario files whose lines were left out."""
    if not outside:
        return project, []
    config = project.config
    files, scenarios, problems = dict(project.files), list(project.scenarios), list(project.problems)
    names: set[str] = set()
    with_lines = []
    for key, data in outside.items():
        reading = read_file(key, data, config)
        built = Builder(reading, content_validator(config), project.npc_ids).build({})
        files[key] = reading.file
        scenarios += built.scenarios
        problems += [*reading.problems, *built.problems]
        if built.scenarios:
            names.update(reading.file.names.get("npc", ()))
        if built.scenarios and built.lines:
            with_lines.append(key)
    project = replace(project, files=files, scenarios=tuple(scenarios), problems=tuple(problems))
    project = with_npcs(project, sorted(names))
    # As in the content folder, somebody with no dialogue can still be seen, or told something.
    if "npcs" in project.inferred and (silent := named_npcs(names - project.npc_ids.keys(), project.roles)):
        project = replace(project, npcs={**project.npcs, **{npc.id: npc for npc in silent}})
    return project, with_lines


def has_content(project: Project) -> bool:
    return bool(project.files.keys() - {CONFIG_FILE})


@lru_cache(maxsize=1)
def bundled_sample() -> Project:
    return load_project(read_folder(bundled_root()))


@lru_cache(maxsize=1)
def _bundled_registries() -> Project:
    files = read_folder(bundled_root())
    return load_project(
        {path: data for path, data in files.items() if path.count("/") <= 1}  # the lines stand in folders
    )


class _Kept(NamedTuple):
    data: bytes | Unreadable
    reading: ReadFile  # without its documents once built, since they take twice the memory of the model
    built: Built | None = None


class Loader:
    """Keeps what it has built, so that loading again reads only the files that changed."""

    def __init__(self, only_slow: bool = False) -> None:
        self._only_slow = only_slow
        self._config = Config()
        self._npc_ids: dict[str, str] = {}
        self._kept: dict[str, _Kept] = {}
        self._decoded: dict[tuple[str, bytes], SourceFile] = {}

    def load(self, files: Files, progress: Progress = None) -> Project:
        with gc_paused():
            config, settings = read_config(files.get(CONFIG_FILE))
            story = _story_files(files, config)
            refused = (path for path, data in story.items() if isinstance(data, Unreadable))
            if not settings and any(map(is_named_like_settings, refused)):  # it may say what the game reads
                config = replace(config, game=config.game._replace(is_sure=False))
            same = config == self._config
            self._kept = {path: kept for path, kept in self._kept.items() if same and story.get(path) == kept.data}
            self._config = config
            npcs, is_declared = self._npcs(story, settings, progress)
            if (npc_ids := npc_names(npcs)) != self._npc_ids:
                self._npc_ids = npc_ids
                self._kept = {
                    path: kept._replace(built=None) for path, kept in self._kept.items() if kept.reading.documents
                }
            built = {reading.file.path: self._build(reading) for reading in self._read(story, progress)}
            readings = [*([settings] if settings else []), *(self._kept[path].reading for path in story)]
            project = _assemble(config, readings, [built[path] for path in story], npcs, is_declared)
            return with_misnamed_translations(replace(project, production=self._production(files)))

    def _production(self, files: Files) -> dict[str, SourceFile]:
        """Return the translations and voice.lock as text. They are parsed when something asks about them."""
        found = [
            (path, data)
            for path, data in files.items()
            if isinstance(data, bytes) and is_production_file(path, self._config)
        ]
        self._decoded = {each: self._decoded.get(each) or decode(*each)[0] for each in sorted(found)}
        return {path: file for (path, _), file in self._decoded.items()}

    def _read(self, files: Files, progress: Progress) -> Iterator[ReadFile]:
        yield from [self._kept[path].reading for path in files if path in self._kept]
        new = [path for path in files if path not in self._kept]
        for reading in _read_ahead(lambda path: read_file(path, files[path], self._config, self._only_slow), new):
            path = reading.file.path
            if progress:
                progress(path)
            self._kept[path] = _Kept(files[path], reading)
            yield reading

    def _npcs(self, files: Files, settings: ReadFile | None, progress: Progress) -> tuple[list[Npc], bool]:
        """Return the NPCs, and whether a registry declares them. Lines name them by alias, so they come first."""
        validator = content_validator(self._config)
        likely = {path: data for path, data in files.items() if self._may_hold_npcs(path, data)}
        readings = sorted(self._read(likely, progress), key=lambda each: each.file.path)

        def registry(npc_ids: Mapping[str, str]) -> list[Npc]:
            return [npc for reading in readings for npc in Builder(reading, validator, npc_ids).npcs()]

        declared = registry({})
        if declared or _may_hold("npcs", [each for reading in readings for each in reading.unread]):
            return registry(npc_names(declared)), True
        everything = [*self._read(files, progress), *([settings] if settings else [])]
        return named_npcs(_names_used("npc", everything), _names_used("role", everything)), False

    def _may_hold_npcs(self, path: str, data: bytes | Unreadable) -> bool:
        if path in self._kept:
            return bool(self._kept[path].reading.documents or self._kept[path].reading.unread)
        # An entry has `name:` even if `npcs:` is misspelt. A NUL means UTF-16, where both have other bytes.
        return not isinstance(data, bytes) or b"npcs" in data or b"name:" in data or b"\0" in data[:8]

    def _build(self, reading: ReadFile) -> Built:
        path = reading.file.path
        kept = self._kept[path]
        if kept.built:
            return kept.built
        built = Builder(reading, content_validator(self._config), self._npc_ids).build(defaults_for(path, self._config))
        if self._config.game.loads == "source":
            loose = tuple(loose_values(reading.documents, built.lines, built.facts, self._npc_ids))
            if loose != reading.file.loose:
                reading = reading._replace(file=with_results(replace(reading.file, loose=loose), reading.file))
        is_registry = any(isinstance(each, dict) and "npcs" in each for each in reading.documents) or reading.unread
        self._kept[path] = _Kept(kept.data, reading if is_registry else reading._replace(documents=[]), built)
        return built


def _story_files(files: Files, config: Config) -> Files:
    """Return the YAML files in order, and all that is misnamed or cannot be opened, whatever its name."""
    judged = (
        (path, misnamed(path, files[path], config) or files[path]) for path in sorted(files.keys() - {CONFIG_FILE})
    )
    return {path: data for path, data in judged if isinstance(data, Unreadable) or is_wanted(path, config)}


def _read_ahead(read: Callable[[str], ReadFile], paths: list[str]) -> Iterator[ReadFile]:
    """Yield each file as read. In a large project the next ones parse on another core, as yaml-rs frees the GIL."""
    if len(paths) < _MANY_FILES:
        yield from map(read, paths)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        pending = deque(pool.submit(read, path) for path in paths[:_LOOK_AHEAD])
        for path in paths[_LOOK_AHEAD:]:
            pending.append(pool.submit(read, path))
            yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _names_used(kind: str, readings: Iterable[ReadFile]) -> set[str]:
    return set().union(*(reading.file.names.get(kind, ()) for reading in readings))


def _may_hold(section: str, unread: Iterable[Unread]) -> bool:
    """Return whether something unreadable may be this registry, in which case nothing is inferred in its place."""
    return any(each.section == section or (not each.section and section in each.words) for each in unread)


def _assemble(
    config: Config, readings: list[ReadFile], built: list[Built], people: list[Npc], is_declared: bool
) -> Project:
    unread = [each for group in (readings, built) for part in group for each in part.unread]
    inferred = set() if is_declared else {"npcs"}
    lines = tuple([line for part in built for line in part.lines])
    repeats: list[tuple[str, str, Origin, Origin]] = []
    profiles = {npc.id: npc for each in readings[::-1] for npc in each.profiles} if not is_declared else {}
    if not is_declared:
        npcs, owners = infer_npcs(lines, people, profiles)
    else:
        npcs, owners = _by_id("npcs", people, repeats), {}

    facts = _by_id("facts", (each for part in built for each in part.facts), repeats)
    borrowed: dict[str, Fact] = {}
    if not _has_catalog(config, facts, readings, unread):
        inferred.add("facts")
        sample = _bundled_registries()
        borrowed = _borrowed_facts(sample, _names_used("fact", readings))
        default = {name: fact for name, fact in sample.facts.items() if fact.origin.path != SAMPLES_OWN_FACTS}
        facts = default | borrowed | facts
    characters = _by_id("characters", (each for part in built for each in part.characters), repeats)
    if not characters:
        if not _may_hold("characters", unread):
            inferred.add("characters")
        used = _names_used("character", readings)
        characters = bundled_characters(_bundled_registries(), facts, npc_names(npcs.values()), used)
    attributes = _by_id("attributes", (each for part in built for each in part.attributes), repeats)
    promises = _by_id("promises", (each for part in built for each in part.promises), repeats)
    # A second promise of one id is never proved, and that must not pass for its being kept.
    unread += [
        Unread(later, kind, name, _NO_WORDS, _NO_WORDS) for kind, name, _, later in repeats if kind == "promises"
    ]
    # Unlike a YAML file, an unopened translation hides nothing of the story.
    unread = [
        each._replace(section=PRODUCTION) if is_production_file(each.place.path, config) else each for each in unread
    ]
    return Project(
        config=config,
        files={reading.file.path: reading.file for reading in readings},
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
        problems=tuple(each for group in (readings, built) for part in group for each in part.problems),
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
    if _may_hold("facts", [each for each in unread if not is_reserved(each.id or "")]):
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
