"""Output that goes to a file or a pipe, and input that is not a keyboard."""

import errno
import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers.project import HERO, SR, line, npc

from settled_reach_cli.cli import streams
from settled_reach_cli.model.problems import SrError

# Python then takes ASCII on Linux, as it takes the code page on Windows.
NOT_UTF8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}


def redirected(*arguments, **more):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([*SR, *arguments], env=os.environ | NOT_UTF8, timeout=120, **pipes | more)


@pytest.fixture
def wordy(desk):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("a", text="日本 é")])
    return desk


def test_redirected_output_is_utf_8_with_plain_line_ends(wordy):
    printed = redirected("lines").stdout
    assert "日本 é".encode() in printed
    assert printed.endswith(b"\n")
    assert b"\r" not in printed
    wordy.write("content/b.yaml", "facts: [")
    note = redirected("lines").stderr
    assert note.endswith(b"says why.\n")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_redirected_diff_has_the_files_own_bytes(desk, end):
    rows = ["lines:", "  - id: a", "    text: 日本: é", "    role: pilot", "    access: [public]"]
    desk.write("content/a.yaml", end.join([*rows, "    situation: [routine]", ""]).encode())
    patch = redirected("lint", "--diff").stdout
    assert f'\n-    text: 日本: é{end}+    text: "日本: é"{end}     role: pilot{end}'.encode() in patch


def test_a_redirected_drawing_is_xml(sample):
    pytest.importorskip("pygraphviz")
    drawing = redirected("graph", "--format", "svg", "--to", "social.bar_regular_status").stdout
    assert ElementTree.fromstring(drawing).tag.endswith("svg")


@pytest.mark.parametrize(("arguments", "code"), [(["lint"], 1), (["lint", "--format", "json"], 1), (["--help"], 0)])
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(desk, arguments, code):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line(f"l{index}", access="pubic") for index in range(50)])
    reading, writing = os.pipe()
    os.close(reading)
    done = redirected(*arguments, stdout=writing)
    os.close(writing)
    assert done.returncode == code
    assert b"error" not in done.stderr.lower()


def test_einval_means_that_the_reader_has_gone_only_on_a_pipe(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    reading, writing = os.pipe()
    os.close(reading)
    with streams.Redirected(writing, "w") as pipe, streams.Redirected(tmp_path / "out", "w") as file:
        monkeypatch.setattr(os, "write", refuse)
        assert pipe.write(b"lost") == 4
        with pytest.raises(SrError, match="could not be written"):
            file.write(b"lost")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_exit_2(wordy):
    with io.FileIO("/dev/full", "w") as full:
        done = redirected("lines", stdout=full)
    assert done.returncode == 2
    assert b"error: The output could not be written" in done.stderr


def test_the_null_device_is_not_a_terminal(wordy):
    done = redirected("play", stdout=subprocess.DEVNULL)
    assert done.returncode == 2
    assert b"no command came on standard input" in done.stderr
