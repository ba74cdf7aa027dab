"""Questions about who is there, and where."""

from xeno_voice.core.bank import Bank, is_positional
from xeno_voice.core.names import fold
from xeno_voice.core.state import Actor, Request, State, World
from xeno_voice.core.units import ONE, ORIGIN, Position, distance, is_near, millionths

_MOVING_FOR = ONE  # since the last step


def actor(world: World, name: str) -> Actor | None:
    key = fold(name)
    return world.members.get(key) or world.enemies.get(key) or world.npcs.get(key)


def speaker_named(world: World, name: str) -> Actor | None:
    """Also an enemy that has just gone, who may still cry out, and a voice with no actor."""
    return actor(world, name) or world.departed.get(fold(name)) or world.voices.get(fold(name))


def voice_alone(bank: Bank, world: World, name: str, category: str, art: str | None = None) -> Actor | None:
    """On a channel that is not positional, a table needs no actor to speak for it."""
    key = fold(name)
    if key not in bank.tables or is_positional(bank, category, art):
        return None
    return world.voices.setdefault(key, Actor(bank.tables[key].name, key, key))


def speaker_of(bank: Bank, world: World, request: Request) -> Actor | None:
    present = (speaker_named if request.said_while_down else actor)(world, request.speaker)
    return present or voice_alone(bank, world, request.speaker, request.category, request.art)


def everyone(world: World) -> list[Actor]:
    return party(world) + sorted((*world.npcs.values(), *world.enemies.values()), key=lambda who: who.key)


def member(world: World, name: str) -> Actor | None:
    return world.members.get(fold(name))


def friend(world: World, name: str) -> Actor | None:
    """A member or a bystander: those who go down, where an enemy is defeated."""
    return member(world, name) or world.npcs.get(fold(name))


def enemy(world: World, name: str) -> Actor | None:
    return world.enemies.get(fold(name))


def leader(world: World) -> Actor | None:
    return world.members.get(world.leader)


def party(world: World) -> list[Actor]:
    return [world.members[key] for key in world.party]


def standing(world: World) -> list[Actor]:
    return [who for who in party(world) if not who.down]


def precedence(world: World, name: str) -> tuple[int, str]:
    """Who goes first in a tie: the leader, then the party in its order, then anyone else by name."""
    key = fold(name)
    if key == world.leader:
        return -1, key
    return world.party.index(key) if key in world.members else len(world.party), key


def spelling(bank: Bank, world: World, name: str) -> str:
    """The name as the project spells it, or else as the game first did."""
    known = bank.tables.get(fold(name)) or actor(world, name)
    return known.name if known and name else name


def in_battle(state: State) -> bool:
    return state.fight.began is not None


def health(who: Actor) -> int | None:
    """In millionths, if it is known."""
    return millionths(max(-1e6, min(1e6, who.hp / who.max_hp))) if who.hp is not None and who.max_hp else None


def is_alive(who: Actor) -> bool:
    return who.hp is None or who.hp > 0


def is_moving(who: Actor, now: int) -> bool:
    return now - who.moved_at <= _MOVING_FOR


def place(world: World, who: Actor | None) -> Position:
    """Someone whose position was never given stands with the leader."""
    return (who and who.pos) or ((first := leader(world)) and first.pos) or ORIGIN


def apart(world: World, one: Actor, other: Actor) -> int:
    return distance(place(world, one), place(world, other))


def ear(world: World) -> tuple[Position, float]:
    """The listener's position and yaw."""
    return world.listener or (place(world, None), 0.0)


def can_be_heard(bank: Bank, world: World, who: Actor) -> bool:
    return who.pos is None or is_near(who.pos, ear(world)[0], bank.settings.hearing_distance)


def nearest_enemy(world: World, who: Actor) -> Actor | None:
    """Of the living. One with no position is furthest, and of two as near, the one that is fighting counts."""
    here, nearest, least = place(world, who), None, (True, 0, True, "")
    for foe in world.enemies.values():
        if not least[0] and not (foe.pos and is_near(foe.pos, here, least[1] + 1)):  # most of a crowd
            continue
        remoteness = foe.pos is None, distance(foe.pos or here, here), foe.key not in world.engaged, foe.key
        if is_alive(foe) and (nearest is None or remoteness < least):
            nearest, least = foe, remoteness
    return nearest
