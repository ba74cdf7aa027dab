"""Who has lines for what, as text: one table for the party and bystanders, and one for enemies."""

from collections.abc import Iterator

from xeno_voice import Project
from xeno_voice.core.names import category_key, is_within
from xeno_voice.plain_text import columns
from xeno_voice.project.categories import CATEGORIES, FOE_CATEGORIES


def coverage_tables(project: Project, coverage: dict[str, dict[str, int]]) -> Iterator[str]:
    """A number in brackets counts the rows of parent categories, which serve where there is none of its own."""
    party = [who.name for who in project.cast.values() if not who.is_foe]
    foes = [name for name in project.names if name not in party]
    asked = {category_key(trigger.category) for trigger in project.triggers.asking}
    for title, names, usual in (("Lines", party, CATEGORIES), ("Enemies' lines", foes, FOE_CATEGORIES)):
        rows = []
        for category, own in coverage.items():
            is_unanswered = category_key(category) in asked and not any(own.values())
            if category_key(category) in usual or is_unanswered or any(own[name] for name in names):
                above = [counts for parent, counts in coverage.items() if is_within(category, parent)]
                inherited = {name: sum(counts[name] for counts in above) for name in names}
                cells = [own[name] or (f"({inherited[name]})" if inherited[name] else "-") for name in names]
                rule = project.rules.find(category)
                rows.append((f"{category} (off)" if rule and rule.off else category, *cells))
        if names:
            yield from columns((title, *names), rows)
            yield ""


def locale_table(progress: dict[str, dict[str, dict[str, int]]]) -> Iterator[str]:
    """Rows with no words, such as grunts, are not there to be translated."""
    rows = [
        (tag, name, f"{own['translated']}/{own['worded']}", f"{own['recorded']}/{own['rows']}", own["stale"] or "-")
        for tag, cast in progress.items()
        for name, own in cast.items()
    ]
    if rows:
        yield from columns(("Locale", "Character", "Translated", "Recorded", "Stale"), rows)
        yield ""
