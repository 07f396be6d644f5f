// Turns a binary drawing into linked points. It packs the pixels into bits, thins thick ink to
// lines of one pixel, bridges gaps of one pixel, and lists the points, with a copy of a junction
// for each of its links.
//
// A work-item takes one word of 32 pixels, except in the last kernel, where it takes one point.
#include "common/atomics.h"
#include "image/drawings/bits.h"

// Bit i tells whether pixel i of eight is not zero.
INLINE uint pack_eight(global const uchar* pixels) {
    const uchar8 set =
        as_uchar8(vload8(0, pixels) != (uchar8)0) & (uchar8)(1, 2, 4, 8, 16, 32, 64, 128);
    const uchar4 halves = set.lo | set.hi;
    return halves.s0 | halves.s1 | halves.s2 | halves.s3;
}

// One work-item for each word, the blank ones too.
kernel void pack_drawing(IMAGE(const uchar, drawing), int2 size, int stride, global uint* ink,
                         global uint* spare) {
    const int at = item_index();
    const int y = at / stride - kBlankRows;
    if (y >= size.y + kBlankRows) {
        return;
    }
    uint bits = 0;
    if (y >= 0 && y < size.y && at % stride < stride - 1) {
        const int first = at % stride * kWordPixels;
        const int count = min(size.x - first, (int)kWordPixels);
        global const uchar* pixels = ROW(drawing, y) + first;
        int x = 0;
        for (; x + 8 <= count; x += 8) {
            bits |= pack_eight(pixels + x) << x;
        }
        for (; x < count; ++x) {
            bits |= (uint)(pixels[x] != 0) << x;
        }
    }
    ink[at] = bits;
    spare[at] = 0;
}

// Marks the pixels in or beside a full 2x2 block. Only they are thinned, so a line that is thin
// already keeps every pixel, its corners and junctions too.
kernel void find_thick_ink(global const uint* ink, int stride, int words, global uint* thick) {
    if (item_index() >= words) {
        return;
    }
    const int at = word_of_item(stride);
    uint near_block = 0;
    if (ink[at] != 0) {
        for (int row = at - 2 * stride; row <= at + stride; row += stride) {
#pragma unroll
            for (int dx = -2; dx <= 1; ++dx) {
                near_block |= shifted(ink, row, dx) & shifted(ink, row, dx + 1) &
                              shifted(ink, row + stride, dx) & shifted(ink, row + stride, dx + 1);
            }
        }
    }
    thick[at] = near_block;
}

// The test of Guo and Hall: the pixel is on the side that this pass peels, is not the end of a
// line, and its neighbours stay connected without it.
INLINE uint removable(Neighbors p, int pass) {
    const Tally parts =
        tally(~p.n & (p.ne | p.e), ~p.e & (p.se | p.s), ~p.s & (p.sw | p.w), ~p.w & (p.nw | p.n));
    const Tally pairs = tally(p.nw | p.n, p.ne | p.e, p.se | p.s, p.sw | p.w);
    const Tally turned = tally(p.n | p.ne, p.e | p.se, p.s | p.sw, p.w | p.nw);
    const uint sheltered = pass % 2 == 1 ? (p.s | p.sw | ~p.nw) & p.w : (p.n | p.ne | ~p.se) & p.e;
    return parts.one_or_more & ~parts.two_or_more & pairs.two_or_more & turned.two_or_more &
           ~(pairs.four & turned.four) & ~sheltered;
}

kernel void thin_once(global const uint* ink, global const uint* thick, int stride, int words,
                      int pass, global uint* thinner, global int* last_useful_pass) {
    if (item_index() >= words) {
        return;
    }
    const int at = word_of_item(stride);
    uint removed = ink[at] & thick[at];
    if (removed != 0) {
        removed &= removable(neighbors_of(ink, at, stride), pass);
    }
    thinner[at] = ink[at] & ~removed;
    if (removed != 0 && shared_read(last_useful_pass) != pass) {
        atomic_xchg(last_useful_pass, pass);
    }
}

// Positive if a line end with these links points along `way`, 0 if across it. A lone pixel points
// everywhere.
INLINE int points_along(uint links, int2 way) {
    const int2 products = step_towards(lowest_bit(links) % 8) * way;
    return links == 0 ? 1 : -(products.x + products.y);
}

INLINE bool is_inked(global const uint* ink, int2 pixel, int stride) {
    return (ink[word_of(pixel, stride)] & bit_of(pixel)) != 0;
}

INLINE bool are_facing_ends(global const uint* ink, int stride, int2 end, int2 way) {
    if (!is_inked(ink, end + way, stride)) {
        return false;
    }
    const uint far_links = links_of(ink, end + way, stride);
    const int near = points_along(links_of(ink, end, stride), way);
    const int far = points_along(far_links, -way);
    return popcount(far_links) <= 1 && near >= 0 && far >= 0 && near + far > 0;
}

// Inks, in a copy, the pixel between two line ends that face each other. An end is not joined to
// the side of a line: that would close the turns of a tight spiral.
kernel void bridge_gaps(global const uint* ink, int stride, int words, global uint* bridged) {
    if (item_index() >= words) {
        return;
    }
    const int at = word_of_item(stride);
    if (ink[at] == 0) {
        return;
    }
    for (uint ends = ink[at] & ~count_links(ink, at, stride).two_or_more; ends; ends &= ends - 1) {
        const int2 end = pixel_of(at, ends, stride);
        // The pixels two steps away that come later in raster order; the others find this one.
        for (int dy = 0; dy <= 2; ++dy) {
            for (int dx = dy == 0 ? 2 : -2; dx <= 2; dx += dy == 2 ? 1 : 4) {
                const int2 way = (int2)(dx, dy);
                if (are_facing_ends(ink, stride, end, way)) {
                    const int2 gap = end + way / 2;
                    atomic_or(bridged + word_of(gap, stride), bit_of(gap));
                }
            }
        }
    }
}

// A junction gives one point for each of its three or four links, any other pixel one.
// `junctions` holds the pixels with three or more, and those with four.
INLINE uint count_points(uint pixels, uint2 junctions) {
    return popcount(pixels) + 2 * popcount(pixels & junctions.x) + popcount(pixels & junctions.y);
}

kernel void find_junctions(global const uint* ink, int stride, int words, global uint2* junctions,
                           global uint* counts) {
    if (item_index() >= words) {
        return;
    }
    const int at = word_of_item(stride);
    const Tally links = count_links(ink, at, stride);
    const uint2 found = (uint2)(links.three_or_more, links.four);
    junctions[item_index()] = found;
    counts[item_index()] = count_points(ink[at], found);
}

kernel void list_inked_points(global const uint* ink, int stride, int words,
                              global const uint2* junctions, global const uint* starts,
                              global float4* points) {
    if (item_index() >= words) {
        return;
    }
    const int at = word_of_item(stride);
    uint next = starts[item_index()];
    for (uint pixels = ink[at]; pixels; pixels &= pixels - 1) {
        const float4 point = (float4)(convert_float2(pixel_of(at, pixels, stride)), 0, 0);
        for (uint copies = count_points(pixels & -pixels, junctions[item_index()]); copies;
             --copies) {
            points[next++] = point;
        }
    }
}

typedef struct {
    global const uint* ink;
    global const uint2* junctions;
    global const uint* starts;
    int stride;
} PointList;

INLINE int first_point(PointList list, int2 pixel) {
    const int at = word_of(pixel, list.stride);
    const int item = at - kBlankRows * list.stride;
    return list.starts[item] +
           count_points(list.ink[at] & (bit_of(pixel) - 1), list.junctions[item]);
}

// The point that the lowest of a pixel's `links` leads to, or -1.
INLINE int follow_link(PointList list, int2 pixel, uint links) {
    if (links == 0) {
        return -1;
    }
    const int direction = lowest_bit(links);
    const int2 neighbor = pixel + step_towards(direction);
    const uint its_links = links_of(list.ink, neighbor, list.stride);
    const uint way_back = 1u << (direction ^ 4);
    const int copy = popcount(its_links) > 2 ? popcount(its_links & (way_back - 1)) : 0;
    return first_point(list, neighbor) + copy;
}

// One work-item for each point. The copies of a junction take its links in turn.
kernel void link_drawing(global const uint* ink, int stride, global const uint2* junctions,
                         global const uint* starts, global const float4* points, int count,
                         global int2* links, global uchar* at_junction) {
    const int point = item_index();
    if (point >= count) {
        return;
    }
    const PointList list = {ink, junctions, starts, stride};
    const int2 pixel = convert_int2(points[point].xy);
    uint ways = links_of(ink, pixel, stride);
    const bool is_junction = popcount(ways) > 2;
    for (int copy = point - first_point(list, pixel); copy > 0; --copy) {
        ways &= ways - 1;
    }
    links[point] = (int2)(follow_link(list, pixel, ways),
                          is_junction ? -1 : follow_link(list, pixel, ways & (ways - 1)));
    at_junction[point] = is_junction;
}
