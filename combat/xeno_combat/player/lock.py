"""Target mode. The lock is the leader's target: when the one ends, so does the other."""

from xeno_combat import actions
from xeno_combat.body import Enemy, Member
from xeno_combat.geometry import toward
from xeno_combat.player.camera import Camera
from xeno_combat.world import World
from xeno_voice import events as ev


class Lock:
    def __init__(self, world: World, camera: Camera) -> None:
        self._world, self._camera, self._tuning = world, camera, world.tuning.targeting
        self._next_facing = 0.0

    @property
    def target(self) -> Enemy | None:
        target = self._world.leader.target
        return target if isinstance(target, Enemy) else None

    def candidates(self) -> list[Enemy]:
        """From left to right."""
        world, tuning = self._world, self._tuning
        found = [enemy for enemy in world.enemies if not self._why_lost(enemy, tuning.lock_acquire_range)]
        return sorted(filter(self._camera.sees, found) if tuning.require_on_screen else found, key=self._camera.bearing)

    def switch(self, step: int) -> None:
        """Acquire the enemy nearest the centre of the screen, or step along them, wrapping at both ends."""
        found, current = self.candidates(), self.target
        if current in found:
            self._world.leader.target = found[(found.index(current) + step) % len(found)]
        elif found and self._world.leader.hp:
            self._world.leader.target = min(found, key=lambda enemy: abs(self._camera.bearing(enemy)))

    def exit(self) -> None:
        """Every way out of target mode comes here."""
        world, target = self._world, self.target
        if target and target.hp and not world.engaged and (world.in_battle or world.leader.is_doing("draw")):
            world.emit(ev.Disengaged(target.id, t=world.now))  # the fight that the draw began is over
        actions.sheathe(world, world.leader)

    def focus_camera(self) -> None:
        if self.target and (seconds := self._tuning.camera_focus_duration):
            self._camera.turn_to(toward(self._world.leader.pos, self.target.pos, self._camera.direction), seconds)

    def hand_over(self, member: Member) -> None:
        """The old leader fights on. The new one starts locked on the same enemy, on screen or not."""
        world, old = self._world, self._world.leader
        target = old.target or (self._next_fighter() if old.armed or member.armed else None)
        in_battle, old.goal, member.goal = old.armed or member.armed, None, None
        world.leader, member.target, member.attacking = member, target, in_battle and target is not None
        world.emit(ev.Leader(member.id, t=world.now))
        if in_battle:
            self.focus_camera()

    def step(self) -> None:
        world, target = self._world, self.target
        if target is None:
            if world.in_battle and world.leader.hp:  # stood up again, with the weapon still drawn
                self._hand_on()
        elif not target.hp and world.engaged:
            self._hand_on()
        elif fault := self._why_lost(target, max(self._tuning.lock_keep_range, self._tuning.lock_acquire_range)):
            world.note(f"target lock LOST (was {target.id}: {fault})")
            self.exit()
        elif world.now >= self._next_facing:
            self._next_facing = round(world.now + self._tuning.strafe_evaluate_interval, 6)
            world.leader.watching = target if self._should_face(target) else None

    def _hand_on(self) -> None:
        self._world.leader.target = self._next_fighter()
        if self.target is None:
            self.exit()

    def _next_fighter(self) -> Enemy | None:
        """One in view first, then the one with most aggro on the leader, then the nearest."""
        leader = self._world.leader
        return min(
            self._world.engaged,
            key=lambda enemy: (not self._camera.sees(enemy), -enemy.aggro[leader], abs(enemy.pos - leader.pos)),
            default=None,
        )

    def _why_lost(self, enemy: Enemy, most: float) -> str:
        here = self._world.leader.pos
        if not enemy.hp:
            return "dead"
        if (distance := abs(enemy.pos - here)) > most:
            return f"out of range ({distance:.0f} > {most:.0f})"
        if not enemy.hostile:
            return "not on a different team"
        wall = self._tuning.require_line_of_sight and self._world.wall_between(here, enemy.pos)
        return f"line of sight blocked by {wall}" if wall else ""

    def _should_face(self, target: Enemy) -> bool:
        """Close by and armed, when standing still or backing straight away."""
        leader, tuning = self._world.leader, self._tuning
        most = tuning.strafe_max_range * (tuning.strafe_range_release_scale if leader.watching else 1)
        if not (tuning.strafe_while_locked and leader.armed) or abs(target.pos - leader.pos) > most:
            return False
        if (speed := abs(leader.velocity)) <= tuning.strafe_stationary_speed:
            return True
        return (leader.velocity / speed / toward(target.pos, leader.pos)).real >= tuning.retreat_dot_threshold
