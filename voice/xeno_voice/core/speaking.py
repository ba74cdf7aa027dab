"""Judges a request, and starts, cuts and ends lines. Each adds its records to `out`."""

from collections.abc import Callable
from dataclasses import replace

from xeno_voice.core import causes, pacing, showing, waiting
from xeno_voice.core.bags import draw
from xeno_voice.core.bank import Bank, Rule, channel_of, rule_for
from xeno_voice.core.facts import Lookup, remember
from xeno_voice.core.messages import Why
from xeno_voice.core.names import ROOT, fold, short_category
from xeno_voice.core.records import Casting, Dropped, Ended, Reason, Record, Refusal, Spoke, refuse
from xeno_voice.core.replies import answer_to, call_off_answers_with, ends_conversation
from xeno_voice.core.selection import Choice, choose, explain, refusal_of
from xeno_voice.core.state import Actor, Gap, LineMemory, Playing, Request, State, Waiting
from xeno_voice.core.units import ONE
from xeno_voice.core.world import in_battle, speaker_named, speaker_of

MAX_DELAYED = 128
Records = list[Record]


def judge(bank: Bank, state: State, request: Request, out: Records) -> None:
    """Every request comes here. It meets the tests in this order, and the first that it fails gives the reason."""

    def turn_down(reason: Reason, why: Why, **arguments: str) -> None:
        drop(state, request, refuse(reason, why, **arguments), out)

    if request.choice and request.is_for_nobody:
        return drop(state, request, (Reason.UNKNOWN_SPEAKER, (request.choice,)), out)
    speaker = speaker_of(bank, state.world, request)
    rule = rule_for(bank, request.category, request.art) or (Rule(ROOT) if request.forced else None)
    if speaker is None:
        if fold(request.speaker) in bank.tables:
            return turn_down(Reason.UNKNOWN_SPEAKER, Why.NOT_IN_PARTY, speaker=request.speaker)
        return turn_down(Reason.UNKNOWN_SPEAKER, Why.NOT_IN_CAST, speaker=request.speaker)
    if refusal := causes.trigger_fails(bank, state, request, speaker):
        return drop(state, request, refusal, out)
    table = bank.tables.get(speaker.table)
    if table and request.line and request.line not in table.lines:
        return turn_down(Reason.NO_LINE, Why.NO_SUCH_ROW, table=table.name, row=request.line)
    if rule is None:
        return turn_down(Reason.NO_RULE, Why.NO_RULE_COVERS_IT, root=ROOT)
    choice = choose(bank, state, request, speaker)
    if not choice.lines:
        if choice.held_back:
            return drop(state, request, refusal_of(choice), out)
        return turn_down(Reason.NO_LINE, Why.NO_ROW_FITS if table else Why.NO_TABLE, speaker=request.speaker)
    if not request.forced:
        occasion = request.occasion._replace(ends_with_fight=False)  # the blow that ends a fight is still part of it
        if refusal := causes.lapse(bank, state, occasion):
            return drop(state, request, refusal, out)
        if refusal := pacing.out_of_earshot(bank, state, rule, speaker):
            return drop(state, request, refusal, out)
        if refusal := pacing.cannot_speak(state, request, rule, speaker):
            return drop(state, request, refusal, out)
        if refusal := pacing.not_its_turn(bank, state, request, rule):
            may_wait = pacing.may_wait(bank, state, request, rule)
            return wait(state, request, rule, out) if may_wait else drop(state, request, refusal, out)
        if refusal := pacing.said_too_often(bank, state, request, rule):
            return drop(state, request, refusal, out)
    return start(bank, state, rule, choice, out)


def drop(state: State, request: Request, refusal: Refusal, out: Records) -> None:
    asked = (request.speaker, short_category(request.category), request.art, request.addressee)
    out.append(Dropped(now(state), *asked, *refusal, request.ref, request.is_repeat, _casting(request)))


def _casting(request: Request) -> Casting | None:
    row = request.origin[0].row if request.origin else 0
    return Casting(row, request.candidates, request.choice if request.candidates else None) if row else None


def start(bank: Bank, state: State, rule: Rule, choice: Choice, out: Records) -> None:
    """A higher priority cuts in, and so does a speaker on their own grunt. A line that a newer one replaces is over."""
    request, speaker, messages = choice.facts.request, choice.facts.speaker, explain(choice)
    replaces = not rule.overlaps and channel_of(bank, rule.channel).newest_wins
    rival = pacing.main_line(state, rule.channel) if replaces else None
    if rival and rival.rule.priority == rule.priority:
        _end(state, rival, out, was_cut=True)
    cut_in_on(state, pacing.own_line(state, request.speaker), out)
    if not rule.overlaps:
        cut_in_on(state, pacing.main_line(state, rule.channel), out)
    table = bank.tables[speaker.table]
    line, take = draw(state, table.key, choice.lines)
    request.occasion = request.occasion._replace(fight=state.memory.fights, in_field=not in_battle(state))
    state.playing.append(Playing(request, speaker.key, table.key, line, rule, state.clock + take.length))
    speaker.spoke_at = state.clock
    pacing.start_cooldowns(state, request, rule)
    out.append(
        Spoke(
            now(state),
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
            bank.own_lip_sync.get(speaker.table, bank.lip_sync),
            table.name,
            rule.channel,
            messages,
            request.ref,
            (state.clock - request.made) / ONE,
            request.is_repeat,
            _casting(request),
        )
    )


def finish(bank: Bank, state: State, playing: Playing, out: Records) -> None:
    """A gap follows every line but an Overlaps one, and the answer comes when the gap ends."""
    rule = playing.rule
    own_gap = 0 if rule.overlaps else channel_of(bank, rule.channel).gap
    gap = bank.settings.gap_seconds if own_gap is None else own_gap
    _end(state, playing, out, was_cut=False)
    if gap:
        state.gaps = [running for running in state.gaps if running.until > state.clock]
        state.gaps.append(Gap(state.clock + gap, rule.priority, short_category(playing.request.category), rule.channel))
    speaker = speaker_named(state.world, playing.speaker) or Actor(playing.request.speaker, playing.speaker, "")
    note_said(bank, state, playing, speaker)
    answer = answer_to(bank, state, playing, speaker, due=state.clock + gap)
    if ends_conversation(bank, state, playing, speaker, answer):
        spend(bank, state, playing)
    if answer:
        state.answers.append(answer)


def note_said(bank: Bank, state: State, playing: Playing, speaker: Actor) -> None:
    """Only a line that ends uncut is counted and remembered."""
    line = playing.line
    state.memory.lines.setdefault(playing.table, {}).setdefault(line.key, LineMemory(wording=line.wording)).said += 1
    if line.story and line.story.remember:
        remember(Lookup(bank, state, playing.request, speaker), line.story.remember)


def spend(bank: Bank, state: State, last: Playing) -> None:
    """The rows of a conversation count for Once when its last line ends, so one that is broken off may begin again."""
    before = [(bank.tables[table].key, key) for table, key in last.request.said_so_far if table in bank.tables]
    for table, key in (*before, (last.table, last.line.key)):
        if memory := state.memory.lines.get(table, {}).get(key):
            memory.said_in_fight = last.request.occasion.fight


def cut_in_on(state: State, playing: Playing | None, out: Records) -> None:
    """A line that is cut leaves no gap and gets no answer. Until its deadline, it waits to be said again."""
    if playing:
        _end(state, playing, out, was_cut=True)
        asked, rule = playing.request, playing.rule
        if state.clock < asked.made + rule.wait and not rule.always_answers and not asked.forced:
            again = replace(asked, line=playing.line.key, skips_chance=True, skips_cooldowns=True, is_repeat=True)
            wait(state, again, rule, out)


def silence(state: State, key: str, out: Records) -> None:
    if playing := pacing.own_line(state, key):
        _end(state, playing, out, was_cut=True)
    call_off_answers_with(state, key)
    call_off_waiting(state, lambda entry: fold(entry.request.speaker) == key, Why.SPEAKER_STOPPED, out)


def silence_all(state: State, out: Records) -> None:
    for playing in tuple(state.playing):
        _end(state, playing, out, was_cut=True)
    for request in state.delayed:
        drop(state, request, refuse(Reason.EXPIRED, Why.ALL_STOPPED), out)
    state.answers, state.gaps, state.delayed = [], [], []
    call_off_waiting(state, lambda entry: True, Why.ALL_STOPPED, out)


def delay(state: State, request: Request, by: int, out: Records) -> None:
    request.made += by
    if len(state.delayed) < MAX_DELAYED:
        state.delayed.append(request)
    else:
        drop(state, request, refuse(Reason.BUSY, Why.TOO_MANY_WAITING, count=MAX_DELAYED), out)


def wait(state: State, request: Request, rule: Rule, out: Records) -> None:
    entry = Waiting(request.made + rule.wait, request, rule.priority, rule.always_answers)
    for turned_away, refusal in waiting.join(state, entry):
        drop(state, turned_away.request, refusal, out)


def release_waiting(bank: Bank, state: State, out: Records) -> None:
    """Judge afresh each request whose turn has come, most urgent first, and drop those whose time is up."""
    drop_stale(bank, state, out)
    for entry in tuple(state.waiting):
        has_turn = waiting.has_its_turn(bank, state, entry)
        if has_turn or state.clock >= entry.until:
            state.waiting = [other for other in state.waiting if other is not entry]
            if has_turn:
                judge(bank, state, entry.request, out)
            else:
                drop(state, entry.request, refuse(Reason.EXPIRED, Why.WAIT_RAN_OUT), out)


def drop_stale(bank: Bank, state: State, out: Records) -> None:
    """The answers, and the delayed and waiting requests, whose cause has gone."""

    def is_kept(request: Request) -> bool:
        if refusal := causes.lapse(bank, state, request.occasion):
            drop(state, request, refusal, out)
        return not refusal

    state.answers = [answer for answer in state.answers if is_kept(answer)]
    state.delayed = [request for request in state.delayed if is_kept(request)]
    state.waiting = [entry for entry in state.waiting if is_kept(entry.request)]


def call_off_waiting(state: State, is_off: Callable[[Waiting], bool], why: Why, out: Records) -> None:
    """A talk goes without a record: the player has already moved on."""
    called_off = [entry for entry in state.waiting if is_off(entry)]
    state.waiting = [entry for entry in state.waiting if not is_off(entry)]
    for entry in called_off:
        if not entry.is_talk:
            drop(state, entry.request, refuse(Reason.EXPIRED, why), out)


def _end(state: State, playing: Playing, out: Records, *, was_cut: bool) -> None:
    state.playing = [other for other in state.playing if other is not playing]
    asked, state.quiet_since = playing.request, state.clock
    out.append(Ended(now(state), asked.speaker, short_category(asked.category), playing.line.name, was_cut))


def now(state: State) -> float:
    return (state.origin + state.clock) / ONE
