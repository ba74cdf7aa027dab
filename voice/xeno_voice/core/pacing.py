"""The tests that a request must pass, one function a rule. Each gives the refusal, or None."""

from xeno_voice.core.bank import Bank, Rule, channel_of, rule_for
from xeno_voice.core.dice import roll
from xeno_voice.core.messages import Why
from xeno_voice.core.names import category_key, fold, is_within, short_category
from xeno_voice.core.records import Reason, Refusal, refuse
from xeno_voice.core.selection import has_line
from xeno_voice.core.state import Actor, Playing, Request, State
from xeno_voice.core.units import LONG_AGO, ONE, as_text, distance
from xeno_voice.core.world import can_be_heard, ear, in_battle


def out_of_earshot(bank: Bank, state: State, rule: Rule, speaker: Actor) -> Refusal | None:
    if speaker.pos is None or can_be_heard(bank, state.world, speaker) or not channel_of(bank, rule.channel).positional:
        return None
    away = distance(speaker.pos, ear(state.world)[0])
    return refuse(Reason.TOO_FAR, Why.OUT_OF_EARSHOT, speaker=speaker.name, centimetres=away)


def cannot_speak(state: State, request: Request, rule: Rule, speaker: Actor) -> Refusal | None:
    if speaker.down and not request.said_while_down:
        return refuse(Reason.DOWNED, Why.SPEAKER_IS_DOWN, speaker=request.speaker)
    if rule.always_answers and in_battle(state):
        return refuse(Reason.BUSY, Why.NO_TALK_IN_BATTLE)
    return None


def not_its_turn(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    """What holds a request back only for now."""
    if rule.overlaps:
        return one_mouth(state, request)
    if refusal := own_line_elsewhere(state, request, rule):
        return refusal
    if rule.always_answers:
        return behind_urgent_line(bank, state, rule)
    urgency = rule.priority + 1 if wins_ties(bank, state, request, rule) else rule.priority
    return one_line_at_a_time(state, rule, urgency) or gap_after_line(state, rule, urgency)


def wins_ties(bank: Bank, state: State, request: Request, rule: Rule) -> bool:
    """Where the newest wins, a request beats an older one of equal priority."""
    if not _may_be_newest(bank, request, rule):
        return False
    rival = main_line(state, rule.channel)
    return rival is None or (rival.request.made, rival.request.lines_before) < (request.made, request.lines_before)


def may_wait(bank: Bank, state: State, request: Request, rule: Rule) -> bool:
    """Where the newest wins, a request that has lost a tie is out of date."""
    rival = main_line(state, rule.channel) if _may_be_newest(bank, request, rule) else None
    has_lost = rival and rival.rule.priority == rule.priority and not wins_ties(bank, state, request, rule)
    return bool(rule.wait) and not has_lost


def _may_be_newest(bank: Bank, request: Request, rule: Rule) -> bool:
    """An answer or a repeat is never new."""
    return channel_of(bank, rule.channel).newest_wins and not request.is_repeat and not request.said_so_far


def said_too_often(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    if not (request.skips_cooldowns or rule.always_answers) and (refusal := cooldown(state, request, rule)):
        return refusal
    if rule.is_off:
        return refuse(Reason.CHANCE, Why.TURNED_OFF, rule=rule.category)
    return None if request.skips_chance or rule.always_answers else chance(bank, state, request, rule)


def own_line(state: State, speaker: str) -> Playing | None:
    key = fold(speaker)
    return next((playing for playing in state.playing if playing.speaker == key), None)


def main_line(state: State, channel: str) -> Playing | None:
    """The channel's one line that is not an Overlaps line. Lines compete only within a channel."""
    return next(
        (playing for playing in state.playing if playing.rule.channel == channel and not playing.rule.overlaps), None
    )


def one_mouth(state: State, request: Request) -> Refusal | None:
    if own := own_line(state, request.speaker):
        category = short_category(own.request.category)
        return refuse(Reason.BUSY, Why.STILL_SAYING, speaker=request.speaker, category=category)
    return None


def own_line_elsewhere(state: State, request: Request, rule: Rule) -> Refusal | None:
    """A speaker has one mouth, whatever the channel."""
    own = own_line(state, request.speaker) if state.playing else None
    is_held = own and not own.rule.overlaps and own.rule.channel != rule.channel and rule.priority <= own.rule.priority
    return one_mouth(state, request) if is_held else None


def one_line_at_a_time(state: State, rule: Rule, urgency: int) -> Refusal | None:
    rival = main_line(state, rule.channel)
    if rival and urgency <= rival.rule.priority:
        return _outranked(rule, rival.request, rival.rule.priority)
    return None


def gap_after_line(state: State, rule: Rule, urgency: int) -> Refusal | None:
    for gap in state.gaps:
        if state.clock < gap.until and urgency <= gap.priority and gap.channel == rule.channel:
            return refuse(Reason.GAP, Why.IN_THE_GAP, seconds=as_text(gap.until - state.clock, 2), category=gap.after)
    return None


def behind_urgent_line(bank: Bank, state: State, rule: Rule) -> Refusal | None:
    """A talk cuts banter. It gives way to a more urgent line, and to the answer to one, which would cut it short."""
    rival = main_line(state, rule.channel)
    if rival and rival.rule.priority > rule.priority and not is_within(rival.request.category, "Field"):
        return _outranked(rule, rival.request, rival.rule.priority)
    for answer in state.answers:
        theirs = rule_for(bank, answer.category)
        is_urgent = theirs and theirs.priority > rule.priority and not is_within(answer.category, "Field")
        if theirs and is_urgent and theirs.channel == rule.channel and has_line(bank, state, answer):
            return _outranked(rule, answer, theirs.priority)
    return None


def _outranked(rule: Rule, rival: Request, priority: int) -> Refusal:
    return refuse(
        Reason.PRIORITY,
        Why.OUTRANKED,
        priority=as_text(rule.priority),
        rival=rival.speaker,
        category=short_category(rival.category),
        rival_priority=as_text(priority),
    )


def cooldown(state: State, request: Request, rule: Rule) -> Refusal | None:
    """Speaker Cooldown stops one character repeating a category, and Category Cooldown stops anyone."""
    key, memory = _cooldown_key(request, rule), state.memory
    own = memory.speaker_began.get(fold(request.speaker), {}).get(key, LONG_AGO)
    if (left := own + rule.speaker_cooldown - state.clock) > 0:
        return refuse(
            Reason.SPEAKER_COOLDOWN, Why.SPEAKER_COOLS_DOWN, speaker=request.speaker, seconds=as_text(left, 1)
        )
    if (left := memory.category_began.get(key, LONG_AGO) + rule.category_cooldown - state.clock) > 0:
        return refuse(Reason.CATEGORY_COOLDOWN, Why.CATEGORY_COOLS_DOWN, seconds=as_text(left, 1))
    return None


def start_cooldowns(state: State, request: Request, rule: Rule) -> None:
    key = _cooldown_key(request, rule)
    state.memory.category_began[key] = state.clock
    state.memory.speaker_began.setdefault(fold(request.speaker), {})[key] = state.clock


def _cooldown_key(request: Request, rule: Rule) -> str:
    """An art with a rule of its own neither holds up other arts nor is held up by them."""
    return f"{category_key(request.category)}|{rule.art_key}" if rule.art_key else category_key(request.category)


def chance(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    """Chance is the leader's, and AI Chance everyone else's."""
    is_leader = fold(request.speaker) == state.world.leader
    odds = rule.chance if is_leader else ai_chance(bank, state, rule)
    if roll(state.chance_dice, odds):
        return None
    return refuse(
        Reason.CHANCE,
        Why.LOST_CHANCE if is_leader else Why.LOST_AI_CHANCE,
        percent=as_text(100 * odds, 0),
        rule=rule.category,
    )


def ai_chance(bank: Bank, state: State, rule: Rule) -> int:
    """A party of seven says less for each head than a party of three."""
    if not rule.scale_with_party_size:
        return rule.ai_chance
    return min(ONE, rule.ai_chance * bank.settings.reference_party_size // max(1, len(state.world.party)))
