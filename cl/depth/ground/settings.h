// What the host tells the ground kernels. Both sides include this file.
#pragma once

enum {
    // The ground is fitted to a lattice of pixels with at most this many on a side.
    kMaxSampleSide = 64,
    kMaxSamples = kMaxSampleSide * kMaxSampleSide,
    kSamplesPerHypothesis = 32,
};

// Inverse depths are in 1/m throughout.
struct GroundSettings {
    int sample_side; // a power of two
    float noise;
    float least_inverse_depth; // farther samples are left out
    float absurd_below, absurd_above;
    float ray_scale; // makes every ray's coordinates at most 1 in size
    // The bounds of a plausible plane.
    float min_height, max_height;
    float min_pitch_sine, max_pitch_sine;
    float min_roll_sine, max_roll_sine;
    // What the caller gave. A height or cosine of 0 is "not given".
    float height;
    float pitch_sine, pitch_cosine;
    float roll_sine, roll_cosine;
};
