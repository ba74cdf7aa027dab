"""Steps a scenario from its start to its end."""

import cmath
import math
from collections import deque
from collections.abc import Callable, Iterator

from xeno_combat import actions, movement
from xeno_combat.ai.companion import CombatSpots, Companion, party_is_fighting
from xeno_combat.ai.enemy import EnemyAI
from xeno_combat.ai.gaze import Gaze, HeadPose
from xeno_combat.battle import Battle
from xeno_combat.data.library import Library
from xeno_combat.data.scenario import Scenario
from xeno_combat.geometry import position
from xeno_combat.player.autopilot import Autopilot
from xeno_combat.player.controls import Controls
from xeno_combat.player.script import Script
from xeno_combat.spawning import make_world, spawn_enemies
from xeno_combat.voice_records import VoiceRecord
from xeno_combat.world import STEP
from xeno_voice import Record
from xeno_voice import events as ev

_REPORT_EVERY = 4  # steps between `move` and `listener` events
_WORTH_REPORTING = 5.0  # centimetres
_ASLEEP_BEYOND = 6000.0  # centimetres from the leader, where an enemy that is not fighting stands still


class Simulation:
    """The same library, scenario and seed give the same events."""

    def __init__(
        self,
        library: Library,
        scenario: Scenario,
        seed: int | None = None,
        explain: Callable[[str], None] | None = None,
    ) -> None:
        self.world = world = make_world(library, scenario, seed, explain)
        self.battle = Battle(world)
        self.controls = Controls(world, self.battle)
        self.autopilot = Autopilot(world, self.battle, self.controls)
        self.script = Script(world, self.battle, self.controls, self.autopilot)
        self.gaze = Gaze(world, seed)
        spots = CombatSpots(world)
        self.companions = [Companion(world, member, spots, self.gaze) for member in world.members]
        self._enemy_ais: list[EnemyAI] = []
        self._awake: list[EnemyAI] = []
        spawns = zip(scenario.spawns, scenario.enemy_ids(), strict=True)
        self._spawns = deque(sorted(spawns, key=lambda pair: pair[0].time))
        self._steps = 0
        self._busy_at = 0.0
        self._listener: tuple[tuple[int, int, int], int] | None = None

    @property
    def over(self) -> bool:
        now, scenario = self.world.now, self.world.scenario
        return now >= scenario.limit or now >= max(scenario.duration, self._busy_at + scenario.linger)

    def heads(self) -> dict[str, HeadPose]:
        """For each member by name, where they look and what face they pull, as of the last step."""
        return {member.id: self.gaze.pose(member) for member in self.world.members}

    def turn_heads(self, record: Record) -> None:
        """Subscribe this to a narrator, and heads follow its lines. The events stay the same."""
        self.gaze.follow(VoiceRecord.of(record))

    def moments(self) -> Iterator[tuple[float, list[ev.Event]]]:
        """Each step in which something happened. The last is a `listener` that marks the end."""
        while not self.over or not self._steps:
            events = self.step()
            if self.over:
                self._listener = None
                self._report_listener()
                events += self.world.events
            if events:
                yield self.world.now, events

    def step(self) -> list[ev.Event]:
        world = self.world
        world.now = round(self._steps * STEP, 2)
        self._wake_enemies()
        self.script.step()
        self.autopilot.step()
        self.controls.step()
        fighting = party_is_fighting(world)
        for companion in self.companions:
            if companion.member.hp and companion.member is not world.leader:
                companion.step(fighting=fighting)
            else:
                companion.release()
        for ai in self._awake:
            if ai.enemy.hp:
                ai.step()
        bodies = [*world.members, *(ai.enemy for ai in self._awake)]
        for body in bodies:
            if body.hp:
                actions.advance(world, body)
                movement.move(world, body)
        self.battle.step()
        self.gaze.step()
        if self._steps % _REPORT_EVERY == 0:
            if fighting or world.tuning.follow.avoid_crowd_while_travelling:
                movement.separate_crowd(world, [body for body in bodies if body.hp])
            for body in bodies:
                if abs(body.pos - body.reported) >= _WORTH_REPORTING and (body.hp or body in world.members):
                    body.reported = body.pos
                    world.emit(ev.Move(body.id, position(body.pos), t=world.now))
            self._report_listener()
            if not self._is_idle():
                self._busy_at = world.now
        self._steps += 1
        events, world.events = world.events, []
        return events

    def _is_idle(self) -> bool:
        waiting = (self._spawns or self.script.inputs) and not self.battle.wipes
        return self.battle.settled and not waiting and self.world.leader.goal is None and self.autopilot.finished

    def _wake_enemies(self) -> None:
        world, spawned = self.world, False
        while self._spawns and self._spawns[0][0].time <= world.now and not self.battle.wipes:
            self._enemy_ais += [EnemyAI(world, enemy) for enemy in spawn_enemies(world, *self._spawns.popleft())]
            spawned = True
        if spawned or self._steps % _REPORT_EVERY == 0:
            self._enemy_ais = [ai for ai in self._enemy_ais if ai.enemy.hp]
            self._awake = [
                ai
                for ai in self._enemy_ais
                if ai.enemy.provoked
                or ai.enemy.returning
                or abs(ai.enemy.pos - world.leader.pos) < max(_ASLEEP_BEYOND, ai.enemy.kind.detection_range)
            ]

    def _report_listener(self) -> None:
        camera = self.controls.camera
        listener = (position(camera.pos), round(math.degrees(cmath.phase(camera.direction))))
        if listener != self._listener:
            self._listener = listener
            self.world.emit(ev.Listener(*listener, t=self.world.now))
