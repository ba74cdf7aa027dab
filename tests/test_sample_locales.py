"""The sample's subtitles in Japanese and Spanish."""

import codecs
import csv
import re

import pytest

from projects import ROOT
from xeno_voice import Narrator, load_project

pytestmark = pytest.mark.parametrize("language", ["ja", "es"])


@pytest.fixture(scope="module")
def cast():
    return load_project(ROOT)


def tables(language):
    return sorted((ROOT / "locales" / language / "lines").glob("*.csv"))


def translations(language):
    """By character and Name, read without the product's own reader."""
    found = {}
    for table in tables(language):
        with table.open(encoding="utf-8-sig", newline="") as file:
            found |= {(table.stem, row["Name"]): row["Subtitle"] for row in csv.DictReader(file)}
    return found


def test_every_row_is_translated_and_none_is_stray(cast, language):
    translated = translations(language)
    assert translated.keys() == {(line.character, line.name) for line in cast.lines}
    assert all(translated.values())
    if language == "ja":
        assert [text for text in translated.values() if re.search("[A-Za-z]", text)] == []


def test_the_tables_have_the_mark_by_which_excel_knows_utf8(language):
    assert {table.read_bytes()[:3] for table in tables(language)} == {codecs.BOM_UTF8}


def test_every_row_is_heard_in_english_under_its_translation(cast, language):
    translated = translations(language)
    for line in cast.lines:
        narrator = Narrator(cast, seed=0, text=language)
        if line.character not in cast.party:
            narrator.feed({"event": "enemy", "id": line.character, "kind": line.character})
        spoke = narrator.speak(line.character, line=line.name, to=line.addressee or None, force=True)
        assert spoke, (line.character, line.name)
        assert spoke.subtitle == translated[line.character, line.name]
        assert spoke.file.path in [take.path for take in line.takes]


def test_an_art_has_one_name_whoever_calls_it(cast, language):
    translated = translations(language)
    calls = {(line.art, translated[line.character, line.name]) for line in cast.lines if line.art}
    assert len(calls) == len({art for art, _ in calls}) == len({call for _, call in calls})
