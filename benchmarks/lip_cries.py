"""What the mouth does in cries that have no words: uv run benchmarks/lip_cries.py VOICE... [--model small]

Each VOICE is a folder of English barks from the game Hedgewars: in Debian, those of hedgewars-data under
/usr/share/games/hedgewars/Data/Sounds/voices. A file's name is taken for what kind of cry it is, although some
actors say "huh" for Hmm, or "no way" for Nooo.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np
import soundfile
from lip_scores import FRAMES_A_SECOND, LOOK_OF_SHAPE, OPEN, SHUT
from timing import bake_folder

from xeno_pipeline.takes.audio.sound import frame_powers
from xeno_voice.project.keys import SHAPES, load_keys

LOUD = 0.1  # of the power of a take's loudest frame


def loud_mouths(take):
    """The five weights in each loud frame, shaped (frame, shape)."""
    samples, rate = soundfile.read(take)
    size, keys = rate // FRAMES_A_SECOND, load_keys(take.with_suffix(".keys.json"))
    powers = frame_powers(samples, size)
    times = (np.flatnonzero(powers > LOUD * powers.max()) + 0.5) * size / rate
    return np.array([[keys.weights(time)[shape] for shape in SHAPES] for time in times])


def open_share(take):
    return np.mean(loud_mouths(take).sum(axis=1) >= OPEN)


def shut_share(take):
    return np.mean(loud_mouths(take).sum(axis=1) <= SHUT)


def round_share(take):
    return fmean(LOOK_OF_SHAPE[SHAPES[mouth.argmax()]] == "round" for mouth in loud_mouths(take))


def closures(take):
    return sum(name == "PP" for _, name in load_keys(take.with_suffix(".keys.json")).visemes)


MEASURES = {
    "grunts, share open": (("Ow?", "Ooff?", "Jump?"), open_share),
    "laughs, closures in each": (("Laugh",), closures),
    "hums, share shut": (("Hmm",), shut_share),
    "long noes, share round": (("Nooo",), round_share),
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("voices", nargs="+", type=Path)
parser.add_argument("--model", default="small", choices=["small", "large"])
given = parser.parse_args()

for title, (names, measure) in MEASURES.items():
    with tempfile.TemporaryDirectory() as scratch:
        (raw := Path(scratch, "raw")).mkdir()
        for path in (path for voice in given.voices for name in names for path in voice.glob(f"{name}.ogg")):
            shutil.copyfile(path, raw / f"{path.parent.name}-{path.name}")
        bake_folder(raw, Path(scratch, "out"), given.model)
        figures = [measure(take) for take in sorted(Path(scratch, "out").glob("*.wav"))]
        print(f"{title}: {fmean(figures):.2f} over {len(figures)} takes")
