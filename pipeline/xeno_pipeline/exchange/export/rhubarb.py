"""Keys as Rhubarb Lip Sync's mouth cues, which many importers read: one shape at a time, on a 10 ms grid."""

import json
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from xml.etree import ElementTree

from xeno_pipeline.exchange.export.holding import Cue, held, spans
from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File
from xeno_voice.project.keys import Keys

PRESTON_BLAIR = {"A": "MBP", "B": "etc", "C": "E", "D": "AI", "E": "O", "F": "U", "G": "FV", "X": "rest"}
_SHUT, _TEETH, _WIDE = 0.1, 0.33, 0.6  # openings
_TOUCHING, _FIRM = {"PP": "A", "FF": "G"}, 0.5  # and the strength that it takes
HOLD = 2 / 24  # seconds: a drawing that is shown for less than two frames is only flicker


def files(source: Source, *, fps: int, preston_blair: bool, hold: float = HOLD) -> list[File]:
    names = PRESTON_BLAIR if preston_blair else {}
    forms: dict[str, Callable[[Exported, list[Cue]], bytes]] = {
        "tsv": lambda _, found: _tsv(found),
        "json": _json,
        "xml": _xml,
        "dat": lambda _, found: _dat(found, fps, names),
    }

    @cache
    def cues_of(item: Exported) -> list[Cue]:
        return cues(item.keys(), item.take.duration, hold)

    def make(item: Exported, form: str) -> bytes:
        return forms[form](item, cues_of(item))

    return [(f"{item.place}.{form}", partial(make, item, form)) for item in source.takes for form in forms]


def cues(keys: Keys | None, duration: float, hold: float = HOLD) -> list[Cue]:
    """None is shorter than `hold` seconds, unless the take is."""
    frames = max(1, int(duration * 100 + 1e-6))
    shapes = "".join(_shape(keys, frame / 100) if keys else "X" for frame in range(frames))
    return spans(held(shapes, math.ceil(hold * 100 - 1e-6)))


def on_frames(found: list[Cue], fps: int) -> str:
    """The shape that fills most of each frame. A closure too short to fill any has the frame that it is most in."""
    shares = [Counter[str]() for _ in range(math.ceil(found[-1][1] * fps / 100))]
    closures = []
    for start, end, shape in found:
        frames = range(start * fps // 100, math.ceil(end * fps / 100))
        own = {frame: min(end * fps, 100 * frame + 100) - max(start * fps, 100 * frame) for frame in frames}
        for frame, share in own.items():
            shares[frame][shape] += share
        if shape == "A":
            closures.append(max(own, key=own.__getitem__))
    shown = [share.most_common(1)[0][0] for share in shares]
    for frame in closures:
        shown[frame] = "A"
    return "".join(shown)


def _shape(keys: Keys, time: float) -> str:
    """The track says where the lips meet each other or the teeth. The curves, which follow it, give the vowel."""
    track, weights = keys.track.cues, keys.weights(time)
    at = bisect_right(track, time + 1e-6, key=lambda cue: cue.time)
    _, viseme, strength = track[at - 1] if at else (0.0, "sil", 1.0)
    strongest, opening = max(weights, key=weights.__getitem__), sum(weights.values())
    if viseme in _TOUCHING and strength >= _FIRM and opening < _TEETH:
        return _TOUCHING[viseme]
    if opening <= _SHUT:
        return "X" if viseme == "sil" or not strength else "B"
    if strongest in ("ou", "oh") and opening >= _TEETH:
        return "F" if strongest == "ou" else "E"
    return "B" if strongest == "ih" or opening < _TEETH else "D" if strongest == "aa" and opening >= _WIDE else "C"


def _seconds(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


def _tsv(found: list[Cue]) -> bytes:
    return "".join(f"{_seconds(start)}\t{shape}\n" for start, _, shape in [*found, (found[-1][1], 0, "X")]).encode()


def _json(item: Exported, found: list[Cue]) -> bytes:
    metadata = {"soundFile": str(item.take.path.absolute()), "duration": found[-1][1] / 100}
    mouth = [{"start": start / 100, "end": end / 100, "value": shape} for start, end, shape in found]
    return json.dumps({"metadata": metadata, "mouthCues": mouth}, indent=2).encode()


def _xml(item: Exported, found: list[Cue]) -> bytes:
    root = ElementTree.Element("rhubarbResult")
    metadata, mouth = ElementTree.SubElement(root, "metadata"), ElementTree.SubElement(root, "mouthCues")
    ElementTree.SubElement(metadata, "soundFile").text = str(item.take.path.absolute())
    ElementTree.SubElement(metadata, "duration").text = _seconds(found[-1][1])
    for start, end, shape in found:
        ElementTree.SubElement(mouth, "mouthCue", start=_seconds(start), end=_seconds(end)).text = shape
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _dat(found: list[Cue], fps: int, names: dict[str, str]) -> bytes:
    shown = on_frames(found, fps)
    changes = [*spans(shown), (len(shown), 0, "X")]
    return ("MohoSwitch1\n" + "".join(f"{1 + at} {names.get(shape, shape)}\n" for at, _, shape in changes)).encode()
