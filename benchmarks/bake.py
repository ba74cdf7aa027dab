"""The bake against ffmpeg-normalize, whole process against whole process, and how it scales.

    uv run --extra large --with ffmpeg-normalize benchmarks/bake.py SPEECH BARKS

SPEECH is a folder of WAVs with a .txt beside each; BARKS is a folder of recordings without words. Unix only.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from timing import XENO_VOICE, timed


def recordings(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in (".wav", ".ogg"))


def bake(source, out, jobs=1, model="small"):
    """Seconds, and the main process's peak memory in MB."""
    began = time.perf_counter()
    command = [XENO_VOICE, "bake", source, "-o", out, "--jobs", str(jobs), "--model", model]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def copies(folder, count, target):
    target.mkdir()
    files = recordings(folder)
    for number in range(count):
        path = files[number % len(files)]
        for original in (path, path.with_suffix(".txt")):
            shutil.copyfile(original, target / f"{number}{original.suffix}")
    return target


def main(speech, barks, work):
    for name, folder in [("speech, with words", speech), ("barks", barks)]:
        files = recordings(folder)
        outputs = [work / f"peer-{number}.wav" for number in range(len(files))]
        peer = timed("ffmpeg-normalize", *files, "-t", "-16", "-tp", "-1", "-f", "-o", *outputs)
        print(f"{name}: {len(files)} takes; ffmpeg-normalize {peer:.1f} s")
        for model in ("small", "large"):
            ours, _ = bake(folder, work / name / model, model=model)
            print(f"  {model}: {ours:.1f} s, {peer / ours:.1f} times as fast")

    small, small_memory = bake(copies(speech, 200, work / "200"), work / "out-200")
    large, large_memory = bake(copies(speech, 2000, work / "2000"), work / "out-2000")
    print(f"200 takes: {small:.1f} s, {small_memory:.0f} MB; 2,000: {large:.1f} s, {large_memory:.0f} MB")
    both, _ = bake(work / "2000", work / "out-both", jobs=2)
    print(f"two jobs: {both:.1f} s, {large / both:.2f} times one")
    again, _ = bake(work / "2000", work / "out-both", jobs=2)
    print(f"unchanged: {again:.2f} s, {again / both:.1%} of the first with two jobs, {again / large:.1%} with one")

    pieces, words, rate = [], [], soundfile.info(recordings(speech)[0]).samplerate
    for path in recordings(work / "200"):
        if sum(map(len, pieces)) < 590 * rate:
            pieces.append(soundfile.read(path)[0])
            words.append(path.with_suffix(".txt").read_text(encoding="utf-8"))
    soundfile.write(work / "monologue.wav", np.concatenate(pieces), rate)
    (work / "monologue.txt").write_text(" ".join(words), encoding="utf-8")
    long, memory = bake(work / "monologue.wav", work / "out-long")
    short_rate = large / sum(soundfile.info(path).duration for path in recordings(work / "2000"))
    long_rate = long / soundfile.info(work / "monologue.wav").duration
    print(
        f"ten minutes: {long:.1f} s, {memory:.0f} MB, {long_rate / short_rate:.2f} times a short take's cost a second"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
