// Interleaves the channels of pictures, or parts them into planes. The host defines CHANNELS, their
// type CHANNEL, and FROM_PLANES.

#include "primitives/shares.h"

// Each picture has `pixels`, in `shares` shares.
GROUP_KERNEL void switch_layout(ulong pixels, uint shares, global const CHANNEL* restrict from,
                                global CHANNEL* restrict to) {
    const ulong picture = (uint)get_group_id(0) / shares * pixels * CHANNELS;
    const Share share = share_of((uint)get_group_id(0) % shares, pixels);
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
#pragma unroll
        for (int channel = 0; channel < CHANNELS; ++channel) {
            const ulong planar = picture + channel * pixels + i;
            const ulong interleaved = picture + i * CHANNELS + channel;
            to[FROM_PLANES ? interleaved : planar] = from[FROM_PLANES ? planar : interleaved];
        }
    }
}
