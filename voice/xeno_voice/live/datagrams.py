"""UDP sockets that can send the same on every system."""

import socket

MAX_DATAGRAM = 65_000  # bytes


def allow_large(link: socket.socket) -> None:
    """macOS refuses a datagram that is larger than the socket's send buffer, which starts at 9,216 bytes."""
    link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MAX_DATAGRAM)


def sender(host: str, port: int) -> tuple[socket.socket, tuple[object, ...]]:
    """A socket, and the place to send to."""
    family, kind, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)[0]
    link = socket.socket(family, kind)
    allow_large(link)
    return link, place
