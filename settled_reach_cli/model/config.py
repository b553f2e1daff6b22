"""The settings in sr.yaml."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from settled_reach_cli.model.wording import plural

CONFIG_FILE = "sr.yaml"
VOICE_LOCK = "voice.lock"
YAML_ENDINGS = (".yaml", ".yml")
LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[_-][A-Za-z0-9]{2,8})*(?:@[a-z]+)?")  # de, pt_BR, zh-Hans, sr@latin


class Profile(NamedTuple):
    greeting: bool = False
    greeting_first: bool = False
    confrontation_mood: bool = False
    shipped: bool = False  # only the features that the game reads
    fresh_first: bool = False  # lines that have been said wait until the others have

    @property
    def name(self) -> str:
        for name, profile in PROFILES.items():
            if self == profile:
                return name
        switches = (switch for switch in self._fields if getattr(self, switch) and switch != "shipped")
        return "+".join(["shipped" if self.shipped else "current", *switches])

    @property
    def with_greetings(self) -> "Profile":
        """Return the profile under which this one's dormant lines play."""
        return self._replace(greeting=True, greeting_first=True, confrontation_mood=True)

    @property
    def as_written(self) -> "Profile":
        """Return the same profile, reading every key."""
        return self._replace(shipped=False)

    def as_setting(self) -> str | dict[str, bool]:
        """Return what `engine:` must say to select this profile."""
        if self.name in PROFILES:
            return self.name
        return {switch: is_on for switch, is_on in self._asdict().items() if is_on != getattr(SHIPPED, switch)}


CURRENT = Profile()
INTENDED = CURRENT.with_greetings
SHIPPED = Profile(shipped=True)
PROFILES = {"current": CURRENT, "intended": INTENDED, "shipped": SHIPPED}


def profile_from(value: str | Mapping[str, bool]) -> Profile:
    return PROFILES[value] if isinstance(value, str) else SHIPPED._replace(**value)


class Assumed(NamedTuple):
    """Numbers that the game's design leaves open. sr.schema.json describes each."""

    base_weight: int = 1
    decay_minutes: int = 1
    pressure_after_boiling: int = 0
    gossip_low: float = 0.05
    gossip_medium: float = 0.15
    gossip_high: float = 0.35
    volunteer: float = 0.05
    trust_known: float = 1.5
    trust_friendly: float = 2.0
    trust_wary: float = 0.5
    stress: float = 1.5
    pressure: float = 2.0
    recent: float = 3.0
    recent_minutes: int = 10
    # How the world of a playtest behaves.
    step_seconds: int = 10
    exchange_seconds: int = 0
    phase_minutes: int = 15
    talks_to_known: int = 3
    talks_to_friendly: int = 10
    converse_minutes: int = 10
    overhear: float = 0.5
    game_grant_minutes: int = 5


class Limits(NamedTuple):
    file_bytes: int = 20_000_000
    data_bytes: int = 200_000_000
    unpacked_bytes: int = 500_000_000
    depth: int = 64
    alias_expansion: int = 100


class Vocabulary(NamedTuple):
    situations: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    placeholders: tuple[str, ...] | None = None  # None: any
    words: tuple[str, ...] = ()  # that `misspelling` lets pass


class Box(NamedTuple):
    """The room that the game gives a text."""

    columns: int
    rows: int

    @property
    def size(self) -> str:
        return f"{plural(self.rows, 'row')} of {plural(self.columns, 'column')}"


class Game(NamedTuple):
    """What the game's engineer says of the game."""

    reads: frozenset[str] = frozenset()  # the features implemented so far
    loads: Literal["source", "build"] = "source"
    reads_all: bool = False  # `reads: all`, which is assumed and not known
    # False where `game:` has a mistake. One, such as a misspelt feature, is one error and not one for each use.
    is_sure: bool = True


@dataclass(frozen=True)
class Config:
    engine: Profile = SHIPPED
    game: Game = field(default_factory=Game)
    rules: Mapping[str, str] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    defaults: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    extra_keys: tuple[str, ...] = ()
    content: str = "content"
    fact_catalog: str = "fact-catalog"
    translations: str = "translations"
    limits: Limits = field(default_factory=Limits)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    text_box: Mapping[str, Box] = field(default_factory=dict)  # by kind of line
    assumed: Assumed = field(default_factory=Assumed)
