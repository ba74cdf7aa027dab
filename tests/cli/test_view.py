"""What a terminal shows."""

from prompt_toolkit.document import Document
from rich.console import Console

from projects import ask, at, make_project, party, row
from xeno_cli.terminal import console
from xeno_cli.terminal.view import View
from xeno_voice import Narrator
from xeno_voice.live.session import Session


def test_the_view_shows_health_side_mouth_subtitle_timers_and_refusals(tmp_path):
    rows = [row("a", "Art", Subtitle="[bold]Hi\x1b[2J", Expression="angry")]
    narrator = Narrator(make_project(tmp_path, {"Kael": rows, "Mira": rows}, "Art,1,1,1,false,30"))
    screen = Console(width=100, force_terminal=False)
    view = View(Session(narrator, paced=True), screen)

    def shown(t):
        with screen.capture() as capture:
            screen.print(view.render(t))
        return capture.get()

    narrator.feed(party("Kael", "Mira"), at(0, "move", id="Mira", pos=[0, -200, 0]), at(0, "health", id="Mira", hp=50))
    narrator.feed(ask(0, "Mira", "Art"), ask(0.1, "Kael", "Art"))
    mira = next(line for line in shown(0.125).splitlines() if "█░" in line)
    assert all(part in mira for part in ("Mira", "█████░░░░░", "L●···", "( O )", "angry", "Art"))
    assert all(
        part in shown(0.125) for part in ("Mira: [bold]Hi\ufffd[2J", "Mira's Art 30 s", "no: Kael Art: priority")
    )
    narrator.update(1.2)
    assert "gap 0.5 s" in shown(1.3)
    assert "( O )" not in shown(1.3)


def test_the_console_completes_commands_members_categories_and_arts():
    prompt = console.Console()
    prompt._cast = {"Kael": {"categories": ["Art", "Field.Idle"], "arts": ["BackSlash"]}, "Mira": {}}
    typed = {"sp": "speak", "speak k": "Kael", "speak kael f": "Field.Idle", "speak Kael Art b": "BackSlash"}
    for text, expected in (typed | {"speak Kael Art --to m": "Mira"}).items():
        assert [found.text for found in prompt.get_completions(Document(text), None)] == [expected]
