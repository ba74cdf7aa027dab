"""A file is replaced or removed only if we wrote it, it is unchanged, and it can be made again."""

import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

from baking import bake_project, contents, faults, released_project, statuses, synth
from projects import command, row, run, write_project
from recordings import bake, phrase, save, silence, vowel
from xeno_pipeline.script import actor_script
from xeno_pipeline.takes.review import curate
from xeno_voice import InputError, load_project
from xeno_voice.files.writing import write_atomically
from xeno_voice.project.keys import load_keys


@pytest.fixture
def project(tmp_path):
    """One row, with its recording baked."""
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]})
    save(tmp_path / "recordings/Kael/go.wav", silence(0.4), phrase("go"))
    bake_project(tmp_path)
    return tmp_path


def add_cue(take):
    data = take.read_bytes() + b"cue " + struct.pack("<III4s4sIII", 28, 1, 1, bytes(4), b"data", 0, 0, 800)
    take.write_bytes(data[:4] + struct.pack("<I", len(data) - 8) + data[8:])
    return take.read_bytes()


def set_curves(path, curves):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"curves": curves}))


def test_a_copy_in_another_format_displaces_nothing(project):
    shutil.rmtree(project / "recordings")
    take = project / "lines/Kael/go.wav"
    soundfile.write(take.with_suffix(".mp3"), *soundfile.read(take))
    before = contents(project)
    done = run("bake", cwd=project)
    assert (done.returncode, contents(project)) == (1, before)
    assert "go.mp3 is a second file for go.wav" in done.stderr
    assert load_project(project).lines[0].takes[0].path == take
    assert faults(project) == ["double_take"]


def test_a_cue_marker_outlasts_new_settings_and_keeps_the_keys(project):
    take, keys = project / "lines/Kael/go.wav", project / "lines/Kael/go.keys.json"
    marked, trim = add_cue(take), load_keys(keys).trim_start
    set_curves(keys, {"oh": [[0.1, 0.5]]})
    for config in ("", 'take_format = "ogg"\nlead_margin = 0.2'):
        (project / "rules/config.toml").write_text(config)
        assert bake_project(project)[0]["go.wav"].flags == ["edited"]
        assert statuses(project) == {"go.wav": "unchanged"}
        assert (take.read_bytes(), load_keys(keys).trim_start) == (marked, trim)
        assert (load_keys(keys).curves["oh"], faults(project)) == ([(0.1, 0.5)], [])
    save(project / "recordings/Kael/go.wav", phrase("push"))
    assert set(statuses(project).values()) == {"refused"}
    assert take.read_bytes() == marked


def test_a_take_edited_by_hand_gets_new_keys_and_its_old_ones_do_not_ship(project):
    take = project / "lines/Kael/go.wav"
    edited = save(take, silence(0.5), soundfile.read(take)[0]).read_bytes()
    assert run("export", "json", cwd=project).returncode == 1
    assert json.loads((project / "export/json/manifest.json").read_text())["takes"]["lines/Kael/go.wav"]["keys"] is None
    assert statuses(project) == {"go.wav": "baked"}
    keys = load_keys(project / "lines/Kael/go.keys.json")
    assert sum(keys.weights(0.3).values()) == 0 < keys.weights(0.7)["oh"]
    assert (take.read_bytes(), statuses(project)) == (edited, {"go.wav": "unchanged"})
    assert "stale_keys" not in faults(project)
    assert run("export", "json", cwd=project).returncode == 0
    take.unlink()
    assert bake_project(project)[0]["go.wav"].flags == []


def test_a_take_is_known_by_its_bytes_whatever_a_decoder_makes_of_them(tmp_path, monkeypatch):
    released_project(tmp_path)
    read = soundfile.SoundFile.read
    monkeypatch.setattr(soundfile.SoundFile, "read", lambda *given, **named: read(*given, **named) * 0.9999)
    save(tmp_path / "recordings/Kael/piercing_wind_1.wav", phrase("fire"))
    assert statuses(tmp_path)["piercing_wind_1.wav"] == "baked"
    assert not list(tmp_path.rglob("*.ogg"))


def test_one_folder_does_not_replace_the_takes_of_another(tmp_path):
    save(tmp_path / "kael/attack.wav", phrase("go"))
    save(tmp_path / "mira/attack.wav", phrase("push"))
    bake(tmp_path / "kael", tmp_path / "takes")
    before = contents(tmp_path)
    assert (
        "another folder's recording" in bake(tmp_path / "mira", tmp_path / "takes", take_format="ogg")["attack"].cause
    )
    assert contents(tmp_path) == before
    assert "Kept 1 replaced file" in run("bake", "mira", "-o", "takes", "--replace", cwd=tmp_path).stdout
    assert (tmp_path / "takes/.replaced/attack.wav").read_bytes() == before[tmp_path / "takes/attack.wav"]


def test_a_folder_of_recordings_may_move(tmp_path):
    save(tmp_path / "raw/attack.wav", phrase("go"))
    bake(tmp_path / "raw", tmp_path / "takes")
    moved = (tmp_path / "raw").rename(tmp_path / "monday")
    assert bake(moved, tmp_path / "takes")["attack"].status == "unchanged"
    save(moved / "attack.wav", phrase("push"))
    assert bake(moved, tmp_path / "takes")["attack"].status == "baked"


def test_a_take_is_kept_when_its_recording_is_overwritten_and_not_when_a_setting_changes(project):
    (project / "rules/config.toml").write_text("target_loudness = -20")
    assert bake_project(project)[0]["go.wav"].kept == ()
    old = (project / "lines/Kael/go.wav").read_bytes()
    (project / "lines/Kael/go.rejected").write_text("too soft")
    save(project / "recordings/Kael/go.wav", phrase("push"))
    assert [path.read_bytes() for path in bake_project(project)[0]["go.wav"].kept] == [old, b"too soft"]
    assert [take.name for take in load_project(project).lines[0].playable] == ["lines/Kael/go.wav"]


def test_a_rename_of_letter_case_leaves_one_take_with_its_keys_and_rejection(project):
    set_curves(project / "lines/Kael/go.keys.json", {"oh": [[0.1, 0.5]]})
    loaded = load_project(project)
    curate.reject(loaded, loaded.lines[0].takes[0], rejected=True)
    (project / "recordings/Kael/go.wav").rename(project / "recordings/Kael/Go.wav")
    bake_project(project)
    assert sorted(path.name for path in (project / "lines/Kael").iterdir()) == ["Go.keys.json", "Go.rejected", "Go.wav"]
    assert load_keys(project / "lines/Kael/Go.keys.json").curves["oh"] == [(0.1, 0.5)]


def test_takes_of_one_name_in_two_folders_are_two_takes(tmp_path):
    rows = [
        row("a", "Art", 0, Takes="art/01", Subtitle="Go!"),
        row("b", "Hurt", 0, Takes="hurt\\01.wav", Subtitle="Fire!"),
    ]
    write_project(tmp_path, {"Kael": [*rows, row("c", "Miss", 0, Takes="lines/Kael/push.wav", Subtitle="Push!")]})
    save(tmp_path / "recordings/Kael/art/01.wav", phrase("go"))
    save(tmp_path / "recordings/Kael/push.wav", phrase("push"))
    bake_project(tmp_path)
    project = load_project(tmp_path)
    assert [len(line.takes) for line in project.lines] == [1, 0, 1]
    assert [cue.files for cue in actor_script.cues(project, project.cast["kael"]) if cue.pickup] == [("hurt/01.wav",)]
    synth(tmp_path)
    assert (tmp_path / "lines/Kael/hurt/01.ogg").exists()
    curate.add_recording(
        load_project(tmp_path), "Kael", "b", "x.wav", save(tmp_path / "x.wav", phrase("fire")).read_bytes()
    )
    bake_project(tmp_path)
    words = [[word[2] for word in line.takes[0].keys.notes["words"]] for line in load_project(tmp_path).lines]
    assert words == [["Go"], ["Fire"], ["Push"]]


@pytest.mark.parametrize("released", [False, True])
def test_a_scratch_take_stays_one_without_its_keys(tmp_path, released):
    if released:
        released_project(tmp_path)
    else:
        synth(write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]}))
    for take in load_project(tmp_path).lines[-1].takes:
        take.path.with_suffix(".keys.json").unlink()
    assert released or load_project(tmp_path).lines[-1].takes[0].is_scratch
    bake_project(tmp_path)
    project = load_project(tmp_path)
    assert all(take.is_scratch and take.keys for take in project.lines[-1].takes)
    assert list(actor_script.cues(project, project.cast["kael"]))[-1].pickup == "not recorded"


def test_a_take_dropped_in_with_its_keys_is_keyed_to_its_row(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]})
    bake(save(tmp_path / "raw/go.wav", silence(0.4), phrase("go")), tmp_path / "takes")
    shutil.copytree(tmp_path / "takes", tmp_path / "lines/Kael")
    assert faults(tmp_path) == ["stale_keys"]
    assert bake_project(tmp_path)[0]["go.wav"].report["keyed_by"] == "words"
    old, new = (load_keys(tmp_path / folder / "go.keys.json") for folder in ("takes", "lines/Kael"))
    assert (new.trim_start, new.notes["made"]["origin"]) == (old.trim_start, "recording")
    assert (faults(tmp_path), statuses(tmp_path)) == ([], {"go.wav": "unchanged"})


@pytest.mark.parametrize(
    ("curves", "cause"),
    [
        ({"aa": [[0, 0], [0.1, 0.9], [0.2, 0]], "oh": [[0, 0.9], [0.2, 0.9]]}, "sum to 1.80"),
        ({"aa": [[0.1, 80]]}, "aa at 0.1 s is 80"),
        ({"ih": [[0.1, -0.2]]}, "ih at 0.1 s is -0.2"),
    ],
)
def test_weights_that_no_face_can_show_fail_the_check_and_the_export(project, curves, cause):
    set_curves(project / "lines/Kael/go.keys.json", curves)
    done = run("export", "vrma", cwd=project)
    assert (faults(project), done.returncode, (project / "export").exists()) == (["bad_keys"], 2, False)
    assert cause in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("bake", "--report", "r.csv"),
        *(("speak", "Kael", "Art", *out) for out in (("--out", "r.wav"), ("--log", "r.jsonl"))),
    ],
)
def test_an_output_is_replaced_until_someone_has_worked_on_it(project, arguments):
    env = os.environ | {"PULSE_SERVER": "unix:/none"}
    arguments += ("--mute",) * ("--log" in arguments)
    assert [run(*arguments, cwd=project, env=env).returncode for _ in range(2)] == [0, 0]
    (output,) = project.glob("r.*")
    output.write_bytes(noted := output.read_bytes() + b",my notes\n")
    done = run(*arguments, cwd=project, env=env)
    assert (done.returncode, output.read_bytes(), (project / ".replaced").exists()) == (2, noted, False)
    assert "has been changed since it was written" in done.stderr


def test_what_the_first_release_wrote_is_taken_up_and_nothing_is_lost(tmp_path):
    released_project(tmp_path)
    set_curves(tmp_path / "lines/Kael/go.keys.json", {"oh": [[0.1, 0.5]]})
    report = (tmp_path / "report.csv").read_bytes()
    assert faults(tmp_path) == ["off_level"]  # the scratch take, which was measured wrongly
    assert run("bake", "--report", "report.csv", cwd=tmp_path).returncode == 0
    assert [path.read_bytes() for path in tmp_path.rglob(".replaced/*")] == [report]
    assert load_keys(tmp_path / "lines/Kael/go.keys.json").curves["oh"] == [(0.1, 0.5)]
    assert run("export", "vrma", "-o", "export", cwd=tmp_path).returncode == 0


def test_a_checkout_with_other_line_ends_bakes_nothing_and_exports(project):
    (project / "recordings/Kael/go.txt").write_bytes(b"Go!\n")
    bake_project(project)
    run("export", "unreal", cwd=project)
    for path, data in contents(project).items():
        if b"\0" not in data:
            path.write_bytes(data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert statuses(project) == {"go.wav": "unchanged"}
    set_curves(project / "lines/Kael/go.keys.json", {"oh": [[0.1, 0.5]]})
    assert run("export", "unreal", cwd=project).returncode == 0


def test_a_read_only_file_is_named_and_nothing_is_left_behind(project):
    (project / "lines/Kael/go.keys.json").chmod(0o444)
    save(project / "recordings/Kael/go.wav", phrase("push"))
    before = contents(project)
    assert "go.keys.json: is read-only" in bake_project(project)[0]["go.wav"].cause
    assert contents(project) == before


def test_a_file_that_excel_has_open_is_named(tmp_path, monkeypatch):
    def locked(partial, target):
        raise PermissionError(13, "Access is denied", str(partial), 5, str(target))

    (table := tmp_path / "rules.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match=r"rules.csv: cannot be written .* open in Excel"):
        write_atomically(table, b"new")
    assert contents(tmp_path) == {table: b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="has no limit on a file's size")
@pytest.mark.parametrize("room", [10, 30_000])
def test_a_full_disk_is_an_error_and_keeps_the_earlier_narration(project, room):
    import resource

    run("speak", "Kael", "Art", "--out", "x.wav", cwd=project)
    before = contents(project)
    done = subprocess.run(
        command("speak", "Kael", "Art", "--out", "x.wav"),
        cwd=project,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, done.stderr) == (2, "error: x.wav: cannot be written; is the disk full?\n")
    assert contents(project) == before


def test_a_recording_that_cannot_say_its_length_and_stops_in_mid_sound_is_flagged(tmp_path):
    data = save(tmp_path / "raw/aah.wav", vowel(1.0), silence(0.2)).read_bytes()
    sizeless = data[:4] + bytes(4) + data[8:40] + bytes(4) + data[44:]
    for size, flags in ((len(data), []), (12_044, ["cut_short"])):
        (tmp_path / "raw/aah.wav").write_bytes(sizeless[:size])
        assert bake(tmp_path / "raw", tmp_path / "takes")["aah"].flags == flags
