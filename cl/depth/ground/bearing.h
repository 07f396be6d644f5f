// Bearings that are the same on every device, for the scan and for a lidar's sectors. The program
// defines LANES.
#pragma once

#include "common/vectors.h"
#include "depth/ground/settings.h"

// From straight behind, counterclockwise: 0 to 1, good to 2e-6. It is the arc tangent's
// polynomial 4.4.47 of Abramowitz and Stegun within an octant.
INLINE Floats bearing_in_turns(Floats x, Floats y) {
    const Ints is_steep = fabs(y) > fabs(x);
    const Floats tangent =
        divide(is_steep ? fabs(x) : fabs(y), (is_steep ? fabs(y) : fabs(x)) + 1e-20f);
    const Floats square = tangent * tangent;
    Floats series = 0.0208351f * square - 0.0851330f;
    series = (series * square + 0.1801410f) * square - 0.3302995f;
    Floats turns = (series * square + 0.9998660f) * tangent * 0.159154943f;
    turns = is_steep ? 0.25f - turns : turns;
    turns = x < 0.0f ? 0.5f - turns : turns;
    return y < 0.0f ? 0.5f - turns : 0.5f + turns;
}

// The nearest of the scan's beams, of which the first points straight behind.
INLINE Ints beam_at(Floats turns) {
    const Ints beam = to_ints(turns * (float)kBeams + 0.5f);
    return beam < kBeams ? beam : (Ints)(0);
}
