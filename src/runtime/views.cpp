// The checks that keep a view within its memory.

#include "runtime/opencl.hpp"
#include "runtime/operation.hpp"

#include <limits>

namespace ocellus {
namespace detail {

std::size_t checked_area(Size size) {
    const std::int64_t area = std::int64_t{size.width} * size.height;
    if (size.width < 0 || size.height < 0 || area > std::numeric_limits<std::int32_t>::max()) {
        refuse("image", "the size is " + to_text(size) +
                            "; sides cannot be negative, and the limit is 2^31 - 1 pixels");
    }
    return size.area();
}

void check_region(Rect region, Size size) {
    if (region.x < 0 || region.y < 0 || region.width < 0 || region.height < 0 ||
        region.width > size.width - region.x || region.height > size.height - region.y) {
        refuse("region", to_text(region.size()) + " at (" + std::to_string(region.x) + ", " +
                             std::to_string(region.y) + ") does not lie within " + to_text(size));
    }
}

void check_slice(std::size_t first, std::size_t count, std::size_t size) {
    if (first > size || count > size - first) {
        refuse("slice", std::to_string(count) + " elements from " + std::to_string(first) +
                            " do not lie within " + std::to_string(size));
    }
}

void check_view(const DeviceRows& view, std::size_t alignment) {
    constexpr std::string_view kName = "view";
    if (view.rows == 0 || view.row_bytes == 0) {
        return;
    }
    std::size_t capacity = 0;
    require(view.memory != nullptr && clGetMemObjectInfo(view.memory, CL_MEM_SIZE, sizeof(capacity),
                                                         &capacity, nullptr) == CL_SUCCESS,
            kName, "the memory is not an OpenCL buffer");
    require(view.pitch >= view.row_bytes, kName, "the pitch is less than a row; it counts bytes");
    require(view.rows == 1 || view.pitch <= std::numeric_limits<std::uint32_t>::max(), kName,
            "the pitch must be below 4 GiB");
    if (view.offset % alignment != 0 || view.pitch % alignment != 0) {
        refuse(kName, "offset and pitch must be multiples of " + std::to_string(alignment) +
                          " bytes for this element type");
    }
    const std::size_t span = (view.rows - 1) * view.pitch + view.row_bytes;
    if (view.offset > capacity || span > capacity - view.offset) {
        refuse(kName, std::to_string(span) + " bytes from offset " + std::to_string(view.offset) +
                          " do not fit a buffer of " + std::to_string(capacity));
    }
}

} // namespace detail

PictureView::PictureView(PixelFormat format, cl_mem memory, Size size, std::size_t pitch,
                         std::size_t offset)
    : size_(size), format_(format) {
    detail::checked_area(size);
    const std::size_t row_bytes = static_cast<std::size_t>(size.width) * format.pixel_bytes();
    bytes_ = {memory, offset, pitch != 0 ? pitch : row_bytes, row_bytes,
              static_cast<std::size_t>(size.height)};
    detail::check_view(bytes_,
                       format.channels() == 3 ? format.channel_bytes() : format.pixel_bytes());
}

PictureView PictureView::region(Rect box) const {
    detail::check_region(box, size_);
    return {format_, memory(), box.size(), pitch(),
            offset() + static_cast<std::size_t>(box.y) * pitch() +
                static_cast<std::size_t>(box.x) * format_.pixel_bytes()};
}

} // namespace ocellus
