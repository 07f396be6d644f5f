// The conversion to Lab, as the packed features show it.

#include "catch.hpp"
#include "image/superpixels/unblurred_lab.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/pictures.hpp"

#include <array>
#include <cmath>

using namespace ocellus;

namespace {

/// The definitions of sRGB and of CIE Lab, in the units of a packed colour.
std::array<double, 3> defined_lab(Rgb8 color) {
    const auto linear = [](double level) {
        const double value = level / 255;
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    const auto response = [&](double red, double green, double blue) {
        const double share =
            (red * linear(color.r) + green * linear(color.g) + blue * linear(color.b)) /
            (red + green + blue);
        return share > 216.0 / 24389 ? std::cbrt(share) : share * 841 / 108 + 4.0 / 29;
    };
    const double x = response(0.412453, 0.357580, 0.180423);
    const double y = response(0.212671, 0.715160, 0.072169);
    const double z = response(0.019334, 0.119193, 0.950227);
    return {2.55 * (116 * y - 16), 500 * (x - y) + 128, 200 * (y - z) + 128};
}

HostImage<Rgb8> random_colors(Size size) {
    test::Random random(1);
    // A fifth of the levels are at each end of the range, so that the cube's corners occur.
    const auto level = [&] {
        return static_cast<std::uint8_t>(std::clamp(random.integer(-85, 340), 0, 255));
    };
    HostImage<Rgb8> colors(size);
    std::generate(colors.begin(), colors.end(), [&] { return Rgb8{level(), level(), level()}; });
    return colors;
}

template <class Pixel, class Convert>
std::vector<std::uint32_t> lab_of(const HostImage<Rgb8>& colors, const Convert& convert) {
    const auto lab = test::unblurred_lab(test::queue(), test::converted<Pixel>(colors, convert));
    return {lab.begin(), lab.end()};
}

void check_against_definition(Queue& queue, Size size) {
    const HostImage<Rgb8> colors = random_colors(size);
    const auto lab = test::unblurred_lab(queue, colors);
    double worst = 0;
    test::for_each_pixel(size, [&](int x, int y) {
        const auto [l, a, b] = defined_lab(colors(x, y));
        const auto byte = [&](unsigned index) { return lab(x, y) >> (8 * index) & 255U; };
        worst = std::max({worst, std::abs(byte(0) - l), std::abs(byte(1) - a),
                          std::abs(byte(2) - b), std::abs(byte(3) - 1.0)});
    });
    CHECK(worst < 0.7); // 0.5 is the rounding
}

} // namespace

TEST_CASE("Lab of a few pixels follows the definition", "[small]") {
    check_against_definition(test::queue(), {9, 2});
}

TEST_CASE("Lab follows the definition in both shapes") {
    check_against_definition(test::queue(Tuning::Gpu), {651, 77});
    check_against_definition(test::queue(Tuning::Cpu), {651, 77});
}

TEST_CASE("Lab is the same whatever the pixel type") {
    const HostImage<Rgb8> colors = random_colors({45, 9});
    const auto expected = lab_of<Rgb8>(colors, [](Rgb8 c) { return c; });
    const auto wide = [](int level) { return static_cast<std::uint16_t>(257 * level); };
    const auto unit = [](int level) { return static_cast<float>(level) / 255; };
    CHECK(lab_of<Bgra8>(colors, [](Rgb8 c) { return Bgra8{c.b, c.g, c.r, c.g}; }) == expected);
    CHECK(lab_of<Bgr16>(colors, [&](Rgb8 c) {
              return Bgr16{wide(c.b), wide(c.g), wide(c.r)};
          }) == expected);
    CHECK(lab_of<Rgba32f>(colors, [&](Rgb8 c) {
              return Rgba32f{unit(c.r), unit(c.g), unit(c.b), 0};
          }) == expected);
    CHECK(lab_of<std::uint8_t>(colors, [](Rgb8 c) { return c.g; }) ==
          lab_of<Rgb8>(colors, [](Rgb8 c) {
              return Rgb8{c.g, c.g, c.g};
          }));
}
