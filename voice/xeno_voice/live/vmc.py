"""Sends a member's face to an avatar, over the VMC protocol."""

import threading
import time
from contextlib import suppress
from typing import Self

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

from xeno_voice.core.names import fold
from xeno_voice.errors import VoiceError
from xeno_voice.live.address import Address
from xeno_voice.live.datagrams import sender
from xeno_voice.live.session import Session
from xeno_voice.present.face import Face
from xeno_voice.project.lines import EXPRESSIONS
from xeno_voice.project.rig import Rig, shipped_rig

RATE = 60
_BUNDLE = 24  # messages, which fit in one packet on a network
_EASE = 0.15  # seconds for an expression to come or go; the mouth is never eased
_VRM0 = {"aa": "A", "ih": "I", "ou": "U", "ee": "E", "oh": "O", "happy": "Joy", "angry": "Angry", "sad": "Sorrow"}
_VRM0 |= {"relaxed": "Fun", "surprised": "Surprised", "neutral": "Neutral"}


class FaceSender:
    """With no `member`, it follows whoever leads. Every shape is sent in every frame, since receivers hold values."""

    def __init__(
        self, session: Session, address: Address, member: str | None, *, vrm1: bool = False, rig: Rig | None = None
    ) -> None:
        self._rig = rig or shipped_rig("vrm")
        self._session, self._member, self._names = session, member, {} if vrm1 else _VRM0
        try:
            self._link, self._place = sender(address.host, address.port)
            self._link.setblocking(False)
        except (OSError, UnicodeError) as error:
            raise VoiceError(f"cannot send a face to {address.host}: no such host") from error
        self._expressions = dict.fromkeys(EXPRESSIONS if self._rig.is_vrm else (), 0.0)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        time.sleep(self._session.latency)
        self._stop.set()
        self._thread.join()
        self._send(self._rig.at_rest() | dict.fromkeys(self._expressions, 0.0))
        self._link.close()

    def _run(self) -> None:
        narrator, due = self._session.narrator, time.perf_counter()
        while not self._stop.wait(max(0.0, due - time.perf_counter())):
            due = max(due + 1 / RATE, time.perf_counter())
            name = self._member or narrator.leader or ""
            self._send(self._weights(narrator.face(name, at=self._session.heard(), rig=self._rig)))

    def _weights(self, face: Face) -> dict[str, float]:
        if not self._rig.is_vrm:
            return face.controls
        step = 1 / (_EASE * RATE)
        for name in {*self._expressions, face.expression} - {""}:
            now, wanted = self._expressions.get(name, 0.0), face.expression_weight if name == face.expression else 0.0
            self._expressions[name] = min(now + step, max(now - step, wanted))
        return self._expressions | face.mouth

    def _spellings(self, name: str) -> list[str]:
        if self._rig.is_vrm:
            return [self._names.get(name, name)]
        # Receivers match letter case. Godot's tracker knows JawOpen, and a model with Apple's own names jawOpen.
        return list(dict.fromkeys([name, name[0].upper() + name[1:]])) if fold(self._rig.name) == "arkit" else [name]

    def _send(self, weights: dict[str, float]) -> None:
        messages = [
            build_msg("/VMC/Ext/Blend/Val", [spelling, float(weight)])
            for name, weight in weights.items()
            for spelling in self._spellings(name)
        ]
        messages.append(build_msg("/VMC/Ext/Blend/Apply", []))
        for first in range(0, len(messages), _BUNDLE):
            bundle = OscBundleBuilder(IMMEDIATELY)
            for message in messages[first : first + _BUNDLE]:
                bundle.add_content(message)
            with suppress(OSError):  # the avatar may not be running yet
                self._link.sendto(bundle.build().dgram, self._place)
