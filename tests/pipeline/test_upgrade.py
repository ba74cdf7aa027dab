"""Projects as versions 0.1 and 0.2 wrote them."""

import json
import shutil

import numpy as np
import pytest

from baking import contents, released_project, statuses
from projects import ROOT, run
from xeno_pipeline.pace.wishes import read_wishes
from xeno_pipeline.takes.bake.corrections import is_edited
from xeno_pipeline.takes.speech.shipped import model_name
from xeno_voice import load_project
from xeno_voice.present.rigs import load_rig
from xeno_voice.project.keys import load_keys

DATA = ROOT / "tests/data"
MOUTHS = json.loads((DATA / "released_0.2/mouths.json").read_text())


@pytest.fixture
def game(tmp_path):
    shutil.copytree(DATA / "released_0.2", tmp_path, dirs_exist_ok=True)
    (tmp_path / "recordings/Kael").mkdir(parents=True)
    for name in MOUTHS:
        shutil.copy(DATA / "sword.flac", tmp_path / f"recordings/Kael/{name}.flac")
    return tmp_path


def assert_same_mouths(game, names):
    rig = load_rig(load_project(game), "Puppet")
    for name in names:
        keys = load_keys(game / f"lines/Kael/{name}.keys.json")
        times = np.arange(len(MOUTHS[name])) / 10
        mouth = [[*keys.weights(time).values(), *keys.weights_for(rig, time).values()] for time in times]
        np.testing.assert_allclose(mouth, MOUTHS[name], atol=0.001, err_msg=name)
        assert keys.override == (name != "untouched")


def test_keys_play_as_they_did_and_nothing_is_baked_again_with_the_same_lip_model(game, caplog, monkeypatch):
    monkeypatch.setattr("xeno_pipeline.takes.bake.settings.model_name", lambda size: "small-24418cc7")  # that of 0.2
    before = contents(game / "lines")
    assert set(statuses(game).values()) == {"unchanged"}
    assert contents(game / "lines") == before
    assert_same_mouths(game, MOUTHS)
    assert not caplog.text


def test_a_newer_lip_model_keys_every_take_once_and_keeps_every_edit(game):
    assert set(statuses(game).values()) == {"baked"}
    assert load_keys(game / "lines/Kael/untouched.keys.json").notes["made"]["model"] == model_name("small")
    assert_same_mouths(game, MOUTHS.keys() - {"untouched"})
    assert not list(game.rglob("*.backup.json"))
    assert set(statuses(game).values()) == {"unchanged"}


def test_a_scratch_take_whose_keys_name_no_lip_model_is_keyed_again_and_keeps_its_sound_and_flags(tmp_path):
    shutil.copytree(ROOT / "examples/squad", tmp_path, dirs_exist_ok=True)
    take = min(tmp_path.glob("lines/*/*.ogg"))
    sound, path = take.read_bytes(), take.with_suffix(".keys.json")
    keys = json.loads(path.read_bytes())
    del keys["made"]["model"]
    levelling = {"loudness_before": -45.0, "limiting": 9.5, "flags": ["heavy_limiting", "quiet"]}
    keys["report"] |= levelling
    path.write_text(json.dumps(keys))
    assert list(statuses(tmp_path).values()).count("baked") == 1
    assert (load_keys(path).notes["made"]["model"], take.read_bytes()) == (model_name("small"), sound)
    assert load_keys(path).notes["report"].items() >= levelling.items()


def test_a_rebake_keeps_every_edit_in_the_present_format(game):
    with (game / "rules/config.toml").open("a") as config:
        config.write("target_loudness = -20\n")
    assert set(statuses(game).values()) == {"baked"}
    assert_same_mouths(game, MOUTHS.keys() - {"untouched"})
    assert "checks" not in json.loads((game / "lines/Kael/both.keys.json").read_text())
    assert not list(game.rglob("*.backup.json"))


def test_the_wishes_the_locale_and_the_state_still_load(game):
    assert len(read_wishes(load_project(game)).wishes) == 1
    said = run("--project", game, "narrate", game / "feed.jsonl", "--mute", "--text", "es")
    assert "¡Detrás de mí!" in said.stdout
    spent = run(
        "--project", game, "narrate", game / "feed.jsonl", "--mute", "--state", game / "state.json", "--log", "-"
    )
    assert json.loads(spent.stdout.splitlines()[0])["reason"] == "spent"


def test_untouched_keys_of_0_1_are_no_override_and_no_edit_when_written_again(tmp_path):
    path = released_project(tmp_path) / "lines/Kael/go.keys.json"
    path.write_bytes((old := load_keys(path)).encode())
    assert (keys := load_keys(path)) == old
    assert not keys.override
    assert not is_edited(keys)


def test_deleting_the_curves_of_0_2_gives_the_mouth_back_to_the_track(game):
    document = json.loads((path := game / "lines/Kael/curves.keys.json").read_text())
    del document["curves"]
    path.write_text(json.dumps(document))
    assert not (keys := load_keys(path)).override
    assert keys.curves == load_rig(load_project(game), "vrm").curves(keys.track)
