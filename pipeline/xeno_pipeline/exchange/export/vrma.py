"""A take's mouth and expression as a VRM Animation: a GLB in which each weight is the X of a node of its own."""

import json
import struct
from functools import partial
from typing import Any

import numpy as np

from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File
from xeno_voice.project.keys import SHAPES, Curve, spanning
from xeno_voice.project.lines import EXPRESSIONS

_PRESETS = {*SHAPES, *EXPRESSIONS, "blink", "blinkLeft", "blinkRight"}
_STEP = 1e-4  # seconds
_FLOAT = 5126


def files(source: Source) -> list[File]:
    return [(f"{item.place}.vrma", partial(_animation, item)) for item in source.takes]


def _animation(item: Exported) -> bytes:
    keys, duration, line = item.keys(), item.take.duration, item.line
    tracks = {shape: _track(keys.curves[shape] if keys else [], duration) for shape in SHAPES}
    if line and line.expression and line.expression not in tracks:
        tracks[line.expression] = [(0.0, line.expression_weight), (duration, line.expression_weight)]
    data, accessors, expressions = b"", list[dict[str, Any]](), dict[str, dict[str, Any]]()
    for node, (name, track) in enumerate(tracks.items()):
        times = np.array([time for time, _ in track], "<f4")
        places = np.array([(weight, 0, 0) for _, weight in track], "<f4").clip(0, 1)
        common = {"bufferView": 0, "componentType": _FLOAT, "count": len(track)}
        accessors.append(
            common | {"byteOffset": len(data), "type": "SCALAR", "min": [float(times[0])], "max": [float(times[-1])]}
        )
        accessors.append(common | {"byteOffset": len(data) + times.nbytes, "type": "VEC3"})
        data += times.tobytes() + places.tobytes()
        expressions.setdefault("preset" if name in _PRESETS else "custom", {})[name] = {"node": node}
    nodes = range(len(tracks))
    document = {
        "asset": {"version": "2.0", "generator": "xeno-voice"},
        "extensionsUsed": ["VRMC_vrm_animation"],
        "extensions": {"VRMC_vrm_animation": {"specVersion": "1.0", "expressions": expressions}},
        "scene": 0,
        "scenes": [{"nodes": list(nodes)}],
        "nodes": [{"name": name if name in _PRESETS else "expression"} for name in tracks],
        "animations": [
            {
                "name": item.take.stem,
                "channels": [{"sampler": node, "target": {"node": node, "path": "translation"}} for node in nodes],
                "samplers": [{"input": 2 * node, "output": 2 * node + 1} for node in nodes],
            }
        ],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _track(curve: Curve, duration: float) -> Curve:
    """Times in glTF must rise strictly."""
    track: Curve = []
    for time, weight in spanning(curve, duration):
        track.append((max(time, track[-1][0] + _STEP) if track else time, weight))
    return track
