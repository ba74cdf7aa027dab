"""A scenario's TOML: who is there, where the leader goes, and what is pressed when."""

from dataclasses import dataclass
from typing import Literal

from xeno_combat.combo.graph import Trigger
from xeno_combat.data.facts import Facts
from xeno_combat.data.named import Fault
from xeno_combat.data.quantities import Amount, Count, Length, Level, Positive, Seconds

MAX_ENEMIES = 2000
NO_FACTS = Facts()
ABOUT_A_MEMBER = ("switch", "talk", "revive")  # inputs whose `name` is a member's
ABOUT_ANYONE = ("facts", "speak")  # those whose `name` may also be an enemy's or a bystander's


@dataclass(frozen=True, slots=True)
class Spawn:
    """Its enemies are called `<id>_1`, `<id>_2`, ..., where `id` is by default the enemy's name in lower case."""

    enemy: str
    at: complex
    count: Count = 1
    level: Level | None = None
    id: str | None = None
    time: Seconds = 0
    facing: float = 180
    wander_radius: Length = 250
    patrol: tuple[complex, ...] = ()
    squad: bool = True
    provoked: bool = False
    facts: Facts = NO_FACTS


@dataclass(frozen=True, slots=True)
class Bystander:
    """Someone who stands there from the start, can be given lines, and does not fight."""

    id: str
    at: complex
    kind: str | None = None
    facts: Facts = NO_FACTS


@dataclass(frozen=True, slots=True)
class Leg:
    """The autopilot goes to a place, and there perhaps jumps, talks to someone, saves, and waits."""

    to: complex
    speed: Positive = 380
    wait: Seconds = 0
    jump: bool = False
    talk: str | None = None
    save: bool = False


@dataclass(frozen=True, slots=True)
class Wall:
    """A round obstacle to sight."""

    name: str
    at: complex
    radius: Length


@dataclass(frozen=True, slots=True)
class Tactics:
    attack: Literal["focus", "at_will"] = "focus"
    use_arts: bool = True
    stay_back: bool = False


@dataclass(frozen=True, slots=True)
class Input:
    t: Seconds
    do: Literal[
        "target_next", "target_prev", "exit", "attack", "art", "cursor_up", "cursor_down", "confirm", "open_switch",
        "switch", "revive", "talk", "jump", "go", "halt", "camera", "press", "stick", "route", "add_tag", "remove_tag",
        "tactics", "autopilot", "conversation", "provoke", "befriend", "remove", "victory", "facts", "speak",
    ]  # fmt: skip
    name: str | None = None
    to: complex | None = None
    yaw: float = 0
    speed: Positive | None = None
    trigger: Trigger = "started"
    on: bool = True
    tactics: Tactics = Tactics()
    facts: Facts = NO_FACTS
    category: str | None = None
    line: str | None = None
    addressee: str | None = None

    def __post_init__(self) -> None:
        named = ("art", "switch", "talk", "press", "add_tag", "remove_tag", "provoke", "befriend", "remove")
        if self.do in (*named, "speak") and self.name is None:
            raise Fault("name", f"is missing, and {self.do} needs one")
        if self.do in ("go", "stick") and self.to is None:
            raise Fault("to", f"is missing, and {self.do} needs [x, y]")
        if self.do == "facts" and not self.facts.given():
            raise Fault("facts", 'is missing, and should be such as { zone = "swamp" }')
        if self.do == "speak" and not (self.category or self.line):
            raise Fault("category", "is missing, and speak needs it or a line")


@dataclass(frozen=True, slots=True)
class Autopilot:
    on: bool = True
    hunt_radius: Length = 1500
    reaction: Seconds = 0.9
    combo_interval: Seconds = 20


@dataclass(frozen=True, slots=True)
class Scenario:
    """It ends `linger` after the last thing in it has happened, but not before `duration`, nor after `limit`."""

    about: str | None = None
    party: tuple[str, ...] = ()
    leader: str | None = None
    level: Level = 10
    exp: Amount = 0
    gauge: Amount = 0
    start: complex = 0j
    facing: float = 0
    tactics: Tactics = Tactics()
    autopilot: Autopilot = Autopilot()
    duration: Seconds = 0
    linger: Seconds = 10
    limit: Seconds = 1800
    route: tuple[Leg, ...] = ()
    spawns: tuple[Spawn, ...] = ()
    walls: tuple[Wall, ...] = ()
    inputs: tuple[Input, ...] = ()
    facts: Facts = NO_FACTS
    bystanders: tuple[Bystander, ...] = ()

    def __post_init__(self) -> None:
        if sum(spawn.count for spawn in self.spawns) > MAX_ENEMIES:
            raise Fault("spawns", f"more than the limit of {MAX_ENEMIES} enemies")

    def outsiders(self) -> list[str]:
        """The ids of its enemies and bystanders."""
        return [*(name for names in self.enemy_ids() for name in names), *(who.id for who in self.bystanders)]

    def enemy_ids(self) -> list[list[str]]:
        """For each spawn, the ids of its enemies."""
        counts: dict[str, int] = {}
        ids = []
        for spawn in self.spawns:
            stem = (spawn.id or spawn.enemy).lower().replace(" ", "_")
            first, counts[stem] = counts.get(stem, 0), counts.get(stem, 0) + spawn.count
            ids.append([f"{stem}_{number + 1}" for number in range(first, counts[stem])])
        return ids
