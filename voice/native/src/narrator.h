// The runtime as a game sees it. api.cpp gives it its C names.
#pragma once

#include "core/core.h"
#include "feed/parsing.h"
#include "feed/reader.h"
#include "present/screen.h"
#include "project/project.h"

namespace xeno {

class Narrator {
public:
    explicit Narrator(const xv_allocator& host) : pool(host) {}
    Fault open(View bank, const xv_options& options);
    Event& draft() { return moment_.emplace_back(pool); }  // the next event, to be filled in and then posted
    Fault post(Fault fault);                               // with any fault that was found in filling it in
    Fault update(double elapsed);
    void finish();
    const Record* next_record();
    Int clock_at(double at) const;

    Pool pool;
    Names names{pool};
    Project project{names};
    State state{names};
    Screen screen{pool};
    FeedClock feed_clock;
    Text feed{pool};

private:
    Fault check_and_place(const Event& event);
    Fault check_languages(const Event& event);
    void set_language(const Name& voice, const Name& text);
    void judge_moment();
    void run_timers(Int until);
    void publish(bool has_moved);
    void note_in_feed(const Event& event);
    Name voice_, text_;
    List<Event> moment_{pool};
    double moment_time_ = 0;
    Records records_{pool};
    size_t published_ = 0, taken_ = 0;
    bool keeps_feed_ = false;
    optional<double> last_noted_;
};

}  // namespace xeno
