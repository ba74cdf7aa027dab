import json
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from projects import as_feed, ask, at, party, row, run, write_project
from recordings import phrase, save

FEED = [party(), at(0, "draw", id="Kael"), ask(0.5, "Mira", "Miss"), at(3, "art", id="Ash", art="a"), at(5, "won")]


@pytest.fixture
def small(tmp_path):
    rows = [row("slash", "Art", Art="BackSlash"), row("off", "Reaction.Break", Subtitle="\x1b[2J[red]Break")]
    return write_project(tmp_path / "game", {"Kael": rows}, "XenoCore.Voice,1\nReaction,1,0,0")


def test_bake_names_a_bad_file_bakes_the_rest_and_they_can_be_spoken(tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art", 0, Subtitle="Go!")]})
    save(tmp_path / "raw/go_1.wav", phrase("go"))
    (tmp_path / "raw/go_2.wav").touch()
    save(tmp_path / "raw/go_3.wav", phrase("go"))
    done = run("bake", "raw", "-o", "lines/Kael", cwd=tmp_path)
    assert done.returncode == 1
    assert "go_2.wav: not baked: the file is empty" in done.stderr
    assert "2 takes" in done.stdout
    done = run("speak", "kael", "art", "--out", "go.wav", cwd=tmp_path / "raw")
    assert (done.returncode, "Kael: Go!" in done.stdout) == (0, True)
    assert np.abs(soundfile.read(tmp_path / "raw/go.wav")[0]).max() > 0.1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Keal", "Art"], "Did you mean Kael?"),
        (["Kael", "Reaction.Braek"], "Did you mean Reaction.Break?"),
        (["Kael", "Art", "BakSlash"], "Did you mean BackSlash?"),
        (["Kael", "Reaction.Break"], "turned off"),
    ],
)
def test_speak_says_why_not_and_writes_nothing(small, arguments, message):
    done = run("speak", *arguments, "--out", "a.wav", cwd=small)
    assert (done.returncode, message in done.stderr) == (1, True)
    assert not (small / "a.wav").exists()


def test_force_auditions_a_line_and_its_subtitle_stays_text(small):
    done = run("speak", "Kael", "Reaction.Break", "--force", "--mute", cwd=small)
    assert done.returncode == 0
    assert "[2J[red]Break" in done.stdout
    assert "\x1b" not in done.stdout


def test_narrate_goes_on_past_a_bad_line_and_explains_refusals(trio, tmp_path):
    (tmp_path / "feed").write_text(as_feed(FEED[:2]) + "{oops\n" + as_feed(FEED[2:]))
    done = run("--project", trio.root, "narrate", "feed", "--mute", "-v", cwd=tmp_path)
    assert done.returncode == 1
    assert "feed, line 3: not JSON" in done.stderr
    assert "Mira did not say Miss: priority" in done.stdout
    assert "Victory.Reply" in done.stdout


def test_a_seed_gives_the_same_wav_and_log_from_a_file_and_a_pipe(trio, tmp_path):
    (tmp_path / "feed").write_text(as_feed(FEED))
    for name, feed in [("a", "feed"), ("b", "-")]:
        options = ["--out", f"{name}.wav", "--log", f"{name}.jsonl", "--seed", 3]
        assert not run("--project", trio.root, "narrate", feed, *options, cwd=tmp_path, input=as_feed(FEED)).returncode
    for suffix in ("wav", "jsonl"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    first = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])
    assert (first["event"], first["take"]) == ("spoke", "lines/Kael/BattleStart.Leader.Even_1.wav")


@pytest.mark.parametrize("option", [["--log", "feed"], ["--log", "rules/rules.csv"], ["--out", "lines/Kael/off_1.wav"]])
def test_no_output_lands_on_an_input(small, option):
    (small / "feed").write_text(as_feed(FEED))
    before = (small / option[1]).read_bytes()
    assert run("narrate", "feed", *option, *["--mute"] * ("--log" in option), cwd=small).returncode == 2
    assert (small / option[1]).read_bytes() == before


def test_with_no_device_the_sound_goes_to_a_fresh_wav(tmp_path, no_device):
    (tmp_path / "xeno-voice-demo.wav").write_text("mine")
    done = run("demo", "--seed", 1, cwd=tmp_path, env=no_device)
    assert done.returncode == 0
    assert "Nothing is played" in done.stderr
    assert "xeno-voice-demo-2.wav" in done.stderr
    mix = soundfile.read(tmp_path / "xeno-voice-demo-2.wav")[0]
    assert np.abs(mix[:, 0] - mix[:, 1]).max() > 0.1
    assert (tmp_path / "xeno-voice-demo.wav").read_text() == "mine"


def test_describe_prints_config_rules_and_tables(small):
    printed = run("describe", cwd=small).stdout
    assert all(text in printed for text in ("gap_seconds", "Reaction (off)", "Kael: 2 lines", "BackSlash"))


def test_a_broken_project_is_one_clear_error(small):
    (small / "rules/rules.csv").write_text("Category,Chance\nArt,often\n")
    done = run("describe", cwd=small)
    assert (done.returncode, "rules.csv, row 2, Chance" in done.stderr) == (2, True)


def test_speaking_imports_none_of_the_slow_libraries(small):
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "xeno_cli",
        "speak",
        "Kael",
        "Art",
        "BackSlash",
        "--out",
        "a.wav",
    ]
    imports = subprocess.run(arguments, cwd=small, capture_output=True, text=True, check=True).stderr
    assert "xeno_voice.narrator" in imports
    assert not [name for name in ("scipy", "librosa", "pyloudnorm", "huggingface_hub") if name in imports]
