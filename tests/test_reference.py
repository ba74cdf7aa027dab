"""The manual's reference lists what the code declares, and gives each thing a meaning."""

import runpy
from dataclasses import dataclass
from types import SimpleNamespace

import click
import pytest

from projects import ROOT, make_project, row
from xeno_voice import Narrator
from xeno_voice.core import records
from xeno_voice.core.events import Event
from xeno_voice.project.declaring import SECONDS, Setting

reference = SimpleNamespace(**runpy.run_path(str(ROOT / "docs/make_reference.py")))


def test_the_pages_are_up_to_date():
    behind = [page.name for page, text in reference.pages().items() if text != page.read_text(encoding="utf-8")]
    assert not behind, f"Run `uv run docs/make_reference.py`, and commit {', '.join(behind)}"


def test_nothing_is_listed_without_a_meaning():
    @dataclass
    class Bare(Event):
        id: str

    @dataclass
    class Shout(Event):
        """Someone shouts."""

        id: str

    for make, declared, name in [
        (reference.command_section, click.Command("sing"), "sing"),
        (reference.command_section, click.Command("sing", help="Sing.", params=[click.Option(["--loud"])]), "--loud"),
        (reference.setting_table, {"echo": Setting(0, SECONDS, "")}, "echo"),
        (reference.event_section, Bare, "Bare"),
        (reference.event_section, Shout, "Shout.id"),
    ]:
        with pytest.raises(ValueError, match=f"{name} needs a meaning"):
            make(declared)


def test_each_record_lists_the_fields_that_it_really_has(tmp_path):
    rows = [row("hello", "Field.Idle"), row("night", "Field.Idle", Condition="night")]
    narrator, made = Narrator(make_project(tmp_path, {"Kael": rows}), seed=1), []
    narrator.subscribe(made.append)
    asked = {"event": "speak", "id": "Kael", "category": "Field.Idle", "ref": "a"}
    narrator.feed(asked, asked | {"category": "Art"}, {"event": "save"})
    narrator.feed({"event": "stop"})
    assert len({type(record) for record in made}) == len(records.Record.__args__)
    for record in made:
        if hasattr(record, "again"):
            record.again, record.casting = True, records.Casting(2, ("Kael",))
        assert set(record.as_dict()) == {"t", "event", *reference.documented(type(record))}
