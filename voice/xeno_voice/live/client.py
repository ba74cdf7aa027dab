"""A connection to a running narrator."""

import json
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from xeno_voice.core.events import Event
from xeno_voice.errors import VoiceError
from xeno_voice.feed.parsing import encode_event
from xeno_voice.live.address import Address
from xeno_voice.live.datagrams import sender

_TIMEOUT = 5.0  # seconds


class Client:
    """`on_record` is called on another thread with each record, and with None when the narrator has gone."""

    def __init__(self, address: Address, on_record: Callable[[dict[str, Any] | None], None]) -> None:
        self._address = address
        self._write: Callable[[bytes], object]
        self.close: Callable[[], object]
        try:
            lines = self._open_websocket() if address.scheme == "ws" else self._open_socket()
        except Exception as error:  # the socket's errors, or a failed handshake
            raise VoiceError(
                f"no narrator answers at {address}; start one with: xeno-voice narrate {address}"
            ) from error
        threading.Thread(target=self._read_records, args=(lines, on_record), daemon=True).start()

    def send(self, event: Event) -> None:
        try:
            self._write(f"{encode_event(event)}\n".encode())
        except Exception as error:
            raise VoiceError(f"the narrator at {self._address} has gone") from error

    def _open_socket(self) -> Iterator[bytes | str]:
        place = (self._address.host, self._address.port)
        if self._address.scheme == "tcp":
            link = socket.create_connection(place, _TIMEOUT)
            link.settimeout(None)
            self._write, self.close = link.sendall, link.close
            return iter(link.makefile("rb"))
        link, found = sender(*place)
        link.connect(found)
        self._write, self.close = link.send, link.close
        return iter(lambda: link.recv(65_536), b"")

    def _open_websocket(self) -> Iterator[bytes | str]:
        from websockets.sync.client import connect

        link = connect(str(self._address), open_timeout=_TIMEOUT, proxy=None, max_size=None)
        self._write, self.close = link.send, link.close
        return iter(link)

    def _read_records(self, lines: Iterator[bytes | str], on_record: Callable[[dict[str, Any] | None], None]) -> None:
        with suppress(Exception):  # whatever ends the connection, or is not a narrator's talk
            for line in lines:
                on_record(dict(json.loads(line)))
        on_record(None)
