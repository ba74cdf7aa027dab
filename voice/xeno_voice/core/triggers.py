"""What a moment asks for, one function a trigger. They run once all of its events have changed the world."""

from collections.abc import Callable, Iterator
from typing import Any

from xeno_voice.core import events as ev
from xeno_voice.core import pacing
from xeno_voice.core.bank import Bank, rule_for
from xeno_voice.core.dice import roll
from xeno_voice.core.facts import given_facts
from xeno_voice.core.happenings import Blow, Happenings
from xeno_voice.core.names import fact_key, fold
from xeno_voice.core.replies import usual_answer
from xeno_voice.core.selection import anyone_of, call_for_party, has_line
from xeno_voice.core.state import Actor, Request, State
from xeno_voice.core.units import ONE
from xeno_voice.core.world import actor, enemy, in_battle, leader, member, nearest_enemy, precedence, spelling

LEVEL_UP_BURST = 2 * ONE
Requests = list[Request]
_OWN_LINES: dict[type[ev.Event], str] = {
    ev.Swing: "Effort.Attack",
    ev.Jump: "Effort.Jump",
    ev.TalentReady: "TalentReady",
    ev.Downed: "Downed",  # this and the next come here only for someone who is not in the party
    ev.Leader: "TakeControl",
}


def triggered(bank: Bank, state: State, happened: Happenings) -> Iterator[Request]:
    for event in _in_turn(state, happened) if happened.deeds else ():
        if trigger := _DEEDS.get(type(event)):
            yield from trigger(bank, state, event)
    for blow in happened.blows:
        for reaction in (hit_roll, hurt, low_health, enemy_low):
            for request in reaction(bank, state, blow):
                request.about = fold(blow.hit.target if member(state.world, blow.hit.id) else blow.hit.id)
                yield request
    if happened.fallen or happened.leader_before or happened.gauge_before or happened.engaged_before is not None:
        for change in (downed, take_control, party_gauge, enemy_ranks):
            yield from change(bank, state, happened)


def asked_by_game(bank: Bank, state: State, happened: Happenings) -> Requests:
    """The `speak` events, in the game's own order."""
    return [speak(bank, state, event) for event in happened.deeds if type(event) is ev.Speak]


def _in_turn(state: State, happened: Happenings) -> list[ev.Event]:
    """The deeds that may ask for a line: the leader's first, no enemy's, and of a bystander only a talk."""
    world = state.world

    def doer(event: ev.Event) -> str:
        return fold(getattr(event, "id", ""))

    deeds = [
        e for e in happened.deeds if doer(e) in world.members or not (enemy(world, doer(e)) or doer(e) in happened.gone)
    ]
    if world.npcs:
        deeds = [e for e in deeds if type(e) is ev.Talk or doer(e) in world.members or doer(e) not in world.npcs]
    if len(deeds) > 1:
        deeds.sort(key=lambda event: (precedence(world, doer(event)), type(event).__name__, _details(event)))
    return deeds


def _details(event: ev.Event) -> tuple[str, ...]:
    if type(event) is ev.Art:
        return event.art, event.kind or "", *event.targets
    return (event.kind, event.target) if type(event) is ev.Reaction else ()


def _ask(bank: Bank, state: State, name: str, category: str) -> Requests:
    return [Request(spelling(bank, state.world, name), category)]


# Deeds


def speak(bank: Bank, state: State, event: ev.Speak) -> Request:
    """A row that is asked for by name brings its own category, and its addressee unless one is given."""
    world, key = state.world, fact_key(event.line or "")
    who = actor(world, event.id)
    table = bank.tables.get(who.table) if who and key else None
    line = table.lines.get(key) if table else None
    category = line.category if line else event.category or event.line or ""
    name = event.to or (line.addressee_key if line else None)
    to = spelling(bank, world, name) if name else None
    return Request(
        spelling(bank, world, event.id),
        category,
        event.art or (line.art_key if line else None) or None,
        to,
        usual_answer(category, to),
        forced=event.force,
        ref=event.ref,
        line=key,
        facts=given_facts(event.facts),
    )


def own_line(bank: Bank, state: State, event: ev.About) -> Requests:
    """A swing, a jump, or the Talent Gauge filling."""
    return _ask(bank, state, event.id, _OWN_LINES[type(event)])


def battle_start(bank: Bank, state: State, event: ev.Draw) -> Requests:
    """The first standing member to draw in a fight."""
    who = member(state.world, event.id)
    if who is None:
        return _ask(bank, state, event.id, "BattleStart")
    if state.fight.start_was_called or who.down:
        return []
    state.fight.start_was_called = True
    role = "Leader" if who.key == state.world.leader else "Follower"
    return [Request(who.name, f"BattleStart.{role}.{enemy_strength(bank, state, who)}")]


def enemy_strength(bank: Bank, state: State, who: Actor) -> str:
    foe = nearest_enemy(state.world, who)
    if foe is None or foe.level is None or who.level is None:
        return "Even"
    if foe.level - who.level >= bank.settings.strong_level_gap:
        return "Strong"
    return "Weak" if who.level - foe.level >= bank.settings.weak_level_gap else "Even"


def art(bank: Bank, state: State, event: ev.Art) -> Requests:
    caster = member(state.world, event.id)
    if caster is None or event.kind not in ("heal", "buff"):
        about = next((foe.key for name in event.targets if (foe := enemy(state.world, name))), "")
        return [Request(spelling(bank, state.world, event.id), "Art", event.art, about=about)]
    ally = aid_received(bank, state, caster, event)
    call = Request(caster.name, "Art", event.art)
    if ally:
        call.addressee, call.answer = ally.name, (ally.name, "Aid.Received")
    return [(aid_given(bank, state, caster, call) if ally or not event.targets else None) or call]


def aid_received(bank: Bank, state: State, caster: Actor, event: ev.Art) -> Actor | None:
    """One of the allies that a heal or buff reached will thank the caster."""
    reached = [member(state.world, name) for name in event.targets]
    allies = [ally for ally in reached if ally and ally is not caster and not ally.down]
    return anyone_of(bank, state, allies, "Aid.Received", caster)


def aid_given(bank: Bank, state: State, caster: Actor, call: Request) -> Request | None:
    """In place of the art's name, some of the time; but only if it would be said, so it takes its roll here."""
    offer = Request(caster.name, "Aid.Given", call.art, call.addressee, call.answer)
    rule = rule_for(bank, offer.category, offer.art)
    if not (roll(state.speaker_dice, bank.settings.aid_given_chance) and rule and has_line(bank, state, offer)):
        return None
    if pacing.not_its_turn(bank, state, offer, rule) or pacing.said_too_often(bank, state, offer, rule):
        return None
    offer.skips_chance = True
    return offer


def revive(bank: Bank, state: State, event: ev.Revive) -> Requests:
    """The reviver names the ally, who then answers."""
    return [speak(bank, state, ev.Speak(event.id, "Revive.Given", to=event.target))]


def reaction(bank: Bank, state: State, event: ev.Reaction) -> Requests:
    """The leader calls one that lands on an enemy. A member who is toppled or dazed cries out."""
    who = member(state.world, event.target)
    if who is None:
        return call_for_party(bank, state, f"Reaction.{event.kind.title()}", fold(event.target))
    return [Request(who.name, "Hurt.Heavy")] if event.kind != "break" and not who.down else []


def level_up(bank: Bank, state: State, event: ev.LevelUp) -> Requests:
    """Once for a burst of them."""
    world = state.world
    if who := member(world, event.id):
        if who.down:
            return []
        since, world.levelled_at = state.clock - world.levelled_at, state.clock
        if since <= LEVEL_UP_BURST:
            return []
    return _ask(bank, state, event.id, "LevelUp")


def talk(bank: Bank, state: State, event: ev.Talk) -> Requests:
    """Out of battle, the companion answers the leader."""
    first, name = leader(state.world), spelling(bank, state.world, event.id)
    to = first.name if first and first.name != name else None
    return [] if in_battle(state) else [Request(name, "Field.Talk", addressee=to)]


_DEEDS: dict[type[ev.Event], Callable[[Bank, State, Any], Requests]] = {
    **dict.fromkeys(_OWN_LINES, own_line),
    ev.Draw: battle_start,
    ev.Art: art,
    ev.Revive: revive,
    ev.Reaction: reaction,
    ev.LevelUp: level_up,
    ev.Talk: talk,
}


# Blows


def hit_roll(bank: Bank, state: State, blow: Blow) -> Requests:
    """Critical, Miss, Evade and a block. A blocked hit asks for nothing else."""
    attacker, victim, rolled = member(state.world, blow.hit.id), member(state.world, blow.hit.target), blow.hit.roll
    requests = [Request(attacker.name, rolled.title())] if attacker and rolled in ("critical", "miss") else []
    if victim and rolled == "miss":
        requests.append(Request(victim.name, "Evade"))
    elif victim and rolled == "blocked" and not victim.down:
        requests.append(Request(victim.name, "Effort.Block"))
    return requests


def hurt(bank: Bank, state: State, blow: Blow) -> Requests:
    victim = _wounded_member(state, blow)
    return [Request(victim.name, "Hurt.Light")] if victim and hurts(blow) else []


def low_health(bank: Bank, state: State, blow: Blow) -> Requests:
    victim = _wounded_member(state, blow)
    return [Request(victim.name, "LowHP")] if victim and crosses(blow, bank.settings.low_health_fraction) else []


def enemy_low(bank: Bank, state: State, blow: Blow) -> Requests:
    attacker, foe = member(state.world, blow.hit.id), blow.target
    if not (attacker and foe and lands(blow)) or member(state.world, blow.hit.target) or foe.key in state.world.npcs:
        return []
    survives = not foe.down and foe.hp is not None and foe.hp > 0
    is_low = survives and crosses(blow, bank.settings.enemy_low_health_fraction)
    return [Request(attacker.name, "Enemy.Low")] if is_low else []


def lands(blow: Blow) -> bool:
    return blow.hit.roll in ("hit", "critical")


def hurts(blow: Blow) -> bool:
    return blow.hit.damage is None or blow.hit.damage > 0


def crosses(blow: Blow, share: int) -> bool:
    return blow.after is not None and blow.after <= share < (ONE if blow.before is None else blow.before)


def _wounded_member(state: State, blow: Blow) -> Actor | None:
    victim = member(state.world, blow.hit.target)
    return victim if victim and lands(blow) and not victim.down else None


# What is different when the moment is over


def downed(bank: Bank, state: State, happened: Happenings) -> Requests:
    return [
        Request(
            who.name, "Downed", said_while_down=True, about=foe.key if (foe := feller(state, happened, who)) else ""
        )
        for who in happened.fallen
        if who.down
    ]


def feller(state: State, happened: Happenings, victim: Actor) -> Actor | None:
    """The enemy whose blow left the member with least; of several, the first by name."""
    blows = [blow for blow in happened.blows if blow.target is victim and blow.hit.roll != "miss" and victim.down]
    last = min(blows, key=lambda blow: (blow.hit.hp or 0, blow.hit.id), default=None)
    return enemy(state.world, last.hit.id) if last else None


def take_control(bank: Bank, state: State, happened: Happenings) -> Requests:
    first = leader(state.world)
    has_changed = first and happened.leader_before not in (None, "", first.key)
    return [Request(first.name, "TakeControl")] if first and has_changed and in_battle(state) else []


def party_gauge(bank: Bank, state: State, happened: Happenings) -> Requests:
    if happened.gauge_before is None:
        return []
    bars, was_full = happened.gauge_before
    if state.world.gauge_full and not was_full:
        return call_for_party(bank, state, "Gauge.Full")
    return call_for_party(bank, state, "Gauge.Bar") if state.world.gauge_bars > bars else []


def enemy_ranks(bank: Bank, state: State, happened: Happenings) -> Requests:
    """Another enemy joins a fight that is old enough, or several become one."""
    before, began = happened.engaged_before, state.fight.began
    if before is None or began is None:
        return []
    engaged, joined = state.world.engaged, state.world.joined
    if state.clock >= began + bank.settings.reinforcement_after_seconds and 0 < len(joined) < len(engaged):
        return call_for_party(bank, state, "Enemy.Reinforcement", min(joined))
    return call_for_party(bank, state, "Enemy.Last", min(engaged)) if before > 1 and len(engaged) == 1 else []
