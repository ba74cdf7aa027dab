"""What the Fight view shows: one narration, rendered, and sampled as a game would sample it."""

import math
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from xeno_cli.studio.asking import Json
from xeno_cli.terminal.wording import casting
from xeno_combat.simulation import Simulation
from xeno_voice import Dropped, Ended, Face, Narrator, Project, Record, Saved, Spoke, VoiceError, WavFile
from xeno_voice.core.names import fold
from xeno_voice.feed.reader import Moment
from xeno_voice.present.status import Figure, Kinds
from xeno_voice.project.loading import Languages

RATE = 30  # frames a second
MAP_EVERY = 6  # frames
MAX_MINUTES = 30
_NEAR, _MOST_ENEMIES = 5000, 40


class Mix(WavFile):
    """It leaves out the speakers who are muted; or, if any is soloed, all the others. They still take their turns."""

    def __init__(self, path: Path, muted: Collection[str], soloed: Collection[str]) -> None:
        super().__init__(path)
        self._muted, self._soloed = muted, soloed

    def start(self, spoke: Spoke, *placing: Any) -> None:
        is_heard = spoke.speaker in self._soloed if self._soloed else spoke.speaker not in self._muted
        if is_heard:
            super().start(spoke, *placing)


def _face_row(face: Face) -> list[float | str]:
    return [*(round(weight, 2) or 0 for weight in face.mouth.values()), face.expression, face.expression_weight]


class _Sampler:
    """Asks the narrator, frame by frame, what a game would draw."""

    def __init__(self, narrator: Narrator, start: float, simulation: Simulation | None) -> None:
        self._simulation = simulation
        self._narrator, self.start, self._frame = narrator, start, 0
        self.marks: list[Json] = []
        self.maps: list[Json] = []
        self.faces: dict[int, Json] = {}
        self.dialogue: list[Json] = []  # each change of the box; no speaker means that it closes
        self._in_box: Spoke | None = None
        self.party: dict[str, None] = {}
        self.kinds = Kinds(narrator.timeline.bank)
        self.tables: dict[str, str] = {}  # by speaker
        self._open: dict[Spoke, Json] = {}
        self._last_cut: Json | None = None
        narrator.subscribe(self._mark)

    def run_to(self, t: float) -> None:
        if t - self.start > 60 * MAX_MINUTES:
            raise VoiceError(f"the studio plays up to {MAX_MINUTES} minutes; narrate --out has no such limit")
        narrator = self._narrator
        while (now := self.start + self._frame / RATE) < t:
            narrator.timeline.advance(now)
            if speaking := narrator.speaking():
                self.faces[self._frame] = {spoke.speaker: _face_row(narrator.face(spoke.speaker)) for spoke in speaking}
            if (line := narrator.dialogue_box()) is not self._in_box:
                self._in_box = line
                shown = {"speaker": line and line.table, "text": line and line.subtitle, "language": line and line.text}
                self.dialogue.append({"frame": self._frame} | shown)
            if self._frame % MAP_EVERY == 0:
                self.maps.append(self._map())
            self._frame += 1

    def _map(self) -> Json:
        party, (ear, yaw) = self._narrator.party(), self._narrator.listener()

        def entry(who: Figure) -> list[float]:
            return [round(who.pos[0]), round(who.pos[1]), round(who.health, 2)]

        near = [e for e in self._narrator.enemies() if e.is_placed and math.dist(e.pos, ear) < _NEAR][:_MOST_ENEMIES]
        bystanders = [who for who in self._narrator.timeline.bystanders() if math.dist(who.pos, ear) < _NEAR][
            :_MOST_ENEMIES
        ]
        self.party |= dict.fromkeys(member.name for member in party)
        return {
            "ear": [round(ear[0]), round(ear[1]), yaw],
            "battle": self._narrator.in_battle,
            "members": {member.name: entry(member) for member in party},
            "enemies": {enemy.name: [*entry(enemy), enemy.engaged] for enemy in near},
            "bystanders": {who.name: entry(who) for who in bystanders},
            "gaze": self._gaze(party, near + bystanders),
            "heads": self._heads(),
        }

    def _gaze(self, party: list[Figure], others: list[Figure]) -> dict[str, str]:
        """Who looks at whom because of a line, by their names on the map."""
        names = {fold(who.name): who.name for who in (*others, *party)}
        looks = {member.name: self._narrator.gaze(member.name) for member in party}
        return {who: names[fold(at)] for who, at in looks.items() if at and fold(at) in names}

    def _heads(self) -> Json:
        """The place that each member looks at, what is there, and their idle face. A feed does not tell these."""
        heads = self._simulation.heads() if self._simulation else {}
        return {name: [*head.point[:2], head.target, head.expression] for name, head in heads.items()}

    def _mark(self, record: Record) -> None:
        if isinstance(record, Saved):
            return
        asked = record.spoke if isinstance(record, Ended) else record
        t, rule = round(record.t - self.start, 3), self._narrator.project.rules.find(asked.category, asked.art)
        self.tables[record.speaker] = asked.table if isinstance(asked, Spoke) else self.kinds.table_of(asked.speaker)
        mark: Json = {
            "t": t,
            "speaker": record.speaker,
            "category": record.category,
            "art": asked.art,
            "addressee": asked.addressee,
            "grunt": bool(rule and rule.overlaps),
            "casting": casting(asked.casting.as_dict()) if asked.casting else [],
        }
        if isinstance(record, Dropped):
            self.marks.append(mark | {"kind": "dropped", "reason": record.reason, "why": record.detail})
        elif isinstance(record, Spoke):
            self._open[record] = mark | {
                "kind": "said",
                "line": record.line.name,
                "subtitle": record.subtitle,
                "language": record.text,
                "why": "",
                "late": record.late,
                "passed_over": record.passed_over,
            }
            self.marks.append(self._open[record])
            if self._last_cut and self._last_cut["end"] == t:
                self._last_cut["why"], self._last_cut = f"cut by {record.speaker}'s {record.category}", None
        else:
            (ended := self._open.pop(record.spoke)).update(end=t)
            if record.cut:
                ended.update(kind="cut", why="stopped by the game, or the speaker went down")
                self._last_cut = ended


def _every_step(simulation: Simulation) -> Iterator[Moment]:
    """Those with no events too, so that the simulation never runs ahead of the lines that turn its heads."""
    while True:
        events = simulation.step()
        yield simulation.world.now, events
        if simulation.over:
            return


def render_fight(
    project: Project, fight: Simulation | Iterable[Moment], seed: int, output: Mix, languages: Languages
) -> Json:
    """Times are seconds into the sound, which begins at `start` on the feed's own clock."""
    sampler, simulation = None, fight if isinstance(fight, Simulation) else None
    with Narrator(project, output, seed=seed, voice=languages.voice, text=languages.text) as narrator:
        if simulation:
            narrator.subscribe(simulation.turn_heads)
        for t, events in _every_step(fight) if isinstance(fight, Simulation) else fight:
            sampler = sampler or _Sampler(narrator, t, simulation)
            sampler.run_to(t)
            sampler.kinds.note(events)
            narrator.timeline.step(t, events)
        if sampler is None:
            raise VoiceError("the feed holds no events")
        narrator.timeline.end_feed()
        while (due := narrator.timeline.next_due) < math.inf:
            sampler.run_to(due)
            narrator.timeline.advance(due)
        sampler.run_to(narrator.timeline.now + MAP_EVERY / RATE)
    timing = {"start": sampler.start, "duration": output.seconds, "face_rate": RATE, "map_rate": RATE / MAP_EVERY}
    frames = {"maps": sampler.maps, "faces": sampler.faces, "dialogue": sampler.dialogue}
    return timing | frames | {"party": list(sampler.party), "tables": sampler.tables, "marks": sampler.marks}
