"""Copies of a user's model, one for each character, with an animation of its morph targets for each take."""

import copy
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from xeno_pipeline.exchange.export.glb import Json, rising
from xeno_pipeline.exchange.export.model import Model, Morphed
from xeno_pipeline.exchange.export.morph_names import match_targets
from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File, ledger_name
from xeno_voice import InputError
from xeno_voice.files.ownership import Ledger
from xeno_voice.project.keys import Curve
from xeno_voice.project.rig import Rig, shipped_rig

Curves = Mapping[str, Curve]
Driven = list[tuple[Morphed, dict[int, str]]]  # each node, with the control of each of its targets


def best_rig(model: Model) -> str:
    """The richest of the shipped rigs for which the model has most of the controls, or else the nearest."""

    def share(name: str) -> float:
        controls = shipped_rig(name).controls
        return min(0.6, len(_used(_driven(controls, model))) / len(controls))

    return max(("arkit", "oculus", "vrm"), key=share)


def check_spared(model: Model, out: Path) -> None:
    """An earlier export may serve as the model, but not where this one would replace or remove it."""
    if any((out / name).resolve() == model.path.resolve() for name in Ledger(out / ledger_name("gltf")).entries):
        raise InputError(
            model.path, "was written by an export to the same folder; copy it elsewhere, or give another -o"
        )


def files(source: Source, model: Model) -> tuple[list[File], list[str]]:
    """Also the controls that move in some take, and that the model has no target for."""
    curves = {item: _curves(item, source.rig) for item in source.takes}
    controls = list(dict.fromkeys([*source.rig.controls, *(name for own in curves.values() for name in own)]))
    driven = _driven(controls, model)
    if _used(driven).isdisjoint(source.rig.controls):
        own = ", ".join([name for part in model.morphed for name in part.names][:5])
        raise InputError(
            model.path,
            f"has none of {source.rig.name}'s controls ({', '.join(controls[:5])}...) among its morph targets"
            f" ({own}...); choose another --rig, or write one with its names",
        )
    moving = {name for own in curves.values() for name, curve in own.items() if any(weight for _, weight in curve)}
    lacking = moving - _used(driven)
    groups: dict[PurePosixPath, dict[str, tuple[Curves, float]]] = {}
    for item, own_curves in curves.items():
        depth = len(item.place.parts) - len(item.own_place.parts) + (len(item.own_place.parts) > 1)
        group = PurePosixPath(*item.place.parts[:depth] or ["takes"])
        groups.setdefault(group, {})["/".join(item.place.parts[depth:])] = own_curves, item.take.duration
    made: list[File] = [(f"{group}.glb", partial(_animated, model, driven, takes)) for group, takes in groups.items()]
    return made, [name for name in controls if name in lacking]


def _curves(item: Exported, rig: Rig) -> Curves:
    """A VRM face has a shape of its own for each expression."""
    line, curves = item.line, item.curves(rig)
    if rig.is_vrm and line and line.expression:
        return {line.expression: [(time, line.expression_weight) for time in (0.0, item.take.duration)]} | curves
    return curves


def _driven(controls: Sequence[str], model: Model) -> Driven:
    return [(part, matched) for part in model.morphed if (matched := match_targets(controls, part.names))]


def _used(driven: Driven) -> set[str]:
    return {name for _, matched in driven for name in matched.values()}


def _animated(model: Model, driven: Driven, takes: Mapping[str, tuple[Curves, float]]) -> bytes:
    glb = copy.deepcopy(model.glb)
    animations = [own for own in glb.document.get("animations", []) if str(own.get("name")) not in takes]
    used = _used(driven)
    for title, (curves, duration) in takes.items():
        tracks = {name: np.array(rising(curves.get(name, []), duration)).T for name in used}
        channels, samplers = list[Json](), list[Json]()
        for part, matched in driven:  # all of a node's targets share their times, so each has every other's keys
            times = np.unique(np.concatenate([tracks[name][0] for name in matched.values()]).astype("<f4"))
            weights = np.tile(np.array(part.resting, float), (len(times), 1))
            for target, name in matched.items():
                weights[:, target] = np.interp(times, *tracks[name]).clip(0, 1)
            channels.append({"sampler": len(samplers), "target": {"node": part.node, "path": "weights"}})
            samplers.append({"input": glb.add_times(times), "output": glb.add(weights, "SCALAR")})
        animations.append({"name": title, "channels": channels, "samplers": samplers})
    glb.document["animations"] = animations
    return glb.encode()
