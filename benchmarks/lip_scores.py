"""What the lip benchmarks share: baking labelled speech, and scoring its keys as docs/reference/figures.md describes.

A folder of labelled speech has NAME.wav or NAME.flac, NAME.tsv, and NAME.txt if the words are known. Each row of
NAME.tsv gives a phone's start and end in seconds, and its name in lower case, from ARPAbet or TIMIT's set.
"""

import math
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from timing import bake_folder

from xeno_voice.project.keys import SHAPES, Keys, load_keys

FRAMES_A_SECOND = 100
SHUT, OPEN, SWING = 0.1, 0.25, 0.15  # of the opening, which is the sum of the five curves
LEEWAY = 0.02  # seconds by which the lips may meet early or late
BRIEFEST = 0.06  # seconds: a briefer vowel or tongue consonant is not judged
NEAR_SPEECH = 0.1  # seconds of silence in which the mouth may still move

PAUSES = {"", "h#", "pau", "sil", "sp"}
LIPS = {"b", "em", "m", "p"}
TONGUE = {"ch", "d", "dh", "g", "jh", "k", "l", "n", "ng", "r", "s", "sh", "t", "th", "z", "zh"}
LOOK_OF_VOWEL = (
    dict.fromkeys(["a", "aa", "aw", "ay"], "open")
    | dict.fromkeys(["e", "eh", "ey", "i", "ih", "iy"], "spread")
    | dict.fromkeys(["o", "ow", "oy", "uh", "uw"], "round")
)
LOOK_OF_SHAPE = {"aa": "open", "ee": "spread", "ih": "spread", "oh": "round", "ou": "round"}
FULL_VOWELS = {*LOOK_OF_VOWEL, "ae", "ah", "ao", "er", "u", "ux"}
WEAK_VOWELS = {"ax", "axr", "ix"}
GLIDING = {"aw", "ay", "oy"}  # only the first half of these has the vowel's look


class Phone(NamedTuple):
    name: str
    start: float
    end: float

    def frames(self, margin=0.0):
        return frames_between(self.start - margin, self.end + margin)

    def part(self, first, last):
        """The frames between two shares of its length."""
        length = self.end - self.start
        return frames_between(self.start + first * length, self.end - (1 - last) * length)


def frames_between(start, end):
    first, last = (max(0, round(time * FRAMES_A_SECOND)) for time in (start, end))
    return slice(first, last + 1)


@dataclass(frozen=True)
class Take:
    name: str
    phones: list[Phone]
    keys: Keys

    def sampled(self, curve):
        """One of its curves in each frame of the recording, which is longer than the trimmed take."""
        times = np.arange(round(self.phones[-1].end * FRAMES_A_SECOND) + 5) / FRAMES_A_SECOND
        if not curve:
            return np.zeros(len(times))
        return np.interp(times - self.keys.trim_start, *zip(*curve, strict=True), left=0, right=0)


def read_phones(path):
    """TIMIT labels the closure of p or b apart from its release. Here they are one phone."""
    phones, closed = [], ""
    for row in path.read_text(encoding="utf-8").splitlines():
        start, end, name = row.split("\t")
        if name == closed:
            phones[-1] = phones[-1]._replace(end=float(end))
        else:
            phones.append(Phone({"pcl": "p", "bcl": "b"}.get(name, name), float(start), float(end)))
        closed = {"pcl": "p", "bcl": "b"}.get(name)
    return phones


def baked_takes(speech, model, language=None):
    """With the words if their language is given, and else with neither."""
    labels = sorted(speech.glob("*.tsv"))
    if not labels:
        raise SystemExit(f"{speech} has no labels (NAME.tsv)")
    with tempfile.TemporaryDirectory() as scratch:
        raw, out = Path(scratch, "raw"), Path(scratch, "out")
        shutil.copytree(speech, raw, ignore=shutil.ignore_patterns("*.tsv", *([] if language else ["*.txt"])))
        bake_folder(raw, out, model, language or "en")
        return [Take(path.stem, read_phones(path), load_keys(out / f"{path.stem}.keys.json")) for path in labels]


def verdicts(take):
    """Yields each thing that is judged in a take, as its kind and whether the mouth is right."""
    curves = np.array([take.sampled(take.keys.curves[shape]) for shape in SHAPES])
    opening = curves.sum(axis=0)
    far_from_speech = np.ones(len(opening), bool)
    for phone in take.phones:
        if phone.name not in PAUSES:
            far_from_speech[phone.frames(NEAR_SPEECH)] = False
        if phone.name in LIPS:
            yield "meet", opening[phone.frames(LEEWAY)].min() <= SHUT
        if round(phone.end - phone.start, 6) < BRIEFEST:
            continue
        if phone.name in TONGUE:
            yield "apart", opening[phone.part(0.25, 0.75)].mean() > SHUT
        if phone.name in FULL_VOWELS:
            yield "open", opening[phone.part(0.25, 0.75)].mean() >= OPEN
        if look := LOOK_OF_VOWEL.get(phone.name):
            weights = curves[:, phone.part(0.25, 0.5 if phone.name in GLIDING else 0.75)].mean(axis=1)
            yield look, weights.any() and LOOK_OF_SHAPE[SHAPES[weights.argmax()]] == look
    for value in opening[far_from_speech]:
        yield "rest", value <= SHUT


def shares_right(judged):
    """For each kind among some verdicts, the share that are right."""
    by_kind = defaultdict(list)
    for kind, is_right in judged:
        by_kind[kind].append(bool(is_right))
    return {kind: fmean(own) for kind, own in by_kind.items()}


def five_shares(takes):
    """The three looks count equally towards `shape`, however many vowels each has.

    `open` pools two verdicts: that a full vowel opens the mouth, and that an open vowel has its look. The pooled share
    stands both by itself and in `shape`. Rhubarb's figures were scored so too.
    """
    shares = shares_right(verdict for take in takes for verdict in verdicts(take))
    shares["shape"] = fmean(shares[look] for look in ("open", "spread", "round") if look in shares)
    return {kind: shares[kind] for kind in ("meet", "apart", "open", "shape", "rest") if kind in shares}


def score(takes):
    return math.prod(five_shares(takes).values())


def swings(take):
    """How many times the mouth opens by SWING or more, and then closes by as much."""
    count, lowest, highest = 0, 0.0, None
    for value in sum(take.sampled(curve) for curve in take.keys.curves.values()):
        if highest is None:
            lowest = min(lowest, value)
            highest = value if value - lowest >= SWING else None
        elif highest - value >= SWING:
            count, lowest, highest = count + 1, value, None
        else:
            highest = max(highest, value)
    return count


def rates(takes):
    """Swings of the mouth, and syllables, for each second of speech."""
    spoken = [phone for take in takes for phone in take.phones if phone.name not in PAUSES]
    seconds = sum(phone.end - phone.start for phone in spoken)
    syllables = sum(phone.name in FULL_VOWELS | WEAK_VOWELS for phone in spoken)
    return sum(map(swings, takes)) / seconds, syllables / seconds
