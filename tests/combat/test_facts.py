"""What a scenario tells the narrator beyond the fight: facts, kinds, bystanders and requests."""

import json
import re

import pytest

from projects import ROOT, row, run, write_project
from xeno_combat.data.library import load_library
from xeno_combat.project_fights import library_of
from xeno_combat.simulation import Simulation
from xeno_voice import InputError, Narrator, Spoke, load_project

EXAMPLE = re.search(r"```toml\n(facts.*?)```", (ROOT / "docs/guides/fights.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_documented_scenario_is_heard(tmp_path):
    bet = row("bet", "Scene") | {"Condition": "zone = swamp and time = night"}
    cast = {"Mira": [bet], "Minion": [row("charge", "Foe.Engage")]}
    project = load_project(write_project(tmp_path, cast))
    (tmp_path / "s.toml").write_text(EXAMPLE + '[[spawns]]\nenemy = "minion"\nat = [500, 0]\nprovoked = true\n')
    library = library_of(project)
    simulation, narrator = Simulation(library, library.scenario(str(tmp_path / "s.toml")), 1), Narrator(project, seed=1)
    narrator.subscribe(simulation.turn_heads)
    told = [record for t, events in simulation.moments() for record in narrator.timeline.step(t, events)]
    narrator.feed({"event": "save"})
    simulation.step()
    spoken = [(record.speaker, record.line.name) for record in told if isinstance(record, Spoke)]
    assert spoken == [("minion_1", "charge"), ("Mira", "bet")]
    assert [who.name for who in narrator.timeline.bystanders()] == ["Smith"]
    assert "Minion" not in [who.name for who in narrator.party()]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("facts = { a = [1] }", "facts.a"),
        ("facts = { a.b = nan }", "facts.a.b"),
        ("facts = 3", "should be a table"),
        ("facts = { party.size = 3 }", "kept by the runtime"),
        ("inputs = [{ t = 1, do = 'facts' }]", "is missing"),
        ("inputs = [{ t = 1, do = 'speak', name = 'Mira' }]", "or a line"),
        ("inputs = [{ t = 1, do = 'speak', name = 'Mirra', line = 'a' }]", "Did you mean Mira"),
        ("bystanders = [{ id = 'mira', at = [0, 0] }]", "nobody else has"),
    ],
)
def test_a_fault_is_named(tmp_path, text, fault):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=fault):
        load_library().scenario(str(tmp_path / "s.toml"))


def test_a_log_with_a_saved_state_still_turns_heads(tmp_path):
    spoke = {"t": 1, "event": "spoke", "speaker": "Mira", "addressee": "Kael", "duration": 1}
    (tmp_path / "log").write_text("\n".join(map(json.dumps, [{"t": 0, "event": "saved", "state": {}}, spoke])))
    (tmp_path / "s.toml").write_text("linger = 2")
    write_project(tmp_path, {"Mira": [row("a", "Art")]})
    for seed in (3, 4):  # with the second, she is looking at him already
        done = run("fight", "s.toml", "--spoke", "log", "-v", "--seed", seed, cwd=tmp_path)
        assert (done.returncode, "for Mira's line" in done.stderr) == (0, True)
