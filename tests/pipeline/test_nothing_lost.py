"""Random sequences of what users do, with commands that are killed on the way.

No byte that they made, no word that they typed and no take whose recording has gone is ever lost, and no export is
half of one state and half of another.
"""

import json
import os
import random
import shutil
from contextlib import suppress

import polib
import pytest
import soundfile

from baking import bake_project, contents, synth
from kills import killed_at, seen, watched
from locales import write_locale
from projects import row, write_project
from recordings import phrase, save, silence, vowel
from xeno_pipeline.exchange.export import bank, manifest
from xeno_pipeline.exchange.export.source import project_source
from xeno_pipeline.exchange.export.writer import write_export
from xeno_pipeline.exchange.po import writing
from xeno_pipeline.exchange.po.importing import import_catalogues
from xeno_pipeline.script.draft.run import draft
from xeno_pipeline.takes.bake.languages import settings_of
from xeno_pipeline.takes.review import curate
from xeno_pipeline.takes.split.markers import Marker
from xeno_pipeline.takes.split.run import split
from xeno_pipeline.takes.split.script import Script
from xeno_voice import VoiceError, load_project

SOUNDS = (".wav", ".flac", ".ogg", ".mp3")
STEMS = ("go_1", "Go_1", "go_2", "push_1")


class Studio:
    """The users' own account of what they made, kept with no help from the keys."""

    def __init__(self, root, seed):
        rows = [row("go", "Art", 0, Subtitle="Go!", Direction=""), row("push", "Art", 0, Subtitle="Push!")]
        self.root, self.random = write_project(root, {"Kael": rows}), random.Random(seed)
        self.raw, self.takes = root / "recordings/Kael", root / "lines/Kael"
        self.made = set()  # the bytes of each file that a user wrote
        self.weights = set()  # each edit of keys has a weight of its own
        self.recording_of = {}  # a take's bytes -> those of the recording that it was baked from
        self.refusals = ""
        self.typed = {}  # a table -> the words that the team last typed into it
        self.returned = []  # each PO file, with what the team had typed when it was sent
        self.regions = ["go", "go", "push"]
        readings = [part for n in (1, 2, 3) for part in (vowel(0.4, pitch=90 * n), silence(0.6))]
        self.own(save(root / "session.wav", *readings))
        write_locale(root, "sv", {"Kael": {"go": ""}})
        self.deliver()
        self.translate()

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

    def deliver(self):
        name = self.random.choice(["Ow1", "Ow2", "hey", "go_2"])
        self.own(save(self.root / f"delivery/{name}.wav", vowel(0.3, pitch=self.random.uniform(90, 200))))

    def relabel(self):
        self.regions[self.random.randrange(3)] = self.random.choice(["go", "push", "go_2", None])

    def write_direction(self):
        table, words = self.root / "lines/Kael.csv", f"direction {self.random.random()}"
        header, first, *rest = table.read_text(encoding="utf-8-sig").splitlines()
        cells = dict(zip(header.split(","), first.split(","), strict=False)) | {"Direction": words}
        table.write_text("\n".join([header, ",".join(cells.values()), *rest, ""]))
        self.typed[table] = words

    def correct_translation(self):
        table = self.root / "locales/sv/lines/Kael.csv"
        self.typed[table] = f"Spring {self.random.random()}"
        write_locale(self.root, "sv", {"Kael": {"go": self.typed[table]}})

    def translate(self):
        project = load_project(self.root)
        catalogue = polib.pofile(dict(writing.files(project, [project.in_locale("sv")]))["sv.po"]().decode())
        catalogue.find("Kael/go", by="msgctxt").msgstr = f"Kom {self.random.random()}"
        catalogue.save(str(path := self.root / f"returned{len(self.returned)}.po"))
        self.returned.append((path, self.typed.get(self.root / "locales/sv/lines/Kael.csv")))

    def draft(self):
        draft(load_project(self.root), "Kael", [self.root / "delivery"], None)

    def choose_po(self):
        """A translator who was sent the team's words may replace them."""
        self.po, sent = self.random.choice(self.returned)
        if self.typed.get(table := self.root / "locales/sv/lines/Kael.csv") == sent:
            self.typed.pop(table, None)

    def import_po(self):
        import_catalogues(load_project(self.root), [self.po])

    def split(self):
        project, shift = load_project(self.root), self.random.choice([0, 0.05])
        markers = [Marker(at + shift, at + 0.6, label) for at, label in enumerate(self.regions) if label]
        script = Script(project, project.character("Kael"), settings_of(project))
        split(
            self.root / "session.wav",
            markers or [Marker(0, 0.6, "go")],
            self.raw,
            self.root / "unmatched",
            script,
            None,
        )

    def bank_files(self):
        project = load_project(self.root)
        return bank.files(project, project_source(project).takes)

    def export_bank(self):
        list(write_export(self.bank_files(), self.root / "export/ship", "bank"))

    def bake(self):
        for result in bake_project(self.root)[0].values():
            job, self.refusals = result.job, f"{self.refusals} {result.cause}"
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
        typed = {words for table, words in self.typed.items() if words.encode() in files[table]}
        pieces = {data for path, data in files.items() if path.is_relative_to(self.raw) and path.suffix == ".wav"}
        weights = {weight for weight in self.weights if weight in keys}
        return typed | pieces | weights | (there & (self.made | orphans)) - {b""}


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
USERS += ["deliver", "write_direction", *["relabel", "correct_translation", "translate"] * 2]
KILLED = ["bake", "synth", "draft", "import_po", "split", "export_bank"] if hasattr(os, "fork") else []
COMMANDS = ["bake"] * 6 + ["synth", "export", "restore", *["draft", "import_po", "split", "export_bank"] * 2]


def run_command(studio, step, kill):
    """`kill` is how many changes to the disk it may make, or None."""
    studio.refusals = ""
    if kill is not None:
        assert watched(getattr(studio, step), killed_at(kill)) != 1
        return
    try:
        getattr(studio, step)()
    except VoiceError as refusal:
        studio.refusals = "".join(getattr(refusal, "__notes__", ()))


@pytest.mark.parametrize("seed", range(int(os.environ.get("XENO_VOICE_SEEDS", 6))))
def test_nothing_is_ever_lost(tmp_path, seed):
    studio, done, ship = Studio(tmp_path, seed), [], tmp_path / "export/ship"
    schedule = [*((step, None) for step in COMMANDS), *((step, studio.random.randrange(12)) for step in KILLED)]
    for step, kill in studio.random.sample(schedule, len(schedule)):
        for habit in studio.random.choices(USERS, k=studio.random.randint(1, 3)):
            done.append(habit)
            getattr(studio, habit)()
        done.append((step, kill))
        if step == "import_po":
            studio.choose_po()
        before, recordings, shipped = studio.precious(), contents(studio.raw), seen(ship)
        names, wholes = {data: path for path, data in contents(tmp_path).items()}, [shipped]
        if step == "export_bank":
            with suppress(VoiceError):  # a project that cannot be exported leaves the old export
                wholes = [{name: make() for name, make in studio.bank_files()}, *([] if kill is None else wholes)]
        run_command(studio, step, kill)
        lost = before - studio.precious() - set(contents(studio.takes).values())  # its recording may have come back
        assert not [names.get(each, each) for each in lost], " ".join(map(str, done))
        assert seen(ship) in wholes, done
        if step != "split":  # which moves the pieces that it supersedes
            assert recordings.items() <= contents(studio.raw).items(), done
        for path in sorted(contents(tmp_path), reverse=True):  # the user does as told, so that later commands can run
            if f"{path} " in studio.refusals:
                path.unlink()
                break
