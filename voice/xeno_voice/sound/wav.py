"""Renders the mix to a stereo WAV file."""

import logging
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import soundfile

from xeno_voice.audio_files import native_name, open_sound
from xeno_voice.errors import InputError
from xeno_voice.files import replacing
from xeno_voice.sound.output import Output

log = logging.getLogger(__name__)
RATE = 48_000
MAX_SECONDS = 6 * 3600  # a WAV ends at 4 GB
_MARK = "xeno-voice narration"
_BLOCK = 8192


class WavFile(Output):
    """The file starts at the first event, and appears, whole, when it is closed.

    It replaces an earlier narration, and no other file.
    """

    def __init__(self, path: str | Path, *, rate: int = RATE, max_seconds: float = MAX_SECONDS) -> None:
        super().__init__(rate)
        self.path = Path(path)
        if self.path.suffix.lower() != ".wav":
            raise InputError(self.path, "the name of a WAV file should end in .wav")
        if self.path.exists() and not _is_narration(self.path):
            raise InputError(self.path, "exists, and is not a narration that may be replaced; choose another name")
        with ExitStack() as stack:
            try:
                partial = stack.enter_context(replacing(self.path))
                partial.touch()
            except OSError as error:
                raise InputError(self.path, f"cannot be written ({error.strerror})") from error
            self._file = soundfile.SoundFile(native_name(partial), "w", rate, 2, "PCM_16", format="WAV")
            stack.enter_context(self._file).comment = _MARK
            self._stack = stack.pop_all()
        self._start: float | None = None
        self._rendered = 0
        self._most = round(max_seconds * rate)

    @property
    def seconds(self) -> float:
        return max(0, self._rendered - self.mixer.delay) / self.mixer.rate

    def reach(self, t: float) -> None:
        if self._start is None:
            self._start = t
        if self._file.closed:
            self.mixer.render(self.mixer.tail)  # only to take the commands off the queue
            return
        wanted = round((t - self._start) * self.mixer.rate)
        self._render(min(wanted, self._most) - self._rendered)
        if wanted > self._most:
            self.close()
            log.warning("%s has reached its limit of %g minutes; the rest is not in it", self.path, self.seconds // 60)

    def close(self) -> None:
        if not self._file.closed:
            with self._stack:
                self._cut_all()
                self._render(self.mixer.tail)
        self._cut_all()

    def _render(self, frames: int) -> None:
        while frames > 0:
            block = self.mixer.render(min(frames, _BLOCK))
            skipped = max(0, self.mixer.delay - self._rendered)
            self._rendered, frames = self._rendered + len(block), frames - len(block)
            self._file.write(np.rint(block[skipped:] * 32767).astype(np.int16, order="C"))


def _is_narration(path: Path) -> bool:
    try:
        with open_sound(path) as sound:
            return bool(sound.comment == _MARK and sound.channels == 2)
    except (soundfile.SoundFileError, OSError):
        return path.is_file() and path.stat().st_size == 0
