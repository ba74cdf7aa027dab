"""Judges every request, and runs the timers: line ends, follow-ups, the victory line and banter."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from xeno_voice.core.bags import Bags
from xeno_voice.core.floor import Floor, Playing, Refusal, is_talk, later
from xeno_voice.core.names import ROOT, fold, is_within, short_category
from xeno_voice.core.request import Request
from xeno_voice.core.scene import Scene
from xeno_voice.core.triggers import Triggers
from xeno_voice.core.world import Body, World
from xeno_voice.events import Event
from xeno_voice.present.records import Dropped, Ended, Reason, Record, Spoke
from xeno_voice.project.lines import Line
from xeno_voice.project.loading import Project
from xeno_voice.project.rules import Rule


@dataclass(frozen=True, slots=True)
class _FollowUp:
    due: float
    request: Request
    in_field: bool


class Director:
    """Times in and out are the feed's. Inside, `clock` counts from the first of them and stands still in a pause."""

    def __init__(self, project: Project, seed: int | None = None) -> None:
        streams = Random(seed)
        self._chance = Random(streams.random())
        self._bags = Bags(Random(streams.random()))
        self.world = World(project.names)
        self._scene = Scene(project, self.world, Random(streams.random()))
        self._triggers = Triggers(self._scene)
        self.floor = Floor()
        self.now: float | None = None
        self.began = self.clock = 0.0
        self.paused = False
        self._origin = 0.0
        self._follow_ups: list[_FollowUp] = []
        self._waiting_talk: Request | None = None
        self._records: list[Record] = []
        self._due = self._next_timer()

    @property
    def project(self) -> Project:
        return self._scene.project

    def use(self, project: Project) -> None:
        """Go on with other tables. Lines that are playing, cooldowns and shuffle bags carry over."""
        self._scene.project, world = project, self.world
        if not world.party_named:
            world.members = {fold(name): world.member(name) or Body(name) for name in project.names}
            if world.leader not in world.members.values():
                world.leader = next(iter(world.members.values()), None)
        self._due = self._next_timer()

    @property
    def next_due(self) -> float:
        """When the next timer runs, if no event comes first."""
        return math.inf if self.paused or self.now is None else self._origin + max(self._due, self.clock)

    def clock_at(self, t: float) -> float:
        return self.clock if self.paused and t >= (self.now or 0.0) else round(t - self._origin, 6)

    def advance(self, t: float) -> list[Record]:
        """Run the timers that are due by `t`."""
        if self.now is None:
            self.now = self.began = self._origin = t
        self.now = max(self.now, t)
        if self.paused:
            self._origin = self.now - self.clock
            return []
        target = round(self.now - self._origin, 6)
        while self._due <= target:
            self.clock = max(self.clock, self._due)
            self._run_timer()
            self._due = self._next_timer()
        self.clock = target
        return self._take_records()

    def step(self, t: float, events: Iterable[Event]) -> list[Record]:
        """Run the timers that are due, then apply the events as one moment and judge what they ask for."""
        records = self.advance(t)
        fights, in_conversation = self._triggers.fight.count, self.world.in_conversation
        outcome = self._triggers.apply(self.clock, events)
        if outcome.paused is not None:
            self.paused = outcome.paused
        if outcome.silence_all:
            outcome.silenced = [*self.floor.playing]
            self._follow_ups.clear()
            self.floor.gaps.clear()
            self._waiting_talk = None
        for name in outcome.silenced:
            self._silence(name)
        if self._triggers.fight.count != fights:
            self._waiting_talk = None
            self._forget_field_answers(only_banter=False)
        elif self.world.in_conversation and not in_conversation:
            self._forget_field_answers(only_banter=True)
        if outcome.requests:
            for request in sorted(outcome.requests, key=self._priority, reverse=True):
                self._judge(request)
        if self._waiting_talk:
            self._release_talk()
        self._due = self._next_timer()
        return records + self._take_records()

    def close(self) -> None:
        """The feed is over: banter stops, and what is left runs out as time advances."""
        self.paused = False
        self._triggers.banter.halt()
        self._due = self._next_timer()

    # Timers

    def _next_timer(self) -> float:
        due = min(self._triggers.banter.due, self._triggers.fight.victory_due)
        for playing in self.floor.playing.values():
            due = min(due, playing.end)
        for follow_up in self._follow_ups:
            due = min(due, follow_up.due)
        return due

    def _run_timer(self) -> None:
        request: Request | None = None
        if ended := [playing for playing in self.floor.playing.values() if playing.end <= self.clock]:
            for playing in ended:
                self._finish(playing)
        elif follow_up := next((pending for pending in self._follow_ups if pending.due <= self.clock), None):
            self._follow_ups.remove(follow_up)
            request = follow_up.request
        elif self._triggers.fight.victory_due <= self.clock:
            request = self._triggers.fight.victory_line()
        else:
            request = self._triggers.banter.tick(self.clock)
        if request:
            self._judge(request)
        self._release_talk()

    def _finish(self, playing: Playing) -> None:
        gap = 0.0 if playing.spoke.overlaps else self.project.config.gap_seconds
        self.floor.end(playing, gap)
        self._records.append(Ended(self._t(), playing.spoke, cut=False))
        if playing.may_be_answered and (answer := self._answer_to(playing)):
            self._follow_ups.append(_FollowUp(later(self.clock, gap), answer, playing.in_field))

    def _answer_to(self, playing: Playing) -> Request | None:
        spoke, asked = playing.spoke, playing.request
        who, category = asked.answer or (None, "")
        if spoke.line.reply:
            who, category = spoke.addressee or who, spoke.line.reply
        body = self.world.body(who) if who else None
        if body is None or body.down or body.name == spoke.speaker:
            return None
        used = asked.used | {(spoke.speaker, spoke.line.name)}
        return Request(body.name, category, addressee=spoke.speaker, assured=bool(spoke.line.reply), used=used)

    # Cutting

    def _cut(self, playing: Playing | None) -> None:
        if playing:
            self.floor.end(playing, gap=0.0)
            self._records.append(Ended(self._t(), playing.spoke, cut=True))

    def _silence(self, name: str) -> None:
        self._cut(self.floor.playing.get(name))
        self._follow_ups = [f for f in self._follow_ups if name not in (f.request.speaker, f.request.addressee)]
        for playing in self.floor.playing.values():
            if name in (playing.spoke.addressee, playing.request.answer and playing.request.answer[0]):
                playing.may_be_answered = False
        if self._waiting_talk and self._waiting_talk.speaker == name:
            self._waiting_talk = None

    def _forget_field_answers(self, *, only_banter: bool) -> None:
        def stays(in_field: bool, category: str) -> bool:
            return not in_field or (only_banter and not is_within(category, "Field"))

        self._follow_ups = [f for f in self._follow_ups if stays(f.in_field, f.request.category)]
        for playing in self.floor.playing.values():
            playing.may_be_answered &= stays(playing.in_field, playing.spoke.category)

    # Judging

    def _priority(self, request: Request) -> float:
        rule = self.project.rules.find(request.category)
        return rule.priority if rule else -math.inf

    def _judge(self, request: Request) -> None:
        character, body = self.project.character(request.speaker), self.world.body(request.speaker)
        rule = self.project.rules.find(request.category) or (Rule(ROOT) if request.forced else None)
        if body is None:
            where = "the active party" if character else "the cast"
            return self._drop(request, (Reason.UNKNOWN_SPEAKER, f"{request.speaker} is not in {where}"))
        if rule is None:
            return self._drop(request, (Reason.NO_RULE, f"no row of the rules covers it, and there is no {ROOT} row"))
        used = [name for speaker, name in request.used if speaker == request.speaker]
        rows = character.candidates(request.category, request.art, request.addressee, used) if character else []
        if not rows:
            detail = "has no row for it with a take that plays" if character else "has no table in lines/"
            return self._drop(request, (Reason.NO_LINE, f"{request.speaker} {detail}"))
        if not request.forced:
            if refusal := self._refusal(request, body, rule):
                return self._drop(request, refusal)
            if is_talk(request.category) and self._talk_must_wait(rule):
                if self._waiting_talk:
                    self._drop(self._waiting_talk, (Reason.PRIORITY, "a later talk took its place"))
                self._waiting_talk = request
                return None
        return self._start(request, rule, rows)

    def _refusal(self, request: Request, body: Body, rule: Rule) -> Refusal | None:
        talk = is_talk(request.category)
        if body.down and not request.last_words:
            return Reason.DOWNED, f"{request.speaker} is down"
        if talk and self.world.in_battle:
            return Reason.BUSY, "nobody stops to talk in battle"
        if refusal := self.floor.refusal(request, rule, self.clock):
            return refusal
        if rule.off:
            return Reason.CHANCE, f"turned off: both chances are 0 in the rule for {rule.category}"
        if talk or request.assured:
            return None
        chance, column = rule.chance, "Chance"
        if body is not self.world.leader:
            chance, column = rule.ai_chance, "AI Chance"
            if rule.scale_with_party_size:
                chance = min(1.0, chance * self.project.config.reference_party_size / max(1, len(self.world.members)))
        if self._chance.random() >= chance:
            return Reason.CHANCE, f"lost the roll at {chance:.0%} ({column} of {rule.category})"
        return None

    def _talk_must_wait(self, rule: Rule) -> bool:
        """For a more urgent line, and for the answer to one, which would cut the talk short."""
        return not rule.overlaps and (
            self.floor.outranks_talk(rule.priority)
            or any(self._would_cut(f.request, rule.priority) for f in self._follow_ups)
        )

    def _would_cut(self, answer: Request, priority: float) -> bool:
        speaker = self.project.character(answer.speaker)
        urgent = self._priority(answer) > priority and not is_within(answer.category, "Field")
        return urgent and bool(speaker and speaker.candidates(answer.category, None, answer.addressee))

    def _release_talk(self) -> None:
        if request := self._waiting_talk:
            self._waiting_talk = None
            self._judge(request)

    def _start(self, request: Request, rule: Rule, rows: list[Line]) -> None:
        self._cut(self.floor.playing.get(request.speaker))
        if not rule.overlaps:
            self._cut(self.floor.line)
        line, take = self._bags.draw(rows)
        category, volume = short_category(request.category), line.volume + rule.volume
        spoke = Spoke(
            self._t(), request.speaker, category, request.art, request.addressee,
            line, take, take.duration, rule.overlaps, volume, request.ref,
        )  # fmt: skip
        end = later(self.clock, take.duration)
        self.floor.begin(Playing(spoke, request, rule.priority, self.clock, end, not self.world.in_battle))
        self._records.append(spoke)

    def _drop(self, request: Request, refusal: Refusal) -> None:
        asked = (request.speaker, short_category(request.category), request.art, request.addressee)
        self._records.append(Dropped(self._t(), *asked, *refusal, request.ref))

    def _t(self) -> float:
        return round(self._origin + self.clock, 6)

    def _take_records(self) -> list[Record]:
        records, self._records = self._records, []
        return records
