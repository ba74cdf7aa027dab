"""Trim and level, on recordings as they arrive."""

import subprocess

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from projects import run
from recordings import RATE, assert_on_level, at_loudness, bake, bake_one, lufs, noise, phrase, save, silence, vowel
from xeno_pipeline.takes.audio.level import level
from xeno_pipeline.takes.audio.sound import Sound


@pytest.mark.parametrize("pieces", [[vowel(0.25)], [silence(0.4), vowel(0.2), silence(0.4)]], ids=["whole", "trimmed"])
def test_a_take_shorter_than_the_meters_block_is_on_level(tmp_path, pieces):
    result, keys = bake_one(tmp_path, *pieces)
    assert keys.duration < 0.4
    assert_on_level(result.job.take)


@pytest.mark.parametrize("seconds", [0.5, 1, 2.9])
@pytest.mark.parametrize("loudness", [-35, -12])
def test_any_length_at_any_loudness_is_on_level(tmp_path, seconds, loudness):
    samples = at_loudness(np.tile(phrase("map"), 2)[: round(seconds * RATE)], loudness)
    result = bake(save(tmp_path / "a.wav", samples, subtype="FLOAT"), tmp_path / "out")["a"]
    assert result.report["loudness_before"] == pytest.approx(loudness, abs=0.6)
    assert_on_level(result.job.take)


@pytest.mark.parametrize("form", ["wav", "flac", "ogg"])
def test_a_quiet_take_with_a_loud_plosive_is_limited(tmp_path, form):
    samples = at_loudness(phrase("sword"), -32)
    samples[8000:8032] += 0.9 * np.hanning(32)
    result, _ = bake_one(tmp_path, samples, take_format=form)
    assert result.report["limiting"] > 10
    assert_on_level(result.job.take)


@pytest.mark.parametrize("shift", [-0.8, 0.8])
def test_a_format_that_moves_the_loudness_is_allowed_for(shift):
    def as_written(sound):
        return Sound(sound.samples * 10 ** (shift / 20), sound.rate)

    take = level(Sound(vowel(0.3), RATE), target=-23, ceiling=-1, as_written=as_written)
    assert take.limiting == 0
    assert lufs(take.written.samples) == pytest.approx(-23, abs=0.2)


@settings(max_examples=15)
@given(st.floats(0.08, 1.5), st.floats(-28, -6), st.floats(0, 0.7), st.floats(0, 0.7))
def test_the_trim_is_tight_and_keeps_the_whole_voice(tmp_path_factory, seconds, db, before, after):
    pieces = noise(before, -95), vowel(seconds) * 10 ** (db / 20) * 2, noise(after, -95)
    result, keys = bake_one(tmp_path_factory.mktemp("trim"), *pieces)
    assert before - 0.04 <= keys.trim_start <= before + 0.003
    assert before + seconds - 0.003 <= keys.trim_start + keys.duration <= before + seconds + 0.1
    assert_on_level(result.job.take)


def test_silence_and_room_tone_are_refused_and_a_whisper_is_not(tmp_path):
    for name, samples in {"silence": silence(1), "room": noise(1, -65), "hiss": noise(1, -50)}.items():
        save(tmp_path / f"raw/{name}.wav", samples)
    save(tmp_path / "raw/whisper.wav", at_loudness(phrase("map"), -50))
    results = bake(tmp_path / "raw", tmp_path / "out")
    assert all("holds no voice" in results[name].cause for name in ("silence", "room", "hiss"))
    assert "quiet" in results["whisper"].flags
    assert_on_level(results["whisper"].job.take)


def test_every_channel_layout_gives_the_same_take(tmp_path):
    voice = phrase("sword")
    others = {"twin": voice, "dead": noise(len(voice) / RATE, -55), "flipped": -voice}
    save(tmp_path / "raw/mono.wav", voice)
    for name, other in others.items():
        save(tmp_path / f"raw/{name}.wav", np.column_stack([voice, other]))
    takes = [soundfile.read(result.job.take)[0] for result in bake(tmp_path / "raw", tmp_path / "out").values()]
    assert len(takes) == 4
    assert all(np.allclose(take, takes[0], atol=2e-4) for take in takes)


@pytest.mark.parametrize("size", [0.1, 0.99])
def test_a_click_does_not_hold_the_trim(tmp_path, size):
    _, keys = bake_one(tmp_path, noise(0.1, -70), size * np.sign(noise(0.005, 0)), noise(0.5, -70), 0.3 * phrase("go"))
    assert keys.trim_start == pytest.approx(0.585, abs=0.02)


def test_a_soft_ending_is_kept(tmp_path):
    voice = phrase("map")
    voice = voice * 10 ** (np.linspace(0, -28, len(voice)) / 20)
    _, keys = bake_one(tmp_path, voice, noise(0.5, -85))
    assert keys.duration > len(voice) / RATE - 0.1


def test_every_format_is_baked(tmp_path, needs):
    needs("ffmpeg")
    raw, voice = tmp_path / "raw", phrase("fire")
    kinds = [
        ("a.wav", 8000, "PCM_16"),
        ("b.WAV", 96_000, "PCM_24"),
        ("c.wav", 44_100, "PCM_32"),
        ("d.wav", 48_000, "FLOAT"),
    ]
    for name, rate, subtype in [*kinds, ("e.aiff", 22_050, None), ("f.flac", 32_000, None), ("g.ogg", 44_100, None)]:
        save(raw / name, soxr.resample(voice, RATE, rate), rate=rate, subtype=subtype)
    conversions = {"h.m4a": [], "i.aac": [], "j.opus": [], "k.wav": ["-f", "mp3"], "l.wav": ["-write_bext", "1"]}
    for name, options in conversions.items():
        subprocess.run(["ffmpeg", "-v", "error", "-i", raw / "d.wav", *options, raw / name], check=True)
    piped = subprocess.run(["ffmpeg", "-v", "error", "-i", raw / "d.wav", "-f", "wav", "-"], capture_output=True)
    (raw / "m.wav").write_bytes(piped.stdout)
    results = bake(raw, tmp_path / "out")
    assert {stem: result.cause for stem, result in results.items()} == dict.fromkeys("abcdefghijklm", "")
    for result in results.values():
        assert_on_level(result.job.take)


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg", "mp3"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", phrase("map"), phrase("sword"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "cut short" in bake(path, tmp_path / "out")["a"].cause
    assert not (tmp_path / "out").exists()


def test_a_recording_past_the_limit_is_refused_from_its_header(tmp_path):
    path = save(tmp_path / "a.flac", np.zeros(601 * 8000, np.int16), rate=8000)
    assert "limit of 10 minutes" in bake(path, tmp_path / "out")["a"].cause


def test_a_minute_of_speech_is_written_whole_as_ogg(tmp_path):
    result, _ = bake_one(tmp_path, vowel(1), noise(58, -30), vowel(1), take_format="ogg", sample_rate=48_000)
    assert len(soundfile.read(result.job.take)[0]) == pytest.approx(60 * 48_000, rel=0.001)


@pytest.mark.parametrize("rate", [16_000, 22_050, 48_000])
def test_a_hiss_at_the_top_of_the_band_stays_under_the_ceiling(tmp_path, rate):
    time = np.arange(rate) / rate
    hiss = np.sin(2 * np.pi * 0.48 * rate * time) * np.exp(-(((time - 0.5) / 0.003) ** 2))
    soundfile.write(tmp_path / "s.wav", 0.05 * np.sin(2 * np.pi * 200 * time) * np.hanning(rate) + 0.5 * hiss, rate)
    assert run("bake", "s.wav", "-o", "out", cwd=tmp_path).returncode == 0
    assert_on_level(tmp_path / "out/s.wav")
