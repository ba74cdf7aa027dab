// The loops that native.py times, since a call from Python costs more than an event does.
#include <cstring>

#include "../voice/native/include/xeno_voice.h"

// Frames of ten events and seven faces. Gives the number of faces that were speaking.
extern "C" int frames(xv_narrator* narrator, const xv_event* events, const char* const* names, const char* rig,
                      int count) {
    int playing = 0, speaking = 0;
    float weights[64];
    xv_record record;
    for (int frame = 0; frame < count; ++frame) {
        for (int at = 0; at < 10; ++at) xv_post(narrator, events++);
        xv_update(narrator, 1.0 / 60);
        while (xv_next_record(narrator, &record)) playing += (record.type == XV_SPOKE) - (record.type == XV_ENDED);
        speaking += playing;
        for (int at = 0; at < 7; ++at) xv_face(narrator, names[at], rig, xv_now(narrator), weights, 64);
    }
    return speaking;
}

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
