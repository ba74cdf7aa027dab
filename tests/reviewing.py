"""A small baked project, and what a reviewer does to it in the studio's Takes view."""

import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import browsing
from projects import row, write_project
from recordings import phrase, save, silence
from xeno_cli.main import cli
from xeno_voice.project.keys import load_keys

CHOSEN = ".row[aria-selected=true]"


def command(root, *arguments):
    done = CliRunner().invoke(cli, ["--project", str(root), *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code < 2, done.output


@cache
def baked(root):
    rows = [
        row("fire", "Art", 0, Subtitle="Fire!"),
        row("slip", "Miss", 0, Subtitle="Don’t go!"),
        row("go", "Critical", 0, Subtitle="Go!", Takes="go.wav"),
    ]
    write_project(root, {"Kael": rows})
    save(root / "recordings/Kael/fire_1.wav", silence(0.5), phrase("fire"), silence(0.5))
    save(root / "recordings/Kael/slip_1.wav", phrase("sword"))
    save(root / "recordings/Kael/go.wav", phrase("go"))
    command(root, "bake")
    return root


@pytest.fixture
def game(tmp_path_factory, tmp_path):
    return shutil.copytree(baked(tmp_path_factory.getbasetemp() / "reviewing"), tmp_path / "game")


@contextmanager
def studio_of(game, page, search=""):
    with browsing.serving(game) as address:
        page.goto(address)
        find(page, search)
        yield
        page.goto("about:blank")


def find(page, search):
    page.fill("#search", search)
    page.keyboard.press("Enter")
    expect(page.locator("#take-plot svg")).to_be_visible()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def keys_in(game, stem="fire_1"):
    return load_keys(game / f"lines/Kael/{stem}.keys.json")


def visemes(page):
    return page.locator(".cue").evaluate_all("cues => cues.map(cue => cue.dataset.viseme)")


def middle_of(page, selector):
    box = page.locator(selector).first.evaluate("element => element.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, selector, by):
    x, y = middle_of(page, selector)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + by, y, steps=3)
    page.mouse.up()


def drop(page, text, *paths):
    """On a row of the list, as the system does it, so that a folder is a folder."""
    x, y = middle_of(page, f'.row:has-text("{text}")')
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})


def rename_row(game, old, new):
    """With its recordings, takes and keys, as one would by hand."""
    table = game / "lines/Kael.csv"
    table.write_bytes(table.read_bytes().replace(f"\n{old},".encode(), f"\n{new},".encode()))
    for path in list(game.glob(f"*/Kael/{old}_*")):
        path.rename(path.with_name(path.name.replace(old, new, 1)))
