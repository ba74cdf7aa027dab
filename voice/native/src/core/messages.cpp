// Puts a message into words. The wording is in messages.py, and the bank carries it here.
#include "core.h"

namespace xeno {

// Its words and its arguments' names, by turns: "{who} is down" is "", "who" and " is down".
XENO_SELDOM List<Name> split_wording(Names& names, View wording) {
    List<Name> pieces(names.pool);
    for (size_t at; (at = wording.find_first_of("{}")) != View::npos; wording.remove_prefix(at + 1))
        pieces.push_back(names(wording.substr(0, at)));
    pieces.push_back(names(wording));
    return pieces;
}

// One that the bank lacks is given by its name.
Name message(const State& state, View why, Arguments arguments) {
    const Name key = state.names(why);
    const List<Name>* pieces = get(state.bank->messages, key);
    if (!pieces) return key;
    List<View> parts(pieces->begin(), pieces->end(), state.pool);
    for (size_t at = 1; at < parts.size(); at += 2) {
        const auto found =
            std::find_if(arguments.begin(), arguments.end(), [&](const auto& own) { return own.first == parts[at]; });
        if (found != arguments.end()) parts[at] = found->second;
    }
    return state.names.say(parts);
}

}  // namespace xeno
