"""Hits, health, falls and revives, and the lines that they ask for."""

from xeno_voice.core.asking import Asking
from xeno_voice.core.fight import Fight
from xeno_voice.core.request import Request
from xeno_voice.core.scene import Scene
from xeno_voice.core.world import Body
from xeno_voice.feed import parsing as ev


class Blows:
    def __init__(self, scene: Scene, asking: Asking, fight: Fight) -> None:
        self._scene, self._world, self._asking, self._fight = scene, scene.world, asking, fight

    def on_hit(self, event: ev.Hit) -> None:
        world, config = self._world, self._scene.project.config
        attacker, target = world.member(event.id), world.body(event.target)
        victim = world.member(event.target)
        before, after = _wound(target, event) if target else (None, None)
        if victim and event.hp is not None and event.hp <= 0:
            self._fall(victim)
        if event.roll == "blocked":
            if victim:
                self._asking.ask_if(lambda: not victim.down, victim, "Effort.Block")
            return
        if attacker and event.roll in ("critical", "miss"):
            self._asking.ask(attacker.name, event.roll.title())
        if event.roll == "miss":
            if victim:
                self._asking.ask(victim.name, "Evade")
        elif victim:
            if _crosses(before, after, config.low_health_fraction):
                self._asking.ask_if(lambda: not victim.down, victim, "LowHP")
            if event.damage is None or event.damage > 0:
                self._asking.ask_if(lambda: not victim.down, victim, "Hurt.Light")
        elif attacker and target and _crosses(before, after, config.enemy_low_health_fraction):
            self._asking.ask_if(lambda: not target.down and bool(target.hp and target.hp > 0), attacker, "Enemy.Low")

    def on_health(self, event: ev.Health) -> None:
        if body := self._world.body(event.id):
            body.hp = event.hp
            if event.hp > 0:
                body.down = False
            elif self._world.member(event.id):
                self._fall(body)

    def on_downed(self, event: ev.Downed) -> None:
        if member := self._world.member(event.id):
            self._fall(member)
        else:
            self._asking.ask(event.id, "Downed")

    def _fall(self, member: Body) -> None:
        if not member.down:
            member.down, member.hp, self._fight.someone_fell = True, 0.0, True
            self._asking.outcome.silenced.append(member.name)
            self._asking.put(lambda: Request(member.name, "Downed", last_words=True) if member.down else None)

    def on_revive(self, event: ev.Revive) -> None:
        target = self._world.member(event.target)
        if target and target.down:
            target.down, target.hp = False, target.hp or None
        if not self._world.enemy(event.id):
            self._asking.speak(ev.Speak(event.id, "Revive.Given", to=event.target))

    def on_reaction(self, event: ev.Reaction) -> None:
        member = self._world.member(event.target)
        if member is None:
            self._asking.ask_caller(f"Reaction.{event.kind.title()}")
        elif event.kind != "break":
            self._asking.ask_if(lambda: not member.down, member, "Hurt.Heavy")


def _wound(target: Body, hit: ev.Hit) -> tuple[float | None, float | None]:
    """Apply a hit, and give the target's share of health before and after it."""
    if target.hp is None and hit.hp is not None and hit.damage is not None:
        target.hp = hit.hp + hit.damage
    before = target.health
    if hit.hp is not None:
        target.hp = 0.0 if target.down else hit.hp
    elif target.hp is not None and hit.damage and hit.roll != "miss":
        target.hp = max(0.0, target.hp - hit.damage)
    return before, target.health


def _crosses(before: float | None, after: float | None, line: float) -> bool:
    return after is not None and after <= line < (1.0 if before is None else before)
