"""A recording, in whatever form it arrives, as one channel."""

import re
import shutil
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from xeno_pipeline.audio.sound import BLOCK, BadRecording, Floats, Sound, runs
from xeno_voice.audio_files import open_sound

MAX_SECONDS = 600
_RATES = range(4000, 384_001)
_DEAD_CHANNEL = 0.01  # 20 dB under the loudest: hiss or spill, not the microphone
_CANCELLED = 0.1  # a mix this far under its channels has one of them out of phase
_FULL_SCALE = 0.998
_CLIPPED_RUN = 4  # samples in a row
# libsndfile opens a file that was cut short without complaint, and only notes it in its log.
_SHORT_CHUNK = re.compile(r"^\s*(?:data|SSND|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
_SIZE_UNKNOWN = 0x7FFF_0000  # and above: what a program that wrote to a pipe leaves in the header
_FFMPEG_FORMATS = {".m4a": "mp4", ".mp4": "mp4", ".aac": "aac", ".wma": "asf", ".webm": "matroska"}


@dataclass(frozen=True)
class Recording:
    sound: Sound
    clipped: bool


def decode(path: Path, max_seconds: float = MAX_SECONDS) -> Recording:
    try:
        if path.stat().st_size == 0:
            raise BadRecording("the file is empty")
        return _read(path, max_seconds)
    except OSError as error:
        raise BadRecording(f"cannot be read ({error.strerror})") from error


def _read(path: Path, max_seconds: float) -> Recording:
    with path.open("rb") as file:
        head = file.read(12)
    try:
        sound = open_sound(path)
    except (soundfile.SoundFileError, TypeError) as error:  # TypeError: headerless .raw
        container = "mp4" if head[4:8] == b"ftyp" else _FFMPEG_FORMATS.get(path.suffix.lower())
        if container is None:
            raise BadRecording("not audio, or too damaged to open") from error
        return _read_with_ffmpeg(path, container, max_seconds)
    with sound:
        _check_size(sound.frames / sound.samplerate, sound.samplerate, max_seconds)
        if sound.frames <= BLOCK:
            return _recording(blocks := list(_blocks(sound)), blocks, sound.samplerate)
        with open_sound(path) as again:
            return _recording(_blocks(sound), _blocks(again), sound.samplerate)


def _blocks(sound: soundfile.SoundFile) -> Iterator[Floats]:
    frames = 0
    try:
        while frames < sound.frames and len(block := sound.read(min(BLOCK, sound.frames - frames), always_2d=True)):
            frames += len(block)
            yield block
    except soundfile.SoundFileError as error:
        raise BadRecording("the file is cut short or damaged") from error
    if _is_cut_short(sound, frames):
        raise BadRecording("the file is cut short; copy or export it again")


def _check_size(seconds: float, rate: int, max_seconds: float) -> None:
    if seconds > max_seconds:
        raise BadRecording(f"longer than the limit of {max_seconds / 60:g} minutes")
    if rate not in _RATES:
        raise BadRecording(f"its sample rate of {rate} Hz is outside {_RATES[0]} to {_RATES[-1]}")


def _is_cut_short(sound: soundfile.SoundFile, frames_read: int) -> bool:
    short = any(
        int(held) + 8 < int(claimed) < _SIZE_UNKNOWN for claimed, held in _SHORT_CHUNK.findall(sound.extra_info)
    )
    missing = sound.frames - frames_read > 0.1 * sound.frames  # the length of an MP3 may be an estimate
    return short or missing or "lacks an end-of-stream" in sound.extra_info


def _read_with_ffmpeg(path: Path, container: str, max_seconds: float) -> Recording:
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        raise BadRecording("reading this format needs ffmpeg; install it, or export the recording as WAV")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about pydub's own source
        from pydub import AudioSegment
        from pydub.exceptions import CouldntDecodeError
    try:
        strictly = ["-xerror", "-t", str(max_seconds + 1)]
        segment = AudioSegment.from_file(str(path.absolute()), container, parameters=strictly)
    except (CouldntDecodeError, LookupError, ValueError) as error:
        raise BadRecording("not audio, or cut short") from error
    _check_size(segment.duration_seconds, segment.frame_rate, max_seconds)
    frames = np.frombuffer(segment.raw_data, f"<i{segment.sample_width}").reshape(-1, segment.channels)

    def blocks() -> Iterator[Floats]:
        return (frames[at : at + BLOCK] / segment.max_possible_amplitude for at in range(0, len(frames), BLOCK))

    return _recording(blocks(), blocks(), segment.frame_rate)


def _recording(blocks: Iterable[Floats], again: Iterable[Floats], rate: int) -> Recording:
    """Goes through the channels twice, to weigh them and to mix them, so that they need never be in memory whole."""
    frames, clipped, sums, products = 0, False, [], []
    for block in blocks:
        if not np.isfinite(block).all():
            raise BadRecording("some samples are not numbers; export it again")
        frames, clipped = frames + len(block), clipped or _is_clipped(block)
        sums.append(np.ones(len(block)) @ block)
        products.append(block.T @ block)
    if not frames:
        raise BadRecording("the file holds no samples")
    means = np.sum(sums, axis=0) / frames
    weights = _weights(np.sum(products, axis=0) / frames - np.outer(means, means))
    mix, at = np.zeros(frames), 0
    for block in again:
        mix[at : at + len(block)] = ((block - means) @ weights)[: frames - at]
        at += len(block)
    return Recording(Sound(mix, rate), clipped)


def _weights(covariance: Floats) -> Floats:
    """Each channel's share of the one that is kept."""
    power = np.maximum(covariance.diagonal(), 0)
    live = power >= _DEAD_CHANNEL * power.max()
    even: Floats = live / live.sum()
    return even if even @ covariance @ even >= _CANCELLED * power[live].mean() else np.eye(len(power))[power.argmax()]


def _is_clipped(channels: Floats) -> bool:
    size = np.abs(channels)
    if size.max() < _FULL_SCALE:
        return False
    flat = (size[1:] >= _FULL_SCALE) & (size[1:] == size[:-1])
    return any(end - start >= _CLIPPED_RUN - 1 for start, end in runs(flat.any(axis=1)))
