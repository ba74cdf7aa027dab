"""Labels recordings: a teacher's odds, firmed up by the words wherever the sound bears them out."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import soundfile
from scipy.ndimage import convolve1d

from lip_training.clips import write_clip
from lip_training.corpora import Recording
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.speech.align import align
from xeno_pipeline.takes.speech.mels import HOP, RATE
from xeno_pipeline.takes.speech.model import Model
from xeno_pipeline.takes.speech.odds import ONLY, SILENCE, Float32s
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.words.lexicon import Unreadable, read_line

_VOICED, _BEFORE, _AFTER = -28.0, 45, 40  # dB, and the frames kept round what is that loud
_WORDS_SHARE = 0.6
_BORNE_OUT = (0.003, 0.05)  # the teacher's odds for a written phone, between which it comes to be believed


def label(model: Model, recordings: Sequence[Recording], folder: Path, out: Path, say: Callable[[str], None]) -> None:
    seconds = 0.0
    for recording in recordings:
        if (path := out / recording.path.relative_to(folder).with_suffix(".npz")).exists():
            continue
        try:
            channels, rate = soundfile.read(recording.path, always_2d=True)
        except soundfile.SoundFileError as error:
            say(f"left out: {error}")
            continue
        sound = Sound(channels.mean(axis=1), rate).at_rate(RATE)
        voiced = np.flatnonzero(Spectrum(sound).vowel_level > _VOICED)
        sound = Sound(sound.samples[max(0, voiced[0] - _BEFORE) * HOP : (voiced[-1] + _AFTER) * HOP], RATE)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_clip(path, sound.samples, _with_words(model.listen(sound).odds, recording))
        seconds += sound.duration
    say(f"{folder}: labelled {seconds / 3600:.2f} hours")


def _with_words(odds: Float32s, recording: Recording) -> Float32s:
    try:
        line = read_line(recording.text, recording.language, {})
    except Unreadable:
        return odds
    path = align(np.log(odds + 1e-4), line) if line else None
    if path is None:
        return odds
    written = odds[np.arange(len(odds)), path.phones]
    typical = (np.bincount(path.segments, written) / np.maximum(np.bincount(path.segments), 1))[path.segments]
    if np.median(typical[path.phones != SILENCE]) < _BORNE_OUT[1]:  # these are not its words
        return odds
    share = np.interp(typical, _BORNE_OUT, [0, _WORDS_SHARE])[:, None]
    aligned = convolve1d(ONLY[path.phones], [0.15, 0.7, 0.15], axis=0, mode="nearest")
    return np.asarray(odds * (1 - share) + aligned * share, np.float32)
