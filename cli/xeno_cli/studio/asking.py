"""What the page sends with a request."""

from typing import Any, TypeVar

import msgspec
from flask import request

from xeno_voice.project.loading import Languages

T = TypeVar("T")
Json = dict[str, Any]
MAX_UPLOAD = 256 * 2**20


def body_as(kind: type[T]) -> T:
    return msgspec.json.decode(request.get_data(), type=kind)


def languages() -> Languages:
    return Languages().then(request.args.get("voice"), request.args.get("text"))
