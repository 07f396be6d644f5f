// What `freespace` reads for one input: a depth or disparity map, a stereo pair, or a sweep.
#pragma once

#include "cli/cloud_files.hpp"
#include "cli/companion.hpp"
#include "cli/depth_input.hpp"
#include "cli/stereo_input.hpp"

#include <ocellus/freespace.hpp>

namespace ocellus::cli::freespace {

/// Has one of `depth`, `pair` and `points`.
struct HostInput {
    std::optional<DepthInput> depth;
    std::optional<PairInput> pair;
    std::vector<Float3> points;
    cv::Mat mask;
};

/// An input on the device.
class DeviceInput {
public:
    DeviceInput(Queue& queue, const HostInput& input);

    /// With `map`, the input is added to it at `pose`.
    FreeSpace free_space(const FreeSpaceOptions& options) const;
    FreeSpace free_space(const FreeSpaceOptions& options, OccupancyMap& map,
                         const Pose& pose) const;
    std::optional<FreeSpacePreset> choose_preset(const FreeSpaceOptions& known) const;

    /// Of a pair: the left picture as its disparity sees it.
    const Picture& left() const { return left_; }

    /// Throws InvalidArgument if the `ground` that it gave shows its scale to be wrong.
    void check_scale(const Ground& ground, const FreeSpaceOptions& options) const;

private:
    FreeSpaceOptions masked(FreeSpaceOptions options) const;
    bool has_ground_at_scale(double scale, const FreeSpaceOptions& options) const;

    Queue& queue_;
    std::optional<DeviceDepth> depth_;
    Picture left_;
    Intrinsics camera_;
    bool has_customary_scale_ = false;
    Image<std::uint8_t> mask_;
    Buffer<Float3> points_;
};

/// The sensor's options, --right and --mask.
class Inputs {
public:
    void declare(Options& options);
    /// Tells clouds from maps. Throws a UsageError if the options do not suit them.
    void prepare(const Run& run, bool has_camera);
    bool are_clouds() const { return are_clouds_; }

    HostInput read(const Job& job) const;

    /// Calls `look(job, queue, input)` for a few inputs that are spread over all, until it returns
    /// true. Every shard, and a run that is resumed, thus sees the same. Bad inputs are passed
    /// over.
    void survey(const Run& run,
                const std::function<bool(const Job&, Queue&, const DeviceInput&)>& look) const;

private:
    SensorOptions sensor_;
    PairOptions pair_;
    CloudReader clouds_;
    Companion mask_;
    bool are_clouds_ = false;
};

} // namespace ocellus::cli::freespace
