"""Only what changed is baked again, and corrections survive."""

import json

import pytest

from baking import bake_project, statuses
from projects import row, write_project
from recordings import assert_on_level, bake, phrase, save, silence
from xeno_pipeline.takes.bake.project import plan_project
from xeno_pipeline.takes.bake.settings import Settings
from xeno_pipeline.takes.bake.watch import Arrivals
from xeno_voice import load_project
from xeno_voice.project.keys import load_keys

EDIT = [[0.05, 0.0], [0.1, 0.77], [0.2, 0.0]]


@pytest.fixture
def edited(tmp_path):
    """A recording, and the keys of its take after someone has corrected them."""
    recording = save(tmp_path / "raw/go.wav", silence(0.5), phrase("go"), silence(0.3), words="Go!")
    bake(recording, tmp_path / "out")
    path = tmp_path / "out/go.keys.json"
    keys = json.loads(path.read_text())
    path.write_text(json.dumps(keys | {"curves": {"ee": EDIT}, "comment": "mine"}, indent=4))
    return recording, path


def test_edited_keys_are_kept_and_follow_the_trim(edited):
    recording, path = edited
    before = path.read_bytes()
    assert bake(recording, path.parent)["go"].status == "unchanged"
    assert path.read_bytes() == before
    for lead in (0.22, 0.12):
        assert bake(recording, path.parent, lead_margin=lead)["go"].report["keyed_by"] == "hand"
        keys = load_keys(path)
        assert keys.curves["ee"] == [(pytest.approx(time + lead - 0.02), weight) for time, weight in EDIT]
        assert (keys.curves["oh"], keys.notes["comment"]) == ([], "mine")


def test_edited_keys_outlast_new_words_and_a_retagged_recording(edited):
    recording, path = edited
    recording.write_bytes(recording.read_bytes() + b"JUNK\0\0\0\0")
    recording.with_suffix(".txt").write_text("Go, go!")
    assert bake(recording, path.parent)["go"].status == "baked"
    assert load_keys(path).curves["ee"] == [tuple(key) for key in EDIT]


def test_a_new_recording_backs_edited_keys_up(edited):
    recording, path = edited
    before = path.read_bytes()
    save(recording, phrase("fire"), words="Fire!")
    assert bake(recording, path.parent)["go"].flags == ["keys_replaced"]
    assert (path.parent / "go.keys.backup.json").read_bytes() == before
    assert load_keys(path).curves["aa"]


def test_keys_broken_in_editing_are_named_and_left(edited):
    recording, path = edited
    path.write_text(broken := path.read_text()[:-30])
    assert "go.keys.json: not valid keys" in bake(recording, path.parent)["go"].cause
    assert path.read_text() == broken


def test_a_project_bakes_only_what_changed(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!"), row("fire", "Art", 0, Subtitle="Fire!")]})
    for name in ("go", "fire"):
        save(tmp_path / f"recordings/kael/{name}_1.flac", phrase(name))
    results, notes = bake_project(tmp_path)
    assert ({result.report["keyed_by"] for result in results.values()}, notes) == ({"words"}, [])
    assert set(statuses(tmp_path).values()) == {"unchanged"}
    table = tmp_path / "lines/Kael.csv"
    changes = [
        lambda: save(tmp_path / "recordings/kael/go_1.flac", 0.5 * phrase("go")),
        lambda: table.write_text(table.read_text().replace("Go!", "Goh!")),
        lambda: (tmp_path / "rules/pronunciations.csv").write_text("Word,Say\nGoh,go\n"),
        lambda: (tmp_path / "lines/Kael/go_1.wav").unlink(),
    ]
    for change in changes:
        change()
        assert statuses(tmp_path) == {"go_1.wav": "baked", "fire_1.wav": "unchanged"}
    (tmp_path / "rules/config.toml").write_text('take_format = "ogg"\ntarget_loudness = -20\npeak_ceiling = -6')
    assert statuses(tmp_path) == {"go_1.ogg": "baked", "fire_1.ogg": "baked"}
    assert not list((tmp_path / "lines/Kael").glob("*.wav"))
    assert_on_level(tmp_path / "lines/Kael/go_1.ogg", -20, -6)


def test_a_take_dropped_into_lines_gets_keys_and_is_left_alone(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]})
    before = save(tmp_path / "lines/Kael/go.wav", silence(0.5), 0.1 * phrase("go")).read_bytes()
    assert "off_level" in bake_project(tmp_path)[0]["go.wav"].flags
    keys = load_project(tmp_path).lines[0].takes[0].keys
    assert sum(keys.weights(0.3).values()) == 0 < keys.weights(0.68)["oh"]
    assert statuses(tmp_path) == {"go.wav": "unchanged"}
    assert (tmp_path / "lines/Kael/go.wav").read_bytes() == before


def test_an_orphan_is_listed_not_deleted(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0)]})
    recording = save(tmp_path / "recordings/Kael/go_1.wav", phrase("go"))
    bake_project(tmp_path)
    recording.rename(recording.with_stem("go_2"))
    assert "go_1.wav has no recording" in bake_project(tmp_path)[1][0]
    assert (tmp_path / "lines/Kael/go_1.wav").exists()


def test_a_file_is_ready_once_it_has_stopped_growing(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0)]})
    recording, arrivals = save(tmp_path / "recordings/Kael/go.wav", phrase("go")), Arrivals()
    jobs = plan_project(load_project(tmp_path), Settings()).jobs
    assert not arrivals.ready(jobs, 0)
    recording.write_bytes(recording.read_bytes() + b"more")
    assert [arrivals.ready(jobs, now) for now in (1.5, 3, 4, 9)] == [[], [], jobs, []]
