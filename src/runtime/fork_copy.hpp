#pragma once

#include <cstddef>

namespace ocellus::detail {

/// While one lives, a forked child gets its own copy of some pages. A driver's pinned pages may be
/// missing in the child, or shared with the parent, which goes on to reuse them.
class ForkCopy {
public:
    /// A multiple of every page size. It divides `start` and `bytes`.
    static constexpr std::size_t kAlignment = std::size_t{64} << 10;

    ForkCopy(void* start, std::size_t bytes);
    ~ForkCopy();
    ForkCopy(const ForkCopy&) = delete;
    ForkCopy& operator=(const ForkCopy&) = delete;

private:
    void* start_;
};

} // namespace ocellus::detail
