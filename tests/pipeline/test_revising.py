"""An editor's corrections are saved safely, outlive bakes, reach every export, and can be taken back."""

import json

import pytest
import soundfile
from click.testing import CliRunner

from baking import bake_project, contents, faults, released_project, statuses
from projects import row, write_project
from recordings import phrase, save, silence
from xeno_cli.commands.export import export
from xeno_pipeline.script.check.rigs import check_rigs
from xeno_pipeline.takes.bake.revising import (
    Conflict,
    is_reviewed,
    mark_reviewed,
    open_take,
    retype,
    revert,
    save_correction,
)
from xeno_voice import VoiceError, load_project
from xeno_voice.project.keys import keys_path, load_keys


@pytest.fixture
def game(tmp_path):
    write_project(tmp_path, {"Kael": [row("Fire", "Art", takes=0, Expression="angry")]})
    save(tmp_path / "recordings/Kael/Fire.wav", silence(0.5), phrase("fire"), silence(0.5))
    bake_project(tmp_path)
    return load_project(tmp_path), tmp_path / "lines/Kael/Fire.wav"


def pressed(opened):
    """The track with its longest vowel made a PP, and the middle of that in the recording."""
    track = opened.keys.track
    vowels = [at for at, cue in enumerate(track.cues) if cue.viseme in ("aa", "oh")]
    at = max(vowels, key=lambda at: track.end_of(at) - track.cues[at].time)
    return track.changed(at, "PP"), opened.trim[0] + (track.cues[at].time + track.end_of(at)) / 2


def is_shut(take, time):
    keys = load_keys(keys_path(take))
    return sum(keys.weights(time - keys.trim_start).values()) < 0.02


def bake_anew(project, config="target_loudness = -20\nlead_margin = 0.1\n"):
    (project.root / "rules/config.toml").write_text(f"[bake]\n{config}")
    assert set(statuses(project.root).values()) == {"baked"}


def test_a_track_and_a_trim_outlive_bakes_and_can_be_reverted(game):
    project, take = game
    first, recorded = open_take(project, take), contents(project.root / "recordings")
    track, time = pressed(first)
    saved = save_correction(project, take, first.version, track=track, trim=(0.3, first.trim[1] - 0.05))
    assert (saved.is_corrected, faults(project.root), statuses(project.root)) == (True, [], {take.name: "unchanged"})
    bake_anew(project)
    later = open_take(project, take)
    assert later.trim == pytest.approx((0.3, first.trim[1] - 0.05), abs=1e-4)
    assert soundfile.info(take).duration == pytest.approx(later.keys.duration)
    assert is_shut(take, time)
    back = revert(project, take, later.version)
    assert (back.keys, back.is_corrected) == (first.keys, False)
    assert len(list(take.parent.glob("*.backup.json"))) >= 1
    assert contents(project.root / "recordings") == recorded


def test_what_a_wider_trim_lets_in_is_keyed(game):
    project, take = game
    first = open_take(project, take)
    track, time = pressed(first)
    short = save_correction(project, take, first.version, track=track, trim=(first.trim[0], time))
    wide = save_correction(project, take, short.version, trim=first.trim)
    assert is_shut(take, time - 0.03)
    assert not is_shut(take, time + 0.08)
    assert (wide.trim, faults(project.root)) == (first.trim, [])


def test_a_save_over_a_changed_file_or_of_nonsense_is_refused(game):
    project, take = game
    first = open_take(project, take)
    second = save_correction(project, take, first.version, track=pressed(first)[0])
    before = contents(project.root)
    for change in ({"track": first.keys.track}, {"trim": (0.1, 1.0)}):
        with pytest.raises(Conflict):
            save_correction(project, take, first.version, **change)
    for trim in ((1.0, 0.5), (-1, 1), (0, 0.3), (50, 60), (float("nan"), 1)):
        with pytest.raises(VoiceError, match="trim"):
            save_correction(project, take, second.version, trim=trim)
    assert contents(project.root) == before


def test_retyped_words_hold_until_the_recording_changes(game):
    project, take = game
    retype(project, take, open_take(project, take).version, "Fine, uh")
    bake_anew(project)
    assert [word for *_, word in load_keys(keys_path(take)).notes["words"]][:1] == ["Fine"]
    assert faults(project.root) == []
    save(project.root / "recordings/Kael/Fire.wav", phrase("fire"))
    assert "keys_replaced" in bake_project(project.root)[0][take.name].flags
    assert open_take(project, take).words == "Fire"


def test_a_review_lasts_until_the_sound_changes(game):
    project, take = game
    version = open_take(project, take).version
    mark_reviewed(project, take)
    retype(project, take, version, "Fire!!")
    assert is_reviewed(take)
    save(project.root / "recordings/Kael/Fire.wav", phrase("go"))
    bake_project(project.root)
    assert not is_reviewed(take)


@pytest.mark.parametrize("field", ["curves", "visemes"])
def test_a_correction_in_released_keys_is_kept(tmp_path, field):
    path = released_project(tmp_path) / "lines/Kael/go.keys.json"
    document = json.loads(path.read_text())
    document[field] = {"oh": [[0.1, 0.5]]} if field == "curves" else [[0.0, "sil"], [0.1, "FF"]]
    path.write_text(json.dumps(document))
    edited = load_keys(path)
    (tmp_path / "rules/config.toml").write_text("[bake]\ntarget_loudness = -20\n")
    assert statuses(tmp_path)["go.wav"] == "baked"
    kept = load_keys(path)
    assert (kept.curves, kept.visemes) == (edited.curves, edited.visemes)
    assert kept.stresses


def test_a_take_without_a_recording_keeps_its_trim_and_its_sound(tmp_path):
    project, take = load_project(released_project(tmp_path)), tmp_path / "lines/Kael/piercing_wind_1.ogg"
    first, sound = open_take(project, take), take.read_bytes()
    with pytest.raises(VoiceError, match="no recording"):
        save_correction(project, take, first.version, trim=(0, 0.5))
    saved = save_correction(project, take, first.version, track=first.keys.track.changed(2, "PP"))
    assert (saved.is_corrected, revert(project, take, saved.version).is_corrected) == (True, False)
    assert take.read_bytes() == sound


def test_a_rig_reaches_the_exports(game, tmp_path_factory):
    project, take = game
    out = tmp_path_factory.mktemp("export")
    save_correction(project, take, (first := open_take(project, take)).version, track=pressed(first)[0])
    for form in ("json", "unreal"):
        result = CliRunner().invoke(export, [form, "--rig", "ARKit", "-o", str(out / form)], obj=project.root)
        assert result.exit_code == 0, result.output
    (entry,) = json.loads((out / "json/manifest.json").read_text())["takes"].values()
    rows = dict(line.split(",", 1) for line in (out / "unreal/Kael/CT_Kael_Fire.csv").read_text().splitlines())
    for control, most in (("mouthPressLeft", 0.5), ("browDownLeft", 0.8)):
        assert max(weight for _, weight in entry["keys"]["curves"][control]) > most
        assert max(map(float, rows[control].split(","))) > most


def test_check_finds_what_is_wrong_in_a_rig(tmp_path):
    write_project(tmp_path, {"Kael": [row("Go", "Art", Expression="Smug")]})
    (tmp_path / "rigs").mkdir()
    (tmp_path / "rigs/a.csv").write_text("Input,Control,Weight\naa,Open,1\nsmug,Lid,-1\nblnk,Eye,1\n")
    (tmp_path / "rigs/b.csv").write_text("Input,Control,Weight\naa,Open,much\n")
    assert [(found.kind, found.file, found.row) for found in check_rigs(load_project(tmp_path))] == [
        ("idle_control", "rigs/a.csv", 3),
        ("unknown_input", "rigs/a.csv", 4),
        ("still_mouth", "rigs/a.csv", None),
        ("bad_rig", "rigs/b.csv, row 2, Weight", None),
    ]
