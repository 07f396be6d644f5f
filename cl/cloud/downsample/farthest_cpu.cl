// Farthest-point sampling, CPU shape: a task takes a cloud, and tests eight buckets or eight points
// at a time.

#include "cloud/downsample/farthest.h"

// The box and the farthest point of each bucket, padded to whole vectors.
typedef struct {
    float low[3][kCpuBuckets];
    float high[3][kCpuBuckets];
    int gap[kCpuBuckets];
    int index[kCpuBuckets];
    int size;
} Survey;

typedef struct {
    int8 gaps;
    int8 indices;
} Candidates;

INLINE void keep_farther(Candidates* best, int8 gaps, int8 indices) {
    const int8 farther = (gaps > best->gaps) | ((gaps == best->gaps) & (indices < best->indices));
    best->gaps = HIGHER(gaps, best->gaps);
    best->indices = farther ? indices : best->indices;
}

INLINE Candidate farthest_lane(Candidates best) {
    const int gap = greatest_lane(best.gaps);
    return (Candidate){gap, least_lane(as_uint8(best.indices | (best.gaps != gap)))};
}

INLINE void survey_buckets(Buckets buckets, int padded_size, Survey* survey) {
    survey->size = CEIL_DIV(padded_size / buckets.bucket_size, 8) * 8;
    for (int bucket = 0; bucket < survey->size; ++bucket) {
        const int first = bucket * buckets.bucket_size;
        const int end = min(first + buckets.bucket_size, padded_size);
        Box box = empty_box();
        Candidates best = {(int8)(kNoGap), (int8)(INT_MAX)};
        for (int i = first; i < end; ++i) {
            if (buckets.gaps[i] != kNoGap) {
                box = grow_box(box, cloud_point(buckets.cloud, i), cloud_point(buckets.cloud, i));
            }
        }
        for (int i = first; i < end; i += 8) {
            keep_farther(&best, vload8(0, buckets.gaps + i), vload8(0, buckets.cloud.index + i));
        }
        const float corners[2][3] = {{box.low.x, box.low.y, box.low.z},
                                     {box.high.x, box.high.y, box.high.z}};
        for (int axis = 0; axis < 3; ++axis) {
            survey->low[axis][bucket] = corners[0][axis];
            survey->high[axis][bucket] = corners[1][axis];
        }
        const Candidate farthest = farthest_lane(best);
        survey->gap[bucket] = farthest.gap;
        survey->index[bucket] = farthest.index;
    }
}

// Narrows a bucket's gaps to a new sample, and notes its farthest point.
INLINE void narrow_gaps(Buckets buckets, int bucket, float3 sample, int sample_index,
                        Survey* survey) {
    const int first = bucket * buckets.bucket_size;
    Candidates best = {(int8)(kNoGap), (int8)(INT_MAX)};
    for (int i = first; i < first + buckets.bucket_size; i += 8) {
        const int8 indices = vload8(0, buckets.cloud.index + i);
        const int8 distances = distances_to8(buckets.cloud, i, sample);
        const int8 gaps = min(vload8(0, buckets.gaps + i), distances) | (indices == sample_index);
        vstore8(gaps, 0, buckets.gaps + i);
        keep_farther(&best, gaps, indices);
    }
    const Candidate farthest = farthest_lane(best);
    survey->gap[bucket] = farthest.gap;
    survey->index[bucket] = farthest.index;
}

// Bit n is set if `sample` may change the bucket `first` + n.
INLINE uint changing_buckets(const Survey* survey, int first, float3 sample) {
    const float8 x =
        gaps_to(vload8(0, survey->low[0] + first), vload8(0, survey->high[0] + first), sample.x);
    const float8 y =
        gaps_to(vload8(0, survey->low[1] + first), vload8(0, survey->high[1] + first), sample.y);
    const float8 z =
        gaps_to(vload8(0, survey->low[2] + first), vload8(0, survey->high[2] + first), sample.z);
    return lane_bits8(as_int8(squared_lengths8(x, y, z)) <= vload8(0, survey->gap + first));
}

INLINE Candidate farthest_of_all(const Survey* survey) {
    Candidates best = {(int8)(kNoGap), (int8)(INT_MAX)};
    for (int first = 0; first < survey->size; first += 8) {
        keep_farther(&best, vload8(0, survey->gap + first), vload8(0, survey->index + first));
    }
    return farthest_lane(best);
}

// Picks the samples from `first` up to `end`, of `count` in all.
TASK_KERNEL void pick_samples(IMAGE(const float, pixels), BUFFER(const int, selection),
                              PointLayout layout, uint cloud_size, global float* planes,
                              global int* gaps, uint padded_size, int bucket_size, int first,
                              int end, int count, global int* indices, global float* samples) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint cloud = get_global_id(0);
    const Buckets buckets = buckets_of(planes, gaps, padded_size, bucket_size, cloud);
    Survey survey;
    survey_buckets(buckets, padded_size, &survey);
    for (int n = first; n < end; ++n) {
        const Candidate picked = farthest_of_all(&survey);
        const float3 sample = picked.gap == kNoGap
                                  ? (float3)(0)
                                  : load_point(points, cloud * cloud_size + picked.index);
        report_sample(picked, sample, (size_t)cloud * count + n, indices, samples);
        for (int bucket = 0; bucket < survey.size; bucket += 8) {
            for (uint left = changing_buckets(&survey, bucket, sample); left != 0;
                 left &= left - 1) {
                narrow_gaps(buckets, bucket + lowest_bit(left), sample, picked.index, &survey);
            }
        }
    }
}
