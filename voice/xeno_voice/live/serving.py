"""What a narrator tells its clients."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from itertools import islice

from xeno_voice.core.bank import LipSync
from xeno_voice.core.events import Describe, Reset, Speak
from xeno_voice.feed.logs import encode_record
from xeno_voice.feed.reader import MAX_LOAD
from xeno_voice.live.description import describe_project
from xeno_voice.live.inbox import Arrival, Inbox
from xeno_voice.live.peers import error_line
from xeno_voice.live.session import Session
from xeno_voice.narrator import Narrator
from xeno_voice.present.hints import hints
from xeno_voice.present.records import Dropped, Reason, Record, Spoke, mouth_of
from xeno_voice.project.loading import Project
from xeno_voice.project.takes import Take

_MOST_LINES = 2000
_MOST_NAMED = 100  # rows of a table, for the console to complete
_KEYS_KEPT = 2048  # takes


def serve(session: Session, inbox: Inbox, broadcast: Callable[[str], None]) -> None:
    narrator, judged = session.narrator, set[str]()

    def tell(record: Record) -> None:
        more = {}
        if isinstance(record, Spoke | Dropped) and record.ref:
            judged.add(record.ref)
            more["hints"] = hints(narrator.project, record, _kinds(narrator, record))
        line = encode_record(record, keys=False, **more)
        if len(line) > MAX_LOAD:  # better said at the save than at the load
            line = error_line(f"the state is past the limit of {MAX_LOAD:,} characters that a load may have")
        broadcast(f"{line[:-2]}, {_mouth(record.file, record.lip_sync)[1:]}\n" if isinstance(record, Spoke) else line)

    def answer(arrivals: list[Arrival]) -> None:
        """What only the client that asked is told. A reset discards the requests that came with it."""
        was_reset = any(type(event) is Reset for arrival in arrivals for _, event in arrival.events)
        for arrival in arrivals:
            if arrival.reply is None:
                continue
            if any(type(event) is Describe for _, event in arrival.events):
                arrival.reply(_described(session))
            for _, event in arrival.events:
                if type(event) is Speak and event.ref and event.ref not in judged and not was_reset:
                    arrival.reply(_waiting(narrator, event))
        judged.clear()

    narrator.subscribe(tell)
    session.serve(inbox, answer)


def _kinds(narrator: Narrator, record: Spoke | Dropped) -> dict[str, str]:
    """A crowd is walked only for a record that may be about one of it."""
    own = narrator.project.character
    is_known = isinstance(record, Spoke) or (own(record.speaker) and record.reason is not Reason.UNKNOWN_SPEAKER)
    if is_known and (not record.addressee or own(record.addressee)):
        return {}
    return {who.name: who.kind for who in (*narrator.party(), *narrator.enemies(), *narrator.timeline.bystanders())}


def _waiting(narrator: Narrator, request: Speak) -> str:
    """It has no `ref`, which stays the mark of the verdict."""
    asked = {"speaker": request.id, "category": request.category or request.line, "request": request.ref}
    return json.dumps({"t": narrator.timeline.now, "event": "waiting"} | asked) + "\n"


def _described(session: Session) -> str:
    narrator = session.narrator
    state, (voice, text) = narrator.save(), narrator.project.tags(*narrator.timeline.languages)
    language = {"voice": voice, "text": text, "loading": session.switches.are_waiting}
    now = json.dumps({"facts": state["facts"], "own_facts": state["own_facts"], "language": language})
    return f"{_project_described(narrator.project)[:-1]}, {now[1:]}\n"


@lru_cache(maxsize=_KEYS_KEPT)
def _mouth(take: Take, lip_sync: LipSync) -> str:
    """Reading and encoding them costs many times what deciding on a line does. A save makes a new Take."""
    return json.dumps({"lip_sync": asdict(lip_sync)} | mouth_of(take.keys, round(take.duration, 6)))


@lru_cache(maxsize=1)
def _project_described(project: Project) -> str:
    cast = {
        who.name: {
            "categories": sorted({line.category for line in who.lines if line.category}),
            "arts": sorted({line.art for line in who.lines if line.art}),
            "lines": [line.name for line in who.lines if line.story or not line.weight][:_MOST_NAMED],
        }
        for who in project.cast.values()
    }
    text = list(islice(describe_project(project), _MOST_LINES))
    events = sorted({trigger.on for trigger in project.triggers.own if "." not in trigger.key})
    return json.dumps(
        {"event": "described", "cast": cast, "events": events, "languages": project.languages, "text": text}
    )
