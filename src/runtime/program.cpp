#include "runtime/program.hpp"

#include "runtime/operation.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

struct Geometry {
    std::array<std::size_t, 3> groups;
    std::array<std::size_t, 3> local;
};

Geometry geometry_of(const Range& range, std::size_t group_size, Shape shape) {
    const auto [x, y, z] = range.counts;
    if (range.kind == Range::Kind::List) {
        // Folded into rows of this many items at most; see item_index in cl/common/prelude.h.
        constexpr std::size_t kRowItems = 32768;
        const std::size_t count = ceil_div(x, group_size);
        const std::size_t rows = ceil_div(count, kRowItems / group_size);
        return {{ceil_div(count, rows), rows, 1}, {group_size, 1, 1}};
    }
    if (range.kind == Range::Kind::Grid) {
        // A GPU's caches like a compact tile; a CPU vectorises along a row.
        const std::size_t width = std::min<std::size_t>(group_size, shape == Shape::Gpu ? 32 : 64);
        const std::size_t height = shape == Shape::Gpu ? group_size / width : 1;
        return {{ceil_div(x, width), ceil_div(y, height), 1}, {width, height, 1}};
    }
    return {{x, y, z}, {range.kind == Range::Kind::Groups ? group_size : 1, 1, 1}};
}

/// The declared type of a parameter as an Argument would name it. Empty for a typedef or a struct,
/// whose size alone the driver checks, and where a cached binary has lost its declarations.
std::string declared_type(const cl::Kernel& kernel, cl_uint index) {
    cl_int status = CL_SUCCESS;
    const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index, &status);
    if (status != CL_SUCCESS) {
        return "";
    }
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return Argument::kPointer;
    }
    const std::string name = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    for (const char* known :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "ulong2", "float"}) {
        if (name == known) {
            return known;
        }
    }
    return "";
}

void check_signature(LoadedKernel& loaded, const Argument* arguments, std::size_t count) {
    const auto same_type = [](const Argument& given, const char* type) {
        return given.type == type;
    };
    if (!loaded.checked_types.empty() &&
        std::equal(arguments, arguments + count, loaded.checked_types.begin(),
                   loaded.checked_types.end(), same_type)) {
        return;
    }
    const cl_uint declared_count = loaded.kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    if (declared_count != count) {
        throw DeviceError(loaded.stage + " takes " + std::to_string(declared_count) +
                          " arguments and was given " + std::to_string(count) +
                          " (a view counts as two)");
    }
    std::vector<const char*> types;
    for (cl_uint i = 0; i < count; ++i) {
        const std::string declared = declared_type(loaded.kernel, i);
        if (!declared.empty() && declared != arguments[i].type) {
            throw DeviceError(loaded.stage + " takes " + declared + " as " +
                              loaded.kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i) + " and was given " +
                              arguments[i].type);
        }
        types.push_back(arguments[i].type);
    }
    loaded.checked_types = std::move(types);
}

LoadedKernel& kernel_named(const QueueState& queue, LoadedProgram& program, std::string_view name) {
    if (const auto found = program.kernels.find(name); found != program.kernels.end()) {
        return found->second;
    }
    const std::string text(name);
    cl_int status = CL_SUCCESS;
    LoadedKernel loaded{
        cl::Kernel(program.built.program, text.c_str(), &status), program.family + "/" + text, {}};
    queue.check(status, "finding the kernel " + loaded.stage);
    return program.kernels.emplace(text, std::move(loaded)).first->second;
}

/// What stands before a kernel's name in profiles and errors: its operation's folder, or for these
/// folders the family under which they were released.
std::string family_of(std::string_view path) {
    static const std::pair<std::string_view, const char*> families[] = {
        {"image/edges/", "polylines"},     {"image/chains/", "polylines"},
        {"image/drawings/", "polylines"},  {"image/rectangles/", "polylines"},
        {"image/rectify/", "polylines"},   {"image/distance/", "voronoi"},
        {"image/seams/", "voronoi"},       {"image/blend/", "voronoi"},
        {"depth/maps/", "primitives"},     {"depth/filter/", "superpixels"},
        {"depth/planes/", "superpixels"},  {"depth/ground/", "freespace"},
        {"depth/occupancy/", "freespace"}, {"cloud/search/", "octree"},
        {"cloud/normals/", "octree"}};
    for (const auto& [folder, family] : families) {
        if (path.substr(0, folder.size()) == folder) {
            return family;
        }
    }
    const std::size_t slash = path.find('/');
    const std::size_t next = path.find('/', slash + 1);
    return std::string(next == std::string_view::npos ? path.substr(0, slash)
                                                      : path.substr(slash + 1, next - slash - 1));
}

std::string file_for_shape(const Queue& queue, std::string path) {
    const std::size_t star = path.find('*');
    return star == std::string::npos ? path : path.replace(star, 1, on_cpu(queue) ? "cpu" : "gpu");
}

int tuned_group_size(const Queue& queue, std::string_view path) {
    for (const auto& [program, work_items] : tuning_table::kGroupSizes) {
        if (program == path) {
            return tuned(queue, work_items);
        }
    }
    return tuning_table::kUsualGroupSize;
}

} // namespace

Defines picture_defines(PixelFormat format, Defines others) {
    const bool blue_first = format.order == ChannelOrder::Bgr || format.order == ChannelOrder::Bgra;
    others.emplace_back("PICTURE_BITS", 8 * format.channel_bytes());
    others.emplace_back("PICTURE_CHANNELS", format.channels());
    others.emplace_back("PICTURE_RED", blue_first ? 2 : 0);
    return others;
}

Program::Program(Queue& queue, std::string_view path, const Defines& defines,
                 std::optional<int> group_size)
    : queue_(&queue.state()) {
    std::string options;
    for (const Define& define : defines) {
        options.append(" -D").append(define.name).append("=").append(define.value);
    }
    const std::string key =
        std::string(path) + options + ' ' + std::to_string(group_size.value_or(0));
    auto found = queue_->programs.find(key);
    if (found == queue_->programs.end()) {
        LoadedProgram loaded{build_program(queue.context().state(),
                                           file_for_shape(queue, std::string(path)), options,
                                           group_size.value_or(tuned_group_size(queue, path))),
                             family_of(path),
                             {}};
        found = queue_->programs.emplace(key, std::move(loaded)).first;
    }
    program_ = &found->second;
}

int Program::group_size() const {
    return program_->built.group_size;
}

int Program::sub_group_size() const {
    return program_->built.sub_group_size;
}

void Program::enqueue(std::string_view name, const Range& range, const Argument* arguments,
                      std::size_t count) const {
    if (std::count(range.counts.begin(), range.counts.end(), 0) != 0) {
        return;
    }
    queue_->pacer.before_launch();
    LoadedKernel& loaded = kernel_named(*queue_, *program_, name);
    check_signature(loaded, arguments, count);
    for (cl_uint i = 0; i < count; ++i) {
        const cl_int status = loaded.kernel.setArg(i, arguments[i].size, arguments[i].data());
        if (status != CL_SUCCESS) {
            queue_->check(status, "setting argument " + std::to_string(i) + " of " + loaded.stage);
        }
    }
    const auto [groups, local] = geometry_of(range, static_cast<std::size_t>(group_size()),
                                             queue_->context.state().tuning.shape);
    const cl::NDRange global(groups[0] * local[0], groups[1] * local[1], groups[2] * local[2]);
    const cl::NDRange group(local[0], local[1], local[2]);
    const auto send = [&](const std::vector<cl::Event>* awaited, cl::Event* done) {
        const std::array<cl::Event*, 3> takers{done, queue_->profiler.event_for(loaded.stage),
                                               queue_->pacer.event_for_launch()};
        const bool is_wanted = takers != decltype(takers){};
        cl::Event event;
        const cl_int status = queue_->queue.enqueueNDRangeKernel(
            loaded.kernel, cl::NullRange, global, group, awaited, is_wanted ? &event : nullptr);
        for (cl::Event* taker : takers) {
            if (taker != nullptr) {
                *taker = event;
            }
        }
        return status;
    };
    const auto& order = queue_->context.state().launch_order;
    queue_->check(order ? order->launch(queue_->context.handle(), queue_->queue(), send)
                        : send(nullptr, nullptr),
                  loaded.stage);
}

} // namespace ocellus::detail
