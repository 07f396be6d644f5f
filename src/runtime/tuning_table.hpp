// The sizes that decide how fast an operation runs in each kernel shape. None changes a result.
// What differs between drivers is in tuning.cpp.
#pragma once

#include <string_view>

namespace ocellus::detail {

struct PerShape {
    int gpu;
    int cpu;
};

namespace tuning_table {

/// Eight sub-groups of 32: few enough that several groups share a compute unit.
constexpr int kUsualGroupSize = 256;

struct GroupSize {
    std::string_view program; ///< As it is given to Program.
    PerShape work_items;
};

/// The programs that do not take kUsualGroupSize. Where a CPU has 1, the work-items of the GPU
/// shape stride over their share, so a lone one walks all of it and needs no barrier.
constexpr GroupSize kGroupSizes[] = {
    {"image/superpixels/cluster/cluster_*.cl", {128, 1}},
    {"image/superpixels/cluster/nasp.cl", {128, 1}},
    {"image/superpixels/connect/connect_*.cl", {256, 1}},
    {"image/superpixels/measure/regions_by_rows.cl", {1, 1}},
    {"image/superpixels/refine/refine_*.cl", {256, 1}},
    {"image/superpixels/graph.cl", {256, 1}},
    // On a CPU each work-item is a long loop, and small groups even out the cores.
    {"image/chains/chains_*.cl", {256, 4}},
    // These have vectors of their own, and compile sooner in small groups; see kernel_entry.h.
    {"image/polylines/polylines_*.cl", {256, 32}},
    {"image/seams/coverage.cl", {256, 32}},
    {"image/seams/seams_*.cl", {256, 32}},
    {"image/rectangles/search.cl", {128, 1}},
    {"image/rectangles/picture.cl", {256, 1}},
    // Eight rows of 16 runs. More runs take longer to join than they save.
    {"image/distance/sites_*.cl", {128, 128}},
    // A compute unit holds 16 such groups at once, which hides their waits for memory.
    {"image/distance/exact/anchors_gpu.cl", {128, 128}},
    // A work-item for each cell of one colour of a tile's chessboard.
    {"image/seams/move.cl", {512, 1}},
    {"depth/maps/depth.cl", {256, 1}},
    {"depth/filter/depth_filter.cl", {256, 1}},
    {"depth/planes/pixels.cl", {64, 1}},
    // One group does all the work, so it is as large as a device allows.
    {"depth/planes/merge.cl", {1024, 1}},
    {"depth/ground/ground.cl", {256, 1}},
    {"depth/ground/surface.cl", {128, 1}},
    {"depth/freespace/measure.cl", {128, 1}},
    // A column is one long serial walk, so small groups spread the columns over all units.
    {"depth/freespace/stixels.cl", {32, 32}},
    {"depth/freespace/drops.cl", {32, 32}},
    {"depth/lidar/trials.cl", {64, 1}},
    {"depth/lidar/points.cl", {256, 1}},
    {"depth/lidar/beams.cl", {64, 1}},
    {"cloud/octree/build.cl", {256, 1}},
    // A small group retires early when its queries are easy.
    {"cloud/search/search_*.cl", {64, 64}},
    {"cloud/search/nearest_gpu.cl", {64, 64}},
    {"cloud/downsample/voxels.cl", {256, 64}},
    // One group does a whole cloud, so it is as large as a device allows.
    {"cloud/downsample/farthest_*.cl", {1024, 64}},
    {"cloud/outliers/spacing_gpu.cl", {64, 64}},
    {"cloud/outliers/outliers.cl", {256, 64}},
    {"cloud/register/sums.cl", {128, 1}},
};

// Lists

/// This many shares of a list for each compute unit fill a GPU, and even out the load on a CPU.
constexpr PerShape kSharesPerUnit{8, 8};
/// Up to this length one chunk is scanned sooner than a second launch is started.
constexpr PerShape kLongestSingleScan{8192, 32768};
/// The keys of one task of the sort outweigh its work on its counters.
constexpr int kLeastKeysPerTask = 1 << 15;
/// Each task of the sort reads the counters of all, so they are few.
constexpr int kSortTasksPerUnit = 2;
constexpr int kMostSortTasks = 64;

// Images

/// The rows in which one group finds connected components. A CPU's band is tall enough that few
/// components cross two, and low enough to share out among many cores.
constexpr PerShape kComponentBandRows{1, 30};
/// The sampled columns in one group's strip of superpixels. A GPU has a work-item for each. Smaller
/// groups keep that width, because narrow strips need more memory for their sums.
constexpr PerShape kClusterStripSamples{128, 512};
/// The rows of a strip that one task assigns: their features stay in the core's cache.
constexpr int kCpuClusterBandRows = 32;
/// The group that measures one superpixel. With depth there are two, of half the size.
constexpr int kMeasureGroupSize = 256;
/// The work-items that share the edge pixels of one run of a row. A photograph has about eight.
constexpr PerShape kItemsPerEdgeRun{8, 1};
/// Up to this many sides of polylines get a work-group each. Beyond it, work-items are faster.
constexpr PerShape kMostSideGroupsPerUnit{256, 0};
/// The places along a line that one work-item of the rectangle search probes at once.
constexpr PerShape kProbeLanes{1, 8};
/// The anchors of one level of the distance transform for each of the level above. More levels
/// mean less work, but a GPU pays more for their launches than it saves.
constexpr PerShape kAnchorBranching{16, 4};
/// The nodes of a minimum cut that one work-item takes at once: 1 or 16.
constexpr PerShape kCutLanes{1, 16};
/// The pixels of a row that one work-item of a blend's pyramid takes.
constexpr PerShape kPyramidRun{1, 2048};

// Depth

/// A work-item of the boundary search takes a state, so with this few a larger group would wait.
constexpr int kSmallBoundaryGroup = 32;
/// The pixels of a row that one work-item of stereo's census and filters takes.
constexpr PerShape kStereoLanes{1, 8};
/// Stereo's volumes are whole up to this size, and beyond it are cut into bands of the second. A
/// GPU needs many rows to be busy, and a second band costs a second upward pass.
constexpr PerShape kStereoWholeMebibytes{2304, 640};
constexpr PerShape kStereoBandMebibytes{1024, 256};
/// The group that adds up a tile of the volumes: each work-item has 16 loads in flight.
constexpr int kStereoPickingGroupSize = 128;
/// A CPU's tasks for the lines across the rows, which read less the wider their strips are, and for
/// the rows.
constexpr int kStereoStripsPerUnit = 4;
constexpr int kStereoRowTasksPerUnit = 4;
/// A work-item of the speckle filter takes a row of a tile.
constexpr PerShape kPatchTileGroupSize{32, 1};
/// The points of a sweep that one group takes: a multiple of eight.
constexpr PerShape kSweepPointsPerShare{256, 4096};

// Clouds

/// The fewest points that are worth a group of their own in the octree's build.
constexpr PerShape kLeastPointsPerShare{256, 2048};
/// The points whose terms one group adds up. A GPU's work-item takes four.
constexpr PerShape kPointsPerSum{512, 4096};
/// The groups that sort short rows of neighbours: twice what a compute unit holds at once.
constexpr int kRowSortersPerUnit = 64;

// Volumes

/// The voxels, for each compute unit, that are swept along x and y at once. A CPU's stay in its
/// cache between the two.
constexpr PerShape kSlabVoxelsPerUnit{1 << 19, 1 << 19};
/// The positions of a line that a sweep solves at once, in registers.
constexpr PerShape kSweepTile{16, 8};
/// A line is cut into segments for parallel work. Each must find its two ends from scratch.
constexpr PerShape kLeastSweepSegment{32, 512};
constexpr PerShape kMostSweepSegments{32, 4};
constexpr PerShape kSweepGroupSize{256, 1};
/// The group that takes a cell's samples, and the one that takes a row's runs.
constexpr PerShape kCellGroupSize{128, 1};
constexpr PerShape kRowGroupSize{64, 1};

} // namespace tuning_table
} // namespace ocellus::detail
