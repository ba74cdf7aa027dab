"""The whole check, and who has lines for what."""

from collections.abc import Collection

from xeno_pipeline.check.finding import Finding
from xeno_pipeline.check.replies import check_replies
from xeno_pipeline.check.rows import check_rows
from xeno_pipeline.check.takes import check_takes
from xeno_voice import Project
from xeno_voice.core.names import category_key
from xeno_voice.project.categories import CATEGORIES


def check(project: Project, known_arts: Collection[str] = ()) -> list[Finding]:
    """Faults first. `known_arts` are spellings to trust over the tables' own."""
    findings = [*check_takes(project), *check_rows(project, known_arts), *check_replies(project)]
    return sorted(dict.fromkeys(findings), key=lambda finding: (not finding.is_fault, finding.file, finding.row or 0))


def coverage(project: Project) -> dict[str, dict[str, int]]:
    """For each category, how many rows that can play each character has."""
    names = {category_key(line.category): line.category for line in project.lines}
    names = {key: category.name for key, category in CATEGORIES.items()} | {
        k: names[k] for k in sorted(names.keys() - CATEGORIES)
    }
    return {
        name: {who.name: sum(bool(line.playable) for line in who.in_category(name)) for who in project.cast.values()}
        for name in names.values()
    }
