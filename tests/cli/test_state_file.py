"""What a narrator keeps from one run to the next: its state, and its subtitles."""

import json
import shutil
import signal

import pytest

from live import running
from projects import as_feed, ask, at, party, row, run, wait_for, write_project
from xeno_voice.feed.reader import MAX_LOAD, FeedReader

LISTEN = ("narrate", "tcp://0", "--mute", "--state")
ROWS = {f"a_row_of_the_story_{number}": [1, 0, -1, 10**9 + number, number, 0, 1, 0] for number in range(20_000)}
LARGE = {"version": 1, "facts": {"chapter": 9}, "lines": {"kael": ROWS}}


@pytest.fixture
def game(tmp_path):
    return write_project(tmp_path, {"Kael": [row("sea", "Art", seconds=0.05, Once="ever", Remember="saw_sea")]})


def facts_in(path):
    return json.loads(path.read_text())["facts"]


def test_one_narrator_holds_the_state_writes_it_as_it_goes_and_lets_go_when_killed(game):
    (game / "feed").write_text(as_feed([at(0, "facts", set={"again": True})]))
    second = ("narrate", game / "feed", "--mute", "--state", game / "lines/../s.json", "--log", "log")
    with running(game, *LISTEN, "s.json") as narrator:
        (link := narrator.client()).send(at(0, "facts", set={"chapter": 4}))
        link.speak("Kael", "Art")
        wait_for(lambda: facts_in(game / "s.json") == {"chapter": 4, "saw_sea": True})
        refused = run(*second, cwd=game)
        assert (refused.returncode, "another narrator" in refused.stderr, (game / "log").exists()) == (2, True, False)
    assert run(*second, cwd=game).returncode == 0
    assert facts_in(game / "s.json") == {"again": True, "chapter": 4, "saw_sea": True}


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="it needs SIGHUP")
def test_a_write_that_fails_is_made_up_for_and_closing_the_terminal_ends_well(game):
    with running(game, *LISTEN, "s.json") as narrator:
        (game / "s.json").chmod(0o444)
        (link := narrator.client()).send(at(0, "facts", set={"chapter": 4}))
        narrator.until("is read-only")
        (game / "s.json").chmod(0o644)
        wait_for(lambda: facts_in(game / "s.json") == {"chapter": 4})
        link.send(at(0, "facts", set={"chapter": 5}), {"event": "describe"})
        link.read("described")
        narrator.process.send_signal(signal.SIGHUP)
        assert (narrator.process.wait(30), facts_in(game / "s.json")) == (0, {"chapter": 5})


def test_a_large_state_is_loaded_and_saved_over_sockets(game):
    with running(game, "narrate", "tcp://0", "ws://0", "--mute") as narrator:
        for scheme, options in (("tcp", {}), ("ws", {"max_size": None})):
            link = narrator.client(scheme, **options)
            link.send({"event": "load", "state": LARGE}, {"event": "save"}, {"event": "describe"})
            assert link.read("saved", "error")["state"]["lines"] == LARGE["lines"]
            assert link.speak("Kael", "Art")["line"] == "sea"
            link.read("ended")
        assert "skipped" not in narrator.errors


def test_a_large_state_is_loaded_from_a_pipe_and_from_its_recording(game):
    feed = as_feed([{"t": 0, "Event": "Load", "State": LARGE}, at(1, "save")])
    piped = run("narrate", "-", "--mute", "--log", "-", "--record", "r", "--seed", 1, cwd=game, input=feed).stdout
    assert (len(feed) > 10**6, json.loads(piped)["state"]["lines"]) == (True, LARGE["lines"])
    assert run("narrate", "r", "--mute", "--log", "-", "--seed", 1, cwd=game).stdout == piped


def test_a_load_past_the_limit_is_refused_before_its_end_comes():
    faults, piece = [], b"0," * 32_768
    reader = FeedReader("feed", faults.append)
    for data in (b'{"event": "load", "state": [', *[piece] * (MAX_LOAD // len(piece) + 1)):
        reader.read(data)
    assert [fault.cause for fault in faults] == [f"longer than the limit of {MAX_LOAD} characters; skipped"]
    assert (len(reader.read(piece + b'0]}\n{"event": "won"}\n')), len(faults)) == (1, 1)


@pytest.mark.parametrize("name", ["s.srt", "s.vtt"])
def test_subtitles_are_written_again_unless_that_would_lose_something(game, name):
    (game / "feed").write_text(feed := as_feed([party("Kael"), ask(1, "Kael", "Art")]))
    options, path = ("--mute", "--subtitles", name), game / name
    assert run("narrate", "-", *options, cwd=game, input=feed).returncode == 0
    live = path.read_text()
    assert [run("narrate", "feed", *options, cwd=game).returncode for _ in range(2)] == [0, 0]
    assert [kept.read_text() for kept in (game / ".replaced").iterdir()] == [live] == [path.read_text()]
    path.write_text(corrected := live.replace("sea", "See!"))
    assert (run("narrate", "feed", *options, cwd=game).returncode, path.read_text()) == (2, corrected)


def test_somebody_elses_subtitles_and_a_log_are_not_replaced_by_other_things(game):
    (game / "feed").write_text(as_feed([party("Kael"), ask(1, "Kael", "Art")]))
    (game / "own.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nNARRATOR: my own trailer\n")
    options = [("--subtitles", "own.srt"), ("--log", "l.jsonl"), ("--record", "l.jsonl")]
    assert [run("narrate", "feed", "--mute", *each, cwd=game).returncode for each in options] == [2, 0, 2]


def test_demo_plays_a_feed_whatever_it_is_called(game):
    (game / "feed.jsonl").write_text("# a fight\n" + as_feed([party("Kael"), ask(1, "Kael", "Art")]), "utf-16")
    shutil.copy(game / "feed.jsonl", game / "fight.txt")
    for name in ("feed.jsonl", "fight.txt"):
        done = run("demo", name, "--mute", cwd=game)
        assert (done.returncode, "Kael: sea" in done.stdout) == (0, True)
