"""Opening audio files, and making WAVs."""

import io
import os
from pathlib import Path
from typing import Any

import soundfile
from numpy.typing import NDArray


class _Forward(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile otherwise seeks after every read, and an MP3 frame that is sought has lost the bits that it borrows."""

    def seekable(self) -> bool:
        return False


def open_sound(path: Path) -> soundfile.SoundFile:
    """To be read from start to end, with a count of frames for each read."""
    return _Forward(native_name(path))


def native_name(path: Path) -> str | bytes:
    """Bytes where names are bytes, since a name from an old archive may not be valid text."""
    return str(path) if os.name == "nt" else os.fsencode(path.absolute())


def encode_wav(samples: NDArray[Any], rate: int, bits: int = 16) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, f"PCM_{bits}", format="WAV")
    return buffer.getvalue()
