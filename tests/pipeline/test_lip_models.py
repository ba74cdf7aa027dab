"""The two lip models, and changing from one to the other."""

import json
import os
import shutil

import numpy as np
import pytest

from projects import row, run, write_project
from recordings import RATE, WORDS, bake, bake_one, opening, phrase, save, silence
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.speech import whisper
from xeno_pipeline.takes.speech.model import load_model
from xeno_pipeline.takes.speech.shipped import shipped
from xeno_pipeline.takes.speech.weights import read_weights
from xeno_voice.project.keys import load_keys


@pytest.fixture(scope="module")
def tiny():
    """whisper-tiny's folder in the hub's cache."""
    hub = __import__("huggingface_hub") if os.environ.get("CI") else pytest.importorskip("huggingface_hub")
    return os.path.dirname(hub.hf_hub_download(whisper.REPOSITORY, whisper.FILE, revision=whisper.REVISION))  # noqa: PTH120


def test_what_ships_is_small_and_holds_nothing_of_whispers():
    assert max(shipped(size).stat().st_size for size in ("small", "large")) <= 5_000_000
    ours = [name for name in read_weights(shipped("large")) if not name.startswith("head.")]
    assert {name.rpartition(".")[2] for name in ours} == {"up", "down", "shift"}


@pytest.mark.parametrize("size", ["small", "large"])
def test_a_long_take_is_heard_as_its_lines_are(size, request):
    model = load_model(size, request.getfixturevalue("tiny") if size == "large" else "")
    line = np.concatenate([phrase("map"), silence(1)])[: 3 * RATE]
    alone = model.listen(Sound(line, RATE)).odds[:300]
    odds = model.listen(Sound(np.tile(line, 6), RATE)).odds[:1800].reshape(6, 300, -1)
    assert np.allclose(odds.sum(axis=2), 1, atol=1e-3)
    assert (odds.argmax(axis=2) == alone.argmax(axis=1)).mean(axis=1).min() > 0.8


def test_a_change_of_model_keys_again_and_keeps_corrections(tmp_path, tiny):
    for name in ("map", "sword"):
        save(tmp_path / f"raw/{name}.wav", phrase(name), words=WORDS[name])
    bake(tmp_path / "raw", tmp_path / "out")
    plain, edited = tmp_path / "out/map.keys.json", tmp_path / "out/sword.keys.json"
    before, keys = load_keys(plain), json.loads(edited.read_text())
    keys["curves"]["oh"] = [[0.1, 0], [0.2, 0.77], [0.3, 0]]
    edited.write_text(json.dumps(keys))

    results = bake(tmp_path / "raw", tmp_path / "out", lip_model="large")
    assert [results[name].report["keyed_by"] for name in ("map", "sword")] == ["words", "hand"]
    after = load_keys(plain)
    assert [each.notes["made"]["model"].partition("-")[0] for each in (before, after)] == ["small", "large"]
    assert 0 < np.abs(opening(after) - opening(before)).mean() < 0.1
    assert json.loads(edited.read_text())["curves"] == keys["curves"]
    again = bake(tmp_path / "raw", tmp_path / "out", lip_model="large", whisper_folder=tiny)
    assert {result.status for result in again.values()} == {"unchanged"}


def test_a_project_reads_whisper_from_its_own_folder_with_no_network(tmp_path, tiny):
    write_project(tmp_path, {"Kael": [row("fire", "Art", 0, Subtitle="Fire!")]})
    with (tmp_path / "rules/config.toml").open("a") as config:
        config.write('\nlip_model = "large"\nwhisper_folder = "tiny"\n')
    shutil.copytree(tiny, tmp_path / "tiny")
    save(tmp_path / "recordings/Kael/fire.wav", phrase("fire"))
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "none")}
    assert run("bake", cwd=tmp_path / "lines", env=offline).returncode == 0
    assert load_keys(tmp_path / "lines/Kael/fire.keys.json").notes["made"]["model"].startswith("large")


@pytest.mark.parametrize("fault", ["offline", "no file", "cut short", "another model"])
def test_without_whisper_the_large_model_says_so_and_bakes_nothing(tmp_path, tiny, fault):
    from safetensors.numpy import save_file

    save(tmp_path / "raw/a.wav", phrase("fire"))
    if fault in ("cut short", "another model"):
        save_file({"model.encoder.conv1.weight": np.zeros((384, 80, 3), np.float32)}, path := tmp_path / whisper.FILE)
        path.write_bytes(path.read_bytes()[: 999 if fault == "cut short" else None])
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "none")}
    folder = [] if fault == "offline" else ["--whisper", "."]
    done = run("bake", "raw", "-o", "out", "--model", "large", *folder, cwd=tmp_path, env=offline)
    assert (done.returncode, "whisper-tiny" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert not (tmp_path / "out").exists()


def test_a_monologue_keeps_its_place_through_an_ad_lib(tmp_path):
    pieces = [piece for name in ["map", "sword"] * 8 for piece in (phrase(name), silence(0.2))]
    pieces.insert(10, phrase("take_two"))
    result, keys = bake_one(tmp_path, *pieces, words=f"{WORDS['map']} {WORDS['sword']} " * 8)
    assert (result.report["keyed_by"], len(keys.notes["words"])) == ("words and sound", 18 * 8)
    assert keys.notes["words"][-1][1] == pytest.approx(keys.duration, abs=0.25)
