"""From saving a file to its being in force in a running narrator: uv run benchmarks/reload.py

It plays through the default sound device. The peer is loading the project afresh.
"""

import json
import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import soundfile
from timing import XENO_VOICE, large_project

from xeno_voice import load_project
from xeno_voice.project.loading import sample_root


def delays(root, who):
    table, config, take = root / f"lines/{who}.csv", root / "rules/config.toml", root / f"lines/{who}/probe.wav"
    rows = table.read_text(encoding="utf-8-sig")
    columns = rows.partition("\n")[0].split(",")

    def save_table(number):
        cells = {"Name": "probe", "Category": "Probe", "Subtitle": f"save {number}"}
        table.write_text(rows + ",".join(cells.get(column, "") for column in columns) + "\n", encoding="utf-8")
        return "speak", lambda record: record["subtitle"] == f"save {number}"

    def save_take(number):
        soundfile.write(take, [0.01] * 800 * number, 8000)
        return "speak", lambda record: record["duration"] == number / 10

    def save_config(number):
        config.write_text(f"gap_seconds = 0.12{number}\n")
        return "describe", lambda record: any(f"0.12{number}" in line for line in record["text"])

    save_table(1), save_take(1)
    command = [XENO_VOICE, "--project", root, "narrate", "tcp://0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as narrator:
        port = next(int(found[1]) for line in narrator.stderr if (found := re.search(r"tcp://[\d.]+:(\d+)", line)))
        with socket.create_connection(("127.0.0.1", port)) as link, link.makefile() as records:

            def answer(event):
                link.sendall(
                    json.dumps({"event": event, "id": who, "category": "Probe", "force": True}).encode() + b"\n"
                )
                return next(record for record in map(json.loads, records) if record["event"] in ("spoke", "described"))

            def delay(save, number):
                time.sleep(1)
                (event, applies), began = save(number), time.perf_counter()
                while not applies(answer(event)):
                    time.sleep(0.02)
                return time.perf_counter() - began

            saves = {"table": save_table, "take": save_take, "config": save_config}
            found = {kind: [delay(save, number) for number in range(2, 9)] for kind, save in saves.items()}
        narrator.terminate()
    return found


with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    for folder in ("lines", "rules"):
        shutil.copytree(sample_root() / folder, work / "sample" / folder)
    for label, root, who in [("the sample", work / "sample", "Kael"), ("50,000 takes", large_project(work), "c3")]:
        began = time.perf_counter()
        load_project(root)
        print(f"{label}: loads afresh in {time.perf_counter() - began:.2f} s")
        for kind, times in delays(root, who).items():
            print(f"  a saved {kind}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
