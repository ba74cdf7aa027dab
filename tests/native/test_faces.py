"""The native library's faces are Python's, to within rounding."""

import ctypes as c
import json
import random
import shutil

import pytest

from baking import released_project
from native_library import Native, as_struct
from projects import party, run, write_project
from xeno_voice import Narrator, Spoke, load_project
from xeno_voice.project.rig import SHAPES, SHIPPED
from xeno_voice.project.track import VISEMES
from xeno_voice.shipping.bank_file import pack, project_file

OWN_RIG = """Input,Control,Weight,Times
jaw,Jaw_Down,0.9,
PP,Lèvres,0.9,jaw
ou,Kiss,1,
sil,Kiss,0.25,jaw
oh,Kiss,-0.5,
aa,Lèvres,0.333333,free
Happy,Smile,0.8,free
Très fâché,Smile,0.6,jaw
blink,Eyelids,1,
brow,Eyelids,0.2,
nod,Head_Pitch,0.3,
"""


def compare(library, project, bank, rigs, lines, **languages):
    """Has each line spoken, and looks before, during and after it. Gives how many of the faces were not at rest."""
    python, dice, moved = Narrator(project, seed=1, **languages), random.Random(1), 0
    with Native(library, bank, seed=1, **{name: tag.encode() for name, tag in languages.items()}) as native:
        for line in lines:
            who, began = line.character, python.timeline.now
            events = party(who, t=began), {"event": "speak", "id": who, "line": line.name, "force": True}
            assert not any(native.post(as_struct(event)) for event in events)
            (spoke,) = (told for told in python.feed(*events) + python.update(0.0) if isinstance(told, Spoke))
            native.update(0.0)
            on_keys = [dice.randrange(int(spoke.duration * 100) + 1) / 100 for _ in range(4)]
            for elapsed in (
                -0.1,
                0,
                0.01,
                spoke.duration,
                *on_keys,
                *(dice.uniform(0, spoke.duration) for _ in range(8)),
            ):
                for rig in rigs:
                    face = python.face(who, at=began + elapsed, rig=rig)
                    theirs = native.controls(who.upper(), rig.upper(), began + elapsed)
                    assert list(theirs) == list(face.controls)
                    assert theirs == pytest.approx(face.controls, abs=1e-5), (spoke.take, rig, elapsed)
                    moved += theirs != native.controls("Nobody", rig, began + elapsed)
                assert native.nod(who.encode(), began + elapsed) == pytest.approx(face.nod, abs=1e-5)
            python.update(30.0)
            native.update(30.0)
            past = began + spoke.duration / 2
            assert native.controls(who, rigs[0], past) == pytest.approx(
                python.face(who, at=past, rig=rigs[0]).controls, abs=1e-5
            )
    return moved


def playable(project):
    return [line for line in project.lines if line.playable]


def random_keys(dice):
    def curve(low=0.0, high=1.0):
        times = sorted(round(dice.uniform(-0.1, 1.1), dice.choice([1, 2, 6])) for _ in range(dice.randint(0, 12)))
        return [(time, round(dice.uniform(low, high), 4)) for time in times]

    parts = {
        "duration": dice.choice([0.8, 1.0, 1.2]),
        "visemes": [(time, dice.choice(VISEMES)) for time, _ in curve()],
        "strengths": curve(),
        "jaw": curve(),
        "stresses": curve(),
        "blinks": [time for time, _ in curve()],
    }
    given = {name: part for name, part in parts.items() if dice.random() < 0.7}
    return given | {"curves": {shape: curve(-0.5, 1.5) for shape in SHAPES}}


def keyed_project(root, config="", count=20):
    """Every fourth take has no keys."""
    dice, moods = random.Random(config), ["", "HAPPY", "très FÂCHÉ", "sad", "jaw"]
    rows = [
        {"Name": f"r{at}x", "Category": "Story", "Expression": moods[at % 5], "Expression Weight": 0.7}
        | {"takes": 1, "seconds": dice.choice([0.375, 0.625, 1.0])}
        for at in range(count)
    ]
    write_project(root, {"Kael": rows, "Mira": rows[:4]}, config=config)
    for at, take in enumerate(sorted(root.glob("lines/*/*.wav"))):
        if at % 4:
            take.with_suffix(".keys.json").write_text(json.dumps(random_keys(dice)))
    (root / "rigs").mkdir()
    (root / "rigs/Puppet.csv").write_text(OWN_RIG, encoding="utf-8")
    return root


def test_the_sample_in_each_language(library, sample):
    project, bank = sample
    for voice in project.languages:
        lines = random.Random(voice).sample(playable(project), 25)
        assert compare(library, project, bank, SHIPPED, lines, voice=voice) > 500


@pytest.mark.parametrize(
    "config",
    [
        "",
        "lip_sync_weight_scale = 1.7\nlip_sync_blend_speed = 18\n[faces.Mira]\nlip_sync = false",
        "[faces.KAEL]\nlip_sync_weight_scale = 0.5",
    ],
)
def test_own_rig_with_drawn_keys_and_with_none(library, tmp_path, config):
    project = load_project(keyed_project(tmp_path, config))
    assert compare(library, project, project_file(project), [*SHIPPED, "Puppet"], playable(project)) > 500


def test_own_rig_stands_in_for_one_that_ships(library, tmp_path):
    shutil.copy(keyed_project(tmp_path, count=4) / "rigs/Puppet.csv", tmp_path / "rigs/VRM.csv")
    project = load_project(tmp_path)
    assert compare(library, project, project_file(project), ["vrm"], playable(project)) > 30


def test_released_keys(library, tmp_path):
    released_project(tmp_path)
    project = load_project(tmp_path)
    assert any(take.keys and not take.keys.jaw for line in project.lines for take in line.playable)
    assert compare(library, project, project_file(project), SHIPPED, playable(project) * 3) > 100


def test_a_short_array_and_unknown_names(library, sample):
    with Native(library, sample[1]) as native:
        weights = (c.c_float * 3)(7, 7, 7)
        assert native.face(b"Kael", b"nothing", 0.0, weights, 3) == native.rig_control_count(b"\xff") == 0
        assert native.face(None, None, float("nan"), None, 3) == native.face(b"Kael", None, 0.0, weights, -1) == 5
        assert list(weights) == [7, 7, 7]
        assert native.face(b"\xff", b"oculus", 0.0, weights, 2) == 15
        assert list(weights) == [1, 0, 7]
        assert [native.rig_control_name(None, index) for index in (-1, 0, 5)] == [None, b"aa", None]


def test_a_damaged_face_section_is_refused_or_plays_within_bounds(library, tmp_path):
    """The checksum is made right, so that the damage reaches the section's reader."""
    rest, sections = project_file(load_project(keyed_project(tmp_path, count=4)))[20:], {}
    while rest:
        end = 8 + int.from_bytes(rest[4:8], "little")
        sections[rest[:4]], rest = rest[8:end], rest[end:]
    whole, dice, refused = sections[b"FACE"], random.Random(1), 0
    for faces in (whole + b"\0", b"\xff" * 99, *(whole[:size] for size in range(0, len(whole), 97))):
        with pytest.raises(ValueError, match="damaged, at `FACE`"):
            Native(library, pack(sections | {b"FACE": faces}))
    for at in dice.sample(range(len(whole)), 200):
        try:
            native = Native(library, pack(sections | {b"FACE": whole[:at] + dice.randbytes(1) + whole[at + 1 :]}))
        except ValueError:
            refused += 1
            continue
        with native:
            for event in (party("Kael"), {"event": "speak", "id": "Kael", "category": "Story", "force": True}):
                native.post(as_struct(event))
            native.update(0.2)
            for rig in (*SHIPPED, "puppet"):
                assert all(0 <= weight <= 1 for weight in native.controls("Kael", rig, 0.2).values())
    assert 0 < refused < 200


@pytest.mark.parametrize("form", ["bank", "json"])
def test_an_export_into_the_projects_own_folder_is_refused(tmp_path, form):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    keyed_project(tmp_path, count=2)
    before, done = files(), run("export", form, "-o", "lines/..", cwd=tmp_path)
    assert done.returncode == 2
    assert "the project's own folder" in done.stderr
    assert files() == before
