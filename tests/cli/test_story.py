"""Facts, memory and enemies' voices, from the command line."""

import json

import pytest
from rich.console import Console

from live import running
from projects import RULES_HEADER, as_feed, ask, at, party, row, run, write_project
from xeno_cli.terminal.view import View
from xeno_voice import Narrator, load_project
from xeno_voice.live.session import Session

RULES = f"{RULES_HEADER},Wait\nXenoCore.Voice,50,1,1\nScene,10,,,,,,,20\nLate,10,,,,,,,0.2\n"


@pytest.fixture
def game(tmp_path):
    short = {"seconds": 0.1}
    kael = [
        row("plain", "Idle", **short),
        row("bog", "Idle", Condition="zone = swamp", **short),
        row("sea", "Sight", Once="ever", **short),
        row("dare", "Scene", Condition="zone = swamp", Reply="Foe.Jeer", **{"Reply From": "Goblin"}, **short),
        row("late", "Late", **short),
        row("long", "Speech", seconds=2),
        row("spot", "Field.EnemySighted", **short),
        *(row(f"chat{n}", "Chat", **short) for n in range(5)),
    ]
    goblin = [row("charge", "Foe.Engage", **short), row("jeer", "Foe.Jeer", Condition="zone = swamp", **short)]
    write_project(tmp_path, {"Kael": kael, "Goblin": goblin}, config="gap_seconds = 0\nfield_banter_interval = 0")
    (tmp_path / "rules/rules.csv").write_text(RULES)
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "status", "heard", "notes"),
    [
        ("Kael Idle", 0, ["Kael: plain"], ["bog needs zone = swamp, and zone is not set"]),
        ("Kael --line dare --fact zone=Swamp", 0, ["Kael: dare", "Goblin to Kael: jeer"], []),
        ("Kael --line bog --fact zone=town", 1, [], ["zone is town", "--fact"]),
        ("Kael --line bogg", 1, [], ["Did you mean bog?"]),
        ("goblin Foe.Engage", 0, ["Goblin: charge"], []),
        ("Kael Idle --fact zone=", 2, [], ["such as zone=swamp"]),
        ("Kael", 2, [], ["--line"]),
    ],
)
def test_speak(game, arguments, status, heard, notes):
    done = run("speak", *arguments.split(), "--mute", cwd=game)
    assert (done.returncode, [line[10:].partition("  [")[0] for line in done.stdout.splitlines()]) == (status, heard)
    assert all(note in done.stderr for note in notes), done.stderr


def test_the_console_sets_and_lists_facts_and_tells_of_a_wait(game):
    script = """speak Kael --line bog\nfacts zone = swamp night\nfacts mood=sad --of Kael\nfacts night=null
    facts enemies=3\nspeak Kael Speech\nspeak Kael Late\nspeak Kael --line dare\nspeak Goblin Foe.Engage\n"""
    done = run("console", "--mute", cwd=game, input=script)
    assert done.stdout.count("night = true") == 2
    assert all(part in done.stdout for part in ("kael: mood = sad", "Late: expired", "Kael: dare", "jeer")), done.stdout
    told = ("zone is not set", "enemies cannot be set", "waiting for a turn to say dare", "Goblin did not say")
    assert all(part in done.stderr for part in told), done.stderr


def test_a_running_narrator_takes_facts_for_one_request_and_reports_a_wait(game):
    with running(game, "narrate", "tcp://0", "--mute") as narrator:
        link, connect = narrator.client(), ("--connect", narrator.addresses["tcp"])
        link.send(at(0, "enemy", id="g1", kind="Goblin"))
        assert "by its id: g1" in link.speak("Goblin", "Foe.Engage", ref="a")["hints"][0]
        assert "--fact" in link.speak("g1", "Foe.Jeer", ref="b")["hints"][0]
        link.speak("Kael", "Speech")
        link.send(at(0, "pause", active=True))
        with running(
            game / "lines", "speak", "Kael", "Scene", "--fact", "zone=swamp", *connect, ready="waiting"
        ) as asker:
            link.send(at(0, "pause", active=False))
            assert (asker.process.wait(30), asker.printed) == (0, "Kael: dare  [Scene]\n")
        assert link.read("spoke")["line"] == "dare"
        link.send({"event": "describe"})
        assert link.read("described")["facts"] == {}


def test_a_state_carries_over_and_a_recording_replays_without_it(game):
    feed = [party("Kael"), at(0, "facts", set={"zone": "town"}), ask(1, "Kael", "Sight"), ask(2, "Kael", "Idle")]
    (game / "feed").write_text(as_feed([*feed, *(ask(3 + n, "Kael", "Chat") for n in range(7))]))
    common = ("--mute", "-v", "--seed", 3)
    first = run("narrate", "feed", "--state", "s.json", *common, cwd=game).stdout
    assert ("Kael: sea" in first, "passed over: bog needs zone = swamp, and zone is town" in first) == (True, True)
    second = run("narrate", "feed", "--state", "s.json", "--fact", "zone=swamp", "--record", "r", *common, cwd=game)
    assert ("spent" in second.stdout, "Kael: bog" in second.stdout) == (True, True)
    assert run("narrate", "r", *common, cwd=game).stdout == second.stdout


def test_ctrl_c_writes_the_state_and_a_run_with_no_events_keeps_it(game):
    for events in ([at(0, "facts", set={"chapter": 4}), {"event": "describe"}], []):
        with running(game, "narrate", "tcp://0", "--mute", "--state", "s.json") as narrator:
            if events:
                (link := narrator.client()).send(*events)
                link.read("described")
            assert narrator.stop() == 0
        assert json.loads((game / "s.json").read_text())["facts"] == {"chapter": 4}


@pytest.mark.parametrize("text", ['{"version": 1, "fac', '{"version": 1, "gold": 5}', '{"version": 2}', ""])
def test_a_file_that_is_no_state_is_left_alone(game, text):
    (game / "s.json").write_text(text)
    done = run("narrate", "-", "--mute", "--state", "s.json", cwd=game, input=as_feed([party("Kael")]))
    assert (done.returncode, "s.json" in done.stderr, (game / "s.json").read_text()) == (2, True, text)


@pytest.mark.parametrize("scheme", ["tcp", "udp", "ws"])
def test_a_state_is_saved_and_loaded_over_a_socket(game, scheme):
    with running(game, "narrate", f"{scheme}://0", "--mute") as narrator:
        link = narrator.client(scheme)

        def save():
            link.send({"event": "save"})
            return link.read("saved", "error")

        fresh = save()["state"]
        link.speak("Kael", "Sight")
        link.read("ended")
        spent = save()["state"]
        link.send({"event": "load", "state": spent})
        assert link.speak("Kael", "Sight")["reason"] == "spent"
        link.send({"event": "load", "state": fresh})
        assert link.speak("Kael", "Sight")["event"] == "spoke"
        for batch in range(4):
            link.send(at(0, "facts", set={f"fact_{batch}_{n}": "x" * 200 for n in range(150)}))
        large = save()
        if scheme == "udp":
            assert "connect by tcp or ws" in large["message"]
            return
        assert len(json.dumps(large)) > 65_536
        for state in (fresh, large["state"]):
            link.send({"event": "load", "state": state})
            assert save()["state"]["facts"] == state["facts"]


def test_an_enemy_shows_in_the_view_and_in_subtitles_by_its_kind(game):
    feed = [party("Kael"), at(0, "enemy", id="g1", kind="Goblin", pos=[0, 300, 0]), at(0, "engaged", id="g1")]
    narrator, screen = Narrator(load_project(game)), Console(width=100, force_terminal=False)
    view = View(Session(narrator, paced=True), screen)
    narrator.feed(*feed)
    with screen.capture() as capture:
        screen.print(view.render(0.05))
    assert all(part in capture.get() for part in ("g1", "●R", "Foe.Engage", "Goblin: charge"))
    done = run("narrate", "-", "--mute", "--subtitles", "a.srt", cwd=game, input=as_feed(feed))
    assert ("g1 (Goblin): charge" in done.stdout, "Goblin: charge" in (game / "a.srt").read_text()) == (True, True)
