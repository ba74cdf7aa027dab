"""The tools on a project that has triggers of its own."""

import json
import shutil
from collections import Counter

import pytest
from click.testing import CliRunner

from live import running
from projects import ROOT, as_feed, at, every_category, row, run, with_tables
from xeno_cli.main import cli
from xeno_combat.project_fights import library_of
from xeno_pipeline.pace.rehearsal import rehearse
from xeno_pipeline.pace.runs import REHEARSAL, default_source, open_fight
from xeno_pipeline.script.check.run import check, coverage
from xeno_pipeline.script.check.triggers import doubtful_channels, doubtful_triggers
from xeno_voice import InputError, Narrator, Spoke, load_project
from xeno_voice.events import Own
from xeno_voice.project.notices import NOTICES

SQUAD = ROOT / "examples/squad"


def rehearsal(project, seed=1):
    return list(open_fight(REHEARSAL, library_of(project), seed, print, project))


def played(project, seed=1):
    narrator = Narrator(project, seed=seed)
    return [record for moment in rehearsal(project, seed) for record in narrator.timeline.step(*moment)]


def invoke(*arguments, **options):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)


def test_the_rehearsal_is_the_default_only_where_a_trigger_asks_for_a_line(tmp_path):
    assert default_source(load_project(SQUAD)) == REHEARSAL
    quiet = with_tables(tmp_path, {"Kael": [row("a", "Art")]}, "jump,,,Effort")
    assert default_source(quiet) == "travel"
    with pytest.raises(InputError, match="nothing to rehearse"):
        rehearsal(quiet)


def test_a_rehearsal_keeps_to_the_rates_and_to_its_seed(tmp_path):
    project = with_tables(tmp_path, {"Kael": [row("a", "A")]}, "often,,id,A,,,2-4\nseldom,,id,A,,,45\nnever,,id,A")
    sent = Counter(event.name for _, events in rehearsal(project) for event in events if isinstance(event, Own))
    assert 26 <= sent.pop("often") <= 34
    assert sent == {"seldom": 2}
    assert rehearsal(project) == rehearsal(project) != rehearsal(project, 2)


def test_rehearsals_reach_every_line_of_the_squad():
    project = load_project(SQUAD)
    spoken = [it for seed in range(40) for it in played(project, seed) if isinstance(it, Spoke)]
    silent = {(line.character, line.name) for line in project.lines} - {(it.table, it.line.name) for it in spoken}
    assert {project.character(who).named[name].category for who, name in silent} == {"LowHP"}  # which is built in
    assert {it.speaker for it in spoken} == {"Sergeant", "Radio", *(f"Rifleman {number}" for number in range(1, 6))}


def test_what_the_runtime_notices_can_be_rehearsed(tmp_path):
    never = {"draw.unknown", "move.left_behind", "banter.travel", "banter.exchange"}  # they need a walk, or a stranger
    names = [on for on in NOTICES if on not in never and not on.startswith("draw.")]
    names += ["draw.leader.even", "hit", "art", "won", "wiped", "defeated", "level_up", "talk"]
    cast = {"Kael": every_category()[:1], "Mira": [row("a", "Own")], "Wolf": [row("a", "Own"), row("b", "Foe.Hurt")]}
    with_tables(tmp_path, cast, "", config='field_banter_interval = 4\nrehearsal_cast = ["Mira", "Kael", "Wolf"]')
    for on in names:
        (tmp_path / "rules/triggers.csv").write_text(f"On,Speaker,Category,Every\n{on},leader,Own,14\n")
        project = load_project(tmp_path)
        assert any(getattr(it, "category", "") == "Own" for seed in (1, 2) for it in played(project, seed)), on


def test_the_kit_starts_clean_and_every_tool_plays_it(tmp_path):
    assert invoke("init", tmp_path, "--kit", "squad").exit_code == 0
    checked = invoke("--project", tmp_path, "check")
    assert checked.output.endswith("0 faults, 0 notes.\n")
    assert "BattleStart" not in checked.output
    told = run("demo", "--mute", "-v", "--seed", 1, cwd=tmp_path).stdout
    assert "(Rifleman)" in told
    assert "could have spoken: " in told
    report = json.loads(invoke("--project", tmp_path, "pace", "--runs", 2, "-j", 1, "--json").stdout)
    assert report["characters"]["Radio"]["said"]
    assert not any("Art" in finding["text"] for finding in report["findings"])


def test_own_events_come_by_the_console():
    typed = "event spotted Rifleman what=sniper\nevent spoted Rifleman\n"
    done = run("console", "--mute", "--seed", 1, cwd=SQUAD, input=typed)
    assert "Rifleman: Sniper! Heads down!" in done.stdout
    assert "no trigger has spoted as its On. Did you mean spotted?" in done.stderr


def test_own_events_come_by_a_socket_and_are_recorded(tmp_path):
    arguments = "--project", SQUAD, "narrate", "tcp://0", "--mute", "--record", tmp_path / "kept.jsonl"
    with running(tmp_path, *arguments) as narrator:
        client = narrator.client()
        client.send({"event": "not_yet", "why": "later"}, {"event": "spotted", "id": "Rifleman", "what": "tank"})
        spoke = client.read("spoke")
        narrator.stop()
    assert (spoke["line"], spoke["trigger"]) == ("tank", 6)
    assert '"event": "not_yet", "facts": {"why": "later"}' in (tmp_path / "kept.jsonl").read_text()


def test_a_bare_project_has_none_of_the_samples_names(tmp_path):
    invoke("init", tmp_path, "--bare")
    text = "".join(path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*"))
    sample = load_project(ROOT)
    assert not [name for name in (*sample.names, *(line.art for line in sample.lines)) if name and name in text]


def test_check_finds_what_does_not_join_up(tmp_path):
    rows = [row("a", "Reload", 0, Condition="event.amo = 0"), row("b", "ManDwn", 0), row("c", "Story", 0)]
    rows += [row("d", "Effort.Jump", 0), row("e", "Cheer", 0), row("f", "Hint", 0)]
    triggers = """reloading,event.streak > 1 and event.guns = 2,id,Reload
        downed,,nearest ally,ManDown
        dwoned,,id,Reload
        spoted,,id,Reload
        hit.critcal,,id,Reload
        win,,Soldir,Cheer
        jump,,,Effort
        swing,,,Effort.Jump
        reloading,speaker.hp < 30,id,Cheer"""
    with_tables(tmp_path, {"Soldier": rows}, triggers, "XenoCore.Voice,50\nCheer,,,raido", "radio,,,prty\nparty")
    (tmp_path / "feeds").mkdir()
    sent = [at(0, "reloading", ammo=0, gun=2), at(1, "spotted"), at(2, "speak", id="Soldier", category="Hint")]
    (tmp_path / "feeds/test.jsonl").write_text(as_feed(sent))
    project = load_project(tmp_path)
    found = {
        (it.file.split("/")[1], it.row, it.kind, it.is_fault) for it in check(project) if it.kind != "missing_take"
    }
    assert found == {
        ("Soldier.csv", 2, "never_sent", True),
        ("Soldier.csv", 3, "never_asked", True),
        ("Soldier.csv", 4, "never_asked", False),
        ("Soldier.csv", 5, "never_asked", True),
        ("triggers.csv", 2, "never_sent", True),
        ("triggers.csv", 3, "unanswered", True),
        *(("triggers.csv", number, "typo", True) for number in (4, 5, 6)),
        ("triggers.csv", 7, "unknown_speaker", True),
        ("triggers.csv", 7, "never_sent", False),
        ("triggers.csv", 9, "idle_trigger", False),
        ("triggers.csv", 10, "never_holds", True),
        ("rules.csv", 3, "typo", True),
        ("channels.csv", 2, "unknown_channel", True),
    }
    assert doubtful_triggers(project)[3] == "nobody has a row for ManDown. Did you mean ManDwn?"
    assert doubtful_channels(project) == {2: "no rule has the Channel radio. Did you mean raido?"}
    assert set(coverage(project)) == {"Reload", "ManDown", "ManDwn", "Story", "Effort.Jump", "Cheer", "Hint"}


def test_a_row_may_be_for_someone_whom_only_the_event_names(tmp_path):
    rows = [row(name, "Goal", 0, Addressee=name) for name in ("Silva", "Caler")]
    project = with_tables(tmp_path, {"Caller": rows}, "goal,,Caller,Goal,id")
    assert [it.row for it in check(project) if it.kind == "unknown_addressee"] == [3]


def test_an_edit_to_one_trigger_leaves_the_rest_of_the_rehearsal_as_it_was(tmp_path):
    def others(root):
        moments = rehearse(load_project(root), 3)
        return [(t, event) for t, events in moments for event in events if "grenade_thrown" not in repr(event)]

    table = shutil.copytree(SQUAD, tmp_path / "squad") / "rules/triggers.csv"
    table.write_text(table.read_text().replace("id,Grenade.Throw,,,30-60 s", "any ally,Spot,,,5 s"))
    assert others(tmp_path / "squad") == others(SQUAD)


def test_check_finds_triggers_that_can_never_have_a_speaker(tmp_path):
    triggers = "save,,id,Line\nbanter,,anyone,Line\nnoise,,same speaker,Line\nhit,event.weapon = bow,target,Line"
    triggers += "\ndraw.leader,,same speaker,Line"
    project = with_tables(tmp_path, {"Caller": [row("line", "Line")]}, triggers)
    (tmp_path / "a.jsonl").write_text(as_feed([at(0, "hit", id="a", target="b", roll="hit", weapon="axe")]))
    assert doubtful_triggers(project) == {
        2: "save is one of the feed's own events, and has no id",
        3: "there is no banter while field_banter_interval is 0",
        4: "its Speaker is same speaker, and no row above it is on noise",
    }


def test_pace_follows_a_game_that_has_nothing_on_the_partys_channel(tmp_path):
    triggers = "hit,event.weapon = bow,target,Note,,,5 s\nhit.hurt,,,Hurt"
    with_tables(tmp_path, {"Nicky": [row("left", "Note")]}, triggers, "XenoCore.Voice,50,,notes")
    report = json.loads(invoke("--project", tmp_path, "pace", "--runs", 1, "--json").stdout)
    assert (report["talking"]["all"], report["lines_per_minute"]) == pytest.approx((0.2, 12), rel=0.1)
    (finding,) = report["findings"]
    assert finding["steps"] == ["It is always said, so it needs more wordings (Nicky.csv, beside row 2)."]
