"""One JSON file with all that an engine needs, and the takes that it names."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from xeno_pipeline.exchange.export.source import Exported, Source
from xeno_pipeline.exchange.export.writer import File
from xeno_pipeline.script.check.domains import load_declared
from xeno_voice import Project
from xeno_voice.core.bank import Condition, Story
from xeno_voice.core.units import ONE
from xeno_voice.core.values import as_given
from xeno_voice.project.lines import LAYOUT, Character, Line
from xeno_voice.project.takes import Take

_FIELDS = [column.field for column in LAYOUT.columns if column.field not in ("listed", "spoken", "story")]


def files(source: Source) -> list[File]:
    return [
        *((_path(item), item.take.path.read_bytes) for item in source.takes),
        ("manifest.json", lambda: _manifest(source)),
    ]


def _path(item: Exported) -> str:
    """A project's take keeps the path by which the records name it."""
    return item.take.name if item.line else f"{item.place}{item.take.path.suffix}"


def tables(project: Project, cast: Iterable[Character], path_of: Callable[[Take], str]) -> dict[str, Any]:
    """The config, the rules with inherited values filled in, the triggers, the channels, and the lines and takes."""

    def entry(line: Line) -> dict[str, Any]:
        return (
            {name: getattr(line, name) for name in _FIELDS}
            | ({"spoken": line.spoken} if line.spoken else {})
            | _story(line)
            | {"takes": list(map(path_of, line.playable))}
        )

    lines = {who.name: list(map(entry, who.lines)) for who in cast}
    config = project.config.settings() | {"faces": project.config.faces}
    rules = list(map(asdict, project.rules.all()))
    triggers = [
        asdict(it) | {"condition": it.condition and _condition(it.condition)} for it in project.triggers.in_force
    ]
    channels = list(map(asdict, project.channels.all()))
    return {
        "config": config,
        "rules": rules,
        "triggers": triggers,
        "channels": channels,
        "party": project.party,
        "lines": lines,
    }


def _story(line: Line) -> dict[str, Any]:
    story = line.story or Story()
    return {
        "cells": dict(line.story_cells),
        "condition": story.condition and _condition(story.condition),
        "once": story.once,
        "remember": [
            {
                "fact": step.fact,
                "op": "+=" if step.adds else "=",
                "value": None if step.value is None else as_given(step.value),
            }
            for step in story.remember
        ],
        "cooldown": story.cooldown / ONE,
    }


def _condition(condition: Condition) -> dict[str, Any]:
    if condition.parts:
        return {"op": condition.op, "parts": list(map(_condition, condition.parts))}
    test = {"op": condition.op, "fact": condition.fact}
    if condition.other_fact:
        return test | {"other_fact": condition.other_fact}
    return {**test, "values": list(map(as_given, condition.values))}


def _locale(locale: Project, paths: dict[Take, str]) -> dict[str, Any]:
    """Only the rows for which it has words or takes."""

    def entry(line: Line) -> dict[str, Any]:
        words = {name: getattr(line, name) for name in ("name", "subtitle", "spoken", "direction")}
        return words | {"takes": [paths[take] for take in line.playable]}

    return {
        "lines": {
            who.name: [entry(line) for line in who.lines if line.is_translated or line.playable]
            for who in locale.cast.values()
        }
    }


def _manifest(source: Source) -> bytes:
    paths = {item.take: _path(item) for item in source.takes}

    def take_entry(item: Exported) -> dict[str, Any]:
        keys = item.keys()
        motion = keys and keys.motion()
        if keys and motion and not source.rig.is_vrm:
            motion |= {"curves": item.curves(source.rig), "stresses": keys.stresses, "blinks": keys.blinks}
        return {
            "duration": round(item.take.duration, 6),
            "scratch": item.take.is_scratch,
            "keys": motion,
        }

    manifest: dict[str, Any] = {"version": 1}
    if project := source.project:
        manifest |= tables(project, project.cast.values(), paths.__getitem__)
        declared = load_declared(project) or {}
        manifest["facts"] = {
            k: {"values": own.row["Values"], "meaning": own.row["Meaning"]} for k, own in declared.items()
        }
    if not source.rig.is_vrm:
        manifest["rig"] = {"name": source.rig.name, "controls": source.rig.controls}
    if source.languages:
        manifest["voice"], manifest["text"] = source.languages
    if source.locales:
        manifest["locales"] = {locale.language: _locale(locale, paths) for locale in source.locales}
    manifest["takes"] = {_path(item): take_entry(item) for item in source.takes}
    return json.dumps(manifest, separators=(",", ":")).encode()
