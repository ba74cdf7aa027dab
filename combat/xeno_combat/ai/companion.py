"""A companion in a fight: draw first, then take a spot and fight as the tactics say."""

import math

from xeno_combat import actions
from xeno_combat.ai.arts import ArtChooser
from xeno_combat.ai.field import FieldAI
from xeno_combat.ai.gaze import Gaze
from xeno_combat.body import Body, Member
from xeno_combat.geometry import heading
from xeno_combat.world import World

_RING = [heading(30 * step) for step in range(12)]
_ELBOW_ROOM, _WALK_COST = 260.0, 0.15  # a spot is scored by its room, up to this, less a share of the walk to it
_DRIFT = 130.0  # how far the enemy may move before the spot is chosen again


class CombatSpots:
    """Places on a ring round an enemy. One member asks in each step, so that no two can pick the same place."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.claimed: dict[Member, complex] = {}
        self._asked_at = -1.0

    def claim(self, member: Member, target: Body, radius: float) -> complex | None:
        world = self._world
        if self._asked_at == world.now:
            return None
        self._asked_at = world.now
        taken = [self.claimed.get(other, other.pos) for other in world.members if other is not member]

        def worth(spot: complex) -> float:
            return min(_ELBOW_ROOM, *(abs(spot - other) for other in taken)) - _WALK_COST * abs(spot - member.pos)

        self.claimed[member] = max((target.pos + radius * direction for direction in _RING), key=worth)
        return self.claimed[member]


class Companion:
    def __init__(self, world: World, member: Member, spots: CombatSpots, gaze: Gaze) -> None:
        self._world, self.member, self._spots = world, member, spots
        self._arts = ArtChooser(world, member)
        self.field = FieldAI(world, member, gaze)
        self._joined_at: float | None = None
        self._draw_at = 0.0
        self._left_at = -math.inf
        self._anchor: tuple[Body, complex, float] | None = None

    def release(self) -> None:
        """The player has taken the body, or it is down."""
        self._joined_at = self._anchor = self._arts.held = None
        self._spots.claimed.pop(self.member, None)

    def step(self, *, fighting: bool) -> None:
        world, member, tuning = self._world, self.member, self._world.tuning.companions
        if not fighting:
            if self._joined_at is not None:
                self.release()
                member.stand_down()
                self._left_at = world.now
            if member.armed and world.now >= self._left_at + tuning.sheathe_reassert_delay:
                actions.sheathe(world, member)
            self.field.step()
            return
        if self._joined_at is None:
            self._joined_at, member.goal = world.now, None
            self._draw_at = world.now + world.random.uniform(*tuning.draw_delay)
            self._arts.begin()
        target = member.target = self._choose_target()
        member.attacking = target is not None
        if not member.armed:
            if world.now >= self._draw_at:
                actions.draw(world, member)
            if world.now < self._joined_at + tuning.max_hold_for_draw:
                return
        if target:
            if world.tactics.use_arts:
                self._arts.step()
            member.watching = target if member.goal is None else None
            if self._arts.held:
                self._anchor = None
            else:
                self._take_spot(target)

    def _choose_target(self) -> Body | None:
        """Never an enemy that is not fighting, unless the leader has picked it: companions start no fights."""
        world, member = self._world, self.member
        if world.tactics.attack == "focus" and world.in_battle and world.leader.target:
            return world.leader.target
        if member.target in world.engaged:
            return member.target
        return min(
            world.engaged, key=lambda enemy: (enemy.target is not member, abs(enemy.pos - member.pos)), default=None
        )

    def _take_spot(self, target: Body) -> None:
        world, member, reach = self._world, self.member, actions.reach(self._world, self.member)
        ring = world.tuning.companions.ring_radius * reach / world.tuning.attack.range
        radius = world.tuning.party.stay_back_distance if world.tactics.stay_back else ring
        if self._anchor:
            around, where, old_radius = self._anchor
            in_reach = member.goal is not None or abs(member.pos - target.pos) <= max(reach, radius + _DRIFT)
            if around is target and old_radius == radius and abs(target.pos - where) < _DRIFT and in_reach:
                return
        if (spot := self._spots.claim(member, target, radius)) is not None:
            self._anchor = (target, target.pos, radius)
            member.go(spot)


def party_is_fighting(world: World) -> bool:
    """The leader's weapon is drawn, or an enemy near the party is fighting it. The party is where its leader is."""
    leader, radius = world.leader, world.tuning.party.join_radius
    if not leader.hp:
        return bool(world.engaged)
    return world.in_battle or any(abs(enemy.pos - leader.pos) <= radius for enemy in world.engaged)
