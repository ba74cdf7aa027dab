"""The studio's HTTP server. It is on loopback, and answers only its own page."""

import logging
import mimetypes
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from xeno_cli.studio import PAGE, rules
from xeno_cli.studio.api import Json, Studio
from xeno_voice import InputError, Project, VoiceError

MAX_UPLOAD = 256 * 2**20
# Python takes these from the Windows registry, where any installer may have changed them.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wav": "audio/wav"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(studio: Studio, port: int) -> Flask:
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__, static_folder=PAGE, static_url_path="/page")
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    @app.before_request
    def refuse_strangers() -> None:
        """Another Host is a page that has pointed its own name at this machine."""
        host, from_page = request.headers.get("Host", ""), request.path.startswith("/api/")
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "the studio answers only its own page")
        if from_page and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            abort(403, "the studio answers only its own page")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    def failed(error: Exception) -> tuple[Json, int]:
        if isinstance(error, HTTPException):
            return {"error": error.description}, error.code or 400
        place = error.place if isinstance(error, InputError) else ""
        return {"error": str(error), "place": place}, 409 if isinstance(error, rules.Changed) else 400

    for kind in (HTTPException, VoiceError, OSError, msgspec.DecodeError):
        app.register_error_handler(kind, failed)
    app.add_url_rule("/", "page", lambda: send_file(PAGE / "index.html"))
    for name in dir(studio):
        method, _, route = name.partition("_")
        if method in ("get", "post"):
            app.add_url_rule(f"/api/{route}", name, getattr(studio, name), methods=[method])
    app.json.sort_keys = False  # type: ignore[attr-defined]
    return app


@contextmanager
def open_studio(project: Project, ports: Sequence[int]) -> Iterator[BaseWSGIServer]:
    """On the first of the ports that is free."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    for port in ports:
        try:
            listener = socket.create_server(("127.0.0.1", port))
            break
        except OSError as error:
            if port == ports[-1]:
                raise VoiceError(f"cannot listen on port {port}: {error.strerror}") from error
    port = listener.getsockname()[1]
    with listener, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        app = make_app(Studio(project, Path(scratch)), port)
        yield make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
