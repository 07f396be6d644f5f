#include "runtime/sub_groups.hpp"

#include "runtime/context_state.hpp"
#include "runtime/operation.hpp"

#include <cstdlib>

namespace ocellus::detail {
namespace {

bool holds(const std::vector<int>& sizes, int size) {
    return std::find(sizes.begin(), sizes.end(), size) != sizes.end();
}

/// All that a back end of cl/common/collectives/subgroup.h can do on the device.
std::pair<SubGroups::BackEnd, std::vector<int>> on_offer(const Capabilities& capabilities) {
    constexpr int kVolta = 7; // the first with the warp instructions in use
    if (capabilities.nvidia_compute_capability >= kVolta) {
        return {SubGroups::BackEnd::Nvidia, {32}};
    }
    if (holds({32, 64}, capabilities.amd_wavefront_width)) {
        return {SubGroups::BackEnd::Amd, {capabilities.amd_wavefront_width}};
    }
    return {SubGroups::BackEnd::Intel, capabilities.intel_sub_group_sizes};
}

/// The first sub-group that a context's kernels may use and that fails the check; 0 if none does.
int failing_size(const Context& context) {
    ContextState& state = context.state();
    const SubGroups chosen = state.tuning.sub_groups;
    int failed = 0;
    for (const int size : {chosen.size, chosen.size_if_spilling}) {
        if (size != 0 && failed == 0) {
            state.tuning.sub_groups = {chosen.back_end, size};
            Queue queue(context);
            failed = collectives_work(queue) ? 0 : size;
            state.programs.clear();
        }
    }
    state.tuning.sub_groups = chosen;
    return failed;
}

} // namespace

std::optional<int> forced_sub_group_size() {
    const char* variable = std::getenv("OCELLUS_SUB_GROUP_SIZE");
    const std::string text = variable != nullptr ? variable : "";
    if (text.empty()) {
        return std::nullopt;
    }
    for (const int size : {0, 8, 16, 32, 64}) {
        if (text == std::to_string(size)) {
            return size;
        }
    }
    throw InvalidArgument("OCELLUS_SUB_GROUP_SIZE is \"" + text +
                          "\"; it must be 0, 8, 16, 32 or 64");
}

SubGroups choose_sub_groups(const Device& device, const Capabilities& capabilities,
                            std::optional<int> forced) {
    const auto [back_end, sizes] = on_offer(capabilities);
    if (forced == 0 || (!forced && device.type != DeviceType::Gpu)) {
        return {};
    }
    if (forced) {
        if (!holds(sizes, *forced)) {
            throw InvalidArgument("OCELLUS_SUB_GROUP_SIZE is " + std::to_string(*forced) +
                                  ", but " + device.name + " has no such sub-groups");
        }
        return {back_end, *forced};
    }
    if (back_end != SubGroups::BackEnd::Intel) {
        return {back_end, sizes.at(0)};
    }
    // The members of Intel's sub-groups share one thread's registers: 16 get 64 words each.
    return holds(sizes, 16) ? SubGroups{back_end, 16, holds(sizes, 8) ? 8 : 0} : SubGroups{};
}

bool collectives_work(Queue& queue) {
    constexpr std::size_t kGroups = 2;
    try {
        const Program program(queue, "runtime/collectives_check.cl");
        const auto verdicts =
            zeros<std::int32_t>(queue, kGroups * static_cast<std::size_t>(program.group_size()));
        program.launch("check_collectives", groups(kGroups), verdicts);
        return queue.download(verdicts) == std::vector<std::int32_t>(verdicts.size(), 1);
    } catch (const DeviceError&) {
        return false;
    }
}

void confirm_sub_groups(const Context& context) {
    SubGroups& chosen = context.state().tuning.sub_groups;
    // PTX itself defines which threads make a warp.
    if (chosen.size == 0 || chosen.back_end == SubGroups::BackEnd::Nvidia) {
        return;
    }
    if (const int size = failing_size(context); size != 0) {
        if (forced_sub_group_size()) {
            throw DeviceError("sub-groups of " + std::to_string(size) + " do not work on " +
                              context.device().name + "; unset OCELLUS_SUB_GROUP_SIZE");
        }
        chosen = {SubGroups::BackEnd::Refused};
    }
}

} // namespace ocellus::detail
