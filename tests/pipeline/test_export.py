import csv
import json
import re
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile

from heads import unpacked
from projects import ROOT, as_feed, ask, at, row, run, tone, write_project
from recordings import WORDS, phrase, save
from xeno_voice import load_project

AWKWARD = 'He said "no", didn\'t he?\n行くぞ！ \\n (=1)'
BY_HAND = {"curves": {"aa": [[0.2, 0.8], [0.4, 0.1], [0.4, 0.6], [0.5, 0.5]]}}


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    root = tmp_path_factory.mktemp("export")
    rows = [
        row("map", "Art", 0, Art="Back Slash", Subtitle=WORDS["map"], Expression="angry", **{"Expression Weight": 0.8}),
        row(
            "odd, one",
            "Field.Exchange",
            0,
            Takes="é 1.wav|gone.wav",
            Addressee="Old Tom",
            Reply="Field.Reply",
            Subtitle=AWKWARD,
        ),
        row("sum", "Boss.Two", 1, Subtitle="=1+1", Direction="-flat", Volume=-3.5, Expression="smirk"),
    ]
    write_project(root, {"Kael": rows, "Old Tom": [row("yes", "Field.Reply", 2)]})
    for name in ("map_1", "é 1"):
        save(root / f"recordings/Kael/{name}.wav", phrase("map"))
    run("bake", cwd=root)
    (root / "lines/Kael/sum_1.keys.json").write_text(json.dumps(BY_HAND))
    return root


@pytest.fixture
def game(baked, tmp_path):
    return shutil.copytree(baked, tmp_path / "game")


def tables(root):
    project = load_project(root)
    fields = (
        "name",
        "category",
        "art",
        "addressee",
        "reply",
        "listed",
        "expression",
        "expression_weight",
        "subtitle",
        "direction",
        "volume",
    )
    lines = {
        who.name: [[getattr(line, field) for field in fields] for line in who.lines] for who in project.cast.values()
    }
    return lines, [{column: text for column, text in row.cells.items() if text} for row in project.rules.rows.values()]


def test_unreal_out_and_in_again_gives_the_same_tables(game, tmp_path):
    assert run("export", "unreal", cwd=game).returncode == 0
    out = game / "export/unreal"
    sound = soundfile.info(out / "Kael/VO_Kael_é_1.wav")
    assert (sound.channels, sound.subtype) == (1, "PCM_16")
    with (out / "Kael/DT_XenoCore_Voice_Kael.csv").open(encoding="utf-8-sig", newline="") as file:
        first, *_ = rows = list(csv.DictReader(file))
    assert (first["---"], first["Category"]) == ("map", '(TagName="XenoCore.Voice.Art")')
    assert 'Sound="/Game/Voice/Kael/VO_Kael_map_1.VO_Kael_map_1"' in first["Takes"]
    assert not any(cell.startswith(("=", "-f")) for cells in rows for cell in cells.values())
    structs = re.findall(r"public FTableRowBase(.*?)\};", (out / "XenoVoiceRows.h").read_text(), re.DOTALL)
    headers = [list(first), (out / "DT_XenoCore_VoiceRules.csv").read_text().splitlines()[0].split(",")]
    assert [re.findall(r"UPROPERTY\(.*\) \S+ (\w+)", struct) for struct in structs] == [
        header[1:] for header in headers
    ]
    assert 'Tag="XenoCore.Voice.Boss.Two"' in (out / "XenoVoiceTags.ini").read_text()

    assert run("--project", tmp_path / "again", "import", out).returncode == 0
    assert tables(tmp_path / "again") == tables(game)
    assert b"'=1+1" in (tmp_path / "again/lines/Kael.csv").read_bytes()
    assert (tmp_path / "again/lines/Kael.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_curve_table_gives_the_keys(game):
    run("export", "unreal", cwd=game)
    (_, *times), *rows = csv.reader((game / "export/unreal/Kael/CT_Kael_map_1.csv").read_text().splitlines())
    times, keys = list(map(float, times)), load_project(game).lines[0].takes[0].keys
    assert all(a < b for a, b in pairwise(times))
    for shape, *weights in rows:
        assert all(
            abs(np.interp(t, times, list(map(float, weights))) - keys.weights(t)[shape]) < 0.001
            for t in np.arange(0, 2, 0.013)
        )


@pytest.mark.parametrize("names", [("a b", "ab"), ("None", "x"), ("a.b", "a_b")])
def test_names_that_would_collide_in_the_engine_are_refused(tmp_path, names):
    write_project(tmp_path, {"Kael": [row(name, "Art") for name in names]})
    done = run("export", "unreal", cwd=tmp_path)
    assert (done.returncode, "nothing was exported" in done.stderr, (tmp_path / "export").exists()) == (2, True, False)


def test_a_rejected_take_leaves_the_export_and_an_edited_file_is_never_replaced(game):
    run("export", "json", cwd=game)
    (game / "lines/Old Tom/yes_2.rejected").touch()
    run("export", "json", cwd=game)
    out = game / "export/json"
    manifest = json.loads((out / "manifest.json").read_text())
    assert manifest["lines"]["Old Tom"][0]["takes"] == ["lines/Old Tom/yes_1.wav"]
    assert {path.relative_to(out).as_posix() for path in out.rglob("*.wav")} == set(manifest["takes"])
    assert (manifest["config"]["gap_seconds"], manifest["rules"][1]["chance"]) == (0.8, 1)
    assert manifest["takes"]["lines/Kael/sum_1.wav"]["keys"]["curves"]["aa"] == BY_HAND["curves"]["aa"]
    mine = tone(out / "lines/Kael/map_1.wav").read_bytes()
    assert (
        run("export", "json", cwd=game).returncode == run("export", "json", "-o", "lines/x", cwd=game).returncode == 2
    )
    assert (out / "lines/Kael/map_1.wav").read_bytes() == mine


@pytest.mark.parametrize(("line", "expression"), [(0, {"angry": 0.8}), (2, {"smirk": 1})])
def test_a_vrma_is_valid_and_three_vrm_gives_our_weights(game, needs, line, expression):
    needs("node")
    if not (ROOT / "tests/vrma/node_modules").is_dir():
        needs("the packages that npm install puts in tests/vrma")
    run("export", "vrma", cwd=game)
    take = load_project(game).lines[line].takes[0]
    loaded = json.loads(
        subprocess.check_output(["node", ROOT / "tests/vrma/load.js", game / f"export/vrma/Kael/{take.stem}.vrma"])
    )
    assert loaded["faults"] == []
    assert len(loaded["weights"]) == 6
    assert loaded["hips"] == pytest.approx([0, 0.92, 0])
    keys = take.keys
    for name, weights in loaded["weights"].items():
        frames = [frame for frame in range(len(weights)) if line == 0 or frame != 40]  # where the keys jump
        ours = [(keys.weights(frame / 100) | expression)[name] for frame in frames]
        assert [weights[frame] for frame in frames] == pytest.approx(ours, abs=0.01)


def test_a_vrma_has_the_skeleton_and_layout_that_univrm_and_blender_expect(game):
    run("export", "vrma", cwd=game)
    document, _ = unpacked(game / "export/vrma/Kael/sum_1.vrma")
    nodes, described = document["nodes"], document["extensions"]["VRMC_vrm_animation"]
    bones = {name: bone["node"] for name, bone in described["humanoid"]["humanBones"].items()}
    limbs = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
    assert {"hips", "spine", "head", *(side + limb for side in ("left", "right") for limb in limbs)} <= set(bones)

    def places(node, origin):
        yield node, (place := origin + np.array(nodes[node]["translation"]))
        for child in nodes[node].get("children", ()):
            yield from places(child, place)

    place = dict(places(document["scenes"][0]["nodes"][0], 0))
    assert set(place) == set(bones.values())
    shoulder, hand, other = (place[bones[name]] for name in ("leftUpperArm", "leftHand", "rightHand"))
    assert (hand[0] > shoulder[0] > 0, hand[1], other[0]) == (True, shoulder[1], -hand[0])
    animated = [channel["target"]["node"] for channel in document["animations"][0]["channels"]]
    assert animated == list(range(len(bones), len(nodes)))
    assert len({node["name"] for node in nodes}) == len(nodes)
    for accessor in document["accessors"]:
        size = 4 * accessor["count"] * {"SCALAR": 1, "VEC3": 3}[accessor["type"]]
        assert document["bufferViews"][accessor["bufferView"]]["byteLength"] == size


def test_rhubarbs_four_forms_agree_for_a_folder_of_takes(game, tmp_path):
    assert run("export", "rhubarb", game / "lines/Kael", "-o", "out", "--preston-blair", cwd=tmp_path).returncode == 0
    document = json.loads((tmp_path / "out/map_1.json").read_text())
    cues = [(cue["start"], cue["end"], cue["value"]) for cue in document["mouthCues"]]
    assert (cues[0][0], cues[-1][1]) == (0, document["metadata"]["duration"])
    assert all(a[1] == b[0] and a[2] != b[2] for a, b in pairwise(cues))
    assert {"A", "B", "C", "F"} <= {shape for _, _, shape in cues} <= set("ABCDEFGX")
    assert [shape for _, _, shape in cues].count("A") >= 5
    assert min(end - start for start, end, _ in cues) > 2 / 24
    xml = ElementTree.parse(tmp_path / "out/map_1.xml").findall("mouthCues/mouthCue")
    assert [(float(cue.get("start")), float(cue.get("end")), cue.text) for cue in xml] == cues
    tsv = (tmp_path / "out/map_1.tsv").read_text().splitlines()
    assert tsv == [f"{start:.2f}\t{shape}" for start, _, shape in [*cues, (cues[-1][1], 0, "X")]]
    header, *dat = (line.split() for line in (tmp_path / "out/map_1.dat").read_text().splitlines())
    assert (header, dat[0][0], dat[-1][1]) == (["MohoSwitch1"], "1", "rest")
    assert all(int(a[0]) < int(b[0]) for a, b in pairwise(dat))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:01,500\nKael: <\u2060b>a\n-\u2060-> &\n\n"
            "2\n00:00:01,100 --> 00:00:01,300\nMira: ow\n\n",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n1\n00:00:01.000 --> 00:00:01.500\n<v Kael>&lt;b&gt;a\n--&gt; &amp;\n\n"
            "2\n00:00:01.100 --> 00:00:01.300\n<v Mira>ow\n\n",
        ),
    ],
)
def test_subtitles_are_timed_as_the_wav_and_stay_text(tmp_path, name, expected):
    write_project(
        tmp_path, {"Kael": [row("a", "Art", Subtitle="<b>a\n\n--> &")], "Mira": [row("ow", "Hurt", seconds=0.2)]}
    )
    feed = as_feed([at(100, "ping"), ask(101, "Kael", "Art"), ask(101.1, "Mira", "Hurt"), at(101.5, "stop")])
    assert run("narrate", "-", "--mute", "--subtitles", name, cwd=tmp_path, input=feed).returncode == 0
    assert (tmp_path / name).read_text(encoding="utf-8") == expected
