"""What enemies ask for. One whose kind has no table asks for nothing."""

from collections.abc import Iterator

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.state import Actor, Request, State
from xeno_voice.core.triggers import crosses, feller, hurts, lands
from xeno_voice.core.world import enemy, is_alive


def foe_requests(bank: Bank, state: State, happened: Happenings) -> Iterator[Request]:
    world = state.world

    def ask(foe: Actor | None, category: str, art: str | None = None, to: str | None = None) -> list[Request]:
        is_voiced = foe and foe.table in bank.tables and foe.key not in world.members
        return [Request(foe.name, category, art, to, about=foe.key)] if foe and is_voiced else []

    if happened.engaged_before is not None:
        for key in sorted(world.joined):
            yield from ask(world.enemies[key], "Foe.Engage")
    for event in happened.deeds:
        if type(event) is ev.Art:
            yield from ask(enemy(world, event.id), "Foe.Art", event.art)
        elif type(event) is ev.Swing:
            yield from ask(enemy(world, event.id), "Foe.Attack")
    for blow in happened.blows:
        foe = blow.target
        if not foe or foe.key in world.npcs or not lands(blow) or foe.down or not is_alive(foe):
            continue
        if crosses(blow, bank.settings.enemy_low_health_fraction):
            yield from ask(foe, "Foe.LowHP")
        if hurts(blow):
            yield from ask(foe, "Foe.Hurt")
    for victim in happened.fallen:
        yield from ask(feller(state, happened, victim), "Foe.Taunt", to=victim.name)
    for foe in happened.defeated:
        for request in ask(foe, "Foe.Defeated"):
            request.said_while_down = True
            yield request
