"""Replies that nobody can give, and replies that go round in a ring."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from xeno_pipeline.check.finding import Finding
from xeno_voice import Project
from xeno_voice.core.names import category_key, is_within
from xeno_voice.project.categories import built_in
from xeno_voice.project.lines import Line

Turn = tuple[Line, str]  # a row, and whom it is said to


def check_replies(project: Project) -> Iterator[Finding]:
    answers: dict[Turn, list[Turn]] = {}
    replies = {category_key(line.reply) for line in project.lines if line.reply}
    for line in project.lines:
        if not line.reply or (line.addressee and not project.character(line.addressee)):
            continue
        allies = [
            ally for ally in project.cast.values() if ally.name != line.character and line.fits(line.art, ally.name)
        ]
        for ally in allies:
            answers[line, ally.name] = [
                (row, line.character) for row in ally.candidates(line.reply, None, line.character)
            ]
        known, rule = built_in(line.category), project.rules.find(line.reply)
        addressed = (
            not known or known.has_addressee or is_within(known.name, "Victory") or category_key(known.name) in replies
        )
        if not addressed:
            yield Finding.at(project, line, "no_reply", f"{line.category} is said to nobody, so nobody gives its Reply")
        elif not any(answers[line, ally.name] for ally in allies):
            who = f"{line.addressee} has no" if line.addressee else "nobody has a"
            yield Finding.at(project, line, "no_reply", f"{who} {line.reply} line for {line.character}")
        elif rule is None or rule.off:
            yield Finding.at(project, line, "no_reply", f"its Reply, {line.reply}, is off or has no rule")
    while ring := _find_ring(answers):
        names = " -> ".join(f"{row.character}'s {row.name}" for row, _ in ring)
        yield Finding.at(project, ring[0][0], "reply_ring", f"its replies go round in a ring: {names}")
        answers = {turn: following for turn, following in answers.items() if turn[0] not in {row for row, _ in ring}}


def _find_ring(answers: dict[Turn, list[Turn]]) -> list[Turn]:
    try:
        TopologicalSorter(answers).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
