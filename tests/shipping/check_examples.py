"""The C++ and C# examples, and the playtest that one of them writes."""

import json
import re

import pytest

from projects import ROOT
from shipping_page import example, follow, shell
from xeno_voice.project.keys import keys_of


@pytest.mark.parametrize(("language", "name", "command"), [("cpp", "game.cpp", "c++ "), ("csharp", "Game.cs", "mcs ")])
def test_the_example_says_a_line_and_its_feed_opens_in_pace(game, native, language, name, command):
    (game / name).write_text(example(language), encoding="utf-8")
    (game / "playtest.jsonl").unlink(missing_ok=True)
    printed = follow(command, game)
    take = re.search(r"^play (.+): Back Slash!$", printed, re.MULTILINE)[1]
    assert (game / "ship" / take).read_bytes() == (ROOT / take).read_bytes()
    widest = max(weight for _, weight in keys_of(ROOT / take).curves["aa"])
    assert max(map(float, re.findall(r"aa (\S+)", printed))) == pytest.approx(widest, rel=0.2)
    assert min(map(float, re.findall(r"pan (\S+),", printed))) == -1

    replayed = shell("xeno-voice narrate playtest.jsonl --mute --seed 1 --log -", game)
    assert json.loads(replayed.splitlines()[0])["take"] == take
    assert "Art" in follow("xeno-voice pace", game)


def test_the_export_has_every_source(game):
    home = ROOT / "voice/native"
    sources = [path for path in (*home.glob("web/*"), *home.glob("csharp/*")) if path.suffix != ".wasm"]
    assert all((game / "ship/runtime" / path.relative_to(home)).read_bytes() == path.read_bytes() for path in sources)
