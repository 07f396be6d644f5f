#pragma once

#include <ocellus/export.hpp>
#include <ocellus/handles.hpp>
#include <ocellus/host_image.hpp>
#include <ocellus/types.hpp>

#include <memory>
#include <utility>

namespace ocellus {

namespace detail {

/// Rows of bytes in an OpenCL buffer: a view without its type.
struct DeviceRows {
    cl_mem memory = nullptr;
    std::size_t offset = 0;
    std::size_t pitch = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
};

/// Throws InvalidArgument unless the rows are aligned, do not overlap and lie within the buffer.
OCELLUS_API void check_view(const DeviceRows& view, std::size_t alignment);
/// Throws InvalidArgument unless `count` elements from `first` lie within `size`.
OCELLUS_API void check_slice(std::size_t first, std::size_t count, std::size_t size);

/// Kernels read elements of 2, 4, 8 and 16 bytes as one vector, which must be aligned to its size.
template <class T> constexpr std::size_t device_alignment() {
    constexpr std::size_t kSize = sizeof(T);
    return 16 % kSize == 0 ? kSize : alignof(T);
}

} // namespace detail

/// Elements in an OpenCL buffer that someone else owns.
template <class T> class BufferView {
public:
    using Element = T;

    BufferView() = default;

    /// `size` elements, starting `offset` bytes into `memory`.
    BufferView(cl_mem memory, std::size_t size, std::size_t offset = 0)
        : memory_(memory), size_(size), offset_(offset) {
        detail::check_view(bytes(), detail::device_alignment<T>());
    }

    cl_mem memory() const { return memory_; }
    std::size_t size() const { return size_; }
    std::size_t offset() const { return offset_; }
    bool empty() const { return size_ == 0; }

    BufferView slice(std::size_t first, std::size_t count) const {
        detail::check_slice(first, count, size_);
        return {memory_, count, offset_ + first * sizeof(T)};
    }

    detail::DeviceRows bytes() const {
        return {memory_, offset_, size_ * sizeof(T), size_ * sizeof(T), 1};
    }

private:
    cl_mem memory_ = nullptr;
    std::size_t size_ = 0;
    std::size_t offset_ = 0;
};

/// Pixels in an OpenCL buffer that someone else owns.
template <class T> class ImageView {
public:
    using Element = T;

    ImageView() = default;

    /// `pitch` is the distance between rows in bytes; 0 means that they are packed. The top-left
    /// pixel lies `offset` bytes into `memory`.
    ImageView(cl_mem memory, Size size, std::size_t pitch = 0, std::size_t offset = 0)
        : memory_(memory), size_(size), pitch_(pitch != 0 ? pitch : row_bytes()), offset_(offset) {
        detail::checked_area(size);
        detail::check_view(bytes(), detail::device_alignment<T>());
    }

    cl_mem memory() const { return memory_; }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    std::size_t pitch() const { return pitch_; }
    std::size_t offset() const { return offset_; }
    bool empty() const { return size_.empty(); }

    /// A part of the image, without a copy. Operations never read outside it.
    ImageView region(Rect box) const {
        detail::check_region(box, size_);
        return {memory_, box.size(), pitch_,
                offset_ + static_cast<std::size_t>(box.y) * pitch_ +
                    static_cast<std::size_t>(box.x) * sizeof(T)};
    }

    detail::DeviceRows bytes() const {
        return {memory_, offset_, pitch_, row_bytes(), static_cast<std::size_t>(size_.height)};
    }

private:
    std::size_t row_bytes() const { return static_cast<std::size_t>(size_.width) * sizeof(T); }

    cl_mem memory_ = nullptr;
    Size size_;
    std::size_t pitch_ = 0;
    std::size_t offset_ = 0;
};

/// Elements on the device, starting at the beginning of their OpenCL buffer. Copies share them;
/// the last copy hands the memory back to the pool of the queue that made it.
template <class T> class Buffer : public detail::Owning<BufferView<T>> {
public:
    Buffer() = default;

    /// Wraps the caller's memory, so that an operation writes its result there. `owner`, if any,
    /// lives as long as the buffer does.
    Buffer(cl_mem memory, std::size_t size, std::shared_ptr<void> owner = nullptr)
        : detail::Owning<BufferView<T>>({memory, size}, std::move(owner)) {}

    /// The first `count` elements, sharing the memory.
    Buffer first(std::size_t count) const {
        detail::check_slice(0, count, this->size());
        return {this->memory(), count, this->owner()};
    }
};

/// Pixels on the device. Copies share them; the last copy hands the memory back to the pool of
/// the queue that made it.
template <class T> class Image : public detail::Owning<ImageView<T>> {
public:
    Image() = default;

    /// Wraps the caller's memory, so that an operation writes its result there. `owner`, if any,
    /// lives as long as the image does.
    explicit Image(const ImageView<T>& view, std::shared_ptr<void> owner = nullptr)
        : detail::Owning<ImageView<T>>(view, std::move(owner)) {}
};

} // namespace ocellus
