"""Recordings that are worked on a block at a time."""

import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from recordings import RATE, assert_on_level, bake_one, noise, phrase, save
from xeno_pipeline.takes.audio.decode import decode
from xeno_pipeline.takes.audio.sound import BLOCK, by_blocks, moving_mean
from xeno_voice.project.takes import Take
from xeno_voice.sound.clips import FULL_SCALE, Clips


def speech(blocks):
    return np.resize(phrase("map"), round(blocks * BLOCK))


@settings(max_examples=10)
@given(st.integers(BLOCK - 1, 3 * BLOCK), st.integers(1, BLOCK))
def test_blocks_give_what_the_whole_would(length, window):
    values = np.random.default_rng(length).normal(size=length)
    assert np.allclose(by_blocks(lambda block: moving_mean(block, window), values, window), moving_mean(values, window))


def test_a_plosive_on_a_blocks_edge_is_limited(tmp_path):
    samples = 0.1 * speech(1.1)
    for at in range(BLOCK - 6000, BLOCK + 1000, 700):
        samples[at : at + 32] += 0.8 * np.hanning(32)
    result, _ = bake_one(tmp_path, samples)
    assert result.report["limiting"] > 6
    assert_on_level(result.job.take)


def test_a_poly_wav_is_never_in_memory_whole(tmp_path):
    channels = noise(8 * 8 * BLOCK / RATE, -70).reshape(-1, 8)
    channels[:, 5] += (voice := speech(8))
    save(tmp_path / "poly.wav", channels)
    tracemalloc.start()
    mono = decode(tmp_path / "poly.wav").sound.samples
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.abs(mono - voice).max() < 0.01
    assert most < 0.6 * channels.nbytes


@pytest.mark.parametrize("reader", ["bake", "play"])
def test_a_small_mp3_has_no_gap_where_two_pieces_meet(tmp_path, reader):
    loud = soxr.resample(0.5 * speech(0.8), RATE, 48_000)
    path = save(tmp_path / "a.mp3", loud, rate=48_000, bitrate_mode="VARIABLE", compression_level=0.9)
    whole = soundfile.read(path)[0]
    if reader == "bake":
        samples = decode(path).sound.samples
    else:
        clip, finish = Clips(48_000).begin(Take(tmp_path, "a.mp3"))
        finish()
        samples = clip / FULL_SCALE
    assert np.abs(samples - whole)[100:-100].max() < 0.002
