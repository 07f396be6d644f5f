#include "catch.hpp"
#include "scenes/random.hpp"
#include "scenes/volumes.hpp"
#include "support/device.hpp"
#include "volume/padded.hpp"

#include <ocellus/distance.hpp>
#include <ocellus/volume_distance.hpp>

#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

using Mask = std::vector<std::uint8_t>;
using Labels = std::vector<std::int32_t>;

struct Found {
    std::vector<float> distance;
    Labels nearest;

    bool operator==(const Found& other) const {
        return distance == other.distance && nearest == other.nearest;
    }
};

/// Between regions of larger volumes.
template <class Voxel>
Found transform(Queue& on, const std::vector<Voxel>& voxels, Size3 size,
                const VolumeDistanceOptions& options) {
    const Volume<Voxel> input = upload_padded(on, voxels, size);
    VolumeDistances result{padded_volume<float>(on, size), padded_volume<std::int32_t>(on, size)};
    if constexpr (sizeof(Voxel) == 1) {
        result = volume_distances(on, input, options, result);
    } else {
        result = label_distances(on, input, options, result);
    }
    return {download_volume(on, result.distance), download_volume(on, result.nearest)};
}

template <class Voxel>
Found in_slabs(Queue& on, const std::vector<Voxel>& voxels, Size3 size,
               const VolumeDistanceOptions& options, HostVolumeDistances result) {
    Found found{std::vector<float>(voxels.size()), Labels(options.nearest ? voxels.size() : 0)};
    result.distance = found.distance.data();
    result.nearest = found.nearest.data();
    if constexpr (sizeof(Voxel) == 1) {
        volume_distances(on, voxels.data(), size, options, result);
    } else {
        label_distances(on, voxels.data(), size, options, result);
    }
    return found;
}

/// Tries every pair of voxels. With spacings that are short in binary, all of it is exact.
template <class Voxel>
Found brute_force(const std::vector<Voxel>& voxels, Size3 size,
                  const VolumeDistanceOptions& options) {
    const auto kind = [&](int i) -> int {
        return sizeof(Voxel) > 1 ? voxels[i] : (voxels[i] != 0) != options.invert;
    };
    const auto square = [&](int a, int b) {
        const int area = size.width * size.height;
        const int rows = a % area / size.width - b % area / size.width;
        const int slices = a / area - b / area;
        const double x = (a % size.width - b % size.width) * options.spacing.x;
        const double y = rows * options.spacing.y;
        const double z = slices * options.spacing.z;
        return x * x + y * y + z * z;
    };
    Found found;
    const auto count = static_cast<int>(voxels.size());
    for (int voxel = 0; voxel < count; ++voxel) {
        const bool stays = kind(voxel) == 0 && !options.signed_distance;
        std::pair<double, int> best = stays ? std::pair(0.0, voxel) : std::pair(HUGE_VAL, -1);
        for (int site = 0; site < count && !stays; ++site) {
            if (kind(site) != kind(voxel)) {
                best = std::min(best, {square(voxel, site), site});
            }
        }
        const double distance = std::min(std::sqrt(best.first), options.max_distance);
        found.distance.push_back(static_cast<float>(kind(voxel) == 0 ? -distance : distance));
        if (options.nearest) {
            found.nearest.push_back(std::sqrt(best.first) <= options.max_distance ? best.second
                                                                                  : -1);
        }
    }
    return found;
}

VolumeDistanceOptions with_nearest(Spacing spacing = {}, bool is_signed = false) {
    return {spacing, false, is_signed, true};
}

/// Touching objects, some of one label, with specks of others.
Labels objects(Size3 size, std::uint64_t seed) {
    scenes::Random random(seed);
    Labels labels = scenes::balls(size, 60, seed);
    for (std::int32_t& label : labels) {
        label = random.chance(0.01) ? INT32_MIN + random.integer(0, 1) : label % 5 * 65536;
    }
    return labels;
}

const std::vector<Size3> kSizes{{1, 1, 1},  {70, 1, 1}, {1, 70, 1},  {1, 1, 70},  {37, 19, 1},
                                {1, 9, 35}, {35, 1, 9}, {17, 13, 7}, {3, 5, 150}, {5, 150, 2}};

} // namespace

TEST_CASE("a tiny volume equals brute force, whole and in slabs", "[small]") {
    constexpr Size3 kSize{17, 5, 3};
    const VolumeDistanceOptions options = with_nearest({1, 1.5, 2}, true);
    const Labels labels = objects(kSize, 1);
    const Found truth = brute_force(labels, kSize, options);
    CHECK(transform(queue(), labels, kSize, options) == truth);
    CHECK(in_slabs(queue(), labels, kSize, options, {nullptr, nullptr, 4500, {}}) == truth);
    const Mask mask = scenes::random_voxels(kSize, 0.05, 1);
    CHECK(transform(queue(), mask, kSize, {}) == brute_force(mask, kSize, {}));
}

TEST_CASE("a picture's distances are cut as those of a slice are", "[small]") {
    constexpr Size3 kSize{9, 7, 1};
    const Mask mask = scenes::random_voxels(kSize, 0.05, 1);
    const Found truth = brute_force(mask, kSize, {{}, false, false, true, 2});
    const auto slice = upload_volume(queue(), mask.data(), kSize);
    const Distances found =
        distance_transform(queue(), slice.slice(0), {{}, {}, false, false, true, true, 2});
    CHECK(Found{pixels_of(queue(), found.distance), pixels_of(queue(), found.nearest)} == truth);
    const std::vector<std::int64_t> squares = pixels_of(queue(), found.squared);
    CHECK(std::equal(squares.begin(), squares.end(), truth.nearest.begin(),
                     [](std::int64_t square, int site) { return (square < 0) == (site < 0); }));
    CHECK(std::count(squares.begin(), squares.end(), -1) > 0);
}

TEST_CASE("distances and sites equal brute force at every size") {
    for (const Size3 size : kSizes) {
        for (const double density : {0.0, 0.004, 0.2, 1.0}) {
            CAPTURE(size.width, size.height, size.depth, density);
            const Mask mask = scenes::random_voxels(size, density, 2);
            for (const VolumeDistanceOptions& options :
                 {VolumeDistanceOptions{}, with_nearest(), with_nearest({2, 3, 0.75}),
                  with_nearest({1, 1, 2.5}, true),
                  VolumeDistanceOptions{{}, true, true, true, 3}}) {
                CHECK(transform(queue(), mask, size, options) == brute_force(mask, size, options));
            }
        }
    }
}

TEST_CASE("each label is measured to the nearest other one") {
    for (const Size3 size : kSizes) {
        CAPTURE(size.width, size.height, size.depth);
        const Labels labels = objects(size, 3);
        for (const VolumeDistanceOptions& options :
             {with_nearest(), with_nearest({3, 1, 2}, true),
              VolumeDistanceOptions{{}, false, false, true, 2}}) {
            CHECK(transform(queue(), labels, size, options) == brute_force(labels, size, options));
        }
    }
}

TEST_CASE("far sites and any spacing give the true distance, and the same sites in both shapes") {
    for (const Size3 size : {Size3{70, 150, 90}, {3, 9000, 2}, {9000, 2, 3}, {2, 3, 9000}}) {
        for (const Spacing spacing : {Spacing{}, {0.7, 0.11, 2.3}, {1e-3, 300, 1}}) {
            CAPTURE(size.width, size.height, size.depth, spacing.y);
            Mask mask = scenes::random_voxels(size, 2e-5, 4);
            mask[1] = 0;
            const Found found = transform(queue(Tuning::Cpu), mask, size, with_nearest(spacing));
            CHECK(found == transform(queue(Tuning::Gpu), mask, size, with_nearest(spacing)));
            const std::vector<double> squares = scenes::squared_distances(mask, size, spacing);
            CHECK(std::equal(squares.begin(), squares.end(), found.distance.begin(),
                             [](double square, float distance) {
                                 return std::abs(distance - std::sqrt(square)) <= 3e-7 * distance;
                             }));
        }
    }
}

TEST_CASE("a volume that does not fit goes in slabs, with the same result") {
    constexpr Size3 kSize{45, 70, 51};
    const VolumeDistanceOptions options = with_nearest({0.7, 1, 1.9}, true);
    const Labels labels = scenes::balls(kSize, 9, 5);
    const Found whole = transform(queue(), labels, kSize, options);
    std::vector<double> shares;
    const auto note_share = [&](double share) { shares.push_back(share); };

    SECTION("within a limit that it is given") {
        Queue own(queue().context());
        constexpr std::size_t kLimit = 1 << 19;
        CHECK(in_slabs(own, labels, kSize, options, {nullptr, nullptr, kLimit, note_share}) ==
              whole);
        CHECK(own.memory_use().peak <= kLimit);
    }
    SECTION("when the memory runs out") {
        Queue own(queue().context(), {false, 1 << 20});
        CHECK(in_slabs(own, labels, kSize, options, {nullptr, nullptr, 0, note_share}) == whole);
    }
    REQUIRE(shares.size() > 4);
    CHECK((std::is_sorted(shares.begin(), shares.end()) && shares.back() == 1));
}

TEST_CASE("scratch is at most 8 bytes a voxel") {
    constexpr Size3 kSize{101, 67, 33};
    const Mask mask = scenes::random_voxels(kSize, 0.01, 6);
    for (const VolumeDistanceOptions& options : {VolumeDistanceOptions{}, with_nearest({}, true)}) {
        Queue own(queue().context());
        const auto input = upload_volume(own, mask.data(), kSize);
        const VolumeDistances result = volume_distances(own, input, options);
        CHECK(own.memory_use().peak - own.memory_use().in_use <= 8 * kSize.voxels());
    }
}

TEST_CASE("an empty volume has no distances, and bad requests are refused by name") {
    CHECK(volume_distances(queue(), Volume<std::uint8_t>(queue(), {4, 0, 3})).distance.empty());
    const Volume<std::int32_t> labels(queue(), {2, 2, 2});
    CHECK_THROWS_WITH(label_distances(queue(), labels, {{1, 1, 0}}), mentions("spacing.z"));
    CHECK_THROWS_WITH(label_distances(queue(), labels, {{1, 1, 1e7}}), mentions("million"));
    CHECK_THROWS_WITH(label_distances(queue(), labels, {{}, true}), mentions("inverted"));
    CHECK_THROWS_WITH(Volume<float>(queue(), {2048, 1024, 1024}), mentions("2^31"));
    CHECK_THROWS_AS(labels.region(0, 0, 1, {2, 2, 2}), InvalidArgument);
    CHECK_THROWS_AS(VolumeView<std::int32_t>(labels.memory(), {2, 2, 1 << 20}), InvalidArgument);
}
