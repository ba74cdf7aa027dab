// What the core decides.
#pragma once

#include "bank.h"

namespace xeno {

struct Refusal {
    xv_reason reason = XV_NO_REASON;
    Name detail = {};
    explicit operator bool() const { return reason != XV_NO_REASON; }
};

struct Look {
    Name who, at;
    Int linger;
};

// One type serves spoke, ended, dropped and saved. Times are microseconds, `t` on the feed's clock.
struct Record {
    Record(Pool& pool, xv_record_type kind, Int time)
        : type(kind), t(time), gaze(pool), passed_over(pool), candidates(pool) {}
    xv_record_type type;
    Int t, late = 0;
    Name speaker, category, art, addressee, ref, table, state;
    const Line* line = nullptr;
    const Take* take = nullptr;
    const Rule* rule = nullptr;
    const LipSync* lip_sync = nullptr;
    List<Look> gaze;
    optional<Int> dialogue_box;
    List<Name> passed_over;
    Int trigger = 0;
    List<Name> candidates;
    Name choice;
    Refusal refusal;
    bool cut = false, again = false;
    std::uint32_t id = 0;  // given by the narrator
};
using Records = List<Record>;

const char* reason_name(xv_reason reason);
void encode_record(const Record& record, Text& out);

}  // namespace xeno
