"""Each baked take carries a hash of its own samples, by which a later bake knows that it may replace the file."""

import hashlib
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from xeno_voice.audio_files import open_sound

_MARK = "xeno-voice take "


def to_pcm(samples: NDArray[np.float64]) -> NDArray[np.int16]:
    scaled = samples * 32768
    return np.clip(np.rint(scaled, out=scaled), -32768, 32767, out=scaled).astype(np.int16)


def mark(samples: NDArray[np.float64]) -> str:
    return _MARK + hashlib.sha256(to_pcm(samples).tobytes()).hexdigest()[:16]


def is_untouched_take(path: Path) -> bool:
    """Whether a bake wrote this file, and its sound has not been changed since."""
    try:
        with open_sound(path) as sound:
            return str(sound.comment).startswith(_MARK) and str(sound.comment) == mark(sound.read(sound.frames))
    except (soundfile.SoundFileError, OSError):
        return False
