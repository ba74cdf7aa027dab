"""Whole fights, and the files that describe them."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from fights import sample
from projects import CATEGORIES, ROOT, every_category, make_project, run
from xeno_combat.data.library import load_library
from xeno_combat.data.tuning import Tuning
from xeno_combat.geometry import position
from xeno_combat.simulation import Simulation
from xeno_combat.voice_records import read_log
from xeno_voice import InputError, Narrator, Spoke
from xeno_voice import events as ev
from xeno_voice.feed.parsing import encode_event, parse_event

ACTS = (ev.Draw, ev.Swing, ev.Art, ev.Jump, ev.Hit, ev.Revive, ev.Talk, ev.TalentReady, ev.Leader)


def simulate(name, seed, library=None):
    library = library or sample()
    return Simulation(library, library.scenario(name), seed)


def events_of(simulation):
    return [event for _, events in simulation.moments() for event in events]


@pytest.mark.parametrize("name", ["demo", "easy", "boss", "wipe", "retreat"])
@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 200), marks=pytest.mark.thorough)], ids=len)
def test_a_thousand_fights_end_and_make_sense(name, seeds):
    outcomes = Counter()
    for seed in seeds:
        simulation, most, down = simulate(name, seed), {}, set()
        events = events_of(simulation)
        assert simulation.world.now < 400
        for event in events:
            assert parse_event(encode_event(event)) == event
            assert not (isinstance(event, ACTS) and event.id in down)
            if isinstance(event, ev.Party | ev.Enemy):
                most |= {entry.id: entry.max_hp for entry in getattr(event, "members", [event])}
            elif isinstance(event, ev.Hit | ev.Health) and event.hp is not None:
                who = getattr(event, "target", event.id)
                assert 0 <= event.hp <= most[who]
                (down.discard if event.hp else down.add)(who)
        outcomes.update({type(event) for event in events})
    expected = {
        "demo": [ev.Won],
        "easy": [ev.Won],
        "boss": [ev.Won, ev.Revive],
        "wipe": [ev.Wiped],
        "retreat": [ev.Disengaged],
    }
    assert all(outcomes[kind] >= 0.8 * len(seeds) for kind in expected[name])
    assert name not in ("retreat", "wipe") or not outcomes[ev.Won]


def test_the_shipped_scenarios_ask_for_every_category(tmp_path):
    project, asked = make_project(tmp_path, {name: every_category() for name in sample().party}), set()
    for name, seed in [*((name, 1) for name in sample().scenarios), ("boss", 2), ("boss", 3)]:
        narrator = Narrator(project, seed=1)
        narrator.subscribe(lambda record: asked.add(record.category))
        for moment in simulate(name, seed).moments():
            narrator.timeline.step(*moment)
    scripted = {step.category or step.line for name in sample().scenarios for step in sample().scenario(name).inputs}
    assert asked - (scripted - set(CATEGORIES)) == set(CATEGORIES)


def test_the_voices_turn_heads_and_change_nothing_else(tmp_path):
    project = make_project(
        tmp_path, {name: every_category() for name in sample().party}, config="field_exchange_chance = 1"
    )
    live, narrator, heard, records = simulate("travel", 3), Narrator(project, seed=9), [], []
    narrator.subscribe(live.turn_heads)
    narrator.subscribe(records.append)
    for t, events in live.moments():
        heard += events
        narrator.timeline.step(t, events)
    assert heard == events_of(simulate("travel", 3))

    (log := tmp_path / "log.jsonl").write_text("\n".join(json.dumps(record.as_dict()) for record in records))
    replay = simulate("travel", 3)
    for record in read_log(log, 1.5):
        replay.gaze.follow(record)
    lines = [record for record in records if isinstance(record, Spoke) and record.category == "Field.Exchange"]
    assert len(lines) >= 3
    for line in lines:
        while replay.world.now < line.t + 0.2:
            replay.step()
        heads, places = replay.heads(), {member.id: position(member.pos) for member in replay.world.members}
        for who, at in ((line.speaker, line.addressee), (line.addressee, line.speaker)):
            if who == replay.world.leader.id:
                assert heads[who].target == "ahead"
            else:
                assert (heads[who].target, heads[who].point) == (at, places[at])


@pytest.mark.parametrize(
    ("fields", "turned"),
    [
        ({"gaze": [{"who": "Tilly", "at": "Mira", "linger": 0}]}, ["Tilly looks at Mira"]),
        ({"gaze": []}, []),
        ({}, ["Mira looks at Angus", "Angus looks at Mira"]),
    ],
)
def test_a_logs_gaze_is_followed_and_without_one_the_two_look_at_each_other(tmp_path, fields, turned):
    record = {"t": 0, "event": "spoke", "speaker": "Mira", "addressee": "Angus", "duration": 1} | fields
    (tmp_path / "log.jsonl").write_text(json.dumps(record))
    notes = run("fight", "easy", "--seed", 1, "-v", "--spoke", tmp_path / "log.jsonl").stderr.splitlines()
    assert [note.split("gaze: ")[1] for note in notes if "'s line" in note] == [f"{t}, for Mira's line" for t in turned]


def test_one_seed_gives_one_feed_from_process_to_process():
    first, second, other = (
        run("fight", "boss", "--seed", seed, *more) for seed, more in [(4, []), (4, ["-v"]), (5, [])]
    )
    assert first.stdout == second.stdout != other.stdout
    assert "aggro:" in second.stderr
    assert "decision:" in second.stderr
    assert "[Art " in run("narrate", "-", "--mute", input=first.stdout).stdout


def test_the_runtime_imports_nothing_from_the_simulation():
    check = "import xeno_voice, sys; sys.exit(any(name.startswith(('xeno_c', 'xeno_p')) for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
    assert not [path for path in (ROOT / "voice").rglob("*.py") if "xeno_combat" in path.read_text(encoding="utf-8")]


def test_the_shipped_tuning_shows_the_defaults():
    assert sample().tuning == Tuning()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "party.toml",
            '"WildDown"',
            '"WildDwn"',
            "party.toml, Mira.arts: there is no art 'WildDwn'. Did you mean WildDown",
        ),
        ("party.toml", "health = 420", "helth = 420", "Kael.helth: there is no key 'helth'. Did you mean health"),
        ("party.toml", "health = 420", "", "Kael.health: is missing"),
        ("party.toml", "LightC = ", "LightD = ", "no move for node C's attack 'LightC'"),
        ("arts.toml", "cooldown = 24", "cooldown = -1", "arts.toml, AirSlash.cooldown: '-1' should be from 0"),
        ("arts.toml", "hits = [0.4]", "hits = [4]", "ShieldBash.hits: should be"),
        ("enemies.toml", '"sound"', '"smell"', "Stalker.detection: 'smell' should be one of ether, none, sight"),
        ("graphs.toml", ', action = "Heavy"', "", "graphs.toml, Sword.edges[8] (C -> Finisher): has no action"),
        ("tuning.toml", "poll_interval = 0.25", "poll_interval = nan", "enemies.poll_interval"),
        ("scenarios/boss.toml", "[2000, 0]", "[2000]", "boss.toml, spawns[1].at: should be [x, y]"),
        ("scenarios/boss.toml", '"Mira"', '"Myra"', "inputs[1].name: there is no active member 'Myra'"),
        ("scenarios/boss.toml", "[[inputs]]", "[[inputs", "not valid TOML"),
    ],
)
def test_a_fault_is_named_by_file_key_and_cause(tmp_path, file, old, new, message):
    shutil.copytree(ROOT / "combat", tmp_path / "combat", ignore=shutil.ignore_patterns("xeno_combat"))
    path = tmp_path / "combat" / file
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError) as raised:
        load_library(tmp_path).scenario("boss")
    assert message in str(raised.value)
