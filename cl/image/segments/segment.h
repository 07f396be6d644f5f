// The kernels' view of ocellus::Segment.
#pragma once

typedef struct {
    float x1, y1, x2, y2;
    float strength;
} Segment;
