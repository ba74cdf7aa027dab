"""Mouth curves, judged as an animator would."""

from itertools import pairwise

import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from recordings import RATE, WORDS, at_loudness, bake_one, noise, opening, phrase, silence, vowel
from xeno_pipeline.takes.audio.effects import with_effects
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.lips.thin import thin
from xeno_pipeline.takes.lips.visemes import visemes
from xeno_pipeline.takes.speech.odds import INDEX, ONLY
from xeno_voice.project.keys import SHAPES, VISEMES, sample
from xeno_voice.project.track import VOWELS

AH, EE, OO, OH = (800, 1250, 2700), (290, 2300, 3000), (320, 750, 2400), (480, 880, 2500)


def strongest(keys, start, end):
    return max(SHAPES, key=lambda shape: sum(keys.weights(time)[shape] for time in np.arange(start, end, 0.01)))


def closures(keys):
    shut = opening(keys, keys.trim_start) <= 0.05
    return np.count_nonzero(np.diff(shut.astype(int)) == -1)


def hum(seconds, pitch):
    """A nasal murmur: one low resonance, and little above it."""
    nose = signal.lfilter(*signal.butter(2, 330, fs=RATE), vowel(seconds, (260, 1100, 2200), pitch, wobble=0.01))
    return 0.3 * nose / np.abs(nose).max()


def odds_of(*phones):
    """From (phone, frames) pairs."""
    frames = [INDEX[name] for name, length in phones for _ in range(length)]
    return ONLY[frames]


@pytest.mark.parametrize("words", [WORDS["map"], None])
@pytest.mark.parametrize("semitones", [0, 4])
def test_keys_keep_their_format_and_the_lips_meet_for_p_b_and_m(tmp_path, words, semitones):
    result, keys = bake_one(tmp_path, soxr.resample(phrase("map"), RATE * 2 ** (semitones / 12), RATE), words=words)
    assert result.report["keyed_by"] == ("words" if words else "sound")
    assert 5 <= closures(keys) <= 8  # m, b, m, p b, m; and perhaps a v or f
    assert opening(keys).max() <= 1
    assert not sum(keys.weights(0).values()) + sum(keys.weights(keys.duration).values())
    assert {name for _, name in keys.visemes} <= set(VISEMES)
    for timed in (keys.visemes, *keys.curves.values()):
        assert all(0 <= a[0] < b[0] <= keys.duration for a, b in pairwise(timed))


def test_vowels_have_their_shapes_and_rounding_starts_early(tmp_path):
    _, keys = bake_one(tmp_path, phrase("sword"), words=WORDS["sword"])
    spans = {word: (start, end) for start, end, word in keys.notes["words"]}
    assert [strongest(keys, *spans[word]) for word in ("Keep", "sword", "up")] == ["ih", "oh", "aa"]
    rounds = next(time for time, name in keys.visemes if name == "oh" and time > spans["sword"][0])
    assert keys.weights(rounds - 0.04)["oh"] > 0.03


@pytest.mark.parametrize(("name", "seen"), [("go", ["oh", "ou"]), ("fire", ["aa", "ih"])])
def test_a_diphthong_is_seen_as_two_vowels(tmp_path, name, seen):
    _, keys = bake_one(tmp_path, phrase(name), words=WORDS[name])
    assert [name for _, name in keys.visemes if name in VOWELS][:2] == seen


@pytest.mark.parametrize("name", ["map", "sword"])
def test_no_viseme_flickers(tmp_path, name):
    _, keys = bake_one(tmp_path, phrase(name))
    assert np.diff([time for time, _ in keys.visemes[1:]]).min() > 0.015


def test_the_lips_part_for_the_burst_of_a_p():
    level = np.array([0.0] * 10 + [-40] * 6 + [-15] * 4 + [0] * 10)
    names = visemes(odds_of(("AA", 10), ("P", 10), ("UW", 10)), level)
    assert names.tolist() == ["aa"] * 10 + ["PP"] * 6 + ["ou"] * 13 + ["sil"]


def test_the_lips_do_not_stay_shut_into_the_vowels_beside_an_m():
    names = visemes(odds_of(("AA", 10), ("M", 6), ("AA", 10)), np.zeros(26))
    assert np.flatnonzero(names == "PP").tolist() == [11, 12, 13, 14]


def test_a_sound_that_may_be_any_vowel_is_not_taken_for_a_breath():
    odds = odds_of(*[(phone, 1) for phone in ("AE", "AH", "IH", "UH", "AO", *["HH"] * 4)]).mean(axis=0)
    assert set(visemes(np.tile(odds, (20, 1)), np.zeros(20))[:-1]) <= set(VOWELS)


@pytest.mark.parametrize(("less", "more", "seen"), [("AA", "AE", "aa"), ("AA", "AO", "aa"), ("OW", "AA", "oh")])
def test_a_vowel_in_doubt_is_shown_open_or_round(less, more, seen):
    odds = odds_of((less, 9), (more, 11)).mean(axis=0)
    assert set(visemes(np.tile(odds, (20, 1)), np.zeros(20))[:-1]) == {seen}


def test_the_hush_of_a_stop_is_not_a_pause(tmp_path):
    _, keys = bake_one(tmp_path, phrase("fire"), silence(0.07), phrase("take_two"))
    assert "sil" not in [name for _, name in keys.visemes[1:-1]]


@pytest.mark.parametrize("words", ["Ba-ba-ba, go", None])
def test_the_mouth_rests_in_a_pause(tmp_path, words):
    _, keys = bake_one(tmp_path, phrase("bababa"), noise(0.8, -60), phrase("go"), words=words)
    pause = len(phrase("bababa")) / RATE
    assert not opening(keys, pause + 0.1, pause + 0.7).any()
    assert min(opening(keys, 0, pause).max(), opening(keys, pause + 0.8).max()) > 0.4


@pytest.mark.parametrize("words", ["Push!", None])
def test_the_lead_in_does_not_change_the_keys(tmp_path, words):
    long, short = (
        bake_one(tmp_path / str(lead), silence(lead), phrase("push"), silence(0.3), words=words)[1]
        for lead in (0.5, 0.02)
    )
    assert np.abs(opening(long, 0.56, 0.9)[:33] - opening(short, 0.08, 0.42)[:33]).max() < 0.1
    assert [name for _, name in long.visemes if name != "sil"] == [name for _, name in short.visemes if name != "sil"]
    for keys, lead in ((long, 0.5), (short, 0.02)):  # the lips are together before the p, and apart for its breath
        assert opening(keys, lead - 0.015, lead).max() < 0.05 < opening(keys, lead + 0.04, lead + 0.06).min()


def test_words_that_are_not_in_the_script_are_flagged_and_mouthed(tmp_path):
    result, keys = bake_one(tmp_path, phrase("take_two"), silence(0.4), phrase("fire"), words="Fire!")
    slate = len(phrase("take_two")) / RATE
    assert "off_script" in result.flags
    assert min(opening(keys, 0, slate).max(), opening(keys, slate + 0.4).max()) > 0.4


def test_a_slate_does_not_drag_the_words_out_of_place(tmp_path):
    _, keys = bake_one(tmp_path, phrase("take_two"), silence(0.4), phrase("sword"), words=WORDS["sword"])
    assert [text for _, _, text in keys.notes["words"]] == WORDS["sword"].rstrip(".").split()
    assert keys.notes["words"][0][0] == pytest.approx(len(phrase("take_two")) / RATE + 0.4, abs=0.05)


@pytest.mark.parametrize("words", [WORDS["map"], "Keep", "Keep your sword up and stay behind me " * 9])
def test_the_wrong_script_is_flagged(tmp_path, words):
    assert "off_script" in bake_one(tmp_path, phrase("sword"), words=words)[0].flags


@pytest.mark.parametrize(
    ("words", "wrong"),
    [
        ("Keep your sword up and quickly stay behind me", "quickly"),  # not said, so it takes almost no time
        ("Keep your you fool and stay behind me", "you"),
        ("Keep your and stay behind me", ""),
    ],
)
def test_a_line_that_is_partly_wrong_is_flagged_and_its_other_words_are_placed(tmp_path, words, wrong):
    result, keys = bake_one(tmp_path, phrase("sword"), words=words)
    placed = [text for _, _, text in keys.notes["words"]]
    assert "off_script" in result.flags
    assert placed[-2:] == ["behind", "me"]
    assert wrong not in placed
    assert "oh" in [name for time, name in keys.visemes if 0.5 < time < 0.75]  # of "sword"


def test_a_vowel_is_shaped_as_it_was_said_and_not_as_it_is_written(tmp_path):
    result, keys = bake_one(tmp_path, phrase("sword"), words="Kep your sword up and stay behind me")
    assert result.report["keyed_by"] == "words"
    assert strongest(keys, 0.06, 0.13) == "ih"


@pytest.mark.parametrize("word", ["sworrd", "Сворд"])
def test_one_unknown_word_does_not_cost_the_line(tmp_path, word):
    result, keys = bake_one(
        tmp_path, phrase("sword"), words=f"[shouts] “Keep your {word} up, *sighs* and stay behind me…”"
    )
    assert "off_script" not in result.flags
    assert [text for _, _, text in keys.notes["words"]][-3:] == ["stay", "behind", "me"]


@pytest.mark.parametrize("words", [WORDS["sword"], None])
def test_a_soft_ending_is_mouthed(tmp_path, words):
    voice = phrase("sword")
    _, keys = bake_one(tmp_path, voice * 10 ** (np.linspace(0, -30, len(voice)) / 20), silence(0.3), words=words)
    assert opening(keys, len(voice) / RATE - 0.25).max() > 0.25


@pytest.mark.parametrize(("formants", "shapes"), [(AH, ["aa"]), (EE, ["ih", "ee"]), (OO, ["ou", "oh"])])
@pytest.mark.parametrize(("seconds", "pitch"), [(0.15, 120), (2.5, 130), (2.5, 380)])
def test_a_cry_is_held_open_on_a_vowel_that_fits(tmp_path, formants, shapes, seconds, pitch):
    _, keys = bake_one(tmp_path, vowel(seconds, formants, pitch, wobble=0.04))
    held = opening(keys, 0.06, seconds - 0.06)
    assert strongest(keys, 0, seconds) in shapes
    assert held.min() > 0.35
    assert seconds < 1 or np.ptp(held) < 0.15


def test_a_scream_that_is_spelt_otherwise_is_not_flagged(tmp_path):
    result, keys = bake_one(tmp_path, vowel(1.5, pitch=350, wobble=0.05), words="Hyaaaargh!")
    assert "off_script" not in result.flags
    assert opening(keys, 0.3, 1.2).min() > 0.5


def test_a_laugh_pulses_without_shutting(tmp_path):
    _, keys = bake_one(
        tmp_path, *[np.concatenate([vowel(0.11, pitch=260 - 15 * i), noise(0.09, -45, i)]) for i in range(6)]
    )
    laugh = opening(keys, 0.08, 1.05)
    assert laugh.min() > 0.2
    assert len(signal.find_peaks(laugh, prominence=0.15)[0]) >= 4


def test_three_pulses_of_a_spoken_vowel_are_a_laugh(tmp_path):
    pulse = phrase("fire")[round(0.16 * RATE) :][:1440] * np.sqrt(np.hanning(1440))
    falling = [soxr.resample(pulse, RATE * speed, RATE) for speed in (1.1, 1.03, 0.95)]
    _, keys = bake_one(tmp_path, *[piece for each in falling for piece in (each, silence(0.07))])
    assert [name for _, name in keys.visemes] == ["aa", "kk", "aa", "kk", "aa", "sil"]  # kk is also the viseme of h


def test_syllables_as_quick_as_a_laugh_keep_their_closures(tmp_path):
    _, keys = bake_one(tmp_path, phrase("bababa"))
    assert [name for time, name in keys.visemes if time > 0.15].count("PP") == 2


@pytest.mark.parametrize("words", ["Hmmm.", None])
@pytest.mark.parametrize(("seconds", "pitch"), [(0.9, 110), (0.9, 220), (0.18, 220)])
def test_a_hum_keeps_the_lips_shut(tmp_path, words, seconds, pitch):
    result, keys = bake_one(tmp_path, hum(seconds, pitch), words=words)
    assert opening(keys).max() < 0.1
    assert "off_script" not in result.flags


@pytest.mark.parametrize("pitch", [130, 300])
def test_a_long_no_is_round_without_words(tmp_path, pitch):
    _, keys = bake_one(tmp_path, hum(0.1, pitch), vowel(1.5, OH, pitch, wobble=0.02))
    assert strongest(keys, 0.2, 1.5) in ("oh", "ou")
    assert opening(keys, 0.25, 1.5).min() > 0.35


def test_a_drawn_out_diphthong_glides_only_at_its_end(tmp_path):
    _, keys = bake_one(tmp_path, hum(0.1, 130), vowel(2, OH, 130, wobble=0.02), words="No!")
    assert strongest(keys, 1.7, 1.85) == "oh"


@pytest.mark.parametrize("name", ["map", "sword"])
def test_an_echo_that_repeats_ever_duller_is_not_mouthed(tmp_path, name):
    repeat = voice = phrase(name)
    delay, end = round(0.35 * RATE), len(voice) / RATE
    sound = np.pad(voice, (0, 4 * delay))
    for start in range(delay, 5 * delay, delay):
        repeat = 0.45 * signal.lfilter(*signal.butter(1, 3000, fs=RATE), repeat)
        sound[start : start + len(voice)] += repeat
    _, keys = bake_one(tmp_path, 0.5 * sound)
    assert opening(keys, 0, end).max() > 0.5
    assert opening(keys, end + 0.15).max() < 0.1


@pytest.mark.parametrize(("speed", "effects", "least"), [(0.36, "", 0.6), (0.8, "pitch=-12", 0.75)])
def test_a_monster_has_the_visemes_of_the_voice_that_it_was_made_from(tmp_path, speed, effects, least):
    def seen(folder, sound):
        _, keys = bake_one(tmp_path / folder, sound.samples)
        times, names = zip(*keys.visemes, strict=True)
        moments = np.linspace(0, sound.duration, 200) - keys.trim_start
        return np.take(names, np.searchsorted(times[1:], moments, "right"))

    alike = []
    for name in ("map", "sword"):
        slowed = Sound(soxr.resample(phrase(name), RATE * speed, RATE), RATE)
        monster = with_effects(slowed, effects) if effects else slowed
        alike += list(seen(f"{name} monster", monster) == seen(name, Sound(phrase(name), RATE)))
    assert np.mean(alike) > least


@pytest.mark.parametrize(("seconds", "sharpness"), [(0.3, 2), (0.6, 0)])
def test_even_a_hiss_opens_the_mouth(tmp_path, seconds, sharpness):
    _, keys = bake_one(tmp_path, silence(0.2), np.diff(noise(seconds, -25), sharpness), silence(0.2))
    assert opening(keys, 0.3, 0.1 + seconds).min() >= 0.25


def test_a_shout_opens_wider_than_a_murmur(tmp_path):
    shout = at_loudness(phrase("fire"), -14)
    murmur = at_loudness(signal.lfilter([1], [1, -0.9], shout), -34)
    wide, narrow = (
        opening(bake_one(tmp_path / name, sound, words="Fire!")[1]).max()
        for name, sound in [("a", shout), ("b", murmur)]
    )
    assert wide > 1.15 * narrow > 0.4


def test_a_soft_word_opens_less_than_a_loud_one_in_the_same_take(tmp_path):
    _, keys = bake_one(tmp_path, phrase("fire"), silence(0.3), 0.1 * phrase("fire"), words="Fire! Fire!")
    middle = len(phrase("fire")) / RATE + 0.15
    assert opening(keys, 0, middle).max() > 1.1 * opening(keys, middle).max() > 0.5


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(20, 400), st.sampled_from([1, 30]))
def test_thinning_keeps_its_budget_and_smooth_motion_is_unchanged(seed, frames, smoothness):
    rough = np.random.default_rng(seed).random((frames, 5))
    weights = signal.convolve(rough, np.hanning(smoothness + 2)[:, None], "same") * np.hanning(frames)[:, None]
    weights /= weights.sum(axis=1).max()
    curves = thin(weights.copy())
    thinned = np.array([[sample(curves[shape], frame / 100) for shape in SHAPES] for frame in range(frames)])
    assert thinned.sum(axis=1).max() <= 1 + 1e-9
    assert smoothness == 1 or np.abs(thinned - weights).max() < 0.04
    for curve in curves.values():
        assert len(curve) <= frames / 4
        assert all(last[0] - first[0] > 0.999 for first, last in zip(curve, curve[25:], strict=False))
