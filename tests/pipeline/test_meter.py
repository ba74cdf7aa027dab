"""The loudness meter, against the standard's own figures and against ffmpeg's and pyloudnorm's."""

import re
import subprocess

import numpy as np
import pytest
import soxr

from recordings import RATE, bake, lufs, phrase, save, silence, vowel
from xeno_pipeline.takes.audio.meter import loudness
from xeno_pipeline.takes.audio.sound import Sound


def ebur128(path):
    meter = "ebur128=metadata=1,ametadata=print:key=lavfi.r128.I"
    done = subprocess.run(["ffmpeg", "-nostdin", "-i", path, "-af", meter, "-f", "null", "-"], capture_output=True)
    return float(re.findall(rb"lavfi\.r128\.I=(\S+)", done.stderr)[-1])


def bark(seconds, rate):
    """Loud at first and dying away, so that each further block moves the reading."""
    samples = soxr.resample(vowel(seconds + 0.1), RATE, rate)[: round(seconds * rate)]
    return samples * 10 ** (-np.arange(len(samples)) / rate * 35 / 20)


@pytest.mark.parametrize("rate", [44_100, 48_000, 96_000])
@pytest.mark.parametrize("seconds", [0.1, 0.399, 0.4, 3])
def test_a_full_scale_tone_reads_as_the_standard_says(rate, seconds):
    tone = np.sin(2 * np.pi * 997 * np.arange(round(seconds * rate)) / rate)
    assert loudness(Sound(tone, rate)) == pytest.approx(-3.01, abs=0.02)


@pytest.mark.parametrize("seconds", [0.2, 0.46, 0.58, 2])
def test_the_meter_agrees_with_pyloudnorm_on_whole_blocks(seconds):
    samples = bark(seconds, 48_000)
    assert loudness(Sound(samples, 48_000)) == pytest.approx(lufs(samples, 48_000), abs=0.1)


def test_silence_has_no_loudness():
    assert loudness(Sound(silence(1), RATE)) == -np.inf


@pytest.mark.parametrize(
    ("seconds", "rate"),
    [(0.401, 48_000), (0.46, 22_050), (0.499, 44_100), (0.501, 16_000), (0.58, 32_000), (2, 96_000)],
)
def test_the_meter_agrees_with_ffmpeg(tmp_path, needs, seconds, rate):
    needs("ffmpeg")
    samples = bark(seconds, rate)
    path = save(tmp_path / "a.wav", samples, rate=rate, subtype="FLOAT")
    assert loudness(Sound(samples, rate)) == pytest.approx(ebur128(path), abs=0.1)


@pytest.mark.parametrize("form", ["wav", "ogg"])
def test_ffmpeg_finds_short_takes_on_level(tmp_path, needs, form):
    needs("ffmpeg")
    for seconds in (0.41, 0.47, 0.56):
        save(tmp_path / f"raw/{seconds}.wav", bark(seconds, RATE))
    save(tmp_path / "raw/speech.wav", phrase("sword"))
    for result in bake(tmp_path / "raw", tmp_path / "out", take_format=form).values():
        assert ebur128(result.job.take) == pytest.approx(-16, abs=0.25)
        assert ebur128(result.job.take) == pytest.approx(result.report["loudness"], abs=0.15)


@pytest.mark.parametrize("seconds", [6.3, 6.4, 6.5, 13])
def test_a_long_sound_has_no_seams_where_it_is_metered_in_pieces(seconds):
    times = np.arange(round(seconds * RATE)) / RATE
    rumble = np.sin(2 * np.pi * 21 * times) * np.minimum(times, 1)  # a cut in it would be far louder than it is
    assert loudness(Sound(rumble, RATE)) == pytest.approx(lufs(rumble, RATE), abs=0.1)
