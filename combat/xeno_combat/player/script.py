"""Plays a scenario's timed inputs."""

from collections import deque

from xeno_combat import engagement
from xeno_combat.battle import Battle
from xeno_combat.data.named import Named
from xeno_combat.data.scenario import Input
from xeno_combat.geometry import heading
from xeno_combat.player.autopilot import Autopilot
from xeno_combat.player.controls import Controls
from xeno_combat.world import World
from xeno_voice import events as ev
from xeno_voice.core.names import squash


class Script:
    def __init__(self, world: World, battle: Battle, controls: Controls, autopilot: Autopilot) -> None:
        self._world, self._battle, self._controls, self._autopilot = world, battle, controls, autopilot
        self.inputs = deque(sorted(world.scenario.inputs, key=lambda step: step.t))

    def step(self) -> None:
        while self.inputs and self.inputs[0].t <= self._world.now:
            if self.play(step := self.inputs.popleft()) is False:
                self._world.note(f"input: {step.do} {step.name or ''} did nothing")

    def play(self, step: Input) -> bool | None:
        """False if the game refused it."""
        world, controls, name = self._world, self._controls, step.name or ""
        match step.do:
            case "target_next" | "target_prev":
                controls.lock.switch(1 if step.do == "target_next" else -1)
            case "cursor_up" | "cursor_down":
                controls.move_cursor(1 if step.do == "cursor_down" else -1)
            case "exit" | "attack" | "confirm" | "open_switch" | "jump":
                return getattr(controls, step.do)() is not False
            case "art":
                return controls.art(world.library.arts[name])
            case "switch":
                return controls.switch(world.member(name))
            case "talk":
                return controls.talk(world.member(name))
            case "revive":
                return any(map(controls.revive, [world.member(name)] if name else world.members))
            case "go" | "halt":
                controls.go(step.to if step.do == "go" else None, step.speed)
            case "camera":
                controls.camera.turn_to(heading(step.yaw), 0)
            case "press":
                controls.press(name, step.trigger)
            case "stick":
                controls.stick(step.to or 0j)
            case "route" | "add_tag" | "remove_tag":
                return self._set_combo_state(step.do, name)
            case "tactics":
                world.tactics = step.tactics
            case "autopilot":
                self._autopilot.on = step.on
            case "conversation":
                world.emit(ev.Conversation(step.on, t=world.now))
            case "facts":
                world.emit(ev.Facts(step.facts.given() or {}, self._id_of(step.name), t=world.now))
            case "speak":
                who, to, facts = self._id_of(name) or name, self._id_of(step.addressee), step.facts.given()
                world.emit(ev.Speak(who, step.category, to=to, line=step.line, facts=facts, t=world.now))
            case "victory":
                self._battle.win()
            case "provoke" | "befriend" | "remove":
                return self._direct_enemy(step.do, name)
        return None

    def _id_of(self, name: str | None) -> str | None:
        """What the feed calls someone whom the scenario names."""
        if name is None:
            return None
        outsiders = Named((known, known) for known in self._world.scenario.outsiders())
        return outsiders.get(name) or self._world.member(name).id

    def _set_combo_state(self, do: str, name: str) -> bool:
        combos = self._controls.combos
        if combos and do == "route":
            combos.walker.route = name
        elif combos:
            (combos.walker.tags.add if do == "add_tag" else combos.walker.tags.discard)(name)
        return combos is not None

    def _direct_enemy(self, do: str, name: str) -> bool:
        world = self._world
        enemy = next((enemy for enemy in world.enemies if squash(enemy.id) == squash(name)), None)
        if enemy and do == "provoke":
            engagement.provoke(world, enemy)
        elif enemy and do == "befriend":
            enemy.hostile = False
            engagement.give_up(world, enemy, "it has changed sides")
        elif enemy:
            engagement.remove_enemy(world, enemy)
            world.emit(ev.Removed(enemy.id, t=world.now))
        return enemy is not None
