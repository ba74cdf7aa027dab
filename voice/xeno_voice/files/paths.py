"""Paths that still hold when a project is moved."""

import os
from pathlib import Path


def way_to(path: Path, start: Path) -> Path:
    """From the folder `start`, with links followed. To another drive, it is the whole path."""
    there, here = path.resolve(), start.resolve()
    return Path(os.path.relpath(there, here)) if there.drive == here.drive else there
