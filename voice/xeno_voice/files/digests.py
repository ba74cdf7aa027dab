"""Short hashes of bytes, files and values."""

import hashlib
import json
from pathlib import Path

LENGTH = 20


def digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()[:LENGTH]


def digest_file(path: Path, head: bytes = b"") -> str:
    """`head` stands in for as many of the file's first bytes."""
    hasher = hashlib.sha256(head)
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - this runs for every take of an unchanged project
        file.seek(len(head))
        while block := file.read(1 << 17):
            hasher.update(block)
    return hasher.hexdigest()[:LENGTH]


def digest_value(value: object) -> str:
    return digest(json.dumps(value).encode())
