// Volumes, their distances, and supervoxels.

#include <ocellus/supervoxels.hpp>
#include <ocellus/volume.hpp>
#include <ocellus/volume_distance.hpp>

#include "../../cpp/check.hpp"

namespace released {
using namespace ocellus;

constexpr Size3 kCube{8, 8, 8};
constexpr std::size_t kProbe = (2 * 8 + 2) * 8 + 1; // (1, 2, 2)
static_assert(kCube.voxels() == 512 && kCube.slice() == Size{8, 8} && !kCube.empty());
static_assert(kCube != Size3{} && kCube.width + kCube.height + kCube.depth == 24);
static_assert(BandsView::kMaxChannels >= 64);

void defaults() {
    for (const auto& o : DefaultAnd<VolumeDistanceOptions>({{1, 1, 1}, false, false, false})) {
        CHECK(o.spacing.x == 1 && o.spacing.y == 1 && o.spacing.z == 1);
        CHECK(!o.invert && !o.signed_distance && !o.nearest && std::isinf(o.max_distance));
    }
    for (const auto& o : DefaultAnd<SupervoxelOptions>({16, 0, 5, 5, Spacing{}, {}, {}, {}})) {
        CHECK(o.size == 16 && o.count == 0 && o.compactness == 5 && o.iterations == 5);
        CHECK(o.spacing.z == 1 && !o.low && !o.high && o.mask.empty());
    }
}

void views(Queue& queue) {
    const Volume<float> volume(queue, kCube);
    const VolumeView<float> part = volume.region(1, 0, 2, {4, 8, 3});
    CHECK(part.size() == Size3{4, 8, 3} && part.memory() == volume.memory());
    CHECK(part.pitch() == 32 && part.slice_rows() == 8 && part.offset() == 2 * 256 + 4);
    CHECK(part.slice(1).size() == Size{4, 8} && volume.rows().height() == 64);
    CHECK(VolumeView<float>(part.slice(0)).size().depth == 1);
    CHECK(!Volume<float>(VolumeView<float>(volume.memory(), kCube, 0, 0, 0)).empty());
    const BandsView bands(volume, 2);
    CHECK(bands.type() == BandsView::Type::Float32 && bands.channels() == 2);
    CHECK(bands.size() == Size3{4, 8, 8} && bands.slice_rows() == 8);
    CHECK(BandsView(Volume<std::int16_t>(queue, kCube)).type() == BandsView::Type::Int16);
    CHECK(BandsView(Volume<std::uint16_t>(queue, kCube)).type() == BandsView::Type::Uint16);
}

void distances(Queue& queue) {
    std::vector<std::uint8_t> mask(kCube.voxels(), 1);
    std::vector<std::int32_t> labels(kCube.voxels(), 1);
    mask[0] = 0;
    labels[0] = 2;
    const VolumeDistanceOptions options{{2, 2, 2}, false, false, true};
    const VolumeDistances found =
        volume_distances(queue, upload_volume(queue, mask.data(), kCube), options, {});
    CHECK(about(download_volume(queue, found.distance)[kProbe], 6));
    CHECK(download_volume(queue, found.nearest)[kProbe] == 0);

    std::vector<float> far(kCube.voxels());
    download_volume(queue,
                    label_distances(queue, upload_volume(queue, labels.data(), kCube)).distance,
                    far.data());
    CHECK(far[kProbe] == 3 && far[0] == 1);
    std::vector<std::int32_t> nearest(kCube.voxels(), -1);
    const HostVolumeDistances target{far.data(), nearest.data(), 0, [](double) {}};
    volume_distances(queue, mask.data(), kCube, options, target);
    CHECK(about(target.distance[kProbe], 6) && target.nearest[kProbe] == 0);
    label_distances(queue, labels.data(), kCube, options, target);
    CHECK(about(far[0], 2) && target.memory_limit == 0 && target.progress);

    const Supervoxels parts = supervoxels(queue, upload_volume(queue, mask.data(), kCube), {4}, {});
    CHECK(parts.count == 8 && parts.labels.size() == kCube);
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::defaults();
    released::views(queue);
    released::distances(queue);
    return released::exit_status();
}
