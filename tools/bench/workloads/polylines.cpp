#include "bench/inputs.hpp"
#include "scenes/polygons.hpp"

#include <ocellus/polylines.hpp>

#include <algorithm>
#include <array>

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/imgproc.hpp>
#endif
#ifdef OCELLUS_HAS_XIMGPROC
#include <opencv2/ximgproc/edge_drawing.hpp>
#endif

namespace ocellus::bench {
namespace {

constexpr const char* kWorkload = "polylines-1080p";
constexpr Size kUltraHd{3840, 2160};

scenes::HostPolylines check_polylines(Row& row, const Polylines& result) {
    constexpr double kRounding = 1e-3;
    scenes::HostPolylines found(row.queue(), result);
    row.check(!found.paths.empty() && found.worst_deviation() <= 1 + kRounding,
              "every chain point lies within the tolerance of its polyline");
    row.note(std::to_string(found.points.size()) + " points, " +
             std::to_string(found.paths.size()) + " polylines, " +
             std::to_string(found.vertices.size()) + " vertices");
    return found;
}

template <class Pixel>
scenes::HostPolylines time_polylines(Row& row, const HostImage<Pixel>& picture,
                                     const PolylineOptions& options = {}) {
    Queue& queue = row.queue();
    const auto resident = queue.upload(picture);
    Polylines result;
    row.resident([&] { result = polylines(queue, resident, options, std::move(result)); });
    row.moves(picture.size().area() * sizeof(Pixel) +
              result.edges.points.size() * sizeof(EdgePoint) +
              result.vertices.size() * sizeof(Float2));
    return check_polylines(row, result);
}

/// Both rivals take a grey picture, and its conversion is not counted against them.
void time_peers([[maybe_unused]] Row& row, [[maybe_unused]] const HostImage<Bgr8>& picture) {
#if defined(OCELLUS_HAS_OPENCV) && defined(OCELLUS_HAS_XIMGPROC)
    if (!row.wants_cpu_peers()) {
        return;
    }
    cv::Mat gray;
    cv::cvtColor(cv::Mat(picture.height(), picture.width(), CV_8UC3, picture.data()), gray,
                 cv::COLOR_BGR2GRAY);
    std::vector<cv::Vec4f> lines;
    const auto edge_drawing = cv::ximgproc::createEdgeDrawing();
    row.peer("OpenCV EdgeDrawing", [&] {
        edge_drawing->detectEdges(gray);
        edge_drawing->detectLines(lines);
    });
    const auto lsd = cv::createLineSegmentDetector();
    row.peer("OpenCV LSD", [&] { lsd->detect(gray, lines); });
#endif
}

void photograph_row(Row& row) {
    Queue& queue = row.queue();
    const auto picture = photograph(row);
    time_polylines(row, picture);
    row.host([&] {
        const Polylines result = polylines(queue, queue.upload(picture));
        queue.download(result.vertices);
        queue.download(result.paths);
    });
    time_peers(row, picture);
}

/// The share of the segments' midpoints that have an edge pixel among the nine around them.
double share_on_edges(const std::vector<Segment>& lines, const HostImage<std::uint8_t>& map) {
    const auto is_on_edge = [&](const Segment& line) {
        const auto x = static_cast<int>(std::lround((line.x1 + line.x2) / 2));
        const auto y = static_cast<int>(std::lround((line.y1 + line.y2) / 2));
        bool found = false;
        for (int i = 0; i < 9; ++i) {
            found = found || map(std::clamp(x + i % 3 - 1, 0, map.width() - 1),
                                 std::clamp(y + i / 3 - 1, 0, map.height() - 1)) != 0;
        }
        return found;
    };
    return static_cast<double>(std::count_if(lines.begin(), lines.end(), is_on_edge)) /
           static_cast<double>(lines.size());
}

void segments_row(Row& row) {
    Queue& queue = row.queue();
    const auto picture = photograph(row);
    const auto resident = queue.upload(picture);
    Polylines outlines;
    Buffer<Segment> lines;
    row.resident([&] {
        outlines = polylines(queue, resident, {}, std::move(outlines));
        lines = segments(queue, outlines, {}, std::move(lines));
    });
    check_polylines(row, outlines);
    const auto map = queue.download(edge_map(queue, outlines.edges));
    row.check(!lines.empty() &&
                  share_on_edges(queue.download(lines), map) >= 1 - SegmentOptions().max_gap_share,
              "the segments lie on edges, but for their gaps");
    row.note(std::to_string(lines.size()) + " segments");
    time_peers(row, picture);
}

/// Pinned frames to host results, with each upload on a second queue during the frame before.
void stream_row(Row& row) {
    constexpr int kFrames = 8;
    Queue& queue = row.queue();
    Queue uploads(queue.context());
    const auto picture = photograph(row);
    const auto frame = uploads.pinned<Bgr8>(picture.size());
    std::copy(picture.begin(), picture.end(), frame.begin());
    const std::array slots{uploads.image<Bgr8>(picture.size()),
                           uploads.image<Bgr8>(picture.size())};

    Polylines result;
    std::vector<Float2> vertices;
    std::vector<Path> paths;
    const auto run_frames = [&] {
        Event arrival = uploads.upload_async(frame, slots[0]);
        for (int i = 0; i < kFrames; ++i) {
            queue.wait(arrival);
            if (i + 1 < kFrames) {
                arrival = uploads.upload_async(frame, slots.at((i + 1) % 2));
            }
            result = polylines(queue, slots.at(i % 2), {}, std::move(result));
            vertices = queue.download(result.vertices);
            paths = queue.download(result.paths);
        }
    };
    row.host(run_frames, kFrames);
    check_polylines(row, result);
}

void polyline_workloads(Bench& bench) {
    bench.row(kWorkload, "", photograph_row);
    bench.row(kWorkload, "segments", segments_row);
    bench.row(kWorkload, "stream", stream_row);
    bench.row(kWorkload, "4K", [](Row& row) { time_polylines(row, photograph(row, kUltraHd)); });
    bench.row(kWorkload, "4K spiral", [](Row& row) {
        constexpr double kPitch = 8;
        const auto found = time_polylines(row, scenes::spiral_picture(kUltraHd, kPitch));
        row.check(found.paths.size() == 1, "the spiral is one polyline");
    });
    // With no threshold to speak of and no least length, every maximum of the noise is kept.
    for (const auto& [variant, size] : {std::pair{"noise", kFullHd}, {"4K noise", kUltraHd}}) {
        bench.row(kWorkload, variant, [size = size](Row& row) {
            scenes::Random random(1);
            time_polylines(row, scenes::noise_picture(random, size), {1, {1e-4F, 1}});
        });
    }
}

const Registration kRegistered(polyline_workloads);

} // namespace
} // namespace ocellus::bench
