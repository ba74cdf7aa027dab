"""Triggers that nothing answers, rows that nothing asks for, and names in the triggers and channels that look wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

from xeno_pipeline.script.check.domains import KEPT
from xeno_pipeline.script.check.feeds import Sent, read_feeds
from xeno_pipeline.script.check.finding import Finding
from xeno_pipeline.script.check.rows import is_slip
from xeno_pipeline.script.scenes import rows_for, triggers_of
from xeno_voice import InputError, Project
from xeno_voice.core.bank import ID, PARTY_CHANNEL, SAME, TARGET, Condition
from xeno_voice.core.events import KEYS, KINDS
from xeno_voice.core.names import ROOT, category_key, event_key, fact_key, is_within
from xeno_voice.feed.schema import tag_of
from xeno_voice.project.categories import built_in
from xeno_voice.project.channels import ALL
from xeno_voice.project.lines import Line
from xeno_voice.project.notices import NOTICES
from xeno_voice.project.story import facts_tested
from xeno_voice.project.triggers import BUILT_IN, SPEAKER_WORDS, Trigger
from xeno_voice.suggestions import nearest, suggest

_OUR_NAMES = [*map(tag_of, KINDS), *NOTICES]
_ANSWERS = ("Revive.Received", "Aid.Received", "Victory.Reply")  # that come with no Reply
_FELLING = ("hit", "health")  # whose fields are facts of `downed` too
_LIKE = 0.84


def check_triggers(project: Project) -> Iterator[Finding]:
    if not project.triggers.own:
        return
    try:
        sent = read_feeds(project)
    except InputError as error:
        sent = Sent()
        yield Finding.of_error(error, project.root)
    uses = Counter(trigger.key for trigger in project.triggers.own)
    for trigger in project.triggers.own:
        yield from _on_findings(project, trigger, sent, uses)
        if trigger.speaker:
            faults = [*_event_faults(project, trigger), *_speaker_faults(project, trigger)]
            faults = faults or _answer_faults(project, trigger)
            yield from (Finding.of_trigger(project, trigger, kind, message) for kind, message in faults)
            for fact, message in _unsent_facts(trigger.condition, [trigger], sent):
                yield Finding.of_trigger(project, trigger, "never_sent", message, about=fact)
    for line in project.lines:
        if line.story and line.story.condition:
            for fact, message in _unsent_facts(
                line.story.condition, triggers_of(line, project.triggers.in_force), sent
            ):
                yield Finding.at(project, line, "never_sent", message, about=fact)
    yield from _unasked(project, sent)


def _is_ours(trigger: Trigger) -> bool:
    return "." in trigger.key or trigger.key in NOTICES or trigger.key in KEYS.values()


def _on_findings(project: Project, trigger: Trigger, sent: Sent, uses: Counter[str]) -> Iterator[Finding]:
    """The game's own name is trusted once a feed has it."""
    if _is_ours(trigger):
        if not trigger.speaker and not any(map(trigger.replaces, BUILT_IN)):
            there = [it.category for it in BUILT_IN if replace(trigger, category=it.category).replaces(it)]
            message = f"it has no Speaker, and turns off no built-in trigger. {suggest(trigger.category, there)}"
            yield Finding.of_trigger(project, trigger, "idle_trigger", message)
    elif trigger.key not in sent.fields:
        unused = [name for name in sorted(sent.names) if event_key(name) not in uses]
        commoner = [it.on for it in project.triggers.own if uses[it.key] > uses[trigger.key] and not sent.fields]
        if close := _slip_among(trigger.on, [*unused, *commoner, *_OUR_NAMES]):
            yield Finding.of_trigger(project, trigger, "typo", f"the event {trigger.on} looks like {close}")
        elif sent.fields and trigger.speaker:
            message = f"no feed in the project has the event {trigger.on}"
            yield Finding.of_trigger(project, trigger, "never_sent", message, is_fault=False)


def _slip_among(name: str, known: list[str]) -> str | None:
    swapped = (it for it in nearest(name, known) if sorted(event_key(it)) == sorted(event_key(name)))
    return next(iter(nearest(name, known, cutoff=_LIKE)), None) or next(swapped, None)


def _event_faults(project: Project, trigger: Trigger) -> Iterator[tuple[str, str]]:
    """A game's `save` or `stop` may mean something of its own, but is taken for ours."""
    if kind := next((kind for kind in KINDS if KEYS[kind] == trigger.key and trigger.key not in NOTICES), None):
        has = {own.name.removesuffix("s") for own in fields(kind)}
        for word in sorted({trigger.speaker, trigger.to} & {ID, TARGET} - has):
            yield "unknown_speaker", f"{tag_of(kind)} is one of the feed's own events, and has no {word}"
    if trigger.key.partition(".")[0] == "banter" and not project.config.field_banter_interval:
        yield "idle_trigger", "there is no banter while field_banter_interval is 0"


def _has_a_row_above(trigger: Trigger, in_force: list[Trigger]) -> bool:
    names = {it.key for it in in_force if it.row == trigger.row}
    return any(it.row < trigger.row and it.key in names for it in in_force)


def _speaker_faults(project: Project, trigger: Trigger) -> Iterator[tuple[str, str]]:
    if trigger.speaker == SAME and not _has_a_row_above(trigger, project.triggers.in_force):
        yield "unknown_speaker", f"its Speaker is {SAME}, and no row above it is on {trigger.on}"
    for column, name in (("Speaker", trigger.speaker), ("To", trigger.to)):
        if name and name not in SPEAKER_WORDS and not project.character(name):
            yield (
                "unknown_speaker",
                f"its {column}, {name}, has no table. {suggest(name, [*SPEAKER_WORDS, *project.names])}",
            )


def _answer_faults(project: Project, trigger: Trigger) -> list[tuple[str, str]]:
    if not rows_for(project, trigger):
        who = "nobody has a" if trigger.speaker in SPEAKER_WORDS else f"{trigger.speaker} has no"
        close = nearest(trigger.category, {line.category for line in project.lines if line.category}, cutoff=0.75)
        others = [name for name in close if category_key(name) != category_key(trigger.category)]
        hint = f". Did you mean {others[0]}?" if others else ""
        return [("unanswered", f"{who} row for {trigger.category}{hint}")]
    if not project.rules.find(trigger.category):
        return [("no_rule", f"no rule covers {trigger.category}; add a row for it, or one for {ROOT}")]
    return []


def _unsent_facts(condition: Condition | None, asking: Iterable[Trigger], sent: Sent) -> Iterator[tuple[str, str]]:
    """An answer has the facts of the line before it, so a row that no trigger asks for may have any event's."""
    events = {event_key(trigger.key.partition(".")[0]) for trigger in asking} or sent.fields.keys()
    events = {*events, *(_FELLING if "downed" in events else ())}
    known = {f"event.{name}" for key in events for name in sent.fields.get(key, ())}
    for fact in sorted(facts_tested(condition) - known - KEPT.keys()) if sent.fields else ():
        if fact.startswith("event."):
            hint = f" {suggest(fact, known)}" if known else ""
            yield fact, f"no feed in the project sends {fact} with its event.{hint}"


def _unasked(project: Project, sent: Sent) -> Iterator[Finding]:
    """One finding for each category of a table. It is a fault if its trigger is off, or a trigger's is very like it."""
    asked = {*_ANSWERS, *sent.categories, *(line.reply for line in project.lines)} - {""}
    seen: dict[tuple[str, str], Line] = {}
    for line in project.lines:
        if line.category and line.weight and fact_key(line.name) not in sent.rows:
            seen.setdefault((line.character, category_key(line.category)), line)
    for (_, key), line in seen.items():
        if (
            triggers_of(line, project.triggers.in_force)
            or any(is_within(category, key) for category in asked)
            or key == "field.reply"
        ):
            continue
        own = (it.category for it in project.triggers.asking if category_key(it.category) != key)
        close = next((category for category in own if is_slip(key, category_key(category))), None)
        hint = f". Did you mean {close}?" if close else "; add a trigger, unless the game asks with speak"
        message = f"nothing asks {line.character} for {line.category}{hint}"
        yield Finding.at(project, line, "never_asked", message, is_fault=bool(close or built_in(key)))


def check_channels(project: Project) -> Iterator[Finding]:
    in_use = {PARTY_CHANNEL, *(rule.channel for rule in project.rules.all())}
    for channel in project.channels.all():
        table, row = project.channels_path.relative_to(project.root).as_posix(), project.channels.rows[channel.name]
        for name in (channel.name, *(other for other in channel.ducks or () if other != ALL)):
            if name not in in_use:
                message = f"no rule has the Channel {name}. {suggest(name, in_use)}"
                yield Finding("unknown_channel", message, table, row.number, about=(name,))


def doubtful_triggers(project: Project) -> dict[int, str]:
    """What is odd about each row, by its number. None is refused, since a trigger may be written before its lines."""
    table = project.triggers_path.relative_to(project.root).as_posix()
    return _first_of_each_row(it for it in check_triggers(project) if it.file == table)


def doubtful_channels(project: Project) -> dict[int, str]:
    return _first_of_each_row(check_channels(project))


def _first_of_each_row(findings: Iterable[Finding]) -> dict[int, str]:
    doubts: dict[int, str] = {}
    for finding in sorted(findings, key=lambda it: (it.row or 0, not it.is_fault)):
        doubts.setdefault(finding.row or 0, finding.message)
    return doubts
