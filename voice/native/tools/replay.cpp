// xeno-replay: prints the records that `xeno-voice narrate FEED --mute --seed N --log -` does.
#include <charconv>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "../include/xeno_voice.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

static int give_up(std::string_view about, const char* cause) {
    std::fprintf(stderr, "%s: %s\n", std::string(about).c_str(), cause);
    return 2;
}

static bool read_file(const std::string& path, std::string& out) {
    std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
    if (!file) return false;
    char block[65536];
    while (const size_t size = std::fread(block, 1, sizeof block, file)) out.append(block, size);
    const bool is_read = !std::ferror(file);
    std::fclose(file);
    return is_read;
}

// A negative one wraps round, as in Python.
static bool read_seed(std::string_view text, uint64_t& seed) {
    const bool is_negative = text.substr(0, 1) == "-";
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data() + is_negative, end, seed);
    if (is_negative) seed = 0 - seed;
    return read.ec == std::errc() && read.ptr == end;
}

// Gives 1 if a line was refused.
static int replay(xv_narrator* narrator, std::string_view feed, const std::string& name) {
    auto print_records = [&] {
        while (const char* record = xv_next_record_json(narrator)) std::puts(record);
    };
    int status = 0;
    for (size_t number = 1; !feed.empty(); ++number) {
        const std::string_view line = feed.substr(0, feed.find_first_of("\r\n"));
        feed.remove_prefix(line.size());
        feed.remove_prefix(feed.substr(0, 2) == "\r\n" ? 2 : !feed.empty());
        if (const xv_status posted = xv_post_json(narrator, line.data(), line.size())) {
            std::string cause = xv_error(narrator);
            for (char& c : cause)
                if (static_cast<unsigned char>(c) < ' ') c = '?';
            std::fprintf(stderr, "%s, line %zu: %s; skipped\n", name.c_str(), number, cause.c_str());
            status |= posted != XV_UNKNOWN_EVENT;
        }
        print_records();
    }
    xv_finish(narrator);
    print_records();
    return status;
}

int main(int count, char** arguments) {
#ifdef _WIN32  // a line ends in \n alone, on every system
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    xv_options options{};
    std::vector<std::string> paths;
    for (int at = 1; at < count; ++at) {
        const std::string_view argument = arguments[at];
        const bool has_value = at + 1 < count;
        if (argument == "--voice" && has_value)
            options.voice = arguments[++at];
        else if (argument == "--text" && has_value)
            options.text = arguments[++at];
        else if (argument != "--seed" || !has_value)
            paths.emplace_back(argument);
        else if (!read_seed(arguments[++at], options.seed))
            return give_up("--seed", "should be a whole number");
    }
    if (paths.size() != 2) return give_up("usage", "xeno-replay BANK FEED [--seed N] [--voice LANG] [--text LANG]");
    std::string bank, feed;
    if (!read_file(paths[0], bank)) return give_up(paths[0], "cannot be read");
    if (!read_file(paths[1], feed)) return give_up(paths[1], "cannot be read");
    if (feed.rfind("\xFF\xFE", 0) == 0 || feed.rfind("\xFE\xFF", 0) == 0)
        return give_up(paths[1], "is UTF-16; save it as UTF-8");
    char error[512];
    xv_narrator* narrator = nullptr;
    if (xv_create(bank.data(), bank.size(), &options, &narrator, error, sizeof error)) return give_up(paths[0], error);
    const int status = replay(narrator, feed, paths[1]);
    xv_destroy(narrator);
    return status;
}
