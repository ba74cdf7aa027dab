"""A project's own rigs: tables that cannot be read, and rows that would not do what was meant."""

from collections.abc import Iterator

from xeno_pipeline.script.check.finding import Finding
from xeno_voice import InputError, Project
from xeno_voice.core.names import fold
from xeno_voice.present.rigs import own_rigs
from xeno_voice.project.lines import EXPRESSIONS
from xeno_voice.project.rig import INPUTS, Rig, read_rig
from xeno_voice.project.track import VISEMES, VOWELS
from xeno_voice.suggestions import suggest


def check_rigs(project: Project) -> Iterator[Finding]:
    try:
        paths = list(own_rigs(project).values())
    except InputError as error:
        paths = []
        yield Finding.of_error(error, project.root, "bad_rig")
    for path in paths:
        try:
            rig = read_rig(path, project.config.code_page)
        except InputError as error:
            yield Finding.of_error(error, project.root, "bad_rig")
        else:
            yield from _check_rig(project, rig, path.relative_to(project.root).as_posix())


def _check_rig(project: Project, rig: Rig, file: str) -> Iterator[Finding]:
    known = {*INPUTS, *EXPRESSIONS, *(fold(line.expression) for line in project.lines if line.expression)}
    raised = {term.control for term in rig.terms if term.weight > 0}
    for term in rig.terms:
        if term.input not in known:
            message = f"'{term.input}' is no viseme, gesture or row's Expression. {suggest(term.input, known)}"
            yield Finding("unknown_input", message, file, term.row, about=(term.input,))
        if term.control not in raised:
            message = f"no row raises {term.control}, so it never moves"
            yield Finding("idle_control", message, file, term.row, about=(term.control,))
    inputs = {term.input for term in rig.terms}
    if "jaw" not in inputs and inputs & set(VISEMES) and (missing := [name for name in VOWELS if name not in inputs]):
        message = f"has no row for jaw, nor for {', '.join(missing)}, so the mouth stays at rest for those vowels"
        yield Finding("still_mouth", message, file)
