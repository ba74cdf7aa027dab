"""The library chooses the locale that Python does, whatever a game asks for."""

import json
import random
import subprocess

from locales import write_locale
from projects import as_feed, ask, at, narrate, party, row, write_project
from xeno_voice import Spoke, load_project
from xeno_voice.shipping.bank_file import project_file

LOCALES = ["zh-CN", "zh-TW", "zh-Hant-HK", "es", "es-419", "pt-PT", "nb", "sr-Latn", "he", "en-GB", "en-pirate"]
PARTS = [
    ["zh", "ZH", "cmn", "yue", "chinese", "es", "spa", "pt", "no", "da", "sr", "sh", "hr", "iw", "en", "en", "und"],
    ["", "", "", "Hans", "hant", "Latn", "Cyrl", "Zzzz", "yue", "pirate"],
    ["", "CN", "tw", "MO", "HK", "AR", "US", "419", "150", "484", "BR", "AO", "ME", "AU", "UK", "XA", "QQ"],
    ["", "", "", "x-mine", "u-nu-latn", "1996", "abcdefghijkl"],
]


def test_any_tag_gets_the_same_locale(built, tmp_path):
    write_project(tmp_path, {"Kael": [row("go", "Art"), row("ow", "Miss")]}, config="field_banter_interval = 0")
    for tag in LOCALES:
        write_locale(tmp_path, tag, {"Kael": {"go": f"{tag}*", "ow": "" if "-" in tag else tag}})
    dice, events = random.Random(1), [party("Kael")]
    for t in range(0, 4000, 10):
        language, *rest = map(dice.choice, PARTS)
        tag = language if language == "chinese" else dice.choice("-_").join(filter(None, [language, *rest]))
        events += [at(t + 1, "language", voice=tag), ask(t + 2, "Kael", "Art"), ask(t + 6, "Kael", "Miss")]
    (tmp_path / "voice.bank").write_bytes(project_file(project := load_project(tmp_path)))
    command = [built / "xeno-replay", tmp_path / "voice.bank", "-"]
    done = subprocess.run(command, input=as_feed(events), capture_output=True, encoding="utf-8", check=True)
    native = [(r["take"], r["subtitle"]) for r in map(json.loads, done.stdout.splitlines()) if "subtitle" in r]
    assert native == [(r.take.name, r.subtitle) for r in narrate(project, events) if isinstance(r, Spoke)]
    assert {subtitle for _, subtitle in native} == {"go", "ow", *LOCALES}
