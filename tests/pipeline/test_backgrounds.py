"""Sound that is not the line: noise, breaths, slates, music, rooms and effects."""

import numpy as np
import pytest
import soxr
from scipy import signal

from recordings import RATE, WORDS, bake_one, noise, opening, phrase, silence, vowel

WORDINGS = [WORDS["map"], None]


def under(voice, other, db):
    return other * voice.std() / other.std() * 10 ** (-db / 20)


def breath(seconds):
    air = signal.lfilter(*signal.butter(2, [500, 3000], "band", fs=RATE), noise(seconds, 0))
    return air * np.hanning(len(air))


def chords(seconds):
    times = np.arange(round(seconds * RATE)) / RATE
    roots = 196 * 2 ** (np.array([0, 5, 7, 2])[times.astype(int) % 4] / 12)
    return sum(np.sin(2 * np.pi * roots * note * k * times) / k for note in (1, 1.26, 1.5) for k in range(1, 5))


def hall(seconds):
    """Its response, which falls by 60 dB in this time."""
    response = noise(seconds, 0) * np.logspace(0, -3, round(seconds * RATE))
    response *= 0.6 / np.linalg.norm(response)
    response[0] = 1
    return response


def closures(keys, end):
    return np.count_nonzero(np.diff((opening(keys, 0.05, end) <= 0.1).astype(int)) == -1)


@pytest.mark.parametrize("words", WORDINGS)
def test_steady_noise_round_a_line_is_trimmed(tmp_path, words):
    voice = phrase("map")
    sound = np.concatenate([silence(3), voice, silence(3)])
    _, keys = bake_one(tmp_path, sound + under(voice, noise(len(sound) / RATE, 0), 18), words=words)
    assert 2.8 < keys.trim_start < 3.01
    assert -0.03 < keys.trim_start + keys.duration - 3 - len(voice) / RATE < 0.3


def test_a_soft_first_sound_that_noise_covers_is_kept(tmp_path):
    voice = phrase("fire")
    sound = np.concatenate([silence(2), voice, silence(2)])
    _, keys = bake_one(tmp_path, sound + under(voice, noise(len(sound) / RATE, 0), 15), lead_margin=0.0)
    assert 1.8 < keys.trim_start < 2.01


def test_the_tail_of_a_hall_is_not_taken_for_a_background(tmp_path):
    _, keys = bake_one(tmp_path, 0.5 * signal.fftconvolve(phrase("fire"), hall(4)))
    assert keys.duration > len(phrase("fire")) / RATE + 1.5


def test_a_brief_rustle_on_either_side_is_kept(tmp_path):
    rustle = under(phrase("fire"), noise(0.3, 0), 22)
    _, keys = bake_one(tmp_path, rustle, phrase("fire"), rustle)
    assert keys.duration > len(phrase("fire")) / RATE + 0.58


def test_a_breath_that_runs_into_the_line_is_kept(tmp_path):
    _, keys = bake_one(tmp_path, under(phrase("map"), breath(0.35), 20), silence(0.1), phrase("map"))
    assert keys.trim_start < 0.1


@pytest.mark.parametrize("db", [20, 3])
def test_a_note_before_the_line_is_neither_trimmed_nor_a_late_start(tmp_path, db):
    note = signal.sawtooth(2 * np.pi * 200 * np.arange(round(0.4 * RATE)) / RATE)
    result, keys = bake_one(tmp_path, under(phrase("map"), note, db), silence(0.6), phrase("map"))
    assert keys.trim_start < 0.1
    assert "late_start" not in result.flags


def test_a_breath_before_the_line_is_trimmed_unless_the_script_asks_for_it(tmp_path):
    pieces = under(phrase("sword"), breath(0.35), 20), silence(0.35), phrase("sword")
    assert 0.6 < bake_one(tmp_path / "a", *pieces, words=WORDS["sword"])[1].trim_start < 0.71
    result, keys = bake_one(tmp_path / "b", *pieces, words=f"[gasps] {WORDS['sword']}")
    assert keys.trim_start < 0.1
    assert "late_start" not in result.flags


def test_a_loud_noise_before_the_line_is_kept_and_flagged(tmp_path):
    rumble = signal.lfilter([1], [1, -0.95], noise(0.3, 0)) * np.exp(-np.arange(round(0.3 * RATE)) / 1500)
    result, keys = bake_one(tmp_path, under(phrase("sword"), rumble, 3), silence(0.5), phrase("sword"))
    assert keys.trim_start < 0.1
    assert "late_start" in result.flags


def test_a_soft_grunt_on_either_side_is_kept(tmp_path):
    grunt = under(phrase("fire"), vowel(0.15), 20)
    _, keys = bake_one(tmp_path, grunt, silence(0.6), phrase("fire"), silence(0.9), grunt)
    assert keys.duration > 1.78 + len(phrase("fire")) / RATE


@pytest.mark.parametrize("line", ["fire", "go", "push"])
@pytest.mark.parametrize("pause", [0.15, 0.8])
def test_a_slate_is_flagged(tmp_path, line, pause):
    assert "off_script" in bake_one(tmp_path, phrase("take_two"), silence(pause), phrase(line), words=line)[0].flags


@pytest.mark.parametrize("words", [f"{WORDS['map']} {WORDS['sword']}", None])
def test_the_mouth_rests_through_music(tmp_path, words):
    sound, pause = np.concatenate([phrase("map"), silence(2), phrase("sword")]), len(phrase("map")) / RATE
    result, keys = bake_one(tmp_path, sound + under(phrase("map"), chords(len(sound) / RATE), 15), words=words)
    assert not opening(keys, pause + 0.2, pause + 1.85).any()
    assert "off_script" not in result.flags


@pytest.mark.parametrize("words", WORDINGS)
@pytest.mark.parametrize("room", ["hall", "echo"])
def test_a_room_leaves_the_closures_and_is_not_mouthed(tmp_path, words, room):
    end = len(phrase("map")) / RATE
    if room == "hall":
        response = hall(1.5)
    else:
        response = np.zeros(round(1.5 * RATE))
        response[[0, round(0.3 * RATE)]] = 1, 0.4
    result, keys = bake_one(tmp_path, 0.5 * signal.fftconvolve(phrase("map"), response), words=words)
    assert closures(keys, end) >= (4 if words else 3)
    assert opening(keys, end + 0.15).max() < 0.1
    assert "off_script" not in result.flags


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_voice_an_octave_away_is_keyed_by_its_words(tmp_path, speed):
    sound = soxr.resample(phrase("map"), RATE * speed, RATE)
    result, keys = bake_one(tmp_path, sound, words=WORDS["map"])
    assert result.report["keyed_by"] == "words"
    assert closures(keys, len(sound) / RATE) >= 4
