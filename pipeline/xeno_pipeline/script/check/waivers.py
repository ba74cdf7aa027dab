"""rules/waivers.csv: findings that are meant, each with its reason."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from xeno_pipeline.script.check.finding import Finding
from xeno_voice import Project
from xeno_voice.core.names import fact_key, fold, short_category
from xeno_voice.project.declaring import (
    NAME,
    TEXT,
    Column,
    Layout,
)
from xeno_voice.tables.sheet import Row, find_sheets

LAYOUT = Layout(
    "rules/waivers.csv",
    "Fault",
    (
        Column("Fault", NAME, "This kind of fault is let pass. It is the word in brackets after a finding."),
        Column("Table", NAME, "Only faults in this table are let pass. An empty cell matches any table."),
        Column(
            "Name",
            NAME,
            "Only faults about this row, category, art, addressee, fact or take are let pass. An empty cell matches "
            "any.",
        ),
        Column("Reason", TEXT, "This says why the fault is meant. Every waiver needs one."),
    ),
)


def waivers_table(project: Project) -> Path | None:
    return find_sheets(project.rules_path.parent).get("waivers")


def waive(project: Project, findings: list[Finding]) -> list[Finding]:
    """The findings, with those that are waived marked so, and with what is wrong in the waivers themselves."""
    if not (path := waivers_table(project)):
        return findings
    file, own = path.relative_to(project.root).as_posix(), []
    for row in LAYOUT.read(path, project.config.code_page).rows():
        if not row["Reason"]:
            own.append(Finding("bad_waiver", "a waiver needs a Reason", file, row.number))
        elif not any(_covers(row, finding) for finding in findings):
            own.append(Finding("unused_waiver", "this waiver matches nothing", file, row.number))
        else:
            findings = [replace(f, is_fault=False, waived=row["Reason"]) if _covers(row, f) else f for f in findings]
    return findings + own


def _covers(row: Row, finding: Finding) -> bool:
    file = PurePosixPath(fold(finding.file))
    names = (*finding.about, finding.take or "", PurePosixPath(finding.take or "").stem)
    return (
        fact_key(row["Fault"].strip("[]")) == finding.kind
        and fold(row["Table"]).replace("\\", "/") in ("", str(file), file.name, file.stem)
        and (not row["Name"] or _key(row["Name"]) in map(_key, filter(None, names)))
    )


def _key(name: str) -> str:
    return fact_key(short_category(name))
