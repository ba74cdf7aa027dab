"""Reads a user's glTF model, as far as is needed to animate its morph targets."""

import base64
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from xeno_pipeline.exchange.export.glb import Glb, Json
from xeno_voice import InputError

MAX_MEGABYTES = 1000
_Index = Annotated[int, msgspec.Meta(ge=0)]


class _Part(msgspec.Struct, rename="camel"):
    extras: Any = None


class _Primitive(_Part):
    targets: list[dict[str, _Index]] = []


class _Mesh(_Part, kw_only=True):
    primitives: Annotated[list[_Primitive], msgspec.Meta(min_length=1)]
    weights: list[float] = []


class _Node(_Part):
    mesh: _Index | None = None
    weights: list[float] = []


class _Stored(_Part):
    uri: str = ""
    byte_length: _Index = 0


class _View(_Part):
    buffer: _Index = 0
    byte_offset: _Index = 0
    byte_length: _Index = 0


class _Accessor(_Part):
    buffer_view: _Index | None = None


class _Document(_Part, kw_only=True):
    asset: Json
    nodes: list[_Node] = []
    meshes: list[_Mesh] = []
    buffers: list[_Stored] = []
    images: list[_Stored] = []
    buffer_views: list[_View] = []
    accessors: list[_Accessor] = []
    animations: list[Json] = []


@dataclass(frozen=True)
class Morphed:
    """A node whose mesh has morph targets: their names, and their weights when nothing drives them."""

    node: int
    names: list[str]
    resting: list[float]


@dataclass(frozen=True)
class Model:
    path: Path
    glb: Glb
    morphed: list[Morphed]


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(path, "no such file")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(path, f"is larger than the limit of {MAX_MEGABYTES:,} MB")
    try:
        glb = _unpack(path.read_bytes())
        document = msgspec.convert(glb.document, _Document)
        for stored in (*document.buffers, *document.images):
            if stored.uri and not stored.uri.startswith("data:"):
                raise InputError(path, f"needs another file, {stored.uri}; save it as one .glb, textures included")
        if document.buffers and document.buffers[0].uri:
            glb.data = bytearray(base64.b64decode(glb.document["buffers"][0].pop("uri").partition(",")[2]))
        _check(document, len(glb.data))
        morphed = [found for at, node in enumerate(document.nodes) if (found := _morphed(at, node, document))]
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(path, f"is damaged, or is not a glTF 2.0 model: {error}") from error
    if not morphed:
        raise InputError(path, "has no morph targets with names; in Blender, export it with Shape Keys ticked")
    return Model(path, glb, morphed)


def _unpack(data: bytes) -> Glb:
    if data.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] == b"{":
        return Glb(msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=Json))
    if len(data) < 20 or data[:8] != b"glTF\2\0\0\0":
        raise ValueError("it does not begin as a .glb does")
    (length,), at, chunks = struct.unpack_from("<I", data, 8), 12, dict[bytes, bytes]()
    if length > len(data):
        raise ValueError(f"it is cut short, at {len(data):,} of {length:,} bytes")
    while at + 8 <= length:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > length:
            raise ValueError(f"the part at byte {at:,} runs past the end")
        chunks.setdefault(kind, data[at + 8 : at + 8 + size])
        at += 8 + size
    document = msgspec.json.decode(chunks.get(b"JSON", b"").rstrip(b"\0"), type=Json)
    return Glb(document, bytearray(chunks.get(b"BIN\0", b"")))


def _check(document: _Document, held: int) -> None:
    """What points past the end of a list or of the buffer would come to point at the animation that is added."""
    if not str(document.asset.get("version")).startswith("2."):
        raise ValueError(f"its version is {document.asset.get('version')}")
    if not document.buffers or document.buffers[0].byte_length > held:
        raise ValueError("its geometry is missing or cut short")
    for at, view in enumerate(document.buffer_views):
        known = view.buffer < len(document.buffers)
        if not known or view.byte_offset + view.byte_length > document.buffers[view.buffer].byte_length:
            raise ValueError(f"buffer view {at} lies outside its buffer")
    targets = [target for mesh in document.meshes for part in mesh.primitives for target in part.targets]
    for kind, used, there in (
        ("mesh", [node.mesh for node in document.nodes], len(document.meshes)),
        ("buffer view", [accessor.buffer_view for accessor in document.accessors], len(document.buffer_views)),
        ("accessor", [accessor for target in targets for accessor in target.values()], len(document.accessors)),
    ):
        if absent := [index for index in used if index is not None and index >= there]:
            raise ValueError(f"it uses {kind} {absent[0]}, which is not there")


def _morphed(at: int, node: _Node, document: _Document) -> Morphed | None:
    if node.mesh is None:
        return None
    mesh = document.meshes[node.mesh]
    count = len(mesh.primitives[0].targets)
    resting = node.weights or mesh.weights or [0.0] * count
    if len(resting) != count or any(len(part.targets) != count for part in mesh.primitives):
        raise ValueError(f"the parts of mesh {node.mesh} disagree on how many morph targets it has")
    for part in (mesh, *mesh.primitives):  # UniVRM has put the names on the primitives
        if count and isinstance(part.extras, dict) and (given := part.extras.get("targetNames")):
            return Morphed(at, (msgspec.convert(given, list[str]) + [""] * count)[:count], resting)
    return None
