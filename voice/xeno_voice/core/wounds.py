"""What blows, health, falls and revives do to the world."""

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.happenings import Blow, Happenings
from xeno_voice.core.state import Actor, State
from xeno_voice.core.world import actor, friend, health


def on_hit(bank: Bank, state: State, happened: Happenings, hit: ev.Hit) -> None:
    target = actor(state.world, hit.target)
    if target is None:
        happened.blows.append(Blow(hit, None, None, None))
        return
    if target.hp is None and hit.hp is not None and hit.damage is not None:
        target.hp = hit.hp + hit.damage
    before = health(target)
    if hit.hp is not None:
        target.hp = 0.0 if target.down else hit.hp
    elif target.hp is not None and hit.damage and hit.roll != "miss":
        target.hp = max(0.0, target.hp - hit.damage)
    happened.blows.append(Blow(hit, target, before, health(target)))
    if hit.hp is not None and hit.hp <= 0 and friend(state.world, hit.target):
        _fall(state, happened, target)


def on_health(bank: Bank, state: State, happened: Happenings, event: ev.Health) -> None:
    if who := actor(state.world, event.id):
        who.hp = event.hp
        if event.hp > 0:
            who.down = False
        elif friend(state.world, event.id):
            happened.falls.append((who, event))
            _fall(state, happened, who)


def on_downed(bank: Bank, state: State, happened: Happenings, event: ev.Downed) -> None:
    if who := friend(state.world, event.id):
        happened.falls.append((who, event))
        _fall(state, happened, who)
    else:
        happened.deeds.append(event)


def _fall(state: State, happened: Happenings, who: Actor) -> None:
    if not who.down:
        who.down, who.hp = True, 0.0
        state.fight.someone_fell |= who.key in state.world.members
        happened.silenced.append(who.key)
        if who not in happened.fallen:
            happened.fallen.append(who)


def on_revive(bank: Bank, state: State, happened: Happenings, event: ev.Revive) -> None:
    target = friend(state.world, event.target)
    if target and target.down:
        target.down, target.hp = False, target.hp or None
    happened.deeds.append(event)
