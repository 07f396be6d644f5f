#include "cli/command.hpp"
#include "cli/commands/freespace/fusion.hpp"
#include "cli/commands/freespace/results.hpp"
#include "cli/depth_input.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"

#include <ocellus/error.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/io/ros_map.hpp>

#include <algorithm>

namespace ocellus::cli::freespace {
namespace {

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

constexpr std::array<Setting, 16> kSettings{{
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
    {"--min-camera-height", &FreeSpaceOptions::min_camera_height, "METRES",
     "Above a plane that may be the ground"},
    {"--max-camera-height", &FreeSpaceOptions::max_camera_height, "METRES",
     "Above a plane that may be the ground"},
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

class FreeSpaceCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Depth, "Depth or disparity maps");
        sensor_.declare(options);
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
        sensor_.check("the maps");
        try {
            validate(options_for(preset_.value_or(Preset::Indoor)));
        } catch (const InvalidArgument&) {
            if (preset_) {
                throw;
            }
            validate(options_for(Preset::Road)); // the options may suit only one preset
        }
        fusion_.prepare(run);
        if (!preset_) {
            preset_ = choose_preset(run);
        }
        if (preset_) {
            fusion_.check_size(options_for(*preset_));
        }
    }

    DepthInput read(const Job& job) const {
        return sensor_.interpret(job, job.file(), read_depth(job.file()));
    }

    /// The first frame that shows ground decides, of a few that are spread over all the inputs.
    /// Every shard, and a run that is resumed, thus chooses alike.
    std::optional<Preset> choose_preset(const Run& run) const {
        constexpr std::size_t kMostTrials = 16;
        const std::size_t count = run.files().size();
        const std::size_t trials = std::min(count, kMostTrials);
        for (std::size_t trial = 0; trial < trials; ++trial) {
            Job job = run.job(trial * count / trials);
            try {
                const DepthInput input = read(job);
                if (const auto preset =
                        job.on_device([&](Queue& queue) { return preset_for(queue, input); })) {
                    note(std::string("chose --preset ") + name_of(*preset));
                    return preset;
                }
            } catch (const NoDevice&) {
                throw;
            } catch (const std::exception&) {
                continue; // That input reports it in its turn.
            }
        }
        return std::nullopt;
    }

    /// Nullopt if the map shows no ground.
    std::optional<Preset> preset_for(Queue& queue, const DepthInput& input) const {
        const DeviceDepth depth = upload_depth(queue, input.map, input.encoding);
        const auto trial = [&](Preset preset) {
            FreeSpaceOptions options = defaults_of(preset);
            options.camera_height = height_;
            options.pitch = pitch_;
            options.roll = roll_;
            return Frame(queue, free_space(queue, depth, input.camera, options));
        };
        const Frame road = trial(Preset::Road);
        const bool is_road = looks_like_a_road(road);
        if (!is_road && trial(Preset::Indoor).ground.has_frame()) {
            return Preset::Indoor;
        }
        if (is_road || road.ground.has_frame()) { // or a camera too high for a robot
            return Preset::Road;
        }
        return std::nullopt;
    }

    void process(Job& job) override {
        const DepthInput input = read(job);
        cv::Mat photograph;
        if (color_.given() && job.wants_preview()) {
            const std::filesystem::path file = color_.file_for(job);
            photograph = read_picture(file);
            require_same_size(input.map, job.file(), photograph, file);
        }
        const Preset preset = preset_.value_or(Preset::Indoor);
        const Frame frame = job.on_device([&](Queue& queue) {
            const DeviceDepth depth = upload_depth(queue, input.map, input.encoding);
            const FreeSpaceOptions options = options_for(preset);
            const FreeSpace result = free_space(queue, depth, input.camera, options);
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
        if (frame.ground.has_frame() && frame.ground.camera.height < input.encoding.baseline) {
            note("warning: " + job.label() + ": the camera is lower than its baseline is long; " +
                 "check --scale");
        }
        write_outputs(job, frame, preset);
        job.preview([&] {
            return draw_preview(photograph.empty() ? draw_depth(input.map, input.encoding.kind)
                                                   : to_display(photograph),
                                frame, input.camera);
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

    SensorOptions sensor_;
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
