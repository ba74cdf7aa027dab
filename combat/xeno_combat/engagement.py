"""An enemy's side of a fight: being provoked, whom it is after, and giving up."""

from xeno_combat.body import Enemy, Member
from xeno_combat.geometry import turn
from xeno_combat.world import World
from xeno_voice import events as ev


def notices(world: World, enemy: Enemy) -> bool:
    """By sight or sound. Ether is noticed when it is cast."""
    leader, kind, tuning = world.leader, enemy.kind, world.tuning.enemies
    if abs(leader.pos - enemy.pos) > kind.detection_range or not leader.hp or ignores_party(world, enemy):
        return False
    if kind.detection == "sight":
        ahead = abs(turn(enemy.facing, leader.pos - enemy.pos)) <= tuning.sight_half_angle
        return ahead and not world.wall_between(enemy.pos, leader.pos)
    return kind.detection == "sound" and abs(leader.velocity) >= tuning.running_speed


def ignores_party(world: World, enemy: Enemy) -> bool:
    outclassed = world.leader.level - enemy.level >= world.tuning.enemies.ignore_when_levels_below
    return outclassed and not (enemy.kind.always_aggro or enemy.kind.unique)


def alert_by_ether(world: World, place: complex) -> None:
    for enemy in world.enemies:
        feels = enemy.kind.detection == "ether" and abs(place - enemy.pos) <= enemy.kind.detection_range
        if feels and not enemy.returning and not ignores_party(world, enemy):
            provoke(world, enemy)


def provoke(world: World, enemy: Enemy) -> None:
    """And its squad with it."""
    for own in enemy.squad:
        if own.hp and own.hostile and not own.engaged:
            own.provoked, own.returning = True, False
            poll(world, own)


def poll(world: World, enemy: Enemy) -> None:
    """The leash, then whether it is provoked, then whom it is after, then how far off they are."""
    tuning = world.tuning.enemies
    if enemy.engaged and abs(enemy.pos - enemy.home) > tuning.leash_radius:
        return give_up(world, enemy, "it is past its leash")
    if not enemy.provoked:
        if enemy.hostile and not enemy.returning and notices(world, enemy):
            provoke(world, enemy)
        return None
    target = enemy.aggro.choose() or min(world.standing(), key=lambda m: abs(m.pos - enemy.pos), default=None)
    if target is None:
        return give_up(world, enemy, "nobody is left standing")
    distance = abs(target.pos - enemy.pos)
    if enemy.engaged and distance > tuning.engage_radius * tuning.disengage_radius_scale:
        return give_up(world, enemy, "it was left behind")
    if not enemy.engaged and distance <= tuning.engage_radius:
        enemy.engaged = enemy.attacking = True
        world.engaged.append(enemy)
        world.emit(ev.Engaged(enemy.id, t=world.now))
        if enemy.aggro.target is None:
            enemy.aggro.open(world.standing(), world.leader, world.tuning.aggro.opening)
            target = enemy.aggro.target or target
    if enemy.engaged and target is not enemy.target:
        enemy.target = target
        world.note(f"aggro: {enemy.id} turns on {target.id} ({enemy.aggro[target]:.0f})")
    return None


def give_up(world: World, enemy: Enemy, reason: str) -> None:
    """It forgets everyone, heals and walks home."""
    world.note(f"aggro: {enemy.id} gives up, since {reason}")
    if enemy.engaged:
        world.engaged.remove(enemy)
        world.emit(ev.Disengaged(enemy.id, t=world.now))
    enemy.provoked, enemy.engaged, enemy.returning = False, False, True
    enemy.aggro.clear()
    enemy.interrupt()
    enemy.stand_down()
    world.set_health(enemy, enemy.max_hp)


def change_aggro(world: World, enemy: Enemy, member: Member, amount: float, why: str, *, threat: bool = False) -> None:
    if not amount or not member.hp or not enemy.provoked or (amount > 0 and enemy.has("daze", world.now)):
        return
    (enemy.aggro.threaten if threat else enemy.aggro.add)(member, amount)
    if world.explain:
        world.note(f"aggro: {member.id} on {enemy.id} {amount:+.0f} for {why}, now {enemy.aggro[member]:.0f}")


def remove_enemy(world: World, enemy: Enemy) -> None:
    """It is dead, or gone."""
    world.enemies.remove(enemy)
    if enemy.engaged:
        world.engaged.remove(enemy)
    enemy.hp, enemy.engaged, enemy.provoked, enemy.action = 0, False, False, None
    enemy.stand_down()
