// Which fields each kind of event has, and the feed's limits on them.
#pragma once

#include "../core/events.h"

namespace xeno {

constexpr Int MAX_MEMBERS = 64, MAX_NAME = 256, MAX_LINE = 65'536, MAX_LOAD = 32'000'000;
constexpr double MAX_TIME = 1e10, MAX_NUMBER = 1e15;

namespace field {

enum Field : unsigned {
    ID = 1 << 0,
    LEADER = 1 << 1,
    KIND = 1 << 2,
    ART = 1 << 3,
    TARGET = 1 << 4,
    ROLL = 1 << 5,
    CATEGORY = 1 << 6,
    TO = 1 << 7,
    REF = 1 << 8,
    LINE = 1 << 9,
    VOICE = 1 << 10,
    TEXT = 1 << 11,
    T = 1 << 12,
    MAX_HP = 1 << 13,
    DAMAGE = 1 << 14,
    HP = 1 << 15,
    YAW = 1 << 16,
    LEVEL = 1 << 17,
    BARS = 1 << 18,
    POS = 1 << 19,
    FULL = 1 << 20,
    ACTIVE = 1 << 21,
    FORCE = 1 << 22,
    MEMBERS = 1 << 23,
    TARGETS = 1 << 24,
    FACTS = 1 << 25,
    SET = 1 << 26,
    STATE = 1 << 27,
};

// In the order of their bits.
inline constexpr View NAMES[] = {"id",     "leader", "kind",    "art",     "target", "roll", "category",
                                 "to",     "ref",    "line",    "voice",   "text",   "t",    "max_hp",
                                 "damage", "hp",     "yaw",     "level",   "bars",   "pos",  "full",
                                 "active", "force",  "members", "targets", "facts",  "set",  "state"};

// The first of them hold text.
struct Worded {
    Name Event::*own;
    const char* xv_event::*given;
};
inline constexpr Worded WORDED[] = {{&Event::id, &xv_event::id},
                                    {&Event::leader, &xv_event::leader},
                                    {&Event::kind, &xv_event::kind},
                                    {&Event::art, &xv_event::art},
                                    {&Event::target, &xv_event::target},
                                    {&Event::roll, &xv_event::roll},
                                    {&Event::category, &xv_event::category},
                                    {&Event::to, &xv_event::to},
                                    {&Event::ref, &xv_event::ref},
                                    {&Event::line, &xv_event::line},
                                    {&Event::voice, &xv_event::voice},
                                    {&Event::text, &xv_event::text}};

constexpr unsigned ALL_WORDED = (1u << std::size(WORDED)) - 1;

struct Kind {
    View tag;
    unsigned needs, may_have;
    constexpr unsigned fields() const { return needs | may_have | T; }
};

// In the order of xv_event_type.
inline constexpr Kind KINDS[] = {
    {"party", LEADER | MEMBERS, 0},
    {"enemy", ID, LEVEL | MAX_HP | POS | KIND | FACTS},
    {"npc", ID, KIND | POS | FACTS | MAX_HP},
    {"facts", SET, ID},
    {"language", 0, VOICE | TEXT},
    {"save", 0, 0},
    {"load", STATE, 0},
    {"move", ID | POS, 0},
    {"listener", POS | YAW, 0},
    {"draw", ID, 0},
    {"swing", ID, 0},
    {"jump", ID, 0},
    {"talent_ready", ID, 0},
    {"downed", ID, 0},
    {"leader", ID, 0},
    {"talk", ID, 0},
    {"engaged", ID, 0},
    {"disengaged", ID, 0},
    {"defeated", ID, 0},
    {"removed", ID, 0},
    {"art", ID | ART, KIND | TARGETS},
    {"hit", ID | TARGET | ROLL, DAMAGE | HP},
    {"health", ID | HP, 0},
    {"reaction", TARGET | KIND, 0},
    {"revive", ID | TARGET, 0},
    {"gauge", BARS, FULL},
    {"level_up", ID | LEVEL, 0},
    {"won", 0, 0},
    {"wiped", 0, 0},
    {"conversation", ACTIVE, 0},
    {"pause", ACTIVE, 0},
    {"stop", 0, ID},
    {"reset", 0, 0},
    {"speak", ID, CATEGORY | ART | TO | FORCE | REF | LINE | FACTS},
    {"ping", 0, 0},
    {"describe", 0, 0},
    {"own event", 0, ID | TARGET | ART | POS | FACTS},
};
static_assert(std::size(KINDS) == XV_OWN + 1, "one for each kind of event");
inline constexpr Kind MEMBER = {"party", ID, LEVEL | MAX_HP | POS | KIND};

}  // namespace field

}  // namespace xeno
