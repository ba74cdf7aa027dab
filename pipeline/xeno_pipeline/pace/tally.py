"""Counts what the real rules decide over one feed. Tallies add up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from xeno_voice.core.bank import PARTY_CHANNEL
from xeno_voice.core.events import Enemy, Npc, Reset
from xeno_voice.core.names import fold
from xeno_voice.feed.reader import Moment
from xeno_voice.narrator import Narrator
from xeno_voice.present.records import Dropped, Ended, Record, Spoke
from xeno_voice.present.status import Kinds
from xeno_voice.project.categories import built_in
from xeno_voice.project.loading import OWN_LANGUAGE, Languages, Project

RowKey = tuple[str, str]  # a table, and a row's name
_ARRIVALS = frozenset((Enemy, Npc))
_FAILED_TEST = re.compile(r"(.+?) (needs .+)")


class Asked(NamedTuple):
    """A category, and the art if that has a rule of its own."""

    category: str
    art: str = ""

    def __str__(self) -> str:
        return f"{self.category} ({self.art})" if self.art else self.category


@dataclass
class Tally:
    """`seconds` and `talking` are by "battle" and "field". `talking`, `airtime` and `party_lines` are the party
    channel's. An outcome is "said", "cut", or a reason for a drop. `repeats` holds, for a row, how long it had been
    each time since its wording was last heard in that run or playthrough."""

    runs: int = 0
    party_lines: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    talking: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    channels: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # seconds of talk in the others
    airtime: dict[tuple[str, Asked], float] = field(default_factory=lambda: defaultdict(float))  # by place too
    outcomes: Counter[tuple[str, Asked, str]] = field(default_factory=Counter)  # by table, request and outcome
    # By table, category, art and outcome. "asked" counts a line that is cut and said again once; "heard" is to its end.
    calls: Counter[tuple[str, str, str, str]] = field(default_factory=Counter)
    cut_by: Counter[tuple[Asked, Asked]] = field(default_factory=Counter)  # a line, and the one that cut in on it
    plays: Counter[RowKey] = field(default_factory=Counter)
    repeats: dict[RowKey, list[float]] = field(default_factory=lambda: defaultdict(list))
    said_for: dict[RowKey, Asked] = field(default_factory=dict)  # the last request, whose rule paced it
    failed: dict[RowKey, str] = field(default_factory=dict)  # the last test that it was seen to fail
    subtitles: dict[RowKey, str] = field(default_factory=dict)  # as last shown

    def add(self, other: "Tally") -> None:
        self.runs += other.runs
        self.party_lines += other.party_lines
        self.outcomes.update(other.outcomes)
        self.calls.update(other.calls)
        self.cut_by.update(other.cut_by)
        self.plays.update(other.plays)
        self.said_for |= other.said_for
        self.failed |= other.failed
        self.subtitles |= other.subtitles
        for place in other.seconds:
            self.seconds[place] += other.seconds[place]
            self.talking[place] += other.talking[place]
        for channel, seconds in other.channels.items():
            self.channels[channel] += seconds
        for key, seconds in other.airtime.items():
            self.airtime[key] += seconds
        for row, gaps in other.repeats.items():
            self.repeats[row] += gaps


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


class _Counter:
    """Pauses are left out of the time."""

    def __init__(self, narrator: Narrator, heard: dict[str, float]) -> None:
        self.tally, self.kinds, self._narrator = Tally(runs=1), Kinds(narrator.bank), narrator
        self._counted, self._place = 0.0, "field"
        self._playing: dict[Spoke, Asked] = {}
        self._heard = {wording: -ago for wording, ago in heard.items()}
        self._resuming: set[tuple[str, str]] = set()  # speakers and rows that were cut, and wait to be said again
        self._again_by: dict[tuple[str, str, str | None], float] = {}  # their requests, and when the Wait runs out
        self._last_cut: tuple[float, Asked] | None = None

    def heard_ago(self) -> dict[str, float]:
        return {wording: self._counted - t for wording, t in self._heard.items()}

    def catch_up(self) -> None:
        tally, clock = self.tally, self._narrator.elapsed
        passed, self._counted = clock - self._counted, clock
        tally.seconds[self._place] += passed
        for channel in {spoke.channel for spoke in self._playing}:
            if channel == PARTY_CHANNEL:
                tally.talking[self._place] += passed
            else:
                tally.channels[channel] += passed
        for spoke, asked in self._playing.items():
            if spoke.channel == PARTY_CHANNEL:
                tally.airtime[self._place, asked] += passed
        self._place = "battle" if self._narrator.in_battle else "field"

    def follow_place(self) -> None:
        if self._narrator.in_battle != (self._place == "battle"):
            self.catch_up()

    def __call__(self, record: Record) -> None:
        self.catch_up()
        if isinstance(record, Dropped):
            table = self.kinds.table_of(record.speaker)
            self.tally.outcomes[table, self._asked(record), record.reason.value] += 1
            self._note_call(table, record, record.reason.value)
            if " needs " in record.detail:
                self._note_failed(table, record.detail.split("; "))
        elif isinstance(record, Spoke):
            self._start(record)
        elif isinstance(record, Ended):
            asked = self._playing.pop(record.spoke)
            self.tally.outcomes[record.spoke.table, asked, "cut"] += record.cut
            spoke = record.spoke
            self.tally.calls[spoke.table, asked.category, spoke.art or "", "cut" if record.cut else "heard"] += 1
            self._last_cut = (record.t, asked) if record.cut else None
            if record.cut and (rule := self._narrator.project.rules.find(*asked)) and rule.wait:
                self._resuming.add((record.speaker, record.line_name))
                self._again_by[spoke.speaker, spoke.category, spoke.art] = self._counted + rule.wait + 1e-6

    def _note_call(self, table: str, record: Spoke | Dropped, outcome: str) -> None:
        call = table, _spelt(record.category), record.art or ""
        self.tally.calls[*call, outcome] += 1
        if self._counted > self._again_by.pop((record.speaker, record.category, record.art), -1):
            self.tally.calls[*call, "asked"] += 1

    def _start(self, spoke: Spoke) -> None:
        tally, row = self.tally, (spoke.table, spoke.line.name)
        wording = fold(spoke.subtitle) or "\n".join(row)
        tally.said_for[row] = self._playing[spoke] = self._asked(spoke)
        tally.outcomes[spoke.table, tally.said_for[row], "said"] += 1
        self._note_call(spoke.table, spoke, "said")
        if self._last_cut and self._last_cut[0] == spoke.t:
            tally.cut_by[self._last_cut[1], tally.said_for[row]] += 1
            self._last_cut = None  # other lines may start at this moment, and did not cut it
        tally.plays[row] += 1
        tally.subtitles[row] = spoke.subtitle
        tally.party_lines += spoke.channel == PARTY_CHANNEL
        if wording in self._heard and (spoke.speaker, spoke.line.name) not in self._resuming:
            tally.repeats[row].append(round(self._counted - self._heard[wording], 6))
        self._resuming.discard((spoke.speaker, spoke.line.name))
        self._heard[wording] = self._counted
        self._note_failed(spoke.table, spoke.passed_over)

    def _asked(self, record: Spoke | Dropped) -> Asked:
        rule = self._narrator.project.rules.find(record.category, record.art) if record.art else None
        return Asked(_spelt(record.category), rule.art if rule else "")

    def _note_failed(self, table: str, explanations: Iterable[str]) -> None:
        for found in filter(None, map(_FAILED_TEST.fullmatch, explanations)):
            self.tally.failed[table, found[1]] = found[2]


@lru_cache(maxsize=1024)
def _spelt(category: str) -> str:
    return known.name if (known := built_in(category)) else category


def play(
    project: Project,
    moments: Iterable[Moment],
    seed: int,
    playthrough: Playthrough | None = None,
    languages: Languages = OWN_LANGUAGE,
) -> Tally:
    """From the feed's first event to its last, or to the end of the last line if that is later."""
    narrator = Narrator(project, seed=seed, voice=languages.voice, text=languages.text)
    if playthrough and playthrough.state:
        narrator.load(playthrough.state)
    stop_counting = narrator.subscribe(counter := _Counter(narrator, playthrough.heard if playthrough else {}))
    for t, events in moments:
        if not _ARRIVALS.isdisjoint(map(type, events)):
            counter.kinds.note(events)
        narrator.step(t, events)
        counter.follow_place()
    counter.catch_up()
    narrator.finish()
    if playthrough:
        stop_counting()
        narrator.step(narrator.now, [Reset()])  # the next run's enemies have the same ids, and must not inherit
        playthrough.state, playthrough.heard = narrator.save(), counter.heard_ago()
    return counter.tally
