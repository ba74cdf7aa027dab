"""How far the off_script flag can be believed: uv run benchmarks/off_script.py FILLETS LANGUAGE [MODEL [SKIP]]

FILLETS is the data folder of the game Fish Fillets NG, with a language's voices: in Debian, /usr/share/games/fillets-ng
from fillets-ng-data and fillets-ng-data-cs or -nl. A hundred of its acted lines are baked with their own words, with
those of another line of the same length, and with the English subtitle. SKIP passes over that many lines of the
shuffle: the flag's thresholds were chosen on the first 150.
"""

import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

from timing import bake_folder

game, language = Path(sys.argv[1]), sys.argv[2]
model = sys.argv[3] if len(sys.argv) > 3 else "small"
skip = int(sys.argv[4]) if len(sys.argv) > 4 else 0
DIALOGUE = re.compile(r'dialogId\("([^"]*)",\s*"[^"]*",\s*"(.+)"\)\s*dialogStr\("(.+)"\)')
lines = [
    (sound, words, english)
    for script in sorted(game.glob(f"script/*/dialogs_{language}.lua"))
    for name, english, words in DIALOGUE.findall(script.read_text(encoding="utf-8"))
    if (sound := game / "sound" / script.parent.name / language / f"{name}.ogg").exists() and words != english
]
random.Random(2026).shuffle(lines)
del lines[:skip]
with tempfile.TemporaryDirectory() as scratch:
    for kind in ("own words", "another line's", "the English subtitle"):
        (raw := Path(scratch, kind)).mkdir()
        for number, (sound, words, english) in enumerate(lines[:100]):
            others = (other for _, other, _ in lines[100:] if other != words)
            other = min(others, key=lambda other, words=words: abs(len(other) - len(words)))
            shutil.copyfile(sound, raw / f"{number}.ogg")
            text = {"own words": words, "another line's": other}.get(kind, english)
            (raw / f"{number}.txt").write_text(text, encoding="utf-8")
        bake_folder(raw, f"{raw} baked", model, language)
        reports = [json.loads(path.read_bytes())["report"] for path in Path(f"{raw} baked").glob("*.keys.json")]
        print(f"{kind}: {sum('off_script' in report['flags'] for report in reports)} of {len(reports)} flagged")
