"""Choosing and switching languages from the command line, and while a narrator runs."""

import io
import json
import threading
from contextlib import closing

import pytest

from locales import write_locale
from projects import as_feed, ask, at, row, run, tone, wait_for, write_project
from xeno_voice import Narrator, Spoke, load_project
from xeno_voice.events import Language, Speak
from xeno_voice.live import switches
from xeno_voice.live.inbox import Arrival, Inbox
from xeno_voice.live.reload import Reloader
from xeno_voice.live.session import Session
from xeno_voice.project import loading
from xeno_voice.project.loading import Languages


@pytest.fixture
def game(tmp_path):
    rows = [row("go", "Art", seconds=0.1), row("ow", "Hurt", seconds=0.1)]
    write_project(tmp_path, {"Kael": rows}, config="field_banter_interval = 0\ngap_seconds = 0")
    write_locale(tmp_path, "ja", {"Kael": {"go": "いくぞ！*"}})
    write_locale(tmp_path, "he", {"Kael": {"go": "קדימה!"}})
    (tmp_path / "feed.jsonl").write_text(as_feed(FEED))
    return tmp_path


FEED = [ask(0, "Kael", "Art"), ask(1, "Kael", "Hurt"), at(3, "language", text="en"), ask(4, "Kael", "Art")]


def spoken(log):
    records = map(json.loads, log.splitlines())
    return [(r["voice"], r["text"], r["subtitle"]) for r in records if r["event"] == "spoke"]


def test_speak_chooses_voice_and_text_apart(game):
    done = run("speak", "Kael", "Art", "--voice", "JA", "--text", "he", "--mute", "--log", "-", cwd=game)
    assert spoken(done.stdout) == [("ja", "he", "קדימה!")]


def test_a_recording_replays_in_its_languages(game):
    common = ("--mute", "--seed", "1", "--log", "-")
    live = run("narrate", "feed.jsonl", "--voice", "ja", "--record", "again.jsonl", *common, cwd=game).stdout
    assert spoken(live) == [("ja", "ja", "いくぞ！"), ("ja", "en", "go")]
    assert run("narrate", "again.jsonl", *common, cwd=game).stdout == live


def test_pace_compares_a_dub_with_the_original(game):
    report = json.loads(run("pace", "feed.jsonl", "--runs", "1", "--voice", "ja", "--json", cwd=game).stdout)
    assert (report["categories"]["Hurt"]["said"], report["original"]["categories"]["Hurt"]["said"]) == (0, 1)
    text = run("pace", "feed.jsonl", "--runs", "1", "--voice", "ja", cwd=game).stdout
    assert "under rules.csv in en -> rules.csv in ja" in text


def test_the_console_switches_and_lists_languages(game):
    typed = "language fr\nlanguage ja --text en\ndescribe\nspeak Kael Art\n"
    done = run("console", "--mute", cwd=game, input=typed)
    assert "there is no locale fr" in done.stderr
    assert "voice is ja and text is en, of en, he, ja" in done.stdout
    assert "with locales for he, ja" in done.stdout


def test_a_feed_that_is_played_at_its_pace_switches_at_its_own_time(game):
    (game / "feed.jsonl").write_text(as_feed([at(0, "ping"), at(0.1, "language", text="he"), ask(0.1, "Kael", "Art")]))
    done = run("narrate", "feed.jsonl", "--mute", "--realtime", "--log", "-", cwd=game)
    assert spoken(done.stdout) == [("en", "he", "קדימה!")]


def test_init_copies_the_locales_unless_it_is_bare(tmp_path):
    run("init", tmp_path / "full")
    run("init", "--bare", tmp_path / "bare")
    assert [load_project(tmp_path / name).languages for name in ("full", "bare")] == [["en", "es", "ja"], ["en"]]


def test_a_saved_locale_is_reloaded_ready_to_use(game):
    project, chosen = load_project(game), Languages("ja", "ja")
    project.edition(*chosen)
    with closing(Reloader(project, print, chosen)) as reloader:

        def until(subtitle, seconds):
            def heard():
                if not (new := reloader.poll(chosen)):
                    return False
                assert new.has_compiled(*chosen)
                spoke = Narrator(new, voice=chosen.voice, text=chosen.text).speak("Kael", "Art")
                return (spoke.subtitle, spoke.duration) == (subtitle, seconds)

            wait_for(heard)

        wait_for(lambda: (game / "rules/config.toml").touch() or reloader.poll())
        write_locale(game, "ja", {"Kael": {"go": "それっ"}})
        until("それっ", 2)
        tone(game / "locales/ja/lines/Kael/go_1.wav", 0.5)
        until("それっ", 0.5)
        write_locale(game, "de", {"Kael": {"go": "Los!*"}})
        chosen = Languages("de", "de")
        until("Los!", 2)


@pytest.mark.parametrize("feed", ["socket", "pipe"])
def test_lines_go_on_while_a_large_locale_loads_and_a_replay_is_the_same(game, monkeypatch, feed):
    may_load, load_locale = threading.Event(), loading._load_locale
    monkeypatch.setattr(switches, "SMALL", 0)
    monkeypatch.setattr(loading, "_load_locale", lambda *given: may_load.wait() and load_locale(*given))
    session, inbox, live = Session(Narrator(load_project(game), seed=1), paced=True), Inbox(), []
    session.recording = io.StringIO()
    session.narrator.subscribe(live.append)
    serving = threading.Thread(target=lambda: session.follow(inbox) if feed == "pipe" else session.serve(inbox, len))
    serving.start()
    try:
        inbox.put(Arrival([(0, Language("ja")), (0, Speak("Kael", "Art"))]))
        wait_for(lambda: len(live) == 2)
        may_load.set()
        wait_for(lambda: session.narrator.timeline.languages.voice == "ja")
        inbox.put(Arrival([(0, Speak("Kael", "Art"))]))
        wait_for(lambda: len(live) == 3)
    finally:
        may_load.set()
        session.stop()
        serving.join()
    assert [record.voice for record in live if isinstance(record, Spoke)] == ["en", "ja"]
    replayed = Narrator(load_project(game), seed=1).feed(*map(json.loads, session.recording.getvalue().splitlines()))
    assert [record.as_dict() for record in replayed] == [record.as_dict() for record in live]
