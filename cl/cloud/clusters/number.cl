// Counts the members of each set, and numbers the sets in the order of their lowest indices.

#include "cloud/octree/points.h"
#include "common/atomics.h"

// A work-item takes `length` consecutive points. Most share a set, and so need no atomic each.
kernel void tally_sets(global float* planes, uint plane_size, int count, int length,
                       global const int* roots, global int* least_indices, global int* sizes) {
    global const int* indices = cloud_from(planes, plane_size).index;
    const int first = item_index() * length;
    const int end = min(first + length, count);
    int least = INT_MAX;
    int size = 0;
    for (int place = first; place < end; ++place) {
        const int root = roots[place];
        least = min(least, indices[place]);
        ++size;
        if (place + 1 < end && roots[place + 1] == root) {
            continue;
        }
        if (root >= 0) {
            atomic_add(sizes + root, size);
            if (least < shared_read(least_indices + root)) {
                atomic_min(least_indices + root, least);
            }
        }
        least = INT_MAX;
        size = 0;
    }
}

kernel void mark_first_members(int count, global const int* least_indices, global const int* sizes,
                               int min_size, global uint* marks) {
    const int root = item_index();
    if (root < count && sizes[root] >= min_size) {
        marks[least_indices[root]] = 1;
    }
}

kernel void write_labels(global float* planes, uint plane_size, int count, int finite_points,
                         global const int* roots, global const int* least_indices,
                         global const int* sizes, int min_size, global const uint* numbers,
                         global int* labels) {
    const int place = item_index();
    if (place >= count) {
        return;
    }
    const int root = place < finite_points ? roots[place] : -1;
    const bool is_member = root >= 0 && sizes[root] >= min_size;
    labels[cloud_from(planes, plane_size).index[place]] =
        is_member ? (int)numbers[least_indices[root]] : -1;
}
