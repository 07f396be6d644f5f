// Douglas-Peucker, CPU shape. A task takes the pieces that start in its window of points, and
// splits one span at a time.

#include "image/polylines/point_lanes.h"
#include "image/polylines/split.h"

INLINE int best_bid(global const float4* points, Path chain, int from, int to, float tolerance) {
    const Chord chord = make_chord(points[from].xy, points[wrap(chain, to)].xy);
    const float limit = scaled_limit(chord, tolerance);
    int8 best = 0;
    for (int step = 1; step < to - from; step += 8) {
        const Points eight = load_points(points, chain, from + step, to - from - step);
        const float8 distances = scaled_distance8(chord, eight.x, eight.y);
        const int8 bids = SPLIT_BID(int8, distances, limit, step + LANE_STEPS);
        best = bids > best ? bids : best;
    }
    const int4 four = best.lo > best.hi ? best.lo : best.hi;
    return max(max(four.x, four.y), max(four.z, four.w));
}

INLINE void split_piece(global const float4* points, Path chain, uint mark, int first,
                        float tolerance, global uint* marks) {
    const int last = piece_end(chain, first);
    const bool ends_chain = !chain.closed && last - first < kPieceLength;
    marks[first] = marks[ends_chain ? last : first] = mark;
    int span_ends[kPieceLength];
    int pending = 1;
    span_ends[0] = last;
    for (int from = first; pending > 0;) {
        const int bid = best_bid(points, chain, from, span_ends[pending - 1], tolerance);
        if (bid == 0) {
            from = span_ends[--pending];
        } else {
            span_ends[pending++] = from + bidder(bid);
            marks[from + bidder(bid)] = mark;
        }
    }
}

TASK_KERNEL void split_chains(global const float4* points, int point_count,
                              global const Path* chains, int chain_count, float tolerance,
                              global uint* marks) {
    const int window = get_global_id(0) * kCpuSplitWindow;
    const int window_end = window + min((int)kCpuSplitWindow, point_count - window);
    for (int i = find_path(chains, chain_count, window);
         i < chain_count && chains[i].first < window_end; ++i) {
        const Path chain = chains[i];
        const int skipped = CEIL_DIV(max(window - chain.first, 0), kPieceLength);
        const int end = min(chain.first + chain.count, window_end);
        for (int first = chain.first + skipped * kPieceLength; first < end; first += kPieceLength) {
            const int piece_length = min((int)kPieceLength, chain.first + chain.count - first);
            for (int step = 0; step < piece_length; ++step) {
                marks[first + step] = 0;
            }
            split_piece(points, chain, vertex_mark(i), first, tolerance, marks);
        }
    }
}
