"""An export is whole, or the old one stands."""

import itertools
import json
import os
import shutil
import signal

import pytest

from kills import killed_at, seen, watched
from projects import row, run, tone, write_project
from xeno_pipeline.exchange.export.writer import write_export
from xeno_voice import VoiceError
from xeno_voice.files.ownership import digest_content

OLD = {"a/same.wav": b"same", "a/redone.wav": b"old", "a/rejected.wav": b"bad", "index": b"same old bad"}
NEW = {"a/same.wav": b"same", "a/redone.wav": b"new", "b/added.wav": b"more", "index": b"same new more"}
THIRD = {"a/same.wav": b"changed", "a/redone.wav": b"third", "index": b"changed third"}
MINE = {"a/same.wav.meta": b"guid", "notes/todo.txt": b"ship it"}
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")


def export(state, out):
    return list(write_export([(name, lambda data=data: data) for name, data in state.items()], out, "bank"))


def old_export(out):
    export(OLD, out)
    for name, data in MINE.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(data)
    return out


def watched_export(out, watch):
    return watched(lambda: export(NEW, out), watch)


@needs_fork
@pytest.mark.parametrize("in_sight", [False, True])
def test_a_kill_at_any_step_mixes_no_two_exports_and_the_next_one_works(tmp_path, monkeypatch, in_sight):
    """An export to the current folder has no stand-in, so it goes as every export does on Windows."""
    for step in itertools.count():
        out = old_export(tmp_path / str(step) / "ship")
        monkeypatch.chdir(out if in_sight else tmp_path)
        if (status := watched_export(out, killed_at(step))) == 0:
            break
        left = seen(out)
        assert status == -signal.SIGKILL
        if in_sight and "index" not in left:
            assert any(MINE.items() <= left.items() <= (state | MINE).items() for state in (OLD, NEW))
        else:
            assert left in (OLD | MINE, NEW | MINE)
        export(THIRD, out)
        assert (seen(out), list(out.parent.iterdir())) == (THIRD | MINE, [out])
        assert not (out / ".xeno-voice-work").exists()
    assert (step > 10, seen(out)) == (True, NEW | MINE)


@needs_fork
@pytest.mark.parametrize("in_sight", [False, True])
@pytest.mark.parametrize("name", ["index", "a/redone.wav", "a/rejected.wav", "b/added.wav", "new-1"])
def test_a_file_that_is_open_or_a_disk_that_is_full_leaves_the_old_export(tmp_path, monkeypatch, name, in_sight):
    def refuse(event, details):
        if event == "os.rename" and any(str(path).endswith(name) for path in details[:2]):
            raise PermissionError(13, "The file is being used by another process")
        if event == "open" and name == "new-1" and str(details[0]).endswith(name):
            raise OSError(28, "No space left on device")

    out = old_export(tmp_path / "ship")
    monkeypatch.chdir(out if in_sight else tmp_path)
    assert (watched_export(out, refuse), seen(out), list(tmp_path.iterdir())) == (2, OLD | MINE, [out])
    export(THIRD, out)
    assert seen(out) == THIRD | MINE


@needs_fork
def test_what_another_program_saves_meanwhile_stays(tmp_path):
    def save_a_note(event, details):
        if event == "os.rename" and str(details[1]).endswith("index"):
            (out / "notes/more.txt").write_bytes(b"more")

    out = old_export(tmp_path / "ship")
    assert (watched_export(out, save_a_note), seen(out)) == (0, NEW | MINE | {"notes/more.txt": b"more"})


def test_what_has_not_changed_is_not_touched(tmp_path):
    out = old_export(tmp_path / "ship")

    def marks():
        files = [(out / name).stat() for name in ("a/same.wav", *MINE)]
        return [(out / name).stat().st_ino for name in (".", "a")], [(s.st_ino, s.st_mtime_ns) for s in files]

    before = marks()
    export(NEW, out)
    assert marks() == before


def test_a_name_that_changes_its_case_leaves_no_twin(tmp_path):
    export({"go.wav": b"old", "stay.wav": b"same"}, tmp_path)
    export(respelt := {"Go.wav": b"new", "Stay.wav": b"same"}, tmp_path)
    assert seen(tmp_path) == respelt


def test_two_exports_do_not_write_one_folder_at_once(tmp_path):
    first = write_export([("index", lambda: b"first")], tmp_path, "bank")
    next(first)
    with pytest.raises(VoiceError, match="another export"):
        export(NEW, tmp_path)
    assert (list(first), seen(tmp_path)) == ([], {"index": b"first"})


def test_a_bank_has_no_keys_of_a_sound_that_was_replaced(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", seconds=2)]})
    run("export", "bank", "-o", "keyless", cwd=tmp_path)
    (tmp_path / "lines/Kael/go_1.keys.json").write_text('{"duration": 1, "curves": {"aa": [[0.2, 0.8], [0.4, 0]]}}')
    assert "no keys of its present sound" in run("export", "bank", "-o", "outdated", cwd=tmp_path).stderr
    assert seen(tmp_path / "outdated") == seen(tmp_path / "keyless")


def test_a_runtime_stays_and_is_brought_up_to_date_with_the_bank(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art")]})
    out = tmp_path / "export/bank"
    run("export", "bank", "--runtime", cwd=tmp_path)
    (out / "runtime/CMakeLists.txt").write_text("# my own flags")
    runtime = seen(out / "runtime")
    tone(tmp_path / "lines/Kael/go_1.wav", 2)
    assert ("build it again" in run("export", "bank", cwd=tmp_path).stdout, seen(out / "runtime")) == (False, runtime)

    ledger = json.loads((out / ".xeno-voice-bank.json").read_text())
    for name in ("runtime/src/api.cpp", "runtime/src/retired.cpp"):  # as an earlier version wrote them
        (out / name).write_bytes(b"earlier")
        ledger[name] = digest_content(b"earlier")
    (out / ".xeno-voice-bank.json").write_text(json.dumps(ledger))
    assert ("build it again" in run("export", "bank", cwd=tmp_path).stdout, seen(out / "runtime")) == (True, runtime)

    shutil.rmtree(out / "runtime")
    run("export", "bank", cwd=tmp_path)
    assert not (out / "runtime").exists()
