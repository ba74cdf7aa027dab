"""Renders the mix to a stereo WAV file."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import soundfile

from xeno_voice.audio.files import native_name
from xeno_voice.errors import InputError
from xeno_voice.files import seal
from xeno_voice.files.ownership import Standing, check_way, judge, make_way
from xeno_voice.files.writing import replacing, writing_to
from xeno_voice.sound.output import Output

log = logging.getLogger(__name__)
RATE = 48_000
MAX_SECONDS = 6 * 3600  # a WAV ends at 4 GB
_TAG, _KIND = "narration", "a narration"
_BLOCK = 8192


class WavFile(Output):
    """The file starts at the first event, and appears, whole, when it is closed.

    It replaces an earlier narration that nobody has changed, and no other file.
    """

    def __init__(self, path: str | Path, *, rate: int = RATE, max_seconds: float = MAX_SECONDS) -> None:
        super().__init__(rate)
        self.path = Path(path)
        if self.path.suffix.lower() != ".wav":
            raise InputError(self.path, "the name of a WAV file should end in .wav")
        self.written = False
        check_way(self.path, _standing(self.path), _KIND)
        with ExitStack() as stack, self._writing():
            partial = stack.enter_context(replacing(self.path))
            stack.push(lambda failure, *_: None if failure else self._finish(partial))
            self._file = soundfile.SoundFile(native_name(partial), "w", rate, 2, "PCM_16", format="WAV")
            stack.enter_context(self._file).comment = seal.comment(_TAG)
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
            self._cut_all()
            self._render(self.mixer.tail)
            with self._writing():
                self._stack.close()
            self.written = True
        self._cut_all()

    def _render(self, frames: int) -> None:
        while frames > 0:
            block = self.mixer.render(min(frames, _BLOCK))
            skipped = max(0, self.mixer.delay - self._rendered)
            self._rendered, frames = self._rendered + len(block), frames - len(block)
            try:
                with self._writing():
                    self._file.write(np.rint(block[skipped:] * 32767).astype(np.int16, order="C"))
            except InputError:
                self._abandon()
                raise

    def _abandon(self) -> None:
        """Leave no part of the file behind, and any earlier one as it was."""
        with suppress(soundfile.SoundFileError):
            self._stack.__exit__(*sys.exc_info())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with writing_to(self.path):
                yield
        except (soundfile.SoundFileError, AssertionError) as error:  # soundfile asserts that a write was whole
            raise InputError(self.path, "cannot be written; is the disk full?") from error

    def _finish(self, partial: Path) -> None:
        seal.seal_wav(partial)
        make_way(self.path, _standing(self.path), _KIND)


def _standing(path: Path) -> Standing:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return Standing.FREE
    tag = seal.tag_of(path)
    return judge(ours=bool(tag and tag.kind == _TAG), unchanged=tag.intact if tag else None)
