"""What every edit guarantees."""

import codecs
import errno
import signal
from pathlib import Path

import pytest

from settled_reach_cli.editing.writing import commit, edited
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.model.problems import Edit, SrError

NEW = {f"content/{name}.yaml": b"# new\n" for name in ("a", "deep/er/c", "b")}


def everything(root):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in root.rglob("*")}


@pytest.fixture
def before(desk):
    for name in ("a", "b", "other"):
        desk.write(f"content/{name}.yaml", "# old\n")
    return read_folder(desk.root)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_an_edit_keeps_the_saved_form(bom, encoding, end):
    file, _ = decode("a.yaml", bom + f"😀: a{end}b: c".encode(encoding))
    assert edited(file, [Edit(3, 4, "é\nd: e")]) == bom + f"😀: é{end}d: e{end}b: c".encode(encoding)


def test_overlapping_edits_are_refused_but_touching_and_repeated_ones_are_not():
    file, _ = decode("a.yaml", b"abcdef")
    assert edited(file, [Edit(2, 4, "Y"), Edit(0, 2, "X"), Edit(0, 2, "X")]) == b"XYef"
    with pytest.raises(SrError, match=r"overlap at a\.yaml:1"):
        edited(file, [Edit(0, 3, "X"), Edit(2, 4, "Y")])


def test_a_file_that_was_not_decoded_is_never_written_back():
    with pytest.raises(SrError, match="cannot be changed safely"):
        edited(decode("a.yaml", b"text: caf\xe9")[0], [])


def test_permissions_and_links_stay_and_nothing_is_left_behind(desk):
    real = desk.bare().write("kept/a.yaml", "# old\n")
    real.chmod(0o640)
    desk.write("content/b.yaml", "# old\n")
    (desk.root / "content/a.yaml").symlink_to(real)
    commit(desk.root, read_folder(desk.root), NEW)
    assert read_folder(desk.root) == NEW
    assert (desk.root / "content/a.yaml").is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert not list(desk.root.rglob(".*"))


@pytest.mark.parametrize("path", ["content/b.yaml", "content/other.yaml", "content/deep/er/c.yaml"])
def test_a_file_saved_meanwhile_stops_everything(desk, before, path):
    desk.write(path, "# saved meanwhile\n")
    was = everything(desk.root)
    with pytest.raises(SrError, match=f"{path} changed while"):
        commit(desk.root, before, NEW)
    assert everything(desk.root) == was


def test_a_new_file_does_not_replace_an_excluded_one(desk):
    desk.write("sr.yaml", "exclude: [a.yaml]")
    desk.write("content/a.yaml", "mine")
    with pytest.raises(SrError, match="would be replaced"):
        commit(desk.root, read_folder(desk.root), NEW)
    assert desk.read("content/a.yaml") == "mine"


def test_a_read_only_file_stops_everything(desk, before):
    (desk.root / "content/b.yaml").chmod(0o444)
    was = everything(desk.root)
    with pytest.raises(SrError, match=r"b\.yaml is read-only"):
        commit(desk.root, before, NEW)
    assert everything(desk.root) == was


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("failing", [1, 2, 3])
@pytest.mark.parametrize("fault", [OSError(errno.EIO, "I/O error"), KeyboardInterrupt()], ids=["disk", "interrupt"])
def test_a_failure_at_any_file_puts_the_others_back(desk, before, monkeypatch, fault, failing, links):
    was, replace, calls = everything(desk.root), Path.replace, []

    def flaky(source, target):
        calls.append(target)
        if len(calls) == failing:
            raise fault
        return replace(source, target)

    def unsupported(*_):
        raise OSError(errno.EPERM, "no links here")

    monkeypatch.setattr(Path, "replace", flaky)
    if not links:
        monkeypatch.setattr(Path, "hardlink_to", unsupported)
    with pytest.raises(SrError if isinstance(fault, OSError) else KeyboardInterrupt):
        commit(desk.root, before, NEW)
    assert everything(desk.root) == was


def test_ctrl_c_waits_for_the_last_file(desk, before, monkeypatch):
    replace = Path.replace

    def interrupted(source, target):
        replace(source, target)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Path, "replace", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            commit(desk.root, before, NEW)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert read_folder(desk.root) == before | NEW
    assert not list(desk.root.rglob(".*"))


def test_if_even_putting_back_fails_the_old_contents_are_kept_and_named(desk, before, monkeypatch):
    replace = Path.replace

    def once(source, target):
        if desk.read("content/a.yaml") == "# new\n":
            raise OSError(errno.EIO, "I/O error")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", once)
    with pytest.raises(SrError, match=r"a\.yaml could not be put back") as raised:
        commit(desk.root, before, NEW)
    (spare,) = (each for each in desk.root.rglob(".*.old") if each.name in raised.value.help)
    assert spare.read_bytes() == b"# old\n"
    monkeypatch.setattr(Path, "replace", replace)
    assert desk.sr("recover").code == 0
    assert read_folder(desk.root) == before
    assert not list(desk.root.rglob(".*"))
