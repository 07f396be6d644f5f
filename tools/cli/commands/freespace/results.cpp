#include "cli/commands/freespace/results.hpp"

#include "cli/preview.hpp"
#include "cli/tables.hpp"

#include <ocellus/opencv.hpp>

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::cli::freespace {
namespace {

// In the order of the enums.
constexpr std::array<const char*, 4> kEndingNames{"unknown", "open", "obstacle", "drop"};
constexpr std::array<const char*, 6> kStatusNames{"found",     "contradicted", "assumed",
                                                  "not_found", "no_depth",     "absurd_depth"};

constexpr int kMillimetres = 3; // decimal places
constexpr double kFreeOpacity = 0.5;
constexpr double kStixelOpacity = 0.3;

cv::Vec3b color_of(const cv::Scalar& color) {
    return cv::Vec3d(color[0], color[1], color[2]);
}

void tint(cv::Vec3b& pixel, const cv::Vec3b& color, double opacity) {
    pixel = pixel * (1 - opacity) + color * opacity;
}

/// The range of the ground in a row of the free run. On a plane its inverse is linear in the row.
double range_in_run(const Stixel& stixel, int row) {
    constexpr float kNearest = 1e-3F;
    const double share =
        1.0 * (stixel.near_row - row) / std::max(stixel.near_row - stixel.far_row, 1);
    return 1 / ((1 - share) / std::max(stixel.near_range, kNearest) +
                share / std::max(stixel.free_range, kNearest));
}

void paint_columns(cv::Mat& canvas, const Frame& frame) {
    const double max_range = frame.extent.size.width * frame.extent.cell_size;
    // From yellow to blue; red is for obstacles. The root gives the near ground, which fills most
    // rows, more of the scale.
    const auto color_at = [&](double range) {
        return color_of(scale_color(0.8 * (1 - std::sqrt(range / max_range))));
    };
    for (int u = 0; u < canvas.cols; ++u) {
        const Stixel& stixel = frame.stixels[static_cast<std::size_t>(u)];
        for (int v = stixel.far_row; v >= 0 && v <= stixel.near_row; ++v) {
            tint(canvas.at<cv::Vec3b>(v, u), color_at(std::min(range_in_run(stixel, v), max_range)),
                 kFreeOpacity);
        }
        if (stixel.foot_row < 0) {
            continue;
        }
        const cv::Vec3b color(30, 30, 230);
        for (int v = stixel.top_row; v <= stixel.foot_row; ++v) {
            tint(canvas.at<cv::Vec3b>(v, u), color, v == stixel.top_row ? 1 : kStixelOpacity);
        }
        const bool is_drop = stixel.ending == StixelEnding::Drop;
        for (int v = std::max(stixel.foot_row - 1, 0); v <= stixel.foot_row; ++v) {
            canvas.at<cv::Vec3b>(v, u) = cv::Vec3b(255, is_drop ? 0 : 255, 255);
        }
    }
}

std::string caption(const Ground& ground) {
    if (!ground.has_frame()) {
        return "no ground in view";
    }
    return "height " + number_text(ground.camera.height, 2) + " m, pitch " +
           number_text(ground.camera.pitch, 1) + ", roll " + number_text(ground.camera.roll, 1);
}

cv::Mat draw_own_map(const Frame& frame) {
    return draw_map(cv::Mat(frame.map.height(), frame.map.width(), CV_8U, frame.map.data()));
}

} // namespace

Frame::Frame(Queue& queue, const FreeSpace& result)
    : ground(queue.download(result.ground).front()), stixels(queue.download(result.stixels)),
      mask(to_mat(queue, result.mask)), free(to_mat(queue, result.free)),
      polar(to_mat(queue, result.polar)), map(queue.download(result.map)), extent(result.extent),
      scan(queue.download(result.scan)), labels(queue.download(result.labels)),
      quarter_turns(result.quarter_turns) {}

void write_boundary(const std::filesystem::path& file, const Frame& frame) {
    Csv csv("column,ending,row,x,y,near_row,near_range,free_range,foot_row,top_row,height");
    const auto metres = [](float value) { return number_text(value, kMillimetres); };
    int column = 0;
    for (const Stixel& s : frame.stixels) {
        csv.row(column++, kEndingNames[static_cast<std::size_t>(s.ending)], s.far_row, metres(s.x),
                metres(s.y), s.near_row, metres(s.near_range), metres(s.free_range), s.foot_row,
                s.top_row, metres(s.height));
    }
    csv.write(file);
}

void write_scan(const std::filesystem::path& file, const Frame& frame) {
    constexpr int kBearingDecimals = 7;
    const auto is_listed = [&](float range) { return frame.stixels.empty() || !std::isnan(range); };
    const auto first = std::find_if(frame.scan.begin(), frame.scan.end(), is_listed);
    const auto end = std::find_if(frame.scan.rbegin(), frame.scan.rend(), is_listed).base();
    Csv csv("bearing,range");
    for (auto beam = first; beam < end; ++beam) {
        const double turns = static_cast<double>(beam - frame.scan.begin()) / kScanBeams - 0.5;
        const char* const no_range = std::isnan(*beam) ? "nan" : "inf";
        csv.row(number_text(2 * CV_PI * turns, kBearingDecimals),
                std::isfinite(*beam) ? number_text(*beam, kMillimetres) : no_range);
    }
    csv.write(file);
}

void write_ground(const std::filesystem::path& file, const Ground& ground, const char* preset) {
    const auto members = [](const CameraStance& stance, bool is_known) {
        const auto value = [&](float number) { return is_known ? Json(number) : Json(); };
        return Json::Members{{"camera_height", value(stance.height)},
                             {"pitch", value(stance.pitch)},
                             {"roll", value(stance.roll)}};
    };
    const bool is_seen = ground.status <= GroundStatus::Contradicted;
    Json::Members all = members(ground.camera, ground.has_frame());
    all.emplace_back("ground_found", is_seen);
    all.emplace_back("status", kStatusNames[static_cast<std::size_t>(ground.status)]);
    all.emplace_back("support", ground.support);
    all.emplace_back("measured", Json::object(members(ground.measured, is_seen)));
    all.emplace_back("preset", preset);
    Json::object(all).write(file);
}

cv::Mat draw_map(const cv::Mat& states) {
    cv::Mat canvas(states.size(), CV_8UC3, cv::Scalar(95, 90, 90));
    canvas.setTo(cv::Scalar(235, 245, 235), states == kFree);
    canvas.setTo(cv::Scalar(30, 30, 230), states == kOccupied);
    cv::rotate(canvas, canvas, cv::ROTATE_90_COUNTERCLOCKWISE);
    return canvas;
}

cv::Mat draw_preview(cv::Mat canvas, const Frame& frame) {
    for (int turn = 0; turn < frame.quarter_turns; ++turn) {
        cv::rotate(canvas.clone(), canvas, cv::ROTATE_90_CLOCKWISE);
    }
    paint_columns(canvas, frame);
    draw_caption(canvas, caption(frame.ground));
    cv::Mat map = draw_own_map(frame);
    const double zoom = 1.0 * canvas.rows / map.rows;
    // A long, narrow picture would blow a wide map up beyond all use.
    const int width =
        std::clamp(cvRound(map.cols * zoom), 1, 4 * std::max(canvas.cols, canvas.rows));
    cv::resize(map, map, {width, canvas.rows}, 0, 0,
               zoom >= 1 ? cv::INTER_NEAREST : cv::INTER_AREA);
    cv::drawMarker(map, {map.cols / 2, map.rows - 1}, {255, 160, 0}, cv::MARKER_TRIANGLE_UP,
                   std::max(map.rows / 25, 1), 2);
    draw_caption(map,
                 number_text(frame.extent.size.width * frame.extent.cell_size, 1) + " m ahead");
    return side_by_side({canvas, map});
}

cv::Mat draw_sweep(const std::vector<Float3>& points, const Frame& frame) {
    constexpr double kLongSide = 1000;
    cv::Mat map = draw_own_map(frame);
    const double zoom = kLongSide / std::max(map.rows, map.cols);
    const cv::Size size(std::max(cvRound(map.cols * zoom), 1),
                        std::max(cvRound(map.rows * zoom), 1));
    cv::resize(map, map, size, 0, 0, zoom >= 1 ? cv::INTER_NEAREST : cv::INTER_AREA);
    cv::Mat canvas = cv::Mat::zeros(size, CV_8UC3);
    const double per_metre = zoom / frame.extent.cell_size;
    // Obstacles come last, so that nothing hides them.
    for (const auto& [label, color] : {std::pair{kUnknown, cv::Vec3b(110, 110, 110)},
                                       {kFree, {90, 200, 60}},
                                       {kOccupied, {30, 30, 230}}}) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double u = size.width / 2.0 - points[i].y * per_metre;
            const double v = size.height / 2.0 - points[i].x * per_metre;
            if (frame.labels[i] == label && u >= 0 && u < size.width && v >= 0 && v < size.height) {
                canvas.at<cv::Vec3b>(static_cast<int>(v), static_cast<int>(u)) = color;
            }
        }
    }
    draw_caption(canvas, caption(frame.ground));
    draw_caption(map, number_text(-frame.extent.origin_x, 1) + " m ahead and behind");
    return side_by_side({canvas, map});
}

cv::Mat draw_depth(const cv::Mat& map, DepthEncoding::Kind kind) {
    cv::Mat nearness;
    map.convertTo(nearness, CV_32F);
    const cv::Mat is_measured = (nearness > 0) & (nearness < HUGE_VALF);
    if (kind == DepthEncoding::Kind::Depth) {
        nearness = 1 / nearness;
    }
    nearness.setTo(0, ~is_measured);
    // Scaled by the mean, which a few outliers do not move.
    constexpr double kMeanGrey = 120;
    cv::Mat grey;
    nearness.convertTo(grey, CV_8U,
                       kMeanGrey / std::max(cv::mean(nearness, is_measured)[0], 1e-30));
    return to_display(grey);
}

} // namespace ocellus::cli::freespace
