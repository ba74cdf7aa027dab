"""Actors coming and going, and what is forgotten with them."""

from xeno_voice.core.bank import Bank
from xeno_voice.core.names import fold
from xeno_voice.core.state import Actor, State, World, open_requests
from xeno_voice.core.world import enemy, spelling

MAX_ENEMIES = 10_000  # past this the oldest is forgotten, so a game that never removes them costs no memory


def seat_default_party(bank: Bank, world: World) -> None:
    """Until the game names a party, it is the whole cast, less enemies and bystanders."""
    if not world.party_is_named:
        world.party = [key for key in bank.party if key not in world.outsiders]
        world.members = {key: world.members.get(key) or Actor(bank.tables[key].name, key, key) for key in world.party}
        if world.leader not in world.members:
            world.leader = next(iter(world.party), "")


def add_enemy(bank: Bank, state: State, name: str) -> Actor:
    world, key = state.world, fold(name)
    if len(world.enemies) >= MAX_ENEMIES:
        forget_enemy(state, next(iter(world.enemies)))
    if world.departed.pop(key, None):
        _forget_own(state, key)
    world.enemies[key] = added = world.npcs.pop(key, None) or Actor(spelling(bank, world, name), key, key)
    added.down = False  # a bystander who joins the enemy
    world.unsighted.add(key)
    return added


def enemy_or_new(bank: Bank, state: State, name: str) -> Actor:
    return enemy(state.world, name) or add_enemy(bank, state, name)


def add_npc(bank: Bank, state: State, name: str) -> Actor:
    world, key = state.world, fold(name)
    if len(world.npcs) >= MAX_ENEMIES:
        forget_npc(state, next(iter(world.npcs)))
    world.npcs[key] = added = Actor(spelling(bank, world, name), key, key)
    return added


def count_engaged(world: World) -> int:
    """Who joins and leaves is noted from here on, so that no event has to copy or walk a large fight."""
    world.joined.clear()
    world.left.clear()
    return len(world.engaged)


def engage(world: World, key: str) -> None:
    if key not in world.engaged:
        world.engaged.add(key)
        _note_change(key, world.joined, world.left)


def disengage(world: World, key: str) -> None:
    if key in world.engaged:
        world.engaged.remove(key)
        _note_change(key, world.left, world.joined)


def _note_change(key: str, changes: set[str], opposites: set[str]) -> None:
    if key in opposites:
        opposites.remove(key)
    else:
        changes.add(key)


def take_off_field(state: State, key: str) -> Actor:
    disengage(state.world, key)
    state.world.unsighted.discard(key)
    return state.world.enemies.pop(key)


def forget_enemy(state: State, key: str) -> None:
    take_off_field(state, key)
    _forget_own(state, key)


def _forget_own(state: State, key: str) -> None:
    """An enemy's facts and cooldowns go with it, since its id may be used again."""
    if key not in state.world.members:
        state.memory.own_facts.pop(key, None)
        state.memory.speaker_began.pop(key, None)


def forget_npc(state: State, key: str) -> None:
    """A bystander's facts stay, for when they are met again."""
    del state.world.npcs[key]
    state.memory.speaker_began.pop(key, None)


def forget_departed(state: State) -> None:
    """Those that no line is by or about any more."""
    needed = {state.fight.mightiest_beaten, *(request.about for request in open_requests(state))}
    for key in state.world.departed.keys() - needed:
        del state.world.departed[key]
        if key not in state.world.npcs:
            _forget_own(state, key)
