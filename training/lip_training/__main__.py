"""python -m lip_training label | cries | train"""

import random
from pathlib import Path

import click
import numpy as np
import torch

from lip_training.augment import Examples
from lip_training.clips import Clip, read_clips, write_clip
from lip_training.corpora import find_recordings
from lip_training.cries import make_cries
from lip_training.label import label
from lip_training.network import Network
from lip_training.train import train
from xeno_pipeline.takes.speech import whisper
from xeno_pipeline.takes.speech.model import Model, whole_weights
from xeno_pipeline.takes.speech.shipped import shipped

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
BFLOAT16 = click.option("--bfloat16", is_flag=True, help="Three times as fast on a processor that has it; else slow.")


@click.group()
def main() -> None:
    """Train the lip models. OMP_NUM_THREADS sets how many cores are used."""


@main.command("label")
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("-o", "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For the clips.")
@click.option("--teacher", default=shipped("large"), type=click.Path(exists=True, path_type=Path), help="Weights.")
@click.option("--whisper", "base", default="", help="whisper-tiny's folder, if it is not to come from the hub.")
@click.option("--most", type=click.IntRange(1), help="Recordings to take from each folder, at random.")
@BFLOAT16
def label_command(folders: list[Path], out: Path, teacher: Path, base: str, most: int | None, bfloat16: bool) -> None:
    """Label the recordings in FOLDERS with a model's odds and their own words. Run it again to resume."""
    precision = torch.bfloat16 if bfloat16 else torch.float32
    model = Model(Network(whole_weights(teacher, base), precision).log_odds)
    for folder in folders:
        recordings = find_recordings(folder)
        random.Random(0).shuffle(recordings)
        label(model, recordings[:most], folder, out / folder.resolve().name, click.echo)


@main.command("cries")
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("-o", "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For the clips.")
@click.option("--count", default=450, type=click.IntRange(1))
def cries_command(folders: list[Path], out: Path, count: int) -> None:
    """Make up clips of cries, hums and laughs, with mouths from the labelled clips in FOLDERS."""
    speech = _clips(folders)
    out.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        write_clip(out / f"{number}.npz", *make_cries(np.random.default_rng(number), speech))


def _clips(folders: list[Path]) -> list[Clip]:
    if not (clips := [clip for folder in folders for clip in read_clips(folder)]):
        raise click.UsageError("the folders hold no labelled clips; make some with `label`")
    return clips


@main.command("train")
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("-o", "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The weights, .npz.")
@click.option("--whisper", "base", type=FOLDER, help="whisper-tiny's folder, to train the large model's adapter.")
@click.option("--steps", required=True, type=click.IntRange(1))
@click.option("--batches", default=2, type=click.IntRange(1, 9), help="Of 19.2 s of sound, in each step.")
@click.option("--rate", default=0.003, help="The highest learning rate.")
@BFLOAT16
def train_command(
    folders: list[Path], out: Path, base: Path | None, steps: int, batches: int, rate: float, bfloat16: bool
) -> None:
    """Train on the labelled clips in FOLDERS. Run it again to resume."""
    torch.manual_seed(0)
    encoder = whisper.load_encoder(str(base)) if base else None
    network = Network.fresh(encoder, torch.bfloat16 if bfloat16 else torch.float32)
    examples = Examples(_clips(folders), variety=min(steps, 150))
    train(network, examples, out, steps=steps, batches=batches, rate=rate, say=click.echo)


if __name__ == "__main__":
    main()
