"""What the Takes view lists."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from xeno_cli.studio.asking import Json
from xeno_combat.project_fights import library_of
from xeno_pipeline.script.check.run import check
from xeno_pipeline.takes.bake.flags import MEANINGS
from xeno_pipeline.takes.bake.job import take_key
from xeno_pipeline.takes.bake.plan import JobMaker
from xeno_pipeline.takes.bake.project import recording_jobs
from xeno_pipeline.takes.bake.provenance import Fixes, Made, read_stamp
from xeno_pipeline.takes.bake.revising import is_reviewed
from xeno_pipeline.takes.bake.settings import Settings
from xeno_pipeline.takes.names import no_row_for
from xeno_pipeline.takes.review.doubt import FAULT_DOUBT, doubt, flags_in
from xeno_voice import Project
from xeno_voice.project.lines import Line
from xeno_voice.project.locales import shown, versions
from xeno_voice.project.takes import Take, rejection_path


@dataclass(frozen=True)
class Item:
    """A take with its row; or a row that has no take yet. `locale` is empty for what is in lines/.

    `stray` says why a take is no row's, and its `line` is then made up.
    """

    line: Line
    take: Take | None
    source: Path | None = None
    language: str = ""
    locale: str = ""
    stray: str = ""

    @property
    def id(self) -> str:
        """It stays the same when rows are put in or moved."""
        return f"{self.locale}:{self.line.character}/{self.line.name}/{self.take.name if self.take else ''}"


def project_items(project: Project) -> Iterator[Item]:
    settings = Settings.of(project.config)
    sources = {take_key(job.take): job.source for job in recording_jobs(project, settings, JobMaker(settings, None))}
    language, locale = project.language, project.language if project.original else ""

    def item(line: Line, take: Take | None, stray: str = "") -> Item:
        return Item(line, take, sources.get(take_key(take.path)) if take and sources else None, language, locale, stray)

    for who in project.cast.values():
        yield from (item(line, take) for line in who.lines for take in line.takes or [None])
        used = {take for line in who.lines for take in line.takes}
        strays = {take: no_row_for(who, take.stem) for take in who.takes.all() if take not in used}
        strays |= {hidden: f"is a second file for {playing.path.name}" for hidden, playing in who.takes.doubles}
        for take, why in strays.items():
            yield item(Line(who.name, -1, take.path.name, ""), take, f"{take.path.name} {why}")


def subtitles(project: Project, language: str) -> dict[tuple[str, str], Json]:
    """What a player who reads this language is shown, by character and row."""
    fallbacks, found = project.fallbacks(language), {}
    for key in project.cast:
        for rows in versions(own.cast[key] for own in fallbacks):
            line = shown(rows)
            found[line.character, line.name] = {"text": line.subtitle, "language": fallbacks[rows.index(line)].language}
    return found


def summary(item: Item) -> Json:
    """`doubt` is how likely it is to be wrong."""
    line, take = item.line, item.take
    stamp = read_stamp(take.path) if take else None
    report = stamp.report if stamp else {}
    flags = {flag.value: MEANINGS[flag] for flag in flags_in(report)}
    reviewed = bool(take and stamp and stamp.made.reviewed and is_reviewed(take.path))
    superseded = bool(take and take.name.endswith(".ogg") and take.is_scratch and not take.rejected)
    superseded = superseded and take in line.takes and take not in line.playable
    if item.stray:
        flags = {"unused_take": item.stray} | flags
    if take is None:
        flags = {"missing_take": f"the row has no take in {item.locale}" if item.locale else "the row has no take"}
    return {
        "id": item.id,
        "character": line.character,
        "line": line.name,
        "category": line.category,
        "subtitle": line.subtitle,
        "spoken": line.spoken,
        "language": item.language,
        "locale": item.locale,
        "direction": line.direction,
        "take": take and take.name,
        "performance": performance(stamp.made if stamp else None),
        "origin": stamp and stamp.made.origin,
        "rejected": bool(take and take.rejected),
        "superseded": superseded,
        "reviewed": reviewed,
        "corrected": bool(stamp and (report.get("keyed_by") == "hand" or stamp.made.fixes != Fixes())),
        "stray": bool(item.stray),
        "problems": flags,
        "doubt": doubt(report, reviewed=reviewed) if take and not item.stray else FAULT_DOUBT,
    }


def performance(made: Made | None) -> str:
    """Names the sound that edits fit. It stays the same when the take is renamed, levelled, cut or encoded anew."""
    if made is None:
        return ""
    return made.samples if made.origin == "hand" and made.edited else made.sound


def faults(project: Project, voiced: Project) -> Iterator[Json]:
    """Those that `check` finds in the tables of `voiced`, which is the project or one of its locales."""
    cast = voiced.cast.values()
    tables = {who.table.relative_to(project.root).as_posix(): who.name for who in cast}
    rows = {(who.name, line.row): line.name for who in cast for line in who.lines if line.row}
    # A locale may have a take, and no row for it.
    owners = {take.name: line.name for who in cast for line in who.lines for take in line.takes}
    for found in check(project, list(library_of(project).arts)):
        if found.is_fault and (name := tables.get(found.file)):
            line = rows.get((name, found.row or 0)) or owners.get(found.take or "")
            where = {"character": name, "line": line, "take": found.take}
            yield where | {"kind": found.kind, "message": found.message, "doubt": FAULT_DOUBT}


def loose_item(take: Path, source: Path, subtitle: str, number: int, project: Project | None) -> Item:
    """For a take that was just baked, which may belong to no project."""
    if project:
        project = project.original or project
        homes = (tag for tag, folder in project.locales.items() if take.is_relative_to(folder.absolute()))
        project = project.in_locale(tag) if (tag := next(homes, None)) else project
    character = project.character(take.parent.name) if project else None
    line = (character and character.line_for(take.stem)) or Line(
        take.parent.name, number, take.stem, "", subtitle=subtitle
    )
    name = f"{take.parent.name}/{take.name}"
    file = Take(take.parent.parent, name, rejected=rejection_path(take).exists())
    language = project.language if project else ""
    line = replace(line, row=number, subtitle=line.subtitle or subtitle, original=None)
    return Item(line, file, source, language, language if project and project.original else "")
