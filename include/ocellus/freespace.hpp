// Free space and occupancy maps from a depth map, a disparity map or a lidar's sweep.
//
// The ground frame is that of ROS (REP 103): x forward, y left and z up, in metres, with its origin
// on the ground under the camera. "Range" is x. Masks, grids and rows are the same on every device.
#pragma once

#include <ocellus/camera.hpp>
#include <ocellus/depth.hpp>
#include <ocellus/export.hpp>
#include <ocellus/octree.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ocellus {

/// The three states of masks and grids.
constexpr std::uint8_t kOccupied = 0;
constexpr std::uint8_t kUnknown = 127;
constexpr std::uint8_t kFree = 255;

enum class BoundaryMethod {
    Viterbi,   ///< The cheapest path across all columns, which ignores small false matches.
    Threshold, ///< Each column by itself stops at the first cluster of three obstacle pixels.
};

/// Classifies pixels with no ground model: obstacle where y <= `threshold` in the camera frame,
/// else ground. Only the bottom round(`bottom_share` * height) rows count; the rest are unknown.
struct PlainObstacleRule {
    double threshold = 0.62; ///< Metres below the camera.
    double bottom_share = 0.38;
};
OCELLUS_API OptionTable option_table(PlainObstacleRule& rule);

/// Lengths are metres and angles degrees. The defaults are those of `road()`.
struct OCELLUS_API FreeSpaceOptions {
    /// A car with a stereo camera 0.5 to 4 m up.
    static FreeSpaceOptions road() { return {}; }
    /// A small robot with a depth camera 0.05 to 2.5 m up.
    static FreeSpaceOptions indoor();

    /// The grids reach this far forward: at most 2047 cells.
    double max_range = 50;
    /// The top-down map reaches this far to each side: at most 8192 cells.
    double half_width = 25;
    double cell_size = 0.2;

    /// Lower things are ground.
    double min_obstacle_height = 0.2;
    /// Higher things do not block.
    double clearance = 2;
    /// Below this an obstacle stands on the ground, and above it hangs. Where an obstacle's lower
    /// edge is beneath it, as a car's is, the free area in the picture runs on up to that edge.
    /// Ranges and grids always stop at the obstacle.
    double sill_height = 0.6;
    /// What lies this far below the ground blocks too.
    double min_drop = 0.2;
    /// The ground may fall away by this much per metre to the side without being a drop.
    double cross_fall = 0.04;
    /// Viterbi takes a standing obstacle of fewer pixels for a false match. 8 to 1024.
    int min_obstacle_pixels = 64;
    /// The same for a hanging obstacle or a drop, in square metres facing the camera.
    double min_hanging_area = 0.2;
    /// The grids call a hole free if there is ground on both sides of it, at most this far apart.
    double max_gap = 1;

    /// The standard deviation of disparity input, in pixels.
    double disparity_noise = 0.5;
    /// That of depth input at 1 m. It is taken to grow with the square of the depth.
    double depth_noise = 0.0013;

    /// Each of these that is given is used in place of its estimate. Pitch is positive looking
    /// down, at most 75; roll is positive with the right side down. A camera on its side or
    /// upside down needs its roll to be given. With a height alone and no ground in view, the
    /// camera is assumed to have no roll, and the pitch that makes the walls upright.
    std::optional<double> camera_height = {};
    std::optional<double> pitch = {};
    std::optional<double> roll = {};
    /// A plane outside these bounds is not the ground.
    double min_camera_height = 0.5;
    double max_camera_height = 4;
    double max_pitch = 20;
    double max_roll = 15;

    BoundaryMethod method = BoundaryMethod::Viterbi;
    std::optional<PlainObstacleRule> plain_rule = {};

    /// The ground may bend this far from its plane at the vehicle, 0 to 45. Steeper slopes block.
    double max_slope = 10;
    /// For depth: ground beside the lane that stands higher above it is a bank, however gentle.
    double max_bank = 0.25;
    /// For clouds: points this near to the sensor's axis are the vehicle's own, and are left out.
    double min_range = 0;
    /// For depth: pixels at which this is 0, such as the vehicle's own, are left out. It has the
    /// depth's size, or is empty.
    ImageView<std::uint8_t> mask = {};
};
OCELLUS_API OptionTable option_table(FreeSpaceOptions& options);

/// Throws InvalidArgument, naming the option. The operations call it themselves.
OCELLUS_API void validate(const FreeSpaceOptions& options);

enum class GroundStatus : std::int32_t {
    Found,        ///< The ground is in view, and agrees with whatever the options give.
    Contradicted, ///< It is in view, but over 1 degree or 10% from a given value, which was used.
    Assumed,      ///< A given height or the frames before placed it, but no such ground was seen.
    // From here on there is no ground frame: nothing is free, and both grids are unknown.
    NotFound,
    NoDepth,     ///< No sampled pixel has a measurement.
    AbsurdDepth, ///< Most depths are under 4 cm or over 300 m, or the disparities exceed the width.
};

/// The camera's place over the ground, in metres and degrees.
struct CameraStance {
    float height, pitch, roll;
};

/// The plane of the ground at the vehicle. Farther out, the ground may bend away from it.
struct Ground {
    GroundStatus status;
    CameraStance camera;      ///< As used; zero without a ground frame.
    CameraStance measured;    ///< As estimated; zero if no ground was seen.
    float support;            ///< The share of the measured pixels in range that lie on the plane.
    Float3 forward, left, up; ///< The ground frame's axes in the sensor's frame.

    bool has_frame() const { return status <= GroundStatus::Assumed; }
};

/// One sentence for a person: what was found, or the likely cause if nothing was.
OCELLUS_API std::string describe(const Ground& ground);

/// What ends the free space of a column.
enum class StixelEnding : std::int32_t {
    Unknown, ///< The column shows neither ground nor an obstacle.
    Open,    ///< Nothing: the ground was seen as far as the range or the data goes.
    Obstacle,
    Drop,
};

/// One column of the picture. A row is -1, and a length 0, where there is none.
struct Stixel {
    StixelEnding ending;
    /// The free run of rows, both included: from the nearest ground seen up to the boundary.
    std::int32_t near_row, far_row;
    /// Where the obstacle meets the ground, and its top. Both are clamped to the picture.
    std::int32_t foot_row, top_row;
    /// The ranges between which ground was seen.
    float near_range, free_range;
    /// The boundary in the ground frame: the obstacle's foot, or else the end of the ground seen.
    float x, y;
    /// Of the obstacle's visible top.
    float height;
};

/// The obstacle pixels over one cell of the polar grid. Each count stops at 32768.
struct ObstacleEvidence {
    std::uint16_t standing;
    std::uint16_t hanging; ///< Drops included.
};

/// Where a top-down map lies. As in ROS, x grows along the rows, row 0 is the edge of greatest y,
/// and the origin is the map's lower-left corner.
struct MapExtent {
    Size size;
    double cell_size = 0;
    double origin_x = 0;
    double origin_y = 0;
    double yaw = 0; ///< Radians by which the map is turned about its origin, counterclockwise.
};

/// A scan has this many beams. Beam i has the bearing -pi + i * 2 pi / kScanBeams, counterclockwise
/// from the ground frame's x.
constexpr int kScanBeams = 720;

struct FreeSpace {
    Buffer<Ground> ground; ///< One element.
    /// Per pixel: kOccupied for obstacles and drops, kFree for ground, kUnknown for the rest.
    Image<std::uint8_t> mask;
    /// Per pixel: 255 in each column's free run, else 0.
    Image<std::uint8_t> free;
    Buffer<Stixel> stixels; ///< One per column.
    /// The polar grid: column u, row k is the ground of the picture's column u, at ranges from k
    /// to k + 1 cells. An obstacle counts in the column of the ground beneath it.
    Image<ObstacleEvidence> evidence;
    /// Its states. Only ground seen in front of the boundary is free.
    Image<std::uint8_t> polar;
    /// The same from above, in the ground frame.
    Image<std::uint8_t> map;
    MapExtent extent;
    /// As a ROS LaserScan: each beam's distance to the first obstacle or drop. Infinity where there
    /// is ground and none in range, and NaN where nothing was seen.
    Buffer<float> scan;
    /// Per point of a cloud: kFree for ground, kOccupied for obstacles and drops, else kUnknown.
    Buffer<std::uint8_t> labels;
    /// The columns of `stixels`, `evidence` and `polar` are those of the picture after this many
    /// quarter turns clockwise, which bring it upright.
    int quarter_turns = 0;
};

/// Finds the ground and how far it is free. For disparity, `camera` is the rectified left camera.
/// Empty input gives GroundStatus::NoDepth. Does not wait: download `ground` to learn the status.
OCELLUS_API FreeSpace free_space(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                                 const FreeSpaceOptions& options = {}, FreeSpace reuse = {});

/// The same all around a lidar, whose frame has x forward, y left and z up. The result has
/// `ground`, `labels`, `scan` and a `map` that reaches as far back as ahead. "Camera" in the
/// options is the lidar. Points beyond twice `max_range`, or not finite, are kUnknown. Does not
/// wait.
OCELLUS_API FreeSpace free_space(Queue& queue, const PointsView& cloud,
                                 const FreeSpaceOptions& options = {}, FreeSpace reuse = {});

enum class FreeSpacePreset {
    Road,   ///< FreeSpaceOptions::road()
    Indoor, ///< FreeSpaceOptions::indoor()
};

/// The preset that suits a frame: road if the camera is high and sees ground farther off than a
/// room's, else the one that finds the ground. Nullopt if neither does. Of `known`, only
/// `camera_height`, `pitch`, `roll`, `min_range` and `mask` are read. Waits.
OCELLUS_API std::optional<FreeSpacePreset> choose_preset(Queue& queue, const DepthView& depth,
                                                         const Intrinsics& camera,
                                                         const FreeSpaceOptions& known = {});
OCELLUS_API std::optional<FreeSpacePreset> choose_preset(Queue& queue, const PointsView& cloud,
                                                         const FreeSpaceOptions& known = {});

/// From the sensor's frame to a world whose z is up: world = rotation * point + translation.
struct Pose {
    std::array<double, 9> rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}; ///< Row by row.
    std::array<double, 3> translation = {0, 0, 0};
};

/// A map, on the lattice of `options.cell_size`, that holds the path and all that
/// `free_space` can see from it. Throws InvalidArgument if that is over 2^28 cells.
OCELLUS_API MapExtent extent_covering(const std::vector<Pose>& path,
                                      const FreeSpaceOptions& options);

/// Each is a probability that a cell is occupied.
struct OccupancyOptions {
    double hit = 0.7;  ///< When one frame calls it occupied.
    double miss = 0.4; ///< When one frame calls it free.
    /// Belief stays within these, so that the map can follow a change.
    double min_probability = 0.12;
    double max_probability = 0.97;
};
OCELLUS_API OptionTable option_table(OccupancyOptions& options);

/// The floor as the last frame that showed it had it, in the world.
struct Floor {
    std::array<double, 3> point = {0, 0, 0}; ///< Beneath the camera.
    std::array<double, 3> up = {0, 0, 1};
    double camera_height = 0;
};

/// Log-odds occupancy on the device, fused from frames with known poses. Only `observe` waits.
class OCELLUS_API OccupancyMap {
public:
    /// All unknown. At most 2^28 cells, of 2 bytes each.
    OccupancyMap(Queue& queue, const MapExtent& extent, const OccupancyOptions& options = {});
    ~OccupancyMap();
    OccupancyMap(OccupancyMap&& other) noexcept;
    OccupancyMap& operator=(OccupancyMap&& other) noexcept;

    const MapExtent& extent() const;

    /// Adds one frame's map. A frame without a ground frame changes nothing, and neither does one
    /// whose ground the pose tilts by over 45 degrees. The map's cells may be up to 8 times as
    /// wide as the frame's, or any amount narrower.
    void integrate(Queue& queue, const FreeSpace& frame, const Pose& pose);

    /// Finds a depth frame's free space, adds it and returns it. The ground is sought where the
    /// pose and the frames before put it, and is assumed there if it is out of view.
    FreeSpace observe(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                      const Pose& pose, const FreeSpaceOptions& options = {}, FreeSpace reuse = {});

    /// What `observe` knows of the floor. Without it, the first is sought at the world's z = 0, and
    /// else is the lowest level surface in view.
    const std::optional<Floor>& floor() const;
    void set_floor(const std::optional<Floor>& floor);

    /// Moves the map by whole cells so that the pose is in its middle, and forgets what falls off
    /// it. Called before each frame, it makes a rolling window. It may get a new `size` too.
    void center_on(Queue& queue, const Pose& pose, std::optional<Size> size = {});
    /// Grows the map by whole cells until it holds `area` too.
    void cover(Queue& queue, const MapExtent& area);

    /// kOccupied where the probability is over a half, kFree where it is under, else kUnknown.
    Image<std::uint8_t> states(Queue& queue, Image<std::uint8_t> reuse = {}) const;
    /// ln(p / (1 - p)), in steps of 1/1024.
    Image<float> log_odds(Queue& queue, Image<float> reuse = {}) const;
    /// Replaces all evidence, as from a stored map. It has the map's size.
    void set_log_odds(Queue& queue, const ImageView<float>& log_odds);

private:
    struct Body;
    std::unique_ptr<Body> body_;
};

} // namespace ocellus
