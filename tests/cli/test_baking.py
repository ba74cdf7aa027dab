import csv
import json
import signal
import subprocess
import time

import pytest
import soundfile

from projects import command, row, run, wait_for, write_project
from recordings import WORDS, assert_on_level, phrase, save, silence
from xeno_voice.project.keys import load_keys


def many(folder, count):
    for number in range(count):
        save(folder / f"{number}.wav", silence(number / 100), phrase("map"), words=WORDS["map"])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_settings_and_reports(tmp_path):
    save(tmp_path / "raw/=go.wav", silence(0.5), 0.02 * phrase("go"), words="Go")
    options = ["--loudness", "-20", "--rate", "22050", "--format", "flac", "--report", "a.json", "--report", "a.csv"]
    done = run("bake", "raw", "-o", ".", "--table", *options, cwd=tmp_path)
    assert "LUFS before" in done.stdout
    assert "1 flagged quiet" in done.stdout
    assert soundfile.info(tmp_path / "=go.flac").samplerate == 22_050
    assert_on_level(tmp_path / "=go.flac", -20)
    (take,) = json.loads((tmp_path / "a.json").read_text())["takes"]
    assert (take["loudness"], take["trim_start"], take["keyed_by"]) == (-20, pytest.approx(0.48, abs=0.01), "words")
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))[1][0] == "'=go.flac"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "read-only"),
        (["raw"], "give both"),
        (["missing", "-o", "out"], "no such file"),
        (["raw", "-o", "out", "--loudness", "16"], "should be from -50 to -5"),
        (["raw", "-o", "out", "--report", "mine.csv"], "choose another name"),
    ],
)
def test_a_bake_that_cannot_run_says_why(tmp_path, arguments, message):
    many(tmp_path / "raw", 1)
    (tmp_path / "mine.csv").write_text("Name,Category")
    done = run("bake", *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_killed_bake_resumes_with_nothing_corrupt(tmp_path):
    many(tmp_path / "raw", 30)
    out = tmp_path / "out"
    with subprocess.Popen(command("bake", "raw", "-o", "out", "-j", 2), cwd=tmp_path) as process:
        wait_for(lambda: len(list(out.glob("*.json"))) >= 3)
        process.kill()
    time.sleep(0.5)
    (out / ".xeno-1-dead.partial").write_bytes(b"half")
    done = run("bake", "raw", "-o", "out", "-j", 2, cwd=tmp_path)
    assert (done.returncode, "unchanged" in done.stdout, len(files(out))) == (0, True, 60)
    for path in out.glob("*.wav"):
        assert load_keys(path.with_suffix(".keys.json")).duration == pytest.approx(soundfile.info(path).duration)


def test_watch_bakes_a_recording_when_it_arrives(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0)]})
    with subprocess.Popen(command("bake", "--watch"), cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert "Watching" in process.stderr.readline()
        save(tmp_path / "recordings/Kael/go.wav", phrase("go"))
        try:
            wait_for((tmp_path / "lines/Kael/go.keys.json").exists)
        finally:
            process.send_signal(signal.SIGTERM)
    assert_on_level(tmp_path / "lines/Kael/go.wav")


def test_a_cluster_gives_the_same_files(tmp_path):
    distributed = pytest.importorskip("distributed")
    many(tmp_path / "raw", 6)
    (tmp_path / "raw/empty.wav").touch()
    run("bake", "raw", "-o", "here", "--format", "ogg", "-j", 1, cwd=tmp_path)
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        processes=False,  # the workers share this process and its imports; the command is another, over TCP
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        done = run(
            "bake", "raw", "-o", "there", "--format", "ogg", "--cluster", cluster.scheduler_address, cwd=tmp_path
        )
    assert (done.returncode, "empty.wav: not baked" in done.stderr) == (1, True)
    assert files(tmp_path / "there") == files(tmp_path / "here")
    assert len(files(tmp_path / "there")) == 12


def test_a_take_that_is_numbered_another_way_is_told_its_name(tmp_path):
    write_project(tmp_path, {"Kael": [row("back_slash", "Art", 0)]})
    names = {
        "back_slash1": "_1",
        "Back Slash - Take 02": "_2",
        "back-slash (3)": "_3",
        "BackSlash": "",
        "slate_4": None,
    }
    for name in names:
        save(tmp_path / f"recordings/Kael/{name}.wav", phrase("go"))
    notes = run("bake", "-j", 1, cwd=tmp_path).stderr
    for name, ending in names.items():
        hint = "" if ending is None else f"; for row 2, call it back_slash{ending}"
        assert f"{name}.wav belongs to no row of Kael.csv{hint}\n" in notes
