"""Takes decoded for the mixer, kept under a cap."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from xeno_voice.audio_files import open_sound
from xeno_voice.takes import Take

Pcm = NDArray[np.int16]
log = logging.getLogger(__name__)
CAP_BYTES = 256 * 2**20
FULL_SCALE = 16_384  # of 16 bits, which leaves room for what resampling adds to a loud take
_EDGE = 0.002  # seconds faded at each end, for a take that was cut by hand in mid-wave
_FIRST, _THEN = 0.25, 2.0  # seconds decoded before a take starts, and at a time after that


class Clips:
    """The least recently played clips make room for new ones. Safe to use from several threads."""

    def __init__(self, rate: int, cap: int = CAP_BYTES) -> None:
        self.rate, self.bytes, self._cap = rate, 0, cap
        self._clips: OrderedDict[Take, Pcm] = OrderedDict()
        self._lock = threading.Lock()

    def begin(self, take: Take) -> tuple[Pcm, Callable[[], None] | None]:
        """The clip with at least its start decoded, and what fills in the rest, far faster than it plays."""
        with self._lock:
            if (known := self._clips.get(take)) is not None:
                self._clips.move_to_end(take)
                return known, None
        clip = np.zeros(max(1, round(take.duration * self.rate)), np.int16)
        decoding = self._decode(take, clip)
        next(decoding, None)

        def finish() -> None:
            for _ in decoding:
                pass
            with self._lock:
                self.bytes += clip.nbytes if self._clips.setdefault(take, clip) is clip else 0
                while self.bytes > self._cap:
                    self.bytes -= self._clips.popitem(last=False)[1].nbytes

        return clip, finish

    def warm(self, takes: Sequence[Take], stop: threading.Event) -> None:
        """Read what the rules ask of every take ahead of need, and decode them for as long as they fit."""
        for take in takes:
            if stop.is_set():
                return
            _ = take.duration, take.is_scratch
        for take in takes:
            if stop.is_set() or self.bytes + 2 * self.rate * take.duration > self._cap:
                return
            if take.duration and not take.rejected and (finish := self.begin(take)[1]):
                finish()

    def _decode(self, take: Take, clip: Pcm) -> Iterator[None]:
        """Yields after each piece."""
        at, edge = 0, max(1.0, min(_EDGE * self.rate, len(clip) / 2))
        try:
            with open_sound(take.path) as sound:
                resampler = (
                    soxr.ResampleStream(sound.samplerate, self.rate, 1) if sound.samplerate != self.rate else None
                )
                seconds, last = _FIRST, False
                while not last and at < len(clip):
                    wanted = round(seconds * sound.samplerate)
                    mono = sound.read(wanted, "float32", always_2d=True).mean(axis=1)
                    piece = np.nan_to_num(mono, copy=False).clip(-2, 2)
                    seconds, last = _THEN, len(piece) < wanted
                    piece = (resampler.resample_chunk(piece, last) if resampler else piece)[: len(clip) - at]
                    frames = np.arange(at, at + len(piece), dtype=np.float32)
                    piece *= np.minimum(1, np.minimum(frames + 1, len(clip) - frames) / edge) * FULL_SCALE
                    clip[at : at + len(piece)] = np.rint(piece).clip(-32768, 32767)
                    at += len(piece)
                    yield
        except (soundfile.SoundFileError, OSError):
            log.warning("%s could not be decoded to its end", take.name)
