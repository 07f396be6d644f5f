#pragma once

// The one way to launch a kernel. docs/architecture.md shows the kernel's side of each argument.

#include "runtime/arguments.hpp"
#include "runtime/tuning.hpp"

#include <ocellus/queue.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::detail {

/// A macro given to a program. Each distinct set of them is compiled by itself.
struct Define {
    template <class Integer,
              class = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>>>
    Define(const char* macro, Integer number)
        : name(macro), value(std::to_string(static_cast<long long>(number))) {}
    Define(const char* macro, std::string text) : name(macro), value(std::move(text)) {}

    const char* name;
    std::string value;
};
using Defines = std::vector<Define>;

/// `others` and the macros with which cl/common/picture.h reads pixels of `format`.
Defines picture_defines(PixelFormat format, Defines others = {});

/// How many work-items a launch has. An empty range launches nothing.
struct Range {
    enum class Kind { List, Grid, Groups, Tasks };
    Kind kind;
    std::array<std::size_t, 3> counts;
};

/// At least `count` independent work-items, numbered by item_index(). The kernel checks the bound.
inline Range items(std::size_t count) {
    return {Range::Kind::List, {count, 1, 1}};
}
/// At least `width` by `height` independent work-items. The kernel checks the bounds.
inline Range items(std::size_t width, std::size_t height) {
    return {Range::Kind::Grid, {width, height, 1}};
}
inline Range items(Size size) {
    return items(size.width, size.height);
}
/// Work-groups of GROUP_SIZE by 1 work-items, for a GROUP_KERNEL.
inline Range groups(std::size_t x, std::size_t y = 1, std::size_t z = 1) {
    return {Range::Kind::Groups, {x, y, z}};
}
/// Exactly this many work-items, each in a group of its own, for a TASK_KERNEL.
inline Range tasks(std::size_t x, std::size_t y = 1, std::size_t z = 1) {
    return {Range::Kind::Tasks, {x, y, z}};
}

/// groups() in the GPU shape and tasks() in the CPU shape, for a kernel that has both.
inline Range groups_or_tasks(const Queue& queue, std::size_t x, std::size_t y = 1) {
    return on_cpu(queue) ? tasks(x, y) : groups(x, y);
}

struct LoadedProgram;

/// An embedded .cl file, ready to launch on a queue. The first use in a context builds it; after
/// that, making a Program is a look-up.
class Program {
public:
    /// `path` is relative to cl/, and a * in it stands for the queue's shape: "gpu" or "cpu". The
    /// kernels see GROUP_SIZE: the power of two `group_size`, by default that of tuning_table,
    /// halved until the device can run it.
    Program(Queue& queue, std::string_view path, const Defines& defines = {},
            std::optional<int> group_size = {});

    int group_size() const;
    /// What the kernels see as SUB_GROUP_SIZE: 0 where they have no sub-groups.
    int sub_group_size() const;

    /// Enqueues `kernel`. Throws DeviceError if the arguments are not those that it declares.
    template <class... Values>
    void launch(std::string_view kernel, const Range& range, const Values&... values) const {
        std::array<Argument, 2 * sizeof...(Values)> arguments;
        Argument* end = arguments.data();
        (append_argument(end, values), ...);
        enqueue(kernel, range, arguments.data(), static_cast<std::size_t>(end - arguments.data()));
    }

private:
    void enqueue(std::string_view name, const Range& range, const Argument* arguments,
                 std::size_t count) const;

    QueueState* queue_;
    LoadedProgram* program_;
};

} // namespace ocellus::detail
