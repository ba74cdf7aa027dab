"""No edit to a take is lost without a question, and the studio plays no other take than the one that it names."""

import io
import json
import shutil
from dataclasses import replace

import pytest
import soundfile
from playwright.sync_api import expect

import browsing
import reviewing
from recordings import WORDS, phrase, save
from reviewing import CHOSEN, command, drop, find, keys_in, press, rename_row, studio_of, visemes
from xeno_voice import load_project

browser, page, game = browsing.browser, browsing.page, reviewing.game


def change_two(page):
    """Returns the visemes as they then are."""
    page.click("[data-cue='1']")
    press(page, "t ArrowRight c")
    expect(page.locator(".cue.selected")).to_have_attribute("data-viseme", "CH")
    return visemes(page)


def saved_visemes(page, game, stem="fire_1"):
    press(page, "Control+s")
    expect(page.locator("#edit-note")).to_contain_text("Saved")
    return [name for _, name in keys_in(game, stem).visemes]


def assert_plays(page, take):
    expect(page.locator("#take-file")).to_contain_text(take.name)
    expect(page.locator("#take-figures")).to_contain_text(f"{soundfile.info(take).duration:.2f} s")
    page.focus("#take-list")
    press(page, "Space")
    page.wait_for_function("() => window['take-audio'].played.length")
    played = page.request.get(page.evaluate("window['take-audio'].currentSrc")).body()
    assert soundfile.read(io.BytesIO(played))[0] == pytest.approx(soundfile.read(take)[0], abs=1e-4)


def test_the_named_take_plays_after_an_undone_drop_a_removal_and_a_first_bake(page, game, tmp_path):
    takes, recordings = game / "lines/Kael", game / "recordings/Kael"
    with studio_of(game, page, "fire"):
        drop(page, "Fire!", save(tmp_path / "a.wav", phrase("bababa")))
        expect(page.locator(CHOSEN)).to_contain_text("fire_2")
        assert_plays(page, takes / "fire_2.wav")
        page.get_by_label("Take back a.wav").click()
        assert_plays(page, takes / "fire_1.wav")

        for path in (*takes.glob("fire_1*"), recordings / "fire_1.wav"):
            path.unlink()
        expect(page.locator("#take-file")).to_have_text("no take")
        press(page, "Space")
        expect(page.locator("#take-plot svg, #take-audio[src]")).to_have_count(0)

        save(recordings / "fire_7.wav", phrase("map"))
        command(game, "bake")
        assert_plays(page, takes / "fire_7.wav")


def test_keying_again_asks_before_it_replaces_edits_and_can_be_undone(page, game):
    with studio_of(game, page, "fire"):
        baked, mine = visemes(page), change_two(page)
        with page.expect_event("dialog") as asked:
            page.once("dialog", lambda dialog: dialog.dismiss())
            press(page, "F2 Enter")
        assert "corrected by hand" in asked.value.message
        assert visemes(page) == mine
        page.once("dialog", lambda dialog: dialog.accept())
        page.click("#edit-key")
        expect(page.locator("#edit-note")).to_have_text("Saved, and keyed to those words.")
        assert visemes(page) == baked
        press(page, "Control+z")
        assert saved_visemes(page, game) == mine


def test_typed_words_stay_with_their_take_and_are_saved(page, game):
    save(game / "recordings/Kael/slip_2.wav", phrase("map"))
    command(game, "bake")
    with studio_of(game, page, "slip_1"):
        page.fill("#edit-words", WORDS["sword"])
        find(page, "slip_2")
        expect(page.locator("#edit-words")).to_have_value("Don’t go!")
        page.fill("#edit-words", "Absolutely nothing like it, whatever you may say")
        press(page, "Control+s")
        expect(page.locator("#edit-note")).to_contain_text("The sound does not match the words")

        find(page, "slip_1")
        expect(page.locator("#edit-words")).to_have_value(WORDS["sword"])
        page.focus("#edit-words")
        press(page, "Control+s")
        expect(page.locator("#edit-note")).to_have_text("Saved, and keyed to those words.")
        expect(page.locator("#unsaved")).to_have_count(0)
    assert keys_in(game, "slip_1").notes["made"]["fixes"] == {"words": WORDS["sword"]}


def test_new_words_are_saved_without_the_loss_of_visemes_or_of_curves_drawn_by_hand(page, game):
    path = game / "lines/Kael/fire_1.keys.json"
    document = json.loads(path.read_text())
    document["curves"] = {"ou": [[0.0, 0.5], [document["duration"], 0.5]]}
    path.write_text(json.dumps(document))
    drawn = keys_in(game).curves
    with studio_of(game, page, "fire"):
        page.fill("#edit-words", "Fire at will!")
        assert saved_visemes(page, game) == visemes(page)
        assert (keys_in(game).override, keys_in(game).curves) == (True, drawn)
        mine = change_two(page)
        page.fill("#edit-words", "Fire now!")
        assert saved_visemes(page, game) == mine
    assert keys_in(game).notes["made"]["fixes"] == {"words": "Fire now!"}


def test_a_new_subtitle_or_a_new_cut_of_a_corrected_take_is_nobodys_correction(page, game):
    table = game / "lines/Kael.csv"
    with studio_of(game, page, "fire"):
        table.write_bytes(table.read_bytes().replace(b"Fire!", b"Fire now!"))
        expect(page.locator("#edit-words")).to_have_value("Fire now!")
        assert change_two(page) == saved_visemes(page, game)
        press(page, "k")
        expect(page.locator("#unsaved")).to_be_visible()
        (game / "rules/config.toml").write_text("lead_margin = 0.15")
        command(game, "bake")
        expect(page.locator("#take-figures")).to_contain_text(f"{keys_in(game).duration:.2f} s")
        assert "kk" in saved_visemes(page, game)
    assert keys_in(game).notes["made"].get("fixes", {}) == {}


def test_one_tab_does_not_write_over_the_edits_of_another(browser, game):
    with browser.new_context() as context, studio_of(game, first := context.new_page(), "fire"):
        change_two(first)
        (second := context.new_page()).goto(first.url)
        find(second, "fire")
        second.click("[data-viseme=CH] .slot")
        press(second, "k")
        expect(second.locator("[data-viseme=kk]")).to_have_count(1)
        press(first, "r")
        expect(first.locator(CHOSEN)).to_contain_text("rejected")
        second.reload()
        expect(second.locator("[data-viseme=kk]")).to_have_count(1)
        press(first, "s")
        expect(first.locator("[data-viseme=SS]")).to_have_count(1)
        second.reload()
        expect(second.locator("#unsaved")).to_have_text("Unsaved: 2 takes")


def test_keys_stay_with_their_take_while_a_drop_arrives_or_its_last_edit_is_undone(page, game, tmp_path):
    with studio_of(game, page, "slip"):
        change_two(page)
        find(page, "fire")
        page.route("**/api/recording?*", lambda _: None)
        drop(page, "Fire!", save(tmp_path / "a.wav", phrase("bababa")))
        page.fill("#edit-words", "Fire")
        page.unroute_all()
        expect(page.get_by_label("Take back a.wav")).to_be_visible()
        page.keyboard.type(" for ever")
        expect(page.locator("#edit-words")).to_have_value("Fire for ever")

        press(page, "Escape")
        change_two(page)
        page.fill("#search", "")
        page.select_option("#by-kind", "Unsaved edits")
        page.click(".row:has-text('fire_1')")
        press(page, "Control+z " * 4)
        expect(page.locator("#unsaved")).to_have_text("Unsaved: 1 take")
        expect(page.locator(CHOSEN)).to_contain_text("fire_1")


def test_a_recording_that_is_not_yet_baked_is_not_shown_as_the_takes_own(page, game):
    save(game / "recordings/Kael/fire_1.wav", phrase("sword"))
    with studio_of(game, page, "fire"):
        expect(page.locator("#take-plot")).not_to_contain_text("Recording")
        expect(page.locator("[data-trim]")).to_have_count(0)


def test_edits_do_not_reach_another_project_at_the_same_address(page, game, tmp_path):
    other = shutil.copytree(game, tmp_path / "other")
    with browsing.serving(game) as address:
        page.goto(address)
        change_two(page)
        page.route("**/api/revision*", lambda _: None)
    with browsing.serving(other, port=int(address.rpartition(":")[2])):
        press(page, "Control+s")
        expect(page.locator("#edit-note")).to_contain_text("another project")
        page.unroute_all()
        expect(page.locator("#status")).to_contain_text("another project")
        page.reload()
        find(page, "slip")
        expect(page.locator("#unsaved")).to_have_count(0)
    assert keys_in(other, "slip_1") == keys_in(game, "slip_1")


def test_edits_follow_their_take_through_a_rename_and_bakes_and_outlast_a_reload(page, game):
    config, start = game / "rules/config.toml", keys_in(game).trim_start + keys_in(game).visemes[1][0]
    with studio_of(game, page, "Fire!"):
        mine = change_two(page)
        rename_row(game, "fire", "burn")
        expect(page.locator("#take-file")).to_contain_text("burn_1.wav")
        config.write_text('take_format = "ogg"\nlead_margin = 0.15')
        command(game, "bake")
        expect(page.locator("#take-file")).to_contain_text("burn_1.ogg")
        page.reload()
        expect(page.locator(CHOSEN)).to_contain_text("unsaved")
        expect(page.locator("[data-viseme=TH]")).to_have_count(1)

        page.route("**/api/revision*", lambda _: None)  # so that the save meets this bake unawares
        config.write_text(config.read_text() + "\ntarget_loudness = -20")
        command(game, "bake")
        assert saved_visemes(page, game, "burn_1") == mine
    keys = keys_in(game, "burn_1")
    assert keys.trim_start + keys.visemes[1][0] == pytest.approx(start, abs=1e-4)
    assert keys.notes["report"]["loudness"] == pytest.approx(-20, abs=0.5)


def test_an_edit_that_is_still_on_its_way_reaches_its_own_take(page, game):
    with studio_of(game, page):
        page.click("[data-cue='1']")
        page.route("**/api/edit?*", lambda _: None)
        press(page, "c Control+s ArrowDown")
        expect(page.locator("#take-file")).not_to_contain_text("slip_1")
        expect(page.locator("#take-plot svg")).to_be_visible()
        page.unroute_all()
        expect(page.locator(".row.corrected")).to_contain_text("slip_1")
        assert "CH" not in visemes(page)
    assert keys_in(game, "slip_1").visemes[1][1] == "CH"


def test_unsaved_edits_are_counted_found_and_kept_when_their_take_is_recorded_again(page, game):
    recording = game / "recordings/Kael/fire_1.wav"
    first = recording.read_bytes()
    with studio_of(game, page, "slip"):
        change_two(page)
        find(page, "fire")
        mine = change_two(page)
        expect(page.locator("#unsaved")).to_have_text("Unsaved: 2 takes")
        save(recording, phrase("bababa"))
        command(game, "bake")
        expect(page.locator("#edit-note")).to_contain_text("new recording")
        expect(page.locator("[data-viseme=PP]").first).to_be_attached()  # the note comes before the new take
        assert "TH" not in visemes(page)
        page.click("#unsaved")
        expect(page.locator("#unsaved-list li", has_text="fire_1")).to_contain_text("recorded again")
        page.click("#unsaved-list >> text=slip_1")
        expect(page.locator("#take-file")).to_contain_text("slip_1")

        recording.write_bytes(first)
        command(game, "bake")
        page.select_option("#by-kind", "Unsaved edits")
        expect(page.locator(".row")).to_have_count(2)
        page.click(".row:has-text('fire_1')")
        expect(page.locator("[data-viseme=TH]")).to_have_count(1)
        assert saved_visemes(page, game) == mine


def test_a_drop_that_has_been_edited_is_taken_back_only_after_a_question(page, game, tmp_path):
    with studio_of(game, page, "fire"):
        drop(page, "Fire!", save(tmp_path / "a.wav", phrase("bababa")))
        expect(page.locator(CHOSEN)).to_contain_text("fire_2")
        change_two(page)
        (game / "rules/config.toml").write_text('take_format = "ogg"')
        command(game, "bake")
        for answer, takes in (("dismiss", 2), ("accept", 1)):
            page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
            page.get_by_label("Take back a.wav").click()
            expect(page.locator(".row")).to_have_count(takes)
            expect(page.locator("#unsaved")).to_have_count(takes - 1)
    assert [path.name for path in game.glob("*/Kael/fire_2*")] == []


def test_the_sample_says_why_it_cannot_be_saved(page, game, monkeypatch):
    monkeypatch.setattr(browsing, "load_project", lambda root: replace(load_project(root), read_only=True))
    before = keys_in(game)
    with studio_of(game, page, "fire"):
        expect(page.locator("#edit-note")).to_contain_text("The sample cannot be changed")
        change_two(page)
        press(page, "Control+s")
        expect(page.locator("#edit-note.error")).to_contain_text("Not saved. The sample cannot be changed")
    assert keys_in(game) == before
