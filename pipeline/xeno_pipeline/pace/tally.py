"""Counts what the real rules decide over one feed. Tallies add up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from xeno_voice.core.bank import PARTY_CHANNEL
from xeno_voice.core.events import Enemy, Npc, Party, Reset
from xeno_voice.core.messages import Message, Why
from xeno_voice.core.names import ROOT, category_key, fold
from xeno_voice.feed.reader import Moment
from xeno_voice.narrator import Narrator
from xeno_voice.present.records import Dropped, Ended, Record, Spoke
from xeno_voice.present.status import Kinds
from xeno_voice.project.categories import ALL_CATEGORIES, built_in
from xeno_voice.project.loading import OWN_LANGUAGE, Languages, Project
from xeno_voice.project.rules import Rule

RowKey = tuple[str, str]  # a table, and a row's name
K = TypeVar("K", bound=str | tuple[object, ...])
ON_TIME = 0.35  # seconds after it was asked for; an art's blow lands at about 0.6
_CUES = {key.partition(".")[0] for key in ALL_CATEGORIES}
_GOLDEN = 0x9E3779B97F4A7C15  # spreads a hash over all 64 bits
_ARRIVALS = frozenset((Party, Enemy, Npc))
_FAILED_TESTS = (Why.CONDITION_FAILS, Why.ANSWERER_IS_ABSENT)


class Asked(NamedTuple):
    """A category, and the art if that has a rule of its own."""

    category: str
    art: str = ""

    def __str__(self) -> str:
        return f"{self.category} ({self.art})" if self.art else self.category


class Call(NamedTuple):
    """A kind of request. `place` is "battle" or "field". The fields after it follow from its rule."""

    table: str
    category: str
    art: str
    place: str
    rule_art: str = ""
    is_grunt: bool = False
    is_party: bool = True  # on the main channel
    is_off: bool = False

    @property
    def asked(self) -> Asked:
        return Asked(self.category, self.rule_art)


@dataclass
class Tally:
    """`seconds` and `talking` are by place, and `talking` is the main channel's.

    `calls` counts by outcome. A request is "asked" once, and is then "said" or has a reason for its drop. A line that
    is said may be "late", and is "cut" or "heard"; a cue is heard only if it was on time. One that is cut may be said
    again. `repeats` holds, for a row, how long it had been each time since its wording was last heard.
    """

    runs: int = 0
    source: str = ""  # of a single run
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    talking: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    channels: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # seconds of talk in the others
    airtime: dict[Call, float] = field(default_factory=lambda: defaultdict(float))
    calls: Counter[tuple[Call, str]] = field(default_factory=Counter)
    latest: dict[Call, float] = field(default_factory=dict)  # seconds
    plays: Counter[RowKey] = field(default_factory=Counter)
    repeats: dict[RowKey, list[float]] = field(default_factory=lambda: defaultdict(list))
    said_for: dict[RowKey, Call] = field(default_factory=dict)  # the last request, whose rule paced it
    failed: dict[RowKey, str] = field(default_factory=dict)  # the last test that it was seen to fail
    subtitles: dict[RowKey, str] = field(default_factory=dict)  # as last shown

    def add(self, other: "Tally") -> None:
        self.runs += other.runs
        self.calls.update(other.calls)
        self.plays.update(other.plays)
        self.said_for |= other.said_for
        self.failed |= other.failed
        self.subtitles |= other.subtitles
        for place in other.seconds:
            self.seconds[place] += other.seconds[place]
            self.talking[place] += other.talking[place]
        for channel, seconds in other.channels.items():
            self.channels[channel] += seconds
        for call, seconds in other.airtime.items():
            self.airtime[call] += seconds
        for call, late in other.latest.items():
            self.latest[call] = max(late, self.latest.get(call, 0))
        for row, gaps in other.repeats.items():
            self.repeats[row] += gaps

    def by(self, key: Callable[[Call], K]) -> dict[K, Counter[str]]:
        """The outcomes of each group of calls, in the groups' order."""
        found: dict[K, Counter[str]] = defaultdict(Counter)
        for (call, outcome), times in self.calls.items():
            found[key(call)][outcome] += times
        return dict(sorted(found.items()))


def total_of(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
    return total


@dataclass
class Playthrough:
    """What one run hands to the next: the narrator's state, and when each wording was heard, in seconds before now."""

    state: dict[str, Any] | None = None
    heard: dict[str, float] = field(default_factory=dict)


def main_channel(project: Project) -> str:
    """`party`; or, in a game with its own triggers and no row on that, the channel that has the most rows."""
    if not project.triggers.asking:
        return PARTY_CHANNEL
    rows = Counter[str]()
    for category, count in Counter(line.category for line in project.lines).items():
        if category and (rule := project.rules.find(category)):
            rows[rule.channel] += count
    return PARTY_CHANNEL if PARTY_CHANNEL in rows or not rows else max(sorted(rows), key=rows.__getitem__)


class _Counter:
    """Pauses are left out of the time."""

    def __init__(self, narrator: Narrator, heard: dict[str, float]) -> None:
        self.tally, self.kinds, self._narrator = Tally(runs=1), Kinds(narrator.timeline.bank), narrator
        self._counted, self._place, self._main = 0.0, "field", main_channel(narrator.project)
        self._playing: dict[Spoke, Call] = {}
        self._heard = {wording: -ago for wording, ago in heard.items()}
        self._calls: dict[tuple[str, str, str | None, str], Call] = {}

    def heard_ago(self) -> dict[str, float]:
        return {wording: self._counted - t for wording, t in self._heard.items()}

    def catch_up(self) -> None:
        tally, clock = self.tally, self._narrator.timeline.elapsed
        passed, self._counted = clock - self._counted, clock
        tally.seconds[self._place] += passed
        for channel in {spoke.channel for spoke in self._playing}:
            if channel == self._main:
                tally.talking[self._place] += passed
            else:
                tally.channels[channel] += passed
        for call in self._playing.values():
            tally.airtime[call._replace(place=self._place)] += passed
        self._place = "battle" if self._narrator.in_battle else "field"

    def follow_place(self) -> None:
        if self._narrator.in_battle != (self._place == "battle"):
            self.catch_up()

    def __call__(self, record: Record) -> None:
        self.catch_up()
        calls = self.tally.calls
        if isinstance(record, Dropped) and not record.again:
            call = self._call(self.kinds.table_of(record.speaker), record)
            calls[call, "asked"] += 1
            calls[call, record.reason.value] += 1
            self._note_failed(call.table, record.messages)
        elif isinstance(record, Spoke):
            self._start(record)
        elif isinstance(record, Ended):
            call = self._playing.pop(record.spoke)
            if record.cut:
                calls[call, "cut"] += 1
            elif record.spoke.late <= ON_TIME or not is_cue(call.category):
                calls[call, "heard"] += 1

    def _start(self, spoke: Spoke) -> None:
        tally, row = self.tally, (spoke.table, spoke.line.name)
        wording = fold(spoke.subtitle) or "\n".join(row)
        call = tally.said_for[row] = self._playing[spoke] = self._call(spoke.table, spoke)
        outcomes = {"asked": not spoke.again, "said": True, "late": spoke.late > ON_TIME}
        tally.calls.update((call, outcome) for outcome, holds in outcomes.items() if holds)
        tally.latest[call] = max(spoke.late, tally.latest.get(call, 0))
        tally.plays[row] += 1
        tally.subtitles[row] = spoke.subtitle
        if wording in self._heard and not spoke.again:
            tally.repeats[row].append(round(self._counted - self._heard[wording], 6))
        self._heard[wording] = self._counted
        self._note_failed(spoke.table, spoke.messages)

    def _call(self, table: str, record: Spoke | Dropped) -> Call:
        key = table, record.category, record.art, self._place
        if key not in self._calls:
            name = known.name if (known := built_in(record.category)) else record.category
            rule = self._narrator.project.rules.find(record.category, record.art) or Rule(ROOT)
            from_rule = rule.art, rule.overlaps, rule.channel == self._main, rule.off
            self._calls[key] = Call(table, name, record.art or "", self._place, *from_rule)
        return self._calls[key]

    def _note_failed(self, table: str, messages: Iterable[Message]) -> None:
        for message in messages:
            cause = message.arguments.get("cause")
            if isinstance(cause, Message) and cause.why in _FAILED_TESTS:
                self.tally.failed[table, str(message.arguments["row"])] = str(cause)


class _SteadyNarrator(Narrator):
    """One whose dice can start afresh at each moment."""

    def roll_for(self, seed: int, moment: int) -> None:
        """Two tables then get the same rolls, and differ only by what they do with them."""
        state = self._state
        for number, dice in enumerate((state.chance_dice, state.take_dice, state.speaker_dice)):
            dice.state = hash((seed, moment, number)) * _GOLDEN % 2**64


@lru_cache(maxsize=1024)
def is_cue(category: str) -> bool:
    """A line that tells of an event, as the triggers' do. A line of the story may come when it can."""
    return category_key(category).partition(".")[0] in _CUES


def play(
    project: Project,
    moments: Iterable[Moment],
    seed: int,
    playthrough: Playthrough | None = None,
    languages: Languages = OWN_LANGUAGE,
    *,
    has_steady_dice: bool = False,
) -> Tally:
    """From the feed's first event to its last, or to the end of the last line if that is later."""
    narrator = _SteadyNarrator(project, seed=seed, voice=languages.voice, text=languages.text)
    if playthrough and playthrough.state:
        narrator.load(playthrough.state)
    stop_counting = narrator.subscribe(counter := _Counter(narrator, playthrough.heard if playthrough else {}))
    for number, (t, events) in enumerate(moments):
        if has_steady_dice:
            narrator.roll_for(seed, number)
        if not _ARRIVALS.isdisjoint(map(type, events)):
            counter.kinds.note(events)
        narrator.timeline.step(t, events)
        counter.follow_place()
    counter.catch_up()
    narrator.finish()
    if playthrough:
        stop_counting()
        narrator.timeline.step(
            narrator.timeline.now, [Reset()]
        )  # the next run's enemies have the same ids, and must not inherit
        playthrough.state, playthrough.heard = narrator.save(), counter.heard_ago()
    return counter.tally
