// An event's fields, as facts.
#include "events.h"

namespace xeno {

// Those that hold a word, a number or true; and then the fields that the game has added, and its facts.
XENO_SELDOM GivenFacts fields_of(Names& names, const Event& event) {
    GivenFacts fields(names.pool);
    const std::pair<View, const Name*> words[] = {
        {"id", &event.id},    {"target", &event.target}, {"leader", &event.leader},     {"kind", &event.kind},
        {"art", &event.art},  {"roll", &event.roll},     {"category", &event.category}, {"to", &event.to},
        {"line", &event.line}};
    const std::pair<View, optional<double>> numbers[] = {{"level", event.level},   {"bars", event.bars},
                                                         {"max_hp", event.max_hp}, {"damage", event.damage},
                                                         {"hp", event.hp},         {"yaw", event.yaw}};
    const std::pair<View, bool> switches[] = {{"full", event.full}, {"active", event.active}, {"force", event.force}};
    for (const auto& [key, word] : words)
        if (*word) fields.emplace_back(names(key), Given{XV_WORD, 0, *word});
    for (const auto& [key, number] : numbers)
        if (number) fields.emplace_back(names(key), Given{XV_NUMBER, *number});
    for (const auto& [key, is_on] : switches)
        if (is_on) fields.emplace_back(names(key), Given{XV_SWITCH, 1});
    fields.insert(fields.end(), event.more.begin(), event.more.end());
    fields.insert(fields.end(), event.facts.begin(), event.facts.end());
    return fields;
}

}  // namespace xeno
