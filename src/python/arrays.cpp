// Arrays between NumPy, other libraries and the device.

#include "session.hpp"

#include <ocellus/binding.hpp>

#include <nanobind/ndarray.h>

namespace ocellus::python {
namespace {

using HostBytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using WritableBytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Bytes = Buffer<std::uint8_t>;

Memory upload(const Session& session, const HostBytes& bytes) {
    return session.run([&](Queue& queue) { return queue.upload(bytes.data(), bytes.size()); });
}

void download(const Session& session, const Memory& memory, const WritableBytes& bytes) {
    const auto source = memory.buffer<std::uint8_t>();
    if (source.size() != bytes.size()) {
        throw InvalidArgument("the device array does not have the size of its type and shape");
    }
    session.run([&](Queue& queue) { queue.download(source, bytes.data()); });
}

/// None for null.
nb::object owning(std::shared_ptr<void> memory, std::size_t bytes) {
    if (!memory) {
        return nb::none();
    }
    void* start = memory.get();
    const nb::capsule owner(new std::shared_ptr<void>(std::move(memory)), [](void* kept) noexcept {
        // Dropping it may enqueue, and a driver's threads must be at rest during the exit.
        if (!Session::have_finished()) {
            delete_unless_inherited(static_cast<std::shared_ptr<void>*>(kept));
        }
    });
    return nb::cast(nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>>(start, {bytes}, owner));
}

nb::object lend(const Session& session, std::size_t bytes) {
    return owning(session.run([&](Queue& queue) { return detail::lend_host_memory(queue, bytes); }),
                  bytes);
}

nb::object map_with(std::shared_ptr<void> (*map)(Queue&, const Bytes&), const Session& session,
                    const Memory& memory) {
    const Bytes bytes = memory.buffer<std::uint8_t>();
    return owning(session.run([&](Queue& queue) { return map(queue, bytes); }), bytes.size());
}

/// An object that keeps its state in the memory must not lose it to the host.
nb::object take(const Session& session, const Memory& memory) {
    return memory.is_shared() ? nb::none() : map_with(detail::hand_to_host, session, memory);
}

nb::dict pinned_use(const Session& session) {
    const detail::PinnedUse use = session.run(detail::pinned_use);
    nb::dict fields;
    fields["limit"] = use.limit;
    fields["in_use"] = use.in_use;
    fields["held"] = use.held;
    fields["allocations"] = use.allocations;
    return fields;
}

/// A view of a DLPack capsule's host memory, and whether it holds the bits of bfloat16, for which
/// NumPy has no type. Older versions of its own from_dlpack also lack bool, and pinned tensors.
nb::tuple view_of_tensor(const nb::ndarray<nb::ro>& tensor) {
    constexpr auto kBrainFloat = static_cast<std::uint8_t>(nb::dlpack::dtype_code::Bfloat);
    const bool is_brain_float = tensor.dtype().code == kBrainFloat;
    const Shape shape(tensor.shape_ptr(), tensor.shape_ptr() + tensor.ndim());
    const nb::capsule owner(new nb::ndarray<nb::ro>(tensor), [](void* kept) noexcept {
        delete static_cast<nb::ndarray<nb::ro>*>(kept);
    });
    const nb::ndarray<nb::numpy, nb::ro> view(
        tensor.data(), shape.size(), shape.data(), owner, tensor.stride_ptr(),
        is_brain_float ? nb::dtype<std::uint16_t>() : tensor.dtype());
    return nb::make_tuple(view, is_brain_float);
}

Memory copy_part(const Session& session, const Memory& memory, std::size_t first,
                 std::size_t bytes) {
    const auto part = memory.buffer<std::uint8_t>().slice(first, bytes);
    return session.run([&](Queue& queue) {
        const Bytes copy = queue.buffer<std::uint8_t>(bytes);
        queue.copy(part, copy.view());
        return copy;
    });
}

Memory switch_layout(const Session& session, const Memory& pictures, std::size_t pixels,
                     int channels, int channel_bytes, bool is_planar) {
    return session.run([&](Queue& queue) {
        return detail::switch_layout(queue, pictures.buffer<std::uint8_t>(),
                                     {pixels, channels, channel_bytes, is_planar});
    });
}

Memory widen_distances(const Session& session, const Memory& distances, bool are_roots) {
    return session.run([&](Queue& queue) {
        return detail::widen_distances(queue, distances.buffer<float>(), are_roots);
    });
}

Memory widen_integers(const Session& session, const Memory& values, int offset) {
    return session.run([&](Queue& queue) {
        return detail::widen_integers(queue, values.buffer<std::int32_t>(), offset);
    });
}

Arrays widen_neighbors(const Session& session, const Memory& distances, const Memory& indices,
                       double bound, int missing) {
    const detail::WideNeighbors wide = session.run([&](Queue& queue) {
        return detail::widen_neighbors(queue, distances.buffer<float>(),
                                       indices.buffer<std::int32_t>(), bound, missing);
    });
    return {wide.distances, wide.indices};
}

Memory split_indices(const Session& session, const Memory& indices, const Shape& slice, int axes) {
    return session.run([&](Queue& queue) {
        return detail::split_indices(queue, indices.buffer<std::int32_t>(), image_size(slice),
                                     axes);
    });
}

} // namespace

const Binding kArrayCalls([](nb::module_& module) {
    module.def("upload", upload);
    module.def("download", download);
    module.def("lend", lend);
    module.def("take", take);
    module.def("show", [](const Session& session, const Memory& memory) {
        return map_with(detail::show_to_host, session, memory);
    });
    module.def("pinned_use", pinned_use);
    module.def("set_pinned_limit", [](const Session& session, std::size_t bytes) {
        session.run([&](Queue& queue) { detail::set_pinned_limit(queue, bytes); });
    });
    module.def("view_of_tensor", view_of_tensor);
    module.def("copy_part", copy_part);
    module.def("switch_layout", switch_layout);
    module.def("widen_distances", widen_distances);
    module.def("widen_integers", widen_integers);
    module.def("widen_neighbors", widen_neighbors);
    module.def("split_indices", split_indices);
});

} // namespace ocellus::python
