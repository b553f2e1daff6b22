"""This repository's GitHub workflow and the manual's examples, as far as they can be checked without GitHub."""

import re
import subprocess

import pytest
from helpers.machine import needs_posix, program
from helpers.project import HERO, REPOSITORY, SR, line, npc
from ruamel.yaml import YAML

EXAMPLES = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/setup.md").read_text(encoding="utf-8"), re.S)
_, PULL_REQUEST, SCANNING = EXAMPLES
OWN = [path.read_text(encoding="utf-8") for path in sorted((REPOSITORY / ".github/workflows").iterdir())]


def actionlint(workflow):
    return subprocess.run([program("actionlint"), "-"], input=workflow, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("workflow", [*OWN, SCANNING, PULL_REQUEST], ids=lambda text: re.findall("name: (.*)", text)[0])
def test_actionlint_passes_it(workflow):
    done = actionlint(workflow)
    assert done.returncode == 0, done.stdout + done.stderr


def test_actionlint_would_see_a_slip():
    assert "cancelld" in actionlint(PULL_REQUEST.replace("cancelled", "cancelld")).stdout


def test_code_scanning_has_what_a_private_repository_needs():
    assert YAML().load(SCANNING)["permissions"] == {"actions": "read", "contents": "read", "security-events": "write"}


@needs_posix
def test_a_rerun_on_a_pull_request_shows_only_its_own_change(desk):
    def commit(name, situation="bar_evening"):
        desk.write(f"content/{name}.yaml", {"lines": [line(name, situation=[situation])]})
        desk.git("add", ".")
        desk.git("commit", "-m", name)

    desk.git("init", "-b", "main")
    desk.story(npcs=[npc("ada")], characters=HERO)
    commit("first")
    desk.git("checkout", "-b", "request")
    commit("from_the_request", "routine")
    desk.git("checkout", "main")
    commit("before_the_merge")
    desk.git("checkout", "-b", "merge")
    desk.git("merge", "--no-ff", "--no-edit", "request")
    desk.git("checkout", "main")
    commit("after_the_merge")

    checkout, *steps = YAML().load(PULL_REQUEST)["jobs"]["story"]["steps"]
    depth = str(checkout["with"]["fetch-depth"])
    desk.git("clone", "--depth", depth, "--no-single-branch", "--branch", "merge", desk.root.as_uri(), "runner")
    (command,) = [step["run"] for step in steps if step.get("run", "").startswith("sr diff")]
    subprocess.run(["sh", "-c", command.replace("sr", '"$@"', 1), "sh", *SR], cwd=desk.root / "runner", check=True)
    comment = desk.read("runner/story.md").replace("\\", "")
    assert "from_the_request" in comment
    assert "the_merge" not in comment
