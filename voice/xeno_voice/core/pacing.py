"""The tests that a request must pass, one function a rule. Each gives the refusal, or None."""

from xeno_voice.core.bank import Bank, Rule, rule_for
from xeno_voice.core.dice import roll
from xeno_voice.core.names import category_key, fold, is_within, short_category
from xeno_voice.core.records import Reason, Refusal
from xeno_voice.core.selection import candidates
from xeno_voice.core.state import Actor, Playing, Request, State
from xeno_voice.core.units import LONG_AGO, ONE, as_text
from xeno_voice.core.world import in_battle


def cannot_speak(state: State, request: Request, rule: Rule, speaker: Actor) -> Refusal | None:
    if speaker.down and not request.said_while_down:
        return Reason.DOWNED, f"{request.speaker} is down"
    if rule.always_answers and in_battle(state):
        return Reason.BUSY, "nobody stops to talk in battle"
    return None


def not_its_turn(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    """What holds a request back only for now."""
    if rule.overlaps:
        return one_mouth(state, request)
    if rule.always_answers:
        return behind_urgent_line(bank, state, rule)
    return one_line_at_a_time(state, rule) or gap_after_line(state, rule)


def said_too_often(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    if not (request.skips_cooldowns or rule.always_answers) and (refusal := cooldown(state, request, rule)):
        return refusal
    if not rule.chance and not rule.ai_chance:
        return Reason.CHANCE, f"turned off: both chances are 0 in the rule for {rule.category}"
    return None if request.skips_chance or rule.always_answers else chance(bank, state, request, rule)


def own_line(state: State, speaker: str) -> Playing | None:
    key = fold(speaker)
    return next((playing for playing in state.playing if playing.speaker == key), None)


def main_line(state: State) -> Playing | None:
    """The one that is not an Overlaps line."""
    return next((playing for playing in state.playing if not playing.overlaps), None)


def one_mouth(state: State, request: Request) -> Refusal | None:
    if own := own_line(state, request.speaker):
        return Reason.BUSY, f"{request.speaker} is still saying {short_category(own.request.category)}"
    return None


def one_line_at_a_time(state: State, rule: Rule) -> Refusal | None:
    rival = main_line(state)
    return _outranked(rule, rival.request, rival.priority) if rival and rule.priority <= rival.priority else None


def gap_after_line(state: State, rule: Rule) -> Refusal | None:
    for gap in state.gaps:
        if state.clock < gap.until and rule.priority <= gap.priority:
            return Reason.GAP, f"{as_text(gap.until - state.clock, 2)} s left of the gap after {gap.after}"
    return None


def behind_urgent_line(bank: Bank, state: State, rule: Rule) -> Refusal | None:
    """A talk cuts banter. It gives way to a more urgent line, and to the answer to one, which would cut it short."""
    rival = main_line(state)
    if rival and rival.priority > rule.priority and not is_within(rival.request.category, "Field"):
        return _outranked(rule, rival.request, rival.priority)
    for answer in state.answers:
        theirs = rule_for(bank, answer.request.category)
        is_urgent = theirs and theirs.priority > rule.priority and not is_within(answer.request.category, "Field")
        if theirs and is_urgent and candidates(bank, state, answer.request):
            return _outranked(rule, answer.request, theirs.priority)
    return None


def _outranked(rule: Rule, rival: Request, priority: int) -> Refusal:
    theirs = f"{rival.speaker}'s {short_category(rival.category)} ({as_text(priority)})"
    return Reason.PRIORITY, f"priority {as_text(rule.priority)} does not beat {theirs}"


def cooldown(state: State, request: Request, rule: Rule) -> Refusal | None:
    """Speaker Cooldown stops one character repeating a category, and Category Cooldown stops anyone."""
    key, memory = category_key(request.category), state.memory
    own = memory.speaker_began.get(fold(request.speaker), {}).get(key, LONG_AGO)
    if (left := own + rule.speaker_cooldown - state.clock) > 0:
        return Reason.SPEAKER_COOLDOWN, f"{request.speaker} may say it again in {as_text(left, 1)} s"
    if (left := memory.category_began.get(key, LONG_AGO) + rule.category_cooldown - state.clock) > 0:
        return Reason.CATEGORY_COOLDOWN, f"anyone may say it again in {as_text(left, 1)} s"
    return None


def start_cooldowns(state: State, request: Request) -> None:
    key = category_key(request.category)
    state.memory.category_began[key] = state.clock
    state.memory.speaker_began.setdefault(fold(request.speaker), {})[key] = state.clock


def chance(bank: Bank, state: State, request: Request, rule: Rule) -> Refusal | None:
    """Chance is the leader's, and AI Chance everyone else's."""
    is_leader = fold(request.speaker) == state.world.leader
    odds, column = (rule.chance, "Chance") if is_leader else (ai_chance(bank, state, rule), "AI Chance")
    if roll(state.chance_dice, odds):
        return None
    return Reason.CHANCE, f"lost the roll at {as_text(100 * odds, 0)}% ({column} of {rule.category})"


def ai_chance(bank: Bank, state: State, rule: Rule) -> int:
    """A party of seven says less for each head than a party of three."""
    if not rule.scale_with_party_size:
        return rule.ai_chance
    return min(ONE, rule.ai_chance * bank.settings.reference_party_size // max(1, len(state.world.party)))
