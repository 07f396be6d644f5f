#include "cli/camera_option.hpp"
#include "cli/command.hpp"
#include "cli/commands/freespace/fusion.hpp"
#include "cli/commands/freespace/results.hpp"
#include "cli/depth_input.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "io/text.hpp"

#include <ocellus/error.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/io/ros_map.hpp>

#include <algorithm>

namespace ocellus::cli::freespace {
namespace {

enum class Content { Depth, Disparity, Cityscapes };
enum class Preset { Road, Indoor };

const char* name_of(Preset preset) {
    return preset == Preset::Road ? "road" : "indoor";
}

FreeSpaceOptions defaults_of(Preset preset) {
    return preset == Preset::Road ? FreeSpaceOptions::road() : FreeSpaceOptions::indoor();
}

/// A number that the preset gives unless its option does.
struct Setting {
    const char* option;
    double FreeSpaceOptions::*field;
    const char* unit;
    const char* help;
};

constexpr std::array<Setting, 14> kSettings{{
    {"--max-range", &FreeSpaceOptions::max_range, "METRES", "How far ahead the grids reach"},
    {"--half-width", &FreeSpaceOptions::half_width, "METRES",
     "How far to each side the map reaches"},
    {"--cell-size", &FreeSpaceOptions::cell_size, "METRES", "The side of a cell"},
    {"--min-obstacle-height", &FreeSpaceOptions::min_obstacle_height, "METRES",
     "Lower things are ground"},
    {"--clearance", &FreeSpaceOptions::clearance, "METRES", "Higher things do not block"},
    {"--sill-height", &FreeSpaceOptions::sill_height, "METRES",
     "Obstacles stand below this and hang above it"},
    {"--min-drop", &FreeSpaceOptions::min_drop, "METRES",
     "What lies this far below the ground blocks"},
    {"--cross-fall", &FreeSpaceOptions::cross_fall, "X", "Sideways slope that is not a drop"},
    {"--min-hanging-area", &FreeSpaceOptions::min_hanging_area, "M^2",
     "Smaller overhangs and drops are false matches"},
    {"--max-gap", &FreeSpaceOptions::max_gap, "METRES",
     "The longest hole in the ground that the grids bridge"},
    {"--disparity-noise", &FreeSpaceOptions::disparity_noise, "PIXELS",
     "Standard deviation of disparity"},
    {"--depth-noise", &FreeSpaceOptions::depth_noise, "METRES",
     "Standard deviation of depth at 1 m"},
    {"--max-pitch", &FreeSpaceOptions::max_pitch, "DEGREES", "Of a plane that may be the ground"},
    {"--max-roll", &FreeSpaceOptions::max_roll, "DEGREES", "Of a plane that may be the ground"},
}};

/// A frame is from a road if the camera is high, and the ground it sees is farther than a room's.
bool looks_like_a_road(const Frame& frame) {
    constexpr float kLeastHeight = 0.8F;
    constexpr float kRoomRange = 8;
    constexpr float kRoomBlindZone = 5;
    const auto far = std::count_if(frame.stixels.begin(), frame.stixels.end(), [](const Stixel& s) {
        return s.free_range > kRoomRange || s.near_range > kRoomBlindZone;
    });
    return frame.ground.camera.height >= kLeastHeight &&
           10 * static_cast<std::size_t>(far) >= frame.stixels.size();
}

/// What a map holds, when --input does not say.
Content guess_content(const std::filesystem::path& file, const io::Calibration& calibration) {
    const std::string names =
        io::detail::to_lower((file.parent_path().filename() / file.filename()).u8string());
    const bool by_name = names.find("disp") != std::string::npos;
    const bool seems_depth = calibration.depth_scale || names.find("depth") != std::string::npos;
    const bool by_camera = calibration.disparity_scale && !seems_depth;
    if (calibration.baseline && !by_name && !by_camera && !seems_depth) {
        // Disparity that is read as depth can still show a plane, and give a map that looks right.
        throw InvalidArgument("a stereo camera's map may hold depth or disparity; give --input");
    }
    if (by_name || by_camera || calibration.baseline) {
        note(std::string("taking the input for ") + (by_name || by_camera ? "disparity" : "depth") +
             "; --input says otherwise");
    }
    return by_name || by_camera ? Content::Disparity : Content::Depth;
}

class FreeSpaceCommand final : public FileCommand {
    /// A map's meaning.
    struct Sensor {
        Intrinsics camera;
        DepthEncoding encoding;
    };

    void declare(Options& options) override {
        options.inputs(FileKind::Depth, "Depth or disparity maps");
        options.choice("--input", content_,
                       {{"depth", Content::Depth},
                        {"disparity", Content::Disparity},
                        {"cityscapes", Content::Cityscapes}},
                       "What the maps hold; else told from their names and the camera file");
        camera_.declare(options).required();
        camera_.declare_baseline(options);
        options
            .add("--scale", scale_,
                 "Stored value per metre, or per pixel of disparity; else the camera file's, or "
                 "for 16 bits 1000 and 256")
            .positive();
        color_.declare(options, "--color", FileKind::Picture, "The photograph, for the preview");
        options.choice("--preset", preset_, {{"road", Preset::Road}, {"indoor", Preset::Indoor}},
                       "Ranges and heights for a car or a small robot; else chosen once per run");
        declare_settings(options);
        fusion_.declare(options);

        const Condition alone = [this] { return !fusion_.given(); };
        options.output("mask.png", "per pixel: 0 obstacle, 127 unknown, 255 ground");
        options.output("free.png", "255 from the nearest ground seen to the boundary");
        options.output("boundary.csv", "each column's boundary and stixel, in rows and metres");
        options.output("polar.png", "the column-by-range grid, nearest row first");
        options.output("map.pgm", "the top-down map, unless --poses is given", alone);
        options.output("map.yaml", "its description for ROS", alone);
        options.output("json", "camera_height, pitch and roll, and whether ground was found");
    }

    void declare_settings(Options& options) {
        options.add("--camera-height", height_, "Else estimated").shown_as("METRES").positive();
        options.add("--pitch", pitch_, "Positive looking down; else estimated")
            .shown_as("DEGREES")
            .range(-75, 75);
        options.add("--roll", roll_, "Positive with the right side down; else estimated")
            .shown_as("DEGREES")
            .range(-45, 45);
        options.choice(
            "--method", method_,
            {{"viterbi", BoundaryMethod::Viterbi}, {"threshold", BoundaryMethod::Threshold}},
            "How the boundary is found");
        for (std::size_t i = 0; i < kSettings.size(); ++i) {
            const Setting& setting = kSettings[i];
            const std::string presets =
                " (road " + number_text(defaults_of(Preset::Road).*setting.field) + ", indoor " +
                number_text(defaults_of(Preset::Indoor).*setting.field) + ")";
            options.add(setting.option, settings_[i], setting.help + presets)
                .shown_as(setting.unit)
                .range(0);
        }
        options
            .add("--min-obstacle-pixels", min_obstacle_pixels_,
                 "Smaller standing obstacles are false matches")
            .range(8, 1024);
        options
            .add("--plain-threshold", plain_threshold_,
                 "Use the plain rule: a pixel no farther than this below the camera is an obstacle")
            .shown_as("METRES");
        options.add("--plain-share", plain_share_, "The bottom share of the rows that it judges")
            .range(0, 1)
            .needs("--plain-threshold");
    }

    FreeSpaceOptions options_for(Preset preset) const {
        FreeSpaceOptions options = defaults_of(preset);
        for (std::size_t i = 0; i < kSettings.size(); ++i) {
            options.*kSettings[i].field = settings_[i].value_or(options.*kSettings[i].field);
        }
        options.camera_height = height_;
        options.pitch = pitch_;
        options.roll = roll_;
        options.method = method_;
        options.min_obstacle_pixels = min_obstacle_pixels_;
        if (plain_threshold_) {
            options.plain_rule = PlainObstacleRule{*plain_threshold_, plain_share_};
        }
        return options;
    }

    void prepare(Run& run) override {
        try {
            validate(options_for(preset_.value_or(Preset::Indoor)));
        } catch (const InvalidArgument&) {
            if (preset_) {
                throw;
            }
            validate(options_for(Preset::Road)); // the options may suit only one preset
        }
        fusion_.prepare(run);
    }

    Sensor sensor_for(const Job& job, Size size) const {
        const io::Calibration calibration = camera_.calibration_for(job);
        const Content content = content_ ? *content_ : guess_content(job.file(), calibration);
        if (content == Content::Depth) {
            return {calibration.intrinsics(size),
                    DepthEncoding::depth(scale_.value_or(calibration.depth_scale.value_or(0)))};
        }
        const StereoCamera stereo = calibration.stereo(size);
        DepthEncoding encoding =
            content == Content::Cityscapes
                ? DepthEncoding::cityscapes(stereo)
                : DepthEncoding::disparity(stereo, calibration.disparity_scale.value_or(0));
        encoding.scale = scale_.value_or(encoding.scale);
        return {stereo.left, encoding};
    }

    /// The run's preset, which the first frame that shows ground settles.
    Preset preset_for(Queue& queue, const DepthView& depth, const Intrinsics& camera) {
        if (preset_) {
            return *preset_;
        }
        const auto trial = [&](Preset preset) {
            FreeSpaceOptions options = defaults_of(preset);
            options.camera_height = height_;
            options.pitch = pitch_;
            options.roll = roll_;
            return Frame(queue, free_space(queue, depth, camera, options));
        };
        const Frame road = trial(Preset::Road);
        const bool is_road = looks_like_a_road(road);
        if (!is_road && trial(Preset::Indoor).ground.has_frame()) {
            preset_ = Preset::Indoor;
        } else if (is_road || road.ground.has_frame()) { // or a camera too high for a robot
            preset_ = Preset::Road;
        } else {
            return Preset::Indoor;
        }
        note(std::string("chose --preset ") + name_of(*preset_));
        return *preset_;
    }

    void process(Job& job) override {
        const cv::Mat map = read_depth(job.file());
        const Sensor sensor = sensor_for(job, {map.cols, map.rows});
        cv::Mat photograph;
        if (color_.given() && job.wants_preview()) {
            const std::filesystem::path file = color_.file_for(job);
            photograph = read_picture(file);
            require_same_size(map, job.file(), photograph, file);
        }
        Preset preset{};
        const Frame frame = job.on_device([&](Queue& queue) {
            const DeviceDepth depth = upload_depth(queue, map, sensor.encoding);
            preset = preset_for(queue, depth, sensor.camera);
            const FreeSpaceOptions options = options_for(preset);
            const FreeSpace result = free_space(queue, depth, sensor.camera, options);
            Frame downloaded(queue, result);
            if (downloaded.ground.status == GroundStatus::AbsurdDepth) {
                throw InvalidArgument("with --scale " + number_text(depth.encoding().scale) + " " +
                                      describe(downloaded.ground));
            }
            if (fusion_.given()) {
                fusion_.add(queue, job, result, downloaded.ground, options);
            }
            return downloaded;
        });
        if (frame.ground.status != GroundStatus::Found) {
            note("warning: " + job.label() + ": " + describe(frame.ground));
        }
        if (frame.ground.has_frame() && frame.ground.camera.height < sensor.encoding.baseline) {
            note("warning: " + job.label() + ": the camera is lower than its baseline is long; " +
                 "check --scale");
        }
        write_outputs(job, frame, preset);
        job.preview([&] {
            return draw_preview(photograph.empty() ? draw_depth(map, sensor.encoding.kind)
                                                   : to_display(photograph),
                                frame, sensor.camera);
        });
    }

    void write_outputs(const Job& job, const Frame& frame, Preset preset) const {
        write_picture(job.output("mask.png"), frame.mask);
        write_picture(job.output("free.png"), frame.free);
        write_picture(job.output("polar.png"), frame.polar);
        write_boundary(job.output("boundary.csv"), frame);
        if (!fusion_.given()) {
            job.output("map.pgm"); // throws if it is an input
            io::write_ros_map(job.output("map.yaml"), view<const std::uint8_t>(frame.map),
                              frame.extent);
        }
        write_ground(job.output("json"), frame.ground, name_of(preset));
    }

    void finish(Run& run) override { fusion_.finish(run); }

    std::optional<Content> content_;
    CameraOption camera_;
    std::optional<double> scale_;
    Companion color_;
    std::optional<Preset> preset_;
    std::optional<double> height_, pitch_, roll_;
    BoundaryMethod method_ = BoundaryMethod::Viterbi;
    std::array<std::optional<double>, kSettings.size()> settings_;
    int min_obstacle_pixels_ = FreeSpaceOptions().min_obstacle_pixels;
    std::optional<double> plain_threshold_;
    double plain_share_ = PlainObstacleRule().bottom_share;
    Fusion fusion_;
};

const Registration<FreeSpaceCommand>
    kFreeSpace("freespace", "Free space, stixels and occupancy maps from depth or disparity");

} // namespace
} // namespace ocellus::cli::freespace
