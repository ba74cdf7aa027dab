"""Small glTF models with named morph targets."""

import json
import struct

import numpy as np

TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], "<f4")


def packed(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def unpacked(path):
    whole = path.read_bytes()
    (length,) = struct.unpack_from("<I", whole, 12)
    return json.loads(whole[20 : 20 + length]), whole[28 + length :]


def write_head(path, **meshes):
    """Each mesh is given as its targets' names. One that is called Freckles is always half on."""
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(meshes)))}],
        "nodes": [{"name": name, "mesh": at} for at, name in enumerate(meshes)],
        "meshes": [
            {
                "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * len(names)}],
                "weights": [0.5 * (name == "Freckles") for name in names],
                "extras": {"targetNames": names},
            }
            for names in meshes.values()
        ],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12, "target": 34962}],
        "buffers": [{"byteLength": 36}],
    }
    path.write_bytes(packed(document, TRIANGLE.tobytes()))
    return path
