#pragma once

#include "bench/bench.hpp"

namespace ocellus::bench {

/// Times NPP's distance transform of `mask` as a peer, and notes if its result is not
/// `ours`. Does nothing in a build without NPP.
void time_npp_distance(Row& row, const HostImage<std::uint8_t>& mask, const HostImage<float>& ours);

} // namespace ocellus::bench
