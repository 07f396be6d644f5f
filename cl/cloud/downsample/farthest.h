// Farthest-point sampling: what both shapes share.
//
// Each cloud lies in the tree's order, cut into buckets of consecutive points. A point knows its
// gap, the squared distance to the nearest sample. A new sample changes only the buckets whose box
// is nearer to it than their widest gap, and those are few.
#pragma once

#include "cloud/downsample/buckets.h"
#include "cloud/search/distances.h"

// The gap of a point that has been picked, is not finite, or only pads a bucket.
enum { kNoGap = -1 };

typedef struct {
    int gap;
    int index;
} Candidate;

INLINE Candidate no_candidate(void) {
    return (Candidate){kNoGap, INT_MAX};
}

// One cloud of the batch.
typedef struct {
    Cloud cloud; // its indices count within the cloud
    global int* gaps;
    int bucket_size;
} Buckets;

INLINE Buckets buckets_of(global float* planes, global int* gaps, uint padded_size, int bucket_size,
                          uint cloud) {
    const size_t start = (size_t)cloud * padded_size;
    return (Buckets){cloud_from(planes + 4 * start, padded_size), gaps + start, bucket_size};
}

INLINE void report_sample(Candidate picked, float3 point, size_t number, global int* indices,
                          global float* samples) {
    const bool found = picked.gap != kNoGap;
    indices[number] = found ? picked.index : -1;
    vstore3(found ? point : (float3)(NAN), number, samples);
}

// For sorting a batch by cloud.
kernel void number_clouds(global float* tree_planes, uint plane_size, uint count, uint cloud_size,
                          global uint* numbers) {
    const uint place = item_index();
    if (place < count) {
        numbers[place] = cloud_from(tree_planes, plane_size).index[place] / cloud_size;
    }
}

// `places` lists the tree's places cloud by cloud. A single cloud needs no list.
kernel void fill_buckets(global float* tree_planes, uint plane_size, global const uint* places,
                         uint clouds, uint cloud_size, uint padded_size, global float* planes,
                         global int* gaps) {
    const uint cloud = item_index() / padded_size;
    const uint i = item_index() % padded_size;
    if (cloud >= clouds) {
        return;
    }
    const Cloud tree = cloud_from(tree_planes, plane_size);
    const uint number = cloud * cloud_size + min(i, cloud_size - 1);
    const uint place = places ? places[number] : number;
    const float3 point = cloud_point(tree, place);
    const bool used = i < cloud_size && is_finite_point(point);
    const Buckets buckets = buckets_of(planes, gaps, padded_size, 0, cloud);
    buckets.cloud.x[i] = used ? point.x : 0;
    buckets.cloud.y[i] = used ? point.y : 0;
    buckets.cloud.z[i] = used ? point.z : 0;
    buckets.cloud.index[i] = tree.index[place] - cloud * cloud_size;
    buckets.gaps[i] = used ? kInfiniteRange : kNoGap;
}
