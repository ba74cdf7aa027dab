"""A VRM humanoid at rest: a T-pose in metres, standing on the origin and facing +Z, with its left hand at +X."""

from xeno_pipeline.exchange.export.glb import Json

Bone = tuple[str, str, tuple[float, float, float]]  # its name, its parent's, and its offset from that

_TRUNK: list[Bone] = [
    ("hips", "", (0, 0.92, 0)),
    ("spine", "hips", (0, 0.08, 0)),
    ("chest", "spine", (0, 0.16, 0)),
    ("neck", "chest", (0, 0.24, 0)),
    ("head", "neck", (0, 0.09, 0)),
]
_LEFT: list[Bone] = [
    ("leftUpperLeg", "hips", (0.08, -0.04, 0)),
    ("leftLowerLeg", "leftUpperLeg", (0, -0.39, 0)),
    ("leftFoot", "leftLowerLeg", (0, -0.41, 0)),
    ("leftToes", "leftFoot", (0, -0.06, 0.12)),
    ("leftShoulder", "chest", (0.03, 0.19, 0)),
    ("leftUpperArm", "leftShoulder", (0.11, 0, 0)),
    ("leftLowerArm", "leftUpperArm", (0.26, 0, 0)),
    ("leftHand", "leftLowerArm", (0.24, 0, 0)),
]
_RIGHT = [(name.replace("left", "right"), up.replace("left", "right"), (-x, y, z)) for name, up, (x, y, z) in _LEFT]
_BONES = [*_TRUNK, *_LEFT, *_RIGHT]


def nodes() -> list[Json]:
    """To be a file's first nodes. The hips are the root, and come first."""
    found: list[Json] = [{"name": name, "translation": offset} for name, _, offset in _BONES]
    by_name = {node["name"]: node for node in found}
    for index, (_, parent, _) in enumerate(_BONES):
        if parent:
            by_name[parent].setdefault("children", []).append(index)
    return found


def humanoid() -> Json:
    return {"humanBones": {name: {"node": index} for index, (name, _, _) in enumerate(_BONES)}}
