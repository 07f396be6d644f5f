// What the host tells the ground kernels. Both sides include this file.
#pragma once

enum {
    // The plane is fitted to a lattice of samples with at most this many on a side.
    kMaxSampleSide = 64,
    kMaxSamples = kMaxSampleSide * kMaxSampleSide,
    kSampleFields = 5,
    kSamplesPerHypothesis = 32,

    // The surface has a node in each ring of each sector. The count of sectors is at most a power
    // of two, at which a lidar's wrap around.
    kRings = 64,
    kMaxSectors = 128,
    kPatchWords = 2,

    kBeams = 720, // of the scan
};

// The bits of a beam's range. The least wins: any range over "nothing in range", and that over
// "not seen".
enum { kNothingInRange = 0x7f800000, kNotSeen = 0x7fc00000 };

// A camera's samples are inverse depths in 1/m, and a lidar's are heights in metres.
struct GroundSettings {
    int is_lidar;
    int sample_side; // a power of two
    float noise;
    float unevenness;          // the share of a sample by which the ground may miss its plane
    float least_inverse_depth; // farther samples are left out
    float absurd_below, absurd_above;
    float ray_scale; // makes every sample's coordinates at most 1 in size
    // The bounds of a plausible plane.
    float min_height, max_height;
    float min_pitch_sine, max_pitch_sine;
    float min_roll_sine, max_roll_sine;
    float least_support; // as a share of the samples
    int seeks_lowest;    // a plane with anything much beneath it is a table, not the ground
    // What the caller gave. A height or cosine of 0 is "not given".
    float height;
    float pitch_sine, pitch_cosine;
    float roll_sine, roll_cosine;
    // The stance to assume if no ground is in view; none if its height is 0.
    float assumed_height;
    float assumed_pitch_sine, assumed_pitch_cosine;
    float assumed_roll_sine, assumed_roll_cosine;
};

// Lengths are in metres. Ring k lies at the range (k / rings_per_root)^2.
struct SurfaceSettings {
    int is_lidar;
    int is_matched; // the map is a stereo matcher's
    int sectors;
    float rings_per_root;
    float sector_angle; // a sector's width at a range of 1 m
    float ray_angle;    // between the rays that meet the ground one behind the other
    float max_slope;    // as a tangent
    float max_step;     // what the ground may rise or fall beyond that slope
    float max_bank;     // how far a camera's ground may stand above its middle sectors
    // A patch's height is uncertain by roughness + noise * range * the sensor's height.
    float roughness, noise;
};
