import gc
import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from helpers.project import REPOSITORY, Desk, facts, grants, line, needs, npc, thought
from hypothesis import HealthCheck, settings

# Seeded, so that a failure repeats; and with no deadline, since no test here is timed.
settings.register_profile("sr", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.load_profile("sr")


def pytest_configure(config):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each sr that a test starts would compile itself again
    gc.set_threshold(100_000)  # sr collects seldom too, but only as a program of its own
    if config.getoption("dist", None) == "load":
        config.option.dist = "worksteal"  # so that no test waits behind a long one while a worker is idle


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name != "editors")  # the longest test starts first


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Only a power cut would show the difference. An sr that runs as a program of its own still waits."""
    monkeypatch.setattr(os, "fsync", os.fstat)


@pytest.fixture(autouse=os.name == "nt")
def skip_without_links(monkeypatch):
    """Windows lets only some users make a symbolic link, and Wine only pretends to."""
    make = Path.symlink_to

    def make_or_skip(link, *arguments, **more):
        with suppress(OSError):
            make(link, *arguments, **more)
        if not link.is_symlink() and not link.name.endswith("current"):  # pytest links to each folder that it makes
            pytest.skip("symbolic links cannot be made here")

    monkeypatch.setattr(Path, "symlink_to", make_or_skip)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """An empty folder to write a project in and run sr from."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SR_DEBUG", "1")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return Desk(tmp_path)


@pytest.fixture
def sample(desk):
    """The same, holding a copy of the sample."""
    for name in ("content", "fact-catalog", "translations"):
        shutil.copytree(REPOSITORY / name, desk.root / name)
    shutil.copy(REPOSITORY / "sr.yaml", desk.root)
    return desk


@pytest.fixture
def story():
    """A tip opens a lead, which opens a thought. The rival starts out knowing the tip."""
    return {
        "facts": facts("tip", "lead"),
        "npcs": [npc("ada")],
        "characters": [{"id": "hero"}, {"id": "rival", "knows": {"world.tip": "knows_of"}}],
        "lines": [
            thought("idea", prerequisites=needs(lead="knows_of"), tags=["arc"]),
            line("lead", prerequisites=needs(tip="knows_of"), grants=grants(lead="knows_of"), tags=["arc"]),
            line("tip", grants=grants(tip="knows_of"), tags=["arc", "start"]),
            line("chat"),
        ],
    }


@pytest.fixture
def day_one(desk):
    """Lines in the game's own form, and nothing else: no registry, catalog or grants."""
    gate = {"facts": [{"fact_id": "contraband.ring_exists", "min_confidence": "knows_of"}]}
    deeper = {"facts": [{"fact_id": "contraband.ring_exists", "min_confidence": "knows_details"}]}
    desk.bare().write(
        "content/ada.yaml",
        [
            line("ada_deeper", location="dock", prerequisites=deeper),
            line("ada_gated", location="dock", prerequisites=gate),
            line("ada_hello", location="dock"),
            line("ada_drink", location="bar", access=["peer"], situation=["bar_evening"]),
        ],
    )
    return desk
