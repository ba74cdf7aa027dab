"""What happens at the moment of contact."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from xeno_combat import engagement
from xeno_combat.body import HELPLESS, Body, Enemy, Member
from xeno_combat.data.definitions import NEEDS, REACTIONS, Art, Effect, Side
from xeno_combat.geometry import side_of, toward
from xeno_combat.world import World
from xeno_voice import events as ev

Roll = Literal["hit", "critical", "blocked", "miss"]


@dataclass(frozen=True)
class Attack:
    """`art` is None for an ordinary swing."""

    power: float
    reach: float
    force: float = 1
    effects: Sequence[Effect] = ()
    art: Art | None = None


def side(world: World, attacker: Body, victim: Body) -> Side:
    """The side of the victim that the attacker is on."""
    return side_of(victim.pos, victim.facing, attacker.pos, world.tuning.attack.front_back_half_angle)


def roll_contact(world: World, attacker: Body, victim: Body) -> Roll:
    tuning, dice = world.tuning.damage, world.random.random
    if not victim.is_helpless(world.now):
        miss = tuning.miss_chance + tuning.miss_chance_per_level * (victim.level - attacker.level)
        if dice() < min(miss, tuning.most_miss_chance):
            return "miss"
        if dice() < victim.kind.block_chance:
            return "blocked"
    return "critical" if dice() < attacker.kind.critical_chance else "hit"


def resolve_hit(world: World, attacker: Body, victim: Body, attack: Attack) -> None:
    """In order: reach, the roll, damage, talent charge, effects, and knockback."""
    if not victim.hp:
        return
    if abs(victim.pos - attacker.pos) > attack.reach + world.tuning.attack.contact_reach_tolerance:
        world.emit(ev.Hit(attacker.id, victim.id, "miss", t=world.now))
        return
    roll, approach = roll_contact(world, attacker, victim), side(world, attacker, victim)
    if attack.art:
        world.note(f"art: {attacker.id}'s {attack.art.name} on {victim.id}: {roll}")
    if roll == "miss":
        world.emit(ev.Hit(attacker.id, victim.id, roll, t=world.now))
        _dodge(world, attacker, victim)
        return
    positional = bool(attack.art and attack.art.bonus_from == approach)
    damage = _damage(
        world, attacker, victim, attack.power * (attack.art.bonus_power if attack.art and positional else 1), roll
    )
    if damage and isinstance(victim, Enemy):
        engagement.provoke(world, victim)
    victim.hp = max(0, victim.hp - damage)
    world.emit(ev.Hit(attacker.id, victim.id, roll, damage, victim.hp, t=world.now))
    _update_aggro(world, attacker, victim, damage)
    if attack.art is None:
        world.add_talent(attacker, attacker.kind.weapon.talent_charge_per_hit)
    if isinstance(attacker, Member) and roll != "blocked":
        party = world.tuning.party
        gains = (party.gauge_per_art_hit, party.gauge_per_critical, party.gauge_per_positional)
        world.add_gauge(
            sum(gain for gain, due in zip(gains, (attack.art, roll == "critical", positional), strict=True) if due)
        )
    if not victim.hp:
        _defeat(world, victim)
        return
    for effect in attack.effects:
        _apply_effect(world, attacker, victim, effect, approach, roll)
    if roll == "blocked":
        _guard(world, attacker, victim)
    elif not victim.is_doing("draw", "art") and not victim.is_helpless(world.now):
        _knock_back(victim, attacker, victim.kind.push_distance * attack.force, world.tuning.attack.push_time)


def _damage(world: World, attacker: Body, victim: Body, power: float, roll: Roll) -> int:
    tuning = world.tuning.damage
    amount = attacker.kind.attack * world.growth(attacker.level) * power * 100 / (100 + victim.kind.defence)
    amount *= 1 + tuning.variance * world.random.uniform(-1, 1)
    amount *= {"critical": tuning.critical_multiplier, "blocked": tuning.blocked_multiplier}.get(roll, 1)
    for effect in attacker.effects(world.now):
        amount *= effect.dealt
    for effect in victim.effects(world.now):
        amount *= effect.taken
    return max(1, round(min(amount, 1e12))) if amount else 0


def _update_aggro(world: World, attacker: Body, victim: Body, damage: int) -> None:
    if isinstance(victim, Enemy) and isinstance(attacker, Member):
        engagement.change_aggro(world, victim, attacker, damage * world.tuning.aggro.damage_dealt, "damage")
    elif isinstance(attacker, Enemy) and isinstance(victim, Member):
        engagement.change_aggro(world, attacker, victim, -damage * world.tuning.aggro.damage_taken, "being hit")


def _apply_effect(world: World, attacker: Body, victim: Body, effect: Effect, approach: Side, roll: Roll) -> None:
    refusal = ""
    if effect.only_from not in (None, approach):
        refusal = f"it lands only from the {effect.only_from}"
    elif effect.tag == "topple" and roll == "blocked":
        refusal = "the hit was blocked"
    elif effect.tag in NEEDS and not victim.has(NEEDS[effect.tag], world.now):
        refusal = f"it needs {NEEDS[effect.tag]} first"
    world.note(f"art: {effect.tag} on {victim.id} {f'refused, since {refusal}' if refusal else 'lands'}")
    if refusal:
        return
    victim.put_tag(effect.tag, world.now + effect.duration, effect)
    if effect.tag in REACTIONS:
        world.emit(ev.Reaction(victim.id, cast(Literal["break", "topple", "daze"], effect.tag), t=world.now))
        if isinstance(attacker, Member):
            world.add_gauge(world.tuning.party.gauge_per_reaction)
    if effect.tag in HELPLESS:
        victim.tags.pop("break", None)
        victim.interrupt()


def _guard(world: World, attacker: Body, victim: Body) -> None:
    victim.put_tag("guard", world.now + world.tuning.attack.guard_duration)
    attacker.put_tag("recoil", world.now + world.tuning.attack.recoil_duration)
    attacker.interrupt()


def _dodge(world: World, attacker: Body, victim: Body) -> None:
    """A duck steps back, and a sidestep goes to either side."""
    tuning = world.tuning.attack
    victim.put_tag("dodge", world.now + tuning.dodge_duration)
    _knock_back(victim, attacker, tuning.dodge_distance, max(tuning.dodge_duration, tuning.push_time))
    if isinstance(victim, Member):
        victim.push *= world.random.choice((1, 1, 1j, -1j))


def _knock_back(victim: Body, attacker: Body, distance: float, seconds: float) -> None:
    victim.push, victim.push_left = toward(attacker.pos, victim.pos) * distance / seconds, seconds


def _defeat(world: World, body: Body) -> None:
    body.tags.clear()
    body.stunned_until = body.push_left = body.velocity = 0
    if isinstance(body, Enemy):
        engagement.remove_enemy(world, body)
        world.fallen.append(body)
        world.emit(ev.Defeated(body.id, t=world.now))
    elif isinstance(body, Member):
        body.interrupt()
        body.stand_down()
        world.emit(ev.Downed(body.id, t=world.now))
        for enemy in world.enemies:
            enemy.aggro.forget(body)
