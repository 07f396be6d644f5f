#pragma once

#include <ocellus/context.hpp>
#include <ocellus/memory.hpp>
#include <ocellus/picture.hpp>

#include <string>
#include <vector>

namespace ocellus {

namespace detail {

struct QueueState;

/// Rows of bytes in host memory: a host view without its type.
template <class Void> struct HostRows {
    Void* data = nullptr;
    std::size_t stride = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
};

template <class Void, class T> HostRows<Void> host_rows(const HostView<T>& view) {
    return {view.data(), view.stride(), sizeof(T) * static_cast<std::size_t>(view.width()),
            static_cast<std::size_t>(view.height())};
}

} // namespace detail

/// A point in a queue's work. A default Event is already complete.
class OCELLUS_API Event {
public:
    Event() = default;
    /// Retains the caller's event.
    explicit Event(cl_event event);

    /// Blocks the host until the work before this point is done.
    void wait() const;
    bool done() const;
    /// Not retained for the caller.
    cl_event handle() const { return event_.get(); }

private:
    std::shared_ptr<_cl_event> event_;
};

struct QueueOptions {
    /// Record the device's time for each stage. It slows every launch a little.
    bool profile = false;
    /// The most device memory, in bytes, that the queue's pool holds; 0 means the device's size.
    std::size_t memory_limit = 0;
};

struct StageTime {
    std::string name;
    double milliseconds = 0;
    std::size_t calls = 0;
};

/// The state of a queue's pool, in bytes.
struct MemoryUse {
    std::size_t in_use = 0;      ///< Asked for, and not yet handed back.
    std::size_t peak = 0;        ///< The greatest `in_use` since reset_peak_memory.
    std::size_t held = 0;        ///< Taken from the device, idle blocks included.
    std::size_t allocations = 0; ///< How many blocks were ever taken from the device.
};

/// An in-order stream of work on a device, with the pool that its memory comes from. Use one
/// per thread. Calls enqueue their work and return, unless they say that they wait.
///
/// The pool reuses memory in this queue's order. An image that another queue uses must therefore
/// stay alive until that work is done, or until this queue waits for it.
class OCELLUS_API Queue {
public:
    explicit Queue(const Context& context, const QueueOptions& options = {});
    /// Enqueues on the caller's in-order queue, which it retains.
    static Queue adopt(const Context& context, cl_command_queue queue,
                       const QueueOptions& options = {});

    /// Waits for the queue's work. Images and buffers may outlive it.
    ~Queue();
    Queue(Queue&& other) noexcept;
    Queue& operator=(Queue&& other) noexcept;

    const Context& context() const;
    /// Not retained for the caller.
    cl_command_queue handle() const;

    // Memory. New memory is packed and not initialised.

    template <class T> Buffer<T> buffer(std::size_t size) {
        auto block = allocate(size, sizeof(T));
        return {block.get(), size, block};
    }
    template <class T> Image<T> image(Size size) {
        auto block = allocate(detail::checked_area(size), sizeof(T));
        return Image<T>(ImageView<T>(block.get(), size), block);
    }
    Picture picture(PixelFormat format, Size size);

    template <class View> void fill(const View& view, const typename View::Element& value) {
        fill_bytes(view.bytes(), &value, sizeof(value));
    }
    /// The two have the same size and do not overlap.
    template <class T> void copy(const ImageView<T>& from, const ImageView<T>& to) {
        copy_bytes(from.bytes(), to.bytes());
    }
    template <class T> void copy(const BufferView<T>& from, const BufferView<T>& to) {
        copy_bytes(from.bytes(), to.bytes());
    }

    // Plain transfers are done with the host memory when they return. Downloads wait. On a CPU
    // uploads wait for earlier work too, and so does an operation's first use of a lens or sphere.

    template <class T> void upload(const HostView<T>& from, const ImageView<std::decay_t<T>>& to) {
        write(detail::host_rows<const void>(from), to.bytes());
    }
    template <class T> Image<std::decay_t<T>> upload(const HostView<T>& from) {
        auto to = image<std::decay_t<T>>(from.size());
        upload(from, to);
        return to;
    }
    template <class T> void upload(const T* from, const BufferView<T>& to) {
        const std::size_t bytes = to.size() * sizeof(T);
        write({from, bytes, bytes, 1}, to.bytes());
    }
    template <class T> Buffer<T> upload(const T* from, std::size_t size) {
        auto to = buffer<T>(size);
        upload(from, to);
        return to;
    }
    template <class T> Buffer<T> upload(const std::vector<T>& from) {
        return upload(from.data(), from.size());
    }
    /// `stride` is the distance between rows in bytes; 0 means that they are packed.
    Picture upload(PixelFormat format, const void* pixels, Size size, std::size_t stride = 0);

    template <class T> void download(const ImageView<T>& from, const HostView<T>& to) {
        read(from.bytes(), detail::host_rows<void>(to));
    }
    template <class T> HostImage<T> download(const ImageView<T>& from) {
        HostImage<T> to(from.size());
        download(from, to);
        return to;
    }
    template <class T> void download(const BufferView<T>& from, T* to) {
        const std::size_t bytes = from.size() * sizeof(T);
        read(from.bytes(), {to, bytes, bytes, 1});
    }
    template <class T> std::vector<T> download(const BufferView<T>& from) {
        std::vector<T> to(from.size());
        download(from, to.data());
        return to;
    }
    void download(const PictureView& from, void* pixels, std::size_t stride = 0);

    /// Waits, and shows the image to the host for reading and writing: without a copy where the
    /// device shares the host's memory. No operation may use the image while it is mapped.
    template <class T> MappedImage<T> map(const ImageView<T>& view) {
        return {std::static_pointer_cast<T>(map_bytes(view.bytes())), view.size(), view.pitch()};
    }

    // Asynchronous transfers. Leave the pinned image alive and alone until the event completes.

    template <class T> PinnedImage<T> pinned(Size size) {
        return {size, std::static_pointer_cast<T>(pin(detail::checked_area(size) * sizeof(T)))};
    }
    template <class T> Event upload_async(const PinnedImage<T>& from, const ImageView<T>& to) {
        return write_async(detail::host_rows<const void>(from), to.bytes());
    }
    template <class T> Event download_async(const ImageView<T>& from, const PinnedImage<T>& to) {
        return read_async(from.bytes(), detail::host_rows<void>(to));
    }
    /// Fills the first `from.size()` pixels of `to`.
    template <class T> Event download_async(const BufferView<T>& from, const PinnedImage<T>& to) {
        detail::check_slice(0, from.size(), to.size().area());
        const std::size_t bytes = from.size() * sizeof(T);
        return read_async(from.bytes(), {to.data(), bytes, bytes, 1});
    }

    // Order.

    /// The point after everything enqueued so far.
    Event mark();
    /// Holds back this queue's later work until `event`, of any queue of the context, completes.
    void wait(const Event& event);
    /// Blocks the host until everything enqueued is done.
    void finish();

    // Accounting.

    /// Waits, and returns the time per stage since the last call, in the order of first use.
    /// Empty without QueueOptions::profile.
    std::vector<StageTime> take_profile();
    MemoryUse memory_use() const;
    void reset_peak_memory();
    /// Gives the pool's idle memory back to the device.
    void trim();

    detail::QueueState& state() const { return *state_; }

private:
    explicit Queue(std::unique_ptr<detail::QueueState> state);

    std::shared_ptr<_cl_mem> allocate(std::size_t count, std::size_t element_bytes);
    void fill_bytes(const detail::DeviceRows& to, const void* pattern, std::size_t pattern_bytes);
    void copy_bytes(const detail::DeviceRows& from, const detail::DeviceRows& to);
    void write(const detail::HostRows<const void>& from, const detail::DeviceRows& to);
    void read(const detail::DeviceRows& from, const detail::HostRows<void>& to);
    Event write_async(const detail::HostRows<const void>& from, const detail::DeviceRows& to);
    Event read_async(const detail::DeviceRows& from, const detail::HostRows<void>& to);
    std::shared_ptr<void> map_bytes(const detail::DeviceRows& view);
    std::shared_ptr<void> pin(std::size_t bytes);

    std::unique_ptr<detail::QueueState> state_;
};

} // namespace ocellus
