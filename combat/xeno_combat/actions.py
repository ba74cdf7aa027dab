"""Drawing, swinging and casting: each is a duration, with things that happen along it."""

from functools import partial

from xeno_combat import engagement, hits
from xeno_combat.body import Action, Body, Enemy, Member
from xeno_combat.data.definitions import Art, Move
from xeno_combat.geometry import toward
from xeno_combat.world import World
from xeno_voice import events as ev

_ART_LEVEL_GAIN = 0.1


def advance(world: World, body: Body) -> None:
    """One step of the body's action, or of its auto-attack loop."""
    now = world.now + 1e-9
    while (action := body.action) and action.marks and action.marks[0][0] <= now:
        action.marks.pop(0)[1]()
    if action and action.end <= now:
        body.interrupt()
    if body.attacking and body.next_swing <= now and body.armed and is_free(world, body):
        target, weapon = body.target, body.kind.weapon
        if target is None or not target.hp or abs(target.pos - body.pos) > reach(world, body):
            body.next_swing = world.now + world.tuning.attack.out_of_range_retry
        else:
            swing(world, body, target, weapon.swings[body.swings % len(weapon.swings)], weapon.play_rate)
            body.swings += 1


def is_free(world: World, body: Body) -> bool:
    return bool(body.hp) and world.now >= body.stunned_until and (body.action is None or body.action.kind == "emote")


def reach(world: World, body: Body) -> float:
    return body.kind.weapon.range or world.tuning.attack.range


def draw(world: World, member: Member) -> bool:
    if member.armed or not is_free(world, member):
        return False
    tuning = world.tuning.attack
    handoff = world.now + min(tuning.draw_handoff, tuning.draw_duration)
    member.action = Action(
        "draw", world.now + tuning.draw_duration, [(handoff, partial(setattr, member, "armed", True))]
    )
    world.emit(ev.Draw(member.id, t=world.now))
    return True


def sheathe(world: World, member: Member, *, celebrate: bool = False) -> None:
    """It ends the auto-attack, and whatever swing or art was under way."""

    def emote() -> None:
        if member.hp and not member.velocity and (seconds := world.tuning.party.victory_emote_duration):
            member.action = Action("emote", world.now + seconds)

    member.attacking, member.target, member.watching = False, None, None
    if member.hp and not member.is_doing("sheathe"):
        member.interrupt()
        if member.armed:
            member.armed, end = False, world.now + world.tuning.attack.sheathe_duration
            member.action = Action("sheathe", end, [(end, emote)] if celebrate else [])


def swing(world: World, body: Body, target: Body, move: Move, rate: float = 1) -> Action:
    weapon, end = body.kind.weapon, world.now + move.duration / rate
    attack = hits.Attack(move.power, reach(world, body), weapon.force, weapon.effects)

    def contact() -> None:
        if world.now >= body.stunned_until:
            hits.resolve_hit(world, body, target, attack)

    body.action = Action("swing", end, [(world.now + move.contact / rate, contact)])
    body.next_swing = end + weapon.recovery
    if isinstance(body, Member):
        world.emit(ev.Swing(body.id, t=world.now))
    return body.action


def palette(body: Body) -> list[Art]:
    return [*body.arts, body.talent_art] if body.talent_art else body.arts


def is_charging(world: World, body: Body, art: Art) -> bool:
    return world.now < body.ready_at.get(art.name, 0) or (art is body.talent_art and body.talent < 1)


def why_cannot_cast(world: World, body: Body, art: Art, target: Body | None) -> str:
    """What stops the body from using the art now, for a player and the AI alike. Empty if nothing does."""
    if not body.hp or world.now < body.stunned_until or body.is_doing("draw", "sheathe", "art"):
        return "busy"
    if body.has("dodge", world.now):  # a combo's counter frees the body early, but not for an art
        return "dodging"
    if not body.armed:
        return "not in battle"
    if is_charging(world, body, art):
        return "not ready"
    if art.kind == "attack":
        if target is None or not target.hp:
            return "no target"
        if abs(target.pos - body.pos) > art.range:
            return "out of reach"
    return ""


def cast(world: World, body: Body, art: Art, target: Body | None) -> Action:
    """`target` is the enemy for an attack, and the ally for an art on one ally. It takes the place of a swing."""
    body.interrupt()
    reached, now = _recipients(world, body, art, target), world.now
    body.ready_at[art.name] = now + art.cooldown
    if art is body.talent_art:
        body.talent = 0
    if target and target is not body:
        body.facing = toward(body.pos, target.pos, body.facing)
    world.emit(ev.Art(body.id, art.name, art.kind, tuple(other.id for other in reached), t=now))
    body.action = Action(
        "art", now + art.duration, [(now + at, partial(_land, world, body, art, reached)) for at in art.hits]
    )
    body.next_swing = max(body.next_swing, now + art.duration)
    if isinstance(body, Member):
        threat = art.threat * (body.level + world.tuning.aggro.threat_level_offset)
        for enemy in reached if art.kind == "attack" else world.engaged:
            if isinstance(enemy, Enemy):
                engagement.change_aggro(world, enemy, body, threat, art.name, threat=True)
        if art.ether:
            engagement.alert_by_ether(world, body.pos)
    return body.action


def _recipients(world: World, body: Body, art: Art, target: Body | None) -> list[Body]:
    if art.target == "party":
        return world.allies_of(body)
    if art.target == "self" or target is None:
        return [body]
    if art.target == "area":
        return [foe for foe in world.foes_of(body) if abs(foe.pos - target.pos) <= art.radius]
    return [target]


def _land(world: World, body: Body, art: Art, reached: list[Body]) -> None:
    level = body.kind.art_levels.get(art.name, 1) if isinstance(body, Member) else 1
    power = art.power * (1 + _ART_LEVEL_GAIN * (level - 1))
    for other in reached:
        if art.kind == "attack":
            extent = art.range + (art.radius if art.target == "area" else 0)
            hits.resolve_hit(world, body, other, hits.Attack(power, extent, art.force, art.effects, art))
        elif other.hp:
            for effect in art.effects:
                other.put_tag(effect.tag, world.now + effect.duration, effect)
            if art.kind == "heal":
                _heal(world, body, other, round(power * body.kind.attack * world.growth(body.level)))


def _heal(world: World, healer: Body, patient: Body, amount: int) -> None:
    """The whole amount draws aggro, even on someone at full health."""
    world.set_health(patient, patient.hp + amount)
    if isinstance(healer, Member):
        for enemy in world.engaged:
            engagement.change_aggro(world, enemy, healer, amount * world.tuning.aggro.healing, "healing")
