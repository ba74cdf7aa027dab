"""Counts what the real rules decide over one feed. Tallies add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from xeno_voice.core.names import fold
from xeno_voice.feed.reader import Moment
from xeno_voice.narrator import Narrator
from xeno_voice.present.records import Dropped, Record, Saved, Spoke
from xeno_voice.project.categories import built_in
from xeno_voice.project.loading import Project

RowKey = tuple[str, str]  # a character, and a row's name


@dataclass
class Tally:
    """`seconds` and `talking` are by "battle" and "field". An outcome is "said", "cut", or a reason for a drop.
    `repeats` holds, for a row, how long it had been each time since its wording was last heard in that run."""

    runs: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    talking: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    airtime: dict[tuple[str, str], float] = field(default_factory=lambda: defaultdict(float))  # by place and category
    outcomes: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by speaker, category and outcome
    plays: Counter[RowKey] = field(default_factory=Counter)
    repeats: dict[RowKey, list[float]] = field(default_factory=lambda: defaultdict(list))

    def add(self, other: "Tally") -> None:
        self.runs += other.runs
        self.outcomes.update(other.outcomes)
        self.plays.update(other.plays)
        for place in other.seconds:
            self.seconds[place] += other.seconds[place]
            self.talking[place] += other.talking[place]
        for key, seconds in other.airtime.items():
            self.airtime[key] += seconds
        for row, gaps in other.repeats.items():
            self.repeats[row] += gaps


class _Counter:
    """Pauses are left out of the time."""

    def __init__(self, narrator: Narrator) -> None:
        self.tally, self._narrator = Tally(runs=1), narrator
        self._counted, self._place = 0.0, "field"
        self._playing: set[Spoke] = set()
        self._heard: dict[str, float] = {}

    def catch_up(self) -> None:
        tally, clock = self.tally, self._narrator.elapsed
        passed, self._counted = clock - self._counted, clock
        tally.seconds[self._place] += passed
        tally.talking[self._place] += passed * bool(self._playing)
        for spoke in self._playing:
            tally.airtime[self._place, _spelling(spoke.category)] += passed
        self._place = "battle" if self._narrator.in_battle else "field"

    def __call__(self, record: Record) -> None:
        if isinstance(record, Saved):
            return
        self.catch_up()
        tally, who = self.tally, (record.speaker, _spelling(record.category))
        if isinstance(record, Dropped):
            tally.outcomes[*who, record.reason.value] += 1
        elif isinstance(record, Spoke):
            row, wording = (
                (record.speaker, record.line.name),
                fold(record.subtitle) or f"{record.speaker}\n{record.line.name}",
            )
            tally.outcomes[*who, "said"] += 1
            tally.plays[row] += 1
            if wording in self._heard:
                tally.repeats[row].append(round(self._counted - self._heard[wording], 6))
            self._heard[wording] = self._counted
            self._playing.add(record)
        else:
            self._playing.remove(record.spoke)
            tally.outcomes[*who, "cut"] += record.cut


def _spelling(category: str) -> str:
    return known.name if (known := built_in(category)) else category


def play(project: Project, moments: Iterable[Moment], seed: int) -> Tally:
    """From the feed's first event to its last, or to the end of the last line if that is later."""
    narrator = Narrator(project, seed=seed)
    narrator.subscribe(counter := _Counter(narrator))
    for t, events in moments:
        narrator.step(t, events)
        counter.catch_up()
    narrator.finish()
    return counter.tally
