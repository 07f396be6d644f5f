// Cuts a picture of a panorama down to what it covers.

#include "runtime/operation.hpp"

#include <ocellus/layers.hpp>

#include <algorithm>
#include <cstring>

namespace ocellus {
namespace {

/// Which rows and which columns hold a covered pixel, in ascending order.
struct Covered {
    std::vector<int> rows;
    std::vector<int> columns;
};

/// The last channel of a pixel is its alpha, or its grey.
template <class Channel>
Covered find_covered(const HostView<const std::uint8_t>& bytes, int channels, Channel half) {
    const std::size_t step = sizeof(Channel) * static_cast<std::size_t>(channels);
    std::vector<std::uint8_t> in_column(static_cast<std::size_t>(bytes.width()));
    Covered covered;
    for (int y = 0; y < bytes.height(); ++y) {
        const std::uint8_t* alphas = bytes.row(y) + step - sizeof(Channel);
        bool in_row = false;
        for (std::size_t x = 0; x < in_column.size(); ++x) {
            Channel alpha{};
            std::memcpy(&alpha, alphas + x * step, sizeof(alpha));
            if (alpha >= half) {
                in_column[x] = 1;
                in_row = true;
            }
        }
        if (in_row) {
            covered.rows.push_back(y);
        }
    }
    for (std::size_t x = 0; x < in_column.size(); ++x) {
        if (in_column[x] != 0) {
            covered.columns.push_back(static_cast<int>(x));
        }
    }
    return covered;
}

Covered find_covered(const HostView<const std::uint8_t>& bytes, PixelFormat format) {
    if (format.type == ChannelType::Uint8) {
        return find_covered<std::uint8_t>(bytes, format.channels(), 1U << 7U);
    }
    if (format.type == ChannelType::Uint16) {
        return find_covered<std::uint16_t>(bytes, format.channels(), 1U << 15U);
    }
    return find_covered(bytes, format.channels(), 0.5F);
}

/// In a closed panorama the box may start after any gap between columns, and go round the edge.
Rect smallest_box(const Covered& covered, int width, bool closed) {
    const auto& [rows, columns] = covered;
    Rect box{columns.front(), rows.front(), columns.back() - columns.front() + 1,
             rows.back() - rows.front() + 1};
    for (std::size_t i = 1; closed && i < columns.size(); ++i) {
        const int around = width - (columns[i] - columns[i - 1] - 1);
        if (around < box.width) {
            box.x = columns[i];
            box.width = around;
        }
    }
    return box;
}

} // namespace

HostLayer crop_layer(PixelFormat format, const void* pixels, Size size, std::size_t stride,
                     bool closed) {
    constexpr std::string_view kName = "crop_layer";
    detail::require(format.channels() != 3, kName,
                    "the picture has no alpha channel, so it is not known what it covers: pass "
                    "RGBA pixels or a grey mask");
    HostLayer layer;
    layer.size = size;
    layer.format = format;
    if (detail::checked_area(size) == 0) {
        return layer;
    }
    const auto bytes_of = [&](int count) {
        return static_cast<std::size_t>(count) * format.pixel_bytes();
    };
    detail::require(pixels != nullptr, kName, "the pixels are null");
    detail::require(stride == 0 || stride >= bytes_of(size.width), kName,
                    "the stride is shorter than a row");
    const HostView<const std::uint8_t> bytes(static_cast<const std::uint8_t*>(pixels), size,
                                             std::max(stride, bytes_of(size.width)));
    const Covered covered = find_covered(bytes, format);
    if (covered.rows.empty()) {
        return layer;
    }

    const Rect box = layer.box = smallest_box(covered, size.width, closed);
    const int before_edge = std::min(box.width, size.width - box.x);
    layer.pixels.reserve(box.size().area() * format.pixel_bytes());
    for (int y = box.y; y < box.y + box.height; ++y) {
        const std::uint8_t* row = bytes.row(y);
        layer.pixels.insert(layer.pixels.end(), row + bytes_of(box.x),
                            row + bytes_of(box.x + before_edge));
        layer.pixels.insert(layer.pixels.end(), row, row + bytes_of(box.width - before_edge));
    }
    return layer;
}

} // namespace ocellus
