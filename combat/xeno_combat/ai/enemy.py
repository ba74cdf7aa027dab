"""An enemy's own mind: chasing in a fight; walking home, patrolling or wandering out of one."""

from xeno_combat import actions, engagement
from xeno_combat.ai.arts import ArtChooser
from xeno_combat.body import Enemy
from xeno_combat.geometry import heading, toward
from xeno_combat.world import World

_CLOSE, _TOO_FAR = 0.55, 0.85  # of its reach: where it stops, and where it sets off again


class EnemyAI:
    def __init__(self, world: World, enemy: Enemy) -> None:
        self._world, self.enemy = world, enemy
        self._arts = ArtChooser(world, enemy)
        self._next_poll = world.now
        self._fighting = False
        self._leave_at: float | None = None
        self._patrolled = 0

    def step(self) -> None:
        world, enemy = self._world, self.enemy
        if world.now >= self._next_poll or (enemy.target and not enemy.target.hp):
            interval = world.tuning.enemies.poll_interval
            if world.now >= self._next_poll:
                self._next_poll = round(world.now + interval, 6)
                enemy.aggro.drain(world.tuning.aggro.threat_drain * interval)
            engagement.poll(world, enemy)
        if enemy.engaged and not self._fighting:
            self._arts.begin()
        self._fighting = enemy.engaged
        if enemy.engaged:
            self._arts.step()
            self._chase()
        elif enemy.returning:
            enemy.returning = abs(enemy.pos - enemy.home) > 50
            enemy.go(enemy.home)
        elif enemy.goal is None:
            self._roam()

    def _chase(self) -> None:
        enemy, reach = self.enemy, actions.reach(self._world, self.enemy)
        if (target := enemy.target) and not self._arts.held:
            enemy.watching = target
            if abs(target.pos - enemy.pos) > reach * (_TOO_FAR if enemy.goal is None else _CLOSE):
                enemy.go(target.pos + toward(target.pos, enemy.pos) * reach * _CLOSE * 0.8)
            else:
                enemy.goal = None

    def _roam(self) -> None:
        world, enemy, spawn, tuning = self._world, self.enemy, self.enemy.spawn, self._world.tuning.enemies
        if self._leave_at is None:
            self._leave_at = world.now + tuning.patrol_wait * (1 if spawn.patrol else world.random.uniform(1, 3))
        elif world.now >= self._leave_at:
            self._leave_at = None
            if spawn.patrol:
                enemy.go(spawn.patrol[self._patrolled % len(spawn.patrol)] + enemy.home - spawn.at, tuning.patrol_speed)
                self._patrolled += 1
            elif spawn.wander_radius:
                offset = heading(world.random.uniform(0, 360)) * spawn.wander_radius * world.random.random() ** 0.5
                enemy.go(enemy.home + offset, tuning.patrol_speed)
