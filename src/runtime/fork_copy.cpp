#include "runtime/fork_copy.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>
#endif

namespace ocellus::detail {

#ifdef __linux__

namespace {

struct Pages {
    std::size_t bytes;
    void* copy; ///< Only during a fork.
};

struct Registry {
    std::mutex mutex; ///< Held throughout a fork.
    std::map<void*, Pages> pages;
};

/// Never destroyed, since memory may be dropped at any time of the exit.
Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

void before_fork() {
    registry().mutex.lock();
    for (auto& [start, pages] : registry().pages) {
        pages.copy =
            mmap(nullptr, pages.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages.copy != MAP_FAILED) {
            std::memcpy(pages.copy, start, pages.bytes);
        }
    }
}

void in_parent() {
    for (const auto& [start, pages] : registry().pages) {
        if (pages.copy != MAP_FAILED) {
            munmap(pages.copy, pages.bytes);
        }
    }
    registry().mutex.unlock();
}

void in_child() {
    for (const auto& [start, pages] : registry().pages) {
        if (pages.copy != MAP_FAILED) {
            mremap(pages.copy, pages.bytes, pages.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, start);
        }
    }
    registry().pages.clear(); // they are ordinary pages now
    registry().mutex.unlock();
}

} // namespace

ForkCopy::ForkCopy(void* start, std::size_t bytes) : start_(start) {
    static std::once_flag hooked;
    std::call_once(hooked, [] { pthread_atfork(before_fork, in_parent, in_child); });
    const std::lock_guard lock(registry().mutex);
    registry().pages.emplace(start, Pages{bytes, MAP_FAILED});
}

ForkCopy::~ForkCopy() {
    const std::lock_guard lock(registry().mutex);
    registry().pages.erase(start_);
}

#else

ForkCopy::ForkCopy(void* start, std::size_t) : start_(start) {}
ForkCopy::~ForkCopy() = default;

#endif

} // namespace ocellus::detail
