"""Takes decoded for the mixer, kept under a cap."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import soxr
from numpy.typing import NDArray

from xeno_voice.audio.files import BadAudio, open_audio
from xeno_voice.project.takes import Take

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
        """Decode takes ahead of need, for as long as they fit."""
        for take in takes:
            if stop.is_set() or self.bytes + 2 * self.rate * take.duration > self._cap:
                return
            if take.duration and not take.rejected and (finish := self.begin(take)[1]):
                finish()

    def _decode(self, take: Take, clip: Pcm) -> Iterator[None]:
        """Yields after each piece."""
        at, edge = 0, max(1.0, min(_EDGE * self.rate, len(clip) / 2))
        try:
            for piece in self._pieces(take):
                piece = piece[: len(clip) - at]
                frames = np.arange(at, at + len(piece), dtype=np.float32)
                piece *= np.minimum(1, np.minimum(frames + 1, len(clip) - frames) / edge) * FULL_SCALE
                clip[at : at + len(piece)] = np.rint(piece).clip(-32768, 32767)
                at += len(piece)
                yield
        except BadAudio:
            log.warning("%s could not be decoded to its end", take.name)

    def _pieces(self, take: Take) -> Iterator[NDArray[np.float32]]:
        """In mono, at the mixer's rate."""
        with open_audio(take.path) as audio:
            resampler = soxr.ResampleStream(audio.rate, self.rate, 1) if audio.rate != self.rate else None
            for block in audio.blocks(round(_THEN * audio.rate), round(_FIRST * audio.rate)):
                piece = np.nan_to_num(block.mean(axis=1), copy=False).clip(-2, 2).astype(np.float32)
                yield resampler.resample_chunk(piece) if resampler else piece
            if resampler:
                yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
