"""`speak --voice` with twelve locales of 50,000 takes, against one: uv run benchmarks/languages.py"""

import os
import shutil
import tempfile
from pathlib import Path

from timing import XENO_VOICE, large_project, timed

LANGUAGES = ("ja", "de", "fr", "es", "it", "pt", "pl", "ru", "ko", "zh", "ar", "cs")


def add_locale(root, language):
    for table in (root / "lines").glob("*.csv"):
        (folder := root / "locales" / language / "lines" / table.stem).mkdir(parents=True)
        rows = "".join(f"r{n},{language} {n}\n" for n in range(2500))
        folder.with_suffix(".csv").write_text("Name,Subtitle\n" + rows)
        names = [path.name for path in table.with_suffix("").iterdir()]
        take = shutil.copy(table.with_suffix("") / names[0], root.parent / f"{language}-{table.stem}.ogg")
        for name in names:
            os.link(take, f"{folder}/{name}")


with tempfile.TemporaryDirectory() as work:
    project, times = large_project(Path(work)), []
    for languages in (LANGUAGES[:1], LANGUAGES[1:]):
        for language in languages:
            add_locale(project, language)
        times.append(
            timed(XENO_VOICE, "speak", "c0", "Own.C1", "--voice", "ja", "--force", "--mute", repeat=3, cwd=project)
        )
    print(f"one locale: {times[0]:.2f} s; twelve: {times[1]:.2f} s, {times[1] / times[0]:.2f} times that")
