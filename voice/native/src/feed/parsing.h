// A feed's line or a C struct to a checked event, and back. A fault is given in words, and is empty if there is none.
#pragma once

#include "../core/events.h"

namespace xeno {

struct Fault {
    xv_status status = XV_OK;
    Name words = {};
    explicit operator bool() const { return status != XV_OK; }
};

Fault parse_event(Names& names, View line, bool own, Event& event);
Fault make_event(Names& names, const xv_event& given, Event& event);
Fault check_event(Names& names, const Event& event);
void encode_event(const Event& event, double t, Text& out);

}  // namespace xeno
