"""The global settings in rules/config.toml."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from xeno_voice.core.names import fold, squash
from xeno_voice.errors import InputError
from xeno_voice.suggestions import nearest
from xeno_voice.tables import values
from xeno_voice.tables.documents import read_toml
from xeno_voice.tables.text import CodePage, read_bytes
from xeno_voice.tables.values import Number, centimetres, fraction, seconds, whole

T = TypeVar("T")
log = logging.getLogger(__name__)
_CODE_PAGE_SETTING = re.compile(r"(?aim)^[ \t]*(language|encoding)[ \t]*=[ \t]*[\"']?([\w -]*)")


def _setting(default: T, parser: Callable[[str], Any]) -> T:
    return field(default=default, metadata={"parser": parser})


@dataclass(frozen=True)
class Config:
    """Seconds and centimetres throughout. docs/formats.md says what each setting does."""

    gap_seconds: float = _setting(0.8, seconds)
    reference_party_size: int = _setting(3, whole(Number(1, 64)))
    victory_line_delay: float = _setting(1.2, seconds)
    low_health_fraction: float = _setting(0.3, fraction)
    enemy_low_health_fraction: float = _setting(0.2, fraction)
    close_victory_health_fraction: float = _setting(0.3, fraction)
    strong_level_gap: int = _setting(3, whole(Number(0, 999)))
    weak_level_gap: int = _setting(3, whole(Number(0, 999)))
    reinforcement_after_seconds: float = _setting(5.0, seconds)
    aid_given_chance: float = _setting(0.4, fraction)
    field_banter_interval: float = _setting(30.0, seconds)
    field_scenery_chance: float = _setting(0.3, fraction)
    field_exchange_chance: float = _setting(0.35, fraction)
    enemy_sighted_radius: float = _setting(2500.0, centimetres)
    wait_up_distance: float = _setting(1500.0, centimetres)
    exchange_max_distance: float = _setting(500.0, centimetres)
    attention_linger: float = _setting(1.5, seconds)
    listener_radius: float = _setting(900.0, centimetres)
    listener_glance_chance: float = _setting(0.6, fraction)
    dialogue_box_linger: float = _setting(1.5, seconds)
    show_in_dialogue_box: tuple[str, ...] = _setting(("Field.Talk",), str.strip)
    subtitles: bool = _setting(True, values.switch)
    dialogue_volume: float = _setting(1.0, fraction)
    full_volume_distance: float = _setting(2500.0, replace(centimetres, low=1))
    lip_sync: bool = _setting(True, values.switch)
    lip_sync_weight_scale: float = _setting(1.0, Number(0, 4, (("%", 0.01),)))
    lip_sync_blend_speed: float = _setting(0.0, Number(0, 1000))
    language: str = _setting("en", values.language)
    encoding: str = _setting("", values.encoding)
    target_loudness: float = _setting(-16.0, Number(-50, -5, (("lufs", 1),)))
    peak_ceiling: float = _setting(-1.0, Number(-30, 0, (("dbtp", 1), ("db", 1))))
    lead_margin: float = _setting(0.02, replace(seconds, high=5))
    tail_margin: float = _setting(0.08, replace(seconds, high=5))
    sample_rate: int = _setting(0, values.sample_rate)
    take_format: str = _setting("wav", values.take_format)
    ogg_quality: float = _setting(0.6, fraction)
    faces: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def code_page(self) -> CodePage:
        return CodePage(self.language, self.encoding)

    def for_face(self, character: str) -> "Config":
        """These settings with the character's own lip-sync ones laid over them."""
        own = self.faces.get(fold(character))
        return replace(self, **own) if own else self


SETTINGS = {setting.name: setting for setting in fields(Config) if setting.metadata}
_FACE_SETTINGS = [name for name in SETTINGS if name.startswith("lip_sync")]


def load_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    table = read_toml(path, _own_code_page(path))
    faces: Any = next((table.pop(key) for key in list(table) if fold(key) == "faces"), {})
    if not isinstance(faces, dict) or not all(isinstance(own, dict) for own in faces.values()):
        raise InputError(path, "should hold one table a character, such as [faces.Kael]", "faces")
    return Config(
        **_read_settings(path, table, list(SETTINGS)),
        faces={fold(name): _read_settings(path, own, _FACE_SETTINGS) for name, own in faces.items()},
    )


def _own_code_page(path: Path) -> CodePage:
    """The two settings that say how to read the file are ASCII, so they can be found before it is read."""
    found = {key.lower(): value for key, value in _CODE_PAGE_SETTING.findall(read_bytes(path).decode("latin-1"))}
    return CodePage(**_read_settings(path, {key: value for key, value in found.items() if value}, list(SETTINGS)))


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
    setting = SETTINGS[name]
    parser = setting.metadata["parser"]
    if isinstance(setting.default, tuple):
        items = value if isinstance(value, list) else str(value).split(",")
        return tuple(parser(str(item)) for item in items if str(item).strip())
    return parser(str(value))
