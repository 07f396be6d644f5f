#include "bench/inputs.hpp"
#include "scenes/drawings.hpp"
#include "scenes/pages.hpp"
#include "scenes/polygons.hpp"
#include "scenes/sheets.hpp"

namespace ocellus::bench {

namespace {

template <class Pixel> std::vector<Quad> time_search(Row& row, const HostImage<Pixel>& picture) {
    Queue& queue = row.queue();
    const Image<Pixel> resident = queue.upload(picture);
    std::vector<Quad> first;
    std::vector<Quad> quads;
    row.resident([&] { first = rectangles(queue, resident); });
    row.host([&] { quads = rectangles(queue, queue.upload(picture)); });
    row.check(std::equal(quads.begin(), quads.end(), first.begin(), first.end(),
                         [](const Quad& a, const Quad& b) {
                             return scenes::corner_error(a.corners, b.corners) == 0;
                         }),
              "every run finds the same rectangles");
    row.moves(picture.size().area() * sizeof(Pixel));
    row.note(std::to_string(quads.size()) + " rectangles");
    return quads;
}

/// The photograph has no labels, so a sheet painted over it must then be found.
void search_photograph(Row& row) {
    const HostImage<Bgr8> picture = photograph(row);
    time_search(row, picture);

    HostImage<Rgb8> marked(picture.size());
    std::transform(picture.begin(), picture.end(), marked.begin(), [](Bgr8 pixel) {
        return Rgb8{pixel.r, pixel.g, pixel.b};
    });
    scenes::Sheet sheet;
    sheet.color = {255, 230, 40};
    const Intrinsics camera = scenes::phone_camera(picture.size());
    scenes::paint_sheet(marked, sheet, camera);
    const auto quads = rectangles(row.queue(), row.queue().upload(marked));
    row.check(!quads.empty() &&
                  scenes::corner_error(quads[0].corners, scenes::corners_of(sheet, camera)) < 1,
              "a sheet laid on the photograph comes first");
}

void search_document(Row& row, Size size) {
    scenes::Random random(1);
    const Intrinsics camera = scenes::phone_camera(size);
    scenes::Sheet sheet = scenes::random_sheet(random, camera, size);
    sheet.printed = true;
    const HostImage<Rgb8> picture = scenes::backdrop(random, size, scenes::Backdrop::Wood);
    scenes::paint_clutter(picture, random, 10);
    scenes::paint_sheet(picture, sheet, camera);
    const std::vector<Quad> quads = time_search(row, picture);
    row.check(!quads.empty() &&
                  scenes::corner_error(quads[0].corners, scenes::corners_of(sheet, camera)) < 1,
              "the corners are within a pixel of the truth");
}

void search_folded_page(Row& row) {
    const scenes::PagePhoto photo = scenes::photograph_page(1, scenes::Mishap::Fold, kFullHd);
    const std::vector<Quad> quads = time_search(row, photo.picture);
    row.check(!quads.empty() && scenes::corner_error(quads[0].corners, photo.corners) < 3,
              "the whole page comes first");
}

void trace_spiral(Row& row) {
    Queue& queue = row.queue();
    const HostImage<std::uint8_t> spiral = scenes::spiral_drawing({3840, 2160}, 8);
    const Image<std::uint8_t> resident = queue.upload(spiral);
    Polylines result;
    row.resident([&] { result = polylines(queue, trace_drawing(queue, resident)); });
    row.check(result.paths.size() == 1 &&
                  scenes::HostPolylines(queue, result).worst_deviation() <= 1,
              "the spiral is one polyline, within the tolerance");
    row.host([&] {
        queue.download(polylines(queue, trace_drawing(queue, queue.upload(spiral))).vertices);
    });
    row.moves(spiral.size().area() + result.edges.points.size() * sizeof(EdgePoint));
    row.note(std::to_string(result.edges.points.size()) + " pixels in the chain");
}

void rectangle_workloads(Bench& bench) {
    bench.row("rectangles-1080p", "", search_photograph);
    bench.row("rectangles-1080p", "document", [](Row& row) { search_document(row, kFullHd); });
    bench.row("rectangles-1080p", "folded", search_folded_page);
    bench.row("rectangles-12mp", "", [](Row& row) { search_document(row, {4000, 3000}); });
    bench.row("polylines-drawing-4k", "", trace_spiral);
}

const Registration kRegistered(rectangle_workloads);

} // namespace

} // namespace ocellus::bench
