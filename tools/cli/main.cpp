#include <exception>
#include <string>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/engine/arguments.hpp"
#include "cli/engine/console.hpp"

namespace {

using ocellus::cli::ExitStatus;

/// Each file needs the same large blocks. Handing them back to the system in between costs a page
/// fault for every 4 KB, and stalls all threads.
void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int kThreadHeapBytes = 64 << 20; // glibc's; with this much padding it keeps them
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TOP_PAD, kThreadHeapBytes);
    mallopt(M_TRIM_THRESHOLD, 4 * kThreadHeapBytes);
#endif
}

ExitStatus report(const std::exception& error, ExitStatus status) {
    ocellus::cli::console().message(ocellus::cli::cause_of(error));
    return status;
}

ExitStatus run(const std::vector<std::string>& arguments) {
    try {
        const auto call = ocellus::cli::parse_arguments(arguments);
        return call ? call->command->execute(call->options, call->common) : ExitStatus::Done;
    } catch (const ocellus::cli::UsageError& error) {
        return report(error, ExitStatus::BadUsage);
    } catch (const ocellus::NoDevice& error) {
        return report(error, ExitStatus::NoDevice);
    } catch (const std::exception& error) {
        return report(error, ExitStatus::InputsFailed);
    }
}

} // namespace

int main(int argc, char** argv) {
    keep_freed_memory();
    std::vector<std::string> arguments(argv + 1, argv + argc);
    // Hugin takes a program's path, and no command after it.
    if (const auto name = std::filesystem::path(argv[0]).stem();
        name == "ocellus-enblend" || name == "enblend") {
        arguments.insert(arguments.begin(), "enblend");
    }
    return static_cast<int>(run(arguments));
}
