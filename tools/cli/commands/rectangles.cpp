#include "cli/camera_option.hpp"
#include "cli/command.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/svg.hpp"
#include "cli/tables.hpp"

#include <ocellus/opencv.hpp>
#include <ocellus/rectangles.hpp>

#include <cmath>
#include <mutex>
#include <set>

namespace ocellus::cli {

namespace {

constexpr int kPixelDecimals = 3;
constexpr int kRatioDecimals = 5;
/// The summary names the pictures whose best rectangle has no more confidence than this.
constexpr float kDoubtfulConfidence = 0.9F;

/// An ideal camera with its axis through the picture's centre.
Intrinsics camera_with_view(double horizontal_degrees, Size size) {
    const double focal_length = 0.5 * size.width / std::tan(horizontal_degrees * CV_PI / 360);
    return {focal_length, focal_length, 0.5 * (size.width - 1), 0.5 * (size.height - 1)};
}

int count_open_sides(const Quad& quad) {
    return static_cast<int>(std::count(quad.is_open.begin(), quad.is_open.end(), true));
}

void write_table(const std::filesystem::path& file, const std::vector<Quad>& quads, bool posed) {
    const std::string pose_columns = ",r11,r12,r13,r21,r22,r23,r31,r32,r33,tx,ty,tz,pose_error";
    Csv table("x1,y1,x2,y2,x3,y3,x4,y4,score,confidence,aspect_ratio" +
              (posed ? pose_columns : "") + ",open_sides");
    const auto add = [&](const auto& values, int decimals) {
        for (const double value : values) {
            table.cell(number_text(value, decimals));
        }
    };
    for (const Quad& quad : quads) {
        for (const Float2 corner : quad.corners) {
            add(std::array{corner.x, corner.y}, kPixelDecimals);
        }
        add(std::array<double, 3>{quad.score, quad.confidence, quad.aspect_ratio}, kRatioDecimals);
        if (quad.pose) {
            add(quad.pose->rotation, kRatioDecimals);
            add(quad.pose->center, kRatioDecimals);
            add(std::array{quad.pose->error}, kPixelDecimals);
        }
        table.cell(number_text(count_open_sides(quad)));
        table.end_row();
    }
    table.write(file);
}

template <class Numbers> Json rounded(const Numbers& numbers, int decimals) {
    const double scale = std::pow(10, decimals);
    std::vector<Json> items;
    items.reserve(numbers.size());
    for (const double number : numbers) {
        items.emplace_back(std::round(number * scale) / scale);
    }
    return Json::array(items);
}

template <class Points> Json points_json(const Points& points) {
    std::vector<Json> items;
    items.reserve(points.size());
    for (const Float2 point : points) {
        items.push_back(rounded(std::array{point.x, point.y}, kPixelDecimals));
    }
    return Json::array(items);
}

Json to_json(const Quad& quad) {
    Json pose;
    if (quad.pose) {
        pose = Json::object({{"rotation", rounded(quad.pose->rotation, kRatioDecimals)},
                             {"center", rounded(quad.pose->center, kRatioDecimals)},
                             {"error", static_cast<float>(quad.pose->error)}});
    }
    return Json::object(
        {{"corners", points_json(quad.corners)},
         {"score", quad.score},
         {"confidence", quad.confidence},
         {"aspect_ratio", static_cast<float>(quad.aspect_ratio)},
         {"pose", pose},
         {"open_sides", count_open_sides(quad)},
         {"is_open", Json::array(std::vector<Json>(quad.is_open.begin(), quad.is_open.end()))},
         {"outline", points_json(quad.outline)}});
}

void write_json(const std::filesystem::path& file, const std::vector<Quad>& quads, Size size) {
    std::vector<Json> items(quads.size());
    std::transform(quads.begin(), quads.end(), items.begin(), to_json);
    Json::object({{"width", size.width}, {"height", size.height}, {"quads", Json::array(items)}})
        .write(file);
}

void write_svg(const std::filesystem::path& path, const std::string& title, Size size,
               const std::vector<Quad>& quads) {
    SvgFile file(path, title, size);
    for (const Quad& quad : quads) {
        file.add(quad.outline.data(), quad.outline.size(), true);
    }
    file.commit();
}

cv::Mat draw_quads(const cv::Mat& picture, const std::vector<Quad>& quads) {
    cv::Mat canvas = to_display(picture);
    for (std::size_t rank = quads.size(); rank-- > 0;) {
        std::vector<cv::Point2f> outline;
        for (const Float2 vertex : quads[rank].outline) {
            outline.emplace_back(vertex.x, vertex.y);
        }
        const bool is_best = rank == 0;
        draw_path(canvas, outline, true, is_best ? cv::Scalar(0, 255, 0) : cv::Scalar(255, 160, 0),
                  is_best ? 3 : 1);
        for (std::size_t side = 0; side < 4; ++side) {
            const Float2 from = quads[rank].corners[side];
            const Float2 to = quads[rank].corners[(side + 1) % 4];
            if (quads[rank].is_open[side]) {
                draw_path(canvas, {{from.x, from.y}, {to.x, to.y}}, false, cv::Scalar(0, 0, 255),
                          7);
            }
        }
    }
    draw_caption(canvas, quads.empty() ? "no rectangle"
                                       : number_text(quads.size()) + " found; best has aspect " +
                                             number_text(quads[0].aspect_ratio, 2));
    return canvas;
}

/// The pictures that a person should look at, by what is amiss.
class Review {
public:
    void add(const Job& job, const std::vector<Quad>& quads) {
        const std::lock_guard lock(mutex_);
        if (quads.empty()) {
            none_.insert(job.name());
            return;
        }
        if (quads[0].confidence <= kDoubtfulConfidence) {
            doubtful_.insert(job.name());
        }
        if (count_open_sides(quads[0]) > 0) {
            cut_off_.insert(job.name());
        }
    }

    std::string text() const {
        return line("none", none_) + line("doubtful", doubtful_) + line("cut off", cut_off_);
    }

private:
    static std::string line(const std::string& what, const std::set<std::string>& names) {
        constexpr std::size_t kMostNames = 100;
        std::string text = "  " + what + " (" + number_text(names.size()) + ")";
        std::size_t told = 0;
        for (auto name = names.begin(); name != names.end() && told < kMostNames; ++name) {
            text += (told++ == 0 ? ": " : ", ") + *name;
        }
        return told == 0 ? "" : text + (told < names.size() ? ", ...\n" : "\n");
    }

    std::mutex mutex_;
    std::set<std::string> none_;
    std::set<std::string> doubtful_;
    std::set<std::string> cut_off_;
};

class Rectangles final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::PictureOrVideo, "Pictures or videos");
        camera_.declare(options);
        options.add("--fov", fov_, "Horizontal angle of view in degrees, for pose and true aspect")
            .range(1, 179)
            .shown_as("DEGREES")
            .excludes("--camera");
        options.add("--crop", crop_, "Write each rectangle as seen from the front");
        options.add_table(option_table(front_));
        options["--size"].needs("--crop").names = "--crop-size";
        options.add_table(option_table(search_));
        options.output("crop*.png", "each rectangle, numbered from 1", [this] { return crop_; });
        options.output("quads.csv",
                       "corners, score, aspect ratio, pose and open sides, best first");
        options.output("quads.json", "the same, and each outline");
        options.output("quads.svg", "the outlines as a drawing");
    }

    void process(Job& job) override {
        const cv::Mat picture = job.picture();
        const Size size = {picture.cols, picture.rows};
        RectangleOptions search = search_;
        if (camera_.given()) {
            search.camera = camera_.calibration_for(job).intrinsics(size);
        } else if (fov_) {
            search.camera = camera_with_view(*fov_, size);
        }
        Picture on_device;
        const std::vector<Quad> quads = job.on_device([&](Queue& queue) {
            on_device = upload_picture(queue, picture);
            return rectangles(queue, on_device, search);
        });

        RectifyOptions front = front_;
        front.camera = search.camera;
        for (std::size_t rank = 0; crop_ && rank < quads.size(); ++rank) {
            const cv::Mat crop = job.on_device([&](Queue& queue) {
                return to_mat(queue, rectify(queue, on_device, quads[rank], front));
            });
            write_picture(job.output("crop" + number_text(rank + 1) + ".png"), crop);
        }
        write_table(job.output("quads.csv"), quads, search.camera.has_value());
        write_json(job.output("quads.json"), quads, size);
        write_svg(job.output("quads.svg"), job.name(), size, quads);
        job.preview([&] { return draw_quads(picture, quads); });
        review_.add(job, quads);
    }

    std::string summary() const override { return review_.text(); }

    CameraOption camera_;
    std::optional<double> fov_;
    bool crop_ = false;
    RectifyOptions front_;
    RectangleOptions search_;
    Review review_;
};

const Registration<Rectangles> kRectangles("rectangles",
                                           "Documents, cards and screens seen in perspective");

} // namespace

} // namespace ocellus::cli
