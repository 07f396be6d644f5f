// The kernels' side of ocellus::Ground, which free space and the occupancy map read.
#pragma once

enum { kFound, kContradicted, kAssumed, kNotFound, kNoDepth, kAbsurdDepth };

typedef struct {
    float height, pitch, roll;
} CameraStance;

typedef struct {
    int status;
    CameraStance camera, measured;
    float support;
    float forward[3], left[3], up[3];
} Ground;

// Whether the ground frame, which is `camera` and the three axes, is known.
INLINE bool has_frame(global const Ground* ground) {
    return ground->status <= kAssumed;
}
