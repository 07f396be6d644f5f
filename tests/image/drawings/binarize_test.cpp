#include "catch.hpp"
#include "support/device.hpp"

#include <ocellus/polylines.hpp>

#include <cmath>

namespace ocellus::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class Pixel> Bytes lines_of(const HostImage<Pixel>& picture) {
    return pixels_of(queue(), binarize_drawing(queue(), upload_padded(queue(), picture)));
}

template <class Pixel> Bytes lines_of(std::initializer_list<Pixel> row) {
    const HostImage<Pixel> picture({static_cast<int>(row.size()), 1});
    std::copy(row.begin(), row.end(), picture.begin());
    return lines_of(picture);
}

/// A slanted stroke and the last column, in a picture wider than one work-item's run.
template <class Pixel> HostImage<Pixel> strokes(Pixel ink, Pixel ground) {
    HostImage<Pixel> picture({601, 9}, ground);
    for (int y = 0; y < picture.height(); ++y) {
        picture(252 + y, y) = picture(600, y) = ink;
    }
    return picture;
}

TEST_CASE("the lines of a drawing are found on paper and on a blackboard, in any format") {
    const auto truth = strokes<std::uint8_t>(255, 0);
    const Bytes expected(truth.begin(), truth.end());
    CHECK(lines_of(strokes<std::uint8_t>(140, 150)) == expected);
    CHECK(lines_of(strokes<std::uint8_t>(1, 0)) == expected);
    CHECK(lines_of(strokes<Bgra16>({900, 0, 0, 0}, {0, 0, 3, 65535})) == expected);
    CHECK(lines_of(strokes<Rgb32f>({0.1F, NAN, -4}, {0.9F, 7, 0.8F})) == expected);
}

TEST_CASE("a drawing is split halfway between its extremes, and the fewer pixels are its lines",
          "[small]") {
    CHECK(lines_of<std::uint8_t>({10, 60, 61, 110, 110}) == Bytes{255, 255, 0, 0, 0});
    CHECK(lines_of<std::uint8_t>({10, 60, 61, 110}) == Bytes{0, 0, 255, 255});
    CHECK(lines_of<std::uint8_t>({90, 90, 90}) == Bytes{0, 0, 0});
    // The means 5 1/3 and 5 2/3 round to either side of the threshold, 5.
    const Rgb8 black{0, 0, 0};
    CHECK(lines_of<Rgb8>({black, black, {5, 5, 6}, {5, 6, 6}, {10, 10, 10}}) ==
          Bytes{0, 0, 0, 255, 255});
    CHECK(binarize_drawing(queue(), PictureView()).empty());
}

} // namespace
} // namespace ocellus::test
