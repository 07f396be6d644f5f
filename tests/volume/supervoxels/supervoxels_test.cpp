#include "catch.hpp"
#include "scenes/random.hpp"
#include "scenes/volumes.hpp"
#include "support/device.hpp"
#include "volume/padded.hpp"

#include <ocellus/supervoxels.hpp>

#include <array>
#include <cmath>
#include <set>

using namespace ocellus;
using namespace ocellus::test;

namespace {

using Bytes = std::vector<std::uint8_t>;
using Labels = std::vector<std::int32_t>;

struct Found {
    Labels labels;
    int count;
};

/// Between regions of larger volumes. It checks that each label is one region.
template <class T>
Found divide(Queue& on, const std::vector<T>& values, Size3 size, SupervoxelOptions options,
             const Bytes& mask = {}) {
    const auto channels = static_cast<int>(values.size() / size.voxels());
    const auto input = upload_padded(on, values, {size.width * channels, size.height, size.depth});
    const auto included = mask.empty() ? Volume<std::uint8_t>() : upload_padded(on, mask, size);
    options.mask = included;
    const Supervoxels result =
        supervoxels(on, {input, channels}, options, {padded_volume<std::int32_t>(on, size), 0});
    Found found{download_volume(on, result.labels), result.count};
    CHECK(scenes::are_connected(found.labels, size, found.count));
    return found;
}

SupervoxelOptions about(int count, float compactness = 10) {
    SupervoxelOptions options;
    options.count = count;
    options.compactness = compactness;
    return options;
}

SupervoxelOptions of_size(int size) {
    SupervoxelOptions options;
    options.size = size;
    return options;
}

/// Balls of three tissues in a fourth.
Labels tissues_of(Size3 size) {
    Labels tissues = scenes::balls(size, 60, 1);
    std::for_each(tissues.begin(), tissues.end(), [](std::int32_t& tissue) { tissue %= 4; });
    return tissues;
}

bool has_labels_only_in(const Found& found, const Bytes& mask) {
    return std::equal(
        mask.begin(), mask.end(), found.labels.begin(),
        [](std::uint8_t in, std::int32_t label) { return in != 0 ? label >= 0 : label == -1; });
}

} // namespace

TEST_CASE("a tiny volume of noise, with a mask, falls into connected supervoxels", "[small]") {
    constexpr Size3 kSize{11, 4, 3};
    const Bytes mask = scenes::random_voxels(kSize, 0.5, 1);
    const Bytes noise = scenes::scan_of(Labels(kSize.voxels(), 2), 40, 1);
    SupervoxelOptions options = of_size(4);
    options.iterations = 1;
    CHECK(has_labels_only_in(divide(queue(), noise, kSize, options, mask), mask));
}

TEST_CASE("supervoxels follow tissues, and are the same in both shapes") {
    constexpr Size3 kSize{67, 45, 51};
    const Labels tissues = tissues_of(kSize);
    const Bytes scan = scenes::scan_of(tissues, 6, 2);
    const Found found = divide(queue(Tuning::Cpu), scan, kSize, about(1000));
    CHECK(found.labels == divide(queue(Tuning::Gpu), scan, kSize, about(1000)).labels);
    CHECK(std::abs(found.count - 1000) < 100);
    const Found cubes = divide(queue(), scan, kSize, about(1000, 1e4));
    CHECK(scenes::share_astray(found.labels, tissues) < 0.02);
    CHECK(scenes::share_astray(cubes.labels, tissues) > 0.06);
}

TEST_CASE("every size, and noise at any compactness, gives about one supervoxel for each cell") {
    for (const Size3 size : {Size3{1, 1, 1},
                             {90, 1, 1},
                             {1, 90, 1},
                             {1, 1, 90},
                             {1, 31, 29},
                             {33, 27, 2},
                             {29, 23, 19}}) {
        for (const int count : {1, 20}) {
            CAPTURE(size.width, size.height, size.depth, count);
            const Bytes noise = scenes::scan_of(Labels(size.voxels(), 2), 50, 3);
            const Found found = divide(queue(), noise, size, about(count, 0.01F));
            CHECK(has_labels_only_in(found, Bytes(size.voxels(), 1)));
            CHECK(found.count <= count * 3 / 2);
            CHECK(found.count >= (size.voxels() > 1 ? count / 2 : 1));
        }
    }
}

TEST_CASE("supervoxels are cubes in physical units") {
    constexpr Size3 kSize{48, 24, 12};
    SupervoxelOptions options = about(64);
    options.spacing = {0.5, 1, 2};
    const Found found = divide(queue(), Bytes(kSize.voxels(), 7), kSize, options);
    const auto labels_along = [&](int length, int stride) {
        std::set<std::int32_t> labels;
        for (int i = 0; i < length; ++i) {
            labels.insert(found.labels[i * stride]);
        }
        return labels.size();
    };
    CHECK(labels_along(48, 1) == 4);
    CHECK(labels_along(24, 48) == 4);
    CHECK(labels_along(12, 48 * 24) == 4);
}

TEST_CASE("the count is that inside the mask, and values outside it have no effect") {
    constexpr Size3 kSize{40, 41, 42};
    Bytes mask(kSize.voxels());
    std::fill_n(mask.begin(), mask.size() / 3, 1);
    Bytes scan = scenes::scan_of(tissues_of(kSize), 6, 4);
    const Found found = divide(queue(), scan, kSize, about(100), mask);
    CHECK(has_labels_only_in(found, mask));
    CHECK(std::abs(found.count - 100) < 35);
    std::fill(scan.begin() + mask.size() / 3, scan.end(), 255);
    CHECK(divide(queue(), scan, kSize, about(100), mask).labels == found.labels);
    CHECK(divide(queue(), scan, kSize, about(100), Bytes(mask.size())).count == 0);
}

TEST_CASE(
    "an edge in the last of 64 bands is followed, and a value that is not finite is left out") {
    constexpr Size3 kSize{90, 70, 1};
    constexpr int kBands = 64;
    const Labels tissues = tissues_of(kSize);
    scenes::Random random(5);
    std::vector<float> bands(kSize.voxels() * kBands);
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const int signal = i % kBands == kBands - 1 ? tissues[i / kBands] : 0;
        bands[i] = static_cast<float>(1e4 * (signal - 5 + random.normal(0.02)));
    }
    bands[100 * kBands + 9] = NAN;
    bands[200 * kBands] = -HUGE_VALF;
    const Found found = divide(queue(Tuning::Cpu), bands, kSize, of_size(6));
    CHECK(found.labels == divide(queue(Tuning::Gpu), bands, kSize, of_size(6)).labels);
    CHECK(scenes::share_astray(found.labels, tissues) < 0.03);
    CHECK(std::count(found.labels.begin(), found.labels.end(), -1) == 2);
    CHECK((found.labels[100] == -1 && found.labels[200] == -1));
}

TEST_CASE("the noise of a small island does not break it up") {
    constexpr Size3 kSize{32, 32, 32};
    Bytes mask(kSize.voxels());
    for (int voxel = 0; voxel < 32 * 32 * 32; ++voxel) {
        const auto is_on_island = [](int place) { return place >= 14 && place < 18; };
        const auto is_on_shore = [](int place) { return place < 12 || place >= 20; };
        const std::array<int, 3> place{voxel % 32, voxel / 32 % 32, voxel / 1024};
        mask[voxel] = std::all_of(place.begin(), place.end(), is_on_island) ||
                      std::any_of(place.begin(), place.end(), is_on_shore);
    }
    const Bytes noise = scenes::scan_of(Labels(kSize.voxels(), 2), 50, 6);
    const Found found = divide(queue(Tuning::Cpu), noise, kSize, about(8, 1), mask);
    CHECK(found.count == 8 + 1);
    CHECK(found.labels == divide(queue(Tuning::Gpu), noise, kSize, about(8, 1), mask).labels);
}

TEST_CASE("a mask of thin sheets gets the count that is asked for") {
    constexpr Size3 kSize{60, 60, 41};
    Bytes mask(kSize.voxels());
    for (const int z : {3, 20, 37}) {
        std::fill_n(&mask[z * kSize.slice().area()], kSize.slice().area(), 1);
    }
    CHECK(std::abs(divide(queue(), mask, kSize, about(100), mask).count - 100) < 25);
}

TEST_CASE("a range keeps one bright voxel from hiding the edges") {
    constexpr Size3 kSize{40, 41, 42};
    const Labels tissues = tissues_of(kSize);
    std::vector<std::int16_t> scan(tissues.begin(), tissues.end());
    std::for_each(scan.begin(), scan.end(), [](std::int16_t& value) { value -= 1000; });
    scan[0] = INT16_MAX;
    SupervoxelOptions options = of_size(4);
    options.high = -997;
    CHECK(scenes::share_astray(divide(queue(), scan, kSize, options).labels, tissues) < 0.02);
}

TEST_CASE("an empty volume has no supervoxels, and bad requests are refused by name") {
    CHECK(supervoxels(queue(), {}).count == 0);
    const Volume<std::uint8_t> values(queue(), {130, 2, 2});
    CHECK_THROWS_WITH(BandsView(values, 65), mentions("channels"));
    CHECK_THROWS_WITH(BandsView(values, 3), mentions("multiple"));
    CHECK_THROWS_WITH(supervoxels(queue(), values, of_size(1)), mentions("size"));
    SupervoxelOptions options;
    options.mask = values.region(0, 0, 0, {130, 2, 1});
    CHECK_THROWS_WITH(supervoxels(queue(), values, options), mentions("mask is 130x2x1"));
}
