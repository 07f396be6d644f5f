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

using Preset = FreeSpacePreset;

const char* name_of(Preset preset) {
    return preset == Preset::Road ? "road" : "indoor";
}

class FreeSpaceCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Depth, "Depth or disparity maps");
        sensor_.declare(options);
        color_.declare(options, "--color", FileKind::Picture, "The photograph, for the preview");
        options.choice("--preset", preset_, {{"road", Preset::Road}, {"indoor", Preset::Indoor}},
                       "Ranges and heights for a car or a small robot; else chosen once per run");
        options.add_table(option_table(road_), {}, "road");
        options.add_table(option_table(indoor_), {}, "indoor");
        options.add_table(option_table(plain_rule_));
        options["--plain-threshold"].without_default();
        options["--plain-share"].needs("--plain-threshold");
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

    const FreeSpaceOptions& options_for(Preset preset) const {
        return preset == Preset::Road ? road_ : indoor_;
    }

    void prepare(Run& run) override {
        sensor_.check("the maps");
        if (is_given("--plain-threshold")) {
            road_.plain_rule = indoor_.plain_rule = plain_rule_;
        }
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
            preset_ = preset_for(run);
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
    std::optional<Preset> preset_for(const Run& run) const {
        constexpr std::size_t kMostTrials = 16;
        const std::size_t count = run.files().size();
        const std::size_t trials = std::min(count, kMostTrials);
        for (std::size_t trial = 0; trial < trials; ++trial) {
            Job job = run.job(trial * count / trials);
            try {
                const DepthInput input = read(job);
                const std::optional<Preset> preset = job.on_device([&](Queue& queue) {
                    const DeviceDepth depth = upload_depth(queue, input.map, input.encoding);
                    return choose_preset(queue, depth, input.camera, road_);
                });
                if (preset) {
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
            const FreeSpaceOptions& options = options_for(preset);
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
    // Each flag sets both presets, since the frames may be what decides between them.
    FreeSpaceOptions road_ = FreeSpaceOptions::road();
    FreeSpaceOptions indoor_ = FreeSpaceOptions::indoor();
    PlainObstacleRule plain_rule_;
    Fusion fusion_;
};

const Registration<FreeSpaceCommand>
    kFreeSpace("freespace", "Free space, stixels and occupancy maps from depth or disparity");

} // namespace
} // namespace ocellus::cli::freespace
