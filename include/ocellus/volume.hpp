#pragma once

// Volumes: stacks of slices. x runs along a row, y down a slice, and z through the stack.

#include <ocellus/queue.hpp>

namespace ocellus {

/// A volume's extent in voxels.
struct Size3 {
    int width = 0;
    int height = 0;
    int depth = 0;

    constexpr Size slice() const { return {width, height}; }
    constexpr std::size_t voxels() const {
        return slice().area() * static_cast<std::size_t>(depth);
    }
    constexpr bool empty() const { return slice().empty() || depth <= 0; }

    friend constexpr bool operator==(Size3 a, Size3 b) {
        return a.slice() == b.slice() && a.depth == b.depth;
    }
    friend constexpr bool operator!=(Size3 a, Size3 b) { return !(a == b); }
};

/// The distance between the centres of neighbouring voxels along each axis, in any one unit.
struct Spacing {
    double x = 1;
    double y = 1;
    double z = 1;
};

namespace detail {

/// The image that reaches from a volume's first row to its last. Throws InvalidArgument if a side
/// is negative, if slices overlap, or if it has 2^31 pixels or more.
OCELLUS_API Size rows_of_volume(Size3 size, int slice_rows);

} // namespace detail

/// Fewer than 2^31 voxels in an OpenCL buffer that someone else owns.
template <class T> class VolumeView {
public:
    using Element = T;

    VolumeView() = default;

    /// `pitch` is the distance between rows in bytes, and `slice_rows` that between slices in rows;
    /// 0 means that they are packed. The first voxel lies `offset` bytes into `memory`.
    VolumeView(cl_mem memory, Size3 size, std::size_t pitch = 0, int slice_rows = 0,
               std::size_t offset = 0)
        : size_(size), slice_rows_(slice_rows != 0 ? slice_rows : size.height),
          rows_(memory, detail::rows_of_volume(size, slice_rows_), pitch, offset) {}

    /// An image as a volume of one slice.
    explicit VolumeView(const ImageView<T>& image)
        : size_{image.width(), image.height(), 1}, slice_rows_(image.height()), rows_(image) {}

    cl_mem memory() const { return rows_.memory(); }
    Size3 size() const { return size_; }
    std::size_t pitch() const { return rows_.pitch(); }
    int slice_rows() const { return slice_rows_; }
    std::size_t offset() const { return rows_.offset(); }
    bool empty() const { return size_.empty(); }

    /// The box of `size` whose first voxel is (x, y, z), without a copy.
    VolumeView region(int x, int y, int z, Size3 size) const {
        detail::check_region({x, y, size.width, size.height}, size_.slice());
        detail::check_region({0, z, 1, size.depth}, {1, size_.depth});
        const std::size_t row = static_cast<std::size_t>(z) * slice_rows_ + y;
        return {memory(), size, pitch(), slice_rows_, offset() + row * pitch() + x * sizeof(T)};
    }

    /// One slice, for any operation on images.
    ImageView<T> slice(int z) const {
        return region(0, 0, z, {size_.width, size_.height, 1}).rows_;
    }

    /// All rows from the first to the last, with any that lie between slices.
    const ImageView<T>& rows() const { return rows_; }

private:
    Size3 size_;
    int slice_rows_ = 0;
    ImageView<T> rows_;
};

/// Voxels on the device. Copies share them; the last copy hands the memory back to the pool of
/// the queue that made it.
template <class T> class Volume : public detail::Owning<VolumeView<T>> {
public:
    Volume() = default;

    /// Packed, and not initialised.
    Volume(Queue& queue, Size3 size)
        : Volume(queue.image<T>(detail::rows_of_volume(size, size.height)), size) {}

    /// Wraps the caller's memory, so that an operation writes its result there. `owner`, if any,
    /// lives as long as the volume does.
    explicit Volume(const VolumeView<T>& view, std::shared_ptr<void> owner = nullptr)
        : detail::Owning<VolumeView<T>>(view, std::move(owner)) {}

private:
    Volume(const Image<T>& rows, Size3 size) : Volume({rows.memory(), size}, rows.owner()) {}
};

/// A new volume with the packed voxels at `from`.
template <class T> Volume<T> upload_volume(Queue& queue, const T* from, Size3 size) {
    Volume<T> to(queue, size);
    queue.upload(HostView<const T>(from, to.rows().size()), to.rows());
    return to;
}

/// Waits, and writes the voxels packed to `to`.
template <class T> void download_volume(Queue& queue, const VolumeView<T>& from, T* to) {
    const Size slice = from.size().slice();
    if (from.slice_rows() == slice.height) {
        queue.download(from.rows(), HostView<T>(to, from.rows().size()));
        return;
    }
    for (int z = 0; z < from.size().depth; ++z) {
        queue.download(from.slice(z), HostView<T>(to + z * slice.area(), slice));
    }
}

template <class T> std::vector<T> download_volume(Queue& queue, const VolumeView<T>& from) {
    std::vector<T> to(from.size().voxels());
    download_volume(queue, from, to.data());
    return to;
}

} // namespace ocellus
