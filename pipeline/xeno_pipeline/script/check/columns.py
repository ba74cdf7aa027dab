"""The columns that nothing reads."""

from collections.abc import Iterator

from xeno_pipeline.script.check.finding import Finding
from xeno_voice import Project
from xeno_voice.project import channels, lines, locales, rules, triggers
from xeno_voice.suggestions import nearest


def check_columns(project: Project) -> Iterator[Finding]:
    if project.original:
        tables = [(who.table, locales.LAYOUT) for who in project.cast.values() if who.table.exists()]
    else:
        tables = [(who.table, lines.LAYOUT) for who in project.cast.values()] + [(project.rules_path, rules.LAYOUT)]
        optional = ((project.triggers_path, triggers.LAYOUT), (project.channels_path, channels.LAYOUT))
        tables += [(path, layout) for path, layout in optional if path.exists()]
    for path, layout in tables:
        sheet = layout.read(path, project.config.code_page)
        missing = [column for column in layout.titles if column not in sheet.columns]
        if titles := tuple(sheet.other_titles()):
            named = [
                f"{title} (did you mean {close[0]}?)" if (close := nearest(title, missing, cutoff=0.8)) else title
                for title in titles
            ]
            message, file = f"columns passed over: {', '.join(named)}", path.relative_to(project.root).as_posix()
            yield Finding("other_columns", message, file, sheet.header + 1, about=titles)
