"""arts.toml, party.toml and enemies.toml."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from xeno_combat.data.named import Fault, Named
from xeno_combat.data.quantities import Amount, Chance, Interval, Length, Level, Positive, Seconds, Span
from xeno_voice.core.names import squash

Side = Literal["front", "side", "back"]
REACTIONS = ("break", "topple", "daze")
NEEDS = {"topple": "break", "daze": "topple"}  # a reaction lands only on the one before it


def _set_tag(holder: object, tag: str) -> None:
    """`Status.XenoCore.Reaction.Break` and `break` are one tag."""
    object.__setattr__(holder, "tag", squash(tag.rpartition(".")[2]))


@dataclass(frozen=True)
class Effect:
    """A tag put on whoever an art or swing lands on. While it lasts, it scales their damage dealt and taken."""

    tag: str
    duration: Interval = 5
    only_from: Side | None = None
    dealt: Amount = 1
    taken: Amount = 1

    def __post_init__(self) -> None:
        _set_tag(self, self.tag)


@dataclass(frozen=True)
class Condition:
    when: Literal[
        "target_has_tag",
        "target_lacks_tag",
        "target_health_below",
        "target_health_above",
        "holding_aggro",
        "not_holding_aggro",
        "target_facing_me",
        "target_not_facing_me",
        "ally_needs_healing",
        "recipient_lacks_tag",
    ]
    tag: str = ""
    percent: Amount = 50
    still_active_on_impact: bool = False
    required: bool = False
    bonus: float = 1

    def __post_init__(self) -> None:
        if self.when.endswith("tag") and not self.tag:
            raise Fault("tag", f"is missing, and {self.when} needs one")
        _set_tag(self, self.tag)


@dataclass(frozen=True)
class Art:
    name: str
    kind: Literal["attack", "heal", "buff"] = "attack"
    target: Literal["enemy", "area", "self", "ally", "party"] = "enemy"
    power: Amount = 1.5
    duration: Interval = 1.3
    hits: tuple[Seconds, ...] = (0.6,)
    range: Length = 420
    radius: Length = 500
    cooldown: Seconds = 20
    threat: float = 0
    force: Amount = 1
    ether: bool = False
    bonus_from: Side | None = None
    bonus_power: Amount = 2
    effects: tuple[Effect, ...] = ()
    priority: float = 1
    conditions: tuple[Condition, ...] = ()
    wait_for_reaction: bool = True
    chain_bonus: float = 3

    def __post_init__(self) -> None:
        if not self.hits or list(self.hits) != sorted(self.hits) or self.hits[-1] > self.duration:
            raise Fault("hits", f"should be one or more times in order, within the duration of {self.duration:g} s")
        if (self.kind == "attack") != (self.target in ("enemy", "area")):
            raise Fault("target", "an attack is aimed at enemy or area, and a heal or buff at self, ally or party")

    @cached_property
    def best_side(self) -> Side | None:
        """Where it is worth walking to, to use this art."""
        return self.bonus_from or next((effect.only_from for effect in self.effects if effect.only_from), None)

    @cached_property
    def follows(self) -> str | None:
        """The reaction that its own reaction needs the target to be in."""
        return next((NEEDS[effect.tag] for effect in self.effects if effect.tag in NEEDS), None)


@dataclass(frozen=True)
class Move:
    """One swing. With `art`, the attack is that art, and takes its duration and hits from there."""

    duration: Interval = 1.0
    contact: Seconds = 0.45
    power: Amount = 1
    window: Span | None = None
    points: tuple[Seconds, ...] = ()
    art: str | None = None

    def __post_init__(self) -> None:
        if self.contact > self.duration:
            raise Fault("contact", f"is after the end, at {self.duration:g} s, so it would never hurt")
        if self.window and not self.window[0] < self.window[1]:
            raise Fault("window", "should be [opens, closes], in that order")


@dataclass(frozen=True)
class Weapon:
    swings: tuple[Move, ...] = (Move(),)
    play_rate: Positive = 1
    recovery: Seconds = 1.2
    range: Length | None = None
    force: Amount = 1
    effects: tuple[Effect, ...] = ()
    talent_art: str | None = None
    talent_charge_per_hit: Chance = 0.1
    graph: str | None = None
    moves: Named[Move] = field(default_factory=Named)

    def __post_init__(self) -> None:
        if not self.swings:
            raise Fault("swings", "needs at least one swing")


@dataclass(frozen=True, kw_only=True)
class Fighter:
    """Health and attack are at level 1, and grow with each level."""

    name: str
    health: Positive
    attack: Amount
    defence: Amount = 0
    critical_chance: Chance = 0.1
    block_chance: Chance = 0.08
    run_speed: Positive = 600
    push_distance: Length = 60
    weapon: Weapon = Weapon()
    arts: tuple[str, ...] = ()
    decision_interval: Interval = 1.5
    post_art_cooldown: Seconds = 3
    heal_threshold: Chance = 0.5
    seek_positional_bonus: bool = True

    @property
    def all_arts(self) -> list[str]:
        """The palette, the talent art, and those that its combos play."""
        names = (*self.arts, self.weapon.talent_art, *(move.art for move in self.weapon.moves.values()))
        return [name for name in names if name]


@dataclass(frozen=True, kw_only=True)
class Member(Fighter):
    """`arts` is the palette, in order. An art's level above 1 adds a tenth to its power for each."""

    art_levels: Named[Level] = field(default_factory=Named)
    talkable: bool = True
    expressions: tuple[str, ...] = ("happy", "relaxed")
    social_expressions: tuple[str, ...] | None = None
    solo_expressions: tuple[str, ...] | None = None

    @property
    def faces_in_chat(self) -> tuple[str, ...]:
        return self.expressions if self.social_expressions is None else self.social_expressions

    @property
    def faces_alone(self) -> tuple[str, ...]:
        return self.expressions if self.solo_expressions is None else self.solo_expressions


@dataclass(frozen=True, kw_only=True)
class Enemy(Fighter):
    seek_positional_bonus: bool = False
    detection: Literal["none", "sight", "sound", "ether"] = "sight"
    detection_range: Length = 1200
    always_aggro: bool = False
    unique: bool = False
    exp: Amount = 10
