"""Tables that go between us and Excel, on a Mac or where the comma is the decimal sign."""

import pytest

from projects import row, write_project
from xeno_voice import InputError, load_project
from xeno_voice.project.lines import COLUMNS
from xeno_voice.tables import sheet_edit
from xeno_voice.tables.sheet import read_sheet


def with_subtitle(root, text, codec, config=""):
    write_project(root, {}, config=config)
    (root / "lines/Kael.csv").write_bytes(f'Name,Category,Subtitle\ra,Art,"{text}"\r'.encode(codec))
    return root


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(("en", text) for text in ("I’m ready…", "Wait…", "“Go!”", "Get ’em", "No — stop", "No—stop", "DON’T’")),
        ("fr", "C’est l’été"),
        ("de", "Schön, größer!"),
        ("es", "¿Qué? ¡Vamos!"),
        ("pl", "Czekaj…"),
    ],
)
def test_a_macs_plain_csv_is_refused_until_its_encoding_is_set(tmp_path, language, text):
    with pytest.raises(InputError, match=r'Kael.csv, line 2: .*encoding = "macroman"'):
        load_project(with_subtitle(tmp_path, text, "mac_roman", f'language = "{language}"'))
    assert load_project(with_subtitle(tmp_path, text, "mac_roman", 'encoding = "macroman"')).lines[0].subtitle == text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Éowyn’s CAFÉ"),
        ("fr", "À l’École, ÇA!"),
        ("pt", "É isso! AÇÕES"),
        ("ga", "na hÉireann"),
        ("de", "Öl, ÜBEL"),
    ],
)
def test_capitals_with_accents_are_still_read(tmp_path, language, text):
    assert load_project(with_subtitle(tmp_path, text, "cp1252", f'language = "{language}"')).lines[0].subtitle == text


@pytest.mark.parametrize(
    ("old", "codec", "new", "saved_in"),
    [
        ("Go", "ascii", "Run", "ascii"),
        ("Go", "ascii", "Zoë’s", "utf-8-sig"),
        ("Zoë", "utf-8", "Chloë", "utf-8"),
        ("Zoë", "utf-8-sig", "Go", "utf-8-sig"),
        ("Zoë", "cp1252", "Chloë", "cp1252"),
        ("Zoë", "cp1252", "Þór", "utf-8-sig"),  # which would be refused as cp1252 in an English project
    ],
)
def test_an_edited_csv_opens_as_it_was_meant(tmp_path, old, codec, new, saved_in):
    path = with_subtitle(tmp_path, old, codec) / "lines/Kael.csv"
    sheet_edit.save(read_sheet(path, COLUMNS, "Category"), {(2, "Subtitle"): new}, path.read_bytes())
    assert path.read_bytes() == f'Name,Category,Subtitle\ra,Art,"{new}"\r'.encode(saved_in)


def with_rule(root, table):
    (write_project(root, {}) / "rules/rules.csv").write_text(table)
    return load_project(root).rules.find("Art")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Category;Priority\nArt;1.200", "Priority: '1.200' could be 1200 or 1,2 in a table with semicolons"),
        ("Category;Wait\nArt;1.125 ms", "could be 1125 or 1,1250"),
        ("Category;Wait\nArt;1,125", "could be 1125 or 1,1250"),
        ('Category,Chance,Speaker Cooldown\nArt,"0,5",1.200', "could be 1200 or 1,2"),
        ("Category\tChance\tPriority\nMiss\t12,5%\t\nArt\t\t-2.000", "could be -2000 or -2 "),
        ('Category,Wait\nArt,"100,000 ms"', "could be 100000 or 100.000"),
    ],
)
def test_a_number_with_two_readings_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        with_rule(tmp_path, table)


def test_a_lines_numbers_are_read_as_the_rules_are(tmp_path):
    (write_project(tmp_path, {}) / "lines/Kael.csv").write_text("Name;Category;Cooldown\na;Art;1.200")
    with pytest.raises(InputError, match=r"row 2, Cooldown: '1\.200' could be 1200"):
        load_project(tmp_path)


def test_a_number_with_one_reading_loads(tmp_path):
    header = "Category;Priority;Chance;AI Chance;Speaker Cooldown;Category Cooldown;Volume;Wait"
    rule = with_rule(tmp_path, f"{header}\nArt;1.5;0.25;1.000;0.125;1,1250;-1.200;2,5")
    assert (rule.priority, rule.chance, rule.ai_chance, rule.speaker_cooldown) == (1.5, 0.25, 1, 0.125)
    assert (rule.category_cooldown, rule.volume, rule.wait) == (1.125, -1.2, 2.5)
    assert with_rule(tmp_path, 'Category,Priority,Notes\nArt,1.200,"1,000 men"').priority == 1.2


@pytest.mark.parametrize(("language", "text"), [("fr", "CoupÉclair"), ("de", "KampfÜberraschung"), ("en", "Òscar")])
def test_a_name_with_an_accented_capital_is_not_taken_for_a_macs(tmp_path, language, text):
    write_project(tmp_path, {}, config=f'language = "{language}"')
    (tmp_path / "lines/Kael.csv").write_bytes(f"Name,Category,Art\ngo,Art,{text}\n".encode("cp1252"))
    assert load_project(tmp_path).lines[0].art == text


def test_a_note_does_not_make_a_table_one_of_decimal_commas(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Cooldown="1.500", Notes="1,2")]})
    assert load_project(tmp_path).lines[0].story.cooldown == 1_500_000
