#include "catch.hpp"
#include "support/device.hpp"
#include "support/pictures.hpp"

#include <ocellus/polylines.hpp>
#include <ocellus/range.hpp>
#include <ocellus/superpixels.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

using namespace ocellus;

namespace {

constexpr PixelFormat kGray16{ChannelType::Uint16, ChannelOrder::Gray};
constexpr PixelFormat kGrayFloat{ChannelType::Float32, ChannelOrder::Gray};
constexpr Size kSize{37, 9};

/// Every level from 0 to 255 is in it.
int level_at(int x, int y) {
    return (y * kSize.width + x) * 7 % 256;
}

template <class T>
HostImage<T> stored(const std::function<double(int)>& encode, Size size = kSize,
                    int (*level)(int, int) = level_at) {
    return test::drawn<T>(size, [&](int x, int y) { return encode(level(x, y)); });
}

/// The greatest difference from the 8-bit picture, in its levels.
template <class T> double error_after_fitting(const HostImage<T>& picture) {
    Queue& queue = test::queue();
    const Picture fitted = fit_range(queue, test::upload_padded(queue, picture));
    const HostImage<float> shares = queue.download(*fitted.as<float>());
    double error = 0;
    test::for_each_pixel(kSize, [&](int x, int y) {
        error = std::max(error, std::abs(255.0 * shares(x, y) - level_at(x, y)));
    });
    return error;
}

std::pair<double, double> range_of(std::vector<float> values) {
    const Size size{static_cast<int>(values.size()), 1};
    const ValueRange range = value_range(kGrayFloat, values.data(), size);
    // The device must agree with the host.
    Queue& queue = test::queue();
    const Picture picture = queue.upload(kGrayFloat, values.data(), size);
    CHECK(test::pixels_of(queue, *fit_range(queue, picture).as<float>()) ==
          test::pixels_of(queue, *fit_range(queue, picture, range).as<float>()));
    return {range.black, range.white};
}

} // namespace

TEST_CASE("floats on any customary scale become the 8-bit picture", "[small]") {
    const std::vector<std::function<double(int)>> encodings{
        [](int v) { return v / 255.0; },         [](int v) { return v; },
        [](int v) { return v - 128; },           [](int v) { return v * 257 - 32768; },
        [](int v) { return v / 127.5 - 1; },     [](int v) { return (v - 114.2) / 57.3; },
        [](int v) { return v * 16777216.0; },    [](int v) { return v * 16843009.0; },
        [](int v) { return v * 0.0371 + 1e-9; }, [](int v) { return v * 16; }};
    for (std::size_t i = 0; i < encodings.size(); ++i) {
        CAPTURE(i);
        CHECK(error_after_fitting(stored<float>(encodings[i])) < 1e-3);
    }
}

TEST_CASE("8 to 16 bits in 16 become the 8-bit picture") {
    for (const int bits : {8, 10, 12, 14, 16}) {
        CAPTURE(bits);
        const double white = (1 << bits) - 1;
        const auto scaled = stored<std::uint16_t>([&](int v) { return v * white / 255 + 0.5; });
        CHECK(value_range(kGray16, scaled.data(), kSize).white == white);
        CHECK(error_after_fitting(scaled) < 1e-3);
        CHECK(error_after_fitting(stored<std::uint16_t>([&](int v) { return v * white / 255; })) <
              1e-3);
        CHECK(error_after_fitting(stored<std::uint16_t>([&](int v) { return v << (bits - 8); })) <
              1e-3);
    }
}

TEST_CASE("levels between those of 8 bits are kept", "[small]") {
    Queue& queue = test::queue();
    const std::vector<std::uint16_t> values{2000, 2001, 2002, 2003};
    const Picture fitted = fit_range(queue, queue.upload(kGray16, values.data(), {4, 1}));
    const std::vector<float> shares = test::pixels_of(queue, *fitted.as<float>());
    for (std::size_t i = 0; i < values.size(); ++i) {
        CHECK(shares[i] == Approx(values[i] / 4095.0));
    }
}

TEST_CASE("a dark or faint picture stays so where its scale can be told") {
    using Range = std::pair<double, double>;
    CHECK(range_of({0.1F, 0.2F}) == Range{0, 1});
    CHECK(range_of({3, 20}) == Range{0, 255});
    CHECK(range_of({25.5F, 178.5F}) == Range{0, 255});
    CHECK(range_of({3 * 257, 9 * 257}) == Range{0, 65535});
    CHECK(range_of({410, 2867}) == Range{0, 4095});
    CHECK(range_of({-0.8F, 0.4F}) == Range{-1, 1});
    CHECK(range_of({-102, 50}) == Range{-128, 127});
    CHECK(range_of({-1024, 3071}) == Range{-1024, 3071});
    CHECK(range_of({0.5F, 1.25F}) == Range{0, 1.25});
}

TEST_CASE("gaps and rounding errors do not move the range") {
    using Range = std::pair<double, double>;
    CHECK(range_of({NAN, INFINITY, -INFINITY, -3.4e38F, 0, 200}) == Range{0, 255});
    CHECK(range_of({-1e-7F, 0.5F}) == Range{0, 1});
    CHECK(range_of({NAN}) == Range{0, 1});
    CHECK(range_of({-5, -5}) == Range{0, 1});
}

TEST_CASE("alpha has no say in the range, and keeps its own") {
    Queue& queue = test::queue();
    const PixelFormat format{ChannelType::Uint16, ChannelOrder::Rgba};
    const std::vector<std::uint16_t> pixel{4095, 1, 819, 65535};
    CHECK(value_range(format, pixel.data(), {1, 1}).white == 4095);
    std::vector<float> shares(4);
    queue.download(fit_range(queue, queue.upload(format, pixel.data(), {1, 1})), shares.data());
    CHECK(shares[0] == Approx(1));
    CHECK(shares[2] == Approx(0.2));
    CHECK(shares[3] == Approx(1));
}

TEST_CASE("a given range overrides the rule, and is checked") {
    Queue& queue = test::queue();
    const std::vector<float> values{-50, 0, 25, 100, 900, NAN};
    const Picture picture = queue.upload(kGrayFloat, values.data(), {6, 1});
    CHECK(test::pixels_of(queue, *fit_range(queue, picture, {{-25, 103}}).as<float>()) ==
          std::vector<float>{0, 25 / 128.0F, 50 / 128.0F, 125 / 128.0F, 1, 0});
    CHECK_THROWS_WITH(fit_range(queue, picture, {{3, 3}}), mentions("must differ"));
    CHECK_THROWS_WITH(fit_range(queue, picture, {{0, NAN}}), mentions("white"));
    CHECK(fit_range(queue, PictureView()).empty());
}

TEST_CASE("the range is found across all tiles of a large picture") {
    const Size size{4200, 37};
    HostImage<float> picture(size, 0.5F);
    picture(size.width - 1, size.height - 1) = 8;
    picture(700, 20) = -2;
    Queue& queue = test::queue();
    const auto fitted = queue.download(*fit_range(queue, queue.upload(picture)).as<float>());
    CHECK(static_cast<std::size_t>(std::count(fitted.begin(), fitted.end(), 0.25F)) ==
          size.area() - 2);
}

TEST_CASE("operations apply the rule by themselves") {
    const Size size{96, 64};
    const auto disc = [](int x, int y) { return std::hypot(x - 45, y - 30) < 21 ? 179 : 26; };
    Queue& queue = test::queue();
    const auto results_of = [&](const auto& picture) {
        const auto pixels = queue.upload(picture);
        return std::pair(test::pixels_of(queue, superpixels(queue, pixels).labels),
                         test::pixels_of(queue, edge_map(queue, edges(queue, pixels))));
    };
    const auto expected = results_of(stored<std::uint8_t>([](int v) { return v; }, size, disc));
    CHECK(results_of(stored<std::uint16_t>([](int v) { return 16 * v; }, size, disc)) == expected);
    CHECK(results_of(stored<float>([](int v) { return v; }, size, disc)) == expected);
}
