"""Names what happens out of battle: the banter timer, enemies sighted, and companions left behind."""

from xeno_voice.core.bank import Bank
from xeno_voice.core.dice import pick, roll
from xeno_voice.core.selection import can_say
from xeno_voice.core.state import Actor, Notice, Request, State
from xeno_voice.core.triggers import fire
from xeno_voice.core.units import NEVER, ONE, is_near
from xeno_voice.core.world import apart, in_battle, is_moving, leader, place, standing

_SHORTEST_INTERVAL = ONE // 10


def banter_due(bank: Bank, state: State) -> int:
    interval = bank.settings.field_banter_interval
    if state.banter_since is None or not interval:
        return NEVER
    return state.banter_since + max(interval, _SHORTEST_INTERVAL)


def banter(bank: Bank, state: State) -> list[Request]:
    """One tick of the timer. Never during a conversation."""
    state.banter_since, first = state.clock, leader(state.world)
    if state.world.in_conversation:
        return []
    requests = fire(bank, state, Notice("banter"))
    if first:
        requests += exchange(bank, state) or remark(bank, state, first)
    return requests


def exchange(bank: Bank, state: State) -> list[Request]:
    """Some of the time, one member opens to another who is near."""
    if not roll(state.speaker_dice, bank.settings.field_exchange_chance):
        return []
    pairs = [
        Notice("banter.exchange", opener.name, ally.name)
        for opener in standing(state.world)
        for ally in standing(state.world)
        if opener is not ally
        and apart(state.world, opener, ally) <= bank.settings.exchange_max_distance
        and any(can_say(bank, state, opener, own.category, ally) for own in bank.triggers.get("banter.exchange", ()))
    ]
    return fire(bank, state, pick(state.speaker_dice, pairs)) if pairs else []


def remark(bank: Bank, state: State, first: Actor) -> list[Request]:
    """Travel while the leader moves, and otherwise scenery or idle."""
    if is_moving(first, state.clock):
        on = "banter.travel"
    else:
        on = "banter.scenery" if roll(state.speaker_dice, bank.settings.field_scenery_chance) else "banter.idle"
    return fire(bank, state, Notice(on))


def look_around(bank: Bank, state: State) -> list[Request]:
    """After someone has moved."""
    first = leader(state.world)
    if in_battle(state) or state.world.in_conversation or first is None:
        return []
    return enemy_sighted(bank, state, first) + wait_up(bank, state, first)


def enemy_sighted(bank: Bank, state: State, first: Actor) -> list[Request]:
    """Once for each enemy that comes near the leader before it fights."""
    world, here, radius = state.world, place(state.world, first), bank.settings.enemy_sighted_radius
    seen = [key for key in world.unsighted if (pos := world.enemies[key].pos) and is_near(pos, here, radius)]
    if not seen:
        return []
    world.unsighted.difference_update(seen)
    nearest = min(seen, key=lambda key: (apart(world, world.enemies[key], first), key))
    return fire(bank, state, Notice("enemy.sighted", target=world.enemies[nearest].name, about=nearest))


def wait_up(bank: Bank, state: State, first: Actor) -> list[Request]:
    """Each time that a companion falls far behind a moving leader. Far ahead is not behind."""
    here, requests = place(state.world, first), []
    for who in state.world.members.values():
        if not who.pos or is_near(who.pos, here, bank.settings.wait_up_distance):
            who.left_behind = False
        elif not (who.left_behind or who.down) and first.came_from and is_moving(first, state.clock):
            forward = here[0] - first.came_from[0], here[1] - first.came_from[1]
            if forward[0] * (who.pos[0] - here[0]) + forward[1] * (who.pos[1] - here[1]) <= 0:
                who.left_behind = True
                requests += fire(bank, state, Notice("move.left_behind", who.name))
    return requests
