"""The track that a bake writes, from the viseme and the jaw in each frame, and the `vrm` curves that follow from it."""

from dataclasses import replace

import numpy as np

from xeno_pipeline.takes.audio.sound import Floats
from xeno_pipeline.takes.lips.thin import thin
from xeno_pipeline.takes.lips.visemes import Names
from xeno_pipeline.takes.speech.mels import FRAME
from xeno_voice.project.curves import thinned
from xeno_voice.project.fitting import JAW_TOLERANCE, fitted_track
from xeno_voice.project.keys import SHAPES, Keys
from xeno_voice.project.rig import shipped_rig

_TRACE = 0.012  # a key on any less would leave the mouth ajar through a pause


def tracked(keys: Keys, visemes: Names, jaw: Floats) -> Keys:
    times, names = np.round(np.arange(len(jaw)) * FRAME, 2).tolist(), visemes.tolist()
    cues = [(times[at], name) for at, name in enumerate(names) if not at or name != names[at - 1]]
    track = fitted_track(keys.duration, cues, [], thinned(times, jaw.tolist(), JAW_TOLERANCE), {})
    rig = shipped_rig("vrm")
    mouths = (rig.mix(track.poses(time), {}) for time in times)  # gestures do not reach the mouth
    weights = np.array([[mouth[shape] for shape in SHAPES] for mouth in mouths])
    weights[weights < _TRACE] = weights[[0, -1]] = 0
    return replace(keys.holding(track), curves=thin(weights))
