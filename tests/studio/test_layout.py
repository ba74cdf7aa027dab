"""Nothing that is needed is cut off, or out of sight, in a small window."""

from playwright.sync_api import expect

import browsing
import reviewing
from locales import write_locale
from projects import ROOT, as_feed, ask, party
from reviewing import studio_of

browser, page, game = browsing.browser, browsing.page, reviewing.game
SIZES = [(1024, 640), (1280, 640), (1366, 640), (1920, 950)]  # what a browser leaves of common screens
CUT = """elements => elements.filter(it => it.scrollWidth > it.clientWidth).map(it => it.ariaLabel ?? it.textContent)"""


def at_each_size(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        yield


def test_every_view_fits(page, game):
    for language in ("de", "fr", "ja", "es"):
        write_locale(game, language, {"Kael": {"slip": "Eine lange Zeile, die über mehrere Zeilen läuft. " * 3}})
    (game / "rules/rules.csv").write_bytes((ROOT / "rules/rules.csv").read_bytes())
    (game / "f.jsonl").write_text(as_feed([party("Kael"), ask(1, "Kael", "Art")]))
    (game / "combat/scenarios").mkdir(parents=True)
    for name in ("demo", "travel"):
        (game / f"combat/scenarios/{name}.toml").write_text("duration = 1")
    with studio_of(game, page, "slip"):
        expect(page.locator("#take-languages li")).to_have_count(5)
        for _ in at_each_size(page):
            for control in ("#take-subtitle", "#take-play", "#edit-visemes", "#edit-words", "#edit-save", "#edit-note"):
                expect(page.locator(control)).to_be_in_viewport(ratio=0.99)

        page.click("nav >> text=Fight")
        page.select_option("#fight-source", "f.jsonl")
        for _ in at_each_size(page):
            for part in ("#fight-time", "#fight-map", "#fight-log", "#timeline"):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

        page.click("nav >> text=Pacing")
        expect(page.get_by_label("Art (Stone Breaker) Art")).to_be_attached()
        for _ in at_each_size(page):
            assert page.locator("#rules input, #rules th, #rules-panel .scroll").evaluate_all(CUT) == []
            expect(page.locator("#rules-save")).to_be_in_viewport(ratio=0.99)
