import pytest

from projects import ROOT, row, write_project
from xeno_voice import InputError, load_project
from xeno_voice.project.config import Config, load_config
from xeno_voice.project.keys import load_keys
from xeno_voice.project.rules import Rule, load_rules

FIELD = Rule("Field", priority=5, chance=0.8, speaker_cooldown=1.5, overlaps=True)


@pytest.mark.parametrize(
    "text",
    [
        "Category,Priority,Chance,Speaker Cooldown,Overlaps\nField,5,0.8,1.5,true",
        "sep=;\r\nCategory;Priority;Chance;Speaker Cooldown;Overlaps\r\nField;5;0,8;1,5;TRUE\r\n;;;;\r\n",
        'Our "pacing", v2\n\nnotes\tOVERLAPS\tspeaker_cooldown (s)\tchance\tpriority\tcategory\n'
        "x\tyes\t1.5 s\t80%\t5\tField",
        "Category, Priority, Chance, SpeakerCooldown, Overlaps\r\r XenoCore.Voice.Field , 5.0, .8, 1.5, Y,\r",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "rules.csv").write_bytes(text.encode(encoding))
    assert load_rules(tmp_path / "rules.csv").all() == [FIELD]


def test_an_empty_cell_takes_its_parents_value(tmp_path):
    (tmp_path / "rules.csv").write_text("Category,Priority,Chance\nA.B.C,,0.1\nA,7,\nXenoCore.Voice,1,0.5\n")
    rules = load_rules(tmp_path / "rules.csv")
    found = [rules.find(category) for category in ("a.b.c.d", "A.B", "AB")]
    assert [(rule.priority, rule.chance) for rule in found] == [(7, 0.1), (7, 0.5), (1, 0.5)]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("rules/rules.csv", "Category,Chance\nArt,80", "row 2, Chance: '80' should be from 0 to 1"),
        ("rules/rules.csv", "Category,Priority\nArt,nan", "row 2, Priority: 'nan' is not a number"),
        ("rules/rules.csv", 'Category,Priority\nArt,"1,000"', "could be 1000 or 1.000"),
        ("rules/rules.csv", "Category,Priority\nArt,1\nart,2", "already has a rule in row 2"),
        ("rules/rules.csv", "Category,Priorty\nArt,1", "looks like Priority"),
        ("rules/rules.csv", "", "no header row"),
        ("lines/Kael.csv", "Name,Category\na,Art\nA,Art", "row 3, Name: 'A' is already the name of row 2"),
        ("lines/Kael.csv", "Name,Category\na,XenoCore.Voice", "row 2, Category"),
        ("lines/Kael.csv", "Name,Category\n,Art", "needs a Name or Takes"),
        ("lines/Kael.csv", "Name,Category,Subtitle\na,Art,Now, go", "row 2: more cells"),
        ("lines/Kael.csv", "Name,Category,Subtitle,Direction\na,Art,Now, go,\nb,Art,Go,", "row 2: more cells"),
        ("lines/Kael.csv", 'Name,Category,Subtitle\na,Art,"Go\nb,Art,Stop', "row 2: a quote is not closed"),
        ("lines/Kael.tsv", "Name\tCategory", "the same table as Kael.csv"),
        ("rules/config.toml", "gap_second = 1", "Did you mean gap_seconds"),
        ("rules/config.toml", "gap_seconds = -1", "gap_seconds: '-1' should be from 0"),
        ("rules/config.toml", "\ngap_seconds = 0,8", "line 2"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, file, text, message):
    write_project(tmp_path, {"Kael": [row("a", "Art", 0)]})
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError) as raised:
        load_project(tmp_path)
    assert file.split("/")[1] in str(raised.value)
    assert message in str(raised.value)


def test_the_shipped_config_shows_the_defaults():
    assert load_config(ROOT / "rules/config.toml") == Config()


def test_the_shipped_priorities():
    rules = load_rules(ROOT / "rules/rules.csv")
    order = "Downed Revive Victory TalentReady Art BattleStart TakeControl Reaction LowHP Gauge Critical Enemy Aid Miss"
    priorities = [rules.find(name).priority for name in [*order.split(), "Evade", "LevelUp", "Field"]]
    assert priorities == [100, 90, 80, 70, 60, 55, 55, 45, 40, 35, 30, 25, 20, 15, 15, 10, 5]
    assert rules.find("Reaction.Break").off


def test_keys_from_a_later_version_are_refused(tmp_path):
    (tmp_path / "a.keys.json").write_text('{"version": 2, "curves": {}}')
    with pytest.raises(InputError, match="newer"):
        load_keys(tmp_path / "a.keys.json")


def test_full_width_letters_change_nothing(tmp_path):
    (tmp_path / "clean.csv").write_text("Category,Priority\nArt,70\n")
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Category")
    (tmp_path / "pasted.csv").write_text(f"{wide},Priority\nArt,70\n", encoding="utf-8")
    clean, pasted = load_rules(tmp_path / "clean.csv"), load_rules(tmp_path / "pasted.csv")
    assert pasted.all() == clean.all()


@pytest.mark.parametrize("text", ["gap_seconds\xa0=\u30002\n", "gap_seconds = 2\r"])
def test_a_pasted_or_typed_config(tmp_path, text):
    (tmp_path / "config.toml").write_bytes(text.encode())
    assert load_config(tmp_path / "config.toml") == Config(gap_seconds=2)


def test_keys_as_a_person_or_another_tool_writes_them(tmp_path):
    text = '{"version": 1.0, "visemes": [[0.2, "AA"], [0, "pp"]], "curves": {"AA": [["0.2", 1]]}}'
    (tmp_path / "a.keys.json").write_text(text)
    keys = load_keys(tmp_path / "a.keys.json")
    assert (keys.visemes, keys.curves["aa"]) == ([(0, "PP"), (0.2, "aa")], [(0.2, 1)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"curves": {\n"aa": [],\n"ih": [[0, 1],]\n}}', "line 3: .*trailing comma"),
        ('{"curves": {}, "visemes": [[0, "MM"]]}', "visemes: 'MM' is not one of sil, PP"),
        ('{"curves": {"aa": [[0, "nan"]]}}', r"curves\[...\]\[0\]\[1\]"),
        ('{"curves": {}, "duration": "inf"}', "duration"),
    ],
)
def test_a_slip_in_edited_keys_is_placed(tmp_path, text, message):
    (tmp_path / "a.keys.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_keys(tmp_path / "a.keys.json")
