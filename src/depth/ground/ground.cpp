#include "depth/ground/ground.hpp"

#include "geometry/angles.hpp"
#include "runtime/operation.hpp"

#include <cmath>

namespace ocellus::detail::freespace {
namespace {

// A plane this far from a given value is taken for something other than the ground.
constexpr double kAngleLeeway = 10;
constexpr double kHeightLeeway = 1.25;

// A smaller plane may be a shelf or a seat, unless the ground was expected there.
constexpr float kLeastSupport = 0.03F;
constexpr float kLeastExpectedSupport = 0.015F;

// Of the least obstacle's height, the ground may step by this share.
constexpr double kStepShare = 0.25;

float sine(double degrees) {
    return static_cast<float>(std::sin(std::clamp(degrees, -90.0, 90.0) * kRadiansPerDegree));
}

float cosine(double degrees) {
    return static_cast<float>(std::cos(degrees * kRadiansPerDegree));
}

} // namespace

GroundSettings plane_bounds(const FreeSpaceOptions& options,
                            const std::optional<Expectation>& expected) {
    const Expectation prior = expected.value_or(
        Expectation{0, 0, 0, options.min_camera_height, options.max_camera_height});
    GroundSettings settings{};
    settings.least_support = expected ? kLeastExpectedSupport : kLeastSupport;
    settings.seeks_lowest = prior.seeks_lowest ? 1 : 0;

    const std::optional<double>& height = options.camera_height;
    settings.height = static_cast<float>(height.value_or(0));
    settings.min_height = static_cast<float>(height ? *height / kHeightLeeway : prior.min_height);
    settings.max_height = static_cast<float>(height ? *height * kHeightLeeway : prior.max_height);
    settings.assumed_height = static_cast<float>(height.value_or(prior.assumed_height));

    const double pitch = options.pitch.value_or(prior.pitch);
    const double free_pitch = expected ? prior.leeway : options.max_pitch;
    const double pitch_leeway = options.pitch ? kAngleLeeway : free_pitch;
    settings.min_pitch_sine = sine(pitch - pitch_leeway);
    settings.max_pitch_sine = sine(pitch + pitch_leeway);
    settings.pitch_sine = settings.assumed_pitch_sine = sine(pitch);
    settings.pitch_cosine = options.pitch ? cosine(pitch) : 0;
    settings.assumed_pitch_cosine = options.pitch || expected ? cosine(pitch) : 0;

    const double roll = options.roll.value_or(prior.roll);
    const double free_roll = expected ? prior.leeway : options.max_roll;
    const double roll_leeway = options.roll ? kAngleLeeway : free_roll;
    settings.min_roll_sine = sine(roll - roll_leeway);
    settings.max_roll_sine = sine(roll + roll_leeway);
    settings.roll_sine = settings.assumed_roll_sine = sine(roll);
    settings.roll_cosine = options.roll ? cosine(roll) : 0;
    settings.assumed_roll_cosine = cosine(roll);
    return settings;
}

SurfaceSettings surface_bounds(const FreeSpaceOptions& options, double reach) {
    SurfaceSettings settings{};
    settings.rings_per_root = static_cast<float>((kRings - 1) / std::sqrt(reach));
    settings.max_slope = static_cast<float>(std::tan(options.max_slope * kRadiansPerDegree));
    settings.max_step = static_cast<float>(kStepShare * options.min_obstacle_height);
    return settings;
}

void fit_plane(Queue& queue, const Buffer<float>& samples, const GroundSettings& settings,
               const Buffer<Ground>& ground) {
    const Program program(queue, "depth/ground/ground.cl");
    const auto hypotheses =
        queue.buffer<Float4>(settings.sample_side * settings.sample_side / kSamplesPerHypothesis);
    program.launch("score_planes", groups(hypotheses.size()), samples, settings, hypotheses);
    program.launch("fit_ground", groups(1), samples, hypotheses, settings, ground);
}

Buffer<Float2> grow_surface(Queue& queue, const Buffer<Ground>& ground,
                            const BufferView<std::int32_t>& patches,
                            const SurfaceSettings& settings) {
    auto surface = queue.buffer<Float2>(kRings * kMaxSectors);
    Program(queue, "depth/ground/surface.cl")
        .launch("grow_surface", groups(1), ground, patches, settings, surface);
    return surface;
}

} // namespace ocellus::detail::freespace
