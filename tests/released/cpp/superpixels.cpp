// Superpixels, planes and the depth filter.

#include <ocellus/planes.hpp>
#include <ocellus/superpixels.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <algorithm>
#include <utility>

namespace released {
using namespace ocellus;

static_assert(kNoSuperpixel == -1 && kNoPlane == -1);

void defaults() {
    constexpr auto kLab = SuperpixelMetric::Lab;
    constexpr auto kMean = SuperpixelUpdate::Mean;
    for (const auto& o : DefaultAnd<SuperpixelOptions>(
             {16, 0, 10, 5, false, {}, 500, 20, false, kLab, kMean, {10, 50, 50, 150}})) {
        CHECK(o.size == 16 && o.count == 0 && o.compactness == 10 && o.iterations == 5);
        CHECK(!o.refine && o.mask.empty() && o.depth_weight == 500 && o.normal_weight == 20);
        CHECK(!o.skip_missing_depth && o.metric == kLab && o.update == kMean);
        const NaspSigmas& s = o.sigmas;
        CHECK(s.color == 10 && s.space == 50 && s.depth == 50 && s.normal == 150);
    }
    for (const auto& o : DefaultAnd<DepthFilterOptions>({2, 2, 30, 0.0015F, false})) {
        CHECK(o.radius == 2 && o.space_sigma == 2 && o.color_sigma == 30);
        CHECK(o.depth_noise == 0.0015F && !o.fill_holes);
    }
    for (const auto& o : DefaultAnd<PlaneOptions>({0, 2, 3.5F, 8, 0.0025F, false})) {
        CHECK(o.depth_noise == 0 && o.merge_tolerance == 2 && o.snap_tolerance == 3.5F);
        CHECK(o.max_bend == 8 && o.min_share == 0.0025F && !o.smooth);
    }
}

void of_colour(Queue& queue, const Picture& picture) {
    Superpixels found = superpixels(queue, picture);
    const HostImage<std::int32_t> labels = queue.download(found.labels);
    CHECK(*std::max_element(labels.begin(), labels.end()) == found.count() - 1);
    const std::int32_t label = labels(80, kFloorRow);
    const Superpixel region = queue.download(found.regions).at(label);
    CHECK(region.pixels == std::count(labels.begin(), labels.end(), label));
    CHECK(about(region.center.x, 80, 24) && about(region.center.y, kFloorRow, 24));
    CHECK(about(region.color.r, 150) && about(region.color.b, 50) && found.surfaces.empty());
    CHECK(region.box.x <= 80 && 80 < region.box.x + region.box.width);

    SuperpixelGraph graph = superpixel_graph(queue, found);
    graph = superpixel_graph(queue, found, std::move(graph));
    const std::vector<std::uint32_t> offsets = queue.download(graph.offsets);
    const std::vector<std::int32_t> neighbors = queue.download(graph.neighbors);
    const std::vector<std::int32_t> lengths = queue.download(graph.border_lengths);
    CHECK(offsets.at(found.count()) == neighbors.size() && lengths.size() == neighbors.size());
    CHECK(neighbors.at(offsets.at(neighbors.at(0))) == 0 && lengths.at(0) > 0);

    const auto mask = queue.upload(painted(kSize, [](int x, int) { return std::uint8_t{x < 80}; }));
    SuperpixelOptions options;
    options.mask = mask;
    options.count = 12;
    found = superpixels(queue, picture, options, std::move(found));
    CHECK(about(found.count(), 15, 9) && queue.download(found.labels)(80, 0) == kNoSuperpixel);
}

void shows_the_floor(Queue& queue, const Superpixels& found) {
    const std::int32_t label = queue.download(found.labels)(80, kFloorRow);
    const SuperpixelSurface surface = queue.download(found.surfaces).at(label);
    CHECK(surface.points > 0 && surface.coherence > 0.99);
    CHECK(about3(surface.normal, kFloorNormal, 0.02));
    CHECK(about(surface.center.y * kCos + surface.center.z * kSin, 0.6, 0.01));
}

void with_depth(Queue& queue, const Picture& picture, const Image<float>& depth) {
    const auto points = depth_to_points(queue, depth, kCamera);
    const auto normals = depth_to_normals(queue, depth, kCamera);
    shows_the_floor(queue, superpixels(queue, picture, depth, kCamera));
    shows_the_floor(queue, superpixels(queue, picture, points, normals));
    shows_the_floor(queue, superpixels(queue, picture, points, normals, {}, Superpixels{}));
    SuperpixelOptions options;
    options.metric = SuperpixelMetric::Nasp;
    options.update = SuperpixelUpdate::Bilateral;
    shows_the_floor(queue, superpixels(queue, picture, depth, kCamera, options, Superpixels{}));
}

void shows_the_room(Queue& queue, const Planes& found) {
    const HostImage<std::int32_t> labels = queue.download(found.labels);
    const std::vector<Plane> list = queue.download(found.planes);
    CHECK(found.count() >= 2 && labels(80, kFloorRow) == 0 && found.depth_noise > 0);
    CHECK(about3(list.at(0).normal, kFloorNormal, 0.02) && about(list[0].distance, 0.6, 0.03));
    CHECK(list[0].pixels == std::count(labels.begin(), labels.end(), 0));
    CHECK(about(list.at(labels(80, kWallRow)).distance, 3, 0.03));
    CHECK(about(queue.download(found.depth)(80, kWallRow), room_depth()(80, kWallRow), 0.03));
    CHECK(about3(queue.download(found.normals)(80, kWallRow), kWallNormal, 0.02));
}

void finding_planes(Queue& queue, const Picture& picture, const Image<float>& depth) {
    shows_the_room(queue, planes(queue, picture, depth, kCamera));
    shows_the_room(queue, planes(queue, picture, depth, kCamera, PlaneOptions{}, Planes{}));
    SuperpixelOptions finer;
    finer.size = 8;
    const Superpixels own = superpixels(queue, picture, depth, kCamera, finer);
    shows_the_room(queue, planes_from_superpixels(queue, own, picture, depth, kCamera));
    shows_the_room(queue, planes_from_superpixels(queue, own, picture, depth, kCamera, {}, {}));
}

void filtering(Queue& queue, const Picture& picture) {
    const HostImage<float> holed(kSize, 2);
    holed(80, kWallRow) = 0;
    const auto depth = queue.upload(holed);
    const Image<float> smooth = filter_depth(queue, picture, depth, kCamera);
    CHECK(queue.download(smooth)(80, kWallRow) == 0 && about(queue.download(smooth)(9, 9), 2));
    DepthFilterOptions options;
    options.fill_holes = true;
    filter_depth(queue, picture, depth, kCamera, options, smooth);
    CHECK(about(queue.download(smooth)(80, kWallRow), 2));
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    const ocellus::Picture picture = queue.upload(released::room_picture());
    const auto depth = queue.upload(released::room_depth());
    released::defaults();
    released::of_colour(queue, picture);
    released::with_depth(queue, picture, depth);
    released::finding_planes(queue, picture, depth);
    released::filtering(queue, picture);
    return released::exit_status();
}
