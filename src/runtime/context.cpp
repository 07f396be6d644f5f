#include "runtime/context_state.hpp"
#include "runtime/sub_groups.hpp"

#include <algorithm>

namespace ocellus {
namespace detail {
namespace {

std::shared_ptr<ContextState> make_state(const Device& device, const ContextOptions& options) {
    auto state = std::make_shared<ContextState>();
    state->device = device;
    state->tuning = tuning_for(device, capabilities_of(device), options.tuning);
    state->cl_device = cl::Device(device.handle, true);
    state->launch_order = state->tuning.serial_launches ? LaunchOrder::of_process() : nullptr;
    state->on_compile = options.on_compile;
    state->driver_cache = PoclCache(DiskCache::directory_within_pocl().parent_path());
    if (options.cache_programs && !state->tuning.checked) {
        state->disk_cache = DiskCache(options.cache_directory.empty()
                                          ? DiskCache::default_directory()
                                          : std::filesystem::u8path(options.cache_directory));
        state->driver_notes = DiskCache(DiskCache::directory_within_pocl());
    }
    return state;
}

ContextOptions options_for(std::string_view device) {
    ContextOptions options;
    options.device = device;
    return options;
}

} // namespace
} // namespace detail

Context::Context(const ContextOptions& options)
    : state_(detail::make_state(select_device(options.device), options)) {
    cl_int status = CL_SUCCESS;
    state_->cl_context = detail::cl::Context(state_->cl_device, nullptr, nullptr, nullptr, &status);
    detail::check(status, "creating a context", state_->device);
    detail::confirm_sub_groups(*this);
}

Context::Context(std::string_view device) : Context(detail::options_for(device)) {}

Context::Context(std::shared_ptr<detail::ContextState> state) : state_(std::move(state)) {}

Context Context::adopt(cl_context context, cl_device_id device, const ContextOptions& options) {
    if (context == nullptr || device == nullptr) {
        throw InvalidArgument("Context::adopt: the context or the device is null");
    }
    const detail::cl::Context adopted(context, true);
    const auto members = adopted.getInfo<CL_CONTEXT_DEVICES>();
    if (std::none_of(members.begin(), members.end(),
                     [device](const auto& member) { return member() == device; })) {
        throw InvalidArgument("Context::adopt: the device does not belong to the context");
    }
    auto state = detail::make_state(detail::describe(device), options);
    state->cl_context = adopted;
    Context made(std::move(state));
    detail::confirm_sub_groups(made);
    return made;
}

const Device& Context::device() const {
    return state_->device;
}

Tuning Context::tuning() const {
    return state_->tuning.shape == detail::Shape::Gpu ? Tuning::Gpu : Tuning::Cpu;
}

cl_context Context::handle() const {
    return state_->cl_context();
}

} // namespace ocellus
