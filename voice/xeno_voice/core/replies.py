"""Who answers a line, and what calls an answer off."""

from dataclasses import replace

from xeno_voice.core.bank import Bank, rule_for
from xeno_voice.core.dice import pick
from xeno_voice.core.names import category_key, fold, is_within
from xeno_voice.core.records import Reason
from xeno_voice.core.scenes import absentee, answerers
from xeno_voice.core.selection import choose, has_line
from xeno_voice.core.state import Actor, Playing, Request, State
from xeno_voice.core.world import actor, speaker_of

_USUAL_ANSWERS = {
    "revive.given": "Revive.Received",
    "aid.given": "Aid.Received",
    "victory.clean": "Victory.Reply",
    "victory.close": "Victory.Reply",
}


def usual_answer(category: str, addressee: str | None) -> tuple[str, str] | None:
    answer = _USUAL_ANSWERS.get(category_key(category))
    return (addressee, answer) if addressee and answer else None


def answer_to(bank: Bank, state: State, playing: Playing, speaker: Actor, due: int) -> Request | None:
    """The row's Reply, which skips chance and cooldowns; or else the usual answer, if there is one."""
    asked, line = playing.request, playing.line
    name, category = asked.answer or (None, "")
    if not playing.may_be_answered or not (name or line.reply):
        return None
    answer = Request(
        "", line.reply or category, None, asked.speaker, about=asked.about, made=due, occasion=asked.occasion
    )
    answer.skips_chance = answer.skips_cooldowns = bool(line.reply)
    answer.facts = {name: value for name, value in asked.facts.items() if name.startswith("event.")}
    answer.said_so_far = (*asked.said_so_far, (speaker.table, line.key))
    if line.reply:
        among = answerers(bank, state, speaker, asked.spoken_to, line)
    else:
        among = [who] if (who := actor(state.world, name or "")) and not who.down and who is not speaker else []
    if len(among) > 1:
        able = [who for who in among if has_line(bank, state, replace(answer, speaker=who.name))]
        among = [pick(state.speaker_dice, able or among)]
    return replace(answer, speaker=among[0].name) if among else None


def ends_conversation(bank: Bank, state: State, playing: Playing, speaker: Actor, answer: Request | None) -> bool:
    """True of a line with no Reply, and of one to which everyone is there, but nobody has an answer, now or later."""
    asked, line = playing.request, playing.line
    if not line.reply:
        return True
    if not playing.may_be_answered or absentee(bank, state, speaker, asked.spoken_to, line):
        return False
    rule = rule_for(bank, line.reply)
    if not (answer and rule and not rule.is_off and (who := speaker_of(bank, state.world, answer))):
        return True
    choice = choose(bank, state, answer, who)
    return not choice.lines and all(reason is not Reason.LINE_COOLDOWN for _, reason in choice.held_back)


def call_off_answers_with(state: State, key: str) -> None:
    """Someone has been silenced, so they neither answer nor are answered."""
    state.answers = [a for a in state.answers if key not in (fold(a.speaker), fold(a.addressee or ""))]
    for playing in state.playing:
        asked = playing.request
        if playing.line.reply_from:
            answering = [playing.line.reply_from]
        else:
            answering = [asked.addressee or "", asked.answer[0] if asked.answer else ""]
        if key in (fold(name) for name in answering if name):
            playing.may_be_answered = False


def is_banter(request: Request) -> bool:
    return request.occasion.in_field and is_within(request.category, "Field")


def call_off_banter_answers(state: State) -> None:
    """A conversation has begun."""
    state.answers = [answer for answer in state.answers if not is_banter(answer)]
    for playing in state.playing:
        playing.may_be_answered &= not is_banter(playing.request)
