#include "catch.hpp"
#include "oracle.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/stereo.hpp"
#include "support/device.hpp"
#include "support/pictures.hpp"

#include <ocellus/error.hpp>

namespace ocellus::test {
namespace {

StereoOptions searching(int min_disparity, int max_disparity, int paths = 4) {
    StereoOptions options;
    options.min_disparity = min_disparity;
    options.max_disparity = max_disparity;
    options.paths = paths;
    return options;
}

HostImage<float> match(const StereoPair& pair, const StereoOptions& options,
                       Queue& queue = test::queue()) {
    return queue.download(stereo(queue, upload_padded(queue, pair.left),
                                 upload_padded(queue, pair.right), options,
                                 padded_image<float>(queue, pair.left.size())));
}

double density(const HostView<float>& disparity) {
    double found = 0;
    for_each_pixel(disparity.size(),
                   [&](int x, int y) { found += std::isnan(disparity(x, y)) ? 0 : 1; });
    return found / static_cast<double>(disparity.size().area());
}

void add_noise(const HostImage<std::uint8_t>& picture, double sigma, Random& random) {
    for (std::uint8_t& level : picture) {
        level = static_cast<std::uint8_t>(std::clamp(level + random.normal(sigma), 0.0, 255.0));
    }
}

/// Noisy enough that every filter has something to decide.
StereoPair noisy(StereoPair pair, double sigma) {
    Random random(7);
    add_noise(pair.left, sigma, random);
    add_noise(pair.right, sigma, random);
    return pair;
}

void check_with_oracle(const StereoPair& pair, const StereoOptions& options,
                       Queue& queue = test::queue()) {
    CAPTURE(pair.left.width(), pair.left.height(), options.min_disparity, options.max_disparity,
            options.paths);
    CHECK(same_bits(match(pair, options, queue), match_plainly(pair.left, pair.right, options)));
}

TEST_CASE("a tiny pair equals the oracle", "[small]") {
    StereoOptions options = searching(-1, 5, 8);
    options.speckle_size = 20;
    const StereoPair pair = board_pair({35, 2}, 1, 1);
    check_with_oracle(pair, options);
    CHECK(density(match_plainly(pair.left, pair.right, options)) > 0.3);
}

TEST_CASE("every size and range equals the oracle") {
    const int paths = GENERATE(4, 8);
    for (const Size size : {Size{1, 1}, {2, 40}, {9, 1}, {33, 9}, {64, 17}, {101, 37}}) {
        for (const auto& [low, high] : {std::pair(0, 128), {-91, 12}, {3, 4}, {-300, -290}}) {
            StereoOptions options = searching(low, high, paths);
            options.speckle_size = size.width / 8;
            check_with_oracle(noisy(board_pair(size, 3, 9), 40), options);
        }
    }
}

TEST_CASE("every option does as the oracle does") {
    const StereoPair pair = noisy(street_pair({160, 48}), 6);
    Random random(3);
    for (int trial = 0; trial < 6; ++trial) {
        StereoOptions options =
            searching(random.integer(-9, 2), random.integer(12, 23), 4 + trial % 2 * 4);
        options.large_penalty = trial == 0 ? 220 : random.integer(30, 220);
        options.small_penalty = trial == 0 ? 220 : random.integer(0, 30);
        options.uniqueness = static_cast<float>(random.uniform(0, 0.4));
        options.left_right_tolerance = random.integer(0, 3);
        options.speckle_size = random.integer(0, 40);
        options.speckle_range = static_cast<float>(random.uniform(0.1, 2));
        check_with_oracle(pair, options);
    }
}

TEST_CASE("a range of 512 finds a near board") {
    const StereoPair pair = board_pair({1300, 14}, -10, 430);
    const StereoOptions options = searching(-20, 492);
    check_with_oracle(pair, options);
    CHECK(match(pair, options)(650, 7) == Approx(430).margin(0.25));
}

TEST_CASE("ranges up to 1024 equal the oracle", "[.][long]") {
    const int cells = GENERATE(129, 257, 700, 1024);
    check_with_oracle(noisy(board_pair({1100, 12}, 5, cells / 2), 30), searching(0, cells, 8));
}

TEST_CASE("bands give the same disparities") {
    const StereoPair pair = noisy(street_pair({90, 100}), 4);
    const StereoOptions options = searching(0, 128, GENERATE(4, 8));
    Queue tight(queue().context(), {true, std::size_t{380'000} * options.paths});
    check_with_oracle(pair, options, tight);
    std::size_t passes = 0;
    for (const StageTime& stage : tight.take_profile()) {
        passes += stage.name.find("follow_") != std::string::npos ? stage.calls : 0;
    }
    CHECK(passes >= 3); // n bands take 2n - 1
}

TEST_CASE("12 megapixels with 256 disparities fit in 2 GB", "[.][long]") {
    const StereoPair pair = board_pair({4000, 3000}, 40, 250);
    Queue roomy(queue().context());
    const DisparityScore score =
        score_disparity(match(pair, searching(0, 256), roomy), pair.disparity, 0.5);
    CHECK(roomy.memory_use().held < 2'000'000'000);
    CHECK(score.density > 0.99);
    CHECK(score.wrong < 0.001);
}

TEST_CASE("a street is matched to a fraction of a pixel, and its sky is not") {
    const StereoPair pair = street_pair({414, 125});
    const HostImage<float> found = match(pair, searching(0, 32, GENERATE(4, 8)));
    CHECK(score_disparity(found, pair.disparity, 1).density > 0.85);
    CHECK(score_disparity(found, pair.disparity, 1).wrong < 0.03);
    CHECK(score_disparity(found, pair.disparity, 0.25).wrong < 0.3);
    CHECK(density(found.region({190, 0, 30, 15})) == 0);
}

TEST_CASE("the left border is matched as far as the pictures overlap") {
    const HostImage<float> found = match(board_pair({150, 40}, 20, 20), {});
    CHECK(density(found.region({0, 0, 20, 40})) == 0);
    CHECK(density(found.region({24, 0, 126, 40})) > 0.99);
}

TEST_CASE("a blank wall has no disparity, whatever the sensor's noise") {
    const StereoPair pair = board_pair({160, 90}, 12, 12);
    std::fill_n(pair.left.begin(), 160 * 60, 180);
    std::fill_n(pair.right.begin(), 160 * 60, 180);
    const HostImage<float> found = match(noisy(pair, GENERATE(0.0, 0.5, 3.0)), {});
    CHECK(density(found.region({0, 0, 160, 45})) == 0);
    CHECK(density(found.region({20, 60, 140, 30})) > 0.99);
}

TEST_CASE("colour and 16 bits match as grey bytes do") {
    const StereoPair pair = noisy(street_pair({160, 48}), 3);
    const StereoOptions options = searching(0, 16);
    const auto color = [](std::uint8_t level) { return Bgr8{level, level, level}; };
    const int gain = GENERATE(257, 16); // 12 bits of the 16
    const auto wide = [&](std::uint8_t level) { return static_cast<std::uint16_t>(level * gain); };
    const auto left = upload_padded(queue(), converted<std::uint16_t>(pair.left, wide));
    const auto right = upload_padded(queue(), converted<Bgr8>(pair.right, color));
    const Image<float> found = stereo(queue(), left, right, options);
    CHECK(same_bits(queue().download(found), match(pair, options)));
}

TEST_CASE("the disparity is a DepthView as it is") {
    const StereoPair pair = street_pair({414, 125});
    const Image<float> disparity =
        stereo(queue(), queue().upload(pair.left), queue().upload(pair.right), searching(0, 32));
    const HostImage<float> meters = queue().download(depth_to_meters(
        queue(), {disparity, DepthEncoding::disparity(pair.camera)}, pair.camera.left));
    const double ground_ahead = 1.65 * pair.camera.left.fy / (115 - pair.camera.left.cy);
    CHECK(meters(207, 115) == Approx(ground_ahead).epsilon(0.03));
    CHECK(meters(205, 5) == 0);
}

TEST_CASE("bad input is refused by name, and empty input is not") {
    const auto picture = queue().image<std::uint8_t>({8, 6});
    const auto refusal = [&](const StereoOptions& options) {
        stereo(queue(), picture, picture, options);
    };
    CHECK_THROWS_WITH(stereo(queue(), picture, picture.region({0, 0, 7, 6})), mentions("7x6"));
    CHECK_THROWS_WITH(refusal(searching(0, 64, 6)), mentions("paths"));
    CHECK_THROWS_WITH(refusal(searching(5, 5)), mentions("max_disparity"));
    CHECK_THROWS_WITH(refusal(searching(-1, 1024)), mentions("max_disparity"));
    StereoOptions options;
    options.small_penalty = options.large_penalty + 1;
    CHECK_THROWS_WITH(refusal(options), mentions("small_penalty"));
    const auto wide = queue().image<std::uint8_t>({(1 << 17) + 1, 1});
    CHECK_THROWS_WITH(stereo(queue(), wide, wide), mentions("131072"));
    CHECK(stereo(queue(), PictureView(), PictureView()).empty());
}

} // namespace
} // namespace ocellus::test
