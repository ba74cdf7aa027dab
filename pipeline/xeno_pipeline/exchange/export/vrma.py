"""A take's mouth and expression as a VRM Animation: a GLB in which each weight is the X of a node of its own."""

from functools import partial

import numpy as np

from xeno_pipeline.exchange.export import skeleton
from xeno_pipeline.exchange.export.glb import Glb, Json, rising
from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File
from xeno_voice.project.keys import SHAPES
from xeno_voice.project.lines import EXPRESSIONS

_PRESETS = {*SHAPES, *EXPRESSIONS, "blink", "blinkLeft", "blinkRight"}


def files(source: Source) -> list[File]:
    return [(f"{item.place}.vrma", partial(_animation, item)) for item in source.takes]


def _animation(item: Exported) -> bytes:
    keys, duration, line = item.keys(), item.take.duration, item.line
    tracks = {shape: rising(keys.curves[shape] if keys else [], duration) for shape in SHAPES}
    if line and line.expression and line.expression not in tracks:
        tracks[line.expression] = [(0.0, line.expression_weight), (duration, line.expression_weight)]
    # UniVRM keeps only the scene's first root, and takes the weights' nodes off the end of the list, last first.
    nodes, expressions = skeleton.nodes(), dict[str, Json]()
    roots, channels, samplers = [0], list[Json](), list[Json]()
    glb = Glb({"asset": {"version": "2.0", "generator": "xeno-voice"}, "extensionsUsed": ["VRMC_vrm_animation"]})
    for name, track in tracks.items():
        node = len(nodes)
        nodes.append({"name": name if name in _PRESETS else f"expression{node}"})
        roots.append(node)
        expressions.setdefault("preset" if name in _PRESETS else "custom", {})[name] = {"node": node}
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": "translation"}})
        places = np.clip([(weight, 0, 0) for _, weight in track], 0, 1)
        samplers.append({"input": glb.add_times([time for time, _ in track]), "output": glb.add(places, "VEC3")})
    described = {"specVersion": "1.0", "humanoid": skeleton.humanoid(), "expressions": expressions}
    glb.document |= {
        "extensions": {"VRMC_vrm_animation": described},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "animations": [{"name": item.take.stem, "channels": channels, "samplers": samplers}],
    }
    return glb.encode()
