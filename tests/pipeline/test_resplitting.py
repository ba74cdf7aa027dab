"""Splitting a session again, after its labels, its sound or its pieces have changed."""

import json
import shutil

import numpy as np
import pytest
import soundfile

from baking import bake_project, contents
from projects import row, run, write_project
from recordings import RATE, WORDS, noise, phrase, save, silence, vowel
from xeno_pipeline.takes.bake.languages import settings_of
from xeno_pipeline.takes.split.markers import Marker
from xeno_pipeline.takes.split.register import FILE
from xeno_pipeline.takes.split.run import split
from xeno_pipeline.takes.split.script import Script
from xeno_voice import VoiceError, load_project


def record(root, seed=0, name="session.wav"):
    """Four readings, one in each second."""
    parts = [part for n in range(4) for part in (silence(0.3), vowel(0.4, pitch=120 + 17 * n + 5 * seed), silence(0.3))]
    return save(root / name, np.concatenate(parts) + noise(4, -60, seed))


def new_game(root):
    rows = [row(name, "Art", 0, Subtitle="", Takes="Ow1|Ow2" if name == "Ow" else "") for name in ("hi", "bye", "Ow")]
    record(write_project(root, {"Kael": rows}))
    for name in ("Ow1", "Ow2"):
        save(root / f"recordings/Kael/{name}.wav", vowel(0.2))
    return root


@pytest.fixture
def root(tmp_path):
    return new_game(tmp_path / "game")


def cut(root, labels, shift=0.0, name="session.wav"):
    """A label for each second; `-` is no region."""
    markers = [
        Marker(n + 0.1 + shift, n + 0.9 + shift, label) for n, label in enumerate(labels.split()) if label != "-"
    ]
    project = load_project(root)
    script = Script(project, project.character("Kael"), settings_of(project))
    return split(root / name, markers, root / "recordings/Kael", root / "unmatched", script, None).filed


def visible(root):
    files = {path.relative_to(root).as_posix(): data for path, data in contents(root).items()}
    return {name: data for name, data in files.items() if "/." not in name}


def takes(root):
    return {line.name: [take.stem for take in line.playable] for line in load_project(root).lines}


@pytest.mark.parametrize("is_recorded", [True, False], ids=["", "with no record, as earlier releases left them"])
@pytest.mark.parametrize(
    ("labels", "shift"),
    [("Bye Hi Hi slate", 0), ("Hi Hi Bye slate", 0.05), ("- Hi - Bye", 0.05), ("hi_2 hi_1 Ow Ow", 0)],
)
def test_a_second_split_leaves_what_a_first_would_and_loses_no_byte(root, tmp_path, labels, shift, is_recorded):
    cut(root, "Hi! Hi! Bye! slate")
    if not is_recorded:
        (root / "recordings/Kael" / FILE).unlink()
    sounds = {data for path, data in contents(root).items() if path.suffix == ".wav"}
    assert not cut(root, labels, shift).faults
    cut(fresh := new_game(tmp_path / "fresh"), labels, shift)
    assert visible(root) == visible(fresh)
    assert sounds <= set((once := contents(root)).values())
    assert not cut(root, labels, shift).replaced
    assert contents(root) == once


def test_a_misfiled_pieces_take_stops_playing_and_a_renumbered_ones_stays_rejected(root):
    cut(root, "Hi! Hi! Hi! -")
    bake_project(root)
    before = visible(root)
    (root / "lines/Kael/hi_2.rejected").write_text("too flat")
    cut(root, "Bye! Hi! Hi! -")
    assert takes(root) == {"hi": ["hi_2"], "bye": [], "Ow": ["Ow1", "Ow2"]}
    assert (root / "lines/Kael/.replaced/hi_1.wav").read_bytes() == before["lines/Kael/hi_1.wav"]
    results, notes = bake_project(root)
    assert ([name for name, result in results.items() if result.status != "unchanged"], notes) == (["bye_1.wav"], [])
    assert (root / "lines/Kael/hi_1.wav").read_bytes() == before["lines/Kael/hi_2.wav"]
    assert (root / "lines/Kael/hi_1.rejected").read_text() == "too flat"


def test_an_edited_take_of_a_misfiled_piece_is_left_and_named(root):
    cut(root, "Hi! - - -")
    bake_project(root)
    edited = save(root / "lines/Kael/hi_1.wav", vowel(0.3)).read_bytes()
    filed = cut(root, "Bye! Hi! - -")
    assert [path.name for _, path in filed.pieces] == ["bye_1.wav", "hi_2.wav"]
    assert ["hi_1.wav" in fault for fault in filed.faults] == [True]
    assert (root / "lines/Kael/hi_1.wav").read_bytes() == edited


def test_a_piece_that_was_changed_or_filed_by_hand_is_left_and_gets_no_twin(root):
    cut(root, "Hi! slate - -")
    save(root / "recordings/Kael/hi_1.wav", vowel(0.3))
    (root / "unmatched/slate.wav").rename(root / "recordings/Kael/bye_7.wav")
    before = visible(root)
    filed = cut(root, "Hi! slate - -")
    assert ([match.line.name for match, _ in filed.pieces], len(filed.notes), filed.faults) == (["hi", "bye"], 2, [])
    assert len(cut(root, "Hi! slate - -", 0.05).faults) == 2
    assert visible(root) == before
    assert "belongs in" in cut(root, "Bye! slate - -").faults[0]
    assert visible(root).items() > before.items()


def test_a_piece_with_no_record_that_may_have_been_filed_by_hand_is_left_and_named(root):
    cut(root, "slate - - -")
    (root / "recordings/Kael" / FILE).unlink()
    (root / "unmatched/slate.wav").rename(root / "recordings/Kael/bye_7.wav")
    before = visible(root)
    assert "by hand" in cut(root, "slate - - -").faults[0]
    assert not cut(root, "slate - - -").faults
    assert visible(root) == before


def test_a_piece_that_is_missing_comes_back_under_its_takes_name(root):
    cut(root, "Hi! - - -")
    bake_project(root)
    before = contents(root)
    (root / "recordings/Kael/hi_1.wav").unlink()
    cut(root, "Hi! - - -")
    assert contents(root) == before


@pytest.mark.parametrize("saved", ["under another name", "quieter", "without its first second"])
def test_a_session_that_was_saved_again_is_the_same_session(root, saved):
    cut(root, "- Hi! Hi! -")
    samples = soundfile.read(root / "session.wav")[0]
    if saved == "under another name":
        cut(root, "- Bye! Hi! -", name=shutil.move(root / "session.wav", root / "final.wav"))
    elif saved == "quieter":
        save(root / "session.wav", samples * 0.7)
        cut(root, "- Bye! Hi! -")
    else:
        save(root / "session.wav", samples[RATE:])
        cut(root, "Bye! Hi!")
    assert sorted(path.stem for path in root.glob("recordings/Kael/*_*.wav")) == ["bye_1", "hi_1"]


def test_another_session_of_the_same_name_supersedes_nothing(root):
    cut(root, "Hi! Bye! - -")
    record(root, seed=3)
    filed = cut(root, "Hi! - - -")
    assert ([path.stem for _, path in filed.pieces], filed.replaced) == (["hi_2"], [])


def test_a_retake_of_a_row_that_lists_its_takes_is_listed_for_as_long_as_it_is_that_rows(root):
    table = (root / "lines/Kael.csv").read_bytes()
    cut(root, "Ow Ow3 - -")
    assert bake_project(root)[1] == []
    assert takes(root)["Ow"] == ["Ow1", "Ow2", "Ow_1", "Ow_2"]
    cut(root, "Hi! Ow3 - -")
    assert load_project(root).lines[2].listed == ("Ow1", "Ow2", "Ow_1")
    cut(root, "Hi! Bye! - -")
    assert (root / "lines/Kael.csv").read_bytes() == table


def test_nothing_is_moved_when_one_piece_is_read_only(root):
    cut(root, "Hi! Bye! - -")
    (root / "recordings/Kael/bye_1.wav").chmod(0o444)
    before = contents(root)
    with pytest.raises(VoiceError, match="read-only"):
        cut(root, "Bye! Hi! - -")
    assert contents(root) == before


def test_lines_outside_the_regions_need_a_look_and_a_slate_does_not(tmp_path):
    write_project(tmp_path, {"Kael": [row(name, "Art", 0, Subtitle=WORDS[name]) for name in ("map", "sword")]})
    parts = [part for name in ("take_two", "map", "sword") for part in (phrase(name), silence(1))]
    save(tmp_path / "day.wav", *parts)
    ends = np.cumsum([len(part) / RATE for part in parts])

    def split_by(labels):
        (tmp_path / "day.txt").write_text(labels)
        done = run("split", "day.wav", "Kael", "--json", cwd=tmp_path)
        assert "outside the regions" in done.stderr
        return [stretch["line"] for stretch in json.loads(done.stdout)["left_out"]], done.returncode

    first = f"{ends[1] - 0.5}\t{ends[3] - 0.1}\tmap\n"
    assert split_by(first) == ([None, "sword"], 1)
    assert split_by(f"{first}{ends[3] - 0.1}\t{ends[5]}\tsword\n") == ([None], 0)


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_piece_that_has_a_pickup_does_not_come_back(root, is_recorded):
    cut(root, "hi bye")
    bake_project(root)
    save(root / "recordings/Kael/hi.flac", vowel(0.5, pitch=200))
    bake_project(root)
    if not is_recorded:
        (root / "recordings/Kael" / FILE).unlink()
    before = visible(root)
    assert (cut(root, "hi bye").faults, visible(root)) == ([], before)


def test_cutting_a_reading_again_lifts_no_rejection(root):
    cut(root, "hi bye")
    bake_project(root)
    (root / "lines/Kael/hi.rejected").touch()
    (fault,) = cut(root, "hi bye", 0.05).faults
    bake_project(root)
    assert ("its take is rejected" in fault, takes(root)["hi"], takes(root)["bye"]) == (True, [], ["bye"])


def test_one_session_is_split_for_two_members_into_one_folder(tmp_path):
    cast = {"Kael": [row("hi", "Art", 0, Subtitle="")], "Mira": [row("bye", "Art", 0, Subtitle="")]}
    session, project = record(tmp_path), load_project(write_project(tmp_path, cast))
    for at, (who, label) in enumerate([("Kael", "hi"), ("Mira", "bye")]):
        script = Script(project, project.character(who), settings_of(project))
        split(session, [Marker(at + 0.1, at + 0.9, label)], tmp_path / "out", tmp_path / "out/unmatched", script, None)
    assert sorted(path.name for path in (tmp_path / "out").glob("*.wav")) == ["bye.wav", "hi.wav"]
