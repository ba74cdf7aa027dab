"""Brows and nods fall on stressed syllables, and blinks in pauses."""

import numpy as np
import pytest

from projects import ROOT
from recordings import RATE, noise, vowel
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.bake.corrections import is_edited
from xeno_pipeline.takes.lips.gestures import blinks, pitch, stresses
from xeno_voice.project.keys import load_keys
from xeno_voice.project.track import Cue, Track


@pytest.mark.parametrize("hertz", [75, 110, 220, 440])
def test_pitch_is_within_a_semitone(hertz):
    samples = Sound(vowel(0.3, pitch=hertz), RATE).at_rate(8000).samples
    assert pitch(samples[800:1280]) == pytest.approx(hertz, rel=0.06)
    assert np.isnan(pitch(noise(0.03, -20)))


@pytest.mark.parametrize(("hertz", "gain"), [(170, 0.5), (120, 1.0)])
@pytest.mark.parametrize("stressed", [0, 3])
def test_the_higher_or_louder_syllable_is_stressed(hertz, gain, stressed):
    parts = [gain * vowel(0.25, pitch=hertz) if at == stressed else 0.5 * vowel(0.25, pitch=120) for at in range(5)]
    track = Track(1.25, [Cue(at / 4, "aa") for at in range(5)], [])
    assert [int(time * 4) for time, _ in stresses(track, Sound(np.concatenate(parts), RATE))] == [stressed]


def test_blinks_fall_in_some_pauses_and_always_the_same():
    track = Track(40.0, [Cue(float(at), "sil" if at % 2 else "aa") for at in range(40)], [])
    assert blinks(track) == blinks(track)
    assert 10 < len(blinks(track)) < 20
    assert all(int(time) % 2 for time in blinks(track))


def test_the_samples_takes_have_gestures_as_baked():
    takes = [load_keys(path) for path in sorted((ROOT / "lines").rglob("*.keys.json"))[::12]]
    assert sum(bool(keys.stresses) for keys in takes) > 0.9 * len(takes)
    assert sum(bool(keys.blinks) for keys in takes) > 0.2 * len(takes)
    assert not any(map(is_edited, takes))
