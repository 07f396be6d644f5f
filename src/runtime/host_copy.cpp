#include "runtime/host_copy.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>
#include <thread>

#include <unsupported/Eigen/CXX11/ThreadPool>

namespace ocellus::detail {
namespace {

constexpr std::size_t kPartBytes = std::size_t{64} << 10;
/// A smaller copy is over before a helper wakes.
constexpr std::size_t kLeastSharedBytes = std::size_t{256} << 10;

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

ParallelCopier::ParallelCopier(std::size_t helpers) : wanted_helpers_(helpers) {}

ParallelCopier::~ParallelCopier() {
    // The first helper must go first, since it may still be waking the others.
    for (auto& helper : helpers_) {
        helper.reset();
    }
}

void ParallelCopier::run(const HostCopy& copy) {
    if (copy.bytes() < kLeastSharedBytes) {
        copy.run();
        return;
    }
    start_helpers();
    copy_ = copy;
    const auto parts = static_cast<std::ptrdiff_t>((copy.bytes() - 1) / kPartBytes + 1);
    unfinished_ = parts;
    unclaimed_ = parts;
    wake_helpers();
    take_parts();
    while (unfinished_ != 0) {
        std::this_thread::yield();
    }
}

// Each is a pool of one thread: a larger pool hangs if the system refuses one of its threads.
void ParallelCopier::start_helpers() {
    try {
        while (helpers_.size() < wanted_helpers_) {
            helpers_.push_back(std::make_unique<Eigen::ThreadPool>(1));
        }
    } catch (const std::system_error&) {
        wanted_helpers_ = helpers_.size();
    }
}

// Waking a thread is slow, so the caller wakes one, and that one wakes the rest.
void ParallelCopier::wake_helpers() {
    if (helpers_.empty()) {
        return;
    }
    helpers_.front()->Schedule([this] {
        for (std::size_t i = 1; i < helpers_.size(); ++i) {
            helpers_[i]->Schedule([this] { take_parts(); });
        }
        take_parts();
    });
}

void ParallelCopier::take_parts() {
    for (std::ptrdiff_t left = unclaimed_--; left > 0; left = unclaimed_--) {
        const std::size_t first = static_cast<std::size_t>(left - 1) * kPartBytes;
        copy_.run(first, std::min(first + kPartBytes, copy_.bytes()));
        --unfinished_;
    }
}

} // namespace ocellus::detail
