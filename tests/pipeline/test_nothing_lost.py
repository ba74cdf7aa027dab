"""Random sequences of what users do. No byte that they made, and no take whose recording has gone, is ever lost."""

import json
import os
import random
import shutil

import pytest
import soundfile

from baking import bake_project, contents, synth
from projects import row, write_project
from recordings import phrase, save, silence
from xeno_pipeline import curate
from xeno_pipeline.exchange.export import manifest
from xeno_pipeline.exchange.export.source import project_source
from xeno_pipeline.exchange.export.writer import write_export
from xeno_voice import VoiceError, load_project

SOUNDS = (".wav", ".flac", ".ogg", ".mp3")
STEMS = ("go_1", "Go_1", "go_2", "push_1")


class Studio:
    """The users' own account of what they made, kept with no help from the keys."""

    def __init__(self, root, seed):
        rows = [row("go", "Art", 0, Subtitle="Go!"), row("push", "Art", 0, Subtitle="Push!")]
        self.root, self.random = write_project(root, {"Kael": rows}), random.Random(seed)
        self.raw, self.takes = root / "recordings/Kael", root / "lines/Kael"
        self.made = set()  # the bytes of each file that a user wrote
        self.weights = set()  # each edit of keys has a weight of its own
        self.recording_of = {}  # a take's bytes -> those of the recording that it was baked from

    def pick(self, folder, endings=SOUNDS):
        return self.random.choice(sorted(path for path in folder.glob("*.*") if path.name.endswith(endings)) or [None])

    def name(self, folder, suffix):
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.random.choice(STEMS)}{suffix}"

    def own(self, path):
        self.made.add(path.read_bytes())

    def record(self):
        folder = self.random.choice([self.raw] * 4 + [self.takes])
        path = self.name(folder, ".wav")
        self.own(save(path, silence(self.random.uniform(0.1, 0.3)), phrase(self.random.choice(["go", "push"]))))

    def rename(self):
        if path := self.pick(self.random.choice([self.raw, self.takes])):
            path.replace(self.name(path.parent, path.suffix))

    def copy(self):
        if take := self.pick(self.takes):
            if (copy := take.with_suffix(self.random.choice(SOUNDS))) != take:
                soundfile.write(copy, *soundfile.read(take))
                self.own(copy)
            elif not (copy := self.name(self.takes, take.suffix)).exists():
                shutil.copy(take, copy)
                if (keys := take.with_suffix(".keys.json")).exists():
                    shutil.copy(keys, copy.with_suffix(".keys.json"))

    def delete(self):
        if path := self.pick(*self.random.choice([(self.raw,), (self.raw,), (self.takes, (".keys.json",))])):
            path.unlink()

    def edit_take(self):
        if take := self.pick(self.takes):
            if take.suffix == ".wav" and self.random.random() < 0.5:
                take.write_bytes(take.read_bytes() + b"JUNK\4\0\0\0" + self.random.randbytes(4))
            else:
                samples, rate = soundfile.read(take)
                soundfile.write(take, samples[self.random.randrange(1, 400) :], rate)
            self.own(take)

    def edit_keys(self):
        if path := self.pick(self.takes, (".keys.json",)):
            keys, weight = json.loads(path.read_text()), round(self.random.uniform(0.1, 0.9), 7)
            time = self.random.choice([0.01, 0.1, keys["duration"] - 0.01])
            path.write_text(json.dumps(keys | {"curves": {"aa": [[time, weight]]}}))
            self.weights.add(str(weight).encode())

    def reject(self):
        if take := self.pick(self.takes):
            take.with_suffix(".rejected").write_text(self.random.choice(["", f"because {self.random.random()}"]))
            self.own(take.with_suffix(".rejected"))

    def note_export(self):
        if path := self.pick(self.root / "export", (".json",)):
            path.write_bytes(path.read_bytes() + b" " * self.random.randrange(1, 99))
            if not path.name.startswith("."):
                self.own(path)

    def change_setting(self):
        form, lead = self.random.choice(["wav", "flac", "ogg"]), self.random.choice([0.02, 0.1])
        (self.root / "rules/config.toml").write_text(f'take_format = "{form}"\nlead_margin = {lead}')

    def bake(self):
        for result in bake_project(self.root)[0].values():
            job = result.job
            if result.status == "baked" and job.origin == "recording" and job.take.read_bytes() not in self.made:
                self.recording_of[job.take.read_bytes()] = job.source.read_bytes()

    def synth(self):
        synth(self.root)

    def export(self):
        list(write_export(manifest.files(project_source(load_project(self.root))), self.root / "export", "json"))

    def restore(self):
        project = load_project(self.root)
        for take in project.cast["kael"].takes.all():
            curate.reject(project, take, rejected=False)

    def precious(self):
        """What is there now and could not be made again. An export holds only copies, and keeps none of them."""
        files = {
            path: data
            for path, data in contents(self.root).items()
            if not path.is_relative_to(self.root / "export") or path.suffix == ".json"
        }
        there = set(files.values())
        recordings = {data for path, data in files.items() if path.parent == self.raw}
        orphans = {take for take, recording in self.recording_of.items() if recording not in recordings}
        keys = b"".join(data for path, data in files.items() if path.suffix == ".json" and "lines" in path.parts)
        return (there & (self.made | orphans)) - {b""} | {weight for weight in self.weights if weight in keys}


USERS = ["record"] * 4 + [
    "rename",
    "copy",
    "delete",
    "edit_take",
    "edit_keys",
    "reject",
    "change_setting",
    "note_export",
]
COMMANDS = ["bake"] * 6 + ["synth", "export", "restore"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("XENO_VOICE_SEEDS", 6))))
def test_nothing_is_ever_lost(tmp_path, seed):
    studio, done = Studio(tmp_path, seed), []
    for _ in range(20):
        for step in studio.random.choices(USERS, k=studio.random.randint(1, 2)):
            done.append(step)
            getattr(studio, step)()
        done.append(step := studio.random.choice(COMMANDS))
        before, recordings = studio.precious(), contents(studio.raw)
        try:
            getattr(studio, step)()
        except VoiceError as refusal:
            refused = "".join(getattr(refusal, "__notes__", ()))
        else:
            refused = ""
        assert not before - studio.precious(), done
        assert contents(studio.raw) == recordings, done
        for path in sorted(contents(tmp_path), reverse=True):  # the user does as told, so that later commands can run
            if f"{path} " in refused:
                path.unlink()
                break
