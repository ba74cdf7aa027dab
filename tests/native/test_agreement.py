"""The two cores give the same records, byte for byte. check.sh runs many more cases, under the sanitizers."""

import json
import os
import random
import subprocess

import pytest

from fights import sample as combat
from projects import ROOT, as_feed, run
from random_stories import random_feed, random_project
from xeno_combat.simulation import Simulation
from xeno_voice import Narrator, load_project
from xeno_voice.feed.logs import encode_record
from xeno_voice.feed.parsing import encode_event
from xeno_voice.feed.reader import FeedReader, moments
from xeno_voice.project.bank_json import bank_from_json
from xeno_voice.shipping.bank_file import edition_file, project_file

FIGHTS, PROJECTS = int(os.environ.get("XENO_NATIVE_FIGHTS", 3)), int(os.environ.get("XENO_NATIVE_PROJECTS", 3))
SCENARIOS = sorted(path.stem for path in (ROOT / "combat/scenarios").glob("*.toml"))


@pytest.fixture
def replay(built, tmp_path):
    def replay(bank, feed, seed, *options, status=0):
        (tmp_path / "voice.bank").write_bytes(bank)
        program = os.environ.get("XENO_REPLAY") or built / "xeno-replay"
        command = [program, tmp_path / "voice.bank", "-", "--seed", str(seed), *options]
        done = subprocess.run(command, input=feed, capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == status, done.stderr
        assert "Sanitizer" not in done.stderr
        return done.stdout.splitlines(keepends=True)

    return replay


def narrated(project, feed, seed, **languages):
    read = FeedReader("feed", lambda fault: None, lambda: project.bank).read(feed.encode(), final=True)
    narrator = Narrator(project, seed=seed, **languages)
    records = [record for moment in moments(read) for record in narrator.timeline.step(*moment)] + narrator.finish()
    return list(map(encode_record, records))


def assert_same(native, python):
    for number, (theirs, ours) in enumerate(zip(native, python, strict=False)):
        assert theirs == ours, f"record {number}"
    assert len(native) == len(python) > 0


@pytest.mark.parametrize("path", sorted((ROOT / "tests/conformance").glob("*.json")), ids=lambda path: path.stem)
def test_conformance(replay, path):
    case = json.loads(path.read_text(encoding="utf-8"))
    records = replay(edition_file(bank_from_json(case["bank"])), as_feed(case["feed"]), case["seed"])
    assert list(map(json.loads, records)) == case["records"]


@pytest.mark.parametrize("seed", range(FIGHTS))
def test_simulated_fight(replay, sample, seed):
    project, bank = sample
    fight = Simulation(combat(), combat().scenario(SCENARIOS[(seed + 1) % len(SCENARIOS)]), seed)
    feed = "".join(encode_event(event) + "\n" for _, events in fight.moments() for event in events)
    voice = project.languages[seed % len(project.languages)]
    assert_same(replay(bank, feed, seed, "--voice", voice), narrated(project, feed, seed, voice=voice))


@pytest.mark.parametrize("seed", range(PROJECTS))
def test_random_project_and_feeds(replay, tmp_path, seed):
    """Each feed loads the state that the native core saved at the end of the last, which is also Python's."""
    dice = random.Random(seed)
    project, state = random_project(tmp_path / "project", dice), {"version": 1}
    bank = project_file(project)
    for text in ("en", "pt-BR", "ja"):
        feed = as_feed([*random_feed(dice, 1000, state), {"event": "save"}])
        records = replay(bank, feed, -seed, "--text", text)
        assert_same(records, narrated(project, feed, -seed, text=text))
        state = json.loads(next(line for line in reversed(records) if '"saved"' in line))["state"]
        state["lines"]["kael"] = {f"{key}_old": row for key, row in state["lines"].get("kael", {}).items()}


def test_names_fold_alike(replay, sample):
    """A fact's word comes back folded in the saved state."""
    dice = random.Random(1)
    letters = [chr(code) for code in range(0x20, 0x1F300) if not 0xD800 <= code < 0xF900 and code != 0xFFFD]
    awkward = "aeAİıſßẞΣςǅᾈ\u0301\u0323\u0308\u0345\u0327 \xa0\u3000ｶﾞ\u1112\u1161\u11ab하ㅏ\u0b47\u0b3e¨"
    words = ["".join(letters[at : at + 40]) for at in range(0, len(letters), 40)]
    words += ["".join(dice.choices(awkward, k=5)) for _ in range(2000)]
    events = [{"event": "facts", "set": {f"f{number}": word}} for number, word in enumerate(words)]
    feed = as_feed([*events, {"event": "save"}])
    states = (json.loads(records[0])["state"] for records in (replay(sample[1], feed, 1), narrated(sample[0], feed, 1)))
    assert_same(*(list(state["facts"].items()) for state in states))


def test_loosely_written_and_bad_lines_go_the_same_way(replay, sample):
    lines = [
        "\ufeff# a remark",
        '{"T": "1.5", "Event": "Party", "Leader": "kael", "Members": ["Kael", {"ID": "Mira", "MaxHP": 9, "x": 1}]}',
        '{"t": 2, "event": "enemy", "id": 7, "level": 30.0, "pos": {"X": 5, "Y": 2}, "kind": null}\r',
        '{"t": 3, "event": "TalentReady", "id": "mira"}',
        '{"t": 9, "event": "hit", "id": "Kael", "target": 7, "roll": " Critical "}',
        '{"t": 15, "event": "art", "id": "Mira", "art": "x", "kind": "HEAL", "targets": "Kael"}',
        '{"t": 20, "event": "speak", "id": "Kael", "category": "Victory.Clean", "force": "true", "to": "", "ref": 4}',
        '{"t": 21, "event": "speak", "id": "Kael"}',
        '{"t": 22, "event": "hit", "id": "Kael", "target": 7, "roll": "graze"}',
        '{"t": 23, "event": "dance"}',
        '{"t": 9000, "event": "jump", "id": "Kael"}',
        '{"t": 24, "event": "jump", "id": "Kael"',
        '{"t": 25, "event": "jump", "id": "\\ud800"}',
        '{"t": 26, "event": "jump", "id": "' + "x" * 257 + '"}',
        '{"t": 27, "event": "language", "voice": "not a language"}',
        '{"t": 28, "event": "load", "state": {"version": 2}}',
        '{"t": 0, "event": "reset"}',
        '{"t": 1, "event": "jump", "id": "Kael"}',
    ]
    feed = "\n".join(lines)
    assert_same(replay(sample[1], feed, 5, status=1), narrated(sample[0], feed, 5))


def test_loosely_written_own_events_go_the_same_way(replay):
    project = load_project(ROOT / "examples/squad")
    lines = [
        '{"T": "1", "Event": "SPOTTED", "ID": "rifleman", "What": "Tank", "list": [1], "big": 1e300, "none": null}',
        '{"t": 9, "event": "re-loading", "id": "Rifleman", "facts": {"Magazines": "1", "deep": {}}, "target": ""}',
        '{"t": 19, "event": "grenade landed", "pos": {"X": 5000, "Y": 2}, "id": 7}',
        '{"t": 29, "event": "grenade_landed", "pos": 3, "facts": "none", "": 1, "long": "' + "x" * 257 + '"}',
        '{"t": 39, "event": "selected", "id": "Rifleman", "streak": 5}',
        '{"t": 49, "event": "selected", "id": true}',
        '{"t": 59, "event": "selected", "pos": [1, 2]}',
        '{"t": 63, "event": "ordered", "id": "Rifleman", "target": [1, 2, 3], "art": {}}',
        '{"t": 66, "event": "downed", "id": "Rifleman", "Cause": "mine", "pos": [1], "none": null, "": 2}',
        '{"t": 69, "event": "?!"}',
        '{"event": "objective_done"}',
    ]
    feed = "\n".join(lines)
    assert_same(replay(project_file(project), feed, 5, status=1), narrated(project, feed, 5))


def test_exported_bank_replays_as_narrate_does(replay, tmp_path):
    project = random_project(tmp_path / "project", random.Random(99))
    feed = as_feed(random_feed(random.Random(99), 300, {"version": 1}))
    (tmp_path / "feed.jsonl").write_text(feed)
    run("export", "bank", "-o", out := tmp_path / "out", "--runtime", cwd=project.root)
    told = run("narrate", tmp_path / "feed.jsonl", "--mute", "--seed", 3, "--log", "-", cwd=project.root).stdout
    records = replay((out / "voice.bank").read_bytes(), feed, 3)
    assert_same(records, told.splitlines(keepends=True))
    takes = {record["take"] for record in map(json.loads, records) if "take" in record}
    assert takes
    assert all((out / name).read_bytes() == (project.root / name).read_bytes() for name in takes)
    sources = list((ROOT / "voice/native").glob("[sit]*/**/*.*"))
    assert all((out / "runtime" / path.relative_to(ROOT / "voice/native")).is_file() for path in sources)
    assert (out / "runtime/LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
