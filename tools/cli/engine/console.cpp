#include "cli/engine/console.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <new>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <opencv2/core.hpp>

#include "cli/command.hpp"

#include "cli/tables.hpp"

namespace ocellus::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1B[K";

bool errors_go_to_terminal() {
#ifdef _WIN32
    return _isatty(2) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

std::string clock_text(double seconds) {
    constexpr long kSixty = 60;
    const long whole = std::lround(seconds);
    const auto two_digits = [](long value) {
        return (value < 10 ? ":0" : ":") + std::to_string(value);
    };
    const long minutes = whole / kSixty;
    return (minutes < kSixty ? std::to_string(minutes)
                             : std::to_string(minutes / kSixty) + two_digits(minutes % kSixty)) +
           two_digits(whole % kSixty);
}

std::string bar_text(std::size_t done, std::size_t total, double seconds) {
    constexpr std::size_t kWidth = 30;
    const std::size_t filled = kWidth * done / std::max<std::size_t>(total, 1);
    std::string text = '[' + std::string(filled, '#') + std::string(kWidth - filled, '-') + "] " +
                       std::to_string(done) + '/' + std::to_string(total);
    if (done == 0) {
        return text;
    }
    const double rate = static_cast<double>(done) / seconds;
    return text + "  " + number_text(rate, 1) + "/s  " +
           clock_text(static_cast<double>(total - done) / rate) + " left";
}

} // namespace

void Console::message(const std::string& text) {
    const std::lock_guard lock(mutex_);
    std::cerr << (bar_is_on_ ? kEraseLine : "") + ("ocellus: " + text + '\n') + bar_;
}

void Console::message_once(const std::string& text) {
    std::unique_lock lock(mutex_);
    const bool is_new = said_.insert(text).second;
    lock.unlock();
    if (is_new) {
        message(text);
    }
}

void Console::add_reading(const std::string& phrase) {
    constexpr std::size_t kMostReadings = 6;
    const std::lock_guard lock(mutex_);
    readings_.insert(phrase);
    if (readings_.size() > kMostReadings) {
        // Each picture may have a range of its own, and "values" comes last.
        readings_.erase(std::prev(readings_.end()));
        has_more_readings_ = true;
    }
}

std::string Console::readings() {
    const std::lock_guard lock(mutex_);
    std::string text;
    for (const std::string& phrase : readings_) {
        text += (text.empty() ? "" : "; ") + phrase;
    }
    return text + (has_more_readings_ ? "; and more" : "");
}

void Console::start_progress() {
    const std::lock_guard lock(mutex_);
    bar_is_on_ = errors_go_to_terminal();
    started_ = Clock::now();
}

void Console::show_progress(std::size_t done, std::size_t total) {
    constexpr double kSecondsBetweenDrawings = 0.1;
    const std::lock_guard lock(mutex_);
    if (!bar_is_on_ || (done < total && seconds_since(drawn_) < kSecondsBetweenDrawings)) {
        return;
    }
    if (done > 0) {
        drawn_ = Clock::now();
    }
    bar_ = bar_text(done, std::max(done, total), seconds_since(started_));
    std::cerr << kEraseLine + bar_;
}

void Console::end_progress() {
    const std::lock_guard lock(mutex_);
    if (bar_is_on_) {
        std::cerr << kEraseLine;
    }
    bar_is_on_ = false;
    bar_.clear();
}

Console& console() {
    static Console instance;
    return instance;
}

void note(const std::string& text) {
    console().message_once(text);
}

void note_reading(const std::string& phrase) {
    console().add_reading(phrase);
}

std::string cause_of(const std::exception& error) {
    const auto* from_opencv = dynamic_cast<const cv::Exception*>(&error);
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
        (from_opencv != nullptr && from_opencv->code == cv::Error::StsNoMem)) {
        return "not enough memory";
    }
    return from_opencv != nullptr ? from_opencv->func + ": " + from_opencv->err : error.what();
}

} // namespace ocellus::cli
