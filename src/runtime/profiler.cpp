#include "runtime/profiler.hpp"

#include <algorithm>
#include <utility>

namespace ocellus::detail {

cl::Event* Profiler::event_for(std::string_view stage) {
    // Bounds the memory of a long run that is never asked for its profile.
    constexpr std::size_t kMostPending = 4096;
    if (!enabled_) {
        return nullptr;
    }
    if (pending_.size() >= kMostPending) {
        add_up();
    }
    return &pending_.emplace_back(stage, cl::Event()).second;
}

void Profiler::record(std::string_view stage, const cl::Event& event) {
    const std::lock_guard lock(recording_);
    if (cl::Event* slot = event_for(stage); slot != nullptr) {
        *slot = event;
    }
}

std::vector<StageTime> Profiler::take() {
    add_up();
    return std::exchange(stages_, {});
}

void Profiler::add_up() {
    constexpr double kMillisecondsPerTick = 1e-6;
    for (const auto& command : pending_) {
        const cl::Event& event = command.second;
        if (event() == nullptr || event.wait() != CL_SUCCESS) {
            continue; // the command failed, which its caller has reported
        }
        auto stage = std::find_if(stages_.begin(), stages_.end(), [&](const StageTime& known) {
            return known.name == command.first;
        });
        if (stage == stages_.end()) {
            stage = stages_.insert(stage, StageTime{command.first});
        }
        const cl_ulong ticks = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                               event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        stage->milliseconds += static_cast<double>(ticks) * kMillisecondsPerTick;
        ++stage->calls;
    }
    pending_.clear();
}

} // namespace ocellus::detail
