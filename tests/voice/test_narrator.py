"""The Python API: speaking, subscribing, and what there is to see."""

import json

import pytest

from projects import TRIO, at, party, row, write_project
from xeno_voice import BadEvent, Face, Narrator, Reason, WavFile, load_project

KEYS = {
    "version": 1,
    "duration": 1,
    "curves": {"aa": [[0, 0], [0.1, 0.8], [0.9, 0.8], [1, 0]], "oh": [[0.4, 0], [0.6, 0.2]]},
}


@pytest.fixture
def voices(tmp_path):
    def voices(config="", output=None, seed=1, names=TRIO):
        rows = [row("art", "Art", Expression="Angry", **{"Expression Weight": "80%"}), row("talk", "Field.Talk")]
        write_project(tmp_path, {name: [*rows, row("down", "Downed")] for name in names}, config=config)
        (tmp_path / "lines/Kael/art_1.keys.json").write_text(json.dumps(KEYS))
        narrator = Narrator(load_project(tmp_path), output, seed=seed)
        narrator.feed(party(*names))
        return narrator

    return voices


def test_speak_says_whether_a_line_started_and_subscribers_hear_of_it(voices):
    narrator, heard = voices(), []
    unsubscribe = narrator.subscribe(heard.append)
    spoke = narrator.speak("kael", "XenoCore.Voice.Art")
    refused = narrator.speak("Mira", "Art")
    unsubscribe()
    narrator.update(2)
    assert spoke
    assert not refused
    assert refused.reason is Reason.PRIORITY
    assert heard == [spoke, refused]
    assert spoke.as_dict(keys=True)["keys"]["curves"]["aa"][1] == (0.1, 0.8)


def test_a_bad_event_raises_before_any_is_applied(voices):
    narrator = voices()
    with pytest.raises(BadEvent):
        narrator.feed(
            {"event": "art", "id": "Kael", "art": "a"}, {"event": "move", "id": "a", "pos": [float("nan")] * 3}
        )
    assert not narrator.speaking()


def test_the_face_follows_the_keys_and_holds_the_expression(voices):
    narrator = voices()
    narrator.speak("Kael", "Art")
    narrator.update(0.05)
    assert narrator.face("Kael").mouth["aa"] == pytest.approx(0.4)
    face = narrator.face("kael", at=0.5)
    assert face.mouth == pytest.approx({"aa": 0.8, "ih": 0, "ou": 0, "ee": 0, "oh": 0.1})
    assert (face.expression, face.expression_weight) == ("angry", 0.8)
    assert narrator.face("Kael", at=1) == narrator.face("Mira") == Face()


@pytest.mark.parametrize(
    "ending", [{"event": "stop"}, {"event": "reset"}, {"event": "downed", "id": "Mira"}, party("Mira", t=0.2)]
)
def test_the_mouth_closes_the_moment_a_line_is_cut(voices, ending):
    narrator = voices("lip_sync_blend_speed = 10")
    narrator.speak("Kael", "Art")
    narrator.update(0.2)
    assert narrator.face("Kael").opening > 0.4
    narrator.feed(ending)
    assert narrator.face("Kael") == Face()
    assert narrator.face("Kael", at=0.19).opening > 0.4


def test_the_mouth_is_the_same_at_any_volume_and_pan(voices, tmp_path):
    faces = []
    for volume, side in [(1, 0), (0.05, -9000)]:
        with voices(f"dialogue_volume = {volume}", WavFile(tmp_path / "a.wav")) as narrator:
            narrator.feed(at(0, "listener", pos=[0, side, 0], yaw=0))
            narrator.speak("Kael", "Art")
            narrator.update(0.5)
            faces.append(narrator.face("Kael"))
    assert faces[0] == faces[1] != Face()


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("lip_sync_weight_scale = 0.5", 0.4),
        ("lip_sync_weight_scale = 3", 1),
        ("lip_sync = false", 0),
        ("[faces.Kael]\nlip_sync_weight_scale = 0.25", 0.2),
        ("[faces.Mira]\nlip_sync = false", 0.8),
        ("lip_sync_blend_speed = 20", 0.53),
    ],
)
def test_face_settings(voices, config, expected):
    narrator = voices(config)
    narrator.speak("Kael", "Art")
    assert narrator.face("Kael", at=0.1).opening == pytest.approx(expected, abs=0.02)


def test_a_take_without_keys_or_with_broken_ones_flaps(voices, tmp_path):
    narrator = voices()
    (tmp_path / "lines/Mira/art_1.keys.json").write_text("{broken")
    for start, who in [(0, "Mira"), (5, "Ash")]:
        narrator.timeline.advance(start)
        narrator.speak(who, "Art")
        assert [round(narrator.face(who, at=start + i / 8).opening, 1) for i in range(4)] == [0, 0.6, 0, 0.6]


def test_subtitles_end_with_the_voice_and_the_dialogue_box_lingers(voices):
    narrator = voices()
    spoke = narrator.speak("Mira", "Field.Talk")
    assert [narrator.subtitles(at=t) for t in (0.9, 1)] == [[spoke], []]
    assert [narrator.dialogue_box(at=t) for t in (0, 2.4, 2.5)] == [spoke, spoke, None]
    narrator.update(5)
    narrator.speak("Mira", "Art")
    assert narrator.dialogue_box() is None


def test_the_dialogue_box_shows_with_subtitles_off(voices):
    narrator = voices("subtitles = false")
    assert narrator.speak("Mira", "Field.Talk") is narrator.dialogue_box()
    assert not narrator.subtitles()


def test_speaker_and_addressee_look_at_each_other_and_those_near_may_glance(voices):
    narrator, glances = voices("field_banter_interval = 0", names=(*TRIO, "Near", "Far")), 0
    narrator.feed(at(0, "move", id="Far", pos=[901, 0, 0]))
    for _ in range(300):
        narrator.speak("Mira", "Art", to="Ash")
        glances += narrator.gaze("Near") == "Mira"
        assert narrator.gaze("Far") is narrator.gaze("Kael") is None
        narrator.update(2.4)
        assert (narrator.gaze("Mira"), narrator.gaze("Ash")) == ("Ash", "Mira")
        narrator.update(0.2)
        assert narrator.gaze("Ash") is None
    assert glances / 300 == pytest.approx(0.6, abs=0.08)


def test_the_leaders_head_is_never_turned(voices):
    narrator = voices()
    spoke = narrator.speak("Mira", "Field.Talk", to="Kael").as_dict()
    assert (narrator.gaze("Mira"), narrator.gaze("Kael")) == ("Kael", None)
    assert ({"who": "Mira", "at": "Kael", "linger": 1.5} in spoke["gaze"], spoke["dialogue_box"]) == (True, 1.5)
    assert "Kael" not in [look["who"] for look in spoke["gaze"]]


def test_a_client_is_told_all_that_moves_a_mouth(voices):
    narrator = voices("[faces.Mira]\nlip_sync_weight_scale = 0.5")
    spoke = narrator.speak("Mira", "Art").as_dict(keys=True)
    assert (spoke["keys"], spoke["lip_sync"]) == (None, {"on": True, "weight_scale": 0.5, "blend_speed": 0})
    for time, weight in spoke["flap"]["curves"]["aa"]:
        assert narrator.face("Mira", at=time).opening == pytest.approx(weight / 2)
