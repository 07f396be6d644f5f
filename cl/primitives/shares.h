// How the conversions cut a list into shares, one for each group. On a CPU a group is one
// work-item, whose loop becomes vector code. The host defines SHARE_LENGTH.
#pragma once

// A work-item takes every GROUP_SIZEth element from `first`.
typedef struct {
    ulong first;
    ulong end;
} Share;

INLINE Share share_of(ulong number, ulong count) {
    const ulong start = number * SHARE_LENGTH;
    const Share share = {GROUP_SIZE == 1 ? start : start + local_index(),
                         min(start + SHARE_LENGTH, count)};
    return share;
}
