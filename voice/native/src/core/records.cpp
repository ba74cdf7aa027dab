#include "records.h"

namespace xeno {

const char* reason_name(xv_reason reason) {
    static constexpr const char* NAMES[] = {"",
                                            "unknown_speaker",
                                            "no_rule",
                                            "no_line",
                                            "condition",
                                            "spent",
                                            "line_cooldown",
                                            "too_far",
                                            "downed",
                                            "busy",
                                            "priority",
                                            "gap",
                                            "speaker_cooldown",
                                            "category_cooldown",
                                            "chance",
                                            "expired",
                                            "stale"};
    return NAMES[reason];
}

static void encode_spoke(const Record& record, Writer& json) {
    const Line& line = *record.line;
    json.key("line").string(line.name);
    json.key("take").string(record.take->name);
    json.key("duration").number(seconds(record.take->length));
    json.key("late").number(seconds(record.late));
    json.key("subtitle").string(line.subtitle);
    json.key("expression").string(line.expression);
    json.key("expression_weight").number(line.expression_weight);
    json.key("overlaps").flag(record.rule->overlaps);
    json.key("volume").number(line.volume + record.rule->volume);
    json.key("gaze").open('[');
    for (const Look& look : record.gaze) {
        json.open('{').key("who").string(look.who);
        json.key("at").string(look.at);
        json.key("linger").number(seconds(look.linger));
        json.close('}');
    }
    json.close(']');
    json.key("dialogue_box");
    record.dialogue_box ? json.number(seconds(*record.dialogue_box)) : json.raw("null");
    json.key("table").string(record.table);
    json.key("channel").string(record.rule->channel);
    json.key("voice").string(line.voice);
    json.key("text").string(line.text);
    if (record.passed_over.empty()) return;
    json.key("passed_over").open('[');
    for (const Name& why : record.passed_over) json.string(why);
    json.close(']');
}

static void encode_casting(const Record& record, Writer& json) {
    if (!record.trigger) return;
    json.key("trigger").whole(record.trigger);
    if (record.candidates.empty()) return;
    json.key("candidates").open('[');
    for (const Name& name : record.candidates) json.string(name);
    json.close(']');
    json.key("choice").string(record.choice);
}

void encode_record(const Record& record, Text& out) {
    constexpr View TYPES[] = {"spoke", "ended", "dropped", "saved"};
    Writer json(out);
    json.open('{').key("t").number(seconds(record.t));
    json.key("event").string(TYPES[record.type]);
    if (record.type == XV_SAVED) {
        json.key("state").raw(record.state);
        return json.close('}');
    }
    json.key("speaker").string(record.speaker);
    json.key("category").string(record.category);
    if (record.type == XV_ENDED) {
        json.key("line").string(record.line->name);
        json.key("cut").flag(record.cut);
        return json.close('}');
    }
    if (record.ref) json.key("ref").string(record.ref);
    if (record.again) json.key("again").flag(true);
    encode_casting(record, json);
    json.key("art").string_or_null(record.art);
    json.key("addressee").string_or_null(record.addressee);
    if (record.type == XV_SPOKE) {
        encode_spoke(record, json);
    } else {
        json.key("reason").string(reason_name(record.refusal.reason));
        json.key("detail").string(record.refusal.detail);
    }
    json.close('}');
}

}  // namespace xeno
