#include "catch.hpp"
#include "scenes/random.hpp"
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

TEST_CASE("the ink is found under a gradient of light and a hard shadow") {
    const bool is_chalk = GENERATE(false, true);
    const auto rule = GENERATE(InkThreshold::Auto, InkThreshold::Adaptive);
    scenes::Random random(3);
    const HostImage<std::uint8_t> photo({301, 203});
    const HostImage<std::uint8_t> truth(photo.size());
    for (int y = 0; y < photo.height(); ++y) {
        for (int x = 0; x < photo.width(); ++x) {
            truth(x, y) = x % 37 / 2 == 9 || y % 29 == 11 ? 255 : 0;
            const double light = (1 - 0.0015 * x) * (x + y > 300 ? 0.7 : 1);
            const double level =
                is_chalk ? (truth(x, y) != 0 ? 240 : 100) : (truth(x, y) != 0 ? 90 : 240);
            photo(x, y) = static_cast<std::uint8_t>(level * light + random.normal(1.5));
        }
    }
    const auto on_device = upload_padded(queue(), photo);
    const auto mistakes = [&](InkThreshold threshold) {
        const auto found = queue().download(binarize_drawing(queue(), on_device, threshold));
        int count = 0;
        // Where the shadow meets the border, its tip is as narrow as a stroke.
        for (int y = 16; y < photo.height() - 16; ++y) {
            for (int x = 16; x < photo.width() - 16; ++x) {
                count += found(x, y) != truth(x, y) ? 1 : 0;
            }
        }
        return count;
    };
    CAPTURE(is_chalk, rule);
    CHECK(mistakes(rule) == 0);
    CHECK(mistakes(InkThreshold(128)) > 100);
}

TEST_CASE("a filled area on an even ground stays filled") {
    const HostImage<std::uint8_t> drawing({200, 200}, 250);
    for (int y = 50; y < 150; ++y) {
        std::fill_n(&drawing(50, y), 100, 10);
    }
    const Bytes lines = lines_of(drawing);
    CHECK(std::count(lines.begin(), lines.end(), 255) == 100 * 100);
}

TEST_CASE("a given threshold counts in 8-bit levels at any depth") {
    const HostImage<std::uint16_t> row({5, 1}, 65535);
    row(0, 0) = 0;
    row(1, 0) = 190 * 257;
    const auto at = [&](double level) {
        return pixels_of(queue(),
                         binarize_drawing(queue(), queue().upload(row), InkThreshold(level)));
    };
    CHECK(at(189) == Bytes{255, 0, 0, 0, 0});
    CHECK(at(191) == Bytes{255, 255, 0, 0, 0});
    CHECK_THROWS_WITH(at(256), mentions("threshold"));
    CHECK_THROWS_WITH(at(NAN), mentions("threshold"));
}

} // namespace
} // namespace ocellus::test
