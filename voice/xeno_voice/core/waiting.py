"""Requests that wait for their turn, for as long as their rule's Wait."""

from xeno_voice.core import pacing
from xeno_voice.core.bank import Bank, rule_for
from xeno_voice.core.messages import Why
from xeno_voice.core.records import Reason, Refusal, refuse
from xeno_voice.core.state import State, Waiting

MAX_WAITING = 64
Turned = list[tuple[Waiting, Refusal]]


def join(state: State, entry: Waiting) -> Turned:
    """Gives those that are turned away. Only the latest talk waits."""
    turned = [
        (other, refuse(Reason.PRIORITY, Why.LATER_TALK)) for other in state.waiting if entry.is_talk and other.is_talk
    ]
    state.waiting = [other for other in state.waiting if not (entry.is_talk and other.is_talk)]
    if len(state.waiting) >= MAX_WAITING:
        return [(entry, refuse(Reason.BUSY, Why.TOO_MANY_WAITING, count=MAX_WAITING))]
    state.waiting.append(entry)
    state.waiting.sort(key=lambda waiting: -waiting.priority)
    return turned


def has_its_turn(bank: Bank, state: State, entry: Waiting) -> bool:
    """An answer that is due goes first, so that a conversation is not broken into."""
    rule = rule_for(bank, entry.request.category, entry.request.art)
    if not entry.is_talk and any(answer.made <= state.clock for answer in state.answers):
        return False
    return rule is None or not pacing.not_its_turn(bank, state, entry.request, rule)
