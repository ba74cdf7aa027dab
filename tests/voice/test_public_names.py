"""What a game's programmer finds on a narrator."""

import re

from projects import ROOT
from xeno_voice import Narrator, load_project


def test_the_manual_shows_every_public_member_of_the_narrator():
    code = " ".join(
        span for page in (ROOT / "docs").rglob("*.md") for span in re.findall(r"`([^`\n]+)`", page.read_text("utf-8"))
    )
    public = {name for name in dir(Narrator(load_project(ROOT))) if not name.startswith("_")}
    assert public - set(re.findall(r"\w+", code)) <= {"close", "timeline"}
