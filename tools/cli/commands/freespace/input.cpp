#include "cli/commands/freespace/input.hpp"

#include "cli/pictures.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus::cli::freespace {
namespace {

namespace fs = std::filesystem;

/// An .npy file may be either. It is a cloud if it has a cloud's shape and no camera.
bool is_cloud(const fs::path& file, bool has_camera) {
    constexpr std::size_t kMostFields = 16;
    if (!has_kind(file, FileKind::Depth)) {
        return has_kind(file, FileKind::Cloud) || file.extension() == ".txt";
    }
    if (has_camera || !has_kind(file, FileKind::Cloud)) {
        return false;
    }
    try {
        const std::vector<std::size_t> shape = io::read_npy_shape(file);
        return shape.size() >= 2 && shape.back() >= 3 && shape.back() <= kMostFields;
    } catch (const FileError&) {
        return true; // That input reports it in its turn.
    }
}

std::vector<Float3> to_floats(const io::Cloud& cloud) {
    std::vector<Float3> points;
    points.reserve(cloud.points.size());
    for (const auto& [x, y, z] : cloud.points) {
        points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
    }
    return points;
}

bool is_seen(const Ground& ground) {
    return ground.status <= GroundStatus::Contradicted;
}

} // namespace

DeviceInput::DeviceInput(Queue& queue, const HostInput& input) : queue_(queue) {
    if (input.depth) {
        depth_.emplace(upload_depth(queue, input.depth->map, input.depth->encoding));
        camera_ = input.depth->camera;
        has_customary_scale_ = input.depth->encoding.scale == 0;
    } else if (input.pair) {
        const MatchedPair matched = match_pair(queue, *input.pair);
        const StereoCamera& camera = input.pair->camera.value();
        depth_.emplace(matched.disparity, DepthEncoding::disparity(camera));
        camera_ = camera.left;
        left_ = matched.left;
    } else {
        points_ = queue.upload(input.points);
    }
    if (!input.mask.empty()) {
        mask_ = queue.upload(view<std::uint8_t>(input.mask));
    }
}

FreeSpaceOptions DeviceInput::masked(FreeSpaceOptions options) const {
    options.mask = mask_.view();
    return options;
}

FreeSpace DeviceInput::free_space(const FreeSpaceOptions& options) const {
    return depth_ ? ocellus::free_space(queue_, *depth_, camera_, masked(options))
                  : ocellus::free_space(queue_, points_.view(), options);
}

FreeSpace DeviceInput::free_space(const FreeSpaceOptions& options, OccupancyMap& map,
                                  const Pose& pose) const {
    if (depth_) {
        return map.observe(queue_, *depth_, camera_, pose, masked(options));
    }
    FreeSpace sweep = free_space(options);
    map.integrate(queue_, sweep, pose);
    return sweep;
}

std::optional<FreeSpacePreset> DeviceInput::choose_preset(const FreeSpaceOptions& known) const {
    return depth_ ? ocellus::choose_preset(queue_, *depth_, camera_, masked(known))
                  : ocellus::choose_preset(queue_, points_.view(), known);
}

bool DeviceInput::has_ground_at_scale(double scale, const FreeSpaceOptions& options) const {
    DepthEncoding encoding = depth_->encoding();
    encoding.scale = scale;
    const DepthView rescaled(std::get<ImageView<std::uint16_t>>(depth_->pixels()), encoding);
    const auto sees_ground = [&](FreeSpaceOptions preset) {
        preset.roll = options.roll;
        const FreeSpace found = ocellus::free_space(queue_, rescaled, camera_, masked(preset));
        return is_seen(queue_.download(found.ground).front());
    };
    return sees_ground(FreeSpaceOptions::road()) || sees_ground(FreeSpaceOptions::indoor());
}

void DeviceInput::check_scale(const Ground& ground, const FreeSpaceOptions& options) const {
    constexpr double kOpenCvScale = 16;
    if (!depth_ || is_seen(ground)) {
        return;
    }
    const DepthEncoding& encoding = depth_->encoding();
    const std::string with_scale = "with --scale " + number_text(encoding.scale) + " ";
    if (has_customary_scale_ && encoding.kind == DepthEncoding::Kind::Disparity &&
        std::holds_alternative<ImageView<std::uint16_t>>(depth_->pixels()) &&
        !has_ground_at_scale(encoding.scale, options) &&
        has_ground_at_scale(kOpenCvScale, options)) {
        throw InvalidArgument(with_scale + "it shows no ground, but at the scale of OpenCV's "
                                           "matchers it does: give --scale 16");
    }
    if (ground.status == GroundStatus::AbsurdDepth) {
        throw InvalidArgument(with_scale + describe(ground));
    }
}

void Inputs::declare(Options& options) {
    options.inputs(FileKind::DepthOrCloud,
                   "Depth or disparity maps, left pictures, or a lidar's clouds");
    sensor_.declare(options);
    pair_.declare(options, false);
    options["--right"].excludes("--input").excludes("--scale");
    // With a camera, the clouds and tables in a folder are no inputs.
    for (const char* name : {"--camera", "--right"}) {
        Option& flag = options[name];
        flag.assign = [this, &options, assign = flag.assign](const std::string& text) {
            assign(text);
            options.input_kind = pair_.given() ? FileKind::Picture : FileKind::Depth;
        };
    }
    clouds_.declare(options);
    mask_.declare(options, "--mask", FileKind::Mask,
                  "Leave out pixels where this is 0, such as the robot's own body");
}

void Inputs::prepare(const Run& run, bool has_camera) {
    const std::vector<fs::path> files = run.files();
    const auto holds_cloud = [&](const fs::path& file) { return is_cloud(file, has_camera); };
    are_clouds_ = std::all_of(files.begin(), files.end(), holds_cloud);
    if (are_clouds_ && mask_.given()) {
        throw UsageError("--mask is for depth; --min-range hides the vehicle in a cloud");
    }
    if (!are_clouds_) {
        sensor_.check(pair_.given() ? "the pairs" : "the maps");
        validate(pair_.matching());
    }
}

HostInput Inputs::read(const Job& job) const {
    if (are_clouds_) {
        return {{}, {}, to_floats(clouds_.read(job.file())), {}};
    }
    if (is_cloud(job.file(), true)) {
        throw InvalidArgument("is a cloud among depth maps; give the clouds a run of their own");
    }
    HostInput input;
    if (pair_.given()) {
        input.pair = pair_.read(job, sensor_.camera());
    } else {
        input.depth = sensor_.interpret(job, job.file(), read_depth(job.file()));
    }
    if (mask_.given()) {
        const fs::path file = mask_.file_for(job);
        input.mask = read_mask(file);
        require_same_size(input.depth ? input.depth->map : input.pair->left, job.file(), input.mask,
                          file);
        if (2 * static_cast<std::size_t>(cv::countNonZero(input.mask)) < input.mask.total()) {
            note("warning: --mask is 0 in over half of the picture, and all that is left out");
        }
    }
    return input;
}

void Inputs::survey(const Run& run,
                    const std::function<bool(const Job&, Queue&, const DeviceInput&)>& look) const {
    constexpr std::size_t kMostTrials = 16;
    const std::size_t count = run.files().size();
    const std::size_t trials = std::min(count, kMostTrials);
    for (std::size_t trial = 0; trial < trials; ++trial) {
        Job job = run.job(trial * count / trials);
        try {
            const HostInput input = read(job);
            if (job.on_device([&](Queue& queue) { return look(job, queue, {queue, input}); })) {
                return;
            }
        } catch (const NoDevice&) {
            throw;
        } catch (const std::exception&) {
            continue; // That input reports it in its turn.
        }
    }
}

} // namespace ocellus::cli::freespace
