"""The live view on a terminal: the party, who is speaking and from where, and what is holding lines back."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Self

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.live import Live
from rich.measure import Measurement
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from xeno_cli import terminal
from xeno_voice import Dropped, Face, Record, Spoke
from xeno_voice.core.units import ORIGIN
from xeno_voice.live.session import Session
from xeno_voice.plain_text import close_isolate, isolated, plain
from xeno_voice.present.status import Figure
from xeno_voice.sound.placing import place

_MOUTHS = {"aa": ("( o )", "( O )"), "ih": ("(---)", "(===)"), "ou": ("( . )", "( o )"), "ee": ("(-o-)", "(=O=)")}
_MOUTHS["oh"] = ("( o )", "( 0 )")
_BAR, _STAGE, _REFUSALS, _COOLDOWNS = 10, 9, 4, 6
_OUTSIDERS = 3  # kinds of enemy and bystander, the latest to speak
_GRUNTS = ("Effort", "Hurt", "Foe.Attack", "Foe.Hurt")  # their refusals would drown the rest
_SCROLLED = 50  # lines a frame; drawing a flood that nobody could read would hold up the narrator


class View(terminal.Background):
    """Lines that are said scroll above it."""

    INTERVAL = 1 / 15

    def __init__(self, session: Session, console: Console | None = None) -> None:
        super().__init__()
        self._session, self._narrator = session, session.narrator
        self._live = Live(console=console, auto_refresh=False, transient=True)
        self._refusals: deque[Dropped] = deque(maxlen=_REFUSALS)
        self._outsiders: dict[str, str] = {}  # for each table, who last spoke from it
        self._narrator.subscribe(self._note)

    def __enter__(self) -> Self:
        self._live.start()
        return super().__enter__()

    def __exit__(self, *failure: object) -> None:
        super().__exit__(*failure)
        self._live.stop()

    def _note(self, record: Record) -> None:
        if isinstance(record, Dropped) and not record.category.startswith(_GRUNTS):
            self._refusals.append(record)
        elif isinstance(record, Spoke) and all(member.name != record.speaker for member in self._narrator.party()):
            self._outsiders = dict([*(self._outsiders | {record.table: record.speaker}).items()][-_OUTSIDERS:])

    def _figures(self) -> list[Figure]:
        """The party, then the outsiders. One who has gone keeps their row, so that the view does not jump."""
        narrator, outsiders = self._narrator, self._outsiders
        others = (narrator.timeline.voices_alone, narrator.enemies, narrator.timeline.bystanders) if outsiders else ()
        present = {who.name: who for figures in others for who in figures()}
        gone = Figure("", ORIGIN, is_placed=False, health=0, down=True, engaged=False, kind="")
        return [*narrator.party(), *(present.get(name) or replace(gone, name=name) for name in outsiders.values())]

    def _show(self, lines: list[str]) -> None:
        self._live.update(self.render(max(self._session.heard(), -1e9)), refresh=not lines)
        if len(lines) > _SCROLLED:
            lines = [f"({len(lines) - _SCROLLED:,} more; --plain shows them all)", *lines[-_SCROLLED:]]
        if lines:
            self._live.console.print(Text("\n".join(lines)))

    def render(self, t: float) -> RenderableType:
        narrator = self._narrator
        party = Table.grid(padding=(0, 1))
        for width in (12, _BAR, _STAGE + 2, 5, 9):
            party.add_column(width=width, no_wrap=True)
        party.add_column(no_wrap=True)
        speaking = {spoke.speaker: spoke for spoke in self._narrator.speaking(t)}
        for member in self._figures():
            face, spoke = self._narrator.face(member.name, t), speaking.get(member.name)
            mark = "*" if member.name == narrator.leader else " "
            if spoke:
                doing, style = spoke.category, "bold cyan"
            else:
                doing, style = ("down", "dim") if member.down else ("", "")
            cells = (self._side(member), _mouth(face), face.expression, doing)
            party.add_row(
                _text(mark + member.name, style), _health(member), *(_text(cell, style or "dim") for cell in cells)
            )
        box = self._narrator.dialogue_box(t)
        shown = dict.fromkeys([*self._narrator.subtitles(t), *([box] if box else [])])
        subtitles = [
            _text(f"{isolated(spoke.table)}: {isolated(spoke.subtitle)}", "dim" if spoke.overlaps else "bold")
            for spoke in shown
        ]
        refusals = [
            _text(f"no: {r.speaker} {r.category}: {r.reason}, {r.detail}", "dim") for r in tuple(self._refusals)
        ]
        state = "paused" if narrator.timeline.paused else "in battle" if narrator.in_battle else "in the field"
        rows: list[RenderableType] = [
            party,
            Text(),
            *_padded(subtitles, 2),
            self._timers(t),
            *_padded(refusals, _REFUSALS),
        ]
        return Panel(
            Group(*rows),
            title=f"{state}, {max(0.0, t):.0f} s",
            title_align="left",
            border_style="dim",
            width=self._live.console.width - 3,
        )  # room for the ^C that a terminal echoes

    def _side(self, member: Figure) -> str:
        ear, yaw = self._narrator.listener()
        at = round((place(member.pos if member.is_placed else ear, ear, yaw, 1)[0] + 1) / 2 * (_STAGE - 1))
        return "L" + "·" * at + "●" + "·" * (_STAGE - 1 - at) + "R"

    def _timers(self, t: float) -> RenderableType:
        gap, running = self._narrator.timeline.gap_left(t), []
        for cooldown in self._narrator.cooldowns(t):
            whose = f"{cooldown.speaker}'s " if cooldown.speaker else ""
            running.append(f"{whose}{cooldown.category} {cooldown.seconds_left:.0f} s")
        return _text(
            f"gap {f'{gap:.1f} s' if gap > 0 else '  -  '}  cooldowns: {', '.join(running[:_COOLDOWNS]) or 'none'}",
            "yellow",
        )


@dataclass(frozen=True)
class _Line:
    """Cut to fit. Right-to-left words that are cut short still end before the view's border."""

    text: str
    style: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = Text(self.text, self.style, no_wrap=True)
        text.truncate(options.max_width, overflow="ellipsis")
        text.plain = close_isolate(text.plain)
        yield text

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, Text(self.text))


def _text(text: str, style: str = "") -> RenderableType:
    return _Line(plain(text), style)


def _padded(rows: list[RenderableType], count: int) -> list[RenderableType]:
    return [*rows[-count:], *[Text()] * (count - len(rows))]


def _health(member: Figure) -> Text:
    share = member.health
    filled = max(round(share * _BAR), share > 0)
    return Text.assemble(("█" * filled, "red" if share <= 0.3 else "green"), ("░" * (_BAR - filled), "dim"))


def _mouth(face: Face) -> str:
    if face.opening < 0.12:
        return "( _ )"
    return _MOUTHS[max(face.mouth, key=face.mouth.__getitem__)][face.opening > 0.5]
