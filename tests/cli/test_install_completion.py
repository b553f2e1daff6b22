"""`sr --install-completion` in a real PowerShell, with a home folder of its own."""

import os

import pytest
from helpers.machine import needs_posix, program

pytestmark = needs_posix  # on Windows, the profile does not follow HOME


@pytest.fixture
def powershell(desk, monkeypatch):
    """Return a function that sets the policy. Only Windows has one, so functions stand in for its two commands."""
    real = program("pwsh")
    monkeypatch.setenv("HOME", str(desk.root / "Zoë 日本"))
    (desk.root / "Zoë 日本").mkdir()
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("PATH", f"{desk.root / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("pwsh", real))

    def with_policy(policy):
        stand_ins = f"function Get-ExecutionPolicy {{ '{policy}' }}; function Set-ExecutionPolicy {{ ni changed }}"
        wrapper = f'#!/bin/sh\nwhile [ "$1" != -Command ]; do shift; done; shift\nexec {real} -nop -c "{stand_ins}; $*"'
        desk.write("bin/pwsh", wrapper).chmod(0o755)
        return desk.root / "Zoë 日本/.config/powershell/Microsoft.PowerShell_profile.ps1"

    return with_policy


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16"])
def test_it_is_added_once_to_the_profile_and_no_policy_changes(desk, powershell, encoding):
    profile, own = powershell("RemoteSigned"), "# Zoë's own" if encoding else ""
    if encoding:
        desk.write(profile, own.encode(encoding))
    for _ in range(2):
        result = desk.sr("--install-completion")
        assert (result.code, str(profile) in result.out) == (0, True)
    text = profile.read_text(encoding or "utf-8")
    assert text.startswith(own + "\n")
    assert text.count("Register-ArgumentCompleter -Native -CommandName sr") == 1
    assert not (desk.root / "changed").exists()


def test_a_policy_that_runs_no_profile_is_left_and_named(desk, powershell):
    profile = powershell("Restricted")
    result = desk.sr("--install-completion")
    assert (result.code, "Restricted" in result.err) == (2, True)
    assert not profile.exists()
    assert not (desk.root / "changed").exists()


def test_a_profile_that_cannot_be_written_is_an_error(desk, powershell):
    powershell("RemoteSigned").mkdir(parents=True)
    result = desk.sr("--install-completion")
    assert (result.code, "--show-completion" in result.err) == (2, True)
