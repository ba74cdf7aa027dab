"""From events to requests.

Events that share a time are one moment. Each first changes the world and may leave a question; the questions are
put once the whole moment has been applied, so the order of its events does not change who is asked what.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

from xeno_voice.core.asking import Asking, Outcome
from xeno_voice.core.banter import Banter
from xeno_voice.core.blows import Blows
from xeno_voice.core.fight import Fight
from xeno_voice.core.names import fold
from xeno_voice.core.request import TALK, Request
from xeno_voice.core.scene import Scene
from xeno_voice.core.world import Body
from xeno_voice.feed import parsing as ev

LEVEL_UP_BURST = 2.0  # seconds
_OWN_LINES = {ev.Swing: "Effort.Attack", ev.Jump: "Effort.Jump", ev.TalentReady: "TalentReady"}


class Triggers:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._world = scene, scene.world
        self.banter = Banter(scene)
        self.fight = Fight(scene, self.banter)
        self._gauge = (0, False)
        self._levelled_at = -math.inf
        self._asking = Asking(scene)
        blows = Blows(scene, self._asking, self.fight)
        self._handlers: dict[type[ev.Event], Callable[[Any], None]] = {
            **dict.fromkeys(_OWN_LINES, self._own_line),
            ev.Hit: blows.on_hit,
            ev.Health: blows.on_health,
            ev.Downed: blows.on_downed,
            ev.Revive: blows.on_revive,
            ev.Reaction: blows.on_reaction,
            ev.Speak: self._asking.speak,
        }
        for name, kind in ev.EVENTS.items():
            if kind not in self._handlers:
                self._handlers[kind] = getattr(self, f"_on_{name}")
        self._begin_moment(0.0)

    def _begin_moment(self, now: float) -> None:
        self._now = now
        self._engaged_before: set[Body] | None = None
        self._moved = self._enemy_left = self._won = False

    def apply(self, now: float, events: Iterable[ev.Event]) -> Outcome:
        self._begin_moment(now)
        for event in events:
            self._handlers[type(event)](event)
        if self._enemy_left and self._world.in_battle and not self._world.engaged:
            self.fight.end(now)
        if self._won:
            self.fight.judge_victory(now)
        outcome = self._asking.settle()
        if self._moved:
            outcome.requests += self.banter.look_around(now)
        return outcome

    # Who is there, and where

    def _on_party(self, event: ev.Party) -> None:
        world, before = self._world, self._world.members
        world.members = {}
        for entry in event.members:
            member = before.get(fold(entry.id)) or Body(self._scene.named(entry.id))
            _describe(member, entry)
            world.members[fold(entry.id)] = member
        world.leader = world.member(event.leader) or next(iter(world.members.values()))
        world.party_named = self._moved = True
        self._asking.outcome.silenced += [member.name for key, member in before.items() if key not in world.members]

    def _on_enemy(self, event: ev.Enemy) -> None:
        enemy = self._world.enemy(event.id)
        if enemy is None or (enemy.hp is not None and enemy.hp <= 0):  # a dead enemy's id is being used again
            if enemy:
                self._world.remove_enemy(enemy)
            enemy = self._world.add_enemy(Body(self._scene.named(event.id)))
        _describe(enemy, event)
        self._moved = True

    def _on_move(self, event: ev.Move) -> None:
        body = self._world.body(event.id)
        if body and body.pos != event.pos:
            body.came_from, body.pos, body.moved_at = body.pos or self._world.place(None), event.pos, self._now
            self._moved = True

    def _on_listener(self, event: ev.Listener) -> None:
        self._world.listener = (event.pos, event.yaw)

    def _on_leader(self, event: ev.Leader) -> None:
        member = self._world.member(event.id)
        if member is None:
            self._asking.ask(event.id, "TakeControl")
        elif member is not self._world.leader:
            self._world.leader, self._moved = member, True
            self._asking.ask_if(lambda: self._world.in_battle and self._world.leader is member, member, "TakeControl")

    # The fight's course

    def _on_draw(self, event: ev.Draw) -> None:
        self.fight.begin(self._now)
        member = self._world.member(event.id)
        if member is None:
            self._asking.ask(event.id, "BattleStart")
        elif not self.fight.start_called and not member.down:
            self.fight.start_called = True
            self._asking.put(lambda: self.fight.battle_start(member))

    def _on_engaged(self, event: ev.Engaged) -> None:
        self.fight.begin(self._now)
        self._watch_ranks()
        enemy = self._world.enemy(event.id) or self._world.add_enemy(Body(event.id))
        self._world.engaged.add(enemy)
        self._world.unsighted.pop(enemy, None)

    def _on_disengaged(self, event: ev.Disengaged) -> None:
        if enemy := self._world.enemy(event.id):
            self._watch_ranks()
            self._world.engaged.discard(enemy)
            self._enemy_left = True

    def _on_defeated(self, event: ev.Defeated | ev.Removed) -> None:
        if enemy := self._world.enemy(event.id):
            self._watch_ranks()
            self._world.remove_enemy(enemy)
            enemy.down = True
            self._asking.outcome.silenced.append(enemy.name)

    def _on_removed(self, event: ev.Removed) -> None:
        if enemy := self._world.enemy(event.id):
            self._enemy_left |= enemy in self._world.engaged or len(self._world.enemies) == 1
            self._on_defeated(event)

    def _watch_ranks(self) -> None:
        if self._engaged_before is None:
            before = self._engaged_before = set(self._world.engaged)
            self._asking.put(lambda: self._ranks_changed(before))

    def _ranks_changed(self, before: set[Body]) -> Request | None:
        if self.fight.is_reinforced(self._now, before):
            return self._asking.call("Enemy.Reinforcement")
        return self._asking.call("Enemy.Last") if len(before) > 1 and len(self._world.engaged) == 1 else None

    def _on_won(self, event: ev.Won) -> None:
        self.fight.end(self._now)
        self._won = True

    def _on_wiped(self, event: ev.Wiped) -> None:
        self.fight.end(self._now)

    # What members do

    def _own_line(self, event: ev.Swing | ev.Jump | ev.TalentReady) -> None:
        self._asking.ask(event.id, _OWN_LINES[type(event)])

    def _on_art(self, event: ev.Art) -> None:
        caster = self._world.member(event.id)
        if caster and event.kind in ("heal", "buff"):
            self._asking.put(lambda: self._aid(caster, event))
        else:
            self._asking.ask(event.id, "Art", event.art)

    def _aid(self, caster: Body, event: ev.Art) -> Request:
        scene = self._scene
        reached = [self._world.member(name) for name in event.targets]
        allies = [ally for ally in reached if ally and ally is not caster and not ally.down]
        ally = scene.pick(allies, "Aid.Received", caster)
        offers = (
            (ally is not None or not event.targets)
            and scene.random.random() < scene.project.config.aid_given_chance
            and scene.can_say(caster, "Aid.Given", event.art, ally)
        )
        request = Request(caster.name, "Aid.Given" if offers else "Art", event.art)
        if ally:
            request.addressee, request.answer = ally.name, (ally.name, "Aid.Received")
        return request

    def _on_gauge(self, event: ev.Gauge) -> None:
        (bars, full), self._gauge = self._gauge, (event.bars, event.full)
        if event.full and not full:
            self._asking.ask_caller("Gauge.Full")
        elif event.bars > bars:
            self._asking.ask_caller("Gauge.Bar")

    def _on_level_up(self, event: ev.LevelUp) -> None:
        body = self._world.body(event.id)
        if body:
            body.level = event.level
        if body is None:
            self._asking.ask(event.id, "LevelUp")
        elif self._world.member(event.id) and not body.down:
            if round(self._now - self._levelled_at, 6) > LEVEL_UP_BURST:
                self._asking.ask(event.id, "LevelUp")
            self._levelled_at = self._now

    def _on_talk(self, event: ev.Talk) -> None:
        def talk() -> Request | None:
            leader, name = self._world.leader, self._scene.named(event.id)
            addressee = leader.name if leader and leader.name != name else None
            return None if self._world.in_battle else Request(name, TALK, addressee=addressee)

        self._asking.put(talk)

    # The game's own controls

    def _on_ping(self, event: ev.Ping | ev.Describe) -> None:
        """Only time passes."""

    _on_describe = _on_ping

    def _on_conversation(self, event: ev.Conversation) -> None:
        self._world.in_conversation, self._moved = event.active, True

    def _on_pause(self, event: ev.Pause) -> None:
        self._asking.outcome.paused = event.active

    def _on_stop(self, event: ev.Stop) -> None:
        if event.id:
            self._asking.outcome.silenced.append(self._scene.named(event.id))
        else:
            self._asking.outcome.silence_all, self._won, self.fight.victory_due = True, False, math.inf

    def _on_reset(self, event: ev.Reset) -> None:
        world = self._world
        self._on_stop(ev.Stop())
        self._asking.forget()
        self.fight.end(self._now)
        self.fight.someone_fell = world.in_conversation = self._asking.outcome.paused = False
        self._gauge, self._engaged_before = (0, False), None
        world.enemies.clear()
        world.unsighted.clear()
        for member in world.members.values():
            member.down, member.hp, member.moved_at = False, member.max_hp, -math.inf


def _describe(body: Body, entry: ev.PartyMember | ev.Enemy) -> None:
    """Take what the entry gives, and keep the rest. Someone unhurt stays unhurt when their maximum changes."""
    if entry.max_hp and entry.max_hp > 0:
        unhurt = body.hp is None or body.hp == body.max_hp
        body.max_hp, body.hp = entry.max_hp, entry.max_hp if unhurt else body.hp
    body.level = body.level if entry.level is None else entry.level
    body.pos = entry.pos or body.pos
