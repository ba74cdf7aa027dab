#include "parsing.h"

#include "../core/core.h"
#include "schema.h"

namespace xeno {

namespace {

XENO_SELDOM Fault bad_event(Names& names, const field::Kind& kind, std::initializer_list<View> cause) {
    return {XV_BAD_EVENT, names.say({kind.tag, ": ", names.join(cause)})};
}

Fault missing_field(Names& names, const field::Kind& kind, View name) {
    return bad_event(names, kind, {"missing field `", name, "`"});
}

// Whether a name is this one of the format's, without regard to letter case and punctuation.
bool spells(View given, View name) {
    if (!given.empty() && given[0] >= 'a' && given[0] <= 'z' && given[0] != name[0]) return false;
    size_t at = 0;
    for (char c : given) {
        if (!(c & 0x80) && !is_digit(c) && (lower(c) < 'a' || lower(c) > 'z')) continue;
        if (at < name.size() && name[at] == '_') ++at;
        if (at == name.size() || name[at++] != lower(c)) return false;
    }
    return at == name.size();
}

// As in Python, a number or a switch may come as text.
optional<double> number_in(const Json& json) {
    if (json.type != Json::STRING) return json.type == Json::NUMBER ? optional<double>(json.number) : std::nullopt;
    View text = json.text;
    const optional<double> number = take_number(text);
    return text.empty() ? number : std::nullopt;
}

bool read_whole(const Json& json, optional<Int>& out) {
    const optional<double> number = number_in(json);
    if (number && std::fabs(*number) <= MAX_NUMBER && *number == std::floor(*number)) out = static_cast<Int>(*number);
    return out.has_value();
}

bool read_switch(const Json& json, bool& out) {
    auto is = [&](View word) {
        return std::equal(word.begin(), word.end(), json.text.begin(), json.text.end(),
                          [](char a, char b) { return a == lower(b); });
    };
    out = is("true") || is("1");
    return out || is("false") || is("0");
}

bool read_position(const Json& json, optional<Position>& out) {
    constexpr View AXES[] = {"x", "y", "z"};
    optional<double> axes[3];
    size_t at = 0;
    if (json.type == Json::OBJECT) axes[2] = 0.0;
    for (const Json& part : json) {
        for (size_t axis = 0; axis < 3; ++axis)
            if (json.type == Json::OBJECT ? spells(part.key, AXES[axis]) : at == axis) axes[axis] = number_in(part);
        ++at;
    }
    if (axes[0] && axes[1] && axes[2] && (json.type == Json::OBJECT || at == 3))
        out = Position{*axes[0], *axes[1], *axes[2]};
    return out.has_value();
}

bool is_name(View text, Int least = 1) {
    const Int characters = count_characters(text);
    return characters >= least && characters <= MAX_NAME;
}

bool is_in_range(optional<double> number, double most = MAX_NUMBER) { return !number || std::fabs(*number) <= most; }

// XV_OWN if it is none of ours.
xv_event_type type_named(View name) {
    size_t type = 0;
    while (type < XV_OWN && !spells(name, field::KINDS[type].tag)) ++type;
    return static_cast<xv_event_type>(type);
}

// The bit of the field that has this name, or 0 if this kind of event has none.
unsigned field_named(const field::Kind& kind, View name, size_t& bit) {
    for (bit = 0; kind.fields() >> bit; ++bit)
        if (kind.fields() >> bit & 1 && spells(name, field::NAMES[bit])) return 1u << bit;
    return 0;
}

struct EventReader {
    Names& names;

    bool read_name(const Json& json, Name& out) {
        out = names(json.text);
        return json.type == Json::STRING || (json.type == Json::NUMBER && json.text.find_first_of(".eE") == View::npos);
    }

    bool read_word(const Json& json, Name& out) {
        Text word(strip(json.text), names.pool);
        for (char& c : word) c = lower(c);
        if (json.type != Json::STRING) return read_name(json, out);
        out = names(word);
        return bool(out);
    }

    XENO_SELDOM bool read_members(const Json& json, List<Description>& members) {
        members.clear();
        for (const Json& entry : json) {
            Event member(names.pool);
            if (entry.type == Json::OBJECT ? bool(read_fields(entry, field::MEMBER, member))
                                           : !read_name(entry, member.id))
                return false;
            members.push_back(member);
        }
        return json.type == Json::ARRAY;
    }

    bool read_targets(const Json& json, List<Name>& targets) {
        targets.clear();
        if (json.type != Json::ARRAY) return read_name(json, targets.emplace_back());
        return !any(json, [&](const Json& target) { return !read_name(target, targets.emplace_back()); });
    }

    bool read_facts(const Json& json, GivenFacts& facts) {
        facts.clear();
        for (const Json& fact : json) {
            const optional<Given> given = given_in(names, fact);
            if (!given) return false;
            facts.emplace_back(names(fact.key), *given);
        }
        return json.type == Json::OBJECT;
    }

    bool read_field(size_t bit, const Json& json, Event& event) {
        switch (1u << bit) {
            case field::KIND:
                return read_word(json, event.kind);
            case field::ROLL:
                return read_word(json, event.roll);
            case field::T:
                return bool(event.t = number_in(json));
            case field::MAX_HP:
                return bool(event.max_hp = number_in(json));
            case field::DAMAGE:
                return bool(event.damage = number_in(json));
            case field::HP:
                return bool(event.hp = number_in(json));
            case field::YAW:
                return bool(event.yaw = number_in(json));
            case field::LEVEL:
                return read_whole(json, event.level);
            case field::BARS:
                return read_whole(json, event.bars);
            case field::POS:
                return read_position(json, event.pos);
            case field::FULL:
                return read_switch(json, event.full);
            case field::ACTIVE:
                return read_switch(json, event.active);
            case field::FORCE:
                return read_switch(json, event.force);
            case field::MEMBERS:
                return read_members(json, event.members);
            case field::TARGETS:
                return read_targets(json, event.targets);
            case field::FACTS:
            case field::SET:
                return read_facts(json, event.facts);
            case field::STATE:
                event.state = names(json.text);
                return json.type == Json::OBJECT;
            case field::CATEGORY:
                if (json.type != Json::STRING) return false;
                [[fallthrough]];
            default:
                return read_name(json, event.*field::WORDED[bit].own);
        }
    }

    // Nulls and empty texts are passed over. Any other field that could be a fact is one.
    Fault read_fields(const Json& object, const field::Kind& kind, Event& event) {
        unsigned missing = kind.needs;
        for (const Json& json : object) {
            size_t bit = 0;
            if (!field_named(kind, json.key, bit)) {
                if (!spells(json.key, "event")) read_own_fact(json, event.more);
            } else if (json.type != Json::NONE && !json.text.empty()) {
                if (!read_field(bit, json, event))
                    return bad_event(names, kind, {"`", field::NAMES[bit], "` is not of the right type"});
                missing &= ~(1u << bit);
            }
        }
        for (size_t bit = 0; missing; ++bit)
            if (missing >> bit & 1) return missing_field(names, kind, field::NAMES[bit]);
        return {};
    }

    void read_own_fact(const Json& json, GivenFacts& facts) {
        const optional<Given> given = given_in(names, json);
        if (given && given->type != XV_UNSET && is_name(json.key) && is_name(given->word, 0) &&
            is_in_range(given->number))
            facts.emplace_back(names(json.key), *given);
    }

    // Any field that could be a fact is one, and the rest are passed over. A `pos` that is a number is a fact too.
    Fault read_own(const Json& object, Event& event) {
        const field::Kind& kind = field::KINDS[XV_OWN];
        for (const Json& json : object) {
            size_t bit = 0;
            const unsigned known = field_named(kind, json.key, bit);
            if (known & (field::TARGET | field::ART) && json.type >= Json::ARRAY) continue;
            if (known == field::FACTS && json.type == Json::OBJECT) {
                for (const Json& fact : json) read_own_fact(fact, event.facts);
            } else if (!known || known == field::FACTS || (known == field::POS && json.type < Json::ARRAY)) {
                if (!spells(json.key, "event")) read_own_fact(json, event.facts);
            } else if (json.type != Json::NONE && !json.text.empty() && !read_field(bit, json, event)) {
                return bad_event(names, kind, {"`", field::NAMES[bit], "` is not of the right type"});
            }
        }
        return {};
    }
};

bool has_sound_numbers(const Description& entry) {
    return is_in_range(entry.max_hp) && !(entry.pos && any(*entry.pos, [](double axis) { return !is_in_range(axis); }));
}

bool is_one_of(View word, std::initializer_list<View> words) { return has(words, word); }

XENO_SELDOM void write_description(Writer& json, const Description& entry) {
    if (entry.id) json.key("id").string(entry.id);
    if (entry.level) json.key("level").whole(*entry.level);
    if (entry.max_hp) json.key("max_hp").number(*entry.max_hp);
    if (!entry.pos) return;
    json.key("pos").open('[');
    for (double axis : *entry.pos) json.number(axis);
    json.close(']');
}

XENO_SELDOM void write_facts(Writer& json, const GivenFacts& facts) {
    for (const auto& [name, value] : facts) {
        json.key(name);
        if (value.type == XV_UNSET) json.raw("null");
        if (value.type == XV_SWITCH) json.flag(value.number != 0);
        if (value.type == XV_NUMBER) json.number(value.number);
        if (value.type == XV_WORD) json.string(value.word);
    }
}

bool opens_as_load(View line) {
    const View opening = line.substr(0, 200);
    auto holds = [&](View word) {
        auto is_same = [](char given, char wanted) { return lower(given) == wanted; };
        return std::search(opening.begin(), opening.end(), word.begin(), word.end(), is_same) != opening.end();
    };
    return holds("\"load\"") || holds("\"state\"");
}

}  // namespace

// With `own`, a name that is none of ours is the game's own event.
Fault parse_event(Names& names, View line, bool own, Event& event) {
    const Int limit = length(line) > MAX_LINE && opens_as_load(line) ? MAX_LOAD : MAX_LINE;
    if (length(line) > limit && (length(line) > 4 * limit || count_characters(line) > limit)) {
        return {XV_BAD_EVENT, names.say({"longer than the limit of ", whole_text(names, limit), " characters"})};
    }
    if (line.find("\xEF\xBF\xBD") != View::npos) return {XV_BAD_EVENT, names("not UTF-8")};
    Document document(names.pool);
    const Json* root = document.read(line);
    if (!root || root->type != Json::OBJECT) return {XV_BAD_EVENT, names("not one whole JSON object in UTF-8")};
    const Json* name = nullptr;
    for (const Json& json : *root)
        if (!name && spells(json.key, "event")) name = &json;
    if (!name || name->type != Json::STRING) return {XV_BAD_EVENT, names("has no \"event\" name")};
    event.type = type_named(name->text);
    if (event.type != XV_OWN) return EventReader{names}.read_fields(*root, field::KINDS[event.type], event);
    if (own && is_name(name->text)) event.name = names(name->text);
    if (event_key(event.name)) return EventReader{names}.read_own(*root, event);
    return {XV_UNKNOWN_EVENT, names.say({"unknown event '", is_name(name->text) ? name->text : "", "'"})};
}

Fault make_event(Names& names, const xv_event& given, Event& event) {
    if (given.type < 0 || given.type > XV_OWN)
        return {XV_UNKNOWN_EVENT, names.say({"unknown event ", whole_text(names, given.type)})};
    event.type = static_cast<xv_event_type>(given.type);
    const field::Kind& kind = field::KINDS[event.type];
    auto text = [&](const char* own) { return own ? names(own) : Name(); };
    auto takes = [&](unsigned own) { return (kind.fields() & own) != 0; };
    auto gives = [&](unsigned own, int bit) { return (kind.needs & own) || (takes(own) && (given.has & bit)); };
    for (size_t bit = 0; (kind.fields() & field::ALL_WORDED) >> bit; ++bit) {
        if (!takes(1u << bit)) continue;
        const Name& name = event.*field::WORDED[bit].own = text(given.*field::WORDED[bit].given);
        if (!name && kind.needs >> bit & 1) return missing_field(names, kind, field::NAMES[bit]);
    }
    if (gives(field::T, XV_HAS_T)) event.t = given.t;
    if (gives(field::LEVEL, XV_HAS_LEVEL)) event.level = given.level;
    if (gives(field::MAX_HP, XV_HAS_MAX_HP)) event.max_hp = given.max_hp;
    if (gives(field::POS, XV_HAS_POS)) event.pos = Position{given.pos[0], given.pos[1], given.pos[2]};
    if (gives(field::DAMAGE, XV_HAS_DAMAGE)) event.damage = given.damage;
    if (gives(field::HP, XV_HAS_HP)) event.hp = given.hp;
    if (takes(field::YAW)) event.yaw = given.yaw;
    if (takes(field::BARS)) event.bars = given.bars;
    if (event.type == XV_OWN) event.name = text(given.name);
    if (takes(field::STATE)) event.state = text(given.state);
    event.full = takes(field::FULL) && given.full;
    event.active = takes(field::ACTIVE) && given.active;
    event.force = takes(field::FORCE) && given.force;
    for (int at = 0; takes(field::MEMBERS) && given.members && at < given.member_count; ++at) {
        const xv_member& member = given.members[at];
        Description& entry = event.members.emplace_back();
        entry.id = text(member.id);
        entry.kind = text(member.kind);
        if (member.has & XV_HAS_LEVEL) entry.level = member.level;
        if (member.has & XV_HAS_MAX_HP) entry.max_hp = member.max_hp;
        if (member.has & XV_HAS_POS) entry.pos = Position{member.pos[0], member.pos[1], member.pos[2]};
    }
    for (int at = 0; takes(field::TARGETS) && given.targets && at < given.target_count; ++at)
        event.targets.push_back(text(given.targets[at]));
    const bool has_facts = takes(field::FACTS | field::SET);
    for (int at = 0; given.facts && at < given.fact_count; ++at) {
        const xv_fact& fact = given.facts[at];
        const Name name = text(fact.name);
        size_t bit = 0;
        if (fact.type < XV_UNSET || fact.type > XV_WORD) return bad_event(names, kind, {"a fact's type is unknown"});
        if (fact.type == XV_UNSET && (event.type == XV_OWN || !has_facts)) continue;
        if (!has_facts && (field_named(kind, name, bit) || spells(name, "event")))
            return bad_event(names, kind, {"a fact has the name of one of its fields"});
        const Given value{static_cast<xv_value_type>(fact.type), fact.number,
                          text(fact.type == XV_WORD ? fact.word : nullptr)};
        (has_facts ? event.facts : event.more).emplace_back(name, value);
    }
    return {};
}

Fault check_event(Names& names, const Event& event) {
    const field::Kind& kind = field::KINDS[event.type];
    auto refuse = [&](View cause) { return bad_event(names, kind, {cause}); };
    bool are_names = true;
    for (size_t bit = 0; (kind.fields() & field::ALL_WORDED) >> bit; ++bit) {
        if (const Name& word = event.*field::WORDED[bit].own) are_names &= is_name(word);
    }
    bool are_numbers = has_sound_numbers(event) && is_in_range(event.t, MAX_TIME) && is_in_range(event.damage) &&
                       is_in_range(event.hp) && is_in_range(event.yaw) && event.bars.value_or(0) >= 0;
    for (const Name& target : event.targets) are_names &= is_name(target);
    for (const Description& member : event.members) {
        are_names &= is_name(member.id) && is_name(member.kind, 0);
        are_numbers &= has_sound_numbers(member);
    }
    for (const GivenFacts* facts : {&event.facts, &event.more}) {
        for (const auto& [name, value] : *facts) {
            are_names &= is_name(name) && is_name(value.word, 0);
            are_numbers &= value.type != XV_NUMBER || is_in_range(value.number);
        }
    }
    if (!are_names) return refuse("a name should be UTF-8, of 1 to 256 characters");
    if (!are_numbers) return refuse("a number is out of range");
    switch (event.type) {
        case XV_HIT:
            return is_one_of(event.roll, {"hit", "critical", "blocked", "miss"})
                       ? Fault()
                       : refuse("`roll` should be hit, critical, blocked or miss");
        case XV_ART:
            return is_one_of(event.kind, {"", "attack", "heal", "buff"})
                       ? Fault()
                       : refuse("`kind` should be attack, heal or buff");
        case XV_REACTION:
            return is_one_of(event.kind, {"break", "topple", "daze"})
                       ? Fault()
                       : refuse("`kind` should be break, topple or daze");
        case XV_OWN:
            if (!is_name(event.name) || !event_key(event.name))
                return refuse("it needs a `name`, with a letter or a digit");
            return type_named(event_key(event.name)) == XV_OWN ? Fault() : refuse("its `name` is that of another type");
        case XV_SPEAK:
            return event.category || event.line ? Fault() : refuse("missing field `category`, or `line`");
        case XV_LOAD: {
            const Name fault = fault_in_state(names, event.state);
            return fault ? refuse(fault) : Fault();
        }
        case XV_PARTY:
            if (length(event.members) > MAX_MEMBERS) return refuse("more than 64 members");
            if (any(event.members,
                    [&](const Description& member) { return squash(member.id) == squash(event.leader); }))
                return {};
            return bad_event(names, kind, {"the leader '", event.leader, "' is not among the members"});
        default:
            return {};
    }
}

// One line of a feed, with its line end.
XENO_SELDOM void encode_event(const Event& event, double t, Text& out) {
    const field::Kind& kind = field::KINDS[event.type];
    Writer json(out);
    json.open('{').key("t").number(t);
    json.key("event").string(event.type == XV_OWN ? event.name.view() : kind.tag);
    write_description(json, event);
    for (size_t bit = 1; bit < std::size(field::WORDED); ++bit) {
        if (const Name& word = event.*field::WORDED[bit].own) json.key(field::NAMES[bit]).string(word);
    }
    if (event.damage) json.key("damage").number(*event.damage);
    if (event.hp) json.key("hp").number(*event.hp);
    if (event.yaw) json.key("yaw").number(*event.yaw);
    if (event.bars) json.key("bars").whole(*event.bars);
    if (event.full) json.key("full").flag(true);
    if (event.force) json.key("force").flag(true);
    if (kind.needs & field::ACTIVE) json.key("active").flag(event.active);
    if (!event.members.empty()) {
        json.key("members").open('[');
        for (const Description& member : event.members) {
            write_description(json.open('{'), member);
            if (member.kind) json.key("kind").string(member.kind);
            json.close('}');
        }
        json.close(']');
    }
    if (!event.targets.empty()) {
        json.key("targets").open('[');
        for (const Name& target : event.targets) json.string(target);
        json.close(']');
    }
    if (!event.facts.empty() || event.type == XV_FACTS) {
        json.key(event.type == XV_FACTS ? "set" : "facts").open('{');
        write_facts(json, event.facts);
        json.close('}');
    }
    write_facts(json, event.more);
    if (event.state) {
        json.key("state").raw("");
        for (char c : event.state.view()) out += c == '\n' || c == '\r' ? ' ' : c;
    }
    out += "}\n";
}

}  // namespace xeno
