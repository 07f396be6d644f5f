// Older names for parts of vectors.h and plane_lanes.h.
#pragma once

#include "common/lanes.h"
#include "common/plane_lanes.h"

#if LANES == 8
#define FIRST_LANE(values) (values).s0
#define EACH_LANE(function)                                                                        \
    function(0), function(1), function(2), function(3), function(4), function(5), function(6),     \
        function(7)
#else
#define FIRST_LANE(values) (values)
#define EACH_LANE(function) function(0)
#endif

#define FOR_LANES(first, count)                                                                    \
    for (int first = group_lane(); first < (count); first += kGroupLanes)

INLINE Ints lesser(Ints values, int limit) {
    return at_most(values, limit);
}

INLINE Points spread(float2 point) {
    return broadcast_point(point);
}
