"""A bake never loses anyone's work."""

import os
import signal
from pathlib import Path

import pytest

from baking import contents
from projects import symlink
from recordings import bake, phrase, save
from xeno_pipeline.takes.pool import Pool, processes
from xeno_voice import VoiceError


@pytest.mark.parametrize(
    ("other", "cause"),
    [("raw/GO.flac", "would both become"), ("out/go.wav", "not made by a bake"), ("out/Go.ogg", "not made by a bake")],
)
def test_a_clash_is_refused_and_holds_up_no_other_recording(tmp_path, other, cause):
    for name in ("raw/a.wav", "raw/go.wav", other):
        save(tmp_path / name, phrase("go"))
    before = contents(tmp_path)
    assert cause in bake(tmp_path / "raw", tmp_path / "out")["go"].cause
    after = contents(tmp_path)
    assert after.items() >= before.items()
    assert after.keys() - before.keys() == {tmp_path / "out/a.wav", tmp_path / "out/a.keys.json"}


def test_nothing_is_written_if_a_take_would_land_on_a_recording(tmp_path):
    for name in ("raw/a.flac", "raw/go.wav"):
        save(tmp_path / name, phrase("go"))
    before = contents(tmp_path)
    with pytest.raises(VoiceError) as raised:
        bake(tmp_path / "raw", tmp_path / "raw")
    assert "is a recording" in "".join(raised.value.__notes__)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("link", [symlink, Path.hardlink_to])
def test_an_output_that_is_a_recording_by_another_name_is_refused(tmp_path, link):
    recording = save(tmp_path / "raw/go.wav", phrase("go"))
    (tmp_path / "out").mkdir()
    link(tmp_path / "out/go.wav", recording)
    with pytest.raises(VoiceError):
        bake(tmp_path / "raw", tmp_path / "out")


def test_an_output_folder_inside_the_source_is_not_baked_again(tmp_path):
    save(tmp_path / "go.wav", phrase("go"))
    bake(tmp_path, tmp_path / "out")
    bake(tmp_path, tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["go.keys.json", "go.wav"]


def test_a_take_that_someone_has_worked_on_is_not_replaced(tmp_path):
    recording = save(tmp_path / "raw/go.wav", phrase("go"))
    take = bake(recording, tmp_path / "out")["go"].job.take
    take.write_bytes(take.read_bytes()[:-2000] + bytes(2000))  # the tail is silenced, and the tags are kept
    before = contents(tmp_path / "out")
    save(recording, phrase("push"))
    assert "changed since it was baked" in bake(recording, tmp_path / "out")["go"].cause
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("form", ["wav", "flac", "ogg"])
def test_a_take_whose_keys_were_deleted_is_baked_again_to_the_same_bytes(tmp_path, form):
    recording = save(tmp_path / "raw/go.wav", phrase("go"))
    bake(recording, tmp_path / "out", take_format=form)
    before = contents(tmp_path)
    (tmp_path / "out/go.keys.json").unlink()
    bake(recording, tmp_path / "out", take_format=form)
    assert contents(tmp_path) == before


def test_names_are_kept_and_litter_is_ignored(tmp_path):
    for name in ("Take 1.v2.wav", "act 1/いくぞ.wav"):
        save(tmp_path / "raw" / name, phrase("go"))
    for name in ("._Take 1.v2.wav", ".DS_Store", "notes.pdf"):
        (tmp_path / "raw" / name).write_bytes(b"\0\5\26\7")
    bake(tmp_path / "raw", tmp_path / "out")
    written = {path.relative_to(tmp_path / "out").as_posix() for path in contents(tmp_path / "out")}
    assert written == {"Take 1.v2.wav", "Take 1.v2.keys.json", "act 1/いくぞ.wav", "act 1/いくぞ.keys.json"}


@pytest.mark.skipif(os.name == "nt", reason="signals")
def test_an_item_that_kills_its_process_costs_only_itself():
    harmless, deadly = signal.SIGWINCH, signal.SIGKILL
    pool = Pool(signal.raise_signal, lambda item: "lost", lambda: processes(2), 2)
    assert list(pool.map([harmless] * 5 + [deadly] + [harmless] * 30)) == [None] * 5 + ["lost"] + [None] * 30
