// Douglas-Peucker splitting on a CPU. A task takes the pieces that start in its window of points,
// and splits one span at a time, with eight points in a vector.

#include "image/polylines/point_lanes.h"
#include "image/polylines/split.h"

INLINE int highest_key(global const float4* points, Path chain, int from, int to, float tolerance) {
    const Chord chord = make_chord(points[from].xy, points[wrap(chain, to)].xy);
    const float limit = scaled_limit(chord, tolerance);
    int8 best = 0;
    for (int step = 1; step < to - from; step += 8) {
        const Points eight = load_points(points, chain, from + step, to - from - step);
        const float8 distances = scaled_distances(chord, eight);
        const int8 keys = split_keys(distances, limit, step + lane_steps());
        best = keys > best ? keys : best;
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
        const int key = highest_key(points, chain, from, span_ends[pending - 1], tolerance);
        if (key == 0) {
            from = span_ends[--pending];
        } else {
            span_ends[pending++] = from + steps_of_key(key);
            marks[from + steps_of_key(key)] = mark;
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
