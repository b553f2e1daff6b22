"""The program as a writer gets it: built, installed, and run by the real pre-commit."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution

import pytest
from build import ProjectBuilder
from build.env import DefaultIsolatedEnv
from helpers.project import REPOSITORY, Desk, line
from packaging.requirements import Requirement

SHIPPED = (
    "settled_reach_cli",
    "schemas",
    "content",
    "fact-catalog",
    "translations",
    "sr.yaml",
    "pyproject.toml",
    "hatch_build.py",
    "README.md",
    ".pre-commit-hooks.yaml",
    ".gitignore",
)


@pytest.fixture
def source(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is what gets tested."""
    copy = Desk(tmp_path_factory.mktemp("source"))
    for name in SHIPPED:
        (shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy)(REPOSITORY / name, copy.root / name)
    copy.git("init")
    copy.git("add", ".")
    copy.git("commit", "-m", "Source")
    return copy


@pytest.fixture(scope="module")
def builder():
    """The Python of an environment that can build sr."""
    with DefaultIsolatedEnv() as environment:
        environment.install(ProjectBuilder(REPOSITORY).build_system_requires)
        yield environment.python_executable


def test_the_wheel_carries_the_sample_and_the_schemas(desk, source, builder, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    unpacked = tmp_path_factory.mktemp("sdist")  # a release's wheel is built from its sdist
    shutil.unpack_archive(ProjectBuilder(source.root, builder).build("sdist", site), unpacked)
    with zipfile.ZipFile(ProjectBuilder(next(unpacked.iterdir()), builder).build("wheel", site)) as wheel:
        wheel.extractall(site)
    scripts = next(site.glob("*.dist-info/entry_points.txt")).read_text()
    assert "\nsr = " in scripts
    assert "\nsettled-reach = " in scripts

    def python(*arguments, folder="."):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, *arguments], cwd=desk.root / folder, env=environment, capture_output=True, text=True
        )

    assert python("-c", "import settled_reach_cli as it; print(it.__file__)").stdout.startswith(str(site))
    sr = ("-m", "settled_reach_cli")
    assert "Kael Davan:" in python(*sr, "simulate", "--npc", "kael", "--count", "3").stdout
    assert python(*sr, "lint").returncode == 2
    assert python(*sr, "init", "x", "--sample").returncode == 0
    assert python(*sr, "lint", "content/", folder="x").returncode == 0
    assert python(*sr, "init", "y").returncode == 0
    assert python(*sr, "report", "-o", "report.html", folder="y").returncode == 0


@pytest.mark.parametrize(
    ("tag", "system", "machine", "python", "left_out"),
    [
        ("manylinux_2_28_x86_64", "linux", "x86_64", "3.14", set()),
        ("manylinux_2_28_x86_64", "linux", "x86_64", "3.15", {"ruamel-yaml-clib"}),
        ("musllinux_1_2_x86_64", "linux", "x86_64", "3.11", {"pygraphviz", "playwright"}),
        ("win_arm64", "win32", "ARM64", "3.12", {"ruamel-yaml-clib", "pygraphviz"}),
        ("win_amd64", "win32", "AMD64", "3.11", set()),
        ("macosx_14_0_arm64", "darwin", "arm64", "3.11", set()),
    ],
)
def test_a_machine_goes_without_only_what_has_no_wheel_there(builder, tmp_path, tag, system, machine, python, left_out):
    script = (
        f"import hatchling.build, packaging.tags; packaging.tags.platform_tags = lambda: [{tag!r}]; "
        f"hatchling.build.prepare_metadata_for_build_wheel({str(tmp_path)!r})"
    )
    subprocess.run([builder, "-c", script], cwd=REPOSITORY, check=True)
    needed = [Requirement(each) for each in PathDistribution(next(tmp_path.iterdir())).requires]
    native = {"ruamel-yaml-clib", "pygraphviz", "playwright"}
    for extra, wanted in (("all", native - {"playwright"}), ("dev", native)):
        where = {"sys_platform": system, "platform_machine": machine, "python_version": python, "extra": extra}
        installed = {each.name for each in needed if not each.marker or each.marker.evaluate(where)}
        assert installed & native == wanted - left_out
    assert not any(each.extras for each in needed)  # one of ruamel.yaml's would bring the C parser back


def test_the_hook_shows_warnings_and_stops_a_commit_that_lacks_or_only_deletes_a_fact(
    sample, source, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("hooks")))
    monkeypatch.setenv("PIP_COMPILE", "false")  # the hook imports few of the modules that it installs
    revision = source.git("rev-parse", "HEAD").stdout.strip()
    sample.write(
        ".pre-commit-config.yaml",
        {"repos": [{"repo": source.root.as_uri(), "rev": revision, "hooks": [{"id": "sr-lint"}]}]},
    )
    sample.git("init")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    sample.git("add", ".")
    first = sample.git("commit", "-m", "Story", check=False)
    assert first.returncode == 0, first.stderr
    assert "dormant-greeting" in first.stderr

    sample.write("content/fog.yaml", [line("fog")])
    sample.edit("sr.yaml", "\nvocabulary:\n", "\nvocabulary:\n  categories: [weather]\n")
    sample.git("add", ".")
    assert sample.sr("new", "fact", "weather.fog").code == 0
    sample.write("content/fog.yaml", [line("fog", grants=[{"fact_id": "weather.fog", "confidence": "knows_of"}])])
    lacking = sample.git("commit", "-am", "Fog", check=False)
    assert lacking.returncode == 1
    assert "`git add fact-catalog/weather.yaml`" in lacking.stderr
    sample.git("add", "fact-catalog/weather.yaml")
    sample.write("content/draft.yaml", "- [an untracked draft")
    whole = sample.git("commit", "-am", "Fog", check=False)
    assert whole.returncode == 0, whole.stderr

    sample.git("rm", "fact-catalog/social.yaml")
    second = sample.git("commit", "-m", "Tidy", check=False)
    assert second.returncode == 1
    assert "`social.bar_regular_status` is not in the fact catalog" in second.stderr
