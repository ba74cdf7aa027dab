"""The lip models: sound in, the odds of each phone out. docs/explanations/lip-sync.md describes them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.speech import network, whisper
from xeno_pipeline.takes.speech.mels import filters, log_mels
from xeno_pipeline.takes.speech.odds import SILENCE, Float32s
from xeno_pipeline.takes.speech.shipped import shipped
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.speech.weights import read_weights
from xeno_pipeline.takes.words.phones import PHONES

_WINDOW, _CONTEXT = 480, 20  # frames heard at once, and of those, how many at each cut are only there to be heard
_UNSURE, _SURER = 0.58, 0.15  # the odds of the first choice. A muffled word is often a little surer when raised
_DEEP = 400.0  # Hz, for the centre of the spectrum


@dataclass(frozen=True)
class Heard:
    """`odds` is shaped (frame, phone)."""

    spectrum: Spectrum
    odds: Float32s


@dataclass(frozen=True)
class Model:
    run: Callable[[Float32s], Float32s]  # from log mels to log odds

    def listen(self, sound: Sound) -> Heard:
        """A very deep voice that the model is unsure of is also heard an octave up, as it may be a monster's."""
        spectrum = Spectrum(sound)
        odds = self._odds(spectrum.power)
        if (sure := _sureness(odds)) < _UNSURE and spectrum.centre < _DEEP:
            raised = self._odds(_octave_up(spectrum.power))
            if _sureness(raised) > sure + _SURER:
                odds = raised
        return Heard(spectrum, odds)

    def _odds(self, power: Float32s) -> Float32s:
        bands = power @ filters()
        mels, odds = log_mels(bands, float(bands.max())), np.empty((len(bands), len(PHONES)), np.float32)
        pieces = max(1, -(-(len(mels) - 2 * _CONTEXT) // (_WINDOW - 2 * _CONTEXT)))
        step = -(-len(mels) // pieces)
        for start in range(0, len(mels), step):
            first = max(0, start - _CONTEXT)
            heard = self.run(mels[first : start + step + _CONTEXT])
            odds[start : start + step] = np.exp(np.maximum(heard[start - first :][:step], -30))
        return odds


def _octave_up(power: Float32s) -> Float32s:
    """The pace stays as it is, since a voice may be lowered with or without being slowed."""
    bins = np.arange(power.shape[1])
    return np.asarray((power[:, bins // 2] + power[:, (bins + 1) // 2]) / 2)


def _sureness(odds: Float32s) -> float:
    speech = odds[odds[:, SILENCE] < 0.5]
    return float(speech.max(axis=1).mean()) if len(speech) else 0.0


@cache
def load_model(name: str, whisper_folder: str = "") -> Model:
    """`small` or `large`. Raises VoiceError if the large one's encoder cannot be had."""
    return Model(partial(network.run, whole_weights(shipped(name), whisper_folder)))


def whole_weights(path: Path, whisper_folder: str = "") -> network.Weights:
    """Those in the file, with Whisper's under them if they are only an adapter."""
    own = read_weights(path)
    return own if "stem.0.weight" in own else whisper.adapt(whisper.load_encoder(whisper_folder), own)
