// The native module only moves memory and calls the library. Array types, shapes, results and
// documentation are the business of the Python files in ocellus/.
#pragma once

#include <ocellus/queue.hpp>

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

/// As std::make_shared, for an object that a forked child must leave alone.
template <class T> std::shared_ptr<T> share(T&& object) {
    return std::shared_ptr<T>(new T(std::forward<T>(object)), [](const T* shared) {
        if (!inherited_opencl()) {
            delete shared;
        }
    });
}

template <class Work> auto without_gil(const Work& work) {
    const nb::gil_scoped_release unlocked;
    return work();
}

/// A context with one queue, which Python's threads take turns at. Copies share it.
class Session {
public:
    explicit Session(const std::string& device);

    /// Returns `work(Queue&)`, which runs without the GIL and so must not touch Python objects.
    template <class Work> auto run(const Work& work) const {
        enter_opencl();
        const nb::gil_scoped_release unlocked;
        const std::lock_guard turn(*mutex_);
        return work(*queue_);
    }

    const Device& device() const { return queue_->context().device(); }

private:
    std::shared_ptr<std::mutex> mutex_ = std::make_shared<std::mutex>();
    std::shared_ptr<Queue> queue_;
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
    Memory(const Picture& picture)
        : Memory(picture.bytes(), picture.owner(), shape_of(picture.size())) {}

    template <class T> Buffer<T> buffer() const { return {memory_, bytes_ / sizeof(T), owner_}; }

    template <class T> Image<T> image() const {
        return Image<T>({memory_, image_size(shape)}, owner_);
    }

    PictureView picture(bool bgr = false) const {
        return {picture_format(shape, bytes_, bgr), memory_, image_size(shape)};
    }

    Shape shape;

private:
    Memory(const detail::DeviceRows& rows, std::shared_ptr<void> owner, Shape extents);
    static Shape shape_of(Size size);

    cl_mem memory_;
    std::size_t bytes_;
    std::shared_ptr<void> owner_;
};

using Arrays = std::vector<Memory>;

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
