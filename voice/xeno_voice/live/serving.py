"""What a narrator tells its clients."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from itertools import islice

from xeno_voice.core.bank import LipSync
from xeno_voice.feed.logs import encode_record
from xeno_voice.live.description import describe_project
from xeno_voice.live.inbox import Inbox
from xeno_voice.live.session import Session
from xeno_voice.present.records import Dropped, Record, Spoke, mouth_of
from xeno_voice.project.hints import hints
from xeno_voice.project.loading import Project
from xeno_voice.project.takes import Take

_MOST_LINES = 2000
_KEYS_KEPT = 2048  # takes


def serve(session: Session, inbox: Inbox, broadcast: Callable[[str], None]) -> None:
    narrator = session.narrator

    def tell(record: Record) -> None:
        more = {"hints": hints(narrator.project, record)} if isinstance(record, Spoke | Dropped) and record.ref else {}
        line = encode_record(record, keys=False, **more)
        broadcast(f"{line[:-2]}, {_mouth(record.file, record.lip_sync)[1:]}\n" if isinstance(record, Spoke) else line)

    narrator.subscribe(tell)
    session.serve(inbox, lambda: _described(narrator.project))


@lru_cache(maxsize=_KEYS_KEPT)
def _mouth(take: Take, lip_sync: LipSync) -> str:
    """Reading and encoding them costs many times what deciding on a line does. A save makes a new Take."""
    return json.dumps({"lip_sync": asdict(lip_sync)} | mouth_of(take.keys, round(take.duration, 6)))


@lru_cache(maxsize=1)
def _described(project: Project) -> str:
    cast = {
        who.name: {
            "categories": sorted({line.category for line in who.lines}),
            "arts": sorted({line.art for line in who.lines if line.art}),
        }
        for who in project.cast.values()
    }
    text = list(islice(describe_project(project), _MOST_LINES))
    return json.dumps({"event": "described", "cast": cast, "text": text}) + "\n"
