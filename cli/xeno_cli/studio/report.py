"""The Takes view as one HTML file that needs no server."""

import base64
import json
import re
from collections.abc import Sequence

from xeno_cli.studio import PAGE, takes
from xeno_pipeline.takes.audio.decode import decode
from xeno_pipeline.takes.audio.encode import encode
from xeno_pipeline.takes.bake.current import words_of
from xeno_pipeline.takes.bake.job import Job, Result
from xeno_pipeline.takes.review.doubt import FAULT_DOUBT
from xeno_voice import Project, VoiceError
from xeno_voice.project.config import Config
from xeno_voice.project.rig import shipped_rig

MOST_WITH_SOUND = 300  # takes, the most doubtful first; all the rest are listed


def _words(job: Job) -> str:
    try:
        return " ".join(words_of(job).split())
    except VoiceError:  # the take was refused for it, and says so
        return ""


def html_report(results: Sequence[Result], project: Project | None) -> bytes:
    listed, details = [], dict[str, takes.Json]()
    config = project.config if project else Config()
    for number, result in enumerate(results, 1):
        job = result.job
        item = takes.loose_item(job.take.absolute(), job.source, _words(job), number, project)
        entry: takes.Json = takes.summary(item) | {"id": str(number)}
        if result.status == "refused":
            entry |= {
                "take": None,
                "problems": {"refused": result.cause.replace(str(job.take.parent), "")},
                "doubt": FAULT_DOUBT,
            }
        listed.append((entry, item))
    for entry, item in sorted(listed, key=lambda pair: (pair[0]["rejected"], -pair[0]["doubt"]))[:MOST_WITH_SOUND]:
        if entry["take"] and item.take:
            try:
                sound = decode(item.take.path).sound
                audio = "data:audio/ogg;base64," + base64.b64encode(encode(sound, "ogg", 0.4)).decode()
                details[entry["id"]] = takes.detail(item, config, shipped_rig("vrm")) | {"audio": audio}
            except VoiceError:
                continue
            spans = details[entry["id"]]["state"]["spans"]
            entry["subtitle"] = entry["subtitle"] or " ".join(word[2] for word in spans)
    data = json.dumps({"takes": [entry for entry, _ in listed], "details": details}).replace("<", "\\u003c")

    def inline(tag: re.Match[str]) -> str:
        text = (PAGE / tag[1]).read_text(encoding="utf-8")
        return f"<style>{text}</style>" if tag[1].endswith(".css") else f"<script>{text}</script>"

    page = (PAGE / "index.html").read_text(encoding="utf-8")
    page = re.sub(r'<(?:link rel="stylesheet" href|script src)="/page/([\w.]+)">(?:</script>)?', inline, page)
    return page.replace("<!-- report -->", f'<script type="application/json" id="report">{data}</script>').encode()
