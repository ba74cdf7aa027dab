"""A game with triggers and channels of its own, in the Fight and Pacing views."""

import shutil

import pytest
from playwright.sync_api import expect

import browsing
from projects import ROOT, as_feed, at, party, row, write_project
from xeno_cli.studio.tables import Tables
from xeno_voice import VoiceError, load_project

browser, page = browsing.browser, browsing.page


@pytest.fixture
def squad(tmp_path):
    return shutil.copytree(ROOT / "examples/squad", tmp_path / "squad")


def cell(page, label):
    return page.get_by_label(label, exact=True)


def open_pacing(page, address):
    page.goto(f"{address}/#pacing")
    page.fill("#pace-runs", "1")
    page.press("#pace-runs", "Tab")


def test_a_squad_is_rehearsed_with_a_lane_for_each_man_and_the_reason_for_each_choice(page, squad):
    with browsing.serving(squad) as address:
        page.goto(f"{address}/#fight")
        expect(page.locator("#fight-source")).to_have_value("rehearsal")
        riflemen = [f"Rifleman {number}" for number in range(1, 6)]
        expect(page.locator("#lane-names p")).to_have_text(["Sergeant", *riflemen, "Radio"])
        page.fill("#fight-search", "ManDown")
        expect(page.locator("#fight-log tbody tr").first).to_contain_text("trigger in row 8; could have spoken: ")
        page.select_option("#fight-source", "feeds/bridge.jsonl")
        page.fill("#fight-search", "Reload")
        expect(page.locator("#fight-log tbody tr").first).to_contain_text("trigger in row 2")
        expect(page.locator("#fight-skipped li")).to_have_count(0)


def test_all_three_tables_are_tried_checked_and_saved_together(page, squad):
    before = {path.name: path.read_text() for path in (squad / "rules").glob("*.csv")}
    doubts, note = page.locator("#rules-doubts"), page.locator("#rules-note")
    with browsing.serving(squad) as address:
        open_pacing(page, address)
        expect(page.locator("#pace-figures dt")).to_have_text(
            ["Talking", "Lines a minute", "Channel commands", "Channel radio"]
        )
        cell(page, "Spot Channel").fill("prty")
        expect(doubts).to_contain_text("prty")
        cell(page, "Spot Channel").fill("radio")
        page.click("#table-channels")
        cell(page, "commands Ties").fill("last")
        expect(note).to_contain_text("channels.csv, row 3, Ties: 'last' should be first or newest")
        expect(cell(page, "commands Ties")).to_have_attribute("aria-invalid", "true")
        page.click("#table-triggers")
        expect(page.locator("#rules [aria-invalid]")).to_have_count(0)
        cell(page, "objective_done (Radio, Radio.Done) Delay").fill("2")
        page.click("#rules-save")
        expect(note).to_contain_text("Not saved. channels.csv, row 3, Ties")
        assert {name: (squad / "rules" / name).read_text() for name in before} == before

        page.click("#table-channels")
        cell(page, "commands Ties").fill("first")
        page.fill("#tune-wishes", "talk <= 5%")
        page.click("#tune-start")
        expect(page.locator("#tune-note")).to_contain_text("your edits to the channels and the triggers first")
        # Meanwhile a colleague puts a row above the edited one.
        theirs = before["triggers.csv"].replace("objective_given", "cheered,,id,Spot,,,\nobjective_given")
        (squad / "rules/triggers.csv").write_text(theirs)
        page.reload()
        expect(page.locator("#unsaved")).to_have_text("Unsaved: 3 cells")
        page.click("#rules-save")
        expect(note).to_have_text("Saved rules.csv, triggers.csv and channels.csv.")
    assert (squad / "rules/triggers.csv").read_text() == theirs.replace("Radio.Done,,1", "Radio.Done,,2")
    assert (squad / "rules/channels.csv").read_text() == before["channels.csv"].replace("newest", "first")
    assert load_project(squad).rules.find("Spot").channel == "radio"


def test_an_edit_stays_with_its_row_when_twins_change_places(page, squad):
    header, one, other = "On,Speaker,Category,To,Delay\n", "downed,Radio,Radio,id,1\n", "downed,Radio,Radio,leader,9\n"
    (table := squad / "rules/triggers.csv").write_text(header + one + other)
    with browsing.serving(squad) as address:
        open_pacing(page, address)
        page.click("#table-triggers")
        cell(page, "downed (Radio, Radio) Delay").first.fill("2")
        table.write_text(header + other + one)
        page.click("#rules-save")
        expect(page.locator("#rules-note")).to_have_text("Saved triggers.csv.")
    assert table.read_text() == header + other + one.replace("1", "2")


def test_a_first_trigger_is_heard_before_it_is_saved_and_makes_the_file(page, tmp_path):
    game = write_project(tmp_path, {"Kael": [row("hop", "Effort.Jump"), row("reload", "Reload")]})
    events = [party("Kael"), at(1, "jump", id="Kael"), at(5, "reloading", id="Kael"), at(9, "ping")]
    (game / "f.jsonl").write_text(as_feed(events))
    said = page.locator("#fight-log tr.said td:nth-child(6)")
    with browsing.serving(game) as address:
        open_pacing(page, address)
        page.select_option("#pace-source", "f.jsonl")
        expect(page.locator("#pace-skipped li")).to_have_count(1)
        page.click("#table-triggers")
        page.click("#built-in summary")
        page.get_by_label("Turn off jump.party").evaluate("button => [button.click(), button.click()]")
        expect(page.locator("#built-in .replaced")).to_contain_text("Turned off by row 2")
        page.click("#rules-add")
        page.keyboard.insert_text("reloading")
        cell(page, "reloading Category").fill("Reload")
        cell(page, "reloading (Reload) Speaker").fill("id")
        expect(page.locator("#pace-skipped li")).to_have_count(0)
        page.select_option("#pace-source", "rehearsal")
        expect(page.locator("#pace-charts")).to_contain_text("Reload")
        page.click("nav >> text=Fight")
        page.select_option("#fight-source", "f.jsonl")
        expect(said).to_have_text(["reload"])
        assert not (game / "rules/triggers.csv").exists()
        page.keyboard.press("Control+s")
        expect(page.locator("#fight-note")).to_have_text("Saved triggers.csv.")
    assert (game / "rules/triggers.csv").read_text("utf-8-sig").splitlines() == [
        "On,Condition,Speaker,Category,To,Delay,Every",
        "jump.party,,,Effort.Jump,,,",
        "reloading,,id,Reload,,,",
    ]
    assert not (game / "rules/channels.csv").exists()


def test_a_new_table_keeps_text_as_text_and_never_replaces_one_that_has_just_been_made(tmp_path):
    game = write_project(tmp_path, {})
    late = Tables(load_project(game))
    Tables(load_project(game)).save({"channels": [(2, "Channel", "=radio")]})
    saved = (game / "rules/channels.csv").read_bytes()
    assert b"\r\n'=radio," in saved
    assert list(load_project(game).channels.rows) == ["=radio"]
    with pytest.raises(VoiceError, match=r"channels\.csv.*Your edits to rules\.csv were saved"):
        late.save({"rules": [(2, "Wait", "1")], "channels": [(2, "Channel", "party")]})
    assert (game / "rules/channels.csv").read_bytes() == saved
