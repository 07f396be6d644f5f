// Outputs that are passed as `reuse` are written in place, also those that an operation can only
// make elsewhere first.

#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "support/device.hpp"

#include <ocellus/ocellus.hpp>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr Size kSize{96, 64};

Image<std::uint8_t> square_on_black() {
    HostImage<std::uint8_t> picture(kSize, 0);
    for_each_pixel({40, 30}, [&](int x, int y) { picture(x + 20, y + 16) = 200; });
    return queue().upload(picture);
}

template <class T> std::vector<std::uint8_t> bytes_of(const Buffer<T>& buffer) {
    return queue().download(BufferView<std::uint8_t>(buffer.memory(), buffer.size() * sizeof(T)));
}

/// `again` must fill a buffer of the caller's with what `first` holds, and return that buffer.
template <class T, class Again> void check_in_place(const Buffer<T>& first, const Again& again) {
    REQUIRE_FALSE(first.empty());
    const auto mine = queue().buffer<T>(first.size());
    const Buffer<T> returned = again(Buffer<T>(mine.memory(), mine.size()));
    CHECK(returned.memory() == mine.memory());
    CHECK(bytes_of(mine) == bytes_of(first));
}

} // namespace

TEST_CASE("the records of superpixels are written in place") {
    const auto picture = square_on_black();
    check_in_place(superpixels(queue(), picture).regions, [&](const Buffer<Superpixel>& mine) {
        return superpixels(queue(), picture, {}, {{}, mine, {}}).regions;
    });
}

TEST_CASE("the paths of polylines are written in place") {
    const auto picture = square_on_black();
    check_in_place(polylines(queue(), picture).paths, [&](const Buffer<Path>& mine) {
        Polylines reuse;
        reuse.paths = mine;
        return polylines(queue(), picture, {}, reuse).paths;
    });
}

TEST_CASE("planes are written in place") {
    const auto picture = square_on_black();
    const auto wall = queue().upload(HostImage<float>(kSize, 2));
    const Intrinsics camera{80, 80, 47.5, 31.5};
    check_in_place(planes(queue(), picture, wall, camera).planes, [&](const Buffer<Plane>& mine) {
        Planes reuse;
        reuse.planes = mine;
        return planes(queue(), picture, wall, camera, {}, reuse).planes;
    });
}

TEST_CASE("the weights of seams are written in place") {
    const DeviceLayers pair(queue(),
                            {ellipse_layer({0, 0, 60, 64}), ellipse_layer({35, 3, 61, 57})});
    const Seams first = find_seams(queue(), pair.layers, kSize);
    Seams mine;
    SECTION("those of an earlier result") {
        mine = find_seams(queue(), pair.layers, kSize);
    }
    SECTION("the caller's own, with a pitch") {
        for (const auto& weights : first.weights) {
            mine.weights.push_back(padded_image<std::uint16_t>(queue(), weights.size()));
        }
    }
    for (const auto& weights : mine.weights) {
        queue().fill(weights, 7);
    }
    const Seams returned = find_seams(queue(), pair.layers, kSize, {}, mine);
    for (std::size_t i = 0; i < 2; ++i) {
        CHECK(returned.weights[i].memory() == mine.weights[i].memory());
        CHECK(same_bits(queue().download(mine.weights[i]), queue().download(first.weights[i])));
    }
}
