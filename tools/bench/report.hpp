#pragma once

#include "bench/bench.hpp"

namespace ocellus::bench {

/// What no workload can beat on a device.
struct Limits {
    double bytes_per_ms = 0;  ///< Read and written together, by a large copy on the device.
    double launch_ms = 0;     ///< Each of a run of launches that do nothing.
    double round_trip_ms = 0; ///< One such launch, and the wait for it.
};

Limits measure_limits(const Context& context);

/// Floors are shown where there are `limits`.
void print_header(const Context& context, const std::optional<Limits>& limits);
void print_row(const Result& result, const std::optional<Limits>& limits);
void print_json(const Context& context, const std::vector<Result>& results,
                const std::optional<Limits>& limits);

} // namespace ocellus::bench
