import errno
import os
import time
from pathlib import Path

import pytest

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, is_draft, naming, read_text, write_new, write_whole

TEXT = "# Tiến Lên ♠ 🂡\r\nchops = false\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.txt"


def held(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", [TEXT, "x", ""])
def test_every_unicode_encoding_reads_the_same(path, mark, encoding, text):
    path.write_bytes((mark + text).encode(encoding))
    assert read_text(path, MB) == text


def test_an_old_code_page_is_refused_unless_its_letters_may_be_lost(path):
    path.write_bytes("# Lên\nchops = false".encode("cp1258"))
    assert read_text(path, MB, errors="replace") == "# L\ufffdn\nchops = false"
    with pytest.raises(BadInput, match="not UTF-8 or UTF-16"):
        read_text(path, MB)


def test_a_file_may_reach_the_limit_and_not_pass_it(path):
    path.write_bytes(b"#" * MB)
    assert len(read_text(path, MB)) == MB
    path.write_bytes(b"#" * (MB + 1))
    with pytest.raises(BadInput, match="over 1 MB"):
        read_text(path, MB)


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_is_not_a_file_is_refused(tmp_path, name):
    with pytest.raises(BadInput, match="cannot be read"):
        read_text(tmp_path / name, MB)


def test_a_write_replaces_the_file_and_leaves_nothing_else(path):
    write_whole(path, b"old")
    write_whole(path, TEXT + "\udce9")
    assert held(path.parent) == {path.name: TEXT.encode() + rb"\udce9"}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", [(os, "fsync"), (Path, "replace")])
def test_a_failed_write_leaves_the_folder_as_it_was(path, monkeypatch, step, error):
    path.write_bytes(b"old")
    monkeypatch.setattr(*step, failing(error))
    for name, overwrite in [(path.name, True), ("new", True), ("new", False)]:
        with pytest.raises(type(error)):
            write_whole(path.with_name(name), b"new", overwrite=overwrite)
        assert held(path.parent) == {path.name: b"old"}


def test_a_new_file_never_replaces_an_old_one(path):
    write_new(path, "old")
    for taken in (path, path.parent):
        with pytest.raises(BadInput, match="already exists"):
            write_new(taken, "new")
    assert held(path.parent) == {path.name: b"old"}


def test_a_new_file_that_cannot_be_written_is_named_with_the_cause(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(OSError(errno.ENOSPC, "Disk full")))
    with pytest.raises(BadInput, match=r"file\.txt cannot be written: Disk full"):
        write_new(path, "new")


def test_a_write_waits_for_a_reader_to_let_go(path, monkeypatch):
    monkeypatch.setattr(Path, "replace", failing(PermissionError()))
    monkeypatch.setattr(time, "sleep", lambda _: monkeypatch.undo())
    write_whole(path, b"new")
    assert held(path.parent) == {path.name: b"new"}


def test_a_write_gives_up_on_a_reader_that_never_lets_go(path, monkeypatch):
    waits = []
    monkeypatch.setattr(Path, "replace", failing(PermissionError()))
    monkeypatch.setattr(time, "sleep", waits.append)
    with pytest.raises(PermissionError):
        write_whole(path, b"new")
    assert 1 < sum(waits) < 2
    assert held(path.parent) == {}


def test_what_a_killed_writer_would_leave_is_known_as_a_draft(path, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.extend(path.parent.iterdir()))
    write_whole(path, b"new")
    assert [is_draft(file.name) for file in seen] == [True]
    assert is_draft(".writing")  # as release 1.0.0 named it
    assert not is_draft("my.writing")


def test_a_refusal_names_the_file_on_one_printable_line():
    with pytest.raises(BadInput) as refusal, naming(Path("a\x1b[2J\nb.py")):
        raise BadInput("It is empty.")
    assert str(refusal.value) == r"a\x1b[2J\nb.py: It is empty."
