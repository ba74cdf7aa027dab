import json
import subprocess

import pytest

from heads import packed, unpacked, write_head
from projects import ROOT, row, run, write_project
from xeno_pipeline.exchange.export.gltf import best_rig
from xeno_pipeline.exchange.export.model import read_model
from xeno_pipeline.exchange.export.morph_names import match_targets
from xeno_voice import InputError, load_project
from xeno_voice.project.rig import shipped_rig

ARKIT = shipped_rig("arkit").controls
VOWELS = ["Fcl_MTH_A", "Fcl_MTH_I", "Fcl_MTH_U", "Fcl_MTH_E", "Fcl_MTH_O"]
KEYS = {
    "duration": 1,
    "visemes": [[0, "sil"], [0.1, "PP"], [0.2, "aa"], [0.5, "FF"], [0.6, "ou"], [0.9, "sil"]],
    "curves": {"aa": [[0.2, 0], [0.3, 0.8], [0.5, 0]], "ou": [[0.6, 0], [0.7, 0.5], [0.9, 0]]},
}


@pytest.fixture
def game(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 2, Expression="angry")], "Mira": [row("ow", "Hurt")]})
    for take in tmp_path.glob("lines/*/*.wav"):
        take.with_suffix(".keys.json").write_text(json.dumps(KEYS))
    return tmp_path


def test_a_model_of_several_meshes_is_valid_and_plays_our_weights(game, needs):
    needs("node")
    if not (ROOT / "tests/vrma/node_modules").is_dir():
        needs("the packages that npm install puts in tests/vrma")
    face = {f"blendShape1.{name.replace('Left', '_L').replace('Right', '_R')}": name for name in reversed(ARKIT)}
    del face["blendShape1.mouthFunnel"]
    head = write_head(game / "head.glb", Face=["Freckles", *face], Teeth=["JawOpen"], Hat=["Tilt"])
    before = head.read_bytes()
    done = run("export", "gltf", "--model", head, cwd=game)
    assert (done.returncode, "no morph target for mouthFunnel;" in done.stderr) == (1, True)
    assert head.read_bytes() == before
    out = game / "export/gltf/Kael.glb"
    assert [animation["name"] for animation in unpacked(out)[0]["animations"]] == ["go_1", "go_2"]
    played = json.loads(subprocess.check_output(["node", ROOT / "tests/vrma/play.js", out, "go_2"]))
    assert played["faults"] == []
    keys = load_project(game).lines[0].takes[1].keys
    ours = [keys.weights_for(shipped_rig("arkit"), frame / 100, "angry") for frame in range(100)]
    for target, control in ({f"Face/{own}": name for own, name in face.items()} | {"Teeth/JawOpen": "jawOpen"}).items():
        assert played["weights"][target] == pytest.approx([weights[control] for weights in ours], abs=0.01)
    assert max(played["weights"]["Teeth/JawOpen"]) > 0.4
    assert (set(played["weights"]["Face/Freckles"]), set(played["weights"]["Hat/Tilt"])) == ({0.5}, {0})


def test_an_export_is_not_written_over_its_own_model(game):
    head = write_head(game / "Kael.glb", Face=VOWELS)
    assert run("export", "gltf", "--model", head, cwd=game).returncode == 0
    for model, out in ((head, "."), (game / "export/gltf/Mira.glb", "export/gltf")):
        before = model.read_bytes()
        assert run("export", "gltf", "--model", model, "-o", out, cwd=game).returncode == 2
        assert model.read_bytes() == before


def test_a_rig_that_the_model_has_nothing_of_is_refused(game):
    done = run("export", "gltf", "--model", write_head(game / "a.glb", Face=VOWELS), "--rig", "arkit", cwd=game)
    assert (done.returncode, "Fcl_MTH_A" in done.stderr, (game / "export").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("control", "targets", "found"),
    [
        ("jawOpen", ["mouthOpen", "JAW_OPEN"], [1]),
        ("jawOpen", ["CC_Base_jawOpen", "jawopen"], [1]),
        ("jawOpen", ["head:BS_jawOpen"], [0]),
        ("eyeBlinkLeft", ["eyeBlink_R", "Eye_Blink.L", "eyeBlink"], [1]),
        ("browInnerUp", ["browInnerUp_L", "browInnerUp_R"], [0, 1]),
        ("PP", ["viseme_FF", "viseme_PP"], [1]),
        ("ih", ["viseme_I"], [0]),
        ("kk", ["vrc.v_kk"], [0]),
        ("aa", ["Hair_A", "Face.M_F00_000_00_Fcl_MTH_A"], [1]),
        ("aa", ["Hair_A", "banana"], []),
        ("ou", ["あ", "う"], [1]),
        ("angry", ["Fcl_BRW_Angry", "Fcl_ALL_Angry"], [1]),
    ],
)
def test_names_as_models_have_them(control, targets, found):
    assert sorted(match_targets([control], targets)) == found


@pytest.mark.parametrize("rig", ["vrm", "oculus", "arkit"])
def test_the_rig_is_chosen_to_fit_the_model(tmp_path, rig):
    assert best_rig(read_model(write_head(tmp_path / "a.glb", Face=shipped_rig(rig).controls))) == rig


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nodes": [{"mesh": 3}]}, "mesh 3"),
        ({"nodes": 7}, "nodes"),
        ({"nodes": [{"mesh": 0, "weights": [1]}]}, "disagree"),
        ({"nodes": [{}]}, "no morph targets"),
        ({"accessors": []}, "accessor 0"),
        ({"buffers": [{"byteLength": 99}]}, "cut short"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 99}]}, "outside"),
        ({"images": [{"uri": "skin.png"}]}, "skin.png"),
    ],
)
def test_a_faulty_model_is_named_with_its_fault(tmp_path, change, message):
    document, data = unpacked(head := write_head(tmp_path / "head.glb", Face=VOWELS))
    head.write_bytes(packed(document | change, data))
    with pytest.raises(InputError, match=rf"head\.glb.*{message}"):
        read_model(head)


def test_a_model_cut_short_anywhere_is_an_error(tmp_path):
    whole = (head := write_head(tmp_path / "head.glb", Face=VOWELS)).read_bytes()
    for length in range(0, len(whole), 7):
        head.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged"):
            read_model(head)
