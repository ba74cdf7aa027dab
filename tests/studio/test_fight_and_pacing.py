"""The Fight and Pacing views, in a real Chromium. The tests share one project, studio and tab, which each resets."""

import io

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

import browsing
from projects import as_feed, ask, at, party, row, write_project
from xeno_voice import load_project

browser = browsing.browser
HEADER = "Category,Priority,Chance,AI Chance,Speaker Cooldown\n"
RULES = HEADER + "XenoCore.Voice,1,1,1,0\nArt,60,,,\nMiss,5,,,\n"
FEED = [
    party("Kael", "Mira"),
    ask(0, "Kael", "Art", art="WildDown"),
    ask(0.5, "Kael", "Art", art="BackSlash"),
    ask(0.6, "Mira", "Miss", to="Kael"),
    ask(2, "Mira", "Miss"),
    at(4, "ping"),
]
# A Miss takes the air just before each art call, and only a higher priority or fewer Misses lets those be heard.
CROWDED = [party("Kael", "Mira")]
CROWDED += [event for t in range(0, 24, 4) for event in (ask(t, "Mira", "Miss"), ask(t + 0.5, "Kael", "Art"))]
LOUD_MISS = RULES.replace("Miss,5", "Miss,70")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    rows = [row("art", "Art"), row("miss", "Miss")]
    root = write_project(tmp_path_factory.mktemp("views"), {"Kael": rows, "Mira": rows})
    (root / "combat/scenarios").mkdir(parents=True)
    for name in ("demo", "travel"):  # which the views open with
        (root / f"combat/scenarios/{name}.toml").write_text("duration = 1")
    feeds = {"f": as_feed(FEED), "crowded": as_feed(CROWDED), "empty": "", "torn": as_feed(FEED) + "{torn\n" * 8}
    late = [event | {"t": event["t"] + 1000} for event in (party("Kael"), ask(59.96, "Kael", "Miss"))]
    feeds |= {"late": as_feed(late), "unwritten": as_feed([party("Kael"), ask(1, "Kael", "Evade")])}
    for name, text in feeds.items():
        (root / f"{name}.jsonl").write_text(text)
    return root


@pytest.fixture(scope="module")
def tab(browser, game):
    with browsing.serving(game) as address:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        yield page, address
        page.close()


@pytest.fixture
def view(tab, game):
    (page, address), trouble = tab, []

    def note(error):
        trouble.append(error)

    def open_view(name, source="f.jsonl", rules=RULES):
        save(game, rules)
        save(game, "", "config.toml")
        save(game, "Wish\n", "wishes.csv")
        page.goto(f"{address}/#{name}")
        expect(page.locator("#pace-source" if name == "pacing" else "#fight-source")).not_to_have_value("")
        if name == "pacing":
            enter(page, "#pace-runs", "1")
        page.select_option("#pace-source" if name == "pacing" else "#fight-source", source)
        expect(page.locator(f"#view-{name}")).to_have_attribute("aria-busy", "false")
        return page

    page.on("pageerror", note)
    yield open_view
    page.goto(f"{address}/api/revision")  # away from the page, which would put its place back
    page.evaluate("sessionStorage.clear()")
    page.remove_listener("pageerror", note)
    assert not trouble


def save(game, text, name="rules.csv"):
    if not (path := game / "rules" / name).exists() or path.read_text() != text:
        path.write_text(text)


def on_disk(game):
    return (game / "rules/rules.csv").read_text()


def enter(page, field, text):
    page.fill(field, text)
    page.press(field, "Tab")


def cell(page, label):
    return page.get_by_label(label, exact=True)


def heard(page):
    return browsing.figure(page, "Art calls heard")


def test_a_decision_names_its_art_and_addressee_and_can_be_searched_for(view):
    page = view("fight")
    found = page.locator("#fight-log tbody tr")
    page.fill("#fight-search", "DROPPED")
    expect(found.locator("td:nth-child(4)")).to_have_text(["Art BackSlash", "Miss to Kael"])
    page.select_option("#log-speaker", "Mira")
    expect(found.locator("td")).to_contain_text(["0:00.6", "0.6", "Mira", "Miss to Kael", "dropped: priority"])
    page.select_option("#log-speaker", "")
    page.fill("#fight-search", "kael backslash")
    expect(found).to_have_count(1)
    found.get_by_role("button").click()
    expect(page.locator("#fight-time")).to_contain_text("0:00.5 /")
    enter(page, "#fight-seed", "1.5")
    expect(page.locator("#fight-note")).to_have_text("Seed must be a whole number")
    expect(page.locator("#fight-play")).to_be_disabled()


def test_a_fight_follows_the_disk_and_keeps_its_place(view, game):
    page = view("fight")
    page.fill("#fight-scrub", "0.5")
    expect(page.locator("#fight-subtitles")).to_have_text("Kael: art")
    save(game, RULES.replace("60,,", "60,0,0"))
    expect(page.locator("#fight-log tr", has_text="Art WildDown")).to_contain_text("dropped")
    expect(page.locator("#fight-time")).to_contain_text("0:00.5 /")
    expect(page.locator("#fight-subtitles")).to_be_empty()


def test_a_fight_keeps_its_place_through_pacing_and_a_reload_and_plays_unsaved_edits(view, game):
    page = view("fight")
    enter(page, "#fight-seed", "7")
    page.fill("#fight-scrub", "0.5")
    page.click("nav >> text=Pacing")
    cell(page, "Art Chance").fill("0")
    page.click("nav >> text=Fight")
    for _ in ("after Pacing", "after a reload"):
        expect(page.locator("#fight-log tr", has_text="Art WildDown")).to_contain_text("dropped: chance")
        expect(page.locator("#fight-time")).to_contain_text("0:00.5 /")
        assert [page.input_value(field) for field in ("#fight-source", "#fight-seed")] == ["f.jsonl", "7"]
        expect(page.locator("#fight-note")).to_contain_text("unsaved edits")
        page.reload()
    expect(page.locator("#unsaved")).to_have_text("Unsaved: 1 cell")
    assert on_disk(game) == RULES


def test_a_row_is_found_by_its_name_with_the_feeds_own_time(view):
    page = view("fight", "late.jsonl")
    page.fill("#fight-search", "miss")
    expect(page.locator("#fight-log td")).to_contain_text(["1:00.0", "1059.96", "Kael", "Miss", "said", "miss"])
    page.click("#fight-log tbody tr")
    expect(page.locator("#fight-feed-time")).to_have_text("t = 1059.96")


def test_a_speaker_is_muted_or_soloed_in_the_sound_and_still_takes_their_turn(view):
    page = view("fight")
    expect(page.locator("#timeline text", has_text="miss")).to_have_count(1)

    def heard_after(label):
        with page.expect_response("**/api/fight?*") as answer:
            page.get_by_label(label).click()
        expect(page.locator("#fight-audio")).to_have_attribute("src", f"/api/sound?name={answer.value.json()['sound']}")
        samples, rate = soundfile.read(io.BytesIO(page.request.get(page.evaluate("window['fight-audio'].src")).body()))
        expect(page.locator("#fight-log tr.said")).to_have_count(2)
        return [who for who, t in (("Kael", 0), ("Mira", 2)) if np.abs(samples[t * rate : (t + 1) * rate]).max() > 0.01]

    labels = ("Mute Kael", "Solo Kael", "Solo Kael", "Mute Kael")
    assert list(map(heard_after, labels)) == [["Mira"], ["Kael"], ["Mira"], ["Kael", "Mira"]]


def test_a_feeds_bad_lines_are_all_listed_and_it_can_be_mended(view, tmp_path):
    page, feed = view("fight"), tmp_path / "mine.jsonl"
    skipped, status = page.locator("#fight-skipped li"), page.locator("#fight-note")
    for text, bad, said in [
        ("{torn\n" * 7, 7, "(opened): holds no events; line 1"),
        ("", 0, "holds no events"),
    ]:
        feed.write_text(text)
        page.set_input_files("#fight-upload", feed)
        expect(skipped).to_have_count(bad)
        expect(status).to_contain_text(said)
        expect(page.locator("#timeline rect, #fight-faces .member")).to_have_count(0)
        expect(page.locator("#fight-source")).to_have_value("mine.jsonl (opened)")
        expect(page.locator("#fight-upload")).to_have_value("")
    for bad in (8, 0):
        feed.write_text(as_feed(FEED) + "{torn\n" * bad)
        page.set_input_files("#fight-upload", feed)
        expect(skipped).to_have_count(bad)
        expect(page.locator("#fight-faces .member")).to_have_count(2)
    feed.write_text("changed again")
    with page.expect_response(lambda response: '"seed":2' in (response.request.post_data or "")) as answer:
        enter(page, "#fight-seed", "2")
    assert answer.value.ok
    expect(status).to_be_empty()


def test_pacing_names_skipped_lines_and_refuses_what_it_cannot_play(view):
    page = view("pacing", "torn.jsonl")
    expect(page.locator("#pace-skipped li")).to_have_count(8)
    page.select_option("#pace-source", "empty.jsonl")
    expect(page.locator("#pace-note")).to_have_text("empty.jsonl: holds no events")
    expect(page.locator("#pace-charts")).to_be_empty()
    page.select_option("#pace-source", "f.jsonl")
    for runs in ("500", "1.5"):
        expect(page.locator("#pace-note")).to_be_empty()
        enter(page, "#pace-runs", runs)
        expect(page.locator("#pace-note")).to_contain_text("Runs must be a whole number from 1 to 200")
        enter(page, "#pace-runs", "1")


def test_a_change_on_disk_is_neither_credited_to_a_cell_nor_blamed_on_one(view, game):
    page = view("pacing")
    talk = browsing.figure(page, "Talking")
    expect(talk).to_have_text("50%")
    save(game, "gap_seconds = 3", "config.toml")
    cell(page, "Miss Priority").fill("6")
    expect(page.locator("#pace-span")).to_contain_text("before your edits")
    assert "→" not in talk.text_content()
    expect(talk).to_have_text("25%")
    save(game, RULES.replace("60,,", "60,often,"))
    cell(page, "Miss Priority").fill("7")
    expect(page.locator("#status")).to_contain_text("rules.csv, row 3, Chance")
    expect(page.locator("#view-pacing")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#rules [aria-invalid]")).to_have_count(0)
    save(game, RULES.replace("60,,", "60,0,0"))
    expect(heard(page)).to_have_text("0%")
    expect(page.locator("#status")).to_be_empty()
    expect(cell(page, "Miss Priority")).to_have_value("7")


def test_a_save_merges_other_rows_and_stays_refused_for_the_same_cell(view, game):
    page = view("pacing")
    cell(page, "Art Chance").fill("0")
    save(game, theirs := RULES.replace("Art,", "Downed,100,,,\nArt,").replace("Miss,5", "Miss,9"))
    page.click("#rules-save")
    expect(page.locator("#rules-note")).to_have_text("Saved rules.csv.")
    assert on_disk(game) == theirs.replace("60,", "60,0")
    cell(page, "Art Chance").fill("1")
    expect(page.locator("#rules-note")).to_be_empty()

    save(game, theirs := theirs.replace("60,", "60,0.5"))
    page.click("#rules-save")
    expect(page.locator("#rules-clash")).to_contain_text("Art, Chance changed on disk to 0.5; yours is 1")
    expect(page.locator("#view-pacing")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#rules-note")).to_contain_text("Not saved")
    assert on_disk(game) == theirs
    page.click("#rules-mine")
    expect(page.locator("#rules-note")).to_be_empty()
    page.click("#rules-save")
    expect(page.locator("#rules-note")).to_have_text("Saved rules.csv.")
    assert on_disk(game) == theirs.replace("0.5", "1")

    cell(page, "Miss Priority").fill("2")
    cell(page, "Art Priority").fill("61")
    save(game, on_disk(game).replace("Miss,9,,,\n", ""))
    page.click("#rules-theirs")
    expect(cell(page, "Miss Priority")).to_have_count(0)
    for answer, value in (("dismiss", "61"), ("accept", "60")):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.click("#rules-discard")
        expect(cell(page, "Art Priority")).to_have_value(value)


def test_a_finding_scrolls_to_its_numbered_row_and_odd_names_are_pointed_out(view):
    filler = "".join(f"Miss.Kind{n},,,,\n" for n in range(30))
    page = view("pacing", "crowded.jsonl", LOUD_MISS.replace("Art,", filler + "Art,"))
    expect(cell(page, "Art Priority")).not_to_be_in_viewport()
    finding = page.locator(".findings > li", has_text="art calls are heard").filter(has_text="Tried")
    finding.get_by_role("button", name="Show row").click()
    expect(page.locator("#rules input:focus")).to_be_in_viewport()
    expect(page.locator("#rules tr:has(input:focus) th")).to_have_text("33")
    headings = page.locator("#rules thead")
    box = page.locator("#rules thead th").nth(4).bounding_box()
    box |= {"width": 200, "y": box["y"] + 2, "height": box["height"] - 4}
    scrolled = page.screenshot(clip=box)
    headings.evaluate("head => head.closest('.scroll').scrollBy(0, -11)")
    assert page.screenshot(clip=box) == scrolled
    page.click("#rules-add")
    for name, doubt in (("Atr", "Row 35: the category Atr looks like Art."), ("Zzz", "is not built in")):
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(name)
        expect(page.locator("#rules-doubts")).to_contain_text(doubt)


def test_a_finding_that_needs_a_new_rule_is_taken_with_one_click(view, game):
    page = view("pacing", "crowded.jsonl", HEADER + "XenoCore.Voice,1,1,1,0\nMiss,70,,,\n")
    finding = page.locator(".findings > li", has_text="art calls are heard").filter(has_text="In a new row")
    expect(finding.locator("b")).to_have_text("Only 0% of art calls are heard, mostly for priority.")
    finding.get_by_role("button", name="Make this change").click()
    expect(heard(page)).to_have_text("0% → 100%")
    page.keyboard.press("Control+s")
    expect(page.locator("#rules-note")).to_have_text("Saved rules.csv.")
    assert load_project(game).rules.rows["art"].number == 4


def test_a_finding_that_needs_a_new_line_adds_it(view, game):
    page = view("pacing", "unwritten.jsonl")
    page.get_by_label("What Kael says for Evade").fill("=Too slow!")
    page.get_by_role("button", name="Add the line").click()
    expect(page.locator(".findings")).to_contain_text("Added the row evade.")
    (line,) = load_project(game).character("Kael").in_category("Evade")
    assert (line.name, line.subtitle) == ("evade", "=Too slow!")


def test_a_proposal_is_undone_cancelled_and_accepted(view, game, monkeypatch):
    monkeypatch.setattr("xeno_pipeline.pace.bench.cores", lambda: 1)
    page = view("pacing", "crowded.jsonl")
    proposal, note = page.locator("#proposal"), page.locator("#tune-note")
    cell(page, "Miss Priority").fill("70")
    page.select_option("#wish-figure", label="Requests heard")
    page.select_option("#wish-subject", "Art")
    page.fill("#wish-amount", "90")
    page.click("#wish-add")
    expect(page.locator("#tune-wishes")).to_have_value("Art heard >= 90%")
    page.fill("#tune-locks", "Wait\nChance\nAI Chance\nSpeaker Cooldown\nCategory Cooldown\nMiss")
    page.check("#tune-priorities")
    page.click("#tune-start")
    expect(proposal).to_contain_text("Changing 1 cell meets every wish")
    expect(proposal.locator("tr").nth(1).locator("td")).to_have_text(["Art heard >= 90%", "0%", "100%", "met"])
    assert float(cell(page, "Art Priority").input_value()) > 70
    page.fill("#tune-wishes", "Atr heard >= 90%")
    page.click("#tune-start")
    expect(note).to_contain_text("Did you mean Art")
    expect(proposal).to_contain_text("Changing 1 cell meets every wish")
    assert float(cell(page, "Art Priority").input_value()) > 70
    page.fill("#tune-wishes", "Art heard >= 90%")
    page.click("#proposal-undo")
    expect(cell(page, "Art Priority")).to_have_value("60")
    expect(cell(page, "Miss Priority")).to_have_value("70")
    assert on_disk(game) == RULES

    held = []
    page.route("**/api/tune?*", lambda route: held.append(route), times=1)
    page.click("#tune-start")
    expect(page.locator("#tune-progress")).to_be_visible()
    with page.expect_response("**/api/cancel?*"):
        page.click("#tune-cancel")
    with page.expect_response("**/api/tune?*") as answer:
        held[0].continue_()
    assert answer.value.json() == {"error": "cancelled"}
    expect(note).to_contain_text("Cancelled")

    save(game, "Wish,Lock\nArt heard >= 95%,Miss: Chance\n", "wishes.csv")
    page.fill("#tune-wishes", "")
    expect(page.locator(".filed li")).to_have_text(["Art heard >= 95%", "Miss: Chance"])
    expect(page.locator(".locked input")).to_have_attribute("aria-label", "Miss Chance")
    page.click("#tune-start")
    expect(proposal).to_contain_text("Art heard >= 95%")
    page.click("#proposal-accept")
    expect(proposal).to_be_hidden()
    expect(heard(page)).to_have_text("100%")
    rules = load_project(game).rules
    assert rules.find("Art").priority > rules.find("Miss").priority == 70
