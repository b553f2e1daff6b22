"""The settings in sr.yaml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

CONFIG_FILE = "sr.yaml"
YAML_ENDINGS = (".yaml", ".yml")


class Profile(NamedTuple):
    greeting: bool = False
    greeting_first: bool = False
    confrontation_mood: bool = False

    @property
    def name(self) -> str:
        for name, profile in PROFILES.items():
            if self == profile:
                return name
        return "+".join(["current", *(switch for switch in self._fields if getattr(self, switch))])

    def as_setting(self) -> str | dict[str, bool]:
        """Return what `engine:` must say to select this profile."""
        return self.name if self.name in PROFILES else self._asdict()


CURRENT = Profile()
INTENDED = Profile(greeting=True, greeting_first=True, confrontation_mood=True)
PROFILES = {"current": CURRENT, "intended": INTENDED}


def profile_from(value: str | Mapping[str, bool]) -> Profile:
    return PROFILES[value] if isinstance(value, str) else Profile(**value)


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


class Limits(NamedTuple):
    file_bytes: int = 20_000_000
    depth: int = 64
    alias_expansion: int = 100


class Vocabulary(NamedTuple):
    situations: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Config:
    engine: Profile = CURRENT
    rules: Mapping[str, str] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    defaults: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    extra_keys: tuple[str, ...] = ()
    content: str = "content"
    fact_catalog: str = "fact-catalog"
    limits: Limits = field(default_factory=Limits)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    assumed: Assumed = field(default_factory=Assumed)
