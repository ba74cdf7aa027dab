"""The studio, in a real Chromium."""

import http.client
import json
import re
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import browsing
from locales import write_locale
from projects import as_feed, ask, at, party, row, tone, write_project
from recordings import WORDS, phrase, save, silence
from reviewing import command
from xeno_voice import load_project
from xeno_voice.files.digests import digest_file

ATTACK = "<img src=x onerror=\"document.title='owned'\"></script>"
RULES = "Notes,Category,Priority,Chance,AI Chance\nkeep me,XenoCore.Voice,1,1,1\n,Art,60,,\n"
browser, page = browsing.browser, browsing.page


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    root = tmp_path_factory.mktemp("studio")
    rows = [
        row("sword", "Art", 0, Subtitle=WORDS["sword"], Expression="angry"),
        row("slip", "Miss", 0, Subtitle="Fire!"),
    ]
    write_project(root, {"Kael": rows, "Mira": [row("odd", "Critical", 0, Subtitle=ATTACK, Takes="odd.wav")]})
    (root / "rules/rules.csv").write_text(RULES)
    save(root / "recordings/Kael/sword_1.wav", silence(0.5), phrase("sword"))
    save(root / "recordings/Kael/slip_1.wav", phrase("map"))
    save(root / "recordings/Mira/odd.wav", phrase("go"), words="Go")
    feed = [
        party("Kael", "Mira"),
        ask(0.5, "Kael", "Miss"),
        ask(1, "Kael", "Art"),
        ask(2, "Mira", "Critical"),
        at(9, "ping"),
    ]
    (root / "played.jsonl").write_text(as_feed(feed))
    command(root, "bake", "--report", root / "report.html")
    return root


@pytest.fixture
def game(baked, tmp_path):
    return shutil.copytree(baked, tmp_path / "game")


@pytest.fixture
def studio(game):
    with browsing.serving(game) as address:
        yield address


# Playwright polls, and would step over a pose that lasts a few frames. So the page keeps every one.
KEEP_POSES = """() => {
  const place = document.getElementById("take-face");
  window.poses = [];
  new MutationObserver(() => poses.push({ ...place.querySelector(".face").dataset }))
    .observe(place, { subtree: true, attributeFilter: ["data-opening"] });
}"""


def plays_and_closes(page):
    page.keyboard.press("/")
    page.keyboard.type("sword")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#take-plot")).to_contain_text("behind")
    expect(page.locator(".curve").first).to_be_attached()
    page.evaluate(KEEP_POSES)
    page.keyboard.press("Space")
    page.wait_for_function("() => document.getElementById('take-audio').currentTime > 1")
    expect(page.locator("#take-play")).to_have_text("Play")
    expect(page.locator("#take-face .face")).to_have_attribute("data-opening", "0.00")
    assert max(float(pose["opening"]) for pose in page.evaluate("poses") if pose["expression"] == "angry") > 0.4


def test_the_doubtful_come_first_and_a_take_plays_from_the_keyboard(page, studio):
    page.goto(studio)
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("off script")
    expect(page.get_by_role("listbox")).to_contain_text(ATTACK)
    plays_and_closes(page)
    expect(page.locator("#take-plot")).to_contain_text("trimmed")


def test_the_report_is_the_same_view_in_one_file(page, baked, tmp_path):
    page.goto(shutil.copy(baked / "report.html", tmp_path / "sent.html").as_uri())
    expect(page.get_by_role("listbox")).to_contain_text(ATTACK)
    plays_and_closes(page)


def test_a_rejected_take_is_kept_and_can_be_restored(page, studio, game):
    page.goto(studio)
    page.get_by_label("Show").select_option(label="Off script")
    for button, after, plays in [("Reject", "Restore", 0), ("Restore", "Reject", 1)]:
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("button", name=after, exact=True)).to_be_visible()
        (line,) = load_project(game).character("Kael").in_category("Miss")
        assert (len(line.takes), len(line.playable)) == (1, plays)


def drop(page, text, name, data):
    files = page.evaluate_handle(
        "([name, bytes]) => { const d = new DataTransfer();"
        "d.items.add(new File([new Uint8Array(bytes)], name)); return d; }",
        [name, list(data)],
    )
    page.locator(".row", has_text=text).first.dispatch_event("drop", {"dataTransfer": files})


def test_a_dropped_recording_is_baked_and_listed(page, studio, game, tmp_path):
    page.goto(studio)
    drop(page, "Fire!", "broken.wav", b"not audio")
    expect(page.locator("#drop-results")).to_contain_text("not audio")
    data = save(tmp_path / "new.wav", phrase("fire")).read_bytes()
    for text, name in [("Fire!", "slip_2.wav"), ("onerror", "odd_1.wav")]:
        drop(page, text, "../Take 7.WAV", data)
        expect(page.locator(".row[aria-selected=true]")).to_contain_text(name)
    assert (game / "recordings/Kael/slip_2.wav").read_bytes() == data
    assert [len(line.playable) for line in load_project(game).lines] == [1, 2, 2]


def test_an_edited_rule_changes_the_figures_and_is_saved(page, studio, game):
    page.goto(f"{studio}/#pacing")
    page.locator("#pace-source").select_option("played.jsonl")
    expect(browsing.figure(page, "Art calls heard")).to_have_text("100%")
    chance = page.get_by_label("Art Chance", exact=True)
    chance.fill("often")
    expect(chance).to_have_attribute("aria-invalid", "true")
    chance.fill("0")
    expect(browsing.figure(page, "Art calls heard")).to_have_text("100% → 0%")
    assert (game / "rules/rules.csv").read_text() == RULES
    page.get_by_role("button", name="Save", exact=True).click()
    expect(browsing.figure(page, "Art calls heard")).to_have_text("0%")
    assert (game / "rules/rules.csv").read_text() == RULES.replace("60,,", "60,0,")


def test_a_fight_is_scrubbed_and_its_marks_give_their_reasons(page, studio):
    page.goto(f"{studio}/#fight")
    expect(page.locator("#fight-faces .member")).to_have_count(7)
    page.locator("#fight-source").select_option("played.jsonl")
    expect(page.locator("#fight-faces .member")).to_have_count(2)
    for kind, reason in [("cut", "cut by Kael's Art"), ("dropped", "priority 1 does not beat")]:
        page.locator(f"#timeline rect.{kind}").hover()
        expect(page.get_by_role("tooltip")).to_contain_text(reason)
    page.get_by_label("Time", exact=True).fill("1.5")
    expect(page.locator("#fight-subtitles")).to_contain_text("Keep your sword")
    expect(page.locator(".member.speaking p")).to_have_text("Kael")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".member.speaking")).to_have_count(0)


def test_a_talk_shows_who_looks_at_whom_and_opens_the_dialogue_box(page, tmp_path):
    rows = [row("talk", "Field.Talk", seconds=2, Subtitle=ATTACK), row("art", "Art")]
    write_project(tmp_path, {"Kael": rows, "Mira": rows, "Ash": rows}, config="listener_glance_chance = 0")
    places = [at(0, "move", id="Mira", pos=[0, -400, 0]), at(0, "move", id="Ash", pos=[0, 400, 0])]
    feed = [party(), *places, ask(1, "Mira", "Field.Talk", to="Ash"), ask(7, "Kael", "Art"), at(9, "ping")]
    (tmp_path / "talk.jsonl").write_text(as_feed(feed))
    with browsing.serving(tmp_path) as address:
        page.goto(f"{address}/#fight")
        page.locator("#fight-source").select_option("talk.jsonl")
        expect(page.locator("#fight-time")).to_contain_text("/ 0:09")
        box, arrows = page.get_by_label("Dialogue box"), page.locator("#fight-map .gaze")
        for t, is_open in [("0.5", False), ("2", True), ("4", True), ("7.5", False), ("2", True)]:  # it lingers at 4
            page.get_by_label("Time", exact=True).fill(t)
            expect(box).to_be_visible(visible=is_open)
            expect(arrows).to_have_count(2 * is_open)
        expect(box).to_have_text(f"Mira{ATTACK}")
        turns = {arrow.get_attribute("data-tip"): arrow.get_attribute("transform") for arrow in arrows.all()}
        angles = {tip: abs(round(float(re.search(r"rotate\((.*)\)", turn)[1]))) for tip, turn in turns.items()}
        assert angles == {"Mira looks at Ash": 0, "Ash looks at Mira": 180}
        expect(page.locator("#fight-map .head")).to_have_count(0)


def test_a_simulated_fight_shows_idle_heads_and_faces(page, tmp_path):
    write_project(tmp_path, {"Kael": [row("art", "Art")]})
    (tmp_path / "combat/scenarios").mkdir(parents=True)
    (tmp_path / "combat/scenarios/rest.toml").write_text("duration = 59")
    with browsing.serving(tmp_path) as address:
        page.goto(f"{address}/#fight")
        with page.expect_response(lambda response: '"rest"' in (response.request.post_data or "")) as answer:
            page.locator("#fight-source").select_option("rest")
        fight = answer.value.json()
        expect(page.locator("#fight-time")).to_contain_text("/ 0:59")
        index, name, (_, _, target, expression) = next(
            (index, name, head)
            for index, frame in enumerate(fight["maps"])
            for name, head in frame["heads"].items()
            if head[3] and head[2] in fight["party"]
        )
        page.get_by_label("Time", exact=True).fill(f"{index / fight['map_rate'] + 0.1:g}")
        expect(page.get_by_label(f"{name}'s face")).to_have_attribute("data-expression", expression)
        expect(page.locator(f'#fight-map .head[data-tip="{name} looks at {target}"]')).to_have_count(1)


def test_ten_thousand_takes_put_only_a_screenful_in_the_page(page, tmp_path):
    write_project(tmp_path, {"Kael": [row(f"line{n}", "Art", 0) for n in range(10_000)]})
    sound = tone(tmp_path / "lines/Kael/line0.wav", 0.05).read_bytes()
    for number in range(10_000):
        (tmp_path / f"lines/Kael/line{number}.wav").write_bytes(sound)
    with browsing.serving(tmp_path) as address:
        page.goto(address)
        expect(page.locator("#take-count")).to_contain_text("10,000 of 10,000")
        assert page.locator(".row").count() < 40
        page.get_by_label("Search").fill("line9876")
        expect(page.locator("#take-subtitle")).to_have_text("line9876")


def test_only_its_own_page_is_answered_and_only_with_the_projects_files(studio, game, tmp_path):
    (game / "lines/Kael/sword_2.wav").symlink_to(tone(tmp_path / "private.wav"))

    def status(path, method="GET", body=None, **headers):
        link = http.client.HTTPConnection(studio.removeprefix("http://"))
        link.request(method, path, body, headers={name.replace("_", "-"): value for name, value in headers.items()})
        return link.getresponse().status

    own = quote(":Kael/sword/lines/Kael/sword_1.wav") + f"&sound={digest_file(game / 'lines/Kael/sword_1.wav')}"
    assert status("/api/takes") == status(f"/api/audio?id={own}", Origin=studio) == 200
    assert status("/", Host="example.com") == status("/api/takes", Sec_Fetch_Site="cross-site") == 403
    assert status(f"/api/reject?id={own}&rejected=true", "POST", Origin="https://example.com") == 403
    for path in (
        "/lib/../../server.py",
        f"/api/audio?id={own.replace('_1', '_2')}",
        f"/api/audio?id={own}0",
        "/api/audio?id=:../../private.wav",
        "/page/../server.py",
        "/api/sound?name=../x",
    ):
        assert status(path) == 404
    assert status("/api/fight", "POST", json.dumps({"source": str(game / "played.jsonl")})) == 404
    assert status("/api/tables", "POST") == 400


def test_enemies_bystanders_conditions_and_rules_for_one_art_are_shown(page, tmp_path):
    kael = [row("slash", "Art"), row("bog", "Art", Condition="zone = swamp"), row("sea", "Sight", Once="ever")]
    cast = {"Kael": kael, "Goblin": [row("charge", "Foe.Engage")], "Smith": [row("hello", "Shop")]}
    rules = write_project(tmp_path, cast) / "rules/rules.csv"
    rules.write_text("Category,Art,Priority\nXenoCore.Voice,,1\nArt,,60\nArt,Wild Down,85\n")
    feed = [party("Kael"), at(0, "npc", id="Smith", pos=[0, 300, 0]), ask(0, "Kael", "Art"), ask(2, "Smith", "Shop")]
    for t, name in [(4, "g1"), (6, "g2")]:
        feed += [at(t, "enemy", id=name, kind="Goblin", pos=[400, 50 * t, 0]), at(t, "engaged", id=name)]
    (tmp_path / "f.jsonl").write_text(as_feed([*feed, ask(8, "Kael", "Sight")]))
    with browsing.serving(tmp_path) as address:
        page.goto(f"{address}/#fight")
        page.locator("#fight-source").select_option("f.jsonl")
        expect(page.locator("#lane-names p")).to_have_text(["Kael", "Smith", "g1", "g2"])
        for t, name in [("2.5", "Smith"), ("6.5", "Goblin")]:
            page.get_by_label("Time", exact=True).fill(t)
            expect(page.locator(".member.speaking")).to_have_text(name)
            expect(page.locator("#fight-map .voice")).to_have_count(1)
        expect(page.locator("#fight-map .others .name")).to_have_text(["g1", "g2", "Smith"])
        expect(page.locator("#fight-log")).to_contain_text("bog needs zone = swamp, and zone is not set")
        page.goto(f"{address}/#pacing")
        page.locator("#pace-source").select_option("f.jsonl")
        page.get_by_label("One playthrough").check()
        expect(page.locator('#pace-charts [data-tip="Sight: 9 spent"]')).to_have_count(1)
        expect(page.locator("#pace-unreached")).to_contain_text("Kael: bog")
        page.get_by_label("Art (Wild Down) Wait").fill("3")
        page.get_by_label("Art Channel", exact=True).fill("calls")
        expect(page.get_by_label("Art (Wild Down) Channel")).to_have_attribute("placeholder", "calls")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#rules-note")).to_contain_text("Saved")
    rule = load_project(tmp_path).rules.find("Art", "Wild Down")
    assert (rule.priority, rule.wait, rule.channel) == (85, 3, "calls")


ARABIC, HEBREW, JAPANESE = "Kael، تعال إلى هنا!", "קדימה, עכשיו!", "直ちに行くぞ！"


@pytest.fixture
def dubbed(game, page):
    for language, words in (("ar", ARABIC + "*"), ("he", HEBREW), ("ja", JAPANESE + "*")):
        write_locale(game, language, {"Kael": {"sword": words}})
    with browsing.serving(game) as address:
        page.goto(address)
        page.fill("#search", "sword")
        expect(page.locator("#take-languages li")).to_have_count(4)
        yield page


def test_a_lines_takes_are_heard_and_changed_in_any_language(game, dubbed):
    page = dubbed
    page.click("[data-language=ar] button")
    expect(page.locator("#take-subtitle")).to_have_text(ARABIC)
    expect(page.locator("#take-subtitle")).to_have_css("direction", "rtl")
    expect(page.locator("#take-figures")).to_contain_text("2.00 s")
    page.click("#take-reject")
    expect(page.locator("[data-language=ar] button")).to_have_class("rejected")
    assert list(game.rglob("*.rejected")) == [game / "locales/ar/lines/Kael/sword_1.rejected"]

    page.select_option("#voice", "he")
    expect(page.locator("#take-problems")).to_contain_text("no take in he")
    page.set_input_files("#take-upload", game / "recordings/Mira/odd.wav")
    expect(page.locator("#drop-results")).to_contain_text("→ locales/he/lines/Kael/sword_1")
    assert (game / "locales/he/recordings/Kael/sword_1.wav").exists()


def test_a_drop_that_overtakes_the_pages_other_questions_is_no_error(game, dubbed):
    page, held = dubbed, []
    page.route("**/api/line?*", lambda route: held.append(route))
    page.select_option("#voice", "he")
    expect(page.locator("#take-problems")).to_contain_text("no take in he")
    page.set_input_files("#take-upload", game / "recordings/Mira/odd.wav")
    expect(page.locator("#take-file")).to_contain_text("locales/he/lines/Kael/sword_1")
    assert held
    page.unroute_all()
    expect(page.locator("[data-language=he] button")).to_contain_text("sword_1")
    expect(page.locator("#drop-results")).to_contain_text("→ locales/he/lines/Kael/sword_1")


def test_a_drop_just_after_switching_voice_goes_into_the_new_language(game, dubbed):
    page, held = dubbed, []
    page.route("**/api/takes?*", lambda route: held.append(route))
    page.select_option("#voice", "he")
    drop(page, "sword", "new.wav", (game / "recordings/Mira/odd.wav").read_bytes())
    page.unroute_all()
    expect(page.locator("#take-file")).to_contain_text("locales/he/lines/Kael/sword_1")
    assert [path.name for path in game.glob("recordings/Kael/sword*")] == ["sword_1.wav"]


def test_every_view_follows_the_language_switch(dubbed):
    page = dubbed
    page.select_option("#voice", "ja")
    page.select_option("#text", "he")
    expect(page.locator("#take-shown")).to_have_text(f"he: {HEBREW}")
    expect(page.locator("#take-subtitle[lang=ja]")).to_have_text(JAPANESE)
    expect(page.locator(".row p[dir=rtl]")).to_have_text(HEBREW)

    page.click("nav >> text=Fight")
    page.select_option("#fight-source", "played.jsonl")
    expect(page.locator("#fight-time")).to_contain_text("/ 0:09")
    page.locator("#fight-scrub").fill("1.5")
    expect(page.locator("#fight-subtitles bdi[lang=he][dir=rtl]")).to_have_text(HEBREW)

    page.click("nav >> text=Pacing")
    page.select_option("#pace-source", "played.jsonl")
    expect(page.locator("#view-pacing")).to_have_attribute("aria-busy", "false")
    talking = browsing.figure(page, "Talking")
    in_japanese = talking.text_content()
    page.select_option("#voice", "")
    expect(talking).not_to_have_text(in_japanese)


def test_the_report_shows_a_dub_with_its_own_words(game, page):
    write_locale(game, "he", {"Kael": {"sword": HEBREW}})
    save(game / "locales/he/recordings/Kael/sword_1.wav", phrase("go"))
    command(game, "bake", "--report", game / "dub.html")
    page.goto((game / "dub.html").as_uri())
    page.click(".row:has(p[lang=he][dir=rtl])")
    expect(page.locator("#take-subtitle")).to_have_text(HEBREW)
    expect(page.locator("#take-play")).to_be_enabled()
