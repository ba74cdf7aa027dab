"""Where companions look and what faces they pull. It has its own dice, and nothing in the fight reads it, so the
voices can move it without changing the fight."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from xeno_combat.body import Body, Member
from xeno_combat.geometry import toward, turn, turned
from xeno_combat.world import STEP, World
from xeno_voice.core.names import fold
from xeno_voice.project.config import Config

Look = Body | Literal["view", "ahead"]
_QUICK_GLANCE = 0.8  # seconds, in battle


@dataclass
class _Head:
    look: Look = "ahead"
    until: float = 0.0
    attention: Body | None = None
    attention_until: float = 0.0
    swivel: complex = 1  # how far the body is shown turned from its facing in the fight
    expression: str = ""
    expression_until: float = 0.0


class Gaze:
    def __init__(self, world: World, seed: int | None) -> None:
        self._world = world
        self._random = Random(None if seed is None else f"gaze {seed}")
        self._heads = {member: _Head() for member in world.members}

    def target(self, member: Member) -> Look:
        """The body that the player drives looks straight ahead."""
        head = self._heads[member]
        if member is self._world.leader or not member.hp:
            return "ahead"
        return head.attention if head.attention and self._world.now < head.attention_until else head.look

    def facing(self, member: Member) -> complex:
        return member.facing * self._heads[member].swivel

    def expression(self, member: Member) -> str:
        head = self._heads[member]
        return head.expression if self._world.now < head.expression_until else ""

    def request_attention(self, member: Member, other: Body, seconds: float) -> None:
        self._heads[member].attention, self._heads[member].attention_until = other, self._world.now + seconds

    def pull_face(self, member: Member, seconds: float) -> None:
        head = self._heads[member]
        head.expression = self._random.choice(member.kind.expressions or ("",))
        head.expression_until = self._world.now + seconds

    def hear(self, speaker: str, addressee: str | None, duration: float, config: Config) -> None:
        """A line to someone turns the two toward each other, and may draw a glance from those near."""
        members = {fold(member.id): member for member in self._world.members}
        one, other = members.get(fold(speaker)), members.get(fold(addressee or ""))
        if one is None or other is None:
            return
        for member in members.values():
            if member in (one, other):
                self.request_attention(member, other if member is one else one, duration + config.attention_linger)
            elif (
                abs(member.pos - one.pos) <= config.listener_radius
                and self._random.random() < config.listener_glance_chance
            ):
                self.request_attention(member, one, duration)
        self._world.note(f"gaze: {one.id} and {other.id} look at each other")

    def step(self) -> None:
        world, rest = self._world, self._world.tuning.rest
        for member, head in self._heads.items():
            if world.now >= head.until:
                self._glance(member, head)
            attending = head.attention if world.now < head.attention_until and member is not world.leader else None
            if attending and not (member.velocity or member.armed):
                wanted = toward(member.pos, attending.pos, member.facing) / member.facing
                if head.swivel != 1 or abs(turn(1, wanted)) > rest.turn_to_attention_angle:
                    head.swivel = turned(head.swivel, wanted, rest.turn_in_place_rate * STEP)
            elif head.swivel != 1:
                head.swivel = turned(head.swivel, 1, rest.turn_in_place_rate * STEP)

    def _glance(self, member: Member, head: _Head) -> None:
        world, tuning = self._world, self._world.tuning.gaze
        head.until = world.now + self._random.uniform(*tuning.glance_interval)
        near = [other for other in world.standing() if other is not member and self._sees(member, other)]
        if member.target:
            head.look = member.target
            if near and self._random.random() < tuning.battle_glance_chance:
                head.look, head.until = self._random.choice(near), world.now + _QUICK_GLANCE
            return
        allies = [other for other in near if other is not world.leader]
        unaware = [enemy for enemy in world.enemies if not enemy.provoked and self._sees(member, enemy)]
        unaware = [enemy for enemy in unaware if abs(enemy.pos - member.pos) <= tuning.enemy_notice_radius]
        walking = tuning.walking_ahead_multiplier if member.velocity else 1
        chances: dict[Look, float] = {"view": tuning.view_chance, "ahead": tuning.ahead_chance * walking}
        chances |= {world.leader: tuning.leader_chance} if world.leader in near else {}
        chances |= {enemy: tuning.enemy_chance / len(unaware) for enemy in unaware}
        for ally in allies:
            looking_back = tuning.eye_contact_multiplier if self.target(ally) is member else 1
            chances[ally] = tuning.ally_chance * looking_back / len(allies)
        head.look = self._random.choices(list(chances), list(chances.values()))[0]

    def _sees(self, member: Member, other: Body) -> bool:
        return abs(other.pos - member.pos) <= self._world.tuning.gaze.max_distance
