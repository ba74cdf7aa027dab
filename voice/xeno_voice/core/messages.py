"""The wording of every drop's `detail`, `passed_over` and `choice`, for both cores.

A rule gives a `Why` and its arguments. The bank file carries this table to the C++ library, so to reword a message,
change it here and export the bank again. To find the rule that gives one, in both cores, search for its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, unique


@unique
class Why(StrEnum):
    """`{name}` stands for an argument. The library knows no other use of braces."""

    # There is nothing to say
    NOT_IN_CAST = "{speaker} is not in the cast"
    NOT_IN_PARTY = "{speaker} is not in the active party"
    NO_RULE_COVERS_IT = "no row of the rules covers it, and there is no {root} row"
    NO_TABLE = "{speaker} has no table in lines/"
    NO_SUCH_ROW = "{table} has no row {row} with a take that plays"
    NO_ROW_FITS = "{speaker} has no row for it with a take that plays"

    # A trigger's speaker
    EVENT_NAMES_NOBODY = "the event has no {field}"
    NOBODY_IS_THERE = "there is no {speaker} who is standing and in earshot"
    IS_NEAREST = "{speaker} is the nearest, at {centimetres} cm"
    IS_QUIETEST = "{speaker} was heard least lately"
    WAS_DRAWN = "{speaker} was picked at random"
    HAS_THE_TURN = "it is the turn of {speaker}"

    # A row fits, but is held back
    ROW_HELD_BACK = "{row} {cause}"  # the cause is one of the next five
    CONDITION_FAILS = "needs {condition}, and {facts}"
    ANSWERER_IS_ABSENT = "needs {answerer} to answer"
    SAID_ONCE_EVER = "is said once, and has been"
    SAID_ONCE_A_FIGHT = "is said once a fight, and has been"
    ROW_COOLS_DOWN = "may be said again in {seconds} s"
    MORE_ROWS = "and {count} more"
    FACT_IS = "{fact} is {value}"
    NOT_SET = "not set"

    # The speaker cannot speak
    OUT_OF_EARSHOT = "{speaker} is {centimetres} cm away, past hearing_distance"
    SPEAKER_IS_DOWN = "{speaker} is down"
    NO_TALK_IN_BATTLE = "nobody stops to talk in battle"

    # It is not its turn
    STILL_SAYING = "{speaker} is still saying {category}"
    OUTRANKED = "priority {priority} does not beat {rival}'s {category} ({rival_priority})"
    IN_THE_GAP = "{seconds} s left of the gap after {category}"

    # It would be said too often
    SPEAKER_COOLS_DOWN = "{speaker} may say it again in {seconds} s"
    CATEGORY_COOLS_DOWN = "anyone may say it again in {seconds} s"
    TURNED_OFF = "turned off: both chances are 0 in the rule for {rule}"
    LOST_CHANCE = "lost the roll at {percent}% (Chance of {rule})"
    LOST_AI_CHANCE = "lost the roll at {percent}% (AI Chance of {rule})"

    # It waited in vain
    TOO_MANY_WAITING = "{count} requests are waiting already"
    LATER_TALK = "a later talk took its place"
    WAIT_RAN_OUT = "its Wait ran out before its turn came"
    SPEAKER_STOPPED = "its speaker was stopped while it waited"
    ALL_STOPPED = "all speech was stopped while it waited"
    CONVERSATION_BROKEN_OFF = "the conversation was broken off while it waited"

    # Its cause has gone
    TRIGGER_FAILS = "its trigger {cause}"
    FIGHT_IS_OVER = "the fight is over"
    FIGHT_HAS_BEGUN = "a fight has begun"
    CONVERSATION_HAS_BEGUN = "a conversation has begun"
    GAUGE_NOT_FULL = "the gauge is no longer full"
    ENEMY_IS_GONE = "the enemy is dead or gone"
    ENEMY_HEALED = "the enemy's health is back"
    NOT_LAST_ENEMY = "it is no longer the last enemy"
    MEMBER_HEALED = "{who} has their health back"
    STANDING_AGAIN = "{who} is standing again"
    DOWN_AGAIN = "{who} is down again"
    NOT_LEADING = "{who} no longer leads"
    CAUGHT_UP = "{who} has caught up"


@dataclass(slots=True)
class Message:
    """`str` gives it in words. An argument is a text, a whole number or another message."""

    why: Why
    arguments: Mapping[str, "str | int | Message"]

    def __str__(self) -> str:
        return self.why.format_map(self.arguments)


def message(why: Why, **arguments: str | int | Message) -> Message:
    return Message(why, arguments)
