"""Every check of a locale, and how far each has come."""

from collections.abc import Iterator
from contextlib import suppress

from xeno_pipeline.script.check.columns import check_columns
from xeno_pipeline.script.check.dubs import check_lengths
from xeno_pipeline.script.check.file_names import check_file_names
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.takes import check_takes
from xeno_pipeline.script.check.translations import check_translations
from xeno_pipeline.script.originals import Originals, stale_rows
from xeno_voice import InputError, Project

Progress = dict[str, dict[str, dict[str, int]]]  # by locale and character


def check_locales(project: Project) -> Iterator[Finding]:
    """It also records the originals of translations that were typed in, which nothing else may ever see."""
    for tag in project.locales:
        try:
            locale = project.in_locale(tag)
            yield from check_takes(locale)
            yield from check_file_names(locale)
            yield from check_columns(locale)
            yield from check_lengths(locale)
            yield from check_translations(record := Originals(locale))
        except InputError as error:
            yield Finding.of_error(error, project.root)
            continue
        try:
            record.save()
        except InputError as error:
            message = f"{error.cause}. Until then, new translations cannot be found stale"
            yield Finding("not_recorded", message, record.path.relative_to(project.root).as_posix())


def progress(project: Project) -> Progress:
    """Scratch takes are not recordings. A locale that cannot be read is left out."""
    found: Progress = {}
    for tag in project.locales:
        with suppress(InputError):
            stale = stale_rows(locale := project.in_locale(tag))
            found[tag] = {
                who.name: {
                    "rows": len(who.lines),
                    "worded": sum(bool(line.is_translated or (line.original or line).subtitle) for line in who.lines),
                    "translated": sum(line.is_translated for line in who.lines),
                    "recorded": sum(any(not take.is_scratch for take in line.playable) for line in who.lines),
                    "stale": sum(line in stale for line in who.lines),
                }
                for who in locale.cast.values()
            }
    return found
