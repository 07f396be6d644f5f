// The kernels' side of a VolumeView.
#pragma once

// An IMAGE whose pitch holds, in its upper half, the rows from one slice to the next.
#define VOLUME(type, name) IMAGE(type, name)
#define VOXELS(name, y, z) ROW(name, (uint)(z) * (uint)(name##_layout.s1 >> 32) + (uint)(y))

// The host's Size3.
typedef struct {
    int width;
    int height;
    int depth;
} Size3;
