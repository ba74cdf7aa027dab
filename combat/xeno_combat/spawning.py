"""Putting the party and enemies into the world."""

from collections.abc import Callable
from random import Random

from xeno_combat.body import Enemy, Member
from xeno_combat.data import definitions
from xeno_combat.data.definitions import Art
from xeno_combat.data.library import Library
from xeno_combat.data.scenario import Scenario, Spawn
from xeno_combat.engagement import provoke
from xeno_combat.geometry import heading, position, toward, turn
from xeno_combat.world import World
from xeno_voice import events as ev

_TRIES = 30


def make_world(library: Library, scenario: Scenario, seed: int | None, explain: Callable[[str], None] | None) -> World:
    def member(kind: definitions.Member) -> Member:
        arts, talent = _arts(library, kind)
        return Member(kind.name, kind, arts, 1, scenario.start, heading(scenario.facing), talent, exp=scenario.exp)

    everyone = {kind.name: member(kind) for kind in library.party.values()}
    active = [everyone.pop(library.party[name].name) for name in scenario.party or library.party]
    leader = next(m for m in active if scenario.leader is None or m.kind is library.party[scenario.leader])
    bench = list(everyone.values())
    world = World(library, scenario, library.tuning, scenario.tactics, Random(seed), active, bench, leader, explain)
    for body in (*active, *bench):
        world.set_level(body, scenario.level)
    scatter(world)
    for body in active:
        body.reported = body.pos
    world.announce_party()
    if facts := scenario.facts.given():
        world.emit(ev.Facts(facts, t=world.now))
    for who in scenario.bystanders:
        world.emit(ev.Npc(who.id, who.kind, position(who.at), who.facts.given(), t=world.now))
    world.gauge = scenario.gauge  # not an event, since no bar has just filled
    return world


def scatter(world: World) -> None:
    """Companions land loosely behind the leader, each a little further out."""
    tuning, dice, leader = world.tuning.spawn, world.random.uniform, world.leader
    placed = [leader.pos]
    for number, member in enumerate(member for member in world.members if member is not leader):
        for _ in range(_TRIES):
            radius = tuning.inner_radius + tuning.radius_step * number + dice(-1, 1) * tuning.radius_jitter
            member.pos = leader.pos - leader.facing * radius * heading(dice(-0.5, 0.5) * tuning.arc_degrees)
            if all(abs(member.pos - other) >= tuning.min_separation for other in placed):
                break
        placed.append(member.pos)
        swivel = tuning.face_leader * turn(leader.facing, toward(member.pos, leader.pos))
        member.facing = leader.facing * heading(swivel + dice(-1, 1) * tuning.facing_jitter)


def spawn_enemies(world: World, spawn: Spawn, ids: list[str]) -> list[Enemy]:
    kind, group = world.library.enemies[spawn.enemy], list[Enemy]()
    arts, talent = _arts(world.library, kind)
    for number, name in enumerate(ids):
        home = spawn.at + (heading(360 * number / len(ids)) * 70 * len(ids) if len(ids) > 1 else 0)
        squad = group if spawn.squad else []
        enemy = Enemy(name, kind, arts, 1, home, heading(spawn.facing), talent, spawn=spawn, home=home, squad=squad)
        enemy.armed, enemy.reported = True, home
        group.append(enemy)
        if squad is not group:
            squad.append(enemy)
        world.set_level(enemy, spawn.level or world.scenario.level)
        world.enemies.append(enemy)
        world.emit(
            ev.Enemy(name, enemy.level, enemy.max_hp, position(home), kind.name, spawn.facts.given(), t=world.now)
        )
    for enemy in group if spawn.provoked else ():
        provoke(world, enemy)
    return group


def _arts(library: Library, kind: definitions.Fighter) -> tuple[list[Art], Art | None]:
    return [library.arts[name] for name in kind.arts], library.arts.get(kind.weapon.talent_art or "")
