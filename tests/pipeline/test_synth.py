"""Scratch voices, with a real Piper voice, and the recording script."""

import csv
import json
import os

import numpy as np
import pytest
import soundfile

from projects import row, run, write_project
from recordings import RATE, assert_on_level, phrase, save, vowel
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.synth.delivery import Delivery, delivery_for
from xeno_pipeline.takes.synth.piper_voice import respell
from xeno_voice import load_project

VOICES = '[Kael]\nmodel = "en_US-john-medium"\npitch = 2'


def game(root, *rows):
    write_project(root, {"Kael": list(rows)})
    (root / "lines/voices.toml").write_text(VOICES)
    return root


def reword(root, old, new):
    table = root / "lines/Kael.csv"
    table.write_text(table.read_text().replace(old, new))


def playing(root):
    return {line.name: [take.path.name for take in line.playable] for line in load_project(root).lines}


def pickups(root):
    return {cue["name"]: cue["pickup"] for cue in json.loads(run("script", "--pickups", "--json", cwd=root).stdout)}


def test_scratch_takes_stand_in_until_a_row_is_recorded(tmp_path):
    pytest.importorskip("piper")
    game(
        tmp_path, row("go", "Art", 0, Subtitle="Go on!"), row("ngh", "Hurt", 0, Subtitle="Ngh!"), row("real", "Art", 1)
    )
    folder = tmp_path / "lines/Kael"
    real = (folder / "real_1.wav").read_bytes()
    assert "Voiced 4 takes" in run("synth", cwd=tmp_path).stdout
    assert playing(tmp_path) == {
        "go": ["go_1.ogg", "go_2.ogg"],
        "ngh": ["ngh_1.ogg", "ngh_2.ogg"],
        "real": ["real_1.wav"],
    }
    assert soundfile.info(folder / "ngh_1.ogg").duration < 0.5
    assert_on_level(folder / "go_1.ogg")

    reword(tmp_path, "Go on!", "Go!")
    assert "Voiced 2 takes into lines/, 2 unchanged" in run("synth", cwd=tmp_path).stdout
    assert [word for _, _, word in load_project(tmp_path).lines[0].takes[0].keys.notes["words"]] == ["Go"]

    save(tmp_path / "recordings/Kael/go_1.wav", phrase("go"))
    save(folder / "ngh_2.wav", vowel(0.3))
    assert playing(tmp_path)["ngh"] == ["ngh_2.wav"]
    assert run("bake", cwd=tmp_path).returncode == 0
    reword(tmp_path, "Go!", "Go now!")
    assert "Voiced 0 takes" in run("synth", cwd=tmp_path).stdout
    assert playing(tmp_path) == {"go": ["go_1.wav"], "ngh": ["ngh_2.wav"], "real": ["real_1.wav"]}
    assert (folder / "real_1.wav").read_bytes() == real


def test_with_no_network_synth_says_what_to_fetch(tmp_path):
    pytest.importorskip("piper")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    done = run("synth", cwd=game(tmp_path, row("go", "Art", 0)), env=offline)
    assert (done.returncode, "en/en_US/john/medium/en_US-john-medium.onnx" in done.stderr) == (2, True)
    assert not (tmp_path / "lines/Kael").exists()


def test_a_name_cannot_put_a_take_outside_its_folder(tmp_path):
    done = run("synth", cwd=game(tmp_path, row("../../x", "Art", 0)))
    assert (done.returncode, "row 2: its name cannot be a file name" in done.stderr) == (1, True)


def test_pitch_and_formants_move_apart_and_a_whisper_has_no_pitch():
    pytest.importorskip("librosa")
    from xeno_pipeline.takes.synth.shaping import shape

    def measure(**given):
        delivery = given.pop("delivery", Delivery())
        samples = shape(Sound(vowel(1, (800, 2000, 3200), 100), RATE), delivery, **given).samples
        power = np.abs(np.fft.rfft(samples[2000:10_000], 2 * RATE)) ** 2
        likeness = np.fft.irfft(power)[:400]
        period = 70 + likeness[70:].argmax()
        return (
            RATE / period,
            np.average(np.arange(500, 1300, 0.5), weights=power[1000:2600]),
            likeness[period] / likeness[0],
        )

    assert measure(pitch=4, formant=0)[:2] == pytest.approx((126, 800), rel=0.04)
    assert measure(pitch=0, formant=3)[:2] == pytest.approx((100, 951), rel=0.04)
    assert measure(pitch=0, formant=0, delivery=delivery_for("[whispers]", 0))[2] < 0.4


def test_directions_shape_the_delivery_and_takes_differ():
    plain, second = delivery_for("[wistful]", 0), delivery_for("", 1)
    assert delivery_for("[Shouts]", 0).brightness > plain.brightness > delivery_for("pained", 0).brightness
    assert second.pitch - plain.pitch >= 1
    assert second.pace / plain.pace > 1.05


def test_piper_is_given_cries_and_own_pronunciations_as_sounds():
    assert respell("Ngh, Kael! Lv. 9", {"kael": "K AY L"}, is_english=True) == "[[ˈʌ]], [[kˈaɪl]]! level 9"


def test_pickups_are_the_unrecorded_the_rejected_and_the_reworded(tmp_path):
    game(tmp_path, *(row(name, "Art", 0, Subtitle=f"{name.title()}!") for name in ("go", "fire", "push", "wait")))
    for name in ("go", "fire", "push"):
        save(tmp_path / f"recordings/Kael/{name}.wav", phrase(name))
    run("bake", cwd=tmp_path)
    (tmp_path / "lines/Kael/fire.rejected").touch()
    reword(tmp_path, "Push!", "Pull!")
    reword(tmp_path, "Go!", "GO.")
    run("bake", cwd=tmp_path)
    assert pickups(tmp_path) == {"fire": "rejected", "push": "reworded; was: Push!", "wait": "not recorded"}
    assert not playing(tmp_path)["fire"]
    for name in ("fire", "push"):
        save(tmp_path / f"recordings/Kael/{name}.wav", 0.5 * phrase(name))
    run("bake", cwd=tmp_path)
    assert list(pickups(tmp_path)) == ["wait"]


def test_the_script_gives_an_actor_the_line_before(tmp_path):
    assert run("script", "mira", "-o", "mira.csv", cwd=tmp_path).returncode == 0
    with (tmp_path / "mira.csv").open(encoding="utf-8-sig", newline="") as file:
        cue = next(cue for cue in csv.DictReader(file) if cue["Files"] == "answer_kael_1.wav | answer_kael_2.wav")
    assert "To Kael. After: “Mira, did you eat" in cue["Context"]
    assert run("script", "kael", "-o", "mira.csv", cwd=tmp_path).returncode == 2
