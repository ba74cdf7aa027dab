"""The global settings in rules/config.toml. A setting is one annotated field, and msgspec holds it to its type."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta

from xeno_voice.core.names import fold, squash
from xeno_voice.errors import InputError
from xeno_voice.suggestions import nearest
from xeno_voice.tables import values
from xeno_voice.tables.documents import read_toml
from xeno_voice.tables.text import CodePage, read_bytes
from xeno_voice.tables.values import Number

log = logging.getLogger(__name__)
_CODE_PAGE_SETTING = re.compile(r"(?aim)^[ \t]*(language|encoding)[ \t]*=[ \t]*[\"']?([\w -]*)")


def _within(number: Number) -> Meta:
    return Meta(ge=number.low, le=number.high, description=number.limits, extra={"read": number.read})


def _read_by(read: Callable[[str], object]) -> Meta:
    return Meta(extra={"read": read})


Seconds = Annotated[float, _within(values.seconds)]
Fraction = Annotated[float, _within(values.fraction)]
Centimetres = Annotated[float, _within(values.centimetres)]
Levels = Annotated[int, _within(Number(0, 999))]
Margin = Annotated[float, _within(replace(values.seconds, high=5))]
Switch = Annotated[bool, _read_by(values.switch)]
Names = Annotated[tuple[str, ...], _read_by(str.strip)]


@dataclass(frozen=True)
class BakeConfig:
    """How takes are made. The runtime uses none of these."""

    target_loudness: Annotated[float, _within(Number(-50, -5, (("lufs", 1),)))] = -16.0
    peak_ceiling: Annotated[float, _within(Number(-30, 0, (("dbtp", 1), ("db", 1))))] = -1.0
    lead_margin: Margin = 0.02
    tail_margin: Margin = 0.08
    sample_rate: Annotated[int, _read_by(values.sample_rate)] = 0
    take_format: Annotated[str, _read_by(values.take_format)] = "wav"
    ogg_quality: Fraction = 0.6
    lip_model: Annotated[str, _read_by(values.lip_model)] = "small"
    whisper_folder: Annotated[str, _read_by(str.strip)] = ""


@dataclass(frozen=True)
class Config:
    """The runtime's settings, in seconds and centimetres; a bake's are under `bake`. docs/formats.md explains each."""

    gap_seconds: Seconds = 0.8
    reference_party_size: Annotated[int, _within(Number(1, 64))] = 3
    victory_line_delay: Seconds = 1.2
    low_health_fraction: Fraction = 0.3
    enemy_low_health_fraction: Fraction = 0.2
    close_victory_health_fraction: Fraction = 0.3
    strong_level_gap: Levels = 3
    weak_level_gap: Levels = 3
    reinforcement_after_seconds: Seconds = 5.0
    aid_given_chance: Fraction = 0.4
    field_banter_interval: Seconds = 30.0
    field_scenery_chance: Fraction = 0.3
    field_exchange_chance: Fraction = 0.35
    enemy_sighted_radius: Centimetres = 2500.0
    wait_up_distance: Centimetres = 1500.0
    exchange_max_distance: Centimetres = 500.0
    attention_linger: Seconds = 1.5
    listener_radius: Centimetres = 900.0
    listener_glance_chance: Fraction = 0.6
    dialogue_box_linger: Seconds = 1.5
    show_in_dialogue_box: Names = ("Field.Talk",)
    subtitles: Switch = True
    dialogue_volume: Fraction = 1.0
    full_volume_distance: Annotated[float, _within(replace(values.centimetres, low=1))] = 2500.0
    hearing_distance: Centimetres = 10_000.0
    duck_volume: Annotated[float, _within(replace(values.decibels, high=0))] = -9.0
    lip_sync: Switch = True
    lip_sync_weight_scale: Annotated[float, _within(Number(0, 4, (("%", 0.01),)))] = 1.0
    lip_sync_blend_speed: Annotated[float, _within(Number(0, 1000))] = 0.0
    language: Annotated[str, _read_by(values.language)] = "en"
    encoding: Annotated[str, _read_by(values.encoding)] = ""
    bake: BakeConfig = BakeConfig()
    faces: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def code_page(self) -> CodePage:
        return CodePage(self.language, self.encoding)

    def for_face(self, character: str) -> "Config":
        """These settings with the character's own lip-sync ones laid over them."""
        own = self.faces.get(fold(character))
        return replace(self, **own) if own else self

    def settings(self) -> dict[str, Any]:
        """Every setting, the bake's too, in one flat table as the file has them."""
        return {name: getattr(self.bake if name in _BAKE_SETTINGS else self, name) for name in SETTINGS}


def _types_of(section: type) -> dict[str, Any]:
    return {setting.name: setting.type for setting in fields(section) if get_origin(setting.type) is Annotated}


DEFAULTS = Config()
_BAKE_SETTINGS = _types_of(BakeConfig)
SETTINGS = _types_of(Config) | _BAKE_SETTINGS
_FACE_SETTINGS = [name for name in SETTINGS if name.startswith("lip_sync")]


def load_config(path: Path, base: Config = DEFAULTS) -> Config:
    """`base` gives what the file leaves out."""
    if not path.exists():
        return base
    table = read_toml(path, _own_code_page(path, base.code_page))
    faces: Any = next((table.pop(key) for key in list(table) if fold(key) == "faces"), {})
    if not isinstance(faces, dict) or not all(isinstance(own, dict) for own in faces.values()):
        raise InputError(path, "should hold one table a character, such as [faces.Kael]", "faces")
    found = _read_settings(path, table, list(SETTINGS))
    if folder := found.get("whisper_folder"):  # from the project's folder, wherever the command is run
        found["whisper_folder"] = str(path.absolute().parent.parent / folder)
    bake = replace(base.bake, **{name: found.pop(name) for name in _BAKE_SETTINGS if name in found})
    faces = {fold(name): _read_settings(path, own, _FACE_SETTINGS) for name, own in faces.items()}
    return replace(base, **found, bake=bake, faces={**base.faces, **faces})


def _own_code_page(path: Path, base: CodePage) -> CodePage:
    """The two settings that say how to read the file are ASCII, so they can be found before it is read."""
    found = {key.lower(): value for key, value in _CODE_PAGE_SETTING.findall(read_bytes(path).decode("latin-1"))}
    return replace(base, **_read_settings(path, {key: value for key, value in found.items() if value}, list(SETTINGS)))


def _read_settings(path: Path, table: dict[str, Any], known: list[str]) -> dict[str, Any]:
    by_key, found = {squash(name): name for name in known}, {}
    for key, value in _flatten(table):
        name = by_key.get(squash(key))
        if name is None:
            if close := nearest(key, known, cutoff=0.8):
                raise InputError(path, f"no such setting. Did you mean {close[0]}?", key)
            log.warning("%s: '%s' is not a setting, and is ignored", path, key)
        elif name in found:
            raise InputError(path, "set twice", key)
        else:
            try:
                found[name] = parse_setting(name, value)
            except ValueError as error:
                raise InputError(path, str(error), key) from error
    return found


def _flatten(table: dict[str, Any]) -> list[tuple[str, Any]]:
    """The settings are flat, so a [heading] that someone put above some of them changes nothing."""
    return [
        pair
        for key, value in table.items()
        for pair in (_flatten(value) if isinstance(value, dict) else [(key, value)])
    ]


def parse_setting(name: str, value: object) -> Any:
    """From TOML or a command line. It is read as a table's cell is (80%, 1,5 s, yes), and then held to its type."""
    kind, meta = get_args(SETTINGS[name])
    read = meta.extra["read"]
    if get_origin(kind) is tuple:
        items = value if isinstance(value, list) else str(value).split(",")
        typed = [read(str(item)) for item in items if str(item).strip()]
    else:
        typed = read(str(value))
    try:
        return msgspec.convert(typed, SETTINGS[name], strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"'{value}' should be {'a whole number ' * (kind is int)}{meta.description}") from error
