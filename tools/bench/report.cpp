#include "bench/report.hpp"

#include "runtime/program.hpp"

#include <nlohmann/json.hpp>

#include <cstdio>

namespace ocellus::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kMegabyte = 1e6;

std::size_t launches_of(const Result& result) {
    std::size_t launches = 0;
    for (const StageTime& stage : result.stages) {
        launches += stage.calls;
    }
    return launches;
}

double floor_ms(const Result& result, const Limits& limits) {
    const double further_launches = std::max(static_cast<double>(launches_of(result)) - 1, 0.0);
    return static_cast<double>(result.moved_bytes) / limits.bytes_per_ms + limits.round_trip_ms +
           further_launches * limits.launch_ms;
}

/// A peer's time stands against the resident time where the row has one.
const Timing& compared(const Result& result) {
    return result.resident ? *result.resident : result.host.value();
}

void print_timing(const std::optional<Timing>& timing) {
    if (timing) {
        std::printf(" %9.3f %4.0f%%", timing->median,
                    100 * (timing->high - timing->low) / timing->median);
    } else {
        std::printf(" %9s %5s", "-", "");
    }
}

Json to_json(const Context& context, const Result& result, const std::optional<Limits>& limits) {
    const auto median = [](const auto& timing) { return timing ? Json(timing->median) : Json(); };
    const auto spread = [](const auto& timing) {
        return timing ? Json::array({timing->low, timing->high}) : Json();
    };
    Json row{{"workload", result.workload}};
    if (!result.variant.empty()) {
        row["variant"] = result.variant;
    }
    row["device"] = context.device().name;
    row["ms"] = compared(result).median;
    row["host_ms"] = median(result.host);
    row["peer"] = result.peers.empty() ? Json() : Json(result.peers[0].name);
    row["peer_ms"] = result.peers.empty() ? Json() : Json(result.peers[0].timing.median);
    row["ms_range"] = Json::array({compared(result).low, compared(result).high});
    row["host_ms_range"] = spread(result.host);
    row["peers"] = Json::object();
    for (const PeerTiming& peer : result.peers) {
        row["peers"][peer.name] = peer.timing.median;
    }
    row["peak_bytes"] = result.peak_bytes;
    row["note"] = result.note;
    if (limits && result.resident) {
        row["floor_ms"] = floor_ms(result, *limits);
        for (const StageTime& stage : result.stages) {
            row["stages"][stage.name] = {{"ms", stage.milliseconds}, {"calls", stage.calls}};
        }
    }
    return row;
}

} // namespace

Limits measure_limits(const Context& context) {
    constexpr double kSeconds = 0.1;
    constexpr std::size_t kBytes = std::size_t{256} << 20; // well beyond any cache
    constexpr int kLaunches = 100;
    Queue queue(context);
    const auto from = queue.buffer<std::uint8_t>(kBytes);
    const auto to = queue.buffer<std::uint8_t>(kBytes);
    queue.fill(from, 1);
    const detail::Program program(queue, "runtime/idle.cl");
    const auto launches = [&](int count) {
        return [&, count] {
            for (int i = 0; i < count; ++i) {
                program.launch("idle", detail::tasks(1), to);
            }
            queue.finish();
        };
    };
    const auto copy = [&] {
        queue.copy(from, to);
        queue.finish();
    };
    return {2 * kBytes / time_runs(copy, kSeconds).median,
            time_runs(launches(kLaunches), kSeconds, kLaunches).median,
            time_runs(launches(1), kSeconds).median};
}

void print_header(const Context& context, const std::optional<Limits>& limits) {
    const Device& device = context.device();
    std::printf("%s (%s %s), %s shape\n", device.name.c_str(), device.platform.c_str(),
                device.driver.c_str(), context.tuning() == Tuning::Gpu ? "GPU" : "CPU");
    if (limits) {
        std::printf("copies %.0f GB/s; a launch takes %.1f us, and %.1f us with its wait\n",
                    limits->bytes_per_ms / kMegabyte, 1000 * limits->launch_ms,
                    1000 * limits->round_trip_ms);
    }
    std::printf("%-40s %9s %5s %9s %5s %8s  %s\n", "workload", "ms", "+-", "host ms", "+-", "MB",
                "peers");
}

void print_row(const Result& result, const std::optional<Limits>& limits) {
    const std::string name = result.workload + (result.variant.empty() ? "" : "/") + result.variant;
    std::printf("%-40s", name.c_str());
    print_timing(result.resident);
    print_timing(result.host);
    std::printf(" %8.1f", static_cast<double>(result.peak_bytes) / kMegabyte);
    for (const PeerTiming& peer : result.peers) {
        std::printf("  %s %.3f (%.1fx)", peer.name.c_str(), peer.timing.median,
                    peer.timing.median / compared(result).median);
    }
    std::printf(result.note.empty() ? "%s\n" : "  [%s]\n", result.note.c_str());
    if (limits && result.resident) {
        for (const StageTime& stage : result.stages) {
            std::printf("    %-36s %9.3f  x%zu\n", stage.name.c_str(), stage.milliseconds,
                        stage.calls);
        }
        std::printf("    %-36s %9.3f  x%zu\n", "floor", floor_ms(result, *limits),
                    launches_of(result));
    }
    std::fflush(stdout);
}

void print_json(const Context& context, const std::vector<Result>& results,
                const std::optional<Limits>& limits) {
    Json rows = Json::array();
    for (const Result& result : results) {
        rows.push_back(to_json(context, result, limits));
    }
    std::puts(rows.dump(2).c_str());
}

} // namespace ocellus::bench
