"""What to suggest when a line asked for at the console is not the one that was meant."""

from collections.abc import Iterator

from xeno_voice.core.names import art_key
from xeno_voice.present.records import Dropped, Reason, Spoke
from xeno_voice.project.loading import Project
from xeno_voice.suggestions import suggest


def hints(project: Project, verdict: Spoke | Dropped) -> list[str]:
    if isinstance(verdict, Dropped):
        return list(_refusal_hints(project, verdict))
    return list(_fallback_hints(project, verdict.speaker, verdict.category, verdict.art, verdict.addressee))


def _refusal_hints(project: Project, dropped: Dropped) -> Iterator[str]:
    character = project.character(dropped.speaker)
    if character is None:
        yield suggest(dropped.speaker, project.names)
        return
    rows = character.in_category(dropped.category)
    if not rows:
        categories = {line.category for line in character.lines}
        yield f"{character.name} has no category {dropped.category}. {suggest(dropped.category, categories)}"
    elif dropped.reason is not Reason.NO_LINE:
        if dropped.reason is not Reason.UNKNOWN_SPEAKER:
            yield "Add --force to hear it anyway."
    elif fitting := [line for line in rows if line.fits(dropped.art, dropped.addressee)]:
        for line in fitting:
            yield f"{character.table}, row {line.row}: no take of {line.name} plays; takes go in {character.folder}"
    else:
        if arts := {line.art for line in rows if line.art}:
            yield f"Name an art that it has a row for. {suggest(dropped.art or '', arts)}"
        if allies := {line.addressee for line in rows if line.addressee}:
            yield f"Name an ally with --to. {suggest(dropped.addressee or '', allies)}"


def _fallback_hints(project: Project, member: str, category: str, art: str | None, to: str | None) -> Iterator[str]:
    """A mistyped art or ally falls back to a generic row, as in a game, so say that it did."""
    character = project.character(member)
    arts = {line.art for line in character.in_category(category) if line.art} if character else set()
    if art and arts and art_key(art) not in map(art_key, arts):
        yield f"No row names the art {art}, so a generic one plays. {suggest(art, arts)}"
    if to and not project.character(to):
        yield f"{to} is not in the cast. {suggest(to, project.names)}"
