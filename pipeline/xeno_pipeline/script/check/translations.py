"""A locale's words: translations that are stale, have no row, or differ in their placeholders."""

import re
from collections.abc import Iterator

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.placeholders import differences, marks_in
from xeno_pipeline.script.originals import Originals, orphans, source_text
from xeno_pipeline.script.renames import Renames
from xeno_voice.core.names import fold
from xeno_voice.files.writing import is_litter
from xeno_voice.project.loading import child
from xeno_voice.suggestions import suggest
from xeno_voice.tables.sheet import find_sheets


def check_translations(record: Originals) -> Iterator[Finding]:
    locale, stale = record.locale, record.stale()
    for line in locale.lines:
        if line in stale:
            stems = ", ".join(take.stem for take in line.playable)
            takes = f", as are its takes ({stems})" if stems else ""
            message = (
                f"is stale{takes}: the original was '{stale[line]}' and is now '{source_text(line)}'; "
                f"change it, or run xeno-voice confirm {locale.language} {_typed(line.character)} {_typed(line.name)}"
            )
            yield Finding.at(locale, line, "stale_translation", message)
        has_marks = line.is_translated and (marks_in(source_text(line)) or marks_in(line.subtitle))
        if has_marks and (faults := list(differences(source_text(line), line.subtitle))):
            yield Finding.at(locale, line, "lost_placeholder", f"the translation {', and '.join(faults)}")
    renames = Renames(locale)
    for orphan in orphans(record):
        guess = renames.likely_row(orphan.character, orphan.name, orphan.original)
        file = locale.select([orphan.character])[0].table.relative_to(locale.root).as_posix()
        message = f"{orphan.name}: {orphan.character} has no such row in lines/.{guess}"
        yield Finding("no_row", message, file, orphan.row, about=(orphan.name,))
    if (lines := child(locale.home, "lines")).is_dir():
        folders = {fold(path.name): path for path in lines.iterdir() if path.is_dir() and not is_litter(path.name)}
        for key, path in (folders | find_sheets(lines)).items():
            if key not in locale.cast and key != "voices":
                message = f"{path.stem} has no table in lines/. {suggest(path.stem, locale.names)}"
                yield Finding("no_character", message, path.relative_to(locale.root).as_posix())


def _typed(name: str) -> str:
    return name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'
