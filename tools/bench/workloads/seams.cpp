#include "bench/bench.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"

#include <ocellus/blender.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/layers.hpp>

#include <cmath>
#include <cstring>

namespace ocellus::bench {
namespace {

constexpr Size kCanvas{8192, 4096};
constexpr int kTotal = 255;

/// The two lenses of a 360-degree camera.
std::vector<scenes::HostLayer> opposite_caps() {
    return {scenes::spherical_cap(kCanvas, 0, 0, 100), scenes::spherical_cap(kCanvas, 180, 0, 100)};
}

SeamOptions seam_options(DistanceMethod method) {
    SeamOptions options;
    options.geometry.metric = DistanceMetric::Sphere;
    options.method = method;
    options.feather = 50;
    options.weight_total = kTotal;
    return options;
}

/// Whether random pixels have the weights that brute force gives them, to a rounding.
bool matches_brute_force(const std::vector<scenes::HostLayer>& caps, const SeamOptions& options,
                         const HostImage<std::uint16_t>& first,
                         const HostImage<std::uint16_t>& second) {
    constexpr int kSamples = 2000;
    const scenes::TrueSeams truth(caps, kCanvas, options.geometry);
    scenes::Random random(1);
    for (int i = 0; i < kSamples; ++i) {
        const int x = random.integer(0, kCanvas.width - 1);
        const int y = random.integer(0, kCanvas.height - 1);
        const double expected = kTotal * truth.weights(truth.depths(x, y), options.feather)[0];
        if (std::abs(first(x, y) - expected) > 0.6 || first(x, y) + second(x, y) != kTotal) {
            return false;
        }
    }
    return true;
}

void measure_seams(Row& row, DistanceMethod method) {
    Queue& queue = row.queue();
    const auto caps = opposite_caps();
    const SeamOptions options = seam_options(method);
    const scenes::DeviceLayers input(queue, caps);
    Seams seams;
    row.resident(
        [&] { seams = find_seams(queue, input.layers, kCanvas, options, std::move(seams)); });
    row.moves(kCanvas.area() * (2 + 3 * sizeof(std::uint16_t)));

    const auto first = queue.download(seams.weights[0]);
    const auto second = queue.download(seams.weights[1]);
    row.check(matches_brute_force(caps, options, first, second), "weights equal brute force");
    if (method == DistanceMethod::Exact) {
        row.host([&] {
            const scenes::DeviceLayers uploaded(queue, caps);
            seams = find_seams(queue, uploaded.layers, kCanvas, options, std::move(seams));
            queue.download(seams.weights[0], first);
            queue.download(seams.weights[1], second);
        });
    }
}

/// One frame of a ring of six cameras, each of one colour, on a canvas of half the size.
void measure_blend(Row& row, BlendMethod method) {
    constexpr Size kFrame{kCanvas.width / 2, kCanvas.height / 2};
    constexpr int kCameras = 6;
    constexpr Size kView{kFrame.width / 4, kFrame.height / 2};
    constexpr Rgb8 kColor{200, 120, 40};
    Queue& queue = row.queue();
    std::vector<scenes::HostLayer> ring;
    std::vector<Image<Rgb8>> frames;
    for (int i = 0; i < kCameras; ++i) {
        ring.push_back(scenes::ellipse_layer(
            {i * kFrame.width / kCameras, kFrame.height / 4, kView.width, kView.height}));
        frames.push_back(queue.upload(HostImage<Rgb8>(kView, kColor)));
    }
    BlendOptions options;
    options.seams = seam_options(DistanceMethod::Exact);
    options.blend = method;
    const Blender blender(queue, scenes::DeviceLayers(queue, ring).layers, kFrame, options);
    const std::vector<PictureView> pictures(frames.begin(), frames.end());
    const auto panorama = queue.image<Rgba8>(kFrame);
    row.resident([&] { blender.blend(queue, pictures, panorama); });
    row.moves(kCameras * kView.area() * sizeof(Rgb8) + kFrame.area() * sizeof(Rgba8));

    const auto pixels = queue.download(panorama);
    const auto owners = queue.download(blender.seams().owners);
    row.check(std::equal(pixels.begin(), pixels.end(), owners.begin(),
                         [&](Rgba8 pixel, std::uint16_t owner) {
                             return pixel.g == (owner == kNoOwner ? 0 : kColor.g);
                         }),
              "every covered pixel has the layers' colour");
}

/// An array of RGBA layers of the canvas's size, each cut down to what it covers.
std::vector<scenes::Photo> read_photos(const std::filesystem::path& file, Size& canvas) {
    const io::Array array = io::read_npy(file);
    if (array.shape.size() != 4 || array.shape[3] != 4 || array.element != io::Element::UInt8) {
        throw FileError(file.u8string() + ": is no uint8 array of (layers, height, width, 4)");
    }
    canvas = {static_cast<int>(array.shape[2]), static_cast<int>(array.shape[1])};
    std::vector<scenes::Photo> photos;
    for (std::size_t i = 0; i < array.shape[0]; ++i) {
        const HostLayer layer = crop_layer({ChannelType::Uint8, ChannelOrder::Rgba},
                                           &array.bytes[i * canvas.area() * sizeof(Rgba8)], canvas);
        photos.push_back({HostImage<Rgba8>(layer.box.size()), layer.box.x, layer.box.y});
        std::memcpy(photos.back().pixels.data(), layer.pixels.data(), layer.pixels.size());
    }
    return photos;
}

/// tools/bench/beside_enblend.py makes the file from Hugin's project, and times the peers.
void measure_content(Row& row) {
    Queue& queue = row.queue();
    Size canvas{1824, 465};
    const auto file = row.data_file("hugin/weir.npy");
    const auto photos = file ? read_photos(*file, canvas) : scenes::hand_held_photos(canvas);
    const scenes::DevicePhotos input(queue, photos);
    SeamOptions options;
    options.feather = 0;
    const auto midway = queue.download(find_seams(queue, input.layers, canvas, options).owners);

    options.method = DistanceMethod::Content;
    Seams seams;
    row.resident(
        [&] { seams = find_seams(queue, input.layers, canvas, options, std::move(seams)); });
    std::size_t bytes = canvas.area() * sizeof(std::uint16_t);
    for (const scenes::Photo& photo : photos) {
        bytes += photo.pixels.size().area() * (sizeof(Rgba8) + sizeof(std::uint16_t));
    }
    row.moves(bytes);

    const auto owners = queue.download(seams.owners);
    const double cost = scenes::seam_cost(photos, owners);
    row.check(scenes::owners_cover(photos, owners) && 2 * cost < scenes::seam_cost(photos, midway),
              "owners cover their pixels, at less than half the cost of seams midway");
    row.note("cost " + std::to_string(std::lround(cost)));
    row.host([&] {
        const scenes::DevicePhotos uploaded(queue, photos);
        seams = find_seams(queue, uploaded.layers, canvas, options, std::move(seams));
        queue.download(seams.owners, owners);
    });
}

void seam_workloads(Bench& bench) {
    bench.row("seams-sphere", "", [](Row& row) { measure_seams(row, DistanceMethod::Exact); });
    bench.row("seams-sphere", "jump flooding",
              [](Row& row) { measure_seams(row, DistanceMethod::JumpFlooding); });
    bench.row("seams-content", "", measure_content);
    bench.row("blend-4096", "feather", [](Row& row) { measure_blend(row, BlendMethod::Feather); });
    bench.row("blend-4096", "multiband",
              [](Row& row) { measure_blend(row, BlendMethod::Multiband); });
}

const Registration kRegistered(seam_workloads);

} // namespace
} // namespace ocellus::bench
