"""A companion out of battle. Every timer is its own, so that the party never moves in unison."""

import math

from xeno_combat.ai.gaze import Gaze
from xeno_combat.body import Member
from xeno_combat.geometry import heading, toward, turn, turned
from xeno_combat.world import STEP, World

_TRAIL = (220.0, 430.0)  # how far behind the leader each likes to walk
_CAUGHT_UP = 60.0
_SHORT_STEP = 45.0


class FieldAI:
    def __init__(self, world: World, member: Member, gaze: Gaze) -> None:
        self._world, self._member, self._gaze = world, member, gaze
        self._pace = 0.0
        self._place = 0j
        self.activity = "stay"
        self._rest()

    def step(self) -> None:
        if self.following:
            self._follow()
        else:
            self._hold()

    def _rest(self) -> None:
        world = self._world
        self.following, self._member.goal, self._leave_at = False, None, math.inf
        self.leash = world.tuning.follow.start_distance + world.random.uniform(0, world.tuning.follow.leash_jitter)
        self._next_activity = world.now + world.random.uniform(*world.tuning.rest.activity_interval)

    def _follow(self) -> None:
        world, member, tuning = self._world, self._member, self._world.tuning.follow
        leader_speed = abs(world.leader.velocity)
        moving = leader_speed > world.tuning.rest.leader_moving_speed
        goal = world.leader.pos + self._place * world.leader.facing
        distance, most = abs(goal - member.pos), leader_speed * tuning.catch_up_ratio + tuning.catch_up_margin
        if not moving and (distance < _CAUGHT_UP or abs(world.leader.pos - member.pos) < abs(self._place)):
            self._rest()
            return
        wanted = min(most, leader_speed + distance - _CAUGHT_UP) if moving else tuning.arrive_speed
        self._pace += (min(wanted, member.kind.run_speed) - self._pace) * min(1.0, tuning.pace_smoothing * STEP)
        self._pace = min(self._pace, most) if moving else self._pace
        member.go(goal + world.leader.velocity * 0.5, self._pace)

    def _hold(self) -> None:
        world, member, follow, rest = self._world, self._member, self._world.tuning.follow, self._world.tuning.rest
        distance = abs(world.leader.pos - member.pos)
        if distance <= self.leash:
            self._leave_at = math.inf
        elif self._leave_at == math.inf:
            self._leave_at = world.now + world.random.uniform(*follow.reaction_delay)
        if world.now >= self._leave_at or distance > follow.immediate_multiplier * self.leash:
            self.following, self._pace, member.chat_partner = True, abs(member.velocity), None
            self._place = -heading(world.random.uniform(-65, 65)) * world.random.uniform(*_TRAIL)
        elif abs(world.leader.velocity) > rest.leader_moving_speed:
            member.goal = None
        elif world.now >= self._next_activity:
            self._next_activity = world.now + world.random.uniform(*rest.activity_interval)
            self._begin_activity()
        elif member.chat_partner and member.goal is None:
            self._face(member.chat_partner)

    def _begin_activity(self) -> None:
        world, member, rest = self._world, self._member, self._world.tuning.rest
        chances = (rest.stroll_chance, rest.social_chance, rest.solo_chance, rest.stay_chance)
        self.activity = world.random.choices(("stroll", "social", "solo", "stay"), chances)[0]
        if self.activity == "stroll":
            spots = (
                member.pos + heading(world.random.uniform(0, 360)) * world.random.uniform(*rest.stroll_distance)
                for _ in range(6)
            )
            member.go(next(filter(self._is_free, spots), None), rest.amble_speed)
        elif self.activity == "social":
            others = [other for other in world.standing() if other not in (member, world.leader)]
            if near := [other for other in others if abs(other.pos - member.pos) <= rest.social_max_partner_distance]:
                self._chat(world.random.choice(near))
        elif self.activity == "solo":
            self._gaze.pull_face(member, member.kind.faces_alone)

    def _chat(self, partner: Member) -> None:
        world, member, rest = self._world, self._member, self._world.tuning.rest
        spot = partner.pos + toward(partner.pos, member.pos) * world.random.uniform(*rest.social_stand_distance)
        if self._is_free(spot):
            member.go(spot, rest.amble_speed)
            seconds = world.random.uniform(*rest.social_attention) + abs(spot - member.pos) / rest.amble_speed
            for one, other in ((member, partner), (partner, member)):
                one.chat_partner, one.chat_until = other, world.now + seconds
                self._gaze.pull_face(one, one.kind.faces_in_chat)

    def _face(self, partner: Member) -> None:
        """With one short step, or on the spot where there is no room for one."""
        world, member, rest = self._world, self._member, self._world.tuning.rest
        direction = toward(member.pos, partner.pos, member.facing)
        if world.now >= member.chat_until:
            member.chat_partner = None
        elif abs(turn(member.facing, direction)) > rest.turn_to_attention_angle:
            if self._is_free(step := member.pos + direction * _SHORT_STEP):
                member.go(step, rest.amble_speed)
            else:
                member.facing = turned(member.facing, direction, rest.turn_in_place_rate * STEP)

    def _is_free(self, spot: complex) -> bool:
        """Inside the group, and clear of where everyone else is or is going."""
        world = self._world
        others = (
            other.pos if other.goal is None else other.goal for other in world.members if other is not self._member
        )
        clear = all(abs(spot - other) >= world.tuning.rest.min_separation for other in others)
        return clear and abs(spot - world.leader.pos) < self.leash
