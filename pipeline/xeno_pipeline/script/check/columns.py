"""The columns that nothing reads."""

from collections.abc import Iterator
from pathlib import Path

from xeno_pipeline.script.check.finding import Finding
from xeno_voice import Project
from xeno_voice.project import lines, locales, rules
from xeno_voice.suggestions import nearest
from xeno_voice.tables.sheet import read_sheet


def check_columns(project: Project) -> Iterator[Finding]:
    tables: list[tuple[Path, tuple[str, ...]]]
    if project.original:
        tables = [(who.table, locales.COLUMNS) for who in project.cast.values() if who.table.exists()]
    else:
        tables = [(who.table, lines.COLUMNS) for who in project.cast.values()] + [(project.rules_path, rules.COLUMNS)]
    for path, known in tables:
        sheet = read_sheet(path, known, "Name" if project.original else "Category", project.config.code_page)
        missing = [column for column in known if column not in sheet.columns]
        if titles := tuple(sheet.other_titles()):
            named = [
                f"{title} (did you mean {close[0]}?)" if (close := nearest(title, missing, cutoff=0.8)) else title
                for title in titles
            ]
            message, file = f"columns passed over: {', '.join(named)}", path.relative_to(project.root).as_posix()
            yield Finding("other_columns", message, file, sheet.header + 1, is_fault=False, about=titles)
