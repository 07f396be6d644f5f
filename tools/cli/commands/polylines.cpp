#include "cli/command.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/svg.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/opencv.hpp>
#include <ocellus/polylines.hpp>

#include <opencv2/core.hpp>

namespace ocellus::cli {
namespace {

/// A thousandth of a pixel is finer than any position is known.
constexpr int kDecimals = 3;

/// A result on the host. The chains' points and the edge map are empty unless they were asked for.
struct Found {
    std::vector<Float2> vertices;
    std::vector<Path> paths;
    std::vector<Segment> segments;
    std::vector<EdgePoint> points;
    std::vector<Path> chains;
    cv::Mat edge_map;
};

/// Non-zero at the lines of a drawing: whichever of its dark and light pixels are fewer.
cv::Mat lines_of(const cv::Mat& picture) {
    cv::Mat gray = picture;
    if (picture.channels() == 3) {
        cv::transform(picture, gray, cv::Matx13f::all(1.0F / 3));
    }
    double darkest = 0;
    double lightest = 0;
    cv::minMaxLoc(gray, &darkest, &lightest);
    const cv::Mat light = gray > (darkest + lightest) / 2;
    const bool is_on_paper = 2 * static_cast<std::size_t>(cv::countNonZero(light)) > light.total();
    return is_on_paper ? cv::Mat(~light) : light;
}

/// "[[x,y],...]" for the entries of a path.
template <class Point> std::string json_points(const std::vector<Point>& points, Path path) {
    std::string text = "[";
    for (int i = path.first; i < path.first + path.count; ++i) {
        text += (i > path.first ? ",[" : "[") + number_text(points[i].x, kDecimals) + ',' +
                number_text(points[i].y, kDecimals) + ']';
    }
    return text + ']';
}

/// One polyline a line, streamed because a large picture has millions of points.
void write_json(const std::filesystem::path& path, Size size, const Found& found) {
    io::OutputFile file(path);
    file.write("{\"width\":" + number_text(size.width) + ",\"height\":" + number_text(size.height) +
               ",\"polylines\":[");
    for (std::size_t i = 0; i < found.paths.size(); ++i) {
        file.write(i > 0 ? ",\n" : "\n");
        file.write("{\"points\":" + json_points(found.vertices, found.paths[i]));
        file.write(found.paths[i].closed != 0 ? ",\"closed\":true" : ",\"closed\":false");
        if (!found.chains.empty()) {
            file.write(",\"chain\":" + json_points(found.points, found.chains[i]));
        }
        file.write("}");
    }
    file.write("\n]}\n");
    file.commit();
}

void write_svg(const std::filesystem::path& path, const std::string& title, Size size,
               const Found& found) {
    SvgFile file(path, title, size);
    for (const Path line : found.paths) {
        file.add(&found.vertices[line.first], line.count, line.closed != 0);
    }
    file.commit();
}

float length(const Segment& segment) {
    return std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1);
}

void write_segments(const std::filesystem::path& file, std::vector<Segment> segments) {
    std::stable_sort(segments.begin(), segments.end(),
                     [](const Segment& a, const Segment& b) { return length(a) > length(b); });
    Csv table("x1,y1,x2,y2,length,strength");
    for (const Segment& it : segments) {
        for (const float value : {it.x1, it.y1, it.x2, it.y2, length(it), it.strength}) {
            table.cell(number_text(value, kDecimals));
        }
        table.end_row();
    }
    table.write(file);
}

/// Polylines on the left and segments on the right, each in its own colour, over the dimmed
/// picture.
cv::Mat draw(const cv::Mat& picture, const Found& found) {
    constexpr double kDimming = 0.35;
    cv::Mat outlines = to_display(picture) * kDimming;
    cv::Mat lines = outlines.clone();
    int label = 0;
    for (const Path path : found.paths) {
        std::vector<cv::Point2f> points;
        for (int i = path.first; i < path.first + path.count; ++i) {
            points.emplace_back(found.vertices[i].x, found.vertices[i].y);
        }
        draw_path(outlines, points, path.closed != 0, label_color(label++));
    }
    for (const Segment& it : found.segments) {
        draw_path(lines, {{it.x1, it.y1}, {it.x2, it.y2}}, false, label_color(label++));
    }
    draw_caption(outlines, number_text(found.paths.size()) + " polylines");
    draw_caption(lines, number_text(found.segments.size()) + " segments");
    return side_by_side({outlines, lines});
}

class PolylinesCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::PictureOrVideo, "Pictures or videos");
        options
            .add("--tolerance", outline_.tolerance,
                 "Greatest distance from an edge to its polyline, in pixels")
            .range(0, 1e6)
            .shown_as("PIXELS");
        options
            .add("--min-length", min_length_, "Drop chains of fewer pixels (8, or 1 with --edges)")
            .range(0)
            .shown_as("PIXELS");
        options
            .add("--min-contrast", outline_.edges.min_contrast,
                 "Contrast that an edge must reach, from 0 to 1; 0 chooses it for each picture")
            .range(0, 1)
            .excludes("--edges");
        options.add("--edges,--drawing", is_drawing_, "The input is an edge map or a line drawing");
        options.add("--keep-gaps", keeps_gaps_, "Do not bridge one-pixel gaps").needs("--edges");
        options.add("--min-segment", segment_.min_segment, "Drop shorter segments, in pixels")
            .range(0)
            .shown_as("PIXELS");
        options.add("--max-gap", segment_.max_gap, "Widest gap within a segment, in pixels")
            .range(0, 256)
            .shown_as("PIXELS");
        options
            .add("--max-gap-share", segment_.max_gap_share,
                 "Most that a segment's gaps add up to, as a share of its pieces")
            .range(0);
        options.add("--chains", writes_chains_, "Add each polyline's edge points to the JSON");
        options.add("--edge-map", writes_edge_map_, "Also write the edge pixels as a picture");
        options.output("polylines.json", "the polylines");
        options.output("segments.csv", "straight segments, the longest first");
        options.output("polylines.svg", "the polylines as a drawing");
        options.output("edges.png", "255 at edge pixels, with --edge-map",
                       [this] { return writes_edge_map_; });
    }

    void process(Job& job) override {
        const cv::Mat picture = job.picture();
        const cv::Mat input = is_drawing_ ? lines_of(picture) : picture;
        const Found found = job.on_device([&](Queue& queue) { return find(queue, input); });
        const Size size = {picture.cols, picture.rows};
        write_json(job.output("polylines.json"), size, found);
        write_segments(job.output("segments.csv"), found.segments);
        write_svg(job.output("polylines.svg"), job.name(), size, found);
        if (writes_edge_map_) {
            write_picture(job.output("edges.png"), found.edge_map);
        }
        job.preview([&] { return draw(picture, found); });
    }

    Edges find_chains(Queue& queue, const cv::Mat& input) const {
        if (is_drawing_) {
            DrawingOptions options;
            options.keep_gaps = keeps_gaps_;
            options.min_length = min_length_.value_or(options.min_length);
            return trace_drawing(queue, queue.upload(view<std::uint8_t>(input)), options);
        }
        EdgeOptions options = outline_.edges;
        options.min_length = min_length_.value_or(options.min_length);
        return edges(queue, upload_picture(queue, input), options);
    }

    Found find(Queue& queue, const cv::Mat& input) const {
        const Polylines result = polylines(queue, find_chains(queue, input), outline_);
        Found found;
        found.segments = queue.download(segments(queue, result, segment_));
        found.vertices = queue.download(result.vertices);
        found.paths = queue.download(result.paths);
        if (writes_chains_) {
            found.points = queue.download(result.edges.points);
            found.chains = queue.download(result.edges.chains);
        }
        if (writes_edge_map_) {
            found.edge_map = to_mat(queue, edge_map(queue, result.edges));
        }
        return found;
    }

    PolylineOptions outline_;
    SegmentOptions segment_;
    std::optional<int> min_length_;
    bool is_drawing_ = false;
    bool keeps_gaps_ = false;
    bool writes_chains_ = false;
    bool writes_edge_map_ = false;
};

const Registration<PolylinesCommand> kPolylines("polylines",
                                                "Edges as polylines and straight segments");

} // namespace
} // namespace ocellus::cli
