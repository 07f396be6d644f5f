#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace ocellus::detail {

/// Rows of bytes to copy within host memory.
struct HostCopy {
    const void* from = nullptr;
    std::size_t from_stride = 0;
    void* to = nullptr;
    std::size_t to_stride = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;

    /// Copies the bytes from `first` up to `end`, which count along the rows.
    void run(std::size_t first, std::size_t end) const;
    void run() const { run(0, bytes()); }
    std::size_t bytes() const { return rows * row_bytes; }
};

/// Threads that help with large copies, since one core copies at a fraction of a GPU's bus. They
/// start with the first such copy and sleep between transfers. One thread at a time may use it.
class ParallelCopier {
public:
    /// By default as many helpers as are worth having on this machine.
    explicit ParallelCopier(std::size_t helpers = useful_helpers()) : wanted_helpers_(helpers) {}
    ~ParallelCopier();
    ParallelCopier(const ParallelCopier&) = delete;
    ParallelCopier& operator=(const ParallelCopier&) = delete;

    /// Returns when `copy` is done. The caller works too, and never waits for a helper to wake.
    void run(const HostCopy& copy);

private:
    static std::size_t useful_helpers();
    void hire();
    void help();
    bool await_work();
    void take_parts();

    std::size_t wanted_helpers_;
    std::vector<std::thread> helpers_;
    HostCopy copy_;
    /// Counts down as parts are claimed. Whoever claims one may read `copy_` until it is done.
    std::atomic<std::ptrdiff_t> unclaimed_ = 0;
    std::atomic<std::ptrdiff_t> unfinished_ = 0;
    std::mutex mutex_;
    std::condition_variable wake_;
    bool dismissed_ = false;
};

} // namespace ocellus::detail
