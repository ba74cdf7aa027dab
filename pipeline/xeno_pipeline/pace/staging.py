"""The events that a game would send to bring about what a trigger's On names."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Literal

from xeno_voice import events as ev
from xeno_voice.core.events import KEYS
from xeno_voice.core.names import event_key
from xeno_voice.core.units import Position
from xeno_voice.core.values import Given
from xeno_voice.project.triggers import on_key

Timed = tuple[float, ev.Event]  # with the seconds after the act begins
FULL_HEALTH = 100.0
_UNDONE = 6.0  # seconds after which the fallen stand again, and a fight is over
_LOW = 5.0
_BY_THE_PARTY = ("critical", "miss", "nearly_won", "enemy_hurt", "enemy_low_health")
_ROLLS: dict[object, Literal["hit", "critical", "blocked", "miss"]] = {
    "critical": "critical",
    "blocked": "blocked",
    "miss": "miss",
    "evaded": "miss",
}
_IN_A_FIGHT = ("draw", "engaged", "disengaged", "defeated", "won", "wiped", "enemy", "leader")


@dataclass(frozen=True)
class Act:
    """The event should have the `fields`. `foe` is the id, the kind and the place of an enemy in the cast."""

    on: str
    id: str
    target: str
    fields: dict[str, Given]
    art: str
    in_battle: bool
    foe: tuple[str, str, Position] | None


def staged(act: Act) -> Iterator[Timed]:
    """Nothing for banter, which comes by itself, nor for the game's controls, such as `pause`."""
    name, _, detail = on_key(act.on).partition(".")
    name, (foe, kind, pos) = event_key(name), act.foe or ("an enemy", None, None)
    arrival = ev.Enemy(foe, 1, FULL_HEALTH, pos, kind)
    if act.in_battle or (name in _IN_A_FIGHT and detail != "sighted"):
        yield from [(0, arrival), (0, ev.Engaged(foe)), (_UNDONE, ev.Disengaged(foe))]
    if name in KEYS.values():
        for after, event in _ours(act, name, detail, arrival):
            yield after, _with_fields(event, act.fields) if KEYS[type(event)] == name else event
    elif name != "banter":
        yield 0, ev.Own(act.on, act.id, act.target, act.fields, art=act.art or None)


def _with_fields(event: ev.Event, wanted: dict[str, Given]) -> ev.Event:
    """With those that this kind of event does not have."""
    known = {own.name for own in fields(event)}
    return replace(event, more={name: value for name, value in wanted.items() if name not in known} or None)


def _ours(act: Act, name: str, detail: str, foe: ev.Enemy) -> list[Timed]:
    doer = foe.id if detail == "enemy" else act.id
    match name, detail:
        case "hit", _:
            return [(0, foe), *_blow(act, detail, foe.id)]
        case "downed", _:
            return [(0, ev.Downed(act.id)), (_UNDONE, ev.Health(act.id, FULL_HEALTH))]
        case "enemy", "downed_someone":
            return [(0, ev.Hit(foe.id, act.target, "hit", hp=0)), (_UNDONE, ev.Health(act.target, FULL_HEALTH))]
        case "enemy", "last":
            return [(0, ev.Engaged("another enemy")), (2, ev.Defeated("another enemy"))]
        case "enemy", "reinforcement":
            return [(_UNDONE - 0.5, ev.Engaged("another enemy")), (2 * _UNDONE, ev.Removed("another enemy"))]
        case "enemy", "sighted":
            return [(0, ev.Enemy("a new enemy", kind=foe.kind, pos=(1000, 0, 0))), (_UNDONE, ev.Removed("a new enemy"))]
        case "defeated", _:
            return [(2, ev.Defeated(foe.id)), (_UNDONE - 1, foe)]
        case "won", _:
            fall: list[Timed] = [(0, ev.Downed(act.target)), (1, ev.Health(act.target, FULL_HEALTH))]
            return [*(fall if detail == "close" else ()), (2, ev.Won())]
        case "wiped", _:
            return [(2, ev.Wiped())]
        case "revive", _:
            return [(0, ev.Downed(act.target)), (2, ev.Revive(act.id, act.target))]
        case "art", "aid":
            return [(0, ev.Art(act.id, act.art or "heal", "heal", (act.target,)))]
        case "art", _:
            return [(0, foe), (0, ev.Art(doer, act.art or str(act.fields.get("art", "attack"))))]
        case "reaction", "party":
            return [(0, ev.Reaction(act.id, "topple"))]
        case "reaction", _:
            return [
                (0, ev.Reaction(foe.id, "break" if detail == "break" else "daze" if detail == "daze" else "topple"))
            ]
        case "gauge", _:
            return [(0, ev.Gauge(1, detail == "full" or bool(act.fields.get("full")))), (_UNDONE, ev.Gauge(0))]
        case "leader", _:
            return [(1, ev.Leader(act.target)), (3, ev.Leader(act.id))]
        case "levelup", _:
            return [(0, ev.LevelUp(act.id, 2))]
        case "facts", _:
            return [(0, ev.Facts(act.fields))]
    simple = (ev.Draw, ev.Swing, ev.Jump, ev.TalentReady, ev.Talk)
    return [(0, kind(doer)) for kind in simple if KEYS[kind] == name]


def _blow(act: Act, detail: str, foe: str) -> list[Timed]:
    """What the runtime notices of a blow has the one whom it befalls as its id."""
    if not detail:
        attacker, victim = act.id, act.target
    elif detail in _BY_THE_PARTY:
        attacker, victim = act.target if detail.startswith("enemy") else act.id, foe
    else:
        attacker, victim = foe, act.id
    given = act.fields.get("damage")
    damage = float(given) if isinstance(given, int | float) else 10.0
    left = _LOW if detail.endswith(("low_health", "nearly_won")) else max(_LOW, FULL_HEALTH - damage)
    hit = ev.Hit(attacker, victim, _ROLLS.get(detail or act.fields.get("roll"), "hit"), damage, left)
    return [(0, hit), (_UNDONE, ev.Health(victim, FULL_HEALTH))]
