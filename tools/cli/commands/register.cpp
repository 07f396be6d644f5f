#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/companion.hpp"
#include "cli/preview.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/side_files.hpp>
#include <ocellus/registration.hpp>

namespace ocellus::cli {
namespace {

std::array<double, 4> matrix_row(const Pose& pose, std::size_t row) {
    const double* turn = &pose.rotation.at(3 * row);
    return {turn[0], turn[1], turn[2], pose.translation.at(row)};
}

Json matrix_json(const Pose& pose) {
    std::vector<Json> rows;
    for (std::size_t row = 0; row < 3; ++row) {
        const auto [x, y, z, shift] = matrix_row(pose, row);
        rows.push_back(Json::array({x, y, z, shift}));
    }
    rows.push_back(Json::array({0, 0, 0, 1}));
    return Json::array(rows);
}

std::string kitti_line(const Pose& pose) {
    std::string line;
    for (std::size_t row = 0; row < 3; ++row) {
        for (const double value : matrix_row(pose, row)) {
            line += number_text(value) + ' ';
        }
    }
    line.back() = '\n';
    return line;
}

struct Step {
    Alignment alignment;
    std::shared_ptr<const io::Cloud> target;
    Pose pose; ///< Into the frame of the target, or of a sequence's first cloud.
};

cv::Mat draw_step(const io::Cloud& source, const Step& step) {
    io::Cloud both;
    both.points = source.points;
    both = io::move_points(std::move(both), step.alignment.transform);
    std::vector<cv::Vec3b> colors(both.points.size(), {0, 170, 255});
    both.points.insert(both.points.end(), step.target->points.begin(), step.target->points.end());
    colors.resize(both.points.size(), {255, 160, 40});
    cv::Mat canvas = draw_cloud(both, colors);
    draw_caption(canvas, std::string(step.alignment.converged ? "" : "NOT CONVERGED; ") +
                             "source orange, target blue; fitness " +
                             number_text(step.alignment.fitness, 2));
    return canvas;
}

class RegisterCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "The point clouds to move");
        target_.declare(options, "--target", FileKind::Cloud, "The cloud to lay them on");
        options.add("--sequence", is_sequence_, "Lay each cloud on the one before it")
            .excludes("--target");
        options.add_table(option_table(options_));
        options.add("--initial", initial_file_,
                    "The transform to start from: a 4x4 matrix, or an earlier NAME.json");
        reader_.declare(options);
        writer_.declare(options, "aligned",
                        "the moved cloud; in a sequence, in the frame of the first");
        options.output("json", "transform (target = transform * source), fitness, rmse, converged");
        options.joint_output("poses.txt", "with --sequence: each cloud's pose in KITTI's form",
                             [this] { return is_sequence_; });
    }

    void prepare(Run& run) override {
        if (!is_sequence_ && !target_.given()) {
            throw UsageError("give --target or --sequence");
        }
        if (!initial_file_.empty()) {
            options_.initial = io::detail::read_transform(initial_file_);
        }
        input_count_ = run.files().size();
    }

    void process(Job& job) override {
        const auto source = std::make_shared<const io::Cloud>(reader_.read(job.file()));
        const Step step = is_sequence_ ? follow(job, source) : lay_on_target(job, *source);
        const Alignment& found = step.alignment;
        if (!found.converged) {
            note(job.label() + ": not converged: " + found.reason);
        }
        writer_.write(job, io::move_points(*source, step.pose));
        Json::object({{"transform", matrix_json(found.transform)},
                      {"fitness", found.fitness},
                      {"rmse", found.rmse},
                      {"converged", found.converged},
                      {"reason", found.converged ? Json() : Json(found.reason)},
                      {"iterations", found.iterations}})
            .write(job.output("json"));
        job.preview([&] { return draw_step(*source, step); });
    }

    Step lay_on_target(Job& job, const io::Cloud& source) const {
        const auto target = std::make_shared<const io::Cloud>(reader_.read(target_.file_for(job)));
        const Alignment found = job.on_device([&](Queue& queue) {
            return register_clouds(queue, source.points, target->points, options_);
        });
        return {found, target, found.transform};
    }

    Step follow(Job& job, const std::shared_ptr<const io::Cloud>& source) {
        return job.on_device([&](Queue& queue) {
            Step step{{{}, 1, 0, 0, true, {}}, source, {}};
            if (previous_) {
                step.target = previous_;
                step.alignment =
                    register_clouds(queue, source->points, previous_->points, options_);
                step.pose = compose(poses_.back(), step.alignment.transform);
                // A vehicle goes on much as it did.
                options_.initial =
                    step.alignment.converged ? step.alignment.transform : options_.initial;
            }
            previous_ = source;
            poses_.push_back(step.pose);
            return step;
        });
    }

    void finish(Run& run) override {
        if (!is_sequence_) {
            return;
        }
        // KITTI's poses go by their line, so a gap would give later clouds the wrong ones.
        if (poses_.size() < input_count_) {
            throw FileError("poses.txt is not written, because a cloud of the sequence failed");
        }
        std::string text;
        for (const Pose& pose : poses_) {
            text += kitti_line(pose);
        }
        io::write_file(run.output("poses.txt"), text);
    }

    RegisterOptions options_;
    Companion target_;
    bool is_sequence_ = false;
    std::filesystem::path initial_file_;
    CloudReader reader_;
    CloudWriter writer_;
    std::size_t input_count_ = 0;
    std::shared_ptr<const io::Cloud> previous_;
    std::vector<Pose> poses_;
};

const Registration<RegisterCommand> kRegister("register",
                                              "Align point clouds, or follow a sequence of them");

} // namespace
} // namespace ocellus::cli
