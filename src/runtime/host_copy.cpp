#include "runtime/host_copy.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <system_error>

namespace ocellus::detail {
namespace {

constexpr std::size_t kPartBytes = std::size_t{64} << 10;
/// A smaller copy is over before a helper wakes.
constexpr std::size_t kLeastSharedBytes = std::size_t{256} << 10;
/// A helper stays awake this long for the next piece of a transfer.
constexpr std::chrono::microseconds kPatience{200};

} // namespace

void HostCopy::run(std::size_t first, std::size_t end) const {
    const bool is_packed = from_stride == row_bytes && to_stride == row_bytes;
    while (first < end) {
        const std::size_t row = first / row_bytes;
        const std::size_t column = first % row_bytes;
        const std::size_t count =
            is_packed ? end - first : std::min(end - first, row_bytes - column);
        std::memcpy(static_cast<char*>(to) + row * to_stride + column,
                    static_cast<const char*>(from) + row * from_stride + column, count);
        first += count;
    }
}

std::size_t ParallelCopier::useful_helpers() {
    constexpr unsigned kMostHelpers = 5;
    return std::min(std::thread::hardware_concurrency() / 2, kMostHelpers);
}

ParallelCopier::~ParallelCopier() {
    {
        const std::lock_guard lock(mutex_);
        dismissed_ = true;
    }
    wake_.notify_all();
    for (std::thread& helper : helpers_) {
        helper.join();
    }
}

void ParallelCopier::run(const HostCopy& copy) {
    if (copy.bytes() < kLeastSharedBytes) {
        copy.run();
        return;
    }
    hire();
    copy_ = copy;
    const auto parts = static_cast<std::ptrdiff_t>((copy.bytes() - 1) / kPartBytes + 1);
    unfinished_ = parts;
    {
        const std::lock_guard lock(mutex_);
        unclaimed_ = parts;
    }
    wake_.notify_one(); // waking is slow, so that helper wakes the rest
    take_parts();
    while (unfinished_ != 0) {
        std::this_thread::yield();
    }
}

void ParallelCopier::hire() {
    try {
        while (helpers_.size() < wanted_helpers_) {
            helpers_.emplace_back(&ParallelCopier::help, this);
        }
    } catch (const std::system_error&) {
        wanted_helpers_ = helpers_.size(); // the system allows no more threads
    }
}

void ParallelCopier::help() {
    while (await_work()) {
        take_parts();
    }
}

/// False once the copier is being destroyed.
bool ParallelCopier::await_work() {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (std::chrono::steady_clock::now() < deadline) {
        if (unclaimed_ > 0) {
            return true;
        }
        std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return dismissed_ || unclaimed_ > 0; });
    const bool stays = !dismissed_;
    lock.unlock();
    wake_.notify_all();
    return stays;
}

void ParallelCopier::take_parts() {
    for (std::ptrdiff_t left = unclaimed_--; left > 0; left = unclaimed_--) {
        const std::size_t first = static_cast<std::size_t>(left - 1) * kPartBytes;
        copy_.run(first, std::min(first + kPartBytes, copy_.bytes()));
        --unfinished_;
    }
}

} // namespace ocellus::detail
