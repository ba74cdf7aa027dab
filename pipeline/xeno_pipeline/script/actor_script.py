"""The recording script: what each actor says, how, when, and what to call the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from xeno_pipeline.script.originals import stale_rows
from xeno_pipeline.script.scenes import answerers, answers_to, openers_of, triggers_of
from xeno_pipeline.takes.bake.provenance import read_stamp
from xeno_pipeline.takes.names import file_places
from xeno_pipeline.takes.review.rejections import unreplaced
from xeno_voice import Project
from xeno_voice.core.names import fold, squash
from xeno_voice.project.categories import built_in
from xeno_voice.project.lines import Character, Line


@dataclass(frozen=True)
class Cue:
    """`pickup` says why the line has to be recorded, and is empty if it has been.

    In a dub, `original` is the line that it stands for, and `seconds` the length of that line's longest take.
    """

    character: str
    name: str
    line: str
    direction: str
    context: str
    files: tuple[str, ...]
    pickup: str
    original: str = ""
    seconds: float | None = None


def cues(project: Project, character: Character, takes: int = 2) -> Iterator[Cue]:
    openers = openers_of(project, character)
    stale = stale_rows(replace(project, cast={fold(character.name): character}))
    for line in character.lines:
        context = _context(project, line, openers.get(line, []))
        stems, pickup = _outstanding(character, line)
        files = tuple(f"{stem}.wav" for stem in stems or file_places(character, line, takes))
        cue = Cue(character.name, line.name, line.words, line.direction, context, files, pickup)
        if original := line.original:
            seconds = max((round(take.duration, 2) for take in original.playable), default=None)
            waits = "not translated" if original.words and not line.words and pickup == "not recorded" else pickup
            if line in stale:
                waits = "; ".join(filter(None, (waits, f"stale; the original was: {stale[line]}")))
            cue = replace(cue, original=original.words, seconds=seconds, pickup=waits)
        yield cue


def _outstanding(character: Character, line: Line) -> tuple[list[str], str]:
    """The takes to record again under their own names, which replaces them, and why."""
    real = [take for take in line.takes if not take.is_scratch and take.duration]
    if not real:
        return [], "not recorded"
    owed = unreplaced(character, line)
    wanted = (take for take in real if take in owed or not take.rejected)
    wordings = {take: stamp.made.wording for take in wanted if (stamp := read_stamp(take.path))}
    if old := {take: words for take, words in wordings.items() if words and squash(words) != squash(line.words)}:
        stems = [character.takes.place_of(take) for take in real if take in old or take in owed]
        return stems, f"reworded; was: {next(iter(old.values()))}"
    rejected = [character.takes.place_of(take) for take in owed]
    return rejected, "rejected" if rejected else ""


def _heard(line: Line) -> str:
    return line.words or (line.original or line).words


def _context(project: Project, line: Line, openers: list[Line]) -> str:
    known = built_in(line.category)
    parts = [known.context if known else line.category] if line.category else []
    if events := dict.fromkeys(it.on.replace("_", " ") for it in triggers_of(line, project.triggers.asking)):
        parts.append(f"On {' or '.join(events)}")
    if line.art:
        parts.append(f"The art is {re.sub('(?<=[a-z])(?=[A-Z])', ' ', line.art)}")
    if ally := project.character(line.addressee) if line.addressee else None:
        parts.append(f"To {ally.name}")
    if condition := line.story_cells.get("Condition"):
        parts.append(f"Only when {' '.join(condition.split())}")
    if line.story and line.story.once:
        parts.append("Heard once a fight" if line.story.once == "fight" else "Heard once")
    if opener := next((other for other in openers if ally or other.reply_from or not known), None):
        after = "After" if ally else f"After {opener.character}"
        parts.append(f"{after}: “{_heard(opener)}”")
    for who in answerers(project, line) if ally or line.reply_from else ():
        if answers := answers_to(project, line, who):
            answered = "Answered by" if who is ally else f"Answered by {who.name}"
            parts.append(f"{answered}: “{_heard(answers[0])}”")
            break
    return ". ".join(parts)
