"""Hashes of a sound's samples, which a change of tags or markers leaves alone."""

from pathlib import Path

import numpy as np
import soundfile

from xeno_pipeline.takes.audio.encode import to_pcm
from xeno_pipeline.takes.audio.sound import Floats, Sound
from xeno_voice.audio.files import open_sound
from xeno_voice.files.digests import digest


def digest_sound(sound: Sound) -> str:
    """Of a recording."""
    return digest(sound.samples.astype(np.float32, copy=False).data)


def digest_samples(samples: Floats) -> str:
    """Of a take."""
    return digest(to_pcm(samples).data)[:16]


def digest_samples_in(take: Path) -> str:
    """Empty for a form that no bake writes."""
    try:
        with open_sound(take) as sound:
            if sound.channels != 1 or sound.frames >= 2**27:
                return ""
            return digest_samples(sound.read(sound.frames, "float32"))
    except soundfile.SoundFileError:
        return ""
