"""The two cores have the same files and function names, and take their messages from one table."""

import ast
import json
import re
import subprocess
from enum import StrEnum

import pytest

from projects import ROOT, as_feed
from xeno_voice.core.messages import Why
from xeno_voice.shipping import bank_file

PYTHON, NATIVE = ROOT / "voice/xeno_voice/core", ROOT / "voice/native/src/core"
WITHOUT_RULES = ("__init__", "records", "state", "values", "world")
ONLY_IN_PYTHON = ("step", "tests_in", "rule_key", "rule_among")  # the last two are inside C++'s rule_for


def read(folder, pattern):
    return "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob(pattern)))


@pytest.mark.parametrize("name", sorted({path.stem for path in PYTHON.glob("*.py")} - {*WITHOUT_RULES}))
def test_each_function_has_a_twin_in_the_file_of_the_same_name(name):
    """One that works in place may have a verb in front: `most_specific` is `keep_most_specific`."""
    native = read(NATIVE, f"{name}.*")
    functions = re.findall(r"^def ([a-z]\w+)", read(PYTHON, f"{name}.py"), re.MULTILINE)
    assert native
    assert [own for own in functions if f"{own}(" not in native and own not in ONLY_IN_PYTHON] == []


def test_both_cores_give_every_message_with_the_arguments_that_its_wording_uses():
    statements = [
        ast.unparse(node)
        for path in PYTHON.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Return | ast.Assign | ast.Expr)
    ]
    native = read(NATIVE, "*.cpp")
    assert set(re.findall(r'"([A-Z_]{4,})"', native)) == set(Why.__members__)
    for why in Why:
        names = re.findall(r"\{(\w+)\}", why)
        assert why.count("{") == why.count("}") == len(names), why.name
        ours = [text for text in statements if re.search(rf"\bWhy\.{why.name}\b", text)]
        theirs = [text for text in native.split(";") if f'"{why.name}"' in text]
        assert ours, why.name
        assert all(f"{name}=" in text for name in names for text in ours), why.name
        assert all(f'{{"{name}",' in text for name in names for text in theirs), why.name


def test_a_rewording_reaches_the_library_through_the_bank(built, sample, tmp_path, monkeypatch):
    wording = {why.name: why.value for why in Why} | {"NOT_IN_CAST": "¿{speaker}? Nobody knows {speaker}"}
    monkeypatch.setattr(bank_file, "Why", StrEnum("Why", wording))
    (tmp_path / "voice.bank").write_bytes(bank_file.edition_file(sample[0].bank))
    feed = as_feed([{"event": "speak", "id": "{Zed}", "category": "Art"}])
    record = subprocess.check_output([built / "xeno-replay", tmp_path / "voice.bank", "-"], input=feed.encode())
    assert json.loads(record)["detail"] == "¿{Zed}? Nobody knows {Zed}"
