"""Names what has happened to the party, for the triggers. It runs once all of a moment's events have changed the world.

voice/xeno_voice/project/notices.py says what each name means, and has the built-in triggers.
"""

from collections.abc import Callable, Iterator
from typing import Any

from xeno_voice.core import events as ev
from xeno_voice.core import pacing
from xeno_voice.core.bank import Bank, is_positional, rule_for
from xeno_voice.core.dice import roll
from xeno_voice.core.facts import given_facts
from xeno_voice.core.happenings import Blow, Happenings
from xeno_voice.core.names import category_key, fact_key, fold
from xeno_voice.core.replies import usual_answer
from xeno_voice.core.selection import anyone_of, has_line
from xeno_voice.core.state import Actor, Notice, Request, State
from xeno_voice.core.triggers import fire
from xeno_voice.core.units import ONE
from xeno_voice.core.world import actor, enemy, friend, in_battle, leader, member, nearest_enemy, precedence, spelling

LEVEL_UP_BURST = 2 * ONE
Requests = list[Request]
_PLAIN_DEEDS: dict[type[ev.Event], str] = {
    ev.Swing: "swing.party",
    ev.Jump: "jump.party",
    ev.TalentReady: "talent_ready.party",
    ev.Downed: "downed",  # this and the next come here only for someone who is not in the party
    ev.Leader: "leader.changed",
}


def noticed(bank: Bank, state: State, happened: Happenings) -> Iterator[Request]:
    for event in _in_turn(state, happened) if happened.deeds else ():
        if deed := _DEEDS.get(type(event)):
            yield from deed(bank, state, event)
    for blow in happened.blows:
        about = fold(blow.hit.target if member(state.world, blow.hit.id) else blow.hit.id)
        for on, who in (*hit_roll(state, blow), *wounds(bank, state, blow), *enemy_low(bank, state, blow)):
            other = blow.hit.id if who is blow.target else blow.hit.target
            yield from fire(bank, state, Notice(on, who.name, spelling(bank, state.world, other), about), blow.hit)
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


def _done_by(bank: Bank, state: State, on: str, event: ev.About | ev.LevelUp) -> Requests:
    return fire(bank, state, Notice(on, spelling(bank, state.world, event.id)), event)


# Deeds


def speak(bank: Bank, state: State, event: ev.Speak) -> Request:
    """A row that is asked for by name brings its own category, and its addressee unless one is given."""
    world, key = state.world, fact_key(event.line or "")
    who = actor(world, event.id)
    table = bank.tables.get(who.table if who else fold(event.id)) if key else None
    line = table.lines.get(key) if table else None
    if line and not who and is_positional(bank, line.category, event.art):  # there is nobody to say it
        line = None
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


def plain_deed(bank: Bank, state: State, event: ev.About) -> Requests:
    """A swing, a jump, or the Talent Gauge filling."""
    return _done_by(bank, state, _PLAIN_DEEDS[type(event)], event)


def battle_start(bank: Bank, state: State, event: ev.Draw) -> Requests:
    """The first standing member to draw in a fight."""
    who = member(state.world, event.id)
    if who is None:
        return _done_by(bank, state, "draw.unknown", event)
    if state.fight.start_was_called or who.down:
        return []
    state.fight.start_was_called = True
    role = "leader" if who.key == state.world.leader else "follower"
    return _done_by(bank, state, f"draw.{role}.{enemy_strength(bank, state, who)}", event)


def enemy_strength(bank: Bank, state: State, who: Actor) -> str:
    foe = nearest_enemy(state.world, who)
    if foe is None or foe.level is None or who.level is None:
        return "even"
    if foe.level - who.level >= bank.settings.strong_level_gap:
        return "strong"
    return "weak" if who.level - foe.level >= bank.settings.weak_level_gap else "even"


def art(bank: Bank, state: State, event: ev.Art) -> Requests:
    """The ally whom a heal or a buff is said to answers it."""
    caster, name = member(state.world, event.id), spelling(bank, state.world, event.id)
    if caster is None or event.kind not in ("heal", "buff"):
        about = next((foe.key for target in event.targets if (foe := enemy(state.world, target))), "")
        return fire(bank, state, Notice("art.party", name, about=about, art=event.art), event)
    ally = aid_received(bank, state, caster, event)
    to = ally.name if ally else ""
    offers = (
        aid_given(bank, state, Notice("art.aid", name, to, art=event.art), event) if to or not event.targets else []
    )
    return offers or _thanked(fire(bank, state, Notice("art.party", name, to, art=event.art), event), to)


def _thanked(requests: Requests, ally: str) -> Requests:
    for request in requests:
        if request.addressee == ally and category_key(request.category) in ("art", "aid.given"):
            request.answer = ally, "Aid.Received"
    return requests


def aid_received(bank: Bank, state: State, caster: Actor, event: ev.Art) -> Actor | None:
    """One of the allies that a heal or buff reached will thank the caster."""
    reached = [member(state.world, name) for name in event.targets]
    allies = [ally for ally in reached if ally and ally is not caster and not ally.down]
    return anyone_of(bank, state, allies, "Aid.Received", caster)


def aid_given(bank: Bank, state: State, notice: Notice, event: ev.Art) -> Requests:
    """In place of the art's name, some of the time; but only if it would be said, so it takes its roll here."""

    def would_be_said(offer: Request) -> bool:
        rule = rule_for(bank, offer.category, offer.art)
        if not (rule and has_line(bank, state, offer)):
            return False
        return not (pacing.not_its_turn(bank, state, offer, rule) or pacing.said_too_often(bank, state, offer, rule))

    if not roll(state.speaker_dice, bank.settings.aid_given_chance):
        return []
    offers = list(filter(would_be_said, _thanked(fire(bank, state, notice, event), notice.target)))
    for offer in offers:
        offer.skips_chance = True
    return offers


def revive(bank: Bank, state: State, event: ev.Revive) -> Requests:
    """The reviver names the ally, who then answers."""
    notice = Notice("revive.party", spelling(bank, state.world, event.id), spelling(bank, state.world, event.target))
    requests = fire(bank, state, notice, event)
    for request in requests:
        request.answer = usual_answer(request.category, request.addressee)
    return requests


def reaction(bank: Bank, state: State, event: ev.Reaction) -> Requests:
    """One that lands on an enemy, or a member being toppled or dazed."""
    who, name = member(state.world, event.target), spelling(bank, state.world, event.target)
    if who is None:
        return fire(bank, state, Notice(f"reaction.{event.kind}", target=name, about=fold(event.target)), event)
    return fire(bank, state, Notice("reaction.party", name), event) if event.kind != "break" and not who.down else []


def level_up(bank: Bank, state: State, event: ev.LevelUp) -> Requests:
    """Once for a burst of them."""
    world = state.world
    if who := member(world, event.id):
        if who.down:
            return []
        since, world.levelled_at = state.clock - world.levelled_at, state.clock
        if since <= LEVEL_UP_BURST:
            return []
    return _done_by(bank, state, "level_up.party", event)


def talk(bank: Bank, state: State, event: ev.Talk) -> Requests:
    return [] if in_battle(state) else _done_by(bank, state, "talk.field", event)


_DEEDS: dict[type[ev.Event], Callable[[Bank, State, Any], Requests]] = {
    **dict.fromkeys(_PLAIN_DEEDS, plain_deed),
    ev.Draw: battle_start,
    ev.Art: art,
    ev.Revive: revive,
    ev.Reaction: reaction,
    ev.LevelUp: level_up,
    ev.Talk: talk,
}


# Blows. Each gives names, with whom they happened to.


def hit_roll(state: State, blow: Blow) -> Iterator[tuple[str, Actor]]:
    attacker, victim, rolled = member(state.world, blow.hit.id), friend(state.world, blow.hit.target), blow.hit.roll
    if attacker and rolled in ("critical", "miss"):
        yield f"hit.{rolled}", attacker
    if victim and rolled == "miss":
        yield "hit.evaded", victim
    elif victim and rolled == "blocked" and not victim.down:
        yield "hit.blocked", victim


def wounds(bank: Bank, state: State, blow: Blow) -> Iterator[tuple[str, Actor]]:
    victim = friend(state.world, blow.hit.target)
    if victim and lands(blow) and not victim.down:
        if hurts(blow):
            yield "hit.hurt", victim
        if crosses(blow, bank.settings.low_health_fraction):
            yield "hit.low_health", victim


def enemy_low(bank: Bank, state: State, blow: Blow) -> Iterator[tuple[str, Actor]]:
    attacker, foe = member(state.world, blow.hit.id), blow.target
    if attacker and foe and lands(blow) and not friend(state.world, blow.hit.target):
        survives = not foe.down and foe.hp is not None and foe.hp > 0
        if survives and crosses(blow, bank.settings.enemy_low_health_fraction):
            yield "hit.nearly_won", attacker


def lands(blow: Blow) -> bool:
    return blow.hit.roll in ("hit", "critical")


def hurts(blow: Blow) -> bool:
    return blow.hit.damage is None or blow.hit.damage > 0


def crosses(blow: Blow, share: int) -> bool:
    return blow.after is not None and blow.after <= share < (ONE if blow.before is None else blow.before)


# What is different when the moment is over


def downed(bank: Bank, state: State, happened: Happenings) -> Requests:
    requests = []
    for who in (who for who in happened.fallen if who.down):
        blow = felling_blow(happened, who)
        by, foe = (spelling(bank, state.world, blow.id), enemy(state.world, blow.id)) if blow else ("", None)
        notice = Notice("downed", who.name, by, foe.key if foe else "", fallen_table=who.table)
        reports = [event for victim, event in happened.falls if victim is who]
        requests += fire(bank, state, notice, *filter(None, (blow, *reports)))
    return requests


def felling_blow(happened: Happenings, victim: Actor) -> ev.Hit | None:
    """The one that left the victim with least; of several, the first by its attacker's name."""
    hits = [blow.hit for blow in happened.blows if blow.target is victim and blow.hit.roll != "miss" and victim.down]
    return min(hits, key=lambda hit: (hit.hp or 0, hit.id), default=None)


def feller(state: State, happened: Happenings, victim: Actor) -> Actor | None:
    """The enemy who struck the felling blow."""
    return enemy(state.world, blow.id) if (blow := felling_blow(happened, victim)) else None


def take_control(bank: Bank, state: State, happened: Happenings) -> Requests:
    first = leader(state.world)
    has_changed = first and happened.leader_before not in (None, "", first.key)
    return fire(bank, state, Notice("leader.changed", first.name)) if first and has_changed and in_battle(state) else []


def party_gauge(bank: Bank, state: State, happened: Happenings) -> Requests:
    if happened.gauge_before is None:
        return []
    bars, was_full = happened.gauge_before
    if state.world.gauge_full and not was_full:
        return fire(bank, state, Notice("gauge.full"))
    return fire(bank, state, Notice("gauge.bar")) if state.world.gauge_bars > bars else []


def enemy_ranks(bank: Bank, state: State, happened: Happenings) -> Requests:
    """Another enemy joins a fight that is old enough, or several become one."""
    before, began = happened.engaged_before, state.fight.began
    if before is None or began is None:
        return []
    engaged, joined = state.world.engaged, state.world.joined
    if state.clock >= began + bank.settings.reinforcement_after_seconds and 0 < len(joined) < len(engaged):
        on, key = "enemy.reinforcement", min(joined)
    elif before > 1 and len(engaged) == 1:
        on, key = "enemy.last", min(engaged)
    else:
        return []
    return fire(bank, state, Notice(on, target=state.world.enemies[key].name, about=key))
