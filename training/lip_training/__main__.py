"""python -m lip_training label | cries | holds | cackles | whispers | lessons | train"""

import os
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch

from lip_training.augment import Examples
from lip_training.clips import Clip, read_clips, write_clip
from lip_training.corpora import find_recordings
from lip_training.cries import make_cries
from lip_training.holds import make_cackle, make_hold
from lip_training.label import label
from lip_training.lessons import Course, in_turn, make_lesson, store_lessons, stored_course
from lip_training.network import Network, fresh_weights
from lip_training.train import Schedule, train
from lip_training.whispers import make_whisper
from xeno_pipeline.takes.speech import whisper
from xeno_pipeline.takes.speech.model import Model
from xeno_pipeline.takes.speech.network import Weights
from xeno_pipeline.takes.speech.shipped import shipped
from xeno_pipeline.takes.speech.weights import read_weights

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
WEIGHTS = click.Path(exists=True, dir_okay=False, path_type=Path)
TEACHER = click.option("--teacher", default=shipped("large"), type=WEIGHTS, help="Weights; by default, large.")
WHISPER = click.option("--whisper", "base", default="", help="The teacher's Whisper, if not whisper-tiny from the hub.")
BFLOAT16 = click.option("--bfloat16", is_flag=True, help="Three times as fast on a processor that has it; else slow.")
DEVICE = click.option("--device", default="cpu", help="As PyTorch names it, such as cuda.")
_COOLING = 0.6  # the share of the steps, by default
_VARIETY = 150  # noises, and pieces of music
_Maker = Callable[[np.random.Generator, Sequence[Clip]], tuple[np.ndarray, np.ndarray]]  # gives samples and odds


@click.group()
def main() -> None:
    """Train the lip models. OMP_NUM_THREADS sets how many cores are used."""


def _precision(bfloat16: bool) -> torch.dtype:
    return torch.bfloat16 if bfloat16 else torch.float32


def _teacher(path: Path, base: str, bfloat16: bool, device: str) -> Network:
    weights = read_weights(path)
    if _whisper_width(weights):
        encoder = whisper.load_encoder(base, any_whisper=path != shipped("large"))
        _check_fit(path, weights, encoder)
        weights = whisper.adapt(encoder, weights)
    return Network(weights, {}, _precision(bfloat16), device)


def _whisper_width(own: Weights) -> int:
    """Of the encoder that an adapter is for. Zero for a small model."""
    return len(own.get("stem.0.up", ()))


def _check_fit(path: Path, own: Weights, encoder: Weights | None) -> None:
    if (width := _whisper_width(own)) != (len(encoder["scale"]) if encoder else 0):
        needs = f"--whisper, with the Whisper that is {width} wide" if width else "no --whisper, as it is a small model"
        raise click.UsageError(f"{path} needs {needs}")


def _clips(folders: list[Path]) -> list[Clip]:
    if not (clips := [clip for folder in folders for clip in read_clips(folder)]):
        raise click.UsageError("the folders hold no labelled clips; make some with `label`")
    return clips


@main.command("label")
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("-o", "--out", required=True, type=NEW_FOLDER, help="For the clips.")
@click.option("--most", type=click.IntRange(1), help="Recordings to take from each folder, at random.")
@TEACHER
@WHISPER
@BFLOAT16
@DEVICE
def label_command(
    folders: list[Path], out: Path, most: int | None, teacher: Path, base: str, bfloat16: bool, device: str
) -> None:
    """Label the recordings in FOLDERS with a model's odds and their own words. Run it again to resume."""
    model = Model(_teacher(teacher, base, bfloat16, device).log_odds)
    for folder in folders:
        recordings = find_recordings(folder)
        random.Random(0).shuffle(recordings)
        name = Path(os.path.abspath(folder)).name  # noqa: PTH100 - a link keeps its own name
        label(model, recordings[:most], folder, out / name, click.echo)


def _add_maker(name: str, make: _Maker, usual_count: int, summary: str) -> None:
    @main.command(name, help=summary)
    @click.argument("folders", nargs=-1, required=True, type=FOLDER)
    @click.option("-o", "--out", required=True, type=NEW_FOLDER, help="For the clips.")
    @click.option("--count", default=usual_count, type=click.IntRange(1))
    def command(folders: list[Path], out: Path, count: int) -> None:
        speech = _clips(folders)
        out.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            write_clip(out / f"{number}.npz", *make(np.random.default_rng(number), speech))


_add_maker("cries", make_cries, 450, "Make up cries, hums and laughs, with mouths from the labelled clips in FOLDERS.")
_add_maker("holds", make_hold, 3000, "Draw out sounds of the labelled clips in FOLDERS into grunts, cries and hums.")
_add_maker("cackles", make_cackle, 2500, "Chop vowels of the labelled clips in FOLDERS into long, sharp laughs.")
_add_maker("whispers", make_whisper, 600, "Turn some of the labelled clips in FOLDERS into whispers.")


@main.command("lessons")
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("-o", "--out", required=True, type=NEW_FOLDER, help="For the lessons, which take 0.46 MB each.")
@click.option("--count", required=True, type=click.IntRange(1), help="Of lessons, each of 19.2 s of sound.")
@click.option("--first", default=0, type=click.IntRange(0), help="The first one's number, to share out the work.")
@TEACHER
@WHISPER
@BFLOAT16
@DEVICE
def lessons_command(
    folders: list[Path], out: Path, count: int, first: int, teacher: Path, base: str, bfloat16: bool, device: str
) -> None:
    """Alter the labelled clips in FOLDERS, and store them with a teacher's odds. Run it again to resume."""
    course = partial(make_lesson, Examples(_clips(folders), _VARIETY), _teacher(teacher, base, bfloat16, device))
    store_lessons(course, range(first, first + count), out)
    click.echo(f"{out}: lessons {first} to {first + count - 1} are ready")


@main.command("train")
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--lessons", type=FOLDER, multiple=True, help="A folder of stored lessons. May be given again.")
@click.option("-o", "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The weights, .npz.")
@click.option("--start", type=WEIGHTS, help="Weights to go on from, in place of random ones.")
@click.option("--whisper", "base", type=FOLDER, help="A Whisper model's folder, to train an adapter for it.")
@click.option("--steps", required=True, type=click.IntRange(1))
@click.option("--cooling", type=click.IntRange(0), help="The last steps, in which the rate falls; by default, 60%.")
@click.option("--batches", default=2, type=click.IntRange(1), help="Of 19.2 s of sound, in each step.")
@click.option("--rate", default=0.003, help="The highest learning rate.")
@BFLOAT16
@DEVICE
def train_command(
    folders: list[Path],
    lessons: list[Path],
    out: Path,
    start: Path | None,
    base: Path | None,
    steps: int,
    cooling: int | None,
    batches: int,
    rate: float,
    bfloat16: bool,
    device: str,
) -> None:
    """Train on each folder of lessons, and with no teacher on the labelled clips in FOLDERS, in turn.

    Run it again to resume.
    """
    encoder = whisper.load_encoder(str(base), any_whisper=True) if base else None
    own = read_weights(start) if start else fresh_weights(encoder)
    _check_fit(start or out, own, encoder)
    network = Network(encoder or {}, own, _precision(bfloat16), device)
    schedule = Schedule(steps, round(_COOLING * steps) if cooling is None else cooling, batches, rate)
    train(network, _course(folders, lessons, steps), schedule, out, click.echo)


def _course(folders: list[Path], lessons: list[Path], steps: int) -> Course:
    courses = [_stored(folder) for folder in lessons]
    if folders:
        courses.append(partial(make_lesson, Examples(_clips(folders), min(steps, _VARIETY)), None))
    if not courses:
        raise click.UsageError("give FOLDERS of labelled clips, or --lessons, or both")
    return in_turn(courses)


def _stored(lessons: Path) -> Course:
    if not (course := stored_course(lessons)):
        raise click.UsageError(f"{lessons} holds no lessons; make some with `lessons`")
    return course


if __name__ == "__main__":
    main()
