"""Mixes mono clips to stereo. It knows nothing of devices or files.

One thread gives commands and another may call `render`. Commands wait in a queue until the next block, and `render`
takes no lock and touches no file. Every ramp counts frames, so the samples do not depend on the block size.

A stereo frame is held as one complex number, left + i * right. NumPy gives up the interpreter lock for any operation on
over 500 numbers, and a block of 256 frames would then queue behind other threads at every step.
"""

import cmath
import sys
from collections import deque
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from xeno_voice.sound.limiter import Limiter, Stereo

Samples = NDArray[np.float32]
Clip = NDArray[np.float32] | NDArray[np.int16]
GLIDE = 0.05  # seconds to reach a new pan or gain: three frames of a game at 60 Hz, too quick to be heard as lag
FADE = 0.012  # seconds to cut a line or to pause
_QUARTER = cmath.pi / 4
_SLIGHT = 0.3  # a change of pan over which a straight line, at half the cost, keeps the power within 0.06 dB


class Voice:
    """One clip on its way through the mixer. `aim` is the pan and gain it should have; the latest value wins."""

    __slots__ = ("_from", "_glided", "_still", "_to", "aim", "at", "clip", "faded")

    def __init__(self, clip: Clip, pan: float, gain: float, at: int = 0) -> None:
        self.clip, self.at = clip, at
        self.aim = self._from = self._to = (pan, gain)
        self._glided, self._still = sys.maxsize, np.complex64(_gains(pan, gain))
        self.faded: int | None = None  # frames into its fade-out; or, below zero, frames left of its fade-in

    def gains(self, frames: int, glide: int) -> Stereo | np.complex64:
        """Left and right gains for each of the next frames, or for all of them while it holds still."""
        if (aim := self.aim) != self._to:
            done = min(1.0, self._glided / glide)
            (pan, gain), (to_pan, to_gain) = self._from, self._to
            self._from, self._to, self._glided = (pan + (to_pan - pan) * done, gain + (to_gain - gain) * done), aim, 0
        (pan, gain), (to_pan, to_gain) = self._from, self._to
        start, self._glided = self._glided, self._glided + frames
        if start >= glide:
            return self._still
        done_by_frame = _ramp(glide, frames)[start : start + frames]
        turns: Stereo
        if abs(to_pan - pan) < _SLIGHT:
            first = _gains(pan, gain)
            turns = first + np.complex64(_gains(to_pan, to_gain) - first) * done_by_frame
        else:
            angles = (pan + 1) * _QUARTER + (to_pan - pan) * _QUARTER * done_by_frame
            turns, size = np.empty(frames, np.complex64), gain + (to_gain - gain) * done_by_frame
            np.multiply(np.cos(angles), size, turns.real)
            np.multiply(np.sin(angles), size, turns.imag)
        self._still = turns[-1]
        return turns


def _gains(pan: float, gain: float) -> complex:
    return cmath.rect(gain, (pan + 1) * _QUARTER)


@lru_cache(maxsize=8)
def _ramp(glide: int, frames: int) -> Samples:
    """From just over 0 up to 1, where it stays for `frames` more."""
    return np.asarray(np.minimum(np.arange(1, glide + frames + 1) / glide, 1), np.float32)


class Mixer:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._limiter = Limiter(rate)
        self._glide = round(GLIDE * rate)
        self._fade = (np.cos(np.linspace(0, np.pi / 2, round(FADE * rate))) ** 2).astype(np.float32)
        self._commands: deque[Callable[[], None]] = deque()
        self._voices: list[Voice] = []
        self._fading: list[Voice] = []
        self._paused = False

    @property
    def delay(self) -> int:
        """Frames from the start of a block to a new voice's first sample."""
        return self._limiter.delay

    @property
    def tail(self) -> int:
        """Frames that may still sound after the last line has been cut."""
        return len(self._fade) + self.delay

    def play(self, voice: Voice) -> None:
        self._commands.append(lambda: self._play(voice))

    def cut(self, voice: Voice) -> None:
        self._commands.append(lambda: self._cut(voice))

    def pause(self, paused: bool) -> None:
        self._commands.append(lambda: self._pause(paused))

    def skip(self, frames: int) -> None:
        """Let this much time pass unheard, as it has when a device stalls."""
        self._commands.append(lambda: self._skip(frames))

    def render(self, frames: int) -> Samples:
        """The next frames, shaped (frames, 2)."""
        while self._commands:
            self._commands.popleft()()
        mix = np.zeros(frames, np.complex64)
        if self._voices and not self._paused:
            self._voices = [voice for voice in self._voices if self._add(voice, mix)]
        if self._fading:
            self._fading = [voice for voice in self._fading if self._add(voice, mix)]
        return self._limiter.process(mix).view(np.float32).reshape(frames, 2)

    def _play(self, voice: Voice) -> None:
        self._voices.append(voice)
        self._fade_in(voice)

    def _cut(self, voice: Voice) -> None:
        if voice in self._voices:
            self._voices.remove(voice)
            if voice.at and not self._paused:
                voice.faded = 0
                self._fading.append(voice)

    def _pause(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            for voice in self._voices:
                if paused:
                    self._freeze(voice)
                else:
                    self._fade_in(voice)

    def _skip(self, frames: int) -> None:
        self._fading.clear()
        for voice in () if self._paused else self._voices:
            voice.at += frames
            self._fade_in(voice)

    def _freeze(self, voice: Voice) -> None:
        """A copy fades out, and the voice itself keeps its place."""
        if voice.at:
            echo = Voice(voice.clip, *voice.aim, at=voice.at)
            echo.faded = 0
            self._fading.append(echo)

    def _fade_in(self, voice: Voice) -> None:
        voice.faded = -len(self._fade) if voice.at else None

    def _add(self, voice: Voice, mix: Stereo) -> bool:
        """Mix the voice's next frames in, and say whether it has more."""
        piece: Samples = voice.clip[voice.at : voice.at + len(mix)].astype(np.float32)
        if voice.faded is not None:
            ending = voice.faded >= 0
            shape = (self._fade[voice.faded :] if ending else self._fade[: -voice.faded][::-1])[: len(piece)]
            piece = piece[: len(shape)] if ending else piece
            piece[: len(shape)] *= shape
            voice.faded += len(shape)
            if not ending and voice.faded == 0:
                voice.faded = None
        mix[: len(piece)] += voice.gains(len(piece), self._glide) * piece
        voice.at += len(piece)
        return voice.at < len(voice.clip) and voice.faded != len(self._fade)
