#include "cli/command.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/svg.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/opencv.hpp>
#include <ocellus/polylines.hpp>

#include <opencv2/core.hpp>

#include <cctype>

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
        options.add_table(option_table(outline_));
        options.add_table(option_table(outline_.edges));
        options.add("--edges,--drawing", is_drawing_, "The input is an edge map or a line drawing");
        options.add_table(option_table(drawing_), {}, "with --edges");
        declare_threshold(options);
        options.add_table(option_table(segment_));
        options["--min-contrast"].excludes("--edges");
        options["--keep-gaps"].needs("--edges");
        options.add("--chains", writes_chains_, "Add each polyline's edge points to the JSON");
        options.add("--edge-map", writes_edge_map_, "Also write the edge pixels as a picture");
        options.output("polylines.json", "the polylines");
        options.output("segments.csv", "straight segments, the longest first");
        options.output("polylines.svg", "the polylines as a drawing");
        options.output("edges.png", "255 at edge pixels, with --edge-map",
                       [this] { return writes_edge_map_; });
    }

    void declare_threshold(Options& options) {
        Option& option = options.add("--threshold", threshold_.level,
                                     "The grey between ink and ground, or how to find it");
        option.range(0, 255).shown_as("VALUE|auto|adaptive").needs("--edges").default_text = "auto";
        option.assign = [this, &option](const std::string& text) {
            if (!text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0) {
                threshold_ = word_number({"auto", "adaptive"}, text) == 0 ? InkThreshold::Auto
                                                                          : InkThreshold::Adaptive;
            } else {
                threshold_ = InkThreshold(option.numbers(text, 1, false)[0]);
            }
        };
    }

    void process(Job& job) override {
        const cv::Mat picture = job.picture();
        const Found found = job.on_device([&](Queue& queue) { return find(queue, picture); });
        const Size size = {picture.cols, picture.rows};
        write_json(job.output("polylines.json"), size, found);
        write_segments(job.output("segments.csv"), found.segments);
        write_svg(job.output("polylines.svg"), job.name(), size, found);
        if (writes_edge_map_) {
            write_picture(job.output("edges.png"), found.edge_map);
        }
        job.preview([&] { return draw(picture, found); });
    }

    Edges find_chains(Queue& queue, const PictureView& picture) const {
        return is_drawing_
                   ? trace_drawing(queue, binarize_drawing(queue, picture, threshold_), drawing_)
                   : edges(queue, picture, outline_.edges);
    }

    Found find(Queue& queue, const cv::Mat& picture) const {
        const Edges chains = find_chains(queue, upload_picture(queue, picture));
        const Polylines result = polylines(queue, chains, outline_);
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
    DrawingOptions drawing_;
    InkThreshold threshold_ = InkThreshold::Auto;
    bool is_drawing_ = false;
    bool writes_chains_ = false;
    bool writes_edge_map_ = false;
};

const Registration<PolylinesCommand> kPolylines("polylines",
                                                "Edges as polylines and straight segments");

} // namespace
} // namespace ocellus::cli
