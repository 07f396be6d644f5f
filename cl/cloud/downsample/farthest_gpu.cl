// Farthest-point sampling, GPU shape: a group takes a cloud. Each work-item keeps the box of one
// bucket, and lists that bucket if a new sample may change it. A crew then reads a listed bucket.
// All of it is a chain of latencies, so what the next sample needs stays in local memory.

#include "cloud/downsample/farthest.h"
#include "common/collectives.h"

enum {
    kCrewSize = SUB_GROUP_SIZE                  ? SUB_GROUP_SIZE
                : GROUP_SIZE < kMostInPlainCrew ? GROUP_SIZE
                                                : kMostInPlainCrew,
    kCrews = GROUP_SIZE / kCrewSize,
};

// The farthest point of each bucket.
typedef struct {
    int gaps[GROUP_SIZE];
    int indices[GROUP_SIZE];
    float points[3][GROUP_SIZE];
} Farthest;

// Where the group agrees on one sample. Two take turns, so that one can be cleared meanwhile.
typedef struct {
    int gap;
    int index;
    int bucket; // the lowest with that gap
    int listed;
} Meeting;

INLINE void clear_meeting(local Meeting* meeting) {
    meeting->gap = kNoGap;
    meeting->index = INT_MAX;
    meeting->bucket = INT_MAX;
    meeting->listed = 0;
}

INLINE float3 subgroup_least(float3 point) {
    return (float3)(from_ordered_key(subgroup_reduce_min(ordered_key(point.x))),
                    from_ordered_key(subgroup_reduce_min(ordered_key(point.y))),
                    from_ordered_key(subgroup_reduce_min(ordered_key(point.z))));
}

// The box of the work-item's own bucket. The sub-group reads those of its members one by one.
INLINE void bound_own_bucket(Buckets buckets, int count, Box* own) {
    const int first_bucket = local_index() - subgroup_member();
    for (int bucket = first_bucket; bucket < min(first_bucket + kSubGroupMembers, count);
         ++bucket) {
        const int first = bucket * buckets.bucket_size;
        Box box = empty_box();
        for (int i = first + subgroup_member(); i < first + buckets.bucket_size;
             i += kSubGroupMembers) {
            const float3 point = cloud_point(buckets.cloud, i);
            if (buckets.gaps[i] != kNoGap) {
                box = grow_box(box, point, point);
            }
        }
        box = (Box){subgroup_least(box.low), (float3)(0) - subgroup_least((float3)(0) - box.high)};
        if (bucket == local_index()) {
            *own = box;
        }
    }
}

// Narrows the gaps of a work-item's share of a bucket to a new sample. Returns the farthest point
// of that share, and its place.
INLINE Candidate narrow_gaps(Buckets buckets, int bucket, float3 sample, int sample_index,
                             int* best_place) {
    // All the loads of a step come before its stores, so that they wait for memory together.
    enum { kStep = kCrewLoads * kCrewSize };
    const int first = bucket * buckets.bucket_size;
    Candidate best = no_candidate();
    *best_place = first;
    for (int i = first + local_index() % kCrewSize; i < first + buckets.bucket_size; i += kStep) {
        int gaps[kCrewLoads];
#pragma unroll
        for (int n = 0; n < kCrewLoads; ++n) {
            const int place = i + n * kCrewSize;
            const Neighbor point = neighbor_at(buckets.cloud, place, sample);
            const int gap = min(buckets.gaps[place], distance_of(point));
            gaps[n] = index_of(point) == sample_index ? kNoGap : gap;
            const bool farther =
                (gaps[n] > best.gap) | ((gaps[n] == best.gap) & (index_of(point) < best.index));
            best.gap = max(best.gap, gaps[n]);
            best.index = farther ? index_of(point) : best.index;
            *best_place = farther ? place : *best_place;
        }
#pragma unroll
        for (int n = 0; n < kCrewLoads; ++n) {
            buckets.gaps[i + n * kCrewSize] = gaps[n];
        }
    }
    return best;
}

INLINE void note_point(float3 point, int bucket, local Farthest* farthest) {
    farthest->points[0][bucket] = point.x;
    farthest->points[1][bucket] = point.y;
    farthest->points[2][bucket] = point.z;
}

#if SUB_GROUP_SIZE

// Whether this member holds the sub-group's farthest point. Exactly one does.
INLINE bool is_farthest_member(Candidate own) {
    bool wins = own.gap == -subgroup_reduce_min_int(-own.gap);
    if (popcount(subgroup_ballot(wins)) > 1) {
        wins &= own.index == subgroup_reduce_min_int(wins ? own.index : INT_MAX);
        wins &= subgroup_member() == subgroup_reduce_min_int(wins ? subgroup_member() : INT_MAX);
    }
    return wins;
}

// Narrows the listed buckets, and notes the farthest point of each.
INLINE void narrow_buckets(Buckets buckets, local const ushort* list, int count, float3 sample,
                           int sample_index, local Farthest* farthest) {
    for (int i = local_index() / kCrewSize; i < count; i += kCrews) {
        int place;
        const Candidate best = narrow_gaps(buckets, list[i], sample, sample_index, &place);
        const float3 point = cloud_point(buckets.cloud, place);
        if (is_farthest_member(best)) {
            farthest->gaps[list[i]] = best.gap;
            farthest->indices[list[i]] = best.index;
            note_point(point, list[i], farthest);
        }
    }
}

#else

// The same, where a crew must meet in local memory. Every work-item must reach the call.
INLINE void narrow_buckets(Buckets buckets, local const ushort* list, int count, float3 sample,
                           int sample_index, local Farthest* farthest) {
    for (int first = 0; first < count; first += kCrews) {
        const int i = first + local_index() / kCrewSize;
        const int bucket = list[min(i, count - 1)];
        Candidate best = no_candidate();
        float3 point = 0;
        if (i < count) {
            int place;
            best = narrow_gaps(buckets, bucket, sample, sample_index, &place);
            point = cloud_point(buckets.cloud, place);
        }
        if (i < count && local_index() % kCrewSize == 0) {
            farthest->gaps[bucket] = kNoGap;
            farthest->indices[bucket] = INT_MAX;
        }
        local_barrier();
        if (best.gap != kNoGap) {
            atomic_max(farthest->gaps + bucket, best.gap);
        }
        local_barrier();
        const bool ties = best.gap != kNoGap && best.gap == farthest->gaps[bucket];
        if (ties) {
            atomic_min(farthest->indices + bucket, best.index);
        }
        local_barrier();
        if (ties && best.index == farthest->indices[bucket]) {
            note_point(point, bucket, farthest);
        }
    }
}

#endif

// Leaves the farthest of all points in `meeting`, and clears the `next`.
INLINE void meet(int own_gap, int subgroup_gap, local const Farthest* farthest,
                 local Meeting* meeting, local Meeting* next) {
    if (subgroup_member() == 0 && subgroup_gap != kNoGap) {
        atomic_max(&meeting->gap, subgroup_gap);
    }
    local_barrier();
    if (own_gap == meeting->gap && own_gap != kNoGap) {
        atomic_min(&meeting->index, farthest->indices[local_index()]);
        atomic_min(&meeting->bucket, local_index());
    }
    if (local_index() == 0) {
        clear_meeting(next);
    }
    local_barrier();
}

// Only where buckets tie must the point come from the caller's own cloud.
INLINE float3 point_of(local const Meeting* meeting, local const Farthest* farthest,
                       PointSource points, uint first_point) {
    const int bucket = meeting->bucket;
    if (meeting->gap == kNoGap) {
        return (float3)(0);
    }
    if (farthest->indices[bucket] != meeting->index) {
        return load_point(points, first_point + meeting->index);
    }
    return (float3)(farthest->points[0][bucket], farthest->points[1][bucket],
                    farthest->points[2][bucket]);
}

// Picks the samples from `first` up to `end`, of `count` in all.
GROUP_KERNEL void pick_samples(IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, uint cloud_size, global float* planes,
                               global int* gaps, uint padded_size, int bucket_size, int first,
                               int end, int count, global int* indices, global float* samples) {
    local Farthest farthest;
    local Meeting meetings[2];
    local ushort list[GROUP_SIZE];
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint cloud = get_group_id(0);
    const Buckets buckets = buckets_of(planes, gaps, padded_size, bucket_size, cloud);
    const int bucket_count = padded_size / bucket_size;
    Box box = empty_box();
    bound_own_bucket(buckets, bucket_count, &box);
    if (local_index() == 0) {
        clear_meeting(meetings + first % 2);
    }
    list[local_index()] = local_index();
    full_barrier();
    // A sample at infinity changes no gap, but has each bucket's farthest point noted.
    narrow_buckets(buckets, list, bucket_count, (float3)(INFINITY), -1, &farthest);
    full_barrier();
    bool changed = true;
    int subgroup_gap = kNoGap;
    for (int n = first; n < end; ++n) {
        const int gap = local_index() < bucket_count ? farthest.gaps[local_index()] : kNoGap;
        if (subgroup_any(changed)) {
            subgroup_gap = -subgroup_reduce_min_int(-gap);
        }
        local Meeting* meeting = meetings + n % 2;
        meet(gap, subgroup_gap, &farthest, meeting, meetings + (n + 1) % 2);
        const Candidate picked = {meeting->gap, meeting->index};
        const float3 sample = point_of(meeting, &farthest, points, cloud * cloud_size);
        changed = distance_to_box(box, sample) <= gap;
        if (changed) {
            list[atomic_inc(&meeting->listed)] = local_index();
        }
        local_barrier();
        if (local_index() == GROUP_SIZE - 1) {
            report_sample(picked, sample, (size_t)cloud * count + n, indices, samples);
        }
        narrow_buckets(buckets, list, meeting->listed, sample, picked.index, &farthest);
        full_barrier();
    }
}
