"""Replies that nobody can give, and replies that go round in a ring."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.scenes import answerers, answers_to, names_nobody, triggers_of
from xeno_voice import Project
from xeno_voice.core.names import category_key, is_within
from xeno_voice.project.categories import built_in
from xeno_voice.project.choosing import winning_rows
from xeno_voice.project.lines import Line
from xeno_voice.suggestions import suggest

Turn = tuple[Line, str]  # a row, and who answers it if that depends on whom it is said to


def check_replies(project: Project) -> Iterator[Finding]:
    answers: dict[Turn, list[Turn]] = {}
    replies = {category_key(line.reply) for line in project.lines if line.reply}
    for line in (line for line in project.lines if line.category):
        if names_nobody(project, line):
            message = f"its Reply From, {line.reply_from}, has no table. {suggest(line.reply_from, project.names)}"
            yield Finding.at(project, line, "no_reply", message, about=line.reply_from)
            continue
        if not line.reply or (line.addressee and not line.reply_from and not project.character(line.addressee)):
            continue
        allies = answerers(project, line)
        for ally in allies if not (line.story and line.story.once) else ():
            answers.setdefault((line, "" if line.reply_from else ally.name), []).extend(
                (row, "" if row.reply_from else line.character)
                for row in winning_rows(project, ally, line.reply, addressee=line.character, with_takes=True)
            )
        known, rule = built_in(line.category), project.rules.find(line.reply)
        addressed = (
            not known or known.has_addressee or is_within(known.name, "Victory") or category_key(known.name) in replies
        )
        addressed = addressed or any(trigger.to for trigger in triggers_of(line, project.triggers.asking))
        if not addressed and not line.reply_from:
            message = f"{line.category} is said to nobody, so nobody gives its Reply; name someone in Reply From"
            yield Finding.at(project, line, "no_reply", message)
        elif not any(answers_to(project, line, ally) for ally in allies):
            named = project.character(line.reply_from or line.addressee)
            who = f"{named.name} has no" if named else "nobody has a"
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
