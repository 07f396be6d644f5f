#include "cli/engine/interruption.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace ocellus::cli {
namespace {

std::atomic<int> received{0}; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

extern "C" void remember_signal(int signal) {
    received = signal;
    static_cast<void>(std::signal(signal, SIG_DFL));
    // A file in work may be compiling kernels for many seconds. A handler may not use streams.
    constexpr std::string_view kNotice =
        "\nocellus: finishing the files in work; interrupt again to stop at once\n";
    constexpr int kStandardError = 2;
    [[maybe_unused]] const auto written = write(kStandardError, kNotice.data(), kNotice.size());
}

} // namespace

void watch_for_interruption() {
    for (const int signal : {SIGINT, SIGTERM}) {
        static_cast<void>(std::signal(signal, remember_signal));
    }
#ifdef SIGXFSZ
    // A limit on file size then fails one write, as a full disk does.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    // POCL's LLVM replaces that with a one-shot handler, so a second write that fails at the same
    // moment would end the process. It leaves the mask alone, which later threads inherit.
    sigset_t blocked{};
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
#endif
}

bool interrupted() {
    return received != 0;
}

void end_if_interrupted() {
    if (!interrupted()) {
        return;
    }
    static_cast<void>(std::signal(received, SIG_DFL));
    static_cast<void>(std::raise(received));
    std::_Exit(EXIT_FAILURE);
}

} // namespace ocellus::cli
