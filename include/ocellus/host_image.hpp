#pragma once

#include <ocellus/export.hpp>
#include <ocellus/types.hpp>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

namespace ocellus {

namespace detail {

/// The pixel count of `size`. Throws InvalidArgument if it is negative, or 2^31 and more.
OCELLUS_API std::size_t checked_area(Size size);
/// Throws InvalidArgument unless `region` lies within an image of `size`.
OCELLUS_API void check_region(Rect region, Size size);

/// A view with a share in its memory. Moving from it leaves it empty.
template <class View> class Owning : public View {
public:
    Owning() = default;
    Owning(const View& view, std::shared_ptr<void> owner) : View(view), owner_(std::move(owner)) {}
    ~Owning() = default;

    Owning(const Owning&) = default;
    Owning& operator=(const Owning&) = default;
    Owning(Owning&& other) noexcept { swap(other); }
    Owning& operator=(Owning&& other) noexcept {
        Owning(std::move(other)).swap(*this);
        return *this;
    }

    View view() const { return *this; }
    /// What keeps the memory alive; null for memory that the caller wrapped without one.
    const std::shared_ptr<void>& owner() const { return owner_; }

private:
    void swap(Owning& other) noexcept {
        std::swap<View>(*this, other);
        owner_.swap(other.owner_);
    }

    std::shared_ptr<void> owner_;
};

} // namespace detail

/// Pixels in host memory that someone else owns. `T` may be const.
template <class T> class HostView {
public:
    HostView() = default;

    /// `stride` is the distance between rows in bytes; 0 means that they are packed.
    HostView(T* data, Size size, std::size_t stride = 0)
        : data_(data), size_(size),
          stride_(stride != 0 ? stride : sizeof(T) * static_cast<std::size_t>(size.width)) {}

    template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
    HostView(const HostView<Mutable>& view) : HostView(view.data(), view.size(), view.stride()) {}

    T* data() const { return data_; }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    std::size_t stride() const { return stride_; }
    bool empty() const { return size_.empty(); }

    T* row(int y) const {
        using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
        using Void = std::conditional_t<std::is_const_v<T>, const void, void>;
        Void* start = reinterpret_cast<Byte*>(data_) + static_cast<std::size_t>(y) * stride_;
        return static_cast<T*>(start);
    }
    T& operator()(int x, int y) const { return row(y)[x]; }

    HostView region(Rect box) const {
        detail::check_region(box, size_);
        return {row(box.y) + box.x, box.size(), stride_};
    }

private:
    T* data_ = nullptr;
    Size size_;
    std::size_t stride_ = 0;
};

/// Packed pixels in host memory. Copies share them, as copies of a cv::Mat do.
template <class T> class HostImage : public detail::Owning<HostView<T>> {
public:
    HostImage() = default;

    /// The pixels are not initialised.
    explicit HostImage(Size size)
        : HostImage(size, std::shared_ptr<T>(new T[detail::checked_area(size)],
                                             [](const T* pixels) { delete[] pixels; })) {}

    HostImage(Size size, const T& value) : HostImage(size) { std::fill(begin(), end(), value); }

    T* begin() const { return this->data(); }
    T* end() const { return this->data() + this->size().area(); }

protected:
    HostImage(Size size, const std::shared_ptr<T>& pixels)
        : detail::Owning<HostView<T>>({pixels.get(), size}, pixels) {}
};

/// Host memory that the device copies from and to directly, made by Queue::pinned.
template <class T> class PinnedImage : public HostImage<T> {
public:
    PinnedImage() = default;

private:
    friend class Queue;
    PinnedImage(Size size, const std::shared_ptr<T>& pixels) : HostImage<T>(size, pixels) {}
};

/// A device image as the host sees it, made by Queue::map. The last copy unmaps it.
template <class T> class MappedImage : public detail::Owning<HostView<T>> {
public:
    MappedImage() = default;

private:
    friend class Queue;
    MappedImage(const std::shared_ptr<T>& pixels, Size size, std::size_t stride)
        : detail::Owning<HostView<T>>({pixels.get(), size, stride}, pixels) {}
};

} // namespace ocellus
