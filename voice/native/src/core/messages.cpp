// Puts a message into words. The wording is in messages.py, and the bank carries it here.
#include "core.h"

namespace xeno {

// One that the bank lacks is given by its name.
Name message(const State& state, View why, Arguments arguments) {
    const Name* wording = get(state.bank->messages, state.names(why));
    View rest = wording ? wording->view() : why;
    Text text(state.pool);
    text.reserve(2 * rest.size());
    while (true) {
        const size_t open = rest.find('{'), close = rest.find('}', open);
        if (close == View::npos) return state.names.say({text, rest});
        text += rest.substr(0, open);
        for (const auto& [name, value] : arguments)
            if (name == rest.substr(open + 1, close - open - 1)) text += value;
        rest.remove_prefix(close + 1);
    }
}

}  // namespace xeno
