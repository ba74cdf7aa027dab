"""What the Fight view may ask for."""

import secrets
from collections import deque
from contextlib import suppress
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_file

from xeno_cli.studio import tables
from xeno_cli.studio.asking import Json, body_as, languages
from xeno_cli.studio.desk import Desk
from xeno_cli.studio.fight.rendering import Mix, render_fight
from xeno_cli.studio.sources import Skipped, Sources
from xeno_voice import VoiceError

_KEPT_WAVS = 4


class FightRequest(tables.Edited):
    """It is played with the edits that the Pacing view has not saved."""

    source: str = ""
    seed: float | None = 1
    muted: frozenset[str] = frozenset()
    soloed: frozenset[str] = frozenset()


def blueprint(desk: Desk, sources: Sources) -> Blueprint:
    routes, wavs = Blueprint("fight", __name__), deque[Path]()

    @routes.post("/fight")
    def fight() -> Json:
        asked, project, skipped = body_as(FightRequest), desk.load(), Skipped()
        if asked.seed is None or asked.seed % 1:
            raise VoiceError("Seed must be a whole number")
        if asked.edits:
            project = tables.Tables(project, asked).edited(asked.edits)
        seed, wav = int(asked.seed), desk.scratch / f"{secrets.token_hex(8)}.wav"
        events = sources.named(project, asked.source).open(project, seed, skipped)
        rendered = render_fight(project, events, seed, Mix(wav, asked.muted, asked.soloed), languages())
        wavs.append(wav)
        while len(wavs) > _KEPT_WAVS:
            with suppress(OSError):  # on Windows, while it is being sent
                wavs.popleft().unlink()
        return rendered | {"sound": wav.name, "skipped": skipped.as_dict()}

    @routes.get("/sound")
    def sound() -> Response:
        return send_file(next((wav for wav in tuple(wavs) if wav.name == request.args["name"]), None) or abort(404))

    return routes
