"""Which of a project's languages a bake covers, and the settings of each."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from xeno_pipeline.takes.bake.project import Plan, plan_project
from xeno_pipeline.takes.bake.settings import Settings
from xeno_voice import Project, VoiceError
from xeno_voice.project.loading import checked_language, child
from xeno_voice.suggestions import suggest


def in_voice(project: Project, voice: str | None) -> Project:
    """The project in a language that it has already, so that a slip of the keys starts no new one."""
    if voice and (tag := checked_language(voice)) != project.language and tag not in project.locales:
        known = suggest(tag, [project.language, *project.locales])
        raise VoiceError(f"there is no locale {tag}; a new one is a folder, locales/{tag}/. {known}")
    return project.in_locale(voice) if voice else project


def settings_of(project: Project, **given: str | None) -> Settings:
    """A locale's language is its folder's name, so it is not refused as a misspelling when espeak-ng lacks it."""
    if project.original is None or given.get("language"):
        return Settings.of(project.config, **given)
    return replace(Settings.of(replace(project.config, language="en"), **given), language=project.config.language)


def plan_languages(project: Project, voice: str | None, given: Mapping[str, str | None]) -> Plan:
    """Of one language, or of all. A locale that has only text is not read."""
    chosen = in_voice(project, voice)
    plan = plan_project(chosen, settings_of(chosen, **given))
    for tag in () if voice else project.locales:
        if _has_sound(project.locales[tag]):
            locale = project.in_locale(tag)
            more = plan_project(locale, settings_of(locale, **{**given, "language": None}))
            plan = Plan(plan.jobs + more.jobs, plan.notes + more.notes, plan.faults + more.faults)
    return plan


def locale_holding(project: Project, paths: Iterable[Path]) -> Project:
    """The locale of the first path that is in one; else the project."""
    homes = {folder.resolve(): tag for tag, folder in project.locales.items()}
    above = (folder for path in paths for folder in (path.resolve(), *path.resolve().parents))
    return next((project.in_locale(homes[folder]) for folder in above if folder in homes), project)


def _has_sound(home: Path) -> bool:
    lines = child(home, "lines")
    return child(home, "recordings").is_dir() or (lines.is_dir() and any(path.is_dir() for path in lines.iterdir()))
