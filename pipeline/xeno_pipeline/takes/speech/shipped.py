"""The weights that come in the package. Quick to import, for a bake that has nothing to do."""

from functools import cache
from pathlib import Path

from xeno_voice.files.digests import digest_file


def shipped(size: str) -> Path:
    return Path(__file__).parent / "models" / f"{size}.npz"


@cache
def model_name(size: str) -> str:
    """As keys record it, such as `small-1a2b3c4d`. It changes with the weights."""
    return f"{size}-{digest_file(shipped(size))[:8]}"
