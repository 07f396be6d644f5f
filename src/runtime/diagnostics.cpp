#include "runtime/context_state.hpp"

#include <ocellus/diagnostics.hpp>

#include <sstream>

namespace ocellus {
namespace {

std::string to_text(const detail::SubGroups& sub_groups) {
    using BackEnd = detail::SubGroups::BackEnd;
    if (sub_groups.size == 0) {
        return sub_groups.back_end == BackEnd::Refused ? "none, as the driver's failed their check"
                                                       : "none";
    }
    const int narrower = sub_groups.size_if_spilling;
    return std::to_string(sub_groups.size) +
           (narrower != 0 ? ", or " + std::to_string(narrower) + " where kernels spill" : "");
}

} // namespace

std::string diagnostics(const Context& context) {
    const detail::cl::Device& handle = context.state().cl_device;
    const detail::cl::Platform platform(handle.getInfo<CL_DEVICE_PLATFORM>());
    const detail::DeviceTuning& tuning = context.state().tuning;
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << "vendor: " << context.device().vendor
         << "\nplatform version: " << platform.getInfo<CL_PLATFORM_VERSION>()
         << "\ndevice version: " << handle.getInfo<CL_DEVICE_VERSION>()
         << "\nprofile: " << handle.getInfo<CL_DEVICE_PROFILE>()
         << "\nextensions: " << handle.getInfo<CL_DEVICE_EXTENSIONS>() << "\nfloat flags: 0x"
         << std::hex << handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() << std::dec
         << "\nlargest work-group: " << tuning.max_group_size
         << "\nlocal memory: " << tuning.local_memory_bytes
         << "\nlargest allocation: " << tuning.max_allocation_bytes
         << "\nwhole compute units: " << tuning.compute_units
         << "\nshape: " << (tuning.shape == detail::Shape::Gpu ? "gpu" : "cpu")
         << "\nsub-groups: " << to_text(tuning.sub_groups)
         << "\ntransfers: " << (tuning.stage_transfers ? "staged" : "mapped")
         << "\nbuild options:" << tuning.build_options << '\n';
    return text.str();
}

} // namespace ocellus
