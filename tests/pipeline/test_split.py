import json

import numpy as np
import pytest

from projects import row, run, write_project
from recordings import RATE, WORDS, noise, phrase, save, silence

# With a retake, a slate that is in no row, and a line that has a long pause of its own.
READ = [["sword"], ["take_two"], ["map"], ["push", "go"], ["fire"], ["sword"]]


@pytest.fixture
def session(tmp_path):
    rows = [row(name, "Art", 0, Subtitle=WORDS[name]) for name in ("map", "sword", "fire")]
    rows += [
        row("both", "Art", 0, Subtitle="Push... go!"),
        row("unread", "Art", 0, Subtitle="Keep your shield down and run."),
    ]
    write_project(tmp_path, {"Kael": rows})
    sound = np.concatenate(
        [
            piece
            for names in READ
            for name in names
            for piece in (silence(0.9 if name == names[0] else 0.5), phrase(name))
        ]
    )
    sound = np.concatenate([sound, silence(0.5)])
    save(tmp_path / "day 1.wav", sound + noise(len(sound) / RATE, -52))
    return tmp_path


def test_pieces_go_to_their_rows_and_the_rest_are_kept(session):
    before = (session / "day 1.wav").read_bytes()
    done = run("split", "day 1.wav", "kael", "--json", cwd=session)
    report = json.loads(done.stdout)
    assert [piece["line"] for piece in report["pieces"]] == ["sword", None, "map", "both", "fire", "sword"]
    assert (report["not_heard"], done.returncode) == (["unread"], 1)
    files = sorted(path.relative_to(session).as_posix() for path in session.glob("*/**/*.wav"))
    assert files == [
        *(f"recordings/Kael/{stem}.wav" for stem in ("both_1", "fire_1", "map_1", "sword_1", "sword_2")),
        "unmatched/day 1_002.wav",
    ]
    assert run("split", "day 1.wav", "kael", "--json", cwd=session).stdout == done.stdout  # and makes no more files
    assert "off_script" not in run("bake", cwd=session).stdout
    assert (session / "day 1.wav").read_bytes() == before


def test_rows_with_the_same_words_are_flagged(session):
    with (session / "lines/Kael.csv").open("a") as table:
        table.write("again,Art,Fire.\n")
    pieces = json.loads(run("split", "day 1.wav", "kael", "--json", cwd=session).stdout)["pieces"]
    assert "could as well be" in pieces[4]["flag"]


def test_without_a_script_the_pieces_are_numbered(session):
    assert run("split", "day 1.wav", cwd=session).returncode == 0
    assert sorted(path.name for path in (session / "day 1-takes").glob("*.wav")) == [
        f"day 1_00{n}.wav" for n in range(1, 7)
    ]
