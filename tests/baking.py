"""Baking, voicing and checking a whole project, in the test's own process."""

import shutil
from pathlib import Path
from unittest import mock

from recordings import RATE, phrase
from xeno_pipeline.script.check.takes import check_takes
from xeno_pipeline.takes.audio.decode import Recording
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.bake import run
from xeno_pipeline.takes.bake.project import plan_project
from xeno_pipeline.takes.bake.settings import Settings
from xeno_pipeline.takes.synth.plan import plan_scratch
from xeno_pipeline.takes.synth.run import synthesise
from xeno_voice import load_project


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def released_project(root):
    shutil.copytree(Path(__file__).parent / "data/released", root, dirs_exist_ok=True)
    return root


def bake_project(root):
    project = load_project(root)
    plan = plan_project(project, Settings.of(project.config))
    return {result.job.take.name: result for result in run.bake(plan.jobs, workers=1)}, plan.notes


def statuses(root):
    return {name: result.status for name, result in bake_project(root)[0].items()}


def faults(root):
    return [finding.kind for finding in check_takes(load_project(root)) if finding.is_fault]


def synth(root):
    """All of `synth` but Piper, which is slow: each line is read by the recording that is named after its word."""

    def perform(take):
        return Recording(Sound(phrase(take.text.strip("!").lower()), RATE))

    project = load_project(root)
    plan = plan_scratch(project, list(project.cast.values()), 1)
    with (
        mock.patch("xeno_pipeline.takes.synth.run._perform", perform),
        mock.patch("xeno_pipeline.takes.synth.run.piper_voice"),
    ):
        return list(synthesise(plan.takes, root, workers=1))
