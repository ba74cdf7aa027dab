"""A narrator beside a running game."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict

import pytest
import soundfile
from websockets.exceptions import InvalidStatus

from live import running
from projects import ROOT, SURE_RULES, as_feed, ask, at, party, row, run, wait_for, write_project
from xeno_voice import load_project
from xeno_voice.live.address import Address
from xeno_voice.live.peers import MAX_CLIENTS
from xeno_voice.project.compiling import lip_sync

ALL = ("tcp://0", "udp://0", "ws://0")
KEYS = {"curves": {"aa": [[0, 0], [0.1, 0.9], [0.2, 0]]}}


@pytest.fixture
def game(tmp_path):
    rows = [
        row("a", "Art", 3, 0.2),
        row("b", "Art", 3, 0.2),
        row("long", "Revive", 1, 20),
        row("pausable", "LowHP", 1, 2),
        row("win", "Victory.Clean", 1, 0.2),
    ]
    rules = SURE_RULES + "\nCritical.Rare,30,0.5,0.5\nBoss,1,1,1,false,600"
    rows += [row("rare", "Critical.Rare", 2, 0.05), row("taunt", "Boss", 1, 0.05)]
    write_project(tmp_path, {"Kael": rows, "Mira": rows}, rules, "gap_seconds = 0\nvictory_line_delay = 0.1")
    (tmp_path / "lines/Kael/long_1.keys.json").write_text(json.dumps(KEYS))
    return tmp_path


@pytest.mark.parametrize("scheme", ["tcp", "udp", "ws"])
def test_a_game_gets_its_records_back_and_may_reconnect_pause_and_load_a_level(game, scheme):
    with running(game, "narrate", *ALL, "--mute") as narrator:
        assert all("//127.0.0.1:" in address for address in narrator.addresses.values())
        link = narrator.client(scheme)
        assert link.speak("Kael", "Revive", t=1e9)["keys"]["curves"]["aa"] == KEYS["curves"]["aa"]
        link.socket.close()
        link = narrator.client(scheme)
        assert link.speak("Mira", "Art")["reason"] == "priority"
        link.write(b'{"event": "move", "id": "Kael", "pos": [NaN, 0, 0]}\n')
        assert "line 2: not JSON" in link.read()["message"]
        link.send({"event": "reset"})
        assert link.read("ended")["cut"]
        began = link.speak("Mira", "LowHP")["t"]
        link.send({"event": "pause", "active": True}, {"event": "describe"})
        link.read("described")
        time.sleep(0.5)
        link.send({"event": "pause", "active": False})
        assert link.read("ended")["t"] - began > 2.4
        assert narrator.stop() == 1
    assert "Kael: long" in narrator.printed


@pytest.mark.parametrize("scheme", ["tcp", "udp", "ws"])
def test_a_client_gets_all_that_it_needs_to_show_a_line_from_the_export(tmp_path, scheme):
    rows = [row("talk", "Field.Talk"), row("art", "Art")]
    config = "listener_glance_chance = 0\nattention_linger = 2\ndialogue_box_linger = 0.75"
    write_project(tmp_path, {"Kael": rows, "Mira": rows, "Ash": rows}, config=config)
    (tmp_path / "lines/Kael/art_1.keys.json").write_text(json.dumps(KEYS))
    with running(tmp_path, "narrate", f"{scheme}://0", "--mute") as narrator:
        link = narrator.client(scheme)
        link.send(party())
        talk = link.speak("Mira", "Field.Talk", to="Ash")
        art = link.speak("Kael", "Art", force=True)
    assert talk["gaze"] == [{"who": "Mira", "at": "Ash", "linger": 2}, {"who": "Ash", "at": "Mira", "linger": 2}]
    assert (talk["dialogue_box"], art["dialogue_box"], art["gaze"]) == (0.75, None, [])
    assert talk["keys"] is None
    assert max(weight for _, weight in talk["flap"]["curves"]["aa"]) > 0.2
    assert art["keys"]["curves"]["aa"] == KEYS["curves"]["aa"]
    assert "flap" not in art

    run("export", "json", "-o", "out", cwd=tmp_path)
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    for spoke in (talk, art):
        assert spoke["lip_sync"] == asdict(lip_sync(load_project(tmp_path).config))
        assert manifest["takes"][spoke["take"]]["duration"] == spoke["duration"]
        assert (tmp_path / "out" / spoke["take"]).read_bytes() == (tmp_path / spoke["take"]).read_bytes()


def test_a_web_page_of_another_origin_is_refused(game):
    with running(game, "narrate", *ALL, "--mute", "--allow-origin", "http://localhost:5173") as narrator:
        own = narrator.addresses["ws"].replace("ws:", "http:")
        for origin in (own, "http://localhost:5173", "127.0.0.1"):
            assert narrator.client("ws", origin=origin).speak("Nobody", "Art")["event"] == "dropped"
        for origin in ("https://example.com", "null", "http://127.0.0.1:1", own.replace("127.0.0.1", "example.com")):
            with pytest.raises(InvalidStatus, match="403"):
                narrator.client("ws", origin=origin)
        link = narrator.client("tcp")
        link.write(b"POST / HTTP/1.1\r\n\r\n" + as_feed([ask(0, "Kael", "Art")]).encode())
        assert "not HTTP" in link.read()["message"]
        narrator.stop()
    assert not narrator.printed


def test_a_recording_replays_to_the_same_lines_and_ctrl_c_leaves_whole_files(game):
    (game / "rules/config.toml").write_text("gap_seconds = 0.03\nfield_banter_interval = 0.3")
    options = ["--record", "feed.jsonl", "--log", "live.jsonl", "--out", "live.wav", "--seed", 5]
    with running(game, "narrate", "tcp://0", *options) as narrator:
        link = narrator.client()
        for number in range(60):
            link.send(ask(7, "Kael" if number % 3 else "Mira", "Critical.Rare" if number % 7 else "Art"))
            time.sleep(0.02)
        link.send(ask(0, "Kael", "Revive"))
        wait_for(lambda: "long" in narrator.printed)
        assert narrator.stop() == 0
    run("narrate", "feed.jsonl", "--log", "again.jsonl", "--out", "again.wav", "--seed", 5, cwd=game)
    live = (game / "live.jsonl").read_text()
    assert live == (game / "again.jsonl").read_text()
    assert live.count('"spoke"') > 5
    assert json.loads(live.splitlines()[-1])["cut"]
    assert soundfile.info(game / "live.wav").duration == pytest.approx(
        soundfile.info(game / "again.wav").duration, abs=0.001
    )
    assert run("narrate", "tcp://0", "--mute", "--record", "feed.jsonl", cwd=game).returncode == 2


def test_a_growing_file_is_followed_even_when_it_is_written_anew(game):
    with (
        running(game, "narrate", "feed.jsonl", "--follow", "--mute") as narrator,
        (game / "feed.jsonl").open("w") as feed,
    ):
        line = as_feed([ask(100, "Kael", "Revive")])
        for piece in (line[:20], line[20:]):
            print(piece, end="", file=feed, flush=True)
            time.sleep(0.1)
        wait_for(lambda: "Kael: long" in narrator.printed)
        (game / "feed.jsonl").write_text(as_feed([party("Mira"), ask(0, "Mira", "Boss")]))
        wait_for(lambda: "Mira: taunt" in narrator.printed)
        assert narrator.stop() == 0


@pytest.mark.parametrize("scheme", ["tcp", "udp", "ws"])
def test_speak_asks_the_running_narrator_whose_cooldowns_apply(game, scheme):
    with running(game, "narrate", *ALL, "--mute") as narrator:
        first, second, third = (
            run("speak", who, "Boss", "--connect", narrator.addresses[scheme]) for who in ("Kael", "Kael", "Kale")
        )
    assert (first.returncode, first.stdout) == (0, "Kael: taunt  [Boss]\n")
    assert (second.returncode, "speaker_cooldown" in second.stderr) == (1, True)
    assert "Did you mean Kael?" in third.stderr
    gone = run("speak", "Kael", "Boss", "--connect", narrator.addresses[scheme])
    assert (gone.returncode, "no narrator" in gone.stderr) == (2, True)


def test_the_console_runs_its_own_narrator_or_joins_one(game):
    script = "speak kael boss\nspeak Kael Boss\nspeak Kael\ndance\ndescribe\nverbose\nvictory\n"
    with running(game, "narrate", "tcp://0", "--mute") as narrator:
        joined = run("console", "--connect", narrator.addresses["tcp"], input=script)
        wait_for(lambda: "Victory.Clean" in narrator.printed)
    own = run("console", "--mute", cwd=game, input=script)
    for done in (joined, own):
        assert all(text in done.stdout for text in ("Kael: taunt", "gap_seconds", "verbose is on"))
        assert all(text in done.stderr for text in ("did not say Boss", "usage: speak", "no command dance"))
    assert "Kael: win" in own.stdout


def test_past_a_limit_a_client_is_told_and_the_others_go_on(game):
    with running(game, "narrate", "tcp://0", "--mute") as narrator:
        links = [narrator.client() for _ in range(MAX_CLIENTS + 1)]
        assert "limit of 32 clients" in links[-1].read()["message"]
        links[0].write(b"x" * 200_000)
        assert "longer than the limit" in links[0].read()["message"]
        links[1].write(b'{"event":"ping"}\n' * 40_000)
        assert "events a second" in links[1].read()["message"]
        assert links[2].speak("Kael", "Art")["event"] == "spoke"


def test_a_client_that_never_reads_is_let_go_and_stalls_nobody(game):
    (game / "lines/Kael/long_1.keys.json").write_text(
        json.dumps({"curves": {"aa": [[n / 1000, 0.5] for n in range(20_000)]}})
    )
    with running(game, "narrate", "tcp://0", "ws://0", "--mute") as narrator:
        deaf, link = narrator.client(), narrator.client()
        deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        for _ in range(200):
            assert link.speak("Kael", "Revive", force=True)["event"] == "spoke"
            if "records unread" in narrator.errors:
                break
        assert "records unread" in narrator.errors


def test_a_busy_port_and_a_bad_address_are_clear_errors(game):
    with running(game, "narrate", "tcp://0", "--mute") as narrator:
        assert "in use" in run("narrate", narrator.addresses["tcp"], "--mute", cwd=game).stderr
    assert "should be an address" in run("narrate", "http://7000", "--mute", cwd=game).stderr
    assert {str(Address.parse(text)) for text in ("7000", ":7000", "tcp://7000", "TCP://:7000/")} == {
        "tcp://127.0.0.1:7000"
    }


def test_the_client_in_the_docs(tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/guides/game.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    with running(tmp_path, "narrate", "tcp://0", "--mute") as narrator:
        code = code.replace("7000", narrator.addresses["tcp"].rpartition(":")[2])
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert "Kael: Back Slash!" in done.stdout


def test_a_save_applies_and_a_broken_or_half_written_one_does_not(game):
    table, config = game / "lines/Kael.csv", game / "rules/config.toml"
    with running(game, "narrate", "tcp://0", "--mute") as narrator:
        link = narrator.client()

        def subtitle():
            return link.speak("Kael", "Boss", force=True)["subtitle"]

        assert subtitle() == "taunt"
        time.sleep(0.3)
        table.write_text(good := table.read_text().replace("Boss,taunt", "Boss,New words"))
        wait_for(lambda: subtitle() == "New words")
        assert link.speak("Kael", "Boss")["reason"] in ("priority", "speaker_cooldown")
        for times, (path, text) in enumerate(
            [(table, good[:-5]), (table, good + 'x,"Art\n'), (config, "gap_seconds = [")], 1
        ):
            path.write_text(text)
            narrator.until("the last good version stays", times)
            assert subtitle() == "New words"
        config.write_text("gap_seconds = 0\n")
        table.write_text(good)
        soundfile.write(game / "lines/Kael/taunt_1.wav", [0.1] * 800, 8000)
        wait_for(lambda: link.speak("Kael", "Boss", force=True)["duration"] == 0.1)


def test_a_face_goes_out_over_vmc_and_ends_at_rest(game):
    from pythonosc.osc_packet import OscPacket

    (game / "lines/Mira.csv").write_text("Name,Category,Takes,Expression\nx,Art,long_1,angry\n")
    (game / "feed").write_text(
        as_feed([party("Kael", "Mira"), ask(0.3, "Mira", "Art"), at(1.3, "stop"), at(1.4, "ping")])
    )
    frames = []
    with socket.socket(type=socket.SOCK_DGRAM) as avatar:
        avatar.bind(("127.0.0.1", 0))
        avatar.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        run("narrate", "feed", "--mute", "--vmc", f"mira@127.0.0.1:{avatar.getsockname()[1]}", cwd=game)
        avatar.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                *values, apply = (timed.message for timed in OscPacket(avatar.recv(4096)).messages)
                assert (apply.address, {value.address for value in values}) == (
                    "/VMC/Ext/Blend/Apply",
                    {"/VMC/Ext/Blend/Val"},
                )
                frames.append(dict(value.params for value in values))
    assert max(frame["A"] for frame in frames) > 0.5
    assert max(frame["Angry"] for frame in frames) == 1
    assert {"A", "I", "U", "E", "O", "Joy"} <= frames[-1].keys()
    assert not any(frames[0].values())
    assert not any(frames[-1].values())
