"""The program as a writer gets it: built, installed, and run by the real pre-commit."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers.project import REPOSITORY, Desk, line

SHIPPED = (
    "settled_reach_cli",
    "schemas",
    "content",
    "fact-catalog",
    "translations",
    "sr.yaml",
    "pyproject.toml",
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


def test_the_wheel_carries_the_sample_and_the_schemas(desk, source, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "build", "--outdir", site, source.root], check=True, capture_output=True)
    with zipfile.ZipFile(next(site.glob("*.whl"))) as wheel:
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


def test_the_hook_shows_warnings_and_stops_a_commit_that_lacks_or_only_deletes_a_fact(
    sample, source, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("hooks")))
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
