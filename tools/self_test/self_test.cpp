#include "self_test/self_test.hpp"

#include "self_test/rehearsals.hpp"
#include "self_test/scenes.hpp"

#include <ocellus/ocellus.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

namespace ocellus::self_test {
namespace {

/// 32-bit FNV-1a over whole numbers.
class Digest {
public:
    template <class Numbers> Digest& add(const Numbers& numbers) {
        for (const auto number : numbers) {
            value_ = (value_ ^ static_cast<std::uint32_t>(number)) * 16777619U;
        }
        return *this;
    }
    std::uint32_t value() const { return value_; }

private:
    std::uint32_t value_ = 2166136261U;
};

void expect(bool holds, const char* claim) {
    if (!holds) {
        throw Error(std::string("wrong result; expected ") + claim);
    }
}

/// Whether each corner of the card has one of the four `points` within a pixel.
template <class Points> bool are_card_corners(const Points& points, Size size) {
    const Rect card = card_in(size);
    std::set<int> corners;
    for (const Float2 point : points) {
        for (int corner = 0; corner < 4; ++corner) {
            const int x = card.x + (corner & 1) * card.width;
            const int y = card.y + (corner >> 1) * card.height;
            if (std::hypot(point.x + 0.5 - x, point.y + 0.5 - y) < 1) {
                corners.insert(corner);
            }
        }
    }
    return points.size() == 4 && corners.size() == 4;
}

std::uint32_t check_superpixels(Queue& queue, const Trial& trial) {
    const auto picture = queue.upload(card_picture(trial));
    SuperpixelOptions options;
    options.size = 12;
    options.refine = true;
    const auto labels = queue.download(superpixels(queue, picture, options).labels);
    std::array<std::set<int>, 2> sides;
    std::set<int> all;
    for (int y = 0; y < labels.height(); ++y) {
        for (int x = 0; x < labels.width(); ++x) {
            sides[holds(card_in(trial.size), x, y) ? 1 : 0].insert(labels(x, y));
            all.insert(labels(x, y));
        }
    }
    expect(sides[0].size() + sides[1].size() == all.size(), "no superpixel across an edge");
    expect(all.size() > trial.size.area() / 300, "about one superpixel for each cell");

    const Planes flat =
        planes(queue, picture, queue.upload(floor_depth(trial)), level_camera(trial.size));
    const auto found = queue.download(flat.planes);
    expect(std::any_of(found.begin(), found.end(),
                       [](const Plane& plane) {
                           return plane.normal.y < -0.999 &&
                                  std::abs(plane.distance * 1000 - kCameraHeightMm) < 10;
                       }),
           "the floor among the planes");
    return Digest().add(labels).add(queue.download(flat.labels)).value();
}

std::uint32_t check_free_space(Queue& queue, const Trial& trial) {
    const FreeSpace space = free_space(queue, queue.upload(floor_depth(trial)),
                                       level_camera(trial.size), FreeSpaceOptions::indoor());
    const Ground ground = queue.download(space.ground).at(0);
    expect(std::abs(ground.camera.height * 1000 - kCameraHeightMm) < 10, "the camera's height");
    const Stixel ahead = queue.download(space.stixels).at(trial.size.width / 2);
    expect(ahead.ending == StixelEnding::Obstacle && std::abs(ahead.x * 1000 - kWallMm) < 100,
           "the free space to end at the wall");
    const auto cloud = queue.upload(floor_sweep(trial));
    const FreeSpace around = free_space(queue, cloud.view(), FreeSpaceOptions::indoor());
    expect(std::abs(queue.download(around.scan).at(kScanBeams / 2) * 1000 - kWallMm) < 100,
           "a lidar's scan to end at the wall");
    return Digest()
        .add(queue.download(around.labels))
        .add(queue.download(around.map))
        .add(queue.download(space.mask))
        .add(queue.download(space.free))
        .add(queue.download(space.map))
        .value();
}

std::uint32_t check_polylines(Queue& queue, const Trial& trial) {
    const auto picture = queue.upload(card_picture(trial));
    const Polylines lines = polylines(queue, picture);
    expect(lines.paths.size() == 1 && are_card_corners(queue.download(lines.vertices), trial.size),
           "one polyline through the card's corners");
    const std::vector<Quad> quads = rectangles(queue, picture);
    expect(quads.size() == 1 && are_card_corners(quads[0].corners, trial.size),
           "the card as the one rectangle");
    return Digest()
        .add(queue.download(edge_map(queue, lines.edges)))
        .add(queue.download(lines.vertex_points))
        .value();
}

std::uint32_t check_octree(Queue& queue, const Trial& trial) {
    constexpr std::size_t kQueries = 40;
    std::minstd_rand random(trial.seed);
    std::vector<Float3> points(trial.size.area() / 10);
    const auto coordinate = [&] { return static_cast<float>(random() / 256 % 100); };
    for (Float3& point : points) {
        point = {coordinate(), coordinate(), coordinate()};
    }
    const auto cloud = queue.upload(points);
    NearestOptions options;
    options.k = 4;
    const auto found = queue.download(
        k_nearest(queue, Octree(queue, cloud), cloud.slice(0, kQueries), options).indices);
    std::vector<std::int32_t> expected;
    for (std::size_t query = 0; query < kQueries; ++query) {
        std::vector<std::pair<float, std::int32_t>> ranked;
        for (const Float3& point : points) {
            const Float3 d{point.x - points[query].x, point.y - points[query].y,
                           point.z - points[query].z};
            ranked.emplace_back(d.x * d.x + d.y * d.y + d.z * d.z, ranked.size());
        }
        std::partial_sort(ranked.begin(), ranked.begin() + options.k, ranked.end());
        for (int i = 0; i < options.k; ++i) {
            expected.push_back(ranked[i].second);
        }
    }
    expect(found == expected, "the neighbours that brute force finds");
    return Digest().add(found).value();
}

/// Two noisy layers, which agree only in a few columns to the left of the middle.
HostImage<std::uint16_t> stitched_owners(Queue& queue, const Trial& trial) {
    const int width = trial.size.width;
    const int agreeing = width * 3 / 8;
    const int reach = width / 32;
    const auto layer = [&](int left, int right, int error) {
        return queue.upload(paint<Rgba8>(trial, [&](int x, int, int noise) {
            const int spread = std::abs(x - agreeing) < reach ? 1 : 4;
            const auto grey =
                static_cast<std::uint8_t>(100 + error * (spread * 10 - 10 + noise % 4));
            return x >= left && x < right ? Rgba8{grey, grey, grey, 255} : Rgba8{};
        }));
    };
    const auto first = layer(0, width * 3 / 4, 0);
    const auto second = layer(width / 4, width, 1);
    SeamOptions options;
    options.method = DistanceMethod::Content;
    options.feather = 0;
    auto owners =
        queue.download(find_seams(queue, {{first}, {second}}, trial.size, options).owners);
    expect(owners(agreeing - reach, 0) == 0 && owners(agreeing + reach, 0) == 1,
           "the seam where the layers agree");
    return owners;
}

/// Two slabs of points with a gap between them, and one stray.
std::uint32_t check_clouds(Queue& queue, const Trial& trial) {
    std::minstd_rand random(trial.seed);
    const auto up_to = [&](unsigned end) { return static_cast<float>(random() / 256 % end); };
    std::vector<Float3> points(trial.size.area() / 4);
    for (Float3& point : points) {
        point = {up_to(30), up_to(20), up_to(3) + 20 * up_to(2)};
    }
    points.back() = {0, 0, 100};
    const Downsampled thinned = downsample(queue, points, {2});
    const Octree tree(queue, thinned.points);
    const Clusters found = clusters(queue, tree, {4, 4});
    const auto labels = queue.download(found.labels);
    expect(found.count == 2 && std::count(labels.begin(), labels.end(), -1) == 1,
           "two clusters and a stray");
    const auto strays = queue.download(outliers(queue, tree, {7, 3}).mask);
    expect(std::count(strays.begin(), strays.end(), 1) == 1, "one outlier");
    const auto picked = queue.download(downsample(queue, points, {0, 20}).indices);
    expect(static_cast<std::size_t>(picked.at(1)) + 1 == points.size(),
           "the stray as the farthest point");
    return Digest().add(queue.download(thinned.voxels)).add(labels).add(picked).value();
}

std::uint32_t check_voronoi(Queue& queue, const Trial& trial) {
    const int width = trial.size.width;
    std::vector<int> sites;
    const auto mask = queue.upload(paint<std::uint8_t>(trial, [&](int x, int y, int noise) {
        const bool is_site = noise % 1000 == 0 || x + y == 0;
        if (is_site) {
            sites.push_back(y * width + x);
        }
        return static_cast<std::uint8_t>(is_site ? 0 : 255);
    }));
    const auto expected = paint<std::int32_t>(trial, [&](int x, int y, int) {
        const auto squared = [&](int site) {
            return (site % width - x) * (site % width - x) +
                   (site / width - y) * (site / width - y);
        };
        return *std::min_element(sites.begin(), sites.end(),
                                 [&](int a, int b) { return squared(a) < squared(b); });
    });
    DistanceOptions options;
    options.nearest = true;
    const auto nearest = queue.download(distance_transform(queue, mask, options).nearest);
    expect(std::equal(nearest.begin(), nearest.end(), expected.begin()),
           "the nearest sites that brute force finds");

    const auto half = queue.image<std::uint8_t>({width * 2 / 3, trial.size.height});
    queue.fill(half, 255);
    SeamOptions on_sphere;
    on_sphere.geometry.metric = DistanceMetric::Sphere;
    const Seams seams =
        find_seams(queue, {{half, 0, 0}, {half, width / 2, 0}}, trial.size, on_sphere);
    const auto owners = queue.download(seams.owners);
    const int equator = trial.size.height / 2;
    expect(owners(width / 2 + 1, equator) == 0 && owners(half.width() - 2, equator) == 1,
           "the seam between the ends of the overlap");
    return Digest()
        .add(nearest)
        .add(owners)
        .add(queue.download(seams.weights.at(0)))
        .add(stitched_owners(queue, trial))
        .value();
}

std::uint32_t check_stereo(Queue& queue, const Trial& trial) {
    constexpr int kDisparity = 9;
    const auto wall = paint<std::uint8_t>(
        trial, [](int, int, int noise) { return static_cast<std::uint8_t>(noise); });
    const auto both = queue.upload(wall);
    const Size size{trial.size.width - kDisparity, trial.size.height};
    const auto found =
        queue.download(stereo(queue, both.region({0, 0, size.width, size.height}),
                              both.region({kDisparity, 0, size.width, size.height})));
    std::vector<int> steps(size.area());
    std::transform(found.begin(), found.end(), steps.begin(), [](float disparity) {
        return std::isnan(disparity) ? -1 : static_cast<int>(disparity * 256);
    });
    expect(std::abs(found(size.width / 2, size.height / 2) - kDisparity) < 0.25F,
           "the disparity of a wall");
    expect(std::isnan(found(0, size.height / 2)), "no disparity where the pictures do not overlap");
    return Digest().add(steps).value();
}

/// Light noise above dark slices.
std::uint32_t check_volumes(Queue& queue, const Trial& trial) {
    const Size3 size{trial.size.width / 4, trial.size.height / 4, 16};
    constexpr int kDarkSlices = 7;
    const auto dark = static_cast<std::ptrdiff_t>(kDarkSlices * size.slice().area());
    std::minstd_rand random(trial.seed);
    std::vector<std::uint8_t> voxels(size.voxels());
    std::generate(voxels.begin() + dark, voxels.end(), [&] { return 200 + random() / 256 % 20; });
    const auto volume = upload_volume(queue, voxels.data(), size);

    const VolumeDistances found = volume_distances(queue, volume, {{1, 1, 2}, false, false, true});
    const auto distances = download_volume(queue, found.distance);
    expect(distances.back() == 2.0F * (size.depth - kDarkSlices),
           "the distance to the dark slices");

    SupervoxelOptions options;
    options.size = 5;
    options.compactness = 20; // so that the noise breaks off no crumbs
    const auto labels = download_volume(queue, supervoxels(queue, volume, options).labels);
    const std::set<int> in_the_dark(labels.begin(), labels.begin() + dark);
    expect(std::none_of(labels.begin() + dark, labels.end(),
                        [&](int label) { return in_the_dark.count(label); }),
           "no supervoxel across an edge");
    return Digest().add(download_volume(queue, found.nearest)).add(labels).value();
}

} // namespace

const std::array<Family, 8> kFamilies{{{"superpixels", check_superpixels, rehearse_superpixels},
                                       {"freespace", check_free_space, rehearse_free_space},
                                       {"polylines", check_polylines, rehearse_polylines},
                                       {"octree", check_octree, rehearse_octree},
                                       {"voronoi", check_voronoi, rehearse_voronoi},
                                       {"stereo", check_stereo, rehearse_stereo},
                                       {"volumes", check_volumes, rehearse_volumes},
                                       {"clouds", check_clouds, rehearse_clouds}}};

} // namespace ocellus::self_test
