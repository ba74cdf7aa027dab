"""Three wishes on the sample: what `tune` costs beside one `pace`, and whether `pace` agrees on other seeds.

Processor time counts the workers too, which Windows does not report.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

WISHES = ("battle talk <= 35%", "WildDown heard >= 80%", "Art heard >= 12%")


def timed(*arguments: str) -> tuple[dict[str, Any], float]:
    wanted = [part for wish in sys.argv[1:] or WISHES for part in ("--only", wish)]
    command = [sys.executable, "-m", "xeno_cli", "--project", str(Path(__file__).parents[1]), *arguments, *wanted]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    printed = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=False).stdout
    used = sum(os.times()[2:4]) - used
    print(f"{arguments[0]}: {time.perf_counter() - began:.0f} s, {used:.0f} s of processor time")
    return json.loads(printed), used


def main() -> None:
    with TemporaryDirectory() as folder:
        tuned = str(Path(folder, "rules.csv"))
        proposal, tuning = timed("tune", "-o", tuned)
        report, pacing = timed("pace", "--seed", "501", "--against", tuned)
    print(f"{len(proposal['changes'])} cells changed, in {tuning / max(pacing, 0.01):.1f} times the work of pace")
    for before, after in zip(report["wishes"], report["against"]["wishes"], strict=True):
        print(f"{after['wish']}: {before['shown']} -> {after['shown']}, {'met' if after['met'] else 'NOT MET'}")


if __name__ == "__main__":
    main()
