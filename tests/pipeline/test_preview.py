import json
import os

import av
import numpy as np
import pytest

from projects import as_feed, ask, at, party, row, run, write_project
from xeno_pipeline.preview.lettering import Lettering
from xeno_pipeline.preview.looks import Look
from xeno_pipeline.preview.portrait import Portrait
from xeno_pipeline.preview.posing import Poser
from xeno_voice.present.face import Face
from xeno_voice.project.rig import shipped_rig

KEYS = {"visemes": [[0, "sil"], [0.2, "aa"], [0.4, "sil"]], "curves": {"aa": [[0.15, 0], [0.3, 0.9], [0.45, 0]]}}
MOUTH, BAND = np.s_[380:460, 570:710], np.s_[620:]


@pytest.fixture
def game(tmp_path):
    asks = {"Addressee": "Mira", "Reply": "Field.Reply", "Condition": "chapter > 4", "Subtitle": "行くぞ！"}
    cast = {"Kael": [row("go", "Field.Exchange", 1, 0.6, **asks), row("hm", "Art", 1, 0.6), row("none", "Art", 0)]}
    write_project(tmp_path, cast | {"Mira": [row("yes", "Field.Reply", 1, 0.6)]}, config="gap_seconds = 0")
    for take in tmp_path.glob("lines/*/*.wav"):
        take.with_suffix(".keys.json").write_text(json.dumps(KEYS))
    return tmp_path


def watched(path):
    """Its frames in grey, and the times at which it is not silent."""
    with av.open(path) as movie:
        assert [stream.codec_context.name for stream in movie.streams] == ["h264", "aac"]
        assert movie.streams.video[0].format.name == "yuv420p"
        frames = [frame.to_ndarray(format="gray") for frame in movie.decode(video=0)]
    with av.open(path) as movie:
        return frames, [block.time for block in movie.decode(audio=0) if abs(block.to_ndarray()).max() > 0.05]


def test_a_line_has_its_sound_mouth_and_subtitle_together_and_no_answer(game):
    done = run("preview", "kael", "GO", "-o", "a.mp4", cwd=game)
    lettering = Lettering()
    lettering.font("行くぞ！", 20, "ja")
    assert (done.returncode, bool(done.stderr)) == (int(bool(lettering.missing)), bool(lettering.missing))
    frames, heard = watched(game / "a.mp4")
    assert (heard[0], heard[-1]) == pytest.approx((0.4, 1.0), abs=0.04)
    assert np.argmax([(frame[MOUTH] < 50).sum() for frame in frames]) / 30 == pytest.approx(0.7, abs=0.05)
    assert (frames[20][BAND] > 200).sum() > 200
    data = (game / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_a_fight_shows_each_speaker_in_turn(game):
    events = [party("Kael", "Mira"), ask(0.2, "Kael", "Art"), ask(1.8, "Mira", "Field.Reply"), at(2, "ping")]
    (game / "feed.jsonl").write_text(as_feed(events))
    assert run("preview", "feed.jsonl", cwd=game).returncode == 0
    frames, heard = watched(game / "preview.mp4")
    assert (heard[0], heard[-1]) == pytest.approx((0.2, 2.4), abs=0.04)
    assert [bool((frames[frame][BAND] > 200).any()) for frame in (0, 15, 50, 63)] == [False, True, False, True]
    assert abs(int(frames[15][200, 640]) - int(frames[63][200, 640])) > 10


def test_only_an_unchanged_preview_is_replaced(game):
    assert [run("preview", "Kael", "hm", "-o", "a.mp4", cwd=game).returncode for _ in "ab"] == [0, 0]
    for name in ("a.mp4", "other.mp4"):
        with (game / name).open("ab") as file:
            file.write(b"mine")
        assert run("preview", "Kael", "hm", "-o", name, cwd=game).returncode == 2
        assert (game / name).read_bytes().endswith(b"mine")


@pytest.mark.parametrize(
    ("words", "message"),
    [("Kael goo", "no row goo"), ("Kael none", "no row"), ("Kael", "rows"), ("Kael hm -o a", "mp4")],
)
def test_a_bad_request_says_why_and_writes_nothing(game, words, message):
    done = run("preview", *words.split(), cwd=game)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert sorted(path.name for path in game.iterdir()) == ["lines", "rules"]


def drawn(viseme, rig="arkit"):
    """How many pixels of the mouth are teeth, and throat; and how wide the lips are."""
    controls = shipped_rig(rig).mix([(viseme, 1, 1, {"PP": 0.3, "FF": 0.1, "ou": 0.5}.get(viseme, 0.9))], {})
    pose = Poser(shipped_rig(rig)).pose(Face(controls=controls))
    picture = np.asarray(Portrait(Look.numbered(0), (0, 0, 0)).posed(dict(pose.controls), 0), int)[355:450, 210:350]
    red, green, blue = picture.transpose(2, 0, 1)
    return (blue > 205).sum(), (red < 58).sum(), (red - green > 70).any(0).sum()


def test_p_f_oo_and_ah_look_as_they_should():
    p, f, oo, ah = map(drawn, ("PP", "FF", "ou", "aa"))
    assert p[:2] == (0, 0)
    assert f[0] > 200 > 10 * f[1]
    assert oo[2] < 0.7 * min(p[2], ah[2])
    assert ah[1] > 3 * oo[1] > 0


def test_a_rig_shows_only_what_it_has():
    assert drawn("FF", "oculus")[0] > 200 > drawn("FF", "vrm")[0]


def test_japanese_is_set_in_a_font_that_has_it_and_wrapped_between_letters():
    lettering, text = Lettering(), "みんな、下がって！ここは俺が食い止める。" * 3
    font, lines = lettering.fitted(text, "ja", 500, 200, 30)
    if lettering.missing and not os.environ.get("CI"):
        pytest.skip("needs a Japanese font")
    assert (lettering.missing, "".join(lines)) == (set(), text)
    assert bytes(font.getmask("俺")) != bytes(font.getmask("食"))
    assert all(font.getlength(line) <= 500 and line[0] not in "、。！" for line in lines)
    lettering.font("\u0378\U00030000\U0002f9ff\U00016fe0", 30)
    assert lettering.missing
