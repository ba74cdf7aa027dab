// Which of the rows that fit, and which of its takes, plays next.
#include "core.h"

namespace xeno {

namespace {

// A take that is still in the bag, `times` over.
struct Ticket {
    const Line* line;
    size_t take;
    Int times;
};
using Tickets = List<Ticket>;

// A row of Weight 0 comes here only when it is asked for by name.
Int share_of(const Line& line) { return line.weight ? line.weight : ONE; }

Int total_of(const Tickets& tickets, const Line* only = nullptr) {
    Int total = 0;
    for (const Ticket& ticket : tickets)
        if (!only || ticket.line == only) total += ticket.times;
    return total;
}

struct Bag {
    State& state;
    const Lines& lines;
    Memories& memories;

    const LineMemory& memory(const Line* line) const {
        const LineMemory* found = get(memories, line->key);
        return found ? *found : state.never_said;
    }

    Tickets left_in_bag() const {
        Tickets left(state.pool);
        for (const Line* line : lines) {
            const List<Int>& drawn = memory(line).drawn;
            for (size_t take = 0; take < line->takes.size(); ++take) {
                const Int unused = share_of(*line) - (take < drawn.size() ? drawn[take] : 0);
                if (unused > 0) left.push_back({line, take, (unused + ONE - 1) / ONE});
            }
        }
        return left;
    }

    // Each round gives every take its Weight again. A take of Weight 0.25 is back in the fourth.
    void refill() {
        Int rounds = NEVER;
        for (const Line* line : lines) {
            for (size_t take = 0; take < line->takes.size(); ++take)
                rounds = std::min(rounds, memory(line).drawn[take] / share_of(*line));
        }
        for (const Line* line : lines) {
            LineMemory& own = entry_for(memories, line->key);
            for (Int& drawn : own.drawn) drawn = std::max<Int>(0, drawn - rounds * share_of(*line));
            own.heard_in_round = false;
        }
    }

    // In each round, rows with more tests in their Condition have their turn first.
    void special_first(Tickets& left) const {
        auto tests = [&](const Ticket& ticket) {
            return ticket.line->story && !memory(ticket.line).heard_in_round ? ticket.line->story->tests : 0;
        };
        Int most = 0;
        for (const Ticket& ticket : left) most = std::max(most, tests(ticket));
        erase_where(left, [&](const Ticket& ticket) { return tests(ticket) != most; });
    }

    // A row with over half of what is left must go now, or it would follow itself later. Nor do words repeat.
    static void spread_out(Tickets& left, const Line* previous, Int total) {
        const Line* row = nullptr;
        Int count = 0;
        for (const Ticket& ticket : left) {  // a row's tickets lie together
            count = ticket.times + (ticket.line == row ? count : 0);
            row = ticket.line;
            if (2 * count > total) return erase_where(left, [&](const Ticket& other) { return other.line != row; });
        }
        if (previous) prefer(left, [&](const Ticket& ticket) { return ticket.line->wording != previous->wording; });
    }

    Ticket pick_from(const Tickets& among) {
        Int number = below(state.take_dice, total_of(among));
        size_t at = 0;
        while ((number -= among[at].times) >= 0) ++at;
        return among[at];
    }

    void note_drawn(const Ticket& ticket) {
        LineMemory& own = entry_for(memories, ticket.line->key);
        own.turn = ++state.memory.turns;
        own.last_take = static_cast<Int>(ticket.take);
        own.heard_in_round = true;
        while (own.drawn.size() <= ticket.take) own.drawn.push_back(0);
        own.drawn[ticket.take] += ONE;
        own.wording = ticket.line->wording;
        if (ticket.line->story && ticket.line->story->cooldown) own.began = state.clock;
    }
};

}  // namespace

// The rows share a shuffle bag: no take repeats until all have played, and none plays twice running.
std::pair<const Line*, const Take*> draw(State& state, const Name& table, const Lines& lines) {
    Bag bag{state, lines, entry_for(state.memory.lines, table)};
    const Line* previous = nullptr;
    for (const Line* line : lines)
        if (bag.memory(line).turn > (previous ? bag.memory(previous).turn : 0)) previous = line;
    Tickets left = bag.left_in_bag();
    if (left.empty()) {
        bag.refill();
        left = bag.left_in_bag();
    }
    const Int total = total_of(left);
    if (previous) {
        const Name& last_take =
            previous->takes[static_cast<size_t>(bag.memory(previous).last_take % length(previous->takes))]->name;
        prefer(left, [&](const Ticket& ticket) { return ticket.line->takes[ticket.take]->name != last_take; });
        prefer(left, [&](const Ticket& ticket) { return ticket.line != previous; });
    }
    bag.special_first(left);
    Bag::spread_out(left, previous, total);
    const Ticket ticket = bag.pick_from(left);
    bag.note_drawn(ticket);
    return {ticket.line, ticket.line->takes[ticket.take]};
}

}  // namespace xeno
