// What is chosen for devices that are not at hand, from what their drivers report.

#include "catch.hpp"
#include "runtime/context_state.hpp"
#include "runtime/operation.hpp"
#include "runtime/sub_groups.hpp"
#include "support/device.hpp"

#include <ocellus/diagnostics.hpp>

using namespace ocellus;
using namespace ocellus::detail;
using BackEnd = SubGroups::BackEnd;

namespace {

Device gpu_on(const char* platform, int compute_units = 32) {
    Device device;
    device.name = "a card";
    device.platform = platform;
    device.type = DeviceType::Gpu;
    device.compute_units = compute_units;
    return device;
}

Capabilities with(int compute_capability, int wavefront_width, std::vector<int> intel_sizes) {
    Capabilities capabilities;
    capabilities.nvidia_compute_capability = compute_capability;
    capabilities.amd_wavefront_width = wavefront_width;
    capabilities.intel_sub_group_sizes = std::move(intel_sizes);
    return capabilities;
}

auto chosen(const Capabilities& capabilities, std::optional<int> forced = {}) {
    const SubGroups found = choose_sub_groups(gpu_on(""), capabilities, forced);
    return std::tuple(found.back_end, found.size, found.size_if_spilling);
}

bool reports_local_arrays(const Context& context) {
    const ContextState& state = context.state();
    const std::string source = "kernel void swap(global int* values) {"
                               "    local int shared[2];"
                               "    shared[get_local_id(0)] = values[get_local_id(0)];"
                               "    barrier(CLK_LOCAL_MEM_FENCE);"
                               "    values[get_local_id(0)] = shared[1 - get_local_id(0)];"
                               "}";
    const cl::Kernel kernel(cl::Program(state.cl_context, source, true), "swap");
    REQUIRE(kernel() != nullptr);
    return kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(state.cl_device) != 0;
}

} // namespace

TEST_CASE("a GPU gets sub-groups only where their width is certain") {
    CHECK(chosen(with(9, 0, {})) == std::tuple(BackEnd::Nvidia, 32, 0));
    CHECK(chosen(with(0, 32, {})) == std::tuple(BackEnd::Amd, 32, 0));
    CHECK(chosen(with(0, 64, {})) == std::tuple(BackEnd::Amd, 64, 0));
    CHECK(chosen(with(0, 0, {8, 16, 32})) == std::tuple(BackEnd::Intel, 16, 8));
    CHECK(chosen(with(0, 0, {16, 32})) == std::tuple(BackEnd::Intel, 16, 0));
    for (const Capabilities& other : {with(6, 0, {}), with(0, 16, {}), with(0, 0, {})}) {
        CHECK(chosen(other) == std::tuple(BackEnd::None, 0, 0));
    }
    Device processor = gpu_on("Intel(R) OpenCL");
    processor.type = DeviceType::Cpu;
    CHECK(choose_sub_groups(processor, with(0, 0, {8, 16}), {}).size == 0);
}

TEST_CASE("a forced size of sub-groups is followed or refused") {
    CHECK(chosen(with(9, 0, {}), 0) == std::tuple(BackEnd::None, 0, 0));
    CHECK(chosen(with(0, 0, {8, 16, 32}), 32) == std::tuple(BackEnd::Intel, 32, 0));
    CHECK_THROWS_WITH(chosen(with(0, 64, {}), 32), mentions("a card has no such sub-groups"));
}

TEST_CASE("Intel's execution units count in sixteens") {
    CHECK(whole_compute_units(gpu_on("Intel(R) OpenCL Graphics", 512)) == 32);
    CHECK(whole_compute_units(gpu_on("Intel(R) OpenCL HD Graphics", 12)) == 1);
    CHECK(whole_compute_units(gpu_on("NVIDIA CUDA", 132)) == 132);
}

TEST_CASE("the collectives agree with each work-item's own reckoning", "[small]") {
    CHECK(collectives_work(test::queue(Tuning::Gpu)));
}

TEST_CASE("a GPU without a fused multiply-add gets ours") {
    if (forced_sub_group_size()) {
        return; // this device has none
    }
    Capabilities capabilities;
    const auto options = [&] {
        return tuning_for(gpu_on("ARM Platform"), capabilities, Tuning::Gpu).build_options;
    };
    CHECK(options() == " -DSOFTWARE_FMA");
    capabilities.has_fma = true;
    CHECK(options().empty());
}

TEST_CASE("sub-groups that do not work are not used") {
    ContextOptions options;
    options.cache_programs = false;
    const Context context(options);
    // No device has wavefronts of 8, and most compilers lack AMD's functions altogether.
    context.state().tuning.sub_groups = {BackEnd::Amd, 8};
    if (context.state().tuning.max_group_size < 8) {
        return;
    }
    if (forced_sub_group_size()) {
        CHECK_THROWS_WITH(confirm_sub_groups(context), mentions("sub-groups of 8 do not work"));
        return;
    }
    confirm_sub_groups(context);
    CHECK_THAT(diagnostics(context), mentions("sub-groups: none, as the driver's failed"));
    Queue queue(context);
    CHECK(collectives_work(queue));
}

TEST_CASE("groups shrink to fit local memory, and a program that cannot fit is refused") {
    const Context context;
    DeviceTuning& tuning = context.state().tuning;
    if (tuning.understates_group_limit || !reports_local_arrays(context)) {
        return; // such a driver is not asked for a kernel's needs, or does not tell them
    }
    Queue queue(context);
    tuning.local_memory_bytes = 1000;
    CHECK(Program(queue, "runtime/collectives_check.cl").group_size() <= 128);
    CHECK(collectives_work(queue));
    tuning.local_memory_bytes = 2;
    CHECK_THROWS_WITH(Program(queue, "runtime/collectives_check.cl", {}, 1),
                      mentions("bytes of local memory") && mentions("has 2"));
}
