"""The whole check, and who has lines for what."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from xeno_pipeline.script.check.ambiguity import check_ambiguity
from xeno_pipeline.script.check.columns import check_columns
from xeno_pipeline.script.check.conditions import check_conditions
from xeno_pipeline.script.check.domains import load_declared
from xeno_pipeline.script.check.dubs import check_mixed_languages
from xeno_pipeline.script.check.file_names import check_file_names
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.locales import check_locales
from xeno_pipeline.script.check.replies import check_replies
from xeno_pipeline.script.check.rigs import check_rigs
from xeno_pipeline.script.check.rows import check_rows
from xeno_pipeline.script.check.running_dry import check_running_dry
from xeno_pipeline.script.check.slips import check_slips
from xeno_pipeline.script.check.takes import check_takes
from xeno_pipeline.script.check.triggers import check_channels, check_triggers
from xeno_pipeline.script.check.waivers import waive
from xeno_voice import InputError, Project
from xeno_voice.core.names import category_key
from xeno_voice.plain_text import count
from xeno_voice.project.categories import CATEGORIES, FOE_CATEGORIES


def check(project: Project, known_arts: Collection[str] = ()) -> list[Finding]:
    """Faults first. `known_arts` are spellings to trust over the tables' own."""
    findings = [*check_takes(project), *check_rows(project, known_arts), *check_replies(project)]
    findings += [*check_columns(project), *check_mixed_languages(project), *check_locales(project)]
    findings += [*check_rigs(project), *check_file_names(project), *check_triggers(project), *check_channels(project)]
    if drafts := Counter(line.character for line in project.lines if not line.category):
        each = ", ".join(f"{name} {number:,}" for name, number in drafts.items())
        message = f"{count(drafts.total(), 'row')} with no Category yet, which no event asks for: {each}"
        findings.append(Finding("no_category", message, "lines"))
    try:
        declared = load_declared(project)
        findings += [*check_conditions(project, declared), *check_slips(project, declared)]
        findings += [*check_ambiguity(project, declared), *check_running_dry(project, declared)]
    except InputError as error:
        findings.append(Finding.of_error(error, project.root))
    try:
        findings = waive(project, findings)
    except InputError as error:  # it waives nothing, so what it was meant for still fails
        findings.append(replace(Finding.of_error(error, project.root), is_fault=False))
    return sorted(dict.fromkeys(findings), key=lambda finding: (not finding.is_fault, finding.file, finding.row or 0))


def coverage(project: Project) -> dict[str, dict[str, int]]:
    """For each category, how many rows each character has that could be chosen for it.

    A project that has triggers of its own is shown only the categories that they and its rows use.
    """
    names = {category_key(category): category for category in project.categories}
    known = CATEGORIES | (FOE_CATEGORIES if any(who.is_foe for who in project.cast.values()) else {})
    if project.triggers.asking:
        known = {key: category for key, category in known.items() if key in names}
    names = {key: category.name for key, category in known.items()} | {
        k: names[k] for k in sorted(names.keys() - known.keys())
    }
    cast = project.cast.values()
    return {
        name: {who.name: sum(bool(line.weight and line.playable) for line in who.in_category(name)) for who in cast}
        for name in names.values()
    }
