"""The Takes view as one HTML file that needs no server."""

import base64
import json
import re
from collections.abc import Sequence

from xeno_cli.studio import PAGE
from xeno_cli.studio.asking import Json
from xeno_cli.studio.takes.detail import detail, motion
from xeno_cli.studio.takes.items import loose_item, summary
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
    listed, details, motions = [], dict[str, Json](), dict[str, Json]()
    config = project.config if project else Config()
    for number, result in enumerate(results, 1):
        job = result.job
        item = loose_item(job.take.absolute(), job.source, _words(job), number, project)
        entry: Json = summary(item) | {"id": str(number)}
        if result.status == "refused":
            entry |= {
                "take": None,
                "problems": {"refused": result.cause.replace(str(job.take.parent), "")},
                "doubt": FAULT_DOUBT,
            }
        listed.append((entry, item))
    for entry, item in sorted(listed, key=lambda pair: (pair[0]["rejected"], -pair[0]["doubt"]))[:MOST_WITH_SOUND]:
        if entry["take"] and (take := item.take):
            try:
                audio = _data_url("audio/ogg", encode(decode(take.path).sound, "ogg", 0.4))
                details[entry["id"]] = detail(item) | {"audio": audio, "summary": entry}
                motions[entry["id"]] = motion(item.line, take.keys, take.duration, config, shipped_rig("vrm"))
            except VoiceError:
                continue
            spans = details[entry["id"]]["step"]["spans"]
            entry["subtitle"] = entry["subtitle"] or " ".join(word[2] for word in spans)
    return _page({"takes": [entry for entry, _ in listed], "details": details, "motions": motions}).encode()


def _page(report: Json) -> str:
    """The studio's own page, with its styles, its modules and the report inside it."""
    modules = {
        f"studio/{path.relative_to(PAGE).as_posix()}": _data_url("text/javascript", path.read_bytes())
        for path in sorted(PAGE.rglob("*.js"))
    }
    data = json.dumps(report).replace("<", "\\u003c")
    scripts = (
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
        f'<script type="application/json" id="report">{data}</script>\n'
        '<script type="module">import "studio/app.js";</script>'
    )
    page = (PAGE / "index.html").read_text(encoding="utf-8")
    page = re.sub(
        r'<link rel="stylesheet" href="/page/([\w./]+)" />',
        lambda link: f"<style>{(PAGE / link[1]).read_text(encoding='utf-8')}</style>",
        page,
    )
    return page[: page.index("<script ")] + scripts + page[page.rindex("</script>") + len("</script>") :]


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
