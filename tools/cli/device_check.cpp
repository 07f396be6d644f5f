#include "cli/device_check.hpp"

#include "cli/engine/console.hpp"
#include "cli/tables.hpp"

#include <ocellus/diagnostics.hpp>
#include <ocellus/io/file.hpp>

#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace ocellus::cli {
namespace {

const std::string kIndent(5, ' ');

std::string indented(const std::string& text) {
    std::istringstream lines(text);
    std::string result;
    for (std::string line; std::getline(lines, line);) {
        result += kIndent + line + '\n';
    }
    return result;
}

/// The variables that change how kernels run. None of them holds a path.
std::string settings() {
    std::string text;
    for (const char* name : {"OCELLUS_DEVICE", "OCELLUS_TUNING", "OCELLUS_SUB_GROUP_SIZE"}) {
        if (const char* value = std::getenv(name)) {
            text += std::string(name) + '=' + value + '\n';
        }
    }
    return text;
}

} // namespace

DeviceCheck::DeviceCheck(Families families, std::filesystem::path report_file)
    : families_(std::move(families)), report_file_(std::move(report_file)) {
    say(std::string("ocellus ") + version() + "; a first check compiles all families\n");
    note("built for " OCELLUS_BUILT_FOR "\n" + settings());
}

void DeviceCheck::say(const std::string& text) {
    std::cout << text << std::flush;
    note(text);
}

void DeviceCheck::note(const std::string& text) {
    report_ += text;
    try {
        if (!report_file_.empty()) {
            io::write_file(report_file_, report_);
        }
    } catch (const FileError& error) {
        console().message(std::string(error.what()) + "; --report can name another file");
        report_file_.clear();
    }
}

void DeviceCheck::run_on(const Device& device) {
    try {
        Queue queue(Context(std::to_string(device.index)));
        note(indented(diagnostics(queue.context())));
        for (const self_test::Family& family : families_) {
            run(family, queue);
        }
    } catch (const Error& error) {
        say(kIndent);
        fail(error.what());
    }
}

void DeviceCheck::run(const self_test::Family& family, Queue& queue) {
    constexpr int kNameWidth = 13;
    std::ostringstream name;
    name << kIndent << std::left << std::setw(kNameWidth) << family.name;
    say(name.str());
    try {
        const Clock::time_point start = Clock::now();
        const std::uint32_t digest = family.run(queue, {});
        const double first_seconds = seconds_since(start);
        const Clock::time_point again = Clock::now();
        const bool repeats = family.run(queue, {}) == digest;
        const double later_seconds = seconds_since(again);

        std::ostringstream ending;
        ending << ", digest " << std::hex << digest;
        if (!repeats) {
            fail("differs from run to run" + ending.str());
        } else if (digests_.emplace(family.name, digest).first->second != digest) {
            fail("differs from the first device" + ending.str());
        } else {
            say("ok" + ending.str() + '\n');
        }
        note(kIndent + std::string(kNameWidth, ' ') + number_text(first_seconds, 2) + " s, then " +
             number_text(later_seconds * 1000, 1) + " ms\n");
    } catch (const Error& error) {
        fail(error.what());
    }
}

void DeviceCheck::fail(const std::string& cause) {
    say("FAILED: " + cause + '\n');
    passed_ = false;
}

bool DeviceCheck::finish() {
    note(passed_ ? "passed\n" : "failed\n");
    if (!report_file_.empty()) {
        std::cout << "wrote " << report_file_.u8string() << ", to send with a bug report\n";
    }
    return passed_;
}

} // namespace ocellus::cli
