"""Names what enemies have done and suffered, for the triggers."""

from collections.abc import Iterator

from xeno_voice.core import events as ev
from xeno_voice.core.bank import Bank
from xeno_voice.core.happenings import Happenings
from xeno_voice.core.noticing import crosses, feller, hurts, lands
from xeno_voice.core.state import Actor, Notice, Request, State
from xeno_voice.core.triggers import fire
from xeno_voice.core.world import enemy, is_alive, spelling


def foe_requests(bank: Bank, state: State, happened: Happenings) -> Iterator[Request]:
    world = state.world

    def notice(on: str, foe: Actor | None, target: str = "", *events: ev.Event) -> list[Request]:
        if not foe or foe.key in world.members:
            return []
        art = next((event.art for event in events if isinstance(event, ev.Art)), None)
        fallen_table = foe.table if foe.down else None
        return fire(bank, state, Notice(on, foe.name, target, foe.key, art, fallen_table=fallen_table), *events)

    if happened.engaged_before is not None:
        for key in sorted(world.joined):
            yield from notice("engaged.enemy", world.enemies[key])
    for event in happened.deeds:
        if type(event) is ev.Art:
            yield from notice("art.enemy", enemy(world, event.id), "", event)
        elif type(event) is ev.Swing:
            yield from notice("swing.enemy", enemy(world, event.id), "", event)
    for blow in happened.blows:
        foe = blow.target
        if not foe or foe is not world.enemies.get(foe.key) or not lands(blow) or not is_alive(foe):
            continue
        attacker = spelling(bank, world, blow.hit.id)
        if crosses(blow, bank.settings.enemy_low_health_fraction):
            yield from notice("hit.enemy_low_health", foe, attacker, blow.hit)
        if hurts(blow):
            yield from notice("hit.enemy_hurt", foe, attacker, blow.hit)
    for victim in happened.fallen:
        yield from notice("enemy.downed_someone", feller(state, happened, victim), victim.name)
    for foe in happened.defeated:
        yield from notice("defeated.enemy", foe)
