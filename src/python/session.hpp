// The native module only moves memory and calls the library. Array types, shapes, results and
// documentation are the business of the Python files in ocellus/.
#pragma once

#include "native_call.hpp"

#include <ocellus/volume.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace ocellus::python {

namespace nb = nanobind;

/// Whether OpenCL was started by a process that this one was forked from. A driver's threads do
/// not survive a fork, so every call would hang, even one that only releases something.
bool inherited_opencl();

/// Throws after such a fork. Call it before anything that starts OpenCL or uses it.
void enter_opencl();

template <class T> void delete_unless_inherited(const T* object) {
    if (!inherited_opencl()) {
        delete object;
    }
}

/// As std::make_shared, for an object that a forked child must leave alone.
template <class T> std::shared_ptr<T> share(T&& object) {
    return std::shared_ptr<T>(new T(std::forward<T>(object)), delete_unless_inherited<T>);
}

template <class Work> auto without_gil(const Work& work) {
    const NativeCall call;
    return work();
}

/// A context with one queue, which Python's threads take turns at. Copies share it.
class Session {
public:
    explicit Session(const std::string& device);

    /// Returns `work(Queue&)`, which runs without the GIL and so must not touch Python objects.
    /// Ctrl-C and the interpreter's exit end it at its next launch.
    template <class Work> auto run(const Work& work) const {
        enter_opencl();
        const NativeCall call;
        const auto turn = wait_for_turn();
        return work(shared_->queue);
    }

    const Device& device() const { return shared_->queue.context().device(); }

    /// For the exit: a driver's threads must not be at work while its library is unloaded.
    static void finish_all();
    static bool have_finished();

private:
    struct Shared {
        explicit Shared(const Context& context) : queue(context) {}

        Queue queue;
        /// A signal's handler runs within a call, and may make another.
        std::recursive_timed_mutex mutex;
    };

    std::unique_lock<std::recursive_timed_mutex> wait_for_turn() const;
    /// Of all sessions. The GIL guards it.
    static std::vector<std::weak_ptr<Shared>>& all();

    std::shared_ptr<Shared> shared_;
};

using Shape = std::vector<std::size_t>;

/// The first two axes are the rows and columns.
Size image_size(const Shape& shape);

/// Of a packed array of that many bytes. A third axis is the channels.
PixelFormat picture_format(const Shape& shape, std::size_t bytes, bool bgr = false);

/// A packed array on the device, without its type.
class Memory {
public:
    template <class T>
    Memory(const Buffer<T>& buffer) : Memory(buffer.bytes(), buffer.owner(), {buffer.size()}) {}
    template <class T>
    Memory(const Image<T>& image) : Memory(image.bytes(), image.owner(), shape_of(image.size())) {}
    template <class T>
    Memory(const Volume<T>& volume) : Memory(Image<T>(volume.rows(), volume.owner())) {}
    Memory(const Picture& picture)
        : Memory(picture.bytes(), picture.owner(), shape_of(picture.size())) {}

    template <class T> Buffer<T> buffer() const { return {memory_, bytes_ / sizeof(T), owner_}; }

    template <class T> Image<T> image() const {
        return Image<T>({memory_, image_size(shape)}, owner_);
    }

    PictureView picture(bool bgr = false) const {
        return {picture_format(shape, bytes_, bgr), memory_, image_size(shape)};
    }

    /// Of a stack, whose first axis counts them.
    std::vector<PictureView> pictures(bool bgr) const;

    /// Whether anything but this object holds the memory.
    bool is_shared() const { return owner_.use_count() > 1 || owner_->use_count() > 1; }

    Shape shape;

private:
    Memory(const detail::DeviceRows& rows, std::shared_ptr<void> owner, Shape extents);
    static Shape shape_of(Size size);

    cl_mem memory_;
    std::size_t bytes_;
    std::shared_ptr<std::shared_ptr<void>> owner_;
};

using Arrays = std::vector<Memory>;

/// The pictures of a batch, which Python gives as one stack or as several.
std::vector<PictureView> pictures_of(const Arrays& stacks, bool bgr = false);
std::vector<ImageView<std::uint8_t>> masks_of(const Arrays& stacks);

/// A copy for np.frombuffer.
template <class T> nb::bytearray to_bytes(const std::vector<T>& values) {
    return nb::bytearray(values.data(), values.size() * sizeof(T));
}

/// A source adds its calls to the module by defining one of these.
struct Binding {
    using Function = void (*)(nb::module_& module);

    explicit Binding(Function bind) { all().push_back(bind); }

    static std::vector<Function>& all() {
        static std::vector<Function> functions;
        return functions;
    }
};

} // namespace ocellus::python
