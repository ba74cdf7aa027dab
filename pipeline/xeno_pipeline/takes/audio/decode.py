"""A recording, in whatever form it arrives, as one channel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xeno_pipeline.takes.audio.sound import BLOCK, BadRecording, Floats, Sound, runs
from xeno_voice.audio.files import Audio, BadAudio, check_rate, open_audio

MAX_SECONDS = 600
_DEAD_CHANNEL = 0.01  # 20 dB under the loudest: hiss or spill, not the microphone
_CANCELLED = 0.1  # a mix this far under its channels has one of them out of phase
_FULL_SCALE = 0.998
_CLIPPED_RUN = 4  # samples in a row
_LAST_MOMENT = 0.02  # seconds
_STILL_SOUNDING = 0.01  # 20 dB under the loudest moment


@dataclass(frozen=True)
class Recording:
    """`clips` are the times at which any channel is clipped, in whole hundredths of a second.

    `breaks_off` is for a file that stops in mid-sound, and has nothing to say that this is its end.
    """

    sound: Sound
    clips: tuple[float, ...] = ()
    breaks_off: bool = False


def decode(path: Path, max_seconds: float = MAX_SECONDS) -> Recording:
    try:
        with open_audio(path) as audio:
            check_rate(audio.rate)
            sound, clips = _mixed(_blocks(audio, max_seconds), _again(path), audio.rate)
            return Recording(sound, clips, audio.open_ended and _ends_loud(sound))
    except BadAudio as error:
        raise BadRecording(str(error)) from error


def _blocks(audio: Audio, max_seconds: float) -> Iterator[Floats]:
    frames, too_long = 0, BadRecording(f"longer than the limit of {max_seconds / 60:g} minutes")
    if (audio.frames or 0) > max_seconds * audio.rate:
        raise too_long
    for block in audio.blocks(BLOCK):
        if (frames := frames + len(block)) > max_seconds * audio.rate:
            raise too_long
        yield block


def _again(path: Path) -> Iterator[Floats]:
    with open_audio(path) as audio:
        yield from audio.blocks(BLOCK)


def _ends_loud(sound: Sound) -> bool:
    size = min(round(_LAST_MOMENT * sound.rate), len(sound.samples))
    moments = sound.samples[len(sound.samples) % size :].reshape(-1, size)
    powers = np.einsum("ij,ij->i", moments, moments)
    return bool(powers[-1] > _STILL_SOUNDING * powers.max())


def _mixed(blocks: Iterable[Floats], again: Iterable[Floats], rate: int) -> tuple[Sound, tuple[float, ...]]:
    """Goes through the channels twice, to weigh them and to mix them, so that they need never be in memory whole.

    Also tells when any of them is clipped.
    """
    frames, clips, sums, products = 0, set[float](), [], []
    for block in blocks:
        if not np.isfinite(block).all():
            raise BadRecording("some samples are not numbers; export it again")
        clips.update(round((frames + start) / rate, 2) for start in _clip_starts(block))
        frames += len(block)
        sums.append(np.ones(len(block)) @ block)
        products.append(block.T @ block)
    if not frames:
        raise BadRecording("the file holds no samples")
    means = np.sum(sums, axis=0) / frames
    weights = _weights(np.sum(products, axis=0) / frames - np.outer(means, means))
    mix, at = np.zeros(frames, np.float32), 0
    again = [block] if len(sums) == 1 else again
    for block in again:
        mix[at : at + len(block)] = ((block - means) @ weights)[: frames - at]
        at += len(block)
    return Sound(mix, rate), tuple(sorted(clips))


def _weights(covariance: Floats) -> Floats:
    """Each channel's share of the one that is kept."""
    power = np.maximum(covariance.diagonal(), 0)
    live = power >= _DEAD_CHANNEL * power.max()
    even: Floats = live / live.sum()
    return even if even @ covariance @ even >= _CANCELLED * power[live].mean() else np.eye(len(power))[power.argmax()]


def _clip_starts(channels: Floats) -> list[int]:
    size = np.abs(channels)
    if size.max() < _FULL_SCALE:
        return []
    flat = (size[1:] >= _FULL_SCALE) & (size[1:] == size[:-1])
    return [start for start, end in runs(flat.any(axis=1)) if end - start >= _CLIPPED_RUN - 1]
