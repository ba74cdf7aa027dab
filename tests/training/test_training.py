"""The training code, run for a few steps as its command."""

import os
import subprocess
import sys

import numpy as np
import pytest

from projects import ROOT
from recordings import RATE, WORDS, phrase, save
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.speech import mels, network, whisper
from xeno_pipeline.takes.speech.model import whole_weights
from xeno_pipeline.takes.speech.odds import INDEX
from xeno_pipeline.takes.speech.shipped import shipped
from xeno_pipeline.takes.speech.spectrum import Spectrum

if not os.environ.get("CI"):
    pytest.importorskip("torch", reason="needs the training group")


def lip_training(*arguments):
    paths = os.pathsep.join(filter(None, [str(ROOT / "training"), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, "-m", "lip_training", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    save(folder / "speech/map.wav", phrase("map"), words=WORDS["map"])
    save(folder / "speech/sword.flac", phrase("sword"))
    lip_training("label", folder / "speech", "-o", folder / "clips", "--teacher", shipped("small"))
    lip_training("cries", folder / "clips", "-o", folder / "clips/their cries", "--count", 2)
    return folder / "clips"


def heard():
    bands = Spectrum(Sound(phrase("map"), RATE)).power @ mels.filters()
    return mels.log_mels(bands, bands.max())


def loss(path, clips):
    from lip_training.clips import read_clips

    scores, odds = network.run(whole_weights(path), heard()), read_clips(clips)[0].odds
    return -(scores * odds).sum(axis=1).mean()


def test_recordings_are_labelled_with_or_without_words(clips):
    from lip_training.clips import read_clips

    with_words, without, *cries = (clip.odds.astype(float) for clip in read_clips(clips))
    assert len(cries) == 2
    assert np.allclose(with_words.sum(axis=1), 1, atol=0.01)
    assert min(with_words[:, INDEX["M"]].max(), without[:, INDEX["S"]].max()) > 0.7


@pytest.mark.thorough
def test_training_learns_and_resumes(clips, tmp_path):
    out = tmp_path / "small.npz"
    lip_training("train", clips, "-o", out, "--steps", 1, "--batches", 1)
    first = loss(out, clips)
    assert "resuming after step 1" in lip_training("train", clips, "-o", out, "--steps", 5, "--batches", 1)
    assert loss(out, clips) < first
    assert out.stat().st_size < 5_000_000


@pytest.mark.parametrize("size", ["small", "large"])
def test_pytorch_and_numpy_run_the_same_network(size):
    import torch

    from lip_training.network import Network

    torch.manual_seed(0)
    encoder = whisper.load_encoder() if size == "large" else None
    trained = Network.fresh(encoder, torch.float32)
    trained(torch.from_numpy(heard())[None]).square().mean().backward()
    for values in trained.learnt.values():  # a step, so that the adapter changes something
        values.data -= 0.002 * values.grad.sign()
    weights = whisper.adapt(encoder, trained.shipped()) if encoder else trained.shipped()
    assert np.allclose(network.run(weights, heard()), trained.log_odds(heard()), atol=2e-3)


def test_the_bake_hears_the_features_that_librosa_gives_the_training():
    import librosa

    theirs = librosa.feature.melspectrogram(
        y=phrase("map"), sr=RATE, n_fft=mels.WINDOW, hop_length=mels.HOP, n_mels=mels.BANDS
    ).T
    assert np.allclose(mels.log_mels(theirs, theirs.max()), heard(), atol=1e-3)
