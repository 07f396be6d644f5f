#include "bench/inputs.hpp"
#include "scenes/plane_checks.hpp"

#include <algorithm>

namespace ocellus::bench {
namespace {

// A picture and a 16-bit map in; labels, depth and normals out.
constexpr std::size_t kBytesPerPixel = 3 + 2 + 4 + 4 + 12;

template <class Pixel>
scenes::HostPlanes time_planes(Row& row, const HostImage<Pixel>& color,
                               const HostImage<std::uint16_t>& map, double scale,
                               const Intrinsics& camera) {
    Queue& queue = row.queue();
    const DepthEncoding encoding = DepthEncoding::depth(scale);
    const auto device_color = queue.upload(color);
    const auto device_map = queue.upload(map);
    Planes result;
    row.resident([&] { result = planes(queue, device_color, {device_map, encoding}, camera); });
    scenes::HostPlanes found(queue, result);
    row.host([&] {
        const Planes fresh =
            planes(queue, queue.upload(color), {queue.upload(map), encoding}, camera);
        queue.download(fresh.labels, found.labels);
        queue.download(fresh.depth, found.depth);
        queue.download(fresh.planes);
    });
    row.moves(map.size().area() * kBytesPerPixel);
    row.note(std::to_string(found.planes.size()) + " planes");
    return found;
}

void room(Row& row) {
    constexpr double kScale = 1000;
    const scenes::Viewpoint viewpoint = scenes::room_viewpoint();
    const scenes::Rendering truth = scenes::render(scenes::room_scene(), viewpoint);
    const auto depth = scenes::add_noise(truth.depth, scenes::kinect_noise(), 1);
    const auto found = time_planes(row, scenes::add_noise(truth.color, 3, 1),
                                   scenes::to_16_bit(depth, kScale), kScale, viewpoint.camera);
    const auto matches = scenes::match_large_planes(truth, found);
    const auto is_right = [](const scenes::PlaneMatch& match) {
        return match.found == 1 && match.degrees < 1 && match.metres < 0.01;
    };
    row.check(!matches.empty() && std::all_of(matches.begin(), matches.end(), is_right),
              "each large plane is found once, within 1 degree and 1 cm");
    row.check(scenes::error_on_planes(truth, found.depth) <
                  scenes::error_on_planes(truth, depth) / 3,
              "the depth error on planes falls threefold");
}

void desk(Row& row) {
    constexpr double kTumScale = 5000;
    const auto color = row.data_file("rgbd/color/tum_desk.png");
    const auto depth = row.data_file("rgbd/depth/tum_desk.png");
    if (!color || !depth) {
        room(row);
        return;
    }
    const auto map = read_values(*depth);
    const auto found =
        time_planes(row, read_color(*color), map, kTumScale, {525, 525, 319.5, 239.5});
    row.check(found.planes.size() >= 2 && found.planes[0].pixels > map.width() * map.height() / 10,
              "the desk is found");
}

void plane_workloads(Bench& bench) {
    bench.row("planes", "", desk);
    bench.row("planes", "room", room);
}

const Registration kRegistered(plane_workloads);

} // namespace
} // namespace ocellus::bench
