"""The Takes view and its editor, in a real Chromium."""

import csv
import io
import json
import os
import re
import shutil
import struct

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from playwright.sync_api import expect

import browsing
import reviewing
from projects import row, write_project
from recordings import RATE, WORDS, lufs, phrase, save, silence
from reviewing import CHOSEN, command, drag, drop, find, keys_in, middle_of, press, studio_of, visemes
from xeno_cli.main import cli
from xeno_pipeline.script.actor_script import cues
from xeno_voice import load_project
from xeno_voice.files import seal
from xeno_voice.project.keys import sample

browser, page = browsing.browser, browsing.page
game = reviewing.game


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".replaced" not in path.parts}


def pickups(game):
    project = load_project(game)
    return [cue.name for cue in cues(project, project.character("Kael")) if cue.pickup]


def test_a_take_that_is_baked_again_is_heard_without_a_reload(page, game):
    with studio_of(game, page, "fire"):
        press(page, "Space")
        save(game / "recordings/Kael/fire_1.wav", phrase("bababa"))
        command(game, "bake")
        seconds = soundfile.info(game / "lines/Kael/fire_1.wav").duration
        expect(page.locator("#take-figures")).to_contain_text(f"{seconds:.2f} s")
        page.wait_for_function("s => Math.abs(document.getElementById('take-audio').duration - s) < 0.01", arg=seconds)


def test_each_dropped_file_has_its_own_result(page, game, tmp_path):
    good, silent = save(tmp_path / "a.wav", phrase("fire")), save(tmp_path / "b.wav", silence(1))
    (folder := tmp_path / "day 2").mkdir()
    with (huge := tmp_path / "huge.wav").open("wb") as file:
        file.truncate(257 * 2**20)
    with studio_of(game, page):
        drop(page, "Fire!", good, silent, folder, huge, shutil.copy(good, tmp_path / "c.wav"))
        wanted = ["a.wav → .*fire_2", "b.wav: .*voice|silen", "day 2 is a folder", "huge.wav .* 256 MB", "c.wav → .*_3"]
        expect(page.locator("#drop-results li")).to_have_text(list(map(re.compile, wanted)))
        expect(page.locator(".row", has_text="Fire!")).to_have_count(3)


def test_a_drop_finds_its_row_after_the_table_has_changed_and_can_be_undone(page, game, tmp_path):
    table = game / "lines/Kael.csv"
    with studio_of(game, page):
        page.route("**/api/revision*", lambda _: None)  # this tab has not heard yet
        table.write_bytes(table.read_bytes().replace(b"\nfire", b"\nnew,Evade,New!,\r\nfire"))
        before = contents(game)
        page.request.get(f"{page.url}api/takes")  # another has
        drop(page, "go.wav", save(tmp_path / "a.wav", phrase("go")))
        expect(page.locator(CHOSEN)).to_contain_text("go_1.wav")
        assert [len(line.takes) for line in load_project(game).lines] == [0, 1, 1, 2]
        page.get_by_label("Take back a.wav").click()
        expect(page.locator(".row", has_text="go_1.wav")).to_have_count(0)
        assert contents(game) == before


def test_the_report_marks_rejected_takes_and_keeps_the_words_of_those_off_script(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "in/a.wav", phrase("sword"), words="Fire away!")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.rejected").touch()
    CliRunner().invoke(cli, ["bake", "in", "-o", "out", "--report", "r.html"], catch_exceptions=False)
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator(".row.rejected")).to_contain_text(re.compile("Fire away!.*rejected.*off script"))


def test_the_list_tells_which_takes_play_and_a_replacement_closes_a_pickup(page, game, tmp_path):
    shutil.copy(game / "lines/Kael/go.wav", game / "lines/Kael/Fire take 2.wav")
    with soundfile.SoundFile(game / "lines/Kael/slip_2.ogg", "w", 16_000, 1) as scratch:
        scratch.comment = seal.comment("scratch", "0" * 16)
        scratch.write(phrase("go"))
    (game / "lines/Kael/fire_1.rejected").touch()
    with studio_of(game, page):
        expect(page.locator(".row", has_text="slip_2")).to_contain_text("superseded")
        find(page, "take 2")
        expect(page.locator("#take-problems")).to_contain_text("call it fire_2")
        find(page, "fire_1")
        expect(page.locator("#take-problems")).to_contain_text("Never plays")
        press(page, "r")
        expect(page.locator("#take-problems")).not_to_contain_text("Never plays")
        press(page, "r")
        expect(page.locator(CHOSEN)).to_contain_text("rejected")
        assert pickups(game) == ["fire"]
        drop(page, "Fire!", save(tmp_path / "a.wav", phrase("fire")))
        expect(page.locator(CHOSEN)).to_contain_text("fire_2")
        assert pickups(game) == []
        page.get_by_label("Take back a.wav").click()
        expect(page.locator("#drop-results")).to_contain_text("taken back")
        assert pickups(game) == ["fire"]


def test_the_keys_work_wherever_the_focus_is(page, game):
    with studio_of(game, page):
        page.click("#take-reject")
        expect(page.locator(CHOSEN)).to_contain_text("rejected")
        held = []
        page.route("**/api/take?*", lambda route: held.append(route))
        with page.expect_request(re.compile(r"/api/take\?")):
            press(page, "ArrowDown Space")
        expect(page.locator(CHOSEN)).not_to_contain_text("slip_1")
        expect(page.locator("#take-plot svg")).to_have_count(0)
        page.unroute_all()  # which lets the take arrive
        page.wait_for_function("() => document.getElementById('take-audio').played.length")
        assert (game / "lines/Kael/slip_1.rejected").exists()

        page.fill("#search", "no such line")
        press(page, "Enter Space r v ArrowDown ArrowRight")
        assert page.evaluate("document.getElementById('take-audio').paused")
        page.fill("#search", "don't")
        expect(page.locator(".row")).to_contain_text(["Don’t go!"])


def test_the_choice_stays_in_sight_when_faults_arrive(page, game):
    write_project(game, {"Mira": [row(f"line{n}", "Art", seconds=0.05) for n in range(30)]})
    with studio_of(game, page):
        expect(page.locator(".row", has_text="no keys").first).to_be_attached()
        expect(page.locator(CHOSEN)).to_contain_text("slip_1")
        expect(page.locator(CHOSEN)).to_be_in_viewport(ratio=0.9)


def test_a_corrected_viseme_and_trim_outlast_a_restart_and_a_bake_and_reach_every_export(page, game):
    baked = keys_in(game)
    index = [name for _, name in baked.visemes].index("aa")
    with studio_of(game, page, "fire"):
        page.click(f"[data-cue='{index}']")
        press(page, "p")
        expect(page.locator("#take-face .face")).to_have_attribute("data-pressed", re.compile(r"0\.[6-9]|1"))
        drag(page, "[data-trim='0']", -100)
        press(page, "Control+s")
        expect(page.locator("#edit-note")).to_contain_text("Saved")
    saved = keys_in(game)
    wider = baked.trim_start - saved.trim_start
    assert 0.1 < wider < 0.4
    middle = (baked.visemes[index][0] + baked.visemes[index + 1][0]) / 2 + wider

    (game / "rules/config.toml").write_text("target_loudness = -20")
    command(game, "bake")
    assert keys_in(game).notes["report"]["loudness"] == pytest.approx(-20, abs=0.3)
    with studio_of(game, page, "fire"):
        expect(page.locator(CHOSEN)).to_contain_text("corrected")
        assert "PP" in visemes(page)

    def exported(form, pattern, *options):
        command(game, "export", form, "-o", out := game / f"{form}-{len(list(game.iterdir()))}", *options)
        return next(out.rglob(pattern))

    assert sample(baked.curves["aa"], middle - wider) > 0.4
    for rig, control, weight in [("vrm", "aa", 0), ("oculus", "PP", 1), ("arkit", "mouthPressLeft", 0.7)]:
        manifest = json.loads(exported("json", "manifest.json", "--rig", rig).read_text(encoding="utf-8"))
        (take,) = (take for name, take in manifest["takes"].items() if "fire_1" in name)
        assert take["keys"]["trim_start"] == saved.trim_start
        assert sample(take["keys"]["curves"][control], middle) == pytest.approx(weight, abs=0.2)
    rhubarb = json.loads(exported("rhubarb", "fire_1.json").read_text())
    assert [cue["value"] for cue in rhubarb["mouthCues"] if cue["start"] <= middle < cue["end"]] == ["A"]
    sound = exported("unreal", "*fire_1.wav")
    assert soundfile.info(sound).duration == pytest.approx(baked.duration + wider, abs=0.01)
    table = {
        name: list(map(float, cells))
        for name, *cells in csv.reader(next(sound.parent.glob("*fire_1*.csv")).read_text().splitlines())
    }
    assert np.interp(middle, table["---"], table["aa"]) < 0.05
    document, numbers = read_glb(exported("vrma", "fire_1.vrma"))
    node = document["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"]["aa"]["node"]
    (animation,) = document["animations"]
    sampler = next(
        animation["samplers"][one["sampler"]] for one in animation["channels"] if one["target"]["node"] == node
    )
    times = numbers(sampler["input"])
    assert np.interp(middle, times, numbers(sampler["output"])[::3]) < 0.05
    assert times[-1] == pytest.approx(saved.duration, abs=0.01)
    document, numbers = read_glb(exported("gltf", "Kael.glb", "--model", write_head(game / "head.glb")))
    ((sampler,),) = (one["samplers"] for one in document["animations"] if "fire_1" in one["name"])
    times = numbers(sampler["input"])
    assert np.interp(middle, times, numbers(sampler["output"])) < 0.26  # the jaw, which aa opens to 0.38 or more
    assert times[-1] == pytest.approx(saved.duration, abs=0.01)


def read_glb(path):
    """Its JSON, and a way to get an accessor's floats."""
    data = path.read_bytes()
    (size,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + size])

    def numbers(index):
        accessor = document["accessors"][index]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(
            data, "<f4", accessor["count"] * (3 if accessor["type"] == "VEC3" else 1), 28 + size + start
        )

    return document, numbers


def test_visemes_are_edited_from_the_keyboard_undone_and_reverted(page, game):
    baked = keys_in(game)
    with studio_of(game, page, "fire"):
        names, cue = visemes(page), page.locator("#edit-cue")
        index = names.index("aa")
        start, strength = baked.track.cues[index].time, baked.track.cues[index].strength
        press(page, "ArrowRight " * (index + 1) + "o Shift+ArrowRight Shift+ArrowRight Shift+ArrowDown")
        expect(cue).to_have_text(re.compile(f"oh, {start + 0.02:.2f} to .* {round(100 * strength) - 10}%"))
        press(page, "b u")
        expect(page.locator(".cue.selected")).to_have_attribute("data-viseme", "ou")
        press(page, "Delete")
        expect(page.locator("[data-viseme=ou]")).to_have_count(0)
        press(page, "Control+z " * 7)
        expect(page.locator("#edit-undo")).to_be_disabled()
        assert visemes(page) == names
        press(page, "Control+y")
        expect(page.locator("[data-viseme=oh]")).to_have_count(1)
        drag(page, f"[data-edge='{index}']", 30)
        press(page, "Control+s")
        expect(page.locator(CHOSEN)).to_contain_text("corrected")
        assert keys_in(game).visemes[index] == (pytest.approx(start + 0.05, abs=0.03), "oh")

        page.once("dialog", lambda dialog: dialog.accept())
        page.click("#edit-revert")
        expect(page.locator("#edit-note")).to_contain_text("back as it was baked")
        assert keys_in(game).motion() == baked.motion()


@pytest.mark.parametrize(
    ("answer", "note", "kept"), [("#edit-theirs", "nothing to save", "TH"), ("#edit-mine", "Saved", "ou")]
)
def test_a_save_asks_whose_to_keep_if_someone_has_corrected_the_keys_meanwhile(page, game, answer, note, kept):
    path = game / "lines/Kael/fire_1.keys.json"
    with studio_of(game, page, "fire"):
        page.click("[data-cue='1']")
        press(page, "u")
        expect(page.locator(CHOSEN)).to_contain_text("unsaved")
        path.write_bytes(theirs := keys_in(game).with_track(keys_in(game).track.changed(1, "TH")).encode())
        press(page, "Control+s")
        expect(page.locator("#edit-conflict")).to_contain_text("Not saved")
        assert path.read_bytes() == theirs
        assert "ou" in visemes(page)
        page.click(answer)
        press(page, "Control+s")
        expect(page.locator("#edit-note")).to_contain_text(note)
        assert keys_in(game).visemes[1][1] == visemes(page)[1] == kept


def test_a_flagged_take_is_reviewed_or_keyed_to_its_real_words(page, game):
    with studio_of(game, page):
        expect(page.locator(".row").first).to_contain_text("off script")
        press(page, "v")
        expect(page.locator(".row").first).not_to_contain_text("off script")
        page.click(".row.reviewed")
        expect(page.locator("#edit-words")).to_have_value("Don’t go!")
        press(page, "F2")
        page.keyboard.insert_text(WORDS["sword"])
        press(page, "Enter")
        expect(page.locator("#take-plot")).to_contain_text("behind")
        expect(page.locator("#take-problems")).not_to_contain_text("Off script")
        press(page, "Control+z Control+s")
        expect(page.locator("#take-problems")).to_contain_text("Off script")


def test_new_words_can_be_undone_if_the_page_sees_the_changed_take_before_its_own_answer(page, game):
    with studio_of(game, page, "slip"):
        held = []
        page.route("**/api/retype?*", lambda route: held.append((route, route.fetch())))
        press(page, "F2")
        page.keyboard.insert_text(WORDS["sword"])
        page.keyboard.press("Enter")
        expect(page.locator("#take-figures")).to_contain_text("words")
        route, answer = held.pop()
        route.fulfill(response=answer)
        expect(page.locator("#edit-note")).to_contain_text("Saved")
        press(page, "Control+z")
        expect(page.locator("#edit-words")).to_have_value("Don’t go!")


def test_a_stretch_loops_at_half_speed_and_a_scrub_is_heard(page, game):
    page.add_init_script("window.grains = []; AudioBufferSourceNode.prototype.start = (_, at) => grains.push(at)")
    with studio_of(game, page, "fire"):
        press(page, ". " * 10 + "{ " + ". " * 10 + "} h")
        page.wait_for_function("() => grains.length")
        page.evaluate("""() => { const a = document.getElementById("take-audio"); window.heard = [];
            a.onseeking = () => heard.push([a.currentTime, a.playbackRate]); }""")
        press(page, "Space")
        page.wait_for_function("() => heard.length > 2")
        assert page.evaluate("heard")[1:3] == [[pytest.approx(0.1, abs=0.03), 0.5]] * 2


def test_a_double_click_adds_a_viseme_and_the_playhead_and_zoom_are_shown(page, game):
    with studio_of(game, page, "fire"):
        names, seconds = visemes(page), keys_in(game).duration
        page.mouse.dblclick(*middle_of(page, "[data-viseme=aa] .slot"))
        expect(page.locator(".cue.selected")).to_have_attribute("data-viseme", "aa")
        expect(page.locator(".cue")).not_to_have_count(len(names))
        press(page, "Control+z")
        expect(page.locator(".cue")).to_have_count(len(names))
        press(page, "Space")
        expect(page.locator("#take-time")).to_have_text(f"0.00 / {seconds:.2f} s")
        press(page, ". . .")
        expect(page.locator("#take-time")).to_have_text(f"0.03 / {seconds:.2f} s")

        def width(selector):
            return page.locator(selector).first.bounding_box()["width"]

        fitted, small = width("[data-viseme=aa] .slot"), width(".face")
        page.click("#zoom-in")
        assert width("[data-viseme=aa] .slot") == pytest.approx(1.5 * fitted, rel=0.05)
        page.click("#zoom-fit")
        assert width("[data-viseme=aa] .slot") == fitted
        page.click("#face-size")
        assert width(".face") > 2 * small


def test_v_moves_on_from_every_take_however_fast_it_is_pressed(page, game):
    with studio_of(game, page):
        page.select_option("#by-kind", "Not yet reviewed")
        page.focus("#take-list")
        press(page, "v v v v")  # one is flagged, two are not, and then the list has ended
        expect(page.locator("#take-count")).to_contain_text("1 of 3")
        expect(page.locator(CHOSEN)).to_contain_text("reviewed")
    assert [keys_in(game, stem).notes["made"]["reviewed"] for stem in ("slip_1", "fire_1", "go")] == [True] * 3


def test_the_filters_have_plain_names_and_one_shows_the_takes_that_exist(page, game):
    write_project(game, {"Mira": [row("unrecorded", "Art", 0)]})
    with browsing.serving(game) as address:
        page.goto(address)
        expect(page.locator("#by-kind optgroup option")).to_have_text(["Missing take", "Off script"])
        page.select_option("#by-kind", label="Takes that exist")
        expect(page.locator("#take-count")).to_contain_text("3 of 4")


CURVES = """curves => Object.fromEntries(curves.map(it => [it.dataset.control, getComputedStyle(it).stroke]))"""


def test_every_curve_is_named_and_keeps_its_colour_from_take_to_take(page, game):
    with studio_of(game, page):
        colours = []
        for search in ("fire", "slip"):
            find(page, search)
            expect(page.locator("#take-legend li").first).to_be_visible()
            colours.append(page.locator("polyline").evaluate_all(CURVES))
            assert colours[-1] == page.locator("#take-legend li").evaluate_all(CURVES)
        shared = colours[0].keys() & colours[1].keys()
        assert len(shared) > 3
        assert [colours[0][name] for name in shared] == [colours[1][name] for name in shared]
        page.locator("[data-viseme=FF] .slot, [data-viseme=SS] .slot").first.click()
        press(page, "p")
        expect(page.locator("#take-legend .main")).to_have_text(["mouthPress", "mouthClose"])


def test_clipping_is_marked_where_it_is(page, game):
    loud = phrase("go") * 8 / abs(phrase("go")).max()
    save(game / "recordings/Kael/fire_1.wav", phrase("fire") * 0.5, loud.clip(-1, 1))
    command(game, "bake")
    with studio_of(game, page, "fire"):
        wave, marks = (page.locator(selector).bounding_box() for selector in (".wave", ".clip"))
        quiet_share = len(phrase("fire")) / (len(phrase("fire")) + len(loud))
        assert quiet_share - 0.02 < (marks["x"] - wave["x"]) / wave["width"] < 1
        find(page, "slip")
        expect(page.locator(".clip")).to_have_count(0)


def write_head(path):
    """A triangle, which jawOpen makes longer; in a VRM, so does aa."""
    points = np.array([[-1, 1, 0], [0, 0, 0], [1, 1, 0], [0, 0, 0], [0, -2, 0], [0, 0, 0]], "<f4")
    accessors = [
        {"bufferView": 0, "byteOffset": 36 * half, "componentType": 5126, "count": 3, "type": "VEC3"}
        | {"min": part.min(axis=0).tolist(), "max": part.max(axis=0).tolist()}
        for half, part in enumerate(np.split(points, 2))
    ]
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["blendShape1.JawOpen"]}}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"byteLength": 72}],
    }
    if path.suffix == ".vrm":
        limbs = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
        bones = ["hips", "spine", "head", *(side + limb for side in ("left", "right") for limb in limbs)]
        document["nodes"] += [{"name": bone} for bone in bones]
        document["scenes"][0]["nodes"] = list(range(len(document["nodes"])))
        vrm = {
            "specVersion": "1.0",
            "meta": {"name": "Triangle", "authors": ["xeno-voice"], "licenseUrl": "https://vrm.dev/licenses/1.0/"},
            "humanoid": {"humanBones": {bone: {"node": node} for node, bone in enumerate(bones, 1)}},
            "expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 1}]}}},
        }
        document |= {"extensionsUsed": ["VRMC_vrm"], "extensions": {"VRMC_vrm": vrm}}
    text = json.dumps(document).encode().ljust(4096)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", 72, b"BIN\0") + points.tobytes()
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return path


@pytest.mark.thorough
def test_a_dropped_model_speaks_once_its_viewer_is_installed(page, game, tmp_path, monkeypatch):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs npm")
    monkeypatch.setenv("XENO_VOICE_HOME", str(tmp_path / "home"))
    with studio_of(game, page, "fire"):
        drop(page, "Fire!", write_head(tmp_path / "head.glb"))
        expect(page.locator("#model-offer")).to_be_visible()
        assert not (tmp_path / "home").exists()
        page.click("#model-install")
        expect(page.locator("#model-note")).to_contain_text(re.compile("head.glb has 1 of .* arkit"), timeout=120_000)
        assert moves(page)
        drop(page, "Fire!", write_head(tmp_path / "head.vrm"))
        expect(page.locator("#model-note")).to_contain_text("head.vrm has 1 of the 5 controls of the vrm rig")
        assert moves(page)
        ready = write_head(tmp_path / "ready.glb")
        ready.write_bytes(ready.read_bytes().replace(b"blendShape1.JawOpen", b"Wolf3D_Hea.viseme_A"))
        drop(page, "Fire!", ready)
        expect(page.locator("#model-note")).to_contain_text("ready.glb has 1 of the 5 controls of the vrm rig")
        assert moves(page)
        broken = write_head(tmp_path / "broken.glb")
        broken.write_bytes(broken.read_bytes().replace(b'mesh": 0', b'mesh": 7'))
        drop(page, "Fire!", broken)
        expect(page.locator("#model-note")).to_contain_text("broken.glb cannot be shown: it breaks the rules of glTF")


def test_a_model_that_cannot_be_shown_is_refused_in_plain_words(page, game, tmp_path):
    whole, asset = write_head(tmp_path / "head.glb").read_bytes(), b'{"asset"'
    draco = b'{"extensionsRequired": ["KHR_draco_mesh_compression"], "asset"'
    faults = {
        "not a binary glTF": b"solid head" * 9,
        "cut short": whole[:-10],
        "damaged": whole.replace(asset, b"?" * len(asset)),
        "has Draco compression": whole.replace(asset, draco).replace(b" " * (len(draco) - len(asset)), b"", 1),
    }
    with studio_of(game, page):
        for words, data in faults.items():
            page.set_input_files("#model-upload", {"name": "head.glb", "mimeType": "", "buffer": data})
            expect(page.locator("#model-note")).to_contain_text(words)


def moves(page):
    def picture(viseme):
        page.locator(f"[data-viseme={viseme}] .slot").last.click()
        expect(page.locator(".curve").first).to_be_attached()
        return page.locator("#take-face canvas").screenshot()

    return picture("sil") != picture("aa")


def test_the_recording_can_be_heard_in_place_of_its_take_at_the_same_loudness(page, game):
    voice = np.concatenate([silence(0.5), phrase("fire") / 8, silence(0.5)])
    save(game / "recordings/Kael/fire_1.wav", voice + 0.002 * np.sin(2 * np.pi * 50 * np.arange(len(voice)) / RATE))
    (game / "rules/config.toml").write_text('[sound.Kael.fire]\neffects = "radio"')
    command(game, "bake")

    def heard():
        address = page.locator("#take-audio").evaluate("audio => audio.src")
        return soundfile.read(io.BytesIO(page.request.get(address).body()))[0]

    with studio_of(game, page, "fire"):
        expect(page.locator("#take-repairs")).to_contain_text("hum at 50 Hz")
        take = heard()
        press(page, "q")
        expect(page.locator("#edit-recording")).to_have_attribute("aria-pressed", "true")
        recording, start = heard(), round(keys_in(game).trim_start * RATE)
        assert len(recording) == len(voice)
        assert lufs(recording[start : start + len(take)]) == pytest.approx(lufs(take), abs=0.3)
        assert recording[: RATE // 4].std() > 0.001  # the hum
        find(page, "go.wav")
        expect(page.locator("#edit-recording")).to_have_attribute("aria-pressed", "false")
