#include "bench/bench.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <iostream>

namespace ocellus::bench {
namespace {

std::vector<void (*)(Bench&)>& registered() {
    static std::vector<void (*)(Bench&)> workloads;
    return workloads;
}

double cpu_milliseconds_of(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double wall_milliseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

/// The mean time of each stage. `work` holds a reference to `queue`, so a profiling queue takes
/// its place for a while; the timings proper are never slowed by one.
std::vector<StageTime> profile(Queue& queue, const Work& work, int frames) {
    constexpr int kRuns = 3;
    QueueOptions options;
    options.profile = true;
    Queue other(queue.context(), options);
    std::swap(queue, other);
    for (int warm_up = 0; warm_up < 2; ++warm_up) {
        work();
    }
    queue.take_profile();
    for (int run = 0; run < kRuns; ++run) {
        work();
    }
    std::vector<StageTime> stages = queue.take_profile();
    std::swap(queue, other);
    for (StageTime& stage : stages) {
        stage.milliseconds /= kRuns * frames;
        stage.calls /= static_cast<std::size_t>(kRuns) * frames;
    }
    return stages;
}

} // namespace

Timing time_runs(const Work& work, double seconds, int frames, bool cpu_time) {
    const auto milliseconds_of = cpu_time ? cpu_milliseconds_of : wall_milliseconds_of;
    constexpr std::size_t kLeastRuns = 3;
    constexpr std::size_t kMostRuns = 1000;
    const double budget = 1000 * seconds;
    // The first run compiles; further ones settle the pool and the device's clock.
    if (milliseconds_of(work) < budget) {
        for (double spent = 0; spent < budget / 10;) {
            spent += milliseconds_of(work);
        }
    }
    std::vector<double> times;
    for (double spent = 0;
         times.size() < kLeastRuns || (spent < budget && times.size() < kMostRuns);) {
        times.push_back(milliseconds_of(work));
        spent += times.back();
    }
    std::sort(times.begin(), times.end());
    const std::size_t tenth = times.size() / 10;
    return {times[times.size() / 2] / frames, times[tenth] / frames,
            times[times.size() - 1 - tenth] / frames, times.size()};
}

std::optional<std::filesystem::path> Row::data_file(const std::string& relative) {
    if (!settings_.data.empty()) {
        std::filesystem::path file = settings_.data / relative;
#ifdef OCELLUS_HAS_OPENCV
        const bool is_readable = true;
#else
        const bool is_readable = file.extension() != ".png" && file.extension() != ".jpg";
#endif
        if (is_readable && std::filesystem::exists(file)) {
            return file;
        }
        for (const char* extension : {".ppm", ".pgm", ".npy"}) {
            if (std::filesystem::exists(file.replace_extension(extension))) {
                return file;
            }
        }
    }
    if (!uses_sample_) {
        result_.variant += result_.variant.empty() ? "sample" : ", sample";
        uses_sample_ = true;
    }
    return std::nullopt;
}

void Row::resident(const Work& work, int frames) {
    const std::size_t inputs = queue_.memory_use().in_use;
    queue_.reset_peak_memory();
    work();
    result_.peak_bytes = queue_.memory_use().peak - inputs;
    queue_.finish();
    if (settings_.profile) {
        result_.stages = profile(queue_, work, frames);
    }
    const auto whole = [&] {
        work();
        queue_.finish();
    };
    result_.resident = time_runs(whole, settings_.seconds, frames, settings_.cpu_time);
}

void Row::host(const Work& work, int frames) {
    const auto whole = [&] {
        work();
        queue_.finish();
    };
    result_.host = time_runs(whole, settings_.seconds, frames, settings_.cpu_time);
}

bool Row::wants_cpu_peers() const {
    return settings_.peers && queue_.context().device().type == DeviceType::Cpu;
}

bool Row::wants_nvidia_peers() const {
    return settings_.peers && queue_.context().device().platform == "NVIDIA CUDA";
}

void Row::peer(const std::string& name, const Work& work, int frames) {
    if (settings_.peers) {
        result_.peers.push_back(
            {name, time_runs(work, settings_.seconds, frames, settings_.cpu_time)});
        std::sort(result_.peers.begin(), result_.peers.end(),
                  [](const auto& a, const auto& b) { return a.timing.median < b.timing.median; });
    }
}

void Row::check(bool holds, const std::string& claim) {
    if (!holds) {
        throw Error("the timed result is wrong; expected: " + claim);
    }
    checked_ = true;
}

void Bench::row(const std::string& workload, const std::string& variant,
                const std::function<void(Row&)>& body) {
    const std::string name = workload + "/" + variant + "$";
    const auto selects = [&](const std::string& text) { return name.find(text) != name.npos; };
    if (!settings_.filters.empty() &&
        std::none_of(settings_.filters.begin(), settings_.filters.end(), selects)) {
        return;
    }
    Result result;
    result.workload = workload;
    result.variant = variant;
    try {
        Queue queue(context_);
        Row row(queue, settings_, result);
        body(row);
        if (!row.was_checked()) {
            throw Error("the row does not check its result");
        }
        report_(result);
    } catch (const std::exception& error) {
        std::cerr << workload << ' ' << variant << ": " << error.what() << '\n';
        ++failures_;
    }
}

void Bench::run_all() {
    for (const auto workloads : registered()) {
        workloads(*this);
    }
}

Registration::Registration(void (*workloads)(Bench&)) {
    registered().push_back(workloads);
}

} // namespace ocellus::bench
