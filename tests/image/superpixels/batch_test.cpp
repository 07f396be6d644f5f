#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

#include <ocellus/batch.hpp>

#include <cstring>

using namespace ocellus;
using namespace ocellus::test;

namespace {

/// Blocks of random colours with noise, whose brightness differs from seed to seed.
template <class Channel> HostImage<Rgb<Channel>> blocks(Size size, int seed) {
    scenes::Random random(static_cast<std::uint64_t>(seed));
    const int gain = sizeof(Channel) == 1 ? 1 : 1 << (2 * seed % 8);
    const HostImage<Rgb<Channel>> picture(size);
    scenes::for_each_pixel(size, [&](int x, int y) {
        const int block = (x + seed) / 7 * 37 + (y + x / 3) / 9 * 101 + seed * 53;
        const auto level = [&](int factor) {
            return static_cast<Channel>(gain * (block * factor % 200 + random.integer(0, 39)));
        };
        picture(x, y) = {level(1), level(3), level(7)};
    });
    return picture;
}

/// Each in a buffer of its own, with a pitch.
template <class Channel = std::uint8_t>
std::vector<Picture> pictures_of(Queue& queue, Size size, int count) {
    std::vector<Picture> pictures;
    pictures.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
        pictures.emplace_back(upload_padded(queue, blocks<Channel>(size, i)));
    }
    return pictures;
}

std::vector<PictureView> views_of(const std::vector<Picture>& pictures) {
    return {pictures.begin(), pictures.end()};
}

void check_equals_single_calls(Queue& queue, const std::vector<PictureView>& pictures,
                               const SuperpixelOptions& options) {
    const SuperpixelBatch batch = batch_superpixels(queue, pictures, options);
    REQUIRE(batch.counts.size() == pictures.size());
    const auto rows = queue.download(batch.regions);
    for (int i = 0; i < rows.height(); ++i) {
        CAPTURE(i);
        const Superpixels single = superpixels(queue, pictures[i], options);
        const Superpixels own = batch.picture(queue, i);
        REQUIRE(own.count() == single.count());
        CHECK(pixels_of(queue, own.labels) == pixels_of(queue, single.labels));
        auto expected = queue.download(single.regions);
        expected.resize(static_cast<std::size_t>(rows.width()), Superpixel{});
        CHECK(std::memcmp(rows.row(i), expected.data(), rows.stride()) == 0);
    }
}

/// Of kernels, whose names have a slash; those of transfers and fills have none.
std::size_t launches_of_all(Queue& queue) {
    std::size_t total = 0;
    for (const StageTime& stage : queue.take_profile()) {
        total += stage.name.find('/') != std::string::npos ? stage.calls : 0;
    }
    return total;
}

} // namespace

TEST_CASE("a small batch equals the single calls", "[small]") {
    SuperpixelOptions options;
    options.size = 5;
    options.iterations = 1;
    check_equals_single_calls(queue(), views_of(pictures_of(queue(), {13, 9}, 2)), options);
}

TEST_CASE("a batch equals the single calls, with any options") {
    const Size size = GENERATE(Size{1, 1}, Size{97, 61}, Size{700, 75});
    const auto pictures = pictures_of(queue(), size, 4);
    SuperpixelOptions options;
    options.size = GENERATE(4, 13, 70);
    options.iterations = options.size == 13 ? 0 : 3;
    options.refine = GENERATE(false, true);
    CAPTURE(size.width, options.size, options.refine);
    check_equals_single_calls(queue(), views_of(pictures), options);
}

TEST_CASE("each picture of a batch has its own range of values") {
    const auto pictures = pictures_of<std::uint16_t>(queue(), {50, 40}, 4);
    check_equals_single_calls(queue(), views_of(pictures), {});
}

TEST_CASE("a batch may have huge superpixels, tall pictures, or a mask") {
    const Size size = GENERATE(Size{1100, 6}, Size{6, 2400}, Size{60, 50});
    SuperpixelOptions options;
    options.size = size.width > 1000 ? 2000 : 8;
    const HostImage<std::uint8_t> stripes(size);
    scenes::for_each_pixel(size, [&](int x, int y) { stripes(x, y) = (x + y) % 5 != 0 ? 1 : 0; });
    const auto mask = queue().upload(stripes);
    options.mask = size.width == 60 ? mask.view() : ImageView<std::uint8_t>();
    check_equals_single_calls(queue(), views_of(pictures_of(queue(), size, 3)), options);
}

TEST_CASE("a stack is read in place, in as many passes as it needs") {
    // A pass takes at most 65535 groups of 8 rows.
    constexpr Size kSize{2, 2300};
    constexpr int kCount = 230;
    const auto stack =
        queue().upload(blocks<std::uint8_t>({kSize.width, kSize.height * kCount}, 1));
    std::vector<PictureView> pictures;
    pictures.reserve(kCount);
    for (int i = 0; i < kCount; ++i) {
        pictures.emplace_back(stack.region({0, i * kSize.height, kSize.width, kSize.height}));
    }
    SuperpixelOptions options;
    options.size = 300;
    options.iterations = 0;
    const SuperpixelBatch batch = batch_superpixels(queue(), pictures, options);
    for (const int i : {0, 226, 227, kCount - 1}) {
        const Superpixels single = superpixels(queue(), pictures[i], options);
        CHECK(batch.counts[i] == single.count());
        CHECK(pixels_of(queue(), batch.labels.slice(i)) == pixels_of(queue(), single.labels));
    }
}

TEST_CASE("a batch takes no more launches than one picture") {
    Queue counting = counting_queue();
    const auto pictures = pictures_of(counting, {64, 48}, 9);
    SuperpixelOptions options;
    options.refine = true;
    superpixels(counting, pictures[0], options);
    const std::size_t single = launches_of_all(counting);
    batch_superpixels(counting, views_of(pictures), options);
    CHECK(launches_of_all(counting) == single);
}

TEST_CASE("a ragged batch of pictures is refused by name") {
    auto pictures = pictures_of(queue(), {20, 10}, 3);
    pictures[2] = queue().image<Rgb8>({20, 11});
    CHECK_THROWS_WITH(batch_superpixels(queue(), views_of(pictures)),
                      mentions("ragged: picture 2 is 20x11, and picture 0 is 20x10"));
    pictures[1] = queue().image<Bgr8>({20, 10});
    CHECK_THROWS_WITH(batch_superpixels(queue(), views_of(pictures)),
                      mentions("picture 1 has another pixel format than picture 0"));
    CHECK(batch_superpixels(queue(), {}).counts.empty());
}
