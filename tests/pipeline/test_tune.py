import json
from threading import Event

import pytest

from projects import as_feed, ask, at, party, row, run, write_project
from xeno_pipeline.pace.bench import Cancelled
from xeno_pipeline.pace.tuning import propose
from xeno_pipeline.pace.wishes import parse_wishes, read_wishes
from xeno_voice import InputError, VoiceError, load_project

RULES = "XenoCore.Voice,50,1,1,false,0,0,false\nArt,60\nCritical,30,,,,5\nBattleStart,55\nMiss,15"


@pytest.fixture
def game(tmp_path):
    """Each 10 s of a 200 s fight, Mira has a Critical line. Kael calls Slash, which cuts his battle cry at the start,
    and a Wild Down comes in the middle of every other Slash. All lines take 2 s."""
    cast = {
        "Kael": [row("slash", "Art", 1, 2, Art="Slash"), row("go", "BattleStart", 1, 2)],
        "Mira": [row("wild", "Art", 1, 2, Art="Wild Down"), row("crit", "Critical", 1, 2)],
    }
    write_project(tmp_path, cast, RULES, "gap_seconds = 0\nfield_banter_interval = 0")
    feed = [party("Kael", "Mira"), at(0, "engaged", id="wolf"), ask(0, "Kael", "BattleStart")]
    for t in range(0, 200, 10):
        feed += [ask(t + 1, "Kael", "Art", art="Slash")]
        feed += [ask(t + 2, "Mira", "Art", art="WildDown")] * (t % 20 == 0)
        feed += [ask(t + 7, "Mira", "Critical"), ask(t + 9.5, "Kael", "Miss")]
    (tmp_path / "feed.jsonl").write_text(as_feed([*feed, at(200, "ping")]))
    return tmp_path


def tuned(game, *wishes, locks=(), **options):
    project = load_project(game)
    asked = parse_wishes(project, wishes, locks)
    sources = [str(game / "feed.jsonl")]
    return propose(project, sources, asked.wishes, locks=asked.locks, seeds=range(1, 3), jobs=1, **options)


def edits(proposal):
    return [(str(edit.rule), edit.column, edit.after) for edit in proposal.edits]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("battle talk <= 30%", {"measure": "talk", "place": "battle", "at_most": True, "limit": 0.3}),
        ("Talk in the field under 0,15", {"place": "field", "strict": True, "limit": 0.15}),
        ("wild down calls heard at least 90 %", {"art": "Wild Down", "at_most": False, "limit": 0.9}),
        ("art calls heard≥50%", {"category": "Art"}),
        ("Mira WildDown heard > 50%", {"member": "Mira", "art": "Wild Down"}),
        ("battle start lines cut no more than 10%", {"measure": "cut", "category": "BattleStart", "strict": False}),
        ("repeat >= 2 min", {"measure": "repeat", "limit": 120, "at_most": False}),
        ("median repeat over 300s", {"measure": "median repeat", "limit": 300}),
        ("kael's share <= 30%", {"measure": "share", "member": "Kael"}),
        ("lines per minute <= 8", {"measure": "rate", "limit": 8}),
        ("battle talk 25–45%", {"at_most": False, "limit": 0.25}),
        ("battle talk between 25% and 45%", {"at_most": False, "limit": 0.25}),
    ],
)
def test_a_wish_is_read_as_it_is_typed(game, text, meaning):
    wish = parse_wishes(load_project(game), [text]).wishes[0]
    assert {name: getattr(wish, name) for name in meaning} == meaning


@pytest.mark.parametrize(
    ("text", "help"),
    [("WildDwon heard >= 9%", "Wild Down"), ("talk <= 30", "80%"), ("less talk", "<="), ("fun >= 1", "figures are")],
)
def test_a_bad_wish_is_named_with_its_row(game, text, help):
    (game / "rules/wishes.csv").write_text(f"Wish\ntalk <= 1\n{text}\n")
    with pytest.raises(InputError, match=f"row 3.*{help}"):
        read_wishes(load_project(game))


def test_the_planted_answer_is_found_and_nothing_else_is_changed(game):
    proposal = tuned(game, "repeat >= 40s", "WildDown heard >= 90%", locks=["Chance", "AI Chance"])
    assert edits(proposal) == [("Critical", "Speaker Cooldown", "40"), ("Art (Wild Down)", "Wait", "1")]
    assert [(it.before.value, it.after.value) for it in proposal.outcomes] == [(10, 40), (0, 1)]
    assert not set(proposal.seeds) & set(proposal.searched)


def test_a_priority_changes_only_if_allowed(game):
    held = tuned(game, "BattleStart cut <= 10%", locks=["Art"])
    assert (edits(held), held.is_met) == ([], False)
    assert "nearest is 100%" in held.obstacles[0].text
    assert edits(tuned(game, "BattleStart cut <= 10%", locks=["Art"], priorities=True)) == [
        ("BattleStart", "Priority", "60")
    ]


def test_a_locked_cell_is_worked_round(game):
    assert edits(tuned(game, "repeat >= 40s", locks=["critical: speaker cooldown"])) == [
        ("Critical", "Category Cooldown", "40")
    ]
    with pytest.raises(VoiceError, match="Critical: Chance"):
        tuned(game, "repeat >= 40s", locks=["Critcal: Chance"])


def test_an_impossible_pair_is_named_and_the_third_wish_is_not_blamed(game):
    pair = {"Critical heard >= 90%", "repeat >= 40s"}
    (obstacle,) = tuned(game, *sorted(pair), "talk <= 90%").obstacles
    assert {obstacle.wish.text, *(wish.text for wish in obstacle.against)} == pair
    assert "conflicts with" in obstacle.text


def test_what_only_writing_can_mend_names_the_lines(game):
    (missing,) = tuned(game, "Miss heard >= 50%").obstacles
    assert missing.write == ["a row for Miss in Kael.csv: Kael is asked 40 times when no row fits"]
    (repeats,) = tuned(game, "repeat >= 30s", locks=["Critical"]).obstacles
    assert repeats.write == ["about 2 more for Mira's Critical (Mira.csv, beside row 3): crit is back in 10 s"]
    assert "never happens" in tuned(game, "Downed heard >= 50%").obstacles[0].text


def test_a_line_that_is_cut_and_said_again_is_one_call_heard(game):
    (game / "rules/rules.csv").write_text("Category,Priority,Wait\nArt,60\nBattleStart,55,5\n")
    assert tuned(game, "BattleStart heard >= 100%").outcomes[0].before.value == 1


def test_a_search_reports_progress_and_can_be_cancelled(game):
    cancel, stages = Event(), []

    def watch(stage, done, total):
        stages.append(stage)
        if stage == "Searching":
            cancel.set()

    with pytest.raises(Cancelled):
        tuned(game, "repeat >= 40s", watch=watch, cancel=cancel)
    assert stages == ["Playing", "Playing", "Searching"]


def test_pace_holds_the_wishes_that_tune_saves(game):
    (game / "rules/wishes.csv").write_text("Wish,Lock\nrepeat >= 40s,Chance\nWildDown heard >= 90%,AI Chance\n")
    common, rules = ("feed.jsonl", "--runs", 2), game / "rules/rules.csv"
    before, unmet = rules.read_text(), run("pace", *common, cwd=game)
    assert (unmet.returncode, unmet.stdout.count("NOT MET")) == (1, 2)
    (game / "mine.csv").write_text("mine")
    assert run("tune", *common, "-o", "mine.csv", cwd=game).returncode == 2
    assert "5 -> 40" in run("tune", *common, "-o", "copy.csv", cwd=game).stdout
    assert (rules.read_text(), (game / "mine.csv").read_text()) == (before, "mine")
    assert json.loads(run("tune", *common, "--save", "--json", cwd=game).stdout)["met"]
    assert rules.read_text() == (game / "copy.csv").read_text() != before
    assert run("pace", *common, "--seed", 50, cwd=game).returncode == 0


def test_advice_reaches_the_figure_that_it_gives(game):
    """Only the leader talks, so AI Chance, the obvious cell, would change nothing."""
    feed = [party("Kael"), at(0, "engaged", id="wolf"), *(ask(t, "Kael", "Art", art="Slash") for t in range(0, 99, 3))]
    (game / "feed.jsonl").write_text(as_feed(feed))

    def pace():
        return json.loads(run("pace", "feed.jsonl", "--runs", 3, "--json", cwd=game).stdout)

    (finding,) = pace()["findings"]
    columns, values = (",".join(change[key] for change in finding["changes"]) for key in ("column", "value"))
    (game / "rules/rules.csv").write_text(f"Category,{columns}\nArt,{values}\n")
    assert pace()["talking"]["battle"] == finding["reaches"] <= 0.5
    assert columns == "Chance"


def test_a_wish_may_be_for_some_scenarios_only(tmp_path):
    write_project(tmp_path, {"Kael": [row("a", "Art")]})
    (tmp_path / "rules/wishes.csv").write_text('Wish,Scenario\ntalk <= 50%,\ntalk <= 9%,"Travel, boss"\n')
    played = [["travel"], ["boss", "my/travel.toml"], ["travel", "day1.jsonl"], []]
    assert [len(read_wishes(load_project(tmp_path), sources).wishes) for sources in played] == [2, 2, 1, 2]
