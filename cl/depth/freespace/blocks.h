// Blocks of kLanes neighbouring elements, of which a row's last may have fewer.
#pragma once

#include "common/vectors.h"
#include "depth/freespace/settings.h"

INLINE void store_bytes(int8 values, global uchar* to, int count) {
    if (count >= kLanes) {
        store_global_uchar8(convert_uchar8(values), to);
        return;
    }
    int lanes[kLanes];
    vstore8(values, 0, lanes);
    for (int i = 0; i < count; ++i) {
        to[i] = lanes[i];
    }
}

// Lanes from `count` on are 0.
INLINE uint8 load_evidence(global const uint* from, int count) {
    if (count >= kLanes) {
        return load_global_uint8(from);
    }
    uint lanes[kLanes] = {0};
    for (int i = 0; i < count; ++i) {
        lanes[i] = from[i];
    }
    return vload8(0, lanes);
}
