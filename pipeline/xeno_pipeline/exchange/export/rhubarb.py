"""Keys as Rhubarb Lip Sync's mouth cues, which many importers read: one shape at a time, on a 10 ms grid."""

import itertools
import json
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache, partial
from xml.etree import ElementTree

from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File
from xeno_voice.project.keys import Keys

Cue = tuple[int, int, str]  # start and end in hundredths of a second, and the shape
PRESTON_BLAIR = {"A": "MBP", "B": "etc", "C": "E", "D": "AI", "E": "O", "F": "U", "G": "FV", "X": "rest"}
_SHUT, _TEETH, _WIDE = 0.1, 0.33, 0.6  # openings
_HOLD = 5  # hundredths: a drawing that is shown for less than a frame at 24 fps is only flicker


def files(source: Source, *, fps: int, preston_blair: bool) -> list[File]:
    names = PRESTON_BLAIR if preston_blair else {}
    forms: dict[str, Callable[[Exported], bytes]] = {
        "tsv": _tsv,
        "json": _json,
        "xml": _xml,
        "dat": partial(_dat, fps, names),
    }
    return [(f"{item.place}.{form}", partial(write, item)) for item in source.takes for form, write in forms.items()]


def cues(keys: Keys | None, duration: float) -> list[Cue]:
    frames = max(1, int(duration * 100 + 1e-6))
    shapes = [_shape(keys, frame / 100) if keys else "X" for frame in range(frames)]
    spans = _spans(shapes)
    for start, end, shape in spans:  # a closure is the one shape that must be seen, however short
        if shape == "A" and end - start < _HOLD:
            shapes[max(0, end - _HOLD) : end] = "A" * min(end, _HOLD)
    spans = _spans(shapes)
    for index, (start, end, shape) in enumerate(spans):
        if end - start < _HOLD and shape != "A" and len(spans) > 1:
            after = spans[index + 1][2] if index + 1 < len(spans) else "A"
            before = shapes[start - 1] if start else "A"
            shapes[start:end] = next((near for near in (before, after) if near != "A"), shape) * (end - start)
    return _spans(shapes)


def _shape(keys: Keys, time: float) -> str:
    """By the curves, so that corrections to them come through; the visemes only say why the mouth is shut."""
    weights, at = keys.weights(time), bisect_right(keys.visemes, time + 1e-6, key=lambda key: key[0])
    viseme, opening = keys.visemes[at - 1][1] if at else "sil", sum(weights.values())
    strongest = max(weights, key=weights.__getitem__)
    if viseme == "FF" and opening < _TEETH:
        return "G"
    if opening <= _SHUT:
        return "A" if viseme == "PP" else "X" if viseme == "sil" else "B"
    if strongest in ("ou", "oh") and opening >= _TEETH:
        return "F" if strongest == "ou" else "E"
    return "B" if strongest == "ih" or opening < _TEETH else "D" if strongest == "aa" and opening >= _WIDE else "C"


def _spans(shapes: list[str]) -> list[Cue]:
    lengths = [(shape, len(list(run))) for shape, run in itertools.groupby(shapes)]
    ends = itertools.accumulate(length for _, length in lengths)
    return [(end - length, end, shape) for (shape, length), end in zip(lengths, ends, strict=True)]


@lru_cache(maxsize=1)
def _cues_of(item: Exported) -> list[Cue]:
    return cues(item.keys(), item.take.duration)


def _seconds(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


def _tsv(item: Exported) -> bytes:
    found = _cues_of(item)
    return "".join(f"{_seconds(start)}\t{shape}\n" for start, _, shape in [*found, (found[-1][1], 0, "X")]).encode()


def _json(item: Exported) -> bytes:
    found = _cues_of(item)
    metadata = {"soundFile": str(item.take.path.absolute()), "duration": found[-1][1] / 100}
    mouth = [{"start": start / 100, "end": end / 100, "value": shape} for start, end, shape in found]
    return json.dumps({"metadata": metadata, "mouthCues": mouth}, indent=2).encode()


def _xml(item: Exported) -> bytes:
    found, root = _cues_of(item), ElementTree.Element("rhubarbResult")
    metadata, mouth = ElementTree.SubElement(root, "metadata"), ElementTree.SubElement(root, "mouthCues")
    ElementTree.SubElement(metadata, "soundFile").text = str(item.take.path.absolute())
    ElementTree.SubElement(metadata, "duration").text = _seconds(found[-1][1])
    for start, end, shape in found:
        ElementTree.SubElement(mouth, "mouthCue", start=_seconds(start), end=_seconds(end)).text = shape
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _dat(fps: int, names: dict[str, str], item: Exported) -> bytes:
    """Of the cues that fall on one frame, the first is kept."""
    found, frames = _cues_of(item), dict[int, str]()
    for start, _, shape in found:
        frames.setdefault(1 + fps * start // 100, shape)
    frames[max(1 + fps * found[-1][1] // 100, max(frames) + 1)] = "X"
    return (
        "MohoSwitch1\n" + "".join(f"{frame} {names.get(shape, shape)}\n" for frame, shape in frames.items())
    ).encode()
