"""A project that has replaced some of the sample's fighters, or all of its cast."""

import pytest

from projects import row, run, write_project
from xeno_combat.data.library import load_library
from xeno_combat.simulation import Simulation
from xeno_combat.stand_ins import assign_parts
from xeno_voice import InputError

STATS = "health = 400\nattack = 30\n"
OWN = {
    "enemies": f"[Wolf]\n{STATS}",
    "party": f"[Ann]\n{STATS}[Bob]\n{STATS}",
    "arts": "[Bite]\n",
    "graphs": "[Axe.nodes]\nRoot = { type = 'root' }\n",
}


def write(root, **files):
    (root / "combat/scenarios").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / f"combat/{name}.toml").write_text(text)
    return root


def party_of(library, scenario):
    return [member.id for member in Simulation(library, library.scenario(scenario), 1).world.members]


@pytest.mark.parametrize("names", [*([name] for name in OWN), list(OWN)], ids="+".join)
def test_the_samples_scenarios_play_whichever_files_are_the_projects_own(tmp_path, names):
    library = load_library(write(tmp_path, **{name: OWN[name] for name in names}))
    assert len([library.scenario(name) for name in library.scenarios]) >= 7
    moments = Simulation(library, library.scenario("boss"), 1).moments()
    assert any(getattr(event, "target", "") == "colossus_1" for _, events in moments for event in events)


def test_the_projects_own_enemy_wins_over_the_samples(tmp_path):
    assert load_library(write(tmp_path, enemies=f"[minion]\n{STATS}")).enemies["Minion"].health == 400


def test_own_members_play_the_samples_scenarios_but_a_wrong_name_in_an_own_scenario_is_a_fault(tmp_path):
    library = load_library(write(tmp_path, party=OWN["party"], **{"scenarios/mine": "leader = 'Mira'"}))
    assert party_of(library, "wipe") == ["Ann", "Bob"]
    assert library.scenario("boss").inputs[0].name == "Bob"
    with pytest.raises(InputError, match="no active member 'Mira'"):
        library.scenario("mine")


def test_the_cast_takes_the_samples_parts_and_no_others(tmp_path):
    assert party_of(assign_parts(load_library(tmp_path), ["Ann", "mira"]), "boss")[:3] == ["Ann", "Mira", "Barnaby"]
    assert party_of(assign_parts(load_library(write(tmp_path, party=OWN["party"])), ["Zed"]), "boss") == ["Ann", "Bob"]


def test_the_list_goes_on_past_a_scenario_with_a_fault(tmp_path):
    write(write_project(tmp_path, {"Ann": [row("a", "Art")]}), enemies=OWN["enemies"], **{"scenarios/bad": "levl = 3"})
    done = run("fight", "--list", cwd=tmp_path)
    assert (done.returncode, "travel" in done.stdout, "Did you mean level" in done.stderr) == (1, True, True)


def test_a_bare_project_is_heard_in_the_demo_or_is_told_why_not(tmp_path):
    def demo():
        return run("demo", "--mute", "--seed", 1, cwd=tmp_path)

    run("init", tmp_path, "--bare", "--combat")
    assert "no takes yet for Hero" in demo().stderr
    write_project(tmp_path, {"Hero": [row("taunt", "Boss.Taunt")]})
    assert "Nobody spoke" in demo().stderr
    write_project(tmp_path, {"Hero": [row("attack", "Art")]})
    done = demo()
    assert ("Hero: attack" in done.stdout, done.stderr) == (True, "")
    write(tmp_path, party=OWN["party"])
    assert "none of this fight's party (Ann, Bob) has a table" in demo().stderr
