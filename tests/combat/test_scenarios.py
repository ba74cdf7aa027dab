"""Whole fights, and the files that describe them."""

import shutil
import subprocess
import sys
from collections import Counter

import pytest

from fights import sample
from projects import CATEGORIES, ROOT, every_category, make_project, run
from xeno_combat.data.library import load_library
from xeno_combat.data.tuning import Tuning
from xeno_combat.simulation import Simulation
from xeno_combat.stand_ins import assign_parts
from xeno_voice import InputError, Narrator, Spoke
from xeno_voice import events as ev
from xeno_voice.project.config import Config

ACTS = (ev.Draw, ev.Swing, ev.Art, ev.Jump, ev.Hit, ev.Revive, ev.Talk, ev.TalentReady, ev.Leader)


def simulate(name, seed, library=None):
    library = library or sample()
    return Simulation(library, library.scenario(name), seed)


def events_of(simulation):
    return [event for _, events in simulation.moments() for event in events]


@pytest.mark.parametrize("name", ["demo", "easy", "boss", "wipe", "retreat"])
@pytest.mark.parametrize("half", [0, 100])
def test_a_thousand_fights_end_and_make_sense(name, half):
    outcomes = Counter()
    for seed in range(half, half + 100):
        simulation, most, down = simulate(name, seed), {}, set()
        events = events_of(simulation)
        assert simulation.world.now < 400
        for event in events:
            assert ev.parse_event(ev.encode_event(event)) == event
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
    assert all(outcomes[kind] >= 80 for kind in expected[name])
    assert name not in ("retreat", "wipe") or not outcomes[ev.Won]


def test_the_shipped_scenarios_ask_for_every_category(tmp_path):
    project, asked = make_project(tmp_path, {name: every_category() for name in sample().party}), set()
    for name in sample().scenarios:
        narrator = Narrator(project, seed=1)
        narrator.subscribe(lambda record: asked.add(record.category))
        for moment in simulate(name, 1).moments():
            narrator.step(*moment)
    assert asked == set(CATEGORIES)


def test_the_voices_turn_heads_and_change_nothing_else(tmp_path):
    project = make_project(tmp_path, {name: every_category() for name in sample().party})
    simulation, narrator, heard = simulate("travel", 3), Narrator(project, seed=9), []
    for t, events in simulation.moments():
        heard += events
        for record in narrator.step(t, events):
            if isinstance(record, Spoke):
                simulation.gaze.hear(record.speaker, record.addressee, record.duration, Config())
    assert heard == events_of(simulate("travel", 3))
    assert heard[-1].t == 600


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


def test_a_projects_own_cast_takes_the_samples_parts(tmp_path):
    party = events_of(simulate("boss", 1, assign_parts(load_library(tmp_path), ["Ann", "mira"])))[0]
    assert [member.id for member in party.members][:3] == ["Ann", "Mira", "Barnaby"]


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
