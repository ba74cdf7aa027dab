"""The pipeline runs one way."""

import ast

import pytest

from projects import ROOT
from xeno_pipeline.bake.flags import Flag
from xeno_pipeline.lips.keyer import Doubt
from xeno_pipeline.lips.poses import POSES
from xeno_pipeline.words.phones import PHONES

STAGES = ["audio", "words", "speech", "lips", "bake"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


@pytest.mark.parametrize("stage", STAGES[:-1])
def test_a_stage_imports_no_later_one(stage):
    later = [["xeno_pipeline", name] for name in STAGES[STAGES.index(stage) + 1 :]]
    paths = list((ROOT / "pipeline/xeno_pipeline" / stage).rglob("*.py"))
    assert paths
    assert [(path.name, name) for path in paths for name in imports(path) if name.split(".")[:2] in later] == []


def test_each_phone_has_a_pose_and_each_doubt_a_flag():
    assert set(PHONES) <= set(POSES)
    assert {doubt.value for doubt in Doubt} <= {flag.value for flag in Flag}
