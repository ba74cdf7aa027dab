"""The narrator through the default sound device: uv run benchmarks/live.py [SECONDS]

With no sound card, start PulseAudio with a null sink first. The load is 1,000 events a second over TCP from another
process. The control is a bare sounddevice tone, in a third, with the same block size and latency.
"""

import json
import multiprocessing
import socket
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from xeno_voice import Narrator, Speakers, load_project
from xeno_voice.live.address import Address
from xeno_voice.live.server import Server
from xeno_voice.live.serving import serve
from xeno_voice.live.session import Session
from xeno_voice.project.loading import sample_root
from xeno_voice.project.rules import Rules
from xeno_voice.sound import clips
from xeno_voice.sound.device import BLOCK, LATENCY, portaudio
from xeno_voice.tables.sheet import Row

RATE = 48_000


class Measured(Speakers):
    """Notes when each block was made, how long that took, and when a take's first sample is in one."""

    def __init__(self):
        self.work, self.onsets = [], []
        super().__init__()

    def _fill(self, out, frames, times, status):
        used, began = time.thread_time(), time.perf_counter()
        super()._fill(out, frames, times, status)
        ended = time.perf_counter()
        self.work.append((len(self.mixer._voices), ended - began, time.thread_time() - used))
        if any(voice.at == frames for voice in self.mixer._voices):
            self.onsets.append(ended + self.mixer.delay / RATE)


def line(event, **fields):
    return (json.dumps({"event": event, **fields}) + "\n").encode()


def probe(port, names, results):
    """One line at a time, at random moments, cut before the next."""
    random, sent = np.random.default_rng(1), []
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=lambda: [None for _ in link.makefile()], daemon=True).start()
        for who, category, art, to in names:
            time.sleep(0.06 + 0.01 * random.random())
            sent.append(time.perf_counter())
            link.sendall(line("speak", id=who, category=category, art=art, to=to, force=True))
            time.sleep(0.04)
            link.sendall(line("stop"))
        time.sleep(0.2)
    results.put(sent)


def load(port, names, seconds, results):
    """Everyone moves all the time, and everyone is kept talking."""
    with socket.create_connection(("127.0.0.1", port)) as link:
        threading.Thread(target=lambda: [None for _ in link.makefile()], daemon=True).start()
        began = time.perf_counter()
        for number in range(1000 * seconds):
            time.sleep(max(0, began + number / 1000 - time.perf_counter()))
            who, angle = names[number % 7], number / 500 + number % 7
            if number % 10:
                link.sendall(line("move", id=who, pos=[300 * np.cos(angle), 300 * np.sin(angle), 0]))
            else:
                link.sendall(line("speak", id=who, category="Field.Idle"))
    results.put(None)


def control(seconds, results):
    tone, underruns = (0.01 * np.sin(np.arange(BLOCK) * 2 * np.pi / 64)).astype(np.float32)[:, None], []

    calls = []

    def fill(out, frames, times, status):
        calls.append(time.perf_counter())
        out[:] = tone
        if status.output_underflow:
            underruns.append(1)

    with portaudio().OutputStream(RATE, BLOCK, channels=2, latency=LATENCY, callback=fill):
        time.sleep(seconds)
    moments = np.random.default_rng(1).uniform(calls[0], calls[-1], 10_000)
    waits = (np.array(calls)[np.searchsorted(calls, moments)] - moments) * RATE / BLOCK
    results.put(f"{len(underruns)} (from any moment to its next call, 99th: {np.percentile(waits, 99):.2f} blocks)")


def narrate(project, client, *arguments, warm=True):
    """Serve until the client, in a process of its own, has finished."""
    context, speakers = multiprocessing.get_context("spawn"), Measured()
    if not warm:
        speakers.clips = clips.Clips(RATE, cap=0)
    results = context.Queue()
    with Server([Address.parse("0")], print) as server, Narrator(project, speakers, seed=1) as narrator:
        session, answer = Session(narrator, paced=True), []
        time.sleep(8 if warm else 2)
        context.Process(target=client, args=(server.addresses[0].port, *arguments, results)).start()
        threading.Thread(target=lambda: (answer.append(results.get()), session.stop())).start()
        serve(session, server.peers.inbox, server.broadcast)
    return speakers, answer[0]


def main(seconds):
    project = load_project(sample_root())
    requests = [(row.character, row.category, row.art or None, row.addressee or None) for row in project.lines][:400]
    for warm, label in [(True, "decoded ahead"), (False, "never decoded")]:
        speakers, sent = narrate(load_project(sample_root()), probe, requests, warm=warm)
        onsets = np.array(speakers.onsets)
        blocks = (onsets[np.searchsorted(onsets, sent).clip(max=len(onsets) - 1)] - sent) * RATE / BLOCK
        print(f"first sample, {label}: median {np.median(blocks):.2f} blocks, 99th {np.percentile(blocks, 99):.2f}")

    chatter = replace(project, rules=Rules([Row(Path(), 1, {"Category": "Field", "Overlaps": "true"})]))
    context = multiprocessing.get_context("spawn")
    results = context.Queue()
    context.Process(target=control, args=(seconds + 9, results)).start()
    speakers, _ = narrate(chatter, load, project.names, seconds)
    shares = np.array([work for voices, *work in speakers.work if voices == 7]) * RATE / BLOCK
    for clock, median, worst in zip(("wall", "processor"), *np.percentile(shares, [50, 99], axis=0), strict=True):
        print(f"callback, 7 moving voices, {clock} time: median {median:.1%} of a block, 99th {worst:.1%}")
    print(f"underruns in {seconds} s at 1,000 events a second: {speakers.underruns}; the bare tone: {results.get()}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
