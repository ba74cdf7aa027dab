import json
import math
from collections import Counter

import pytest

from projects import ROOT, run
from xeno_pipeline.exchange.export.holding import held, spans
from xeno_pipeline.exchange.export.rhubarb import cues, on_frames
from xeno_voice.project.keys import load_keys

PATHS = sorted((ROOT / "lines/Kael").glob("*.keys.json"))[::4]


def hundredths(found):
    return "".join(shape * (end - start) for start, end, shape in found)


@pytest.mark.parametrize("hold", [0.05, 2 / 24, 0.125, 0.3])
def test_no_cue_is_shorter_than_the_hold_and_every_closure_survives(hold):
    closures = 0
    for keys in map(load_keys, PATHS):
        found = cues(keys, keys.duration, hold)
        assert min(end - start for start, end, _ in found) >= min(100 * hold - 1e-6, found[-1][1])
        for start, end, shape in cues(keys, keys.duration, 0):
            closures += shape == "A"
            assert shape != "A" or "A" in hundredths(found)[start:end]
    assert closures > 10


def test_a_short_closure_begins_earlier_and_two_stay_two():
    found = spans(held("X" * 20 + "AA" + "D" * 20 + "AA" + "D" * 20, 9))
    assert found == [(0, 13, "X"), (13, 22, "A"), (22, 35, "D"), (35, 44, "A"), (44, 64, "D")]


@pytest.mark.parametrize("fps", [24, 30, 60])
def test_each_frame_shows_the_shape_that_fills_it(fps):
    for keys in map(load_keys, PATHS):
        found = cues(keys, keys.duration)
        shown, fine = on_frames(found, fps), "".join(shape * fps for shape in hundredths(found))
        assert len(shown) == math.ceil(len(fine) / 100)
        for frame, shape in enumerate(shown):
            shares = Counter(fine[100 * frame : 100 * frame + 100])
            assert shares[shape] == max(shares.values())
        assert [cue[2] for cue in spans(shown)] == [cue[2] for cue in found]


def test_a_closure_shorter_than_a_frame_has_one():
    assert on_frames([(0, 10, "D"), (10, 11, "A"), (11, 20, "D")], 24) == "DDADD"


@pytest.mark.parametrize(("viseme", "shape"), [("PP", "A"), ("FF", "G"), ("ou", "F"), ("sil", "X")])
def test_a_correction_to_the_track_reaches_the_cues(viseme, shape):
    keys = load_keys(PATHS[0])
    corrected = keys.with_track(keys.track.added(0.2, viseme, end=0.5))
    assert hundredths(cues(corrected, keys.duration))[35] == shape


def test_hold_is_an_option(tmp_path):
    assert run("export", "rhubarb", ROOT / "lines/Minion", "-o", tmp_path, "--hold", "0.2").returncode == 0
    found = [json.loads(path.read_text())["mouthCues"] for path in tmp_path.glob("[!.]*.json")]
    assert min(cue["end"] - cue["start"] for own in found if len(own) > 1 for cue in own) == pytest.approx(0.2)
