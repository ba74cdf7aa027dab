"""Binary glTF: a JSON document and one buffer, to which animation is added."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xeno_voice.project.keys import Curve, spanning

Json = dict[str, Any]
_STEP = 1e-4  # seconds
_FLOAT = 5126


@dataclass
class Glb:
    document: Json
    data: bytearray = field(default_factory=bytearray)

    def add(self, values: ArrayLike, kind: str) -> int:
        """Returns the accessor. Each has a view of its own, since Blender's VRM add-on reads a view whole."""
        numbers = np.asarray(values, "<f4")
        self.data += bytes(-len(self.data) % 4)
        views, accessors = (self.document.setdefault(name, []) for name in ("bufferViews", "accessors"))
        count = numbers.size // {"SCALAR": 1, "VEC3": 3}[kind]
        accessors.append({"bufferView": len(views), "componentType": _FLOAT, "count": count, "type": kind})
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": numbers.nbytes})
        self.data += numbers.tobytes()
        return len(accessors) - 1

    def add_times(self, times: ArrayLike) -> int:
        numbers = np.asarray(times, "<f4")
        accessor = self.add(numbers, "SCALAR")
        self.document["accessors"][accessor] |= {"min": [float(numbers[0])], "max": [float(numbers[-1])]}
        return accessor

    def encode(self) -> bytes:
        self.document.setdefault("buffers", [{}])[0]["byteLength"] = len(self.data)
        text = json.dumps(self.document, separators=(",", ":")).encode()
        chunks = _chunk(b"JSON", text, b" ") + _chunk(b"BIN\0", bytes(self.data), b"\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def rising(curve: Curve, duration: float) -> Curve:
    """The curve over the whole take. Times in glTF must rise strictly."""
    track: Curve = []
    for time, weight in spanning(curve, duration):
        track.append((max(time, track[-1][0] + _STEP) if track else time, weight))
    return track


def _chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return struct.pack("<I4s", len(data), kind) + data
