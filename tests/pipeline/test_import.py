"""DataTables in the forms that the engine writes."""

import json

import pytest

from projects import row, run, write_project
from xeno_pipeline.exchange.unreal.importing import import_tables
from xeno_voice import InputError, load_project

WAVE = "/Script/Engine.SoundWave'/Game/Voice/Kael/SW_Slash_01.SW_Slash_01'"
CSV = f'''---,Category,Art,Addressee,Reply,Takes,Expression,ExpressionWeight,Subtitle,Direction
Slash,"(TagName=""XenoCore.Voice.Art"")","/Script/XenoCore.ArtDefinition'/Game/Arts/DA_XenoCore_BackSlash.DA_XenoCore_BackSlash'",\
"/Game/Party/DA_XenoCore_Member_Mira.DA_XenoCore_Member_Mira","(TagName=""None"")",\
"((Sound=""{WAVE}"",Keys=((T=0.1,Id=""aa""),(T=0.2,Id=""oh""))),(Sound=/Game/Voice/SW_Slash_02.SW_Slash_02,Keys=))",\
"angry","0.800000","NSLOCTEXT(""DT [0A]"", ""Slash_Subtitle"", ""Don\\'t \\""stop\\"", 行くぞ\\n!"")","[shouts]"
Idle,"XenoCore.Voice.Field.Idle","None","None","(TagName="""")","","None","1.000000","INVTEXT(""Hm."")",""
'''
JSON = [
    {
        "Name": "Slash",
        "Category": {"TagName": "XenoCore.Voice.Art"},
        "Art": {"AssetPath": {"PackageName": "/Game/Arts/DA_XenoCore_BackSlash", "AssetName": "DA_XenoCore_BackSlash"}},
        "Addressee": {"AssetPathName": "/Game/Party/DA_Mira.DA_Mira", "SubPathString": ""},
        "Reply": {"TagName": "None"},
        "Takes": [{"Sound": WAVE, "Keys": [{"T": 0.1}]}, '(Sound="/Game/Voice/SW_Slash_02.SW_Slash_02")'],
        "Expression": "angry",
        "ExpressionWeight_3_0123456789ABCDEF0123456789ABCDEF": 0.800000011920929,
        "Subtitle": 'NSLOCTEXT("DT [0A]", "0B", "Don\\\'t \\"stop\\", 行くぞ\\n!")',
        "Direction": "[shouts]",
    },
    {
        "Name": "Idle",
        "Category": '(TagName="XenoCore.Voice.Field.Idle")',
        "Art": "None",
        "Takes": [],
        "Subtitle": "Hm.",
    },
]
RULES = "---,Category,Priority,Chance,AIChance,bOverlaps\n"
RULES += 'Hurt,"(TagName=""XenoCore.Voice.Hurt"")","2","0.500000","0.250000","True"\n'


@pytest.mark.parametrize(
    ("suffix", "text"), [("csv", CSV), ("json", json.dumps(JSON, ensure_ascii=False))], ids=["csv", "json"]
)
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_lines_and_rules_come_in(tmp_path, suffix, text, encoding):
    (lines := tmp_path / f"DT_XenoCore_Voice_Kael.{suffix}").write_bytes(text.encode(encoding))
    (rules := tmp_path / "DT_XenoCore_VoiceRules.csv").write_bytes(RULES.encode(encoding))
    import_tables([lines, rules], tmp_path / "game", character=None, overwrite=False)
    project = load_project(tmp_path / "game")
    slash, idle = project.character("Kael").lines
    assert (slash.category, slash.art, slash.addressee, slash.reply) == ("Art", "BackSlash", "Mira", "")
    assert (slash.listed, slash.expression_weight) == (("SW_Slash_01", "SW_Slash_02"), 0.8)
    assert slash.subtitle == 'Don\'t "stop", 行くぞ\n!'
    assert (idle.category, idle.art, idle.expression, idle.listed, idle.subtitle) == ("Field.Idle", "", "", (), "Hm.")
    hurt = project.rules.find("Hurt.Light")
    assert (hurt.priority, hurt.chance, hurt.ai_chance, hurt.overlaps) == (2, 0.5, 0.25, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Idle,", "slash,", "row 3: 'slash' is already the name of row 2"),
        ("0.800000", "much", "row 2, ExpressionWeight"),
        ('INVTEXT(""Hm."")', 'LOCTABLE(""a"", ""b"")', "string table"),
        ('Keys=))"', 'Keys=)"', "row 2, Takes: the brackets"),
        ("Category", "Damage", "not a table of voice lines or rules"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, old, new, message):
    (tmp_path / "Kael.csv").write_text(CSV.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        import_tables([tmp_path / "Kael.csv"], tmp_path / "game", character=None, overwrite=False)
    assert not (tmp_path / "game").exists()


def test_a_table_is_never_overwritten_unasked(tmp_path):
    write_project(tmp_path, {"Kael": [row("mine", "Art")]})
    (tmp_path / "DT_Lines.csv").write_text(CSV, encoding="utf-8")
    mine = (tmp_path / "lines/Kael.csv").read_bytes()
    assert run("import", "DT_Lines.csv", "--as", "kael", cwd=tmp_path).returncode == 2
    assert (tmp_path / "lines/Kael.csv").read_bytes() == mine
    assert run("import", "DT_Lines.csv", "--as", "kael", "--overwrite", cwd=tmp_path).returncode == 0
    assert (tmp_path / "lines/Kael.csv.bak").read_bytes() == mine
    assert load_project(tmp_path).character("Kael").lines[0].name == "Slash"
