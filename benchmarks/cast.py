# /// script
# dependencies = ["ctranslate2", "faster-whisper", "librosa", "transformers", "torch", "xeno-voice"]
# [tool.uv.sources]
# xeno-voice = { path = ".." }
# ///
"""Whether a project's takes can be understood, and its voices told apart: uv run benchmarks/cast.py PROJECT

Each take with words goes to whisper-base on its own, with no prompt. A word counts if it is heard in its place; a
compound written as one word or two is the same.
"""

import argparse
import difflib
import re
import tempfile
from collections import Counter, defaultdict

import librosa
import numpy as np
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from xeno_pipeline.takes.words.english import expand
from xeno_pipeline.takes.words.script import split_words, spoken_text
from xeno_voice import load_project


def words(text):
    return [re.sub("'", "", word.lower()) for written in split_words(spoken_text(text)) for word in expand(written)]


def words_heard(said, heard):
    edits = difflib.SequenceMatcher(a=said, b=heard, autojunk=False).get_opcodes()
    return sum(end - start for _, start, end, i, j in edits if "".join(said[start:end]) == "".join(heard[i:j]))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("project")
parser.add_argument("--list", action="store_true", help="name each take that was misheard")
parser.add_argument("--calls", action="store_true", help="only the art calls")
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    TransformersConverter("openai/whisper-base", copy_files=["tokenizer.json"]).convert(
        folder, quantization="int8", force=True
    )
    whisper = WhisperModel(folder, compute_type="int8")

right, total, pitches = Counter(), Counter(), defaultdict(list)
for line in load_project(arguments.project).lines:
    if arguments.calls and not line.art:
        continue
    for take in () if line.category.startswith(("Effort", "Hurt", "Foe.Attack", "Foe.Hurt")) else line.playable:
        samples, rate = librosa.load(take.path, sr=16_000)
        segments, _ = whisper.transcribe(
            samples, "en", beam_size=1, temperature=0, without_timestamps=True, max_new_tokens=40
        )
        said, heard = words(line.subtitle), words(" ".join(segment.text for segment in segments))
        for group in ("all", line.character, "art calls") if line.art else ("all", line.character):
            right[group] += words_heard(said, heard)
            total[group] += len(said)
        if arguments.list and words_heard(said, heard) < len(said):
            print(
                f"{take.name}\t{len(said) - words_heard(said, heard)}\t{line.subtitle}\t{' '.join(heard)}", flush=True
            )
        level = librosa.feature.rms(y=samples, frame_length=1024)[0]
        pitch = librosa.yin(samples, fmin=60, fmax=600, sr=rate, frame_length=1024, hop_length=512)
        pitches[line.character].append(np.median(pitch[level > 0.5 * level.max()]))

for group in total:
    pitch = f", median pitch {np.median(pitches[group]):.0f} Hz" if group in pitches else ""
    print(f"{group}: {right[group] / total[group]:.1%} of {total[group]} words{pitch}")
