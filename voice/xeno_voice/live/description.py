"""A project as text: what the runtime understood of its files."""

from collections.abc import Iterator, Sequence

from xeno_voice.plain_text import columns, count
from xeno_voice.project import channels, triggers
from xeno_voice.project.lines import STORY_COLUMNS, Character
from xeno_voice.project.loading import Project
from xeno_voice.project.rules import COLUMNS, FIELDS


def describe_project(project: Project, members: Sequence[str] = ()) -> Iterator[str]:
    characters = project.select(members)
    if not members:
        yield f"Project {project.root}{' (the sample, read-only)' if project.read_only else ''}"
        if project.locales:
            yield f"Written in {project.language}, with locales for {', '.join(project.locales)}"
        yield ""
        settings = [(name, show_value(value)) for name, value in project.config.settings().items()]
        settings += [
            (f"{k} ({who})", show_value(v)) for who, own in project.config.faces.items() for k, v in own.items()
        ]
        yield from columns(("Setting", "Value"), settings)
        yield ""
        yield "Rules, with inherited values filled in"
        rules = [
            (
                f"{rule.category} (off)" if rule.off else rule.category,
                *(show_value(getattr(rule, field)) for field, _ in FIELDS.values()),
                rule.art,
            )
            for rule in project.rules.all()
        ]
        yield from columns(COLUMNS, rules)
        yield from _describe_triggers(project)
        yield from _describe_channels(project)
    for character in characters:
        yield ""
        yield from _describe_character(character)


def _describe_triggers(project: Project) -> Iterator[str]:
    table = project.triggers
    rows = [(number, *(row[title] for title in triggers.COLUMNS)) for number, row in table.rows.items()]
    left = (triggers.cells_of(it) for it in triggers.BUILT_IN if not table.replacing(it))
    yield from ("", "Triggers, with the built-in ones that are in force")
    yield from columns(("Row", *triggers.COLUMNS), [*rows, *(("built in", *cells.values()) for cells in left)])


def _describe_channels(project: Project) -> Iterator[str]:
    if rows := [[row[title] for title in channels.COLUMNS] for row in project.channels.rows.values()]:
        yield ""
        yield from columns(channels.COLUMNS, rows)


def _describe_character(character: Character) -> Iterator[str]:
    takes = sum(len(line.takes) for line in character.lines)
    used = [column for column in STORY_COLUMNS if any(column in line.story_cells for line in character.lines)]
    title = f"{character.name} (an enemy)" if character.is_foe else character.name
    yield f"{title}: {count(len(character.lines), 'line')}, {count(takes, 'take')}"
    rows = [
        (
            *(line.name, line.category, line.art, line.addressee, line.reply, len(line.takes) or "none"),
            f"{line.expression} {line.expression_weight:g}" if line.expression else "",
            f"{line.volume:+g} dB" if line.volume else "",
            *(line.story_cells.get(column, "") for column in used),
            line.subtitle,
        )
        for line in character.lines
    ]
    yield from columns(
        ("Name", "Category", "Art", "Addressee", "Reply", "Takes", "Face", "Volume", *used, "Subtitle"), rows
    )


def show_value(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
