#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <mutex>
#include <set>
#include <string>

namespace ocellus::cli {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Standard error, shared by all threads: messages scroll up above the progress bar.
class Console {
public:
    void message(const std::string& text);
    void message_once(const std::string& text);

    /// Keeps a phrase on how files were read, for the summary.
    void add_reading(const std::string& phrase);
    /// The first few, with semicolons between them.
    std::string readings();

    /// The bar shows only on a terminal.
    void start_progress();
    void show_progress(std::size_t done, std::size_t total);
    void end_progress();

private:
    std::mutex mutex_;
    std::set<std::string> said_;
    std::set<std::string> readings_;
    bool has_more_readings_ = false;
    bool bar_is_on_ = false;
    std::string bar_;
    Clock::time_point started_;
    Clock::time_point drawn_;
};

Console& console();

/// What an exception says, in words for the user.
std::string cause_of(const std::exception& error);

} // namespace ocellus::cli
