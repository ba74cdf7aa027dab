"""Work on a scratch take outlasts an upgrade, a pickup replaces its take, and a refused bake changes nothing."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from baking import bake_project, contents, faults, released_project, statuses, synth
from projects import row, run, write_project
from recordings import assert_on_level, bake, phrase, save, silence
from xeno_pipeline.script import actor_script
from xeno_pipeline.takes.bake import revising
from xeno_voice import load_project
from xeno_voice.project.keys import keys_path, load_keys

CURVE = [(0.1, 0.5)]


def edit_keys(root, take):
    path = keys_path(take)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"curves": {"oh": CURVE}}))
    return lambda: load_keys(path).curves["oh"] == CURVE


def reject(root, take):
    take.with_suffix(".rejected").touch()
    return take.with_suffix(".rejected").exists


def review(root, take):
    revising.mark_reviewed(load_project(root), take)
    return lambda: revising.is_reviewed(take)


def retype(root, take):
    project = load_project(root)
    revising.retype(project, take, revising.open_take(project, take).version, "Piercing wine")
    return lambda: revising.open_take(project, take).words == "Piercing wine"


def voiced(root):
    return {result.job.take.name: result.status for result in synth(root)}


def set_aside(root):
    return [path.read_bytes() for path in root.rglob(".replaced/*")]


@pytest.mark.parametrize("work", [edit_keys, reject, review, retype])
def test_a_scratch_take_of_the_first_release_keeps_its_reading_and_is_levelled(tmp_path, work):
    take = released_project(tmp_path) / "lines/Kael/piercing_wind_1.ogg"
    lasts, old, samples = work(tmp_path, take), take.read_bytes(), soundfile.read(take)[0]
    for status in ("held", "unchanged"):
        bake_project(tmp_path)
        assert voiced(tmp_path) == {take.name: status}
        assert lasts()
    assert np.corrcoef(samples, soundfile.read(take)[0])[0, 1] > 0.9
    assert_on_level(take)
    assert (set(faults(tmp_path)) - {"never_plays"}, set_aside(tmp_path)) == (set(), [old])


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_scratch_take_keeps_its_first_levelling_in_the_report_unless_its_sound_is_replaced(tmp_path, is_replaced):
    synth(write_project(tmp_path, {"Kael": [row("a", "Art", 0, Subtitle="Go!")]}))
    take = tmp_path / "lines/Kael/a_1.ogg"
    review(tmp_path, take)
    keys = json.loads(keys_path(take).read_bytes())
    keys["report"] |= {"loudness_before": -45.0, "limiting": 9.5}
    keys_path(take).write_text(json.dumps(keys))
    if is_replaced:
        save(take, phrase("fire"))
    with (tmp_path / "rules/config.toml").open("a") as config:
        config.write("\ntarget_loudness = -22\n")
    bake_project(tmp_path)
    voiced(tmp_path)
    report = load_keys(keys_path(take)).notes["report"]
    assert (report["loudness_before"] == -45, report["limiting"] == 9.5) == (not is_replaced, not is_replaced)
    assert is_replaced or report["loudness"] == pytest.approx(-22, abs=0.3)


@pytest.mark.parametrize("work", [edit_keys, reject, review, retype])
def test_an_art_call_of_the_second_release_is_not_called_again_at_the_new_pace(tmp_path, work):
    write_project(tmp_path, {"Kael": [row("back_slash", "Art", 0, Art="BackSlash", Subtitle="Back Slash!")]})
    (tmp_path / "lines/voices.toml").write_text('[Kael]\nmodel = "en_US-john-medium"')
    shutil.copytree(Path(__file__).parents[1] / "data/released_call", tmp_path / "lines/Kael")
    take = tmp_path / "lines/Kael/back_slash_1.ogg"
    lasts, old = work(tmp_path, take), take.read_bytes()
    assert [voiced(tmp_path)[take.name] for _ in range(2)] == ["held", "unchanged"]
    assert (lasts(), take.read_bytes(), set_aside(tmp_path)) == (True, old, [])


@pytest.mark.parametrize("change", ["words", "voice", "recording", "by hand"])
def test_a_scratch_take_that_has_to_go_is_set_aside_only_if_it_was_worked_on(tmp_path, change):
    synth(write_project(tmp_path, {"Kael": [row(name, "Art", 0, Subtitle="Go!") for name in "ab"]}))
    take, table = tmp_path / "lines/Kael/a_1.ogg", tmp_path / "lines/Kael.csv"
    edit_keys(tmp_path, take)
    old = take.read_bytes()
    if change == "words":
        table.write_text(table.read_text().replace("Go!", "Push!"))
    elif change == "voice":
        (tmp_path / "lines/voices.toml").write_text("[Kael]\npitch = 5")
        (tmp_path / "rules/config.toml").write_text(
            "target_loudness = -20"
        )  # since the test's voice has but one reading
    else:
        for name in ("a_1", "b_1"):
            save(tmp_path / ("recordings" if change == "recording" else "lines") / f"Kael/{name}.wav", phrase("push"))
    bake_project(tmp_path)
    assert set(voiced(tmp_path).values()) <= {"baked"}
    assert set_aside(tmp_path) == [old]


@pytest.fixture
def game(tmp_path):
    """Grenade.ogg has been baked."""
    root = write_project(tmp_path / "game", {"Kael": [row(name, "Art", 0) for name in ("Grenade", "Wait")]})
    save(root / "recordings/Kael/Grenade.ogg", phrase("go"))
    bake_project(root)
    return root


def sources(root):
    return {result.job.source.name: result.status for result in bake_project(root)[0].values()}


def pickups(root):
    project = load_project(root)
    return [cue.files for cue in actor_script.cues(project, project.cast["kael"]) if cue.pickup == "rejected"]


def test_a_pickup_replaces_its_take_and_goes_on_doing_so_in_a_copy(game):
    raw = game / "recordings/Kael"
    reject(game, game / "lines/Kael/Grenade.wav")
    assert pickups(game) == [("Grenade.wav",)]
    save(raw / "Grenade.wav", phrase("push"))
    recordings = contents(raw)
    assert (sources(game), pickups(game), faults(game)) == ({"Grenade.wav": "baked"}, [], ["missing_take"])
    assert contents(raw) == recordings
    copy = shutil.copytree(game, game.with_name("copy"))
    os.utime(copy / "recordings/Kael/Grenade.wav", (1, 1))
    assert sources(copy) == {"Grenade.wav": "unchanged"}
    assert "Grenade.ogg is passed over" in bake_project(copy)[1][0]
    (copy / "lines/Kael/Grenade.wav").unlink()
    assert sources(copy) == {"Grenade.wav": "baked"}


def test_the_latest_recording_wins_whatever_becomes_of_the_others(game):
    raw, away = game / "recordings/Kael", game / "away"
    save(raw / "Grenade.flac", phrase("push"))
    assert sources(game) == {"Grenade.flac": "baked"}
    save(raw / "grenade.wav", phrase("fire"))
    assert sources(game) == {"grenade.wav": "baked"}
    save(raw / "Grenade.flac", soundfile.read(raw / "Grenade.flac", dtype="int16")[0], compression_level=0)
    assert sources(game) == {"grenade.wav": "unchanged"}
    (raw / "grenade.wav").rename(away)
    assert sources(game) == {"Grenade.flac": "baked"}
    away.rename(raw / "grenade.wav")
    assert sources(game) == {"grenade.wav": "baked"}


def test_a_pickup_in_a_folder_replaces_its_take_though_the_folder_has_moved(tmp_path):
    save(tmp_path / "raw/Grenade.ogg", phrase("go"))
    bake(tmp_path / "raw", tmp_path / "out")
    raw = (tmp_path / "raw").rename(tmp_path / "monday")
    pickup = save(raw / "Grenade.wav", phrase("push"))
    results = [bake(raw, tmp_path / "out")["Grenade"] for _ in range(2)]
    assert [(result.job.source, result.status) for result in results] == [(pickup, "baked"), (pickup, "unchanged")]


def test_a_pickup_that_cannot_be_baked_or_told_from_another_leaves_the_take(game):
    raw, before = game / "recordings/Kael", contents(game / "lines")
    save(raw / "Grenade.wav", silence(1))
    assert (statuses(game), contents(game / "lines")) == ({"Grenade.wav": "refused"}, before)
    for name in ("Grenade.wav", "Grenade.flac", "Wait.wav"):
        save(raw / name, phrase("push"))
    done = run("bake", cwd=game)
    assert (done.returncode, "would both become" in done.stderr, "Baked 1 take" in done.stdout) == (1, True, True)
    assert contents(game / "lines").items() > before.items()


@pytest.mark.parametrize("held", ["Grenade.wav", "Grenade.keys.json", "Grenade.rejected"])
@pytest.mark.parametrize("change", ["recording", "format", "level", "spelling"])
def test_a_bake_that_an_open_file_blocks_leaves_the_folder_as_it_was(game, monkeypatch, held, change):
    folder, recording = game / "lines/Kael", game / "recordings/Kael/Grenade.ogg"
    edit_keys(game, folder / "Grenade.wav")
    (folder / "Grenade.rejected").write_text("too soft")
    config = {"format": 'take_format = "flac"', "level": "target_loudness = -20"}
    (game / "rules/config.toml").write_text(config.get(change, ""))
    if change == "spelling":
        recording.rename(recording.with_stem("GRENADE"))
    elif change != "level" or held == "Grenade.rejected":  # which a new level leaves alone
        save(recording, phrase("push"))

    def as_on_windows(call):
        def blocked(*paths, **options):
            if folder / held in map(Path, paths):
                raise PermissionError(13, "Access is denied")
            return call(*paths, **options)

        return blocked

    before = sorted(folder.rglob("*")), contents(folder)
    with monkeypatch.context() as patch:
        for name in ("rename", "replace", "unlink"):
            patch.setattr(os, name, as_on_windows(getattr(os, name)))
        (result,) = bake_project(game)[0].values()
    assert f"{held}: cannot be written" in result.cause
    assert (sorted(folder.rglob("*")), contents(folder)) == before
    assert "refused" not in statuses(game).values()
