// Whether a row's Condition holds, and which of its tests fails.
#include "core.h"

namespace xeno {

// A word is neither more nor less than anything.
static bool compare(Condition::Op op, const Value& value, const List<Value>& wanted) {
    if (op == Condition::SET) return value.number || value.word;
    if (op == Condition::EQUAL || op == Condition::UNEQUAL) {
        return any(wanted, [&](const Value& other) {
                   return other.number == value.number && other.word == value.word;
               }) == (op == Condition::EQUAL);
    }
    if (value.word || wanted[0].word) return false;
    const Int number = value.number, limit = wanted[0].number;
    return op == Condition::LESS      ? number < limit
           : op == Condition::AT_MOST ? number <= limit
           : op == Condition::MORE    ? number > limit
                                      : number >= limit;
}

bool holds(const Condition& condition, const Lookup& facts) {
    if (condition.op == Condition::AND)
        return !any(condition.parts, [&](const Condition* part) { return !holds(*part, facts); });
    if (condition.op == Condition::OR)
        return any(condition.parts, [&](const Condition* part) { return holds(*part, facts); });
    if (condition.op == Condition::NOT) return !holds(*condition.parts[0], facts);
    const Value value = facts.value(condition.fact);
    if (!condition.other_fact) return compare(condition.op, value, condition.values);
    return compare(condition.op, value, List<Value>(1, facts.value(condition.other_fact), facts.state.pool));
}

void facts_in(const Condition& condition, List<Name>& out) {
    for (const Name& name : {condition.fact, condition.other_fact})
        if (name && !has(out, name)) out.push_back(name);
    for (const Condition* part : condition.parts) facts_in(*part, out);
}

static Name written(Names& names, const Condition& condition) {
    const View op = Condition::OPS[condition.op];
    List<Name> parts(names.pool);
    for (const Condition* part : condition.parts) {
        const Name text = written(names, *part);
        parts.push_back(part->op <= Condition::OR ? names.say({"(", text, ")"}) : text);
    }
    if (condition.op == Condition::NOT) return names.say({"not ", parts[0]});
    if (!parts.empty()) return names.join(parts, names.say({" ", op, " "}));
    for (const Value& value : condition.values)
        parts.push_back(value.type == XV_WORD && !value.word ? names("\"\"") : shown(names, value));
    if (parts.size() > 1)
        return names.say({condition.fact, op == "=" ? " in (" : " not in (", names.join(parts, ", "), ")"});
    if (condition.op == Condition::SET) return condition.fact;
    return names.say({condition.fact, " ", op, " ", condition.other_fact ? condition.other_fact : parts[0]});
}

// Such as `needs zone = swamp, and zone is forest`.
Name why_not(const Condition& condition, const Lookup& facts) {
    Names& names = facts.state.names;
    if (condition.op == Condition::AND) {
        for (const Condition* part : condition.parts)
            if (!holds(*part, facts)) return why_not(*part, facts);
    }
    List<Name> found(names.pool);
    facts_in(condition, found);
    for (Name& name : found) {
        const Name value = shown(names, facts.value(name));
        name = message(facts.state, "FACT_IS",
                       {{"fact", name}, {"value", value ? value : message(facts.state, "NOT_SET")}});
    }
    return message(facts.state, "CONDITION_FAILS",
                   {{"condition", written(names, condition)}, {"facts", names.join(found, ", ")}});
}

}  // namespace xeno
