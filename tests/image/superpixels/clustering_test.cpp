// The clustering, before connectivity, against plain statements of its two metrics in doubles.

#include "catch.hpp"
#include "image/superpixels/stages.hpp"
#include "image/superpixels/unblurred_lab.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/scene.hpp"
#include "scenes/superpixel_checks.hpp"
#include "support/device.hpp"

#include <cmath>
#include <functional>

using namespace ocellus;
using namespace ocellus::test;
namespace stages = detail::clustering;

namespace {

/// A pixel, or the centre of a cluster. Depth and normal are 0 where missing.
struct Sample {
    double x = 0, y = 0;
    Vec3 color;
    double depth = 0;
    Vec3 normal;
};
using Samples = std::vector<Sample>;

double square(double value) {
    return value * value;
}
double square(Vec3 vector) {
    return dot(vector, vector);
}
double squared_offset(const Sample& a, const Sample& b) {
    return square(a.x - b.x) + square(a.y - b.y);
}

Vec3 unit(Vec3 vector) {
    return square(vector) > 0 ? vector * (1 / std::sqrt(square(vector))) : vector;
}

/// Colour and position by `weight`; depth and normal over the members with depth that `pass`.
Sample mean_of(const Samples& members, const std::function<double(const Sample&)>& weight,
               const std::function<bool(const Sample&)>& pass) {
    Sample sum;
    double weights = 0;
    double passed = 0;
    for (const Sample& member : members) {
        const double w = weight(member);
        const double counts = member.depth != 0 && pass(member) ? 1 : 0;
        sum = {sum.x + w * member.x, sum.y + w * member.y, sum.color + member.color * w,
               sum.depth + counts * member.depth, sum.normal + member.normal * counts};
        weights += w;
        passed += counts;
    }
    passed = std::max(passed, 1.0);
    return {sum.x / weights, sum.y / weights, sum.color * (1 / weights), sum.depth / passed,
            sum.normal * (1 / passed)};
}

Sample plain_mean(const Samples& members) {
    return mean_of(
        members, [](const Sample&) { return 1; }, [](const Sample&) { return true; });
}

constexpr Size kSize{150, 110};
constexpr int kCellSize = 20;
constexpr Size kCells{8, 6};

/// Of a packed pixel: L, a and b, the normal, and log depth.
using Fields = std::array<unsigned, 7>;

/// A noisy view of the room, and the features that the library packs from it.
struct Frame {
    Frame(Queue& device, const SuperpixelOptions& options, bool has_depth) : queue(device) {
        const Viewpoint view = room_viewpoint(kSize);
        const Rendering room = render(room_scene(), view);
        const auto depth = queue.upload(add_noise(room.depth, kinect_noise(), 1));
        color = queue.upload(add_noise(room.color, 6, 1));
        if (has_depth) {
            points = depth_to_points(queue, DepthView(depth), view.camera);
            normals = depth_to_normals(queue, DepthView(depth), view.camera);
        }
        features = stages::pack_features(queue, {color, points, normals}, options);
        const auto colors = queue.download(features.colors);
        const auto geometry =
            has_depth ? queue.download(features.geometry) : HostImage<std::uint32_t>(kSize, 0);
        std::transform(colors.begin(), colors.end(), geometry.begin(), fields.begin(),
                       [](unsigned lab, unsigned surface) {
                           return Fields{lab & 255U,    lab >> 8U & 255U,    lab >> 16U & 255U,
                                         surface & 63U, surface >> 6U & 63U, surface >> 12U & 63U,
                                         surface >> 18U};
                       });
    }

    Queue& queue;
    Image<Rgb8> color;
    Image<Float3> points, normals;
    stages::PackedPixels features;
    HostImage<Fields> fields{kSize};
};

struct Method {
    HostImage<Sample> pixels;
    std::function<double(const Sample& pixel, const Sample& center)> distance;
    /// Of a cluster with these members, which may be none.
    std::function<Sample(const Samples& members, const Sample& center, const Sample& seed)> update;
    /// Whether an update looks at a pixel that lies `below_top` rows into its cell.
    std::function<bool(int round, int below_top)> sees = [](int, int) { return true; };
};

Rect cell_box(int column, int row) {
    const int left = column * kSize.width / kCells.width;
    const int top = row * kSize.height / kCells.height;
    return {left, top, (column + 1) * kSize.width / kCells.width - left,
            (row + 1) * kSize.height / kCells.height - top};
}

/// The pixel with the lowest gradient, of the 3x3 in the cell's middle.
Sample seed_of(const Method& method, const HostImage<Fields>& fields, Rect cell) {
    const auto gradient = [&](int x, int y) {
        double sum = 0;
        for (std::size_t i = 0; i < Fields().size(); ++i) {
            sum += std::abs(1.0 * fields(x - 1, y)[i] - fields(x + 1, y)[i]) +
                   std::abs(1.0 * fields(x, y - 1)[i] - fields(x, y + 1)[i]);
        }
        return sum;
    };
    const int left = cell.x + cell.width / 2 - 1;
    const int top = cell.y + cell.height / 2 - 1;
    std::pair best{left + 1, top + 1};
    for_each_pixel({3, 3}, [&](int x, int y) {
        if (gradient(left + x, top + y) < gradient(best.first, best.second)) {
            best = {left + x, top + y};
        }
    });
    return method.pixels(best.first, best.second);
}

int nearest_cluster(const Method& method, const Samples& centers, const Sample& pixel, int column,
                    int row) {
    std::pair best{HUGE_VAL, 0};
    for_each_pixel(kCells, [&](int other_column, int other_row) {
        if (std::abs(other_column - column) <= 1 && std::abs(other_row - row) <= 1) {
            const int cluster = other_row * kCells.width + other_column;
            best = std::min(best, {method.distance(pixel, centers[cluster]), cluster});
        }
    });
    return best.second;
}

Labels stated_clusters(const Method& method, const Frame& frame, int iterations) {
    Samples seeds;
    for_each_pixel(kCells, [&](int column, int row) {
        seeds.push_back(seed_of(method, frame.fields, cell_box(column, row)));
    });
    Samples centers = seeds;
    Labels chosen(kSize);
    for (int round = 0; round <= iterations; ++round) {
        std::vector<Samples> members(centers.size());
        for_each_pixel(kCells, [&](int column, int row) {
            const Rect cell = cell_box(column, row);
            for_each_pixel(cell.size(), [&](int x, int y) {
                const Sample& pixel = method.pixels(cell.x + x, cell.y + y);
                const int cluster = nearest_cluster(method, centers, pixel, column, row);
                chosen(cell.x + x, cell.y + y) = cluster;
                if (method.sees(round, y)) {
                    members[cluster].push_back(pixel);
                }
            });
        });
        for (std::size_t i = 0; i < centers.size(); ++i) {
            centers[i] = method.update(members[i], centers[i], seeds[i]);
        }
    }
    return chosen;
}

Method lab_method(const Frame& frame, const SuperpixelOptions& options) {
    const bool has_depth = frame.features.has_depth();
    Method method{HostImage<Sample>(kSize), {}, {}};
    for_each_pixel(kSize, [&](int x, int y) {
        const auto [l, a, b, normal_x, normal_y, normal_z, depth] = frame.fields(x, y);
        method.pixels(x, y) = {1.0 * x,
                               1.0 * y,
                               {l / 2.55, 2.0 * a, 2.0 * b},
                               depth * std::log(2) / 1024,
                               {normal_x / 31.0, normal_y / 31.0, normal_z / 31.0}};
    });
    method.distance = [=](const Sample& pixel, const Sample& center) {
        const double cell_area = 1.0 * kSize.area() / kCells.area();
        const double surface =
            center.depth == 0 ? square(20)
                              : square(options.depth_weight * (pixel.depth - center.depth)) +
                                    square((pixel.normal - center.normal) * options.normal_weight);
        return square((pixel.color - center.color) * (has_depth ? 0.5 : 1)) +
               square(options.compactness) * squared_offset(pixel, center) / cell_area +
               (pixel.depth != 0 ? surface : 0);
    };
    method.update = [](const Samples& members, const Sample&, const Sample& seed) {
        Sample center = members.empty() ? seed : plain_mean(members);
        center.x = std::nearbyint(16 * center.x) / 16;
        center.y = std::nearbyint(16 * center.y) / 16;
        return center;
    };
    // Cells of 18 or 19 rows are sampled at every third.
    method.sees = [](int round, int below_top) {
        return below_top % 3 == std::array{1, 0, 2, 1, 0, 1}.at(round);
    };
    return method;
}

Sample bilateral_mean(const Samples& members, const Sample& plain, const NaspSigmas& sigmas) {
    const auto likeness = [&](const Sample& member) {
        return std::exp(-square(member.color - plain.color) / (2 * square(sigmas.color))) *
               std::exp(-squared_offset(member, plain) / (2 * square(sigmas.space)));
    };
    const auto is_aligned = [&](const Sample& member) {
        return degrees_between(member.normal, plain.normal) < 60;
    };
    Sample center = mean_of(members, likeness, [&](const Sample& member) {
        return square(member.normal) > 0 && is_aligned(member);
    });
    if (center.depth == 0) {
        center.depth = plain.depth;
        center.normal = plain.normal;
    }
    return center;
}

Method nasp_method(const Frame& frame, const SuperpixelOptions& options) {
    const auto color = frame.queue.download(frame.color);
    const auto points = frame.queue.download(frame.points);
    const auto normals = frame.queue.download(frame.normals);
    Method method{HostImage<Sample>(kSize), {}, {}};
    for_each_pixel(kSize, [&](int x, int y) {
        const auto [r, g, b] = color(x, y);
        method.pixels(x, y) = {1.0 * x,
                               1.0 * y,
                               {1.0 * r, 1.0 * g, 1.0 * b},
                               std::isnan(points(x, y).z) ? 0 : 1000.0 * points(x, y).z,
                               std::isnan(normals(x, y).z) ? Vec3() : to_vec3(normals(x, y))};
    });
    const NaspSigmas sigmas = options.sigmas;
    method.distance = [=](const Sample& pixel, const Sample& center) {
        const auto weight = [&](double sigma) {
            return square(sigma / (sigmas.color + sigmas.space + sigmas.depth + sigmas.normal));
        };
        const double side =
            (1.0 * kSize.width / kCells.width + 1.0 * kSize.height / kCells.height) / 2;
        const double step =
            pixel.depth > 0 && center.depth > 0 ? std::abs(pixel.depth - center.depth) : 0;
        const double turn = square(pixel.normal) > 0
                                ? 1 - std::max(0.0, dot(pixel.normal, unit(center.normal)))
                                : 0;
        return weight(sigmas.color) * square(pixel.color - center.color) +
               weight(sigmas.space) * square(side) * std::sqrt(squared_offset(pixel, center)) +
               weight(sigmas.depth) * step + weight(sigmas.normal) * square(255) * turn;
    };
    method.update = [=](const Samples& members, const Sample& center, const Sample&) {
        if (members.empty()) {
            return center;
        }
        const Sample plain = plain_mean(members);
        return options.update == SuperpixelUpdate::Bilateral
                   ? bilateral_mean(members, plain, sigmas)
                   : plain;
    };
    return method;
}

/// The binomial mean around a pixel, or the pixel itself if that is too far from it.
std::array<unsigned, 3> stated_blur(const HostImage<std::uint32_t>& lab, int x, int y) {
    std::array<unsigned, 3> own{};
    std::array<unsigned, 3> blurred{};
    bool is_edge = false;
    for (unsigned i = 0; i < 3; ++i) {
        const auto level = [&](int column, int row) {
            return lab(column, std::clamp(row, 0, kSize.height - 1)) >> (8 * i) & 255U;
        };
        own[i] = level(x, y);
        unsigned sum = 0;
        for_each_pixel({3, 3}, [&](int across, int down) {
            const int column = x + across - 1;
            sum += (1 + across % 2) * (1 + down % 2) *
                   (column >= 0 && column < kSize.width ? level(column, y + down - 1) : own[i]);
        });
        blurred[i] = (sum + 8) / 16;
        is_edge = is_edge || blurred[i] + 16 < own[i] || blurred[i] >= own[i] + 16;
    }
    return is_edge ? own : blurred;
}

/// How many pixels the library gives to another cluster than `expected` does.
int disagreements(const Frame& frame, const SuperpixelOptions& options, const Labels& expected) {
    const auto chosen = frame.queue.image<std::int32_t>(kSize);
    stages::cluster(frame.queue, {frame.color, frame.points, frame.normals}, frame.features,
                    stages::make_grid(kSize, options), options, chosen);
    const Labels found = frame.queue.download(chosen);
    int count = 0;
    for_each_pixel(kSize, [&](int x, int y) { count += found(x, y) != expected(x, y); });
    return count;
}

/// Floats and doubles decide a few near-ties differently, and the centres then drift a little.
constexpr int kAllowedDisagreements = 16; // of 16,500

} // namespace

TEST_CASE("clustering by the Lab metric follows its plain statement") {
    SuperpixelOptions options;
    options.size = kCellSize;
    options.iterations = GENERATE(0, 5);
    CAPTURE(options.iterations);
    const Frame frame(queue(GENERATE(Tuning::Gpu, Tuning::Cpu)), options, GENERATE(false, true));
    const Method lab = lab_method(frame, options);
    CHECK(disagreements(frame, options, stated_clusters(lab, frame, options.iterations)) <=
          kAllowedDisagreements);
}

TEST_CASE("clustering by the NASP metric and update follows their plain statement") {
    SuperpixelOptions options;
    options.size = kCellSize;
    options.iterations = 2;
    options.metric = SuperpixelMetric::Nasp;
    options.update = GENERATE(SuperpixelUpdate::Mean, SuperpixelUpdate::Bilateral);
    options.sigmas =
        GENERATE(NaspSigmas(), NaspSigmas{100, 50, 100, 200}, NaspSigmas{30, 8, 200, 30});
    const Frame frame(queue(), options, true);
    const Labels expected = stated_clusters(nasp_method(frame, options), frame, options.iterations);
    CHECK(disagreements(frame, options, expected) <= kAllowedDisagreements);

    // The check can tell the two updates apart.
    options.update = options.update == SuperpixelUpdate::Mean ? SuperpixelUpdate::Bilateral
                                                              : SuperpixelUpdate::Mean;
    CHECK(disagreements(frame, options, expected) > kAllowedDisagreements);
}

TEST_CASE("features are blurred colours, and log depth and normals to within their steps") {
    const Frame frame(queue(GENERATE(Tuning::Gpu, Tuning::Cpu)), {}, true);
    const auto lab = unblurred_lab(frame.queue, frame.queue.download(frame.color));
    const auto points = frame.queue.download(frame.points);
    const auto normals = frame.queue.download(frame.normals);
    int wrong = 0;
    for_each_pixel(kSize, [&](int x, int y) {
        const Fields& found = frame.fields(x, y);
        wrong += stated_blur(lab, x, y) != std::array{found[0], found[1], found[2]};
        const double depth =
            std::isnan(points(x, y).z) ? 0 : 1024 * (std::log2(points(x, y).z) + 6);
        wrong += std::abs(found[6] - depth) > 1.25;
        if (!std::isnan(normals(x, y).z)) {
            const Vec3 normal{found[3] - 32.0, found[4] - 32.0, found[5] - 32.0};
            wrong += square(normal - to_vec3(normals(x, y)) * 31) > 0.751;
        }
    });
    CHECK(wrong == 0);
}
