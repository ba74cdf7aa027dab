"""Cutting a recording at its regions and markers."""

import json
import struct
from pathlib import Path

import pytest
import soundfile

from locales import write_locale
from projects import row, run, write_project
from recordings import RATE, save, silence, vowel
from xeno_pipeline.takes.split.markers import Marker, find_markers
from xeno_pipeline.takes.split.run import split
from xeno_voice import InputError
from xeno_voice.tables.text import ENGLISH


def chunk(name, data):
    return name + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def session(folder, *marks):
    """Voice at 0.5-1, 2-2.5 and 2.6-3.1 s."""
    path = folder / "session.wav"
    save(path, silence(0.5), vowel(0.5), silence(1), vowel(0.5), silence(0.1), vowel(0.5), silence(0.4))
    cues, notes = struct.pack("<I", len(marks)), b"adtl"
    for number, (start, end, label) in enumerate(marks, 1):
        cues += struct.pack("<II4sIII", number, 0, b"data", 0, 0, round(start * RATE))
        notes += chunk(b"labl", struct.pack("<I", number) + label + b"\0")
        notes += chunk(b"ltxt", struct.pack("<II4s8x", number, round((end - start) * RATE), b"rgn ")) * (end > start)
    path.write_bytes(chunk(b"RIFF", path.read_bytes()[8:] + chunk(b"cue ", cues) + chunk(b"LIST", notes)))
    return path


def cut(path, labels=None):
    out = path.parent / "out"
    pieces = split(path, find_markers(path, labels, ENGLISH), out, out, None, None).filed.pieces
    return [(file.stem, round(soundfile.info(file).duration, 2)) for _, file in pieces]


def test_regions_are_cut_whole_and_apart_and_only_once(tmp_path):
    path = session(tmp_path, (2.55, 3.2, "hráč".encode()), (0.4, 2.55, "../olé?".encode("cp1252")), (1, 1, b"note"))
    assert cut(path) == cut(path) == [("olé", 2.15), ("hráč", 0.65)]
    assert len(list((tmp_path / "out").rglob("*.wav"))) == 2


def test_a_marker_runs_to_the_next_and_no_voice_is_lost_before_the_first(tmp_path):
    path = session(tmp_path, (1.9, 1.9, b"a"), (2.55, 2.55, b"A"), (3.4, 3.4, b"end"))
    assert cut(path) == [("session_001", 1.9), ("a", 0.65), ("A-2", 0.85)]


def test_a_loop_with_a_cues_number_and_start_is_a_region_as_reaper_writes_it(tmp_path):
    path = session(tmp_path, (0.4, 0.4, b"region"), (1.9, 1.9, b"marker"))
    loops = struct.pack("<12I", 1, 0, round(0.4 * RATE), round(1.1 * RATE), 0, 0, 2, 0, 0, RATE, 0, 0)
    path.write_bytes(chunk(b"RIFF", path.read_bytes()[8:] + chunk(b"smpl", struct.pack("<28xI4x", 2) + loops)))
    assert cut(path) == [("region", 0.7), ("marker", 1.6)]


@pytest.mark.parametrize("padding", [b"\0", b"", b"x"])
@pytest.mark.parametrize("odd", ["LIST first", "LIST last", "data"])
def test_markers_are_found_after_a_chunk_of_odd_size(tmp_path, odd, padding):
    def padded(name, data):
        return name + struct.pack("<I", len(data)) + data + (padding if len(data) % 2 else b"")

    path = save(tmp_path / "session.wav", vowel(1), silence(1 / RATE if odd == "data" else 0), subtype="PCM_24")
    form, samples = path.read_bytes()[12:36], path.read_bytes()[44 : 44 + 3 * soundfile.info(path).frames]
    about = padded(b"LIST", b"INFOISFT\3\0\0\0ab\0")
    sound = {"LIST first": about + padded(b"data", samples), "LIST last": padded(b"data", samples) + about}
    cues = struct.pack("<I", 2) + b"".join(struct.pack("<II4s8xI", n, 0, b"data", n * RATE // 2) for n in (0, 1))
    labels = padded(b"LIST", b"adtl" + padded(b"labl", b"\0\0\0\0ab\0") + padded(b"labl", b"\1\0\0\0cd\0"))
    body = b"WAVE" + form + sound.get(odd, padded(b"data", samples)) + padded(b"cue ", cues) + labels
    path.write_bytes(padded(b"RIFF", body))
    assert cut(path) == [("ab", 0.5), ("cd", 0.5)]


def test_markers_that_cannot_be_reached_are_not_passed_over(tmp_path):
    path = session(tmp_path, (0.4, 1.1, b"one"))
    path.write_bytes(path.read_bytes().replace(b"cue ", b"LIST\2\0\0\0INFOcue "))
    with pytest.raises(InputError, match="damaged markers"):
        cut(path)


def test_audacitys_labels_are_read_and_a_transcript_is_not_taken_for_them(tmp_path):
    path, labels = session(tmp_path), tmp_path / "session.txt"
    labels.write_text("Hello there")
    assert find_markers(path, None, ENGLISH) == []
    with pytest.raises(InputError, match="line 1"):
        find_markers(path, labels, ENGLISH)
    labels.write_text("0,400000\t1,100000\tone\n\\\t100.0\t900.0\n1.9\t1.9\t\n")
    assert find_markers(path, None, ENGLISH) == [Marker(0.4, 1.1, "one"), Marker(1.9, 1.9, "")]
    labels.write_text("0.4\t1\tone\n9\t10\tlate\n")
    with pytest.raises(InputError, match="ends before the marker 'late'"):
        cut(path)


def test_labels_name_the_rows_of_a_locale(tmp_path):
    write_project(tmp_path, {"Kael": [row("back_slash", "Art", 0), row("hi", "Art", 0)]})
    write_locale(tmp_path, "cs", {"Kael": {"hi": "Dobrý den, všichni přátelé!"}})
    labels = b"Back Slash 2", "dobrý den všichni přátelé".encode(), b"hi_7", b"room tone"
    path = session(tmp_path, *zip((0.4, 1.9, 2.55, 3.2), (1.1, 2.55, 3.2, 3.5), labels, strict=True))
    done = run("--project", tmp_path, "split", path, "Kael", "--voice", "cs", "--json")
    files = [Path(piece["file"]).relative_to(tmp_path / "locales/cs") for piece in json.loads(done.stdout)["pieces"]]
    takes = [f"recordings/Kael/{stem}.wav" for stem in ("back_slash_1", "hi_1", "hi_7")]
    assert [file.as_posix() for file in files] == [*takes, "unmatched/room tone.wav"]
