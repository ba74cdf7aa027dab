"""A project's tables, rules and settings as the bank that the core runs on."""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import fields, replace
from weakref import WeakKeyDictionary

from xeno_voice.core import bank
from xeno_voice.core.names import art_key, category_key, fact_key, fold
from xeno_voice.core.units import millionths
from xeno_voice.project.config import Config
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.rules import Rule, Rules
from xeno_voice.project.story import facts_in

TALK = "Field.Talk"
TALK_WAIT = 60.0  # seconds
_WHOLE = ("_size", "_gap", "_radius", "_distance")  # the endings of settings that are counts or centimetres
_tables: WeakKeyDictionary[Character, bank.Table] = WeakKeyDictionary()  # so that a reload compiles only what changed


def compile_bank(cast: Mapping[str, Character], rules: Rules, config: Config) -> bank.Bank:
    return bank.Bank(
        _settings(config),
        _rules(rules),
        {key: _tables.get(who) or _tables.setdefault(who, _table(who)) for key, who in cast.items()},
        tuple(key for key in sorted(cast) if not cast[key].is_foe),
        lip_sync(config),
        {key: lip_sync(config.for_face(key)) for key in config.faces},
    )


def lip_sync(config: Config) -> bank.LipSync:
    return bank.LipSync(config.lip_sync, float(config.lip_sync_weight_scale), float(config.lip_sync_blend_speed))


def _settings(config: Config) -> bank.Settings:
    values = {own.name: getattr(config, own.name) for own in fields(bank.Settings)}
    for own in fields(bank.Settings):
        if own.type is int:
            values[own.name] = round(values[own.name]) if own.name.endswith(_WHOLE) else millionths(values[own.name])
    return bank.Settings(**values)


def _rules(rules: Rules) -> dict[str, bank.Rule]:
    """The player has stopped to talk, so Field.Talk always answers."""
    compiled = {key: _rule(rule) for key, rule in zip(rules.rows, rules.all(), strict=True)}
    if talk := rules.find(TALK):
        own = rules.rows.get(category_key(TALK))
        wait = talk.wait if talk.wait or (own and own["Wait"]) else TALK_WAIT
        compiled[category_key(TALK)] = replace(_rule(talk), wait=millionths(wait), always_answers=True)
    return compiled


def _rule(rule: Rule) -> bank.Rule:
    return bank.Rule(
        rule.category,
        millionths(rule.priority),
        _chance(rule.chance),
        _chance(rule.ai_chance),
        rule.scale_with_party_size,
        millionths(rule.speaker_cooldown),
        millionths(rule.category_cooldown),
        rule.overlaps,
        float(rule.volume),
        millionths(rule.wait),
        rule.channel,
        art_key(rule.art),
    )


def _chance(share: float) -> int:
    """However slight, it is not 0, which turns a category or a row off."""
    return max(millionths(share), int(share > 0))


def _table(character: Character) -> bank.Table:
    lines: dict[str, bank.Line] = {}
    categories = defaultdict(list)
    for line in character.lines:
        if takes := tuple([bank.Take(take.name, max(1, millionths(take.duration))) for take in line.playable]):
            key = fact_key(line.name)
            while key in lines:  # "go on" beside "go_on"
                key += "_"
            lines[key] = _line(line, key, takes)
            categories[category_key(line.category)].append(key)
    facts = frozenset(name for line in lines.values() if line.story for name in facts_in(line.story))
    by_category = {category: tuple(keys) for category, keys in categories.items()}
    return bank.Table(character.name, fact_key(character.name).replace(".", "_"), lines, by_category, facts)


def _line(line: Line, key: str, takes: tuple[bank.Take, ...]) -> bank.Line:
    return bank.Line(
        line.name,
        key,
        line.category,
        takes,
        art_key(line.art),
        fold(line.addressee),
        line.reply,
        line.subtitle,
        line.expression,
        line.expression_weight,
        line.volume,
        zlib.crc32(line.subtitle.encode(errors="replace")),
        _chance(line.weight),
        fold(line.reply_from),
        line.story,
    )
