// The loop that native.py times, since a call from Python costs more than an event does.
#include <cstring>

#include "../voice/native/include/xeno_voice.h"

// Posts the events, or if there are none the lines. Gives the number of records.
extern "C" int play(xv_narrator* narrator, const xv_event* events, const char* const* lines, int count) {
    int records = 0;
    xv_record record;
    for (int at = 0; at <= count; ++at) {
        if (at == count)
            xv_finish(narrator);
        else if (events)
            xv_post(narrator, events + at);
        else
            xv_post_json(narrator, lines[at], std::strlen(lines[at]));
        if (at % 10 == 0 || at == count)
            while (xv_next_record(narrator, &record)) ++records;
    }
    return records;
}
