"""The training code, run for a few steps as its command."""

import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner

from projects import ROOT
from recordings import RATE, WORDS, noise, phrase, save
from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.lips.gestures import pitch
from xeno_pipeline.takes.speech import mels, network, whisper
from xeno_pipeline.takes.speech.align import segments
from xeno_pipeline.takes.speech.model import whole_weights
from xeno_pipeline.takes.speech.odds import INDEX, ONLY
from xeno_pipeline.takes.speech.shipped import shipped
from xeno_pipeline.takes.speech.spectrum import Spectrum
from xeno_pipeline.takes.speech.weights import read_weights
from xeno_pipeline.takes.words.phones import PHONES

if not os.environ.get("CI"):
    pytest.importorskip("torch", reason="needs the training group")
pytestmark = pytest.mark.thorough


def lip_training(*arguments, cores=1):
    paths = os.pathsep.join(filter(None, [str(ROOT / "training"), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, "-m", "lip_training", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": str(cores)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_process(*arguments):
    from lip_training.__main__ import main

    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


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


def test_training_learns_and_resumes(clips, tmp_path):
    out = tmp_path / "small.npz"
    in_process("train", clips, "-o", out, "--steps", 1, "--batches", 1)
    first = loss(out, clips)
    assert "resuming after step 1" in in_process("train", clips, "-o", out, "--steps", 5, "--batches", 1).output
    assert loss(out, clips) < first
    assert out.stat().st_size < 5_000_000


@pytest.fixture(scope="module")
def examples(clips):
    from lip_training.augment import Examples
    from lip_training.clips import read_clips

    return Examples(read_clips(clips), variety=1)


@pytest.fixture(scope="module")
def lessons(clips, tmp_path_factory):
    """Two, made by two commands."""
    folder = tmp_path_factory.mktemp("lessons")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lip_training.__main__._VARIETY", 1)  # the usual backgrounds take many seconds to make
        for first in (1, 0):
            in_process("lessons", clips, "-o", folder, "--first", first, "--count", 1, "--teacher", shipped("small"))
    return folder


def test_a_lesson_is_half_its_labels_and_half_what_the_teacher_hears_in_it(examples):
    import torch

    from lip_training.lessons import make_lesson
    from lip_training.network import Network

    weights = read_weights(shipped("small"))
    plain, taught = (make_lesson(examples, teacher, 7) for teacher in (None, Network(weights, {}, torch.float32)))
    assert np.array_equal(plain.mels, taught.mels)
    teachers = np.exp([network.run(weights, example) for example in plain.mels])
    assert np.allclose(taught.odds, (plain.odds + teachers) / 2, atol=1e-3)


def test_stored_lessons_are_kept_and_come_round_again(lessons):
    from lip_training.lessons import store_lessons, stored_course

    store_lessons(lambda number: pytest.fail(f"lesson {number} was made again"), range(2), lessons)
    first, second, third = (stored_course(lessons)(number).mels for number in range(3))
    assert np.array_equal(first, third)
    assert not np.array_equal(first, second)


def test_a_run_from_shipped_weights_ends_the_same_if_its_cooling_is_added_later(lessons, tmp_path):
    def trained(name, steps, cooling):
        options = ["--start", shipped("small"), "--steps", steps, "--cooling", cooling, "--batches", 1]
        in_process("train", "--lessons", lessons, "-o", tmp_path / name, *options)
        return read_weights(tmp_path / name)

    trained("in parts.npz", 1, 0)
    in_parts, at_once, start = (
        trained("in parts.npz", 3, 2),
        trained("at once.npz", 3, 2),
        read_weights(shipped("small")),
    )
    assert in_parts.keys() == start.keys()
    assert all(np.array_equal(in_parts[name], at_once[name]) for name in start)
    assert 0 < max(np.abs(at_once[name] - start[name]).max() for name in start) < 0.02


def test_two_cores_that_share_a_steps_lessons_learn_what_one_does(lessons, tmp_path):
    options = ["--lessons", lessons, "--start", shipped("small"), "--steps", 2, "--batches", 2]
    for cores in (1, 2):
        lip_training("train", *options, "-o", tmp_path / f"{cores}.npz", cores=cores)
    one, two, start = map(read_weights, (tmp_path / "1.npz", tmp_path / "2.npz", shipped("small")))
    assert all(np.array_equal(one[name], two[name]) for name in start)
    assert not np.array_equal(two["stem.0.bias"], start["stem.0.bias"])


def test_stored_lessons_and_clips_take_turns(clips, lessons):
    from lip_training.__main__ import _course
    from lip_training.lessons import stored_course

    mixed, stored, fresh = _course([clips], [lessons], 1), stored_course(lessons), _course([clips], [], 1)
    for number, lesson in enumerate([stored(0), fresh(0), stored(1), fresh(1)]):
        assert np.array_equal(mixed(number).mels, lesson.mels)


def pitched_share(samples):
    samples = Sound(samples, RATE).at_rate(8000).samples
    return np.isfinite(pitch(np.resize(samples, (len(samples) // 480, 480)))).mean()


def test_a_whisper_has_no_pitch_and_keeps_its_labels_after_a_silent_breath(clips, tmp_path):
    from lip_training.clips import read_clips

    in_process("whispers", clips / "speech", "-o", tmp_path, "--count", 1)
    (whispered,) = read_clips(tmp_path)
    spoken = next(clip for clip in read_clips(clips) if np.array_equal(clip.odds, whispered.odds[-len(clip.odds) :]))
    breath = len(whispered.odds) - len(spoken.odds)
    assert len(whispered.samples) - len(spoken.samples) == breath * mels.HOP
    assert whispered.odds[:breath, INDEX["SIL"]].all()
    assert pitched_share(spoken.samples / 2**15) > 0.4
    assert pitched_share(whispered.samples / 2**15) < 0.05


def made(command, clips, folder, count):
    """The runs of each clip's phones, with their samples, up to the last pause, after which may come speech."""
    from lip_training.clips import read_clips

    in_process(command, clips / "speech", "-o", folder, "--count", count)
    for clip in read_clips(folder):
        assert len(clip.samples) == len(clip.odds) * mels.HOP
        phones = clip.odds[: np.argmin(np.append(clip.odds.max(axis=1) == 1, False))].argmax(axis=1)
        frames = clip.samples.reshape(-1, mels.HOP) / 2**15
        yield [(PHONES[phones[start]], frames[start:end].ravel()) for start, end in segments(phones)[:-1]]


def test_holds_are_voiced_where_they_are_labelled_so_and_silent_between(clips, tmp_path):
    pieces = [piece for clip in made("holds", clips, tmp_path, 16) for piece in clip]
    long = [samples for phone, samples in pieces if phone != "SIL" and len(samples) > RATE / 2]
    assert {"M", "HH"} < {phone for phone, _ in pieces}
    assert np.median([pitched_share(samples) for samples in long]) > 0.7
    assert not any(samples.any() for phone, samples in pieces if phone == "SIL")


def test_a_cackle_is_pulses_of_one_vowel_with_a_softer_breath_before_each(clips, tmp_path):
    for clip in made("cackles", clips, tmp_path, 4):
        (vowel,) = {phone for phone, _ in clip} - {"SIL", "HH"}
        pulses = [(before, own) for before, own in pairwise(clip) if own[0] == vowel]
        assert len(pulses) >= 3
        assert all(before[0] == "HH" and before[1].std() < own[1].std() for before, own in pulses)


def test_clips_with_no_steady_voice_are_refused(tmp_path):
    from lip_training.clips import write_clip

    write_clip(tmp_path / "hiss.npz", noise(1, -20), ONLY[[INDEX["S"]] * 101])
    done = in_process("cackles", tmp_path, "-o", tmp_path / "out")
    assert (done.exit_code, "too few steady sounds" in done.output) == (2, True)


def test_the_rate_warms_up_holds_and_cools():
    from lip_training.train import Schedule

    rates = [Schedule(steps=1000, cooling=399, batches=1, rate=2).rate_at(step) for step in (30, 60, 601, 801, 1000)]
    assert rates == pytest.approx([1, 2, 2, 1, 0.005])


def test_train_says_what_it_lacks(lessons, tmp_path):
    for options, cause in [
        ([], "give FOLDERS"),
        (["--lessons", tmp_path], "holds no lessons"),
        (["--lessons", lessons, "--start", shipped("large")], "needs --whisper"),
    ]:
        done = in_process("train", "-o", tmp_path / "a.npz", "--steps", 1, *options)
        assert (done.exit_code, cause in done.output) == (2, True)


def test_a_whisper_of_another_size_can_be_adapted_and_then_teach(lessons, tmp_path):
    from safetensors.numpy import save_file

    shapes = {"conv1": (64, 80, 3), "conv2": (64, 64, 3), "embed_positions": (400, 64), "layer_norm": (64,)}
    shapes |= {f"layers.0.self_attn.{part}_proj": (64, 64) for part in ("q", "k", "v", "out")}
    shapes |= {f"layers.0.{name}_layer_norm": (64,) for name in ("self_attn", "final")}
    shapes |= {"layers.0.fc1": (128, 64), "layers.0.fc2": (64, 128)}
    chance, tensors = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        tensors[f"model.encoder.{name}.weight"] = chance.standard_normal(shape, np.float32) / 10
        tensors[f"model.encoder.{name}.bias"] = np.zeros(shape[0], np.float32)
    save_file(tensors, tmp_path / whisper.FILE)
    save(tmp_path / "speech/map.wav", phrase("map"))

    in_process("train", "--lessons", lessons, "-o", tmp_path / "teacher.npz", "--whisper", tmp_path, "--steps", 1)
    label = ["label", tmp_path / "speech", "-o", tmp_path / "clips", "--teacher", tmp_path / "teacher.npz"]
    assert "the Whisper that is 64 wide" in in_process(*label).output
    assert in_process(*label, "--whisper", tmp_path).exit_code == 0
    assert (tmp_path / "clips/speech/map.npz").exists()


@pytest.mark.parametrize("size", ["small", "large"])
def test_pytorch_and_numpy_run_the_same_network(size):
    import torch

    from lip_training.network import Network, fresh_weights

    encoder = whisper.load_encoder() if size == "large" else None
    trained = Network(encoder or {}, fresh_weights(encoder), torch.float32)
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
