"""Judges a request, and starts, cuts and ends lines. Each adds its records to `out`."""

from xeno_voice.core import pacing, showing
from xeno_voice.core.bags import draw
from xeno_voice.core.bank import Bank, Line, Rule, rule_for
from xeno_voice.core.names import ROOT, fold, short_category
from xeno_voice.core.records import Dropped, Ended, Reason, Record, Refusal, Spoke
from xeno_voice.core.replies import answer_to, call_off_answers_with
from xeno_voice.core.selection import candidates
from xeno_voice.core.state import Actor, Answer, Gap, Playing, Request, State, Waiting
from xeno_voice.core.units import ONE, as_text
from xeno_voice.core.world import actor, in_battle

Records = list[Record]


def judge(bank: Bank, state: State, request: Request, out: Records) -> None:
    speaker, has_table = actor(state.world, request.speaker), fold(request.speaker) in bank.tables
    rule = rule_for(bank, request.category) or (Rule(ROOT) if request.forced else None)
    if speaker is None:
        where = "the active party" if has_table else "the cast"
        return drop(state, request, (Reason.UNKNOWN_SPEAKER, f"{request.speaker} is not in {where}"), out)
    if rule is None:
        return drop(state, request, (Reason.NO_RULE, f"no row of the rules covers it, and there is no {ROOT} row"), out)
    lines = candidates(bank, state, request)
    if not lines:
        detail = "has no row for it with a take that plays" if has_table else "has no table in lines/"
        return drop(state, request, (Reason.NO_LINE, f"{request.speaker} {detail}"), out)
    if not request.forced:
        if refusal := pacing.cannot_speak(state, request, rule, speaker):
            return drop(state, request, refusal, out)
        if refusal := pacing.not_its_turn(bank, state, request, rule):
            return wait(bank, state, request, rule, out) if rule.wait else drop(state, request, refusal, out)
        if refusal := pacing.said_too_often(bank, state, request, rule):
            return drop(state, request, refusal, out)
    return start(bank, state, request, rule, speaker, lines, out)


def drop(state: State, request: Request, refusal: Refusal, out: Records) -> None:
    asked = (request.speaker, short_category(request.category), request.art, request.addressee)
    out.append(Dropped(_now(state), *asked, *refusal, request.ref))


def start(
    bank: Bank, state: State, request: Request, rule: Rule, speaker: Actor, lines: list[Line], out: Records
) -> None:
    """A higher priority cuts in, and so does a speaker on their own grunt."""
    cut(state, pacing.own_line(state, request.speaker), out)
    if not rule.overlaps:
        cut(state, pacing.main_line(state), out)
    line, take = draw(state, speaker.key, lines)
    end, in_field = state.clock + take.length, not in_battle(state)
    state.playing.append(
        Playing(request, speaker.key, line.name, line.key, line.reply, rule.priority, rule.overlaps, end, in_field)
    )
    pacing.start_cooldowns(state, request)
    out.append(
        Spoke(
            _now(state),
            request.speaker,
            short_category(request.category),
            request.art,
            request.addressee,
            line,
            take,
            take.length / ONE,
            rule.overlaps,
            line.volume + rule.volume,
            showing.gaze(bank, state, speaker, request),
            showing.dialogue_box(bank, request),
            bank.own_lip_sync.get(speaker.key, bank.lip_sync),
            request.ref,
        )
    )


def finish(bank: Bank, state: State, playing: Playing, out: Records) -> None:
    """A gap follows every line but an Overlaps one, and the answer comes when the gap ends."""
    gap = 0 if playing.overlaps else bank.settings.gap_seconds
    _end(state, playing, out, was_cut=False)
    if gap:
        state.gaps = [running for running in state.gaps if running.until > state.clock]
        state.gaps.append(Gap(state.clock + gap, playing.priority, short_category(playing.request.category)))
    if answer := answer_to(state, playing):
        state.answers.append(Answer(state.clock + gap, answer, playing.in_field))


def cut(state: State, playing: Playing | None, out: Records) -> None:
    """A line that is cut leaves no gap, and gets no answer."""
    if playing:
        _end(state, playing, out, was_cut=True)


def silence(state: State, key: str, out: Records) -> None:
    cut(state, pacing.own_line(state, key), out)
    call_off_answers_with(state, key)
    state.waiting = [waiting for waiting in state.waiting if fold(waiting.request.speaker) != key]


def silence_all(state: State, out: Records) -> None:
    for playing in tuple(state.playing):
        cut(state, playing, out)
    state.answers, state.gaps, state.waiting = [], [], []


def wait(bank: Bank, state: State, request: Request, rule: Rule, out: Records) -> None:
    """Only the latest talk waits."""
    for earlier in state.waiting:
        drop(state, earlier.request, (Reason.PRIORITY, "a later talk took its place"), out)
    state.waiting = [Waiting(state.clock + rule.wait, request)]


def release_waiting(bank: Bank, state: State, out: Records) -> None:
    """Judge afresh each request whose turn has come, and drop those whose time is up."""
    for waiting in tuple(state.waiting):
        request, rule = waiting.request, rule_for(bank, waiting.request.category)
        if rule is None or not pacing.not_its_turn(bank, state, request, rule):
            state.waiting.remove(waiting)
            judge(bank, state, request, out)
        elif state.clock >= waiting.until:
            state.waiting.remove(waiting)
            drop(state, request, (Reason.EXPIRED, f"it waited {as_text(rule.wait)} s"), out)


def _end(state: State, playing: Playing, out: Records, *, was_cut: bool) -> None:
    state.playing = [other for other in state.playing if other is not playing]
    asked = playing.request
    out.append(Ended(_now(state), asked.speaker, short_category(asked.category), playing.line_name, was_cut))


def _now(state: State) -> float:
    return (state.origin + state.clock) / ONE
