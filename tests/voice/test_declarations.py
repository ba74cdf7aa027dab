"""Each setting, column, category and kind of finding is declared once, with what the manual's reference needs."""

import re
import tomllib
from dataclasses import dataclass, fields

import pytest

from projects import ROOT, make_project, row
from xeno_pipeline.pace import wishes
from xeno_pipeline.script.check import domains, waivers
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.kinds import FAULTS, NOTED_FLAGS, NOTES
from xeno_pipeline.takes.synth import voices
from xeno_pipeline.takes.words import own as pronunciations
from xeno_voice import InputError, load_project
from xeno_voice.project import lines, locales, rig, rules
from xeno_voice.project.categories import ALL_CATEGORIES
from xeno_voice.project.config import SETTINGS, parse_setting
from xeno_voice.project.declaring import FRACTION, Layout, column
from xeno_voice.project.editing import TableEdit
from xeno_voice.tables.text import ENGLISH

LAYOUTS = [module.LAYOUT for module in (lines, rules, locales, rig, domains, waivers, wishes, pronunciations)]


def test_every_meaning_is_a_sentence():
    declared = [*SETTINGS.values(), *ALL_CATEGORIES.values(), *(it for layout in LAYOUTS for it in layout.columns)]
    declared += voices.SETTINGS.values()
    meanings = [*(it.meaning for it in declared), *FAULTS.values(), *NOTES.values()]
    assert [text for text in meanings if not re.fullmatch(r"[A-Z`].+ .+\.", text)] == []


def test_the_sample_config_lists_every_setting_with_its_default():
    listed = tomllib.loads((ROOT / "rules/config.toml").read_text())
    defaults = {name: setting.default for name, setting in SETTINGS.items()}
    assert {name: parse_setting(name, value) for name, value in listed.items()} == defaults


def test_each_setting_reaches_the_bank_in_its_own_unit(tmp_path):
    config = 'gap_seconds = "500 ms"\nweak_level_gap = 4\nlistener_radius = "2.5 m"\naid_given_chance = "25%"'
    own = make_project(tmp_path, {}, config=config).bank.settings
    assert (own.gap_seconds, own.weak_level_gap, own.listener_radius) == (500_000, 4, 250)
    assert own.aid_given_chance == 250_000


def test_one_field_is_all_that_a_new_column_needs(tmp_path):
    @dataclass(frozen=True, eq=False)
    class Wider(lines.Line):
        echo: float = column("Echo", 0.0, FRACTION, "The line echoes this much.")

    (path := tmp_path / "Kael.csv").write_text("Name,Category,echo\na,Art,50%\nb,Art,\nc,Art,lots\n")
    layout = Layout.of(Wider, "", key="Category")
    *good, bad = layout.read(path, ENGLISH).rows()
    assert [Wider("Kael", own.number, **layout.fields_in(own)).echo for own in good] == [0.5, 0.0]
    with pytest.raises(InputError, match="row 4, Echo"):
        layout.fields_in(bad)


def test_an_empty_cell_gives_the_declared_default(tmp_path):
    (line,) = make_project(tmp_path, {"Kael": [row("a", "Art", takes=0, Expression="sad")]}).lines
    empty = [own for own in fields(line) if own.metadata and own.name not in ("name", "category", "subtitle")]
    assert [own.name for own in empty if getattr(line, own.name) != own.default] == ["expression"]


def test_a_new_table_has_every_column_that_is_filled(tmp_path):
    table = TableEdit(make_project(tmp_path, {}), tmp_path / "lines/Ash.csv")
    table.add({"Name": "a", "Category": "Art", "Volume": "-3"})
    table.save()
    assert load_project(tmp_path).lines[0].volume == -3


def test_a_finding_is_of_a_declared_kind_and_each_kind_is_found_somewhere():
    with pytest.raises(AssertionError, match="not declared"):
        Finding("new_kind", "", "")
    assert (Finding("typo", "", "").is_fault, Finding("long_dub", "", "").is_fault) == (True, False)
    paths = (ROOT / "pipeline/xeno_pipeline/script/check").glob("*.py")
    source = "".join(path.read_text(encoding="utf-8") for path in paths if path.stem != "kinds")
    assert [kind for kind in FAULTS | NOTES if f'"{kind}"' not in source] == list(NOTED_FLAGS)
