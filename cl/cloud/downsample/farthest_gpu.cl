// Farthest-point sampling, GPU shape: a group takes a cloud. Each work-item keeps the box and the
// farthest point of one bucket in its registers, and a sub-group reads a bucket together.

#include "cloud/downsample/farthest.h"
#include "common/collectives.h"

enum { kSubGroups = GROUP_SIZE / kSubGroupMembers };

// Buckets that follow each other change together, so they belong to different sub-groups.
INLINE int bucket_of_member(int member) {
    return member * kSubGroups + local_index() / kSubGroupMembers;
}

INLINE void keep_farther(Candidate* best, int gap, int index) {
    const bool farther = (gap > best->gap) | ((gap == best->gap) & (index < best->index));
    best->gap = farther ? gap : best->gap;
    best->index = farther ? index : best->index;
}

INLINE Candidate subgroup_farthest(Candidate own) {
    const int gap = -subgroup_reduce_min_int(-own.gap);
    return (Candidate){gap, subgroup_reduce_min_int(own.gap == gap ? own.index : INT_MAX)};
}

INLINE float3 subgroup_least(float3 point) {
    return (float3)(from_ordered_key(subgroup_reduce_min(ordered_key(point.x))),
                    from_ordered_key(subgroup_reduce_min(ordered_key(point.y))),
                    from_ordered_key(subgroup_reduce_min(ordered_key(point.z))));
}

// Finds the box and the farthest point of the work-item's own bucket.
INLINE void survey_buckets(Buckets buckets, int padded_size, Box* own_box, Candidate* own) {
    for (int member = 0; member < kSubGroupMembers; ++member) {
        const int first = bucket_of_member(member) * buckets.bucket_size;
        const int end = min(first + buckets.bucket_size, padded_size);
        Box box = empty_box();
        Candidate best = no_candidate();
        for (int i = first + subgroup_member(); i < end; i += kSubGroupMembers) {
            if (buckets.gaps[i] != kNoGap) {
                box = grow_box(box, cloud_point(buckets.cloud, i), cloud_point(buckets.cloud, i));
                keep_farther(&best, buckets.gaps[i], buckets.cloud.index[i]);
            }
        }
        box = (Box){subgroup_least(box.low), (float3)(0) - subgroup_least((float3)(0) - box.high)};
        best = subgroup_farthest(best);
        if (member == subgroup_member()) {
            *own_box = box;
            *own = best;
        }
    }
}

// Narrows a bucket's gaps to a new sample, and returns its farthest point.
INLINE Candidate narrow_gaps(Buckets buckets, int bucket, float3 sample, int sample_index) {
    // All the loads of a step come before its stores, so that they wait for memory together.
    enum { kAtOnce = 4, kStep = kAtOnce * kSubGroupMembers };
    const int first = bucket * buckets.bucket_size;
    Candidate best = no_candidate();
    for (int i = first + subgroup_member(); i < first + buckets.bucket_size; i += kStep) {
        int gaps[kAtOnce];
#pragma unroll
        for (int n = 0; n < kAtOnce; ++n) {
            const int place = i + n * kSubGroupMembers;
            const Neighbor point = neighbor_at(buckets.cloud, place, sample);
            const int gap = min(buckets.gaps[place], distance_of(point));
            gaps[n] = index_of(point) == sample_index ? kNoGap : gap;
            keep_farther(&best, gaps[n], index_of(point));
        }
#pragma unroll
        for (int n = 0; n < kAtOnce; ++n) {
            buckets.gaps[i + n * kSubGroupMembers] = gaps[n];
        }
    }
    return subgroup_farthest(best);
}

// `meeting` starts as no_candidate(), and `next` is left so for the next call.
INLINE Candidate group_farthest(Candidate of_subgroup, local Candidate* meeting,
                                local Candidate* next) {
    if (subgroup_member() == 0) {
        atomic_max(&meeting->gap, of_subgroup.gap);
    }
    local_barrier();
    if (subgroup_member() == 0 && of_subgroup.gap == meeting->gap) {
        atomic_min(&meeting->index, of_subgroup.index);
    }
    if (local_index() == 0) {
        *next = no_candidate();
    }
    local_barrier();
    return *meeting;
}

// Picks the samples from `first` up to `end`, of `count` in all.
GROUP_KERNEL void pick_samples(IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, uint cloud_size, global float* planes,
                               global int* gaps, uint padded_size, int bucket_size, int first,
                               int end, int count, global int* indices, global float* samples) {
    local Candidate meetings[2];
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint cloud = get_group_id(0);
    const Buckets buckets = buckets_of(planes, gaps, padded_size, bucket_size, cloud);
    Box box = empty_box();
    Candidate own = no_candidate();
    survey_buckets(buckets, padded_size, &box, &own);
    Candidate of_subgroup = subgroup_farthest(own);
    if (local_index() == 0) {
        meetings[first % 2] = no_candidate();
    }
    local_barrier();
    for (int n = first; n < end; ++n) {
        const Candidate picked =
            group_farthest(of_subgroup, meetings + n % 2, meetings + (n + 1) % 2);
        const float3 sample =
            report_sample(picked, points, cloud * cloud_size, (size_t)cloud * count + n,
                          local_index() == 0, indices, samples);
        const MemberMask changing = subgroup_ballot(distance_to_box(box, sample) <= own.gap);
        for (MemberMask left = changing; left != 0; left &= left - 1) {
            const int member = popcount((left - 1) & ~left);
            const Candidate best =
                narrow_gaps(buckets, bucket_of_member(member), sample, picked.index);
            if (member == subgroup_member()) {
                own = best;
            }
        }
        if (changing != 0) {
            of_subgroup = subgroup_farthest(own);
        }
    }
}
