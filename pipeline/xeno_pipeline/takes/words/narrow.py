"""Paths for C libraries that open them with a narrow `fopen`, as espeak-ng does.

Windows reads such a path in its code page, so a library that is installed under C:\\Users\\José cannot find its own
data. Only ASCII means the same in every code page.
"""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from xeno_voice import VoiceError

_LONGEST = 150  # espeak-ng keeps its folder's path in 160 bytes


@cache
def narrow_path(path: Path) -> Path:
    """The file or folder itself if its path is short and ASCII; else a copy that lasts as long as this process."""
    if _is_narrow(path):
        return path
    # Windows keeps the temporary folder under the user's name too, but anyone may make a folder in ProgramData.
    for parent in filter(None, (tempfile.gettempdir(), os.environ.get("PROGRAMDATA"), "/tmp")):
        if _is_narrow(Path(parent, "xeno-voice-12345678", path.name)):
            with suppress(OSError):
                folder = Path(tempfile.mkdtemp(prefix="xeno-voice-", dir=parent))
                atexit.register(shutil.rmtree, folder, ignore_errors=True)
                (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / path.name)
                return folder / path.name
    raise VoiceError(f"{path} must be copied to a folder with a short ASCII path; set TMPDIR to one that has room")


def _is_narrow(path: Path) -> bool:
    return str(path).isascii() and len(str(path)) <= _LONGEST
