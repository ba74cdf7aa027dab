"""Where companions look and what faces they pull.

It has its own random numbers, and nothing in the fight reads it, so the voices can turn heads without changing the
fight. Who looks at a speaker is the narrator's decision, which arrives in its records.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from xeno_combat.body import Body, Member
from xeno_combat.geometry import heading, position, toward, turn, turned
from xeno_combat.voice_records import VoiceRecord
from xeno_combat.world import STEP, World
from xeno_voice.core.names import fold

GazeTarget = Body | Literal["view", "ahead"]
_QUICK_GLANCE = 0.8  # seconds, in battle
_EXPRESSION_SECONDS = 2.5


@dataclass(frozen=True)
class HeadPose:
    """What there is to draw of one member's head.

    `target` is the id of a member or enemy, or `view` or `ahead`, and `point` is where that is, as the feed gives
    places. `facing` is the body's yaw in degrees. `expression` is the idle face, and is empty for a neutral one.
    """

    target: str
    point: tuple[int, int, int]
    facing: float
    expression: str


@dataclass
class _LineTurn:
    spoke: VoiceRecord
    at: Body
    linger: float
    line_end: float


@dataclass
class _Head:
    glance: GazeTarget = "ahead"
    glance_until: float = 0.0
    glanced_in_battle: bool = False
    view: complex = 0j
    line_turns: list[_LineTurn] = field(default_factory=list)  # the newest is last, and wins
    body_turn: complex = 1  # how far a line shows the body turned from its facing in the fight
    expression: str = ""
    expression_until: float = 0.0
    explained: tuple[GazeTarget, str, str] = ("ahead", "", "")  # the target, why, and the expression


class Gaze:
    def __init__(self, world: World, seed: int | None) -> None:
        self._world = world
        self._random = Random(None if seed is None else f"gaze {seed}")
        self._heads = {member: _Head() for member in world.members}
        self._records: deque[VoiceRecord] = deque()

    def follow(self, record: VoiceRecord) -> None:
        """Takes the narrator's records in order of time. Each is acted on at the first step that is not before it."""
        self._records.append(record)

    def target(self, member: Member) -> GazeTarget:
        """A line comes first, then the fight, a chat, and an idle glance. The leader always looks ahead."""
        world, head = self._world, self._heads[member]
        if member is world.leader or not member.hp:
            return "ahead"
        if head.line_turns:
            return head.line_turns[-1].at
        if member.target and not head.glanced_in_battle:
            return member.target
        if member.chat_partner and world.now < member.chat_until and not member.armed:
            return member.chat_partner
        if isinstance(head.glance, Body) and not (head.glance.hp and self._sees(member, head.glance)):
            return "ahead"
        return head.glance

    def facing(self, member: Member) -> complex:
        return member.facing * self._heads[member].body_turn

    def expression(self, member: Member) -> str:
        head = self._heads[member]
        is_idle = member.hp and not member.armed and member is not self._world.leader
        return head.expression if is_idle and self._world.now < head.expression_until else ""

    def pose(self, member: Member) -> HeadPose:
        target, facing = self.target(member), self.facing(member)
        if isinstance(target, Body):
            name, point = target.id, target.pos
        elif target == "view":
            name, point = target, self._heads[member].view
        else:
            name, point = target, member.pos + facing * self._view_distance()
        return HeadPose(name, position(point), round(turn(1, facing), 1), self.expression(member))

    def pull_face(self, member: Member, choices: Sequence[str]) -> None:
        head = self._heads[member]
        head.expression = self._random.choice(choices or ("",))
        head.expression_until = self._world.now + _EXPRESSION_SECONDS

    def step(self) -> None:
        world = self._world
        while self._records and self._records[0].t <= world.now:
            record = self._records.popleft()
            if record.event == "spoke":
                self._start_line(record)
            elif record.event == "ended":
                self._end_line(record)
        for member, head in self._heads.items():
            if world.now >= head.glance_until:
                self._glance(member, head)
            if head.line_turns or head.body_turn != 1:
                head.line_turns = [each for each in head.line_turns if world.now < each.line_end + each.linger]
                self._turn_body(member, head)
        if world.explain:
            for member, head in self._heads.items():
                self._explain(member, head)

    def _start_line(self, spoke: VoiceRecord) -> None:
        """Names that are not in this fight are passed over."""
        for wanted in spoke.gaze or ():
            who, at = self._find(wanted.who), self._find(wanted.at)
            if isinstance(who, Member) and at and at is not who:
                self._heads[who].line_turns.append(_LineTurn(spoke, at, wanted.linger, spoke.t + spoke.duration))

    def _end_line(self, ended: VoiceRecord) -> None:
        for head in self._heads.values():
            for each in head.line_turns:
                if (each.spoke.speaker, each.spoke.category) == (ended.speaker, ended.category):
                    each.line_end = min(each.line_end, ended.t)

    def _find(self, name: str) -> Body | None:
        bodies: list[Body] = [*self._world.members, *self._world.enemies]
        return next((body for body in bodies if fold(body.id) == fold(name)), None)

    def _turn_body(self, member: Member, head: _Head) -> None:
        """A resting companion turns on the spot toward a line, and back again after it."""
        rest, wanted = self._world.tuning.rest, 1 + 0j
        if head.line_turns and member.hp and not (member.velocity or member.armed or member is self._world.leader):
            wanted = toward(member.pos, head.line_turns[-1].at.pos, member.facing) / member.facing
        if head.body_turn != 1 or abs(turn(1, wanted)) > rest.turn_to_attention_angle:
            head.body_turn = turned(head.body_turn, wanted, rest.turn_in_place_rate * STEP)

    def _glance(self, member: Member, head: _Head) -> None:
        world, tuning = self._world, self._world.tuning.gaze
        head.glance_until = world.now + self._random.uniform(*tuning.glance_interval)
        head.glance, head.glanced_in_battle = "ahead", False
        near = [other for other in world.standing() if other is not member and self._sees(member, other)]
        if not member.target:
            chances = self._idle_chances(member, near)
            head.glance = self._random.choices(list(chances), list(chances.values()))[0]
            if head.glance == "view":
                direction = self.facing(member) * heading(self._random.uniform(-1, 1) * tuning.view_yaw_range)
                head.view = member.pos + direction * self._view_distance()
        elif near and self._random.random() < tuning.battle_glance_chance:
            head.glance, head.glanced_in_battle = self._random.choice(near), True
            head.glance_until = world.now + _QUICK_GLANCE

    def _idle_chances(self, member: Member, near: list[Member]) -> dict[GazeTarget, float]:
        world, tuning = self._world, self._world.tuning.gaze
        allies = [other for other in near if other is not world.leader]
        unaware = [enemy for enemy in world.enemies if not enemy.provoked and self._sees(member, enemy)]
        unaware = [enemy for enemy in unaware if abs(enemy.pos - member.pos) <= tuning.enemy_notice_radius]
        walking = tuning.walking_ahead_multiplier if member.velocity else 1
        chances: dict[GazeTarget, float] = {"view": tuning.view_chance, "ahead": tuning.ahead_chance * walking}
        chances |= {world.leader: tuning.leader_chance} if world.leader in near else {}
        chances |= {enemy: tuning.enemy_chance / len(unaware) for enemy in unaware}
        for ally in allies:
            looking_back = tuning.eye_contact_multiplier if self.target(ally) is member else 1
            chances[ally] = tuning.ally_chance * looking_back / len(allies)
        return chances

    def _sees(self, member: Member, other: Body) -> bool:
        return abs(other.pos - member.pos) <= self._world.tuning.gaze.max_distance

    def _view_distance(self) -> float:
        return min(self._world.tuning.gaze.view_distance, self._world.tuning.gaze.max_distance)

    def _explain(self, member: Member, head: _Head) -> None:
        target, expression = self.target(member), self.expression(member)
        why = f", for {head.line_turns[-1].spoke.speaker}'s line" if head.line_turns else ""
        if target != head.explained[0] or (why and why != head.explained[1]):
            if isinstance(target, Body):
                where = f"at {target.id}{why}"
            else:
                where = f"at the view, {list(position(head.view)[:2])}" if target == "view" else "ahead"
            self._world.note(f"gaze: {member.id} looks {where}")
        if expression != head.explained[2]:
            self._world.note(f"face: {member.id} is {expression or 'neutral again'}")
        head.explained = (target, why, expression)
