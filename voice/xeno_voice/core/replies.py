"""Who answers a line, and what calls an answer off."""

from xeno_voice.core.names import category_key, fold, is_within
from xeno_voice.core.state import Playing, Request, State
from xeno_voice.core.world import actor

_USUAL_ANSWERS = {
    "revive.given": "Revive.Received",
    "aid.given": "Aid.Received",
    "victory.clean": "Victory.Reply",
    "victory.close": "Victory.Reply",
}


def usual_answer(category: str, addressee: str | None) -> tuple[str, str] | None:
    answer = _USUAL_ANSWERS.get(category_key(category))
    return (addressee, answer) if addressee and answer else None


def answer_to(state: State, playing: Playing) -> Request | None:
    """The addressee answers in the row's Reply, which skips chance and cooldowns, or else in the usual way."""
    asked = playing.request
    name, category = asked.answer or (None, "")
    if playing.reply:
        name, category = asked.addressee or name, playing.reply
    who = actor(state.world, name) if name and playing.may_be_answered else None
    if who is None or who.down or who.key == playing.speaker:
        return None
    is_written, so_far = bool(playing.reply), (*asked.said_so_far, (playing.speaker, playing.line_key))
    return Request(
        who.name, category, None, asked.speaker, skips_chance=is_written, skips_cooldowns=is_written, said_so_far=so_far
    )


def call_off_answers_with(state: State, key: str) -> None:
    """Someone has been silenced, so they neither answer nor are answered."""
    state.answers = [a for a in state.answers if key not in (fold(a.request.speaker), fold(a.request.addressee or ""))]
    for playing in state.playing:
        asked = playing.request
        if key in (fold(asked.addressee or ""), fold(asked.answer[0] if asked.answer else "")):
            playing.may_be_answered = False


def call_off_field_answers(state: State, *, only_banter: bool) -> None:
    """A fight ends all talk that began in the field, and a conversation ends banter."""

    def stays(in_field: bool, category: str) -> bool:
        return not in_field or (only_banter and not is_within(category, "Field"))

    state.answers = [answer for answer in state.answers if stays(answer.in_field, answer.request.category)]
    for playing in state.playing:
        playing.may_be_answered &= stays(playing.in_field, playing.request.category)
