// Numbers to text and back, exactly as Python does it, whatever the C library and its locale.
#pragma once

#include "pool.h"

namespace xeno {

// Takes a JSON number from the front of the text. Nothing, if there is none or no double holds it.
optional<double> take_number(View& text);
void put_number(Text& out, double number);  // the shortest that reads back the same
void put_whole(Text& out, Int number);
void put_hexadecimal(Text& out, std::uint64_t number, int digits);

}  // namespace xeno
