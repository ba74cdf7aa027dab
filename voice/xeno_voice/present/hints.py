"""What to suggest when a line asked for at the console is not the one that was meant."""

from collections.abc import Iterator, Mapping

from xeno_voice.core.messages import Why
from xeno_voice.core.names import art_key, fact_key, fold, is_within
from xeno_voice.present.records import Dropped, Reason, Spoke
from xeno_voice.project.choosing import possible_rows
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.loading import Project
from xeno_voice.suggestions import suggest

_FORCE = "--force to hear it anyway."
_CURES = {
    Reason.CONDITION: f"Give a fact with --fact NAME=VALUE, or add {_FORCE}",
    Reason.SPENT: f"Its Once column has spent it. Add {_FORCE}",
    Reason.LINE_COOLDOWN: f"Wait for its row's Cooldown, or add {_FORCE}",
    Reason.TOO_FAR: "Bring the speaker nearer, or raise hearing_distance in rules/config.toml.",
    Reason.EXPIRED: f"Raise its rule's Wait or Priority, or add {_FORCE}",
}


def hints(project: Project, verdict: Spoke | Dropped, kinds: Mapping[str, str] | None = None) -> list[str]:
    """`kinds` gives the kind of each enemy and bystander who is there, by id."""
    if isinstance(verdict, Dropped):
        return list(_refusal_hints(project, verdict, kinds or {}))
    return list(_fallback_hints(project, verdict, kinds or {}))


def _refusal_hints(project: Project, dropped: Dropped, kinds: Mapping[str, str]) -> Iterator[str]:
    character = project.character(kinds.get(dropped.speaker, dropped.speaker))
    if character is None:
        yield suggest(kinds.get(dropped.speaker, dropped.speaker), [*project.names, *kinds])
    elif dropped.reason is Reason.UNKNOWN_SPEAKER:
        if present := [name for name, kind in kinds.items() if fold(kind) == fold(character.name)]:
            yield f"Ask one of that kind by its id: {', '.join(present[:5])}."
        elif character.is_foe:
            yield f"The game has placed no {character.name}. Without --connect, one is placed for you."
    elif dropped.messages[0].why is Why.NO_SUCH_ROW:
        row = str(dropped.messages[0].arguments["row"])
        named = [line for line in character.lines if fact_key(line.name) == row]
        yield from _no_takes(character, named) or [suggest(row, (line.name for line in character.lines))]
    else:
        yield from _category_hints(project, character, dropped)


def _category_hints(project: Project, character: Character, dropped: Dropped) -> Iterator[str]:
    rows = [line for line in character.lines if line.category and is_within(dropped.category, line.category)]
    if not rows:
        categories = {line.category for line in character.lines if line.category}
        yield f"{character.name} has no category {dropped.category}. {suggest(dropped.category, categories)}"
    elif dropped.reason is not Reason.NO_LINE:
        yield _CURES.get(dropped.reason, f"Add {_FORCE}")
    elif fitting := possible_rows(project, character, dropped.category, dropped.art or "", dropped.addressee or ""):
        yield from _no_takes(character, fitting)
    else:
        yield from (f"{line.name} has a Weight of 0; ask for it with --line." for line in rows if not line.weight)
        if arts := {line.art for line in rows if line.art and line.weight}:
            yield f"Name an art that it has a row for. {suggest(dropped.art or '', arts)}"
        if allies := {line.addressee for line in rows if line.addressee and line.weight}:
            yield f"Name an ally with --to. {suggest(dropped.addressee or '', allies)}"


def _no_takes(character: Character, lines: list[Line]) -> list[str]:
    return [
        f"{character.table}, row {line.row}: no take of {line.name} plays; takes go in {character.folder}"
        for line in lines
    ]


def _fallback_hints(project: Project, spoke: Spoke, kinds: Mapping[str, str]) -> Iterator[str]:
    """A mistyped art or ally falls back to a generic row, as in a game, so say that it did."""
    character, art, to = project.character(spoke.table), spoke.art, spoke.addressee
    arts = {line.art for line in character.in_category(spoke.category) if line.art} if character else set()
    if art and arts and art_key(art) not in map(art_key, arts):
        yield f"No row names the art {art}, so a generic one plays. {suggest(art, arts)}"
    if to and not project.character(to) and to not in kinds:
        yield f"{to} is not in the cast. {suggest(to, project.names)}"
