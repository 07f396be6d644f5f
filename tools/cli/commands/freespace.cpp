#include "cli/command.hpp"
#include "cli/commands/freespace/fusion.hpp"
#include "cli/commands/freespace/results.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/registered.hpp"

#include <ocellus/error.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/ros_map.hpp>

namespace ocellus::cli::freespace {
namespace {

using Preset = FreeSpacePreset;

const char* name_of(Preset preset) {
    return preset == Preset::Road ? "road" : "indoor";
}

class FreeSpaceCommand final : public FileCommand {
    void declare(Options& options) override {
        inputs_.declare(options);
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
        const Condition clouds = [this] { return inputs_.are_clouds(); };
        const Condition maps = [this] { return !inputs_.are_clouds(); };
        options.output("mask.png", "per pixel: 0 obstacle, 127 unknown, 255 ground", maps);
        options.output("free.png", "255 from the nearest ground seen to the boundary", maps);
        options.output("boundary.csv", "each column's boundary and stixel, in rows and metres",
                       maps);
        options.output("polar.png", "the column-by-range grid, nearest row first", maps);
        options.output("ground.npy", "for a cloud, per point: 0 obstacle, 127 neither, 255 ground",
                       clouds);
        options.output("scan.csv", "bearing,range in radians and metres, as in a ROS LaserScan");
        options.output("map.pgm", "the top-down map, unless --poses is given", alone);
        options.output("map.yaml", "its description for ROS", alone);
        options.output("json", "camera_height, pitch and roll, and whether ground was found");
    }

    const FreeSpaceOptions& options_for(Preset preset) const {
        return preset == Preset::Road ? road_ : indoor_;
    }

    void prepare(Run& run) override {
        inputs_.prepare(run, is_given("--camera"));
        if (is_given("--min-range") && !inputs_.are_clouds()) {
            throw UsageError("--min-range is for clouds; --mask hides the vehicle in a depth map");
        }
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
        fusion_.prepare(run, inputs_);
        if (!preset_) {
            choose_preset(run);
        }
        fusion_.plan(run, inputs_, options_for(preset()));
    }

    /// The first input that shows ground decides.
    void choose_preset(const Run& run) {
        inputs_.survey(run, [&](const Job& /*job*/, Queue& /*queue*/, const DeviceInput& input) {
            preset_ = input.choose_preset(road_);
            return preset_.has_value();
        });
        if (preset_) {
            note(std::string("chose --preset ") + name_of(*preset_));
        }
    }

    Preset preset() const { return preset_.value_or(Preset::Indoor); }

    void process(Job& job) override {
        const HostInput input = inputs_.read(job);
        cv::Mat photograph;
        if (input.depth && color_.given() && job.wants_preview()) {
            const std::filesystem::path file = color_.file_for(job);
            photograph = registered_to(input.depth->map, job.file(), read_picture(file), file);
        }
        const Frame frame = job.on_device([&](Queue& queue) {
            const DeviceInput sent(queue, input);
            const FreeSpaceOptions& options = options_for(preset());
            Frame found(queue, fusion_.given() ? fusion_.add(queue, job, sent, options)
                                               : sent.free_space(options));
            sent.check_scale(found.ground, options);
            if (input.pair && job.wants_preview()) {
                photograph = to_mat(queue, sent.left());
            }
            return found;
        });
        warn(job, frame.ground, input);
        write_outputs(job, frame);
        job.preview([&] {
            if (inputs_.are_clouds()) {
                return draw_sweep(input.points, frame);
            }
            return draw_preview(photograph.empty()
                                    ? draw_depth(input.depth->map, input.depth->encoding.kind)
                                    : to_display(photograph),
                                frame);
        });
    }

    void warn(const Job& job, const Ground& ground, const HostInput& input) const {
        if (ground.status == GroundStatus::Assumed && fusion_.given() && !road_.camera_height) {
            note("some frames show no floor; it is taken from their poses and the other frames");
        } else if (ground.status != GroundStatus::Found) {
            note("warning: " + job.label() + ": " + describe(ground));
        }
        if (input.depth && ground.has_frame() &&
            ground.camera.height < input.depth->encoding.baseline) {
            note("warning: " + job.label() + ": the camera is lower than its baseline is long; " +
                 "check --scale");
        }
    }

    void write_outputs(const Job& job, const Frame& frame) const {
        if (inputs_.are_clouds()) {
            io::write_npy(job.output("ground.npy"), {frame.labels.data(), {frame.labels.size()}});
        } else {
            write_picture(job.output("mask.png"), frame.mask);
            write_picture(job.output("free.png"), frame.free);
            write_picture(job.output("polar.png"), frame.polar);
            write_boundary(job.output("boundary.csv"), frame);
        }
        write_scan(job.output("scan.csv"), frame);
        if (!fusion_.given()) {
            job.output("map.pgm"); // throws if it is an input
            io::RosMap map{frame.map, frame.extent};
            map.frame = "the ground under the sensor";
            io::write_ros_map(job.output("map.yaml"), map);
        }
        write_ground(job.output("json"), frame.ground, name_of(preset()));
    }

    void finish(Run& run) override { fusion_.finish(run); }

    Inputs inputs_;
    Companion color_;
    std::optional<Preset> preset_;
    // Each flag sets both presets, since the frames may be what decides between them.
    FreeSpaceOptions road_ = FreeSpaceOptions::road();
    FreeSpaceOptions indoor_ = FreeSpaceOptions::indoor();
    PlainObstacleRule plain_rule_;
    Fusion fusion_;
};

const Registration<FreeSpaceCommand>
    kFreeSpace("freespace", "Free space and occupancy maps from depth, stereo pairs or lidar");

} // namespace
} // namespace ocellus::cli::freespace
