// What goes with a line on screen: who looks at whom, and the dialogue box.
#include "core.h"

namespace xeno {

// A speaker and an addressee face each other, and those near may glance. The player's head is never turned.
List<Look> gaze(State& state, const Actor& speaker, const Request& request) {
    const World& world = state.world;
    const Settings& settings = state.settings();
    List<Look> looks(state.pool);
    if (!request.addressee || filed(world.voices, speaker.key) == &speaker) return looks;
    auto may_turn = [&](const Actor& who) { return who.key != world.leader && !who.down; };
    const Actor* other = actor(world, request.addressee);
    if (may_turn(speaker)) looks.push_back({speaker.name, request.addressee, settings.attention_linger});
    if (other && other != &speaker && may_turn(*other))
        looks.push_back({other->name, request.speaker, settings.attention_linger});
    for (const Actor* who : world.party) {
        if (who == &speaker || who == other || !may_turn(*who) ||
            apart(world, *who, speaker) > settings.listener_radius)
            continue;
        if (roll(state.glance_dice, settings.listener_glance_chance)) looks.push_back({who->name, request.speaker, 0});
    }
    return looks;
}

// How long the box lingers after a line that opens it.
optional<Int> dialogue_box(const Bank& bank, const Request& request) {
    for (const Name& category : bank.settings.show_in_dialogue_box)
        if (is_within(request.category, category_key(category))) return bank.settings.dialogue_box_linger;
    return {};
}

}  // namespace xeno
