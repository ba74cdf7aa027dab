"""A locale's subtitles under the keys that the DataTables give them, for the engine's Localization Dashboard."""

import polib

from xeno_pipeline.exchange.po.writing import SENT, encode
from xeno_pipeline.exchange.unreal.names import text_key
from xeno_pipeline.script.originals import mark_of, stale_rows
from xeno_voice import Project


def subtitles(locale: Project) -> bytes:
    stale = stale_rows(locale)
    entries = (
        polib.POEntry(
            msgctxt=",".join(text_key(line.character, line.name)),
            msgid=line.original.subtitle,
            msgstr=line.subtitle if line.is_translated else "",
            comment=SENT + mark_of(line.subtitle if line.is_translated else ""),
            flags=["fuzzy"] if line in stale and line.is_translated else [],
        )
        for line in locale.lines
        if line.original and line.original.subtitle
    )
    return encode(locale, locale.language, entries)
