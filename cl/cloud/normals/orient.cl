// Turns normals to agree along a minimum spanning tree of the neighbours, in which an edge weighs
// the more, the less its two normals are parallel (Hoppe et al., 1992). Boruvka's method grows the
// tree: in each round every patch hooks on to another by its lightest edge. A work-item takes one
// point, with its EDGES edges. Points go by the caller's index.

#include "cloud/octree/points.h"
#include "common/arithmetic.h"
#include "common/union_find.h"

// A link is a point's parent, and below it a bit that is set if one of the two must be turned.
INLINE int parent_of(int link) {
    return link >> 1;
}

// Edge e leads from the point e / EDGES to ends[e].
kernel void list_edges(global float* planes, uint plane_size, int first, int count,
                       global const int* rows, global int* ends) {
    const int row = item_index();
    if (row < count) {
        const size_t index = cloud_from(planes, plane_size).index[first + row];
        for (int n = 0; n < EDGES; ++n) {
            ends[index * EDGES + n] = rows[(size_t)row * EDGES + n];
        }
    }
}

kernel void start_patches(uint count, global int* links) {
    const uint i = item_index();
    if (i < count) {
        links[i] = i << 1;
    }
}

INLINE void lower_to(global uint* word, uint value) {
    if (value < (uint)shared_read((global int*)word)) {
        atomic_min(word, value);
    }
}

// Without `chosen`, finds a patch's least key. With it, the lowest number that has that key.
INLINE void offer(int patch, uint key, uint number, global uint* least, global uint* chosen) {
    if (!chosen) {
        lower_to(least + patch, key);
    } else if (key == least[patch]) {
        lower_to(chosen + patch, number);
    }
}

// NaN if either point has no normal.
INLINE float agreement(global const float* normals, int a, int b) {
    return exact_dot3(vload3(a, normals), vload3(b, normals));
}

kernel void choose_edges(uint count, global const int* ends, global const float* normals,
                         global const int* links, global uint* least, global uint* chosen) {
    const uint i = item_index();
    if (i >= count) {
        return;
    }
    for (uint edge = i * EDGES; edge < (i + 1) * EDGES; ++edge) {
        const int end = ends[edge];
        if (end < 0 || parent_of(links[end]) == parent_of(links[i])) {
            continue;
        }
        const float cosine = fabs(agreement(normals, i, end));
        if (cosine < INFINITY) {
            const uint weight = INT_MAX - as_uint(cosine);
            offer(parent_of(links[i]), weight, edge, least, chosen);
            offer(parent_of(links[end]), weight, edge, least, chosen);
        }
    }
}

kernel void hook_patches(uint count, global const int* ends, global const float* normals,
                         global const int* links, global const uint* chosen, global int* hooked,
                         global int* merges) {
    const uint i = item_index();
    if (i >= count) {
        return;
    }
    hooked[i] = links[i];
    const uint edge = chosen[i];
    if (edge == UINT_MAX) {
        return;
    }
    const int from = edge / EDGES;
    const int other = parent_of(links[from]) ^ parent_of(links[ends[edge]]) ^ i;
    // Of two patches that choose each other, the lower stays a root.
    if (chosen[other] != edge || other < i) {
        const int opposed = agreement(normals, from, ends[edge]) < 0;
        hooked[i] = other << 1 | ((links[from] ^ links[ends[edge]] ^ opposed) & 1);
        set_parent(merges, 1);
    }
}

// As `flatten` does, and keeps count of the turns on the way.
kernel void flatten_links(uint count, global int* links) {
    const uint i = item_index();
    if (i >= count) {
        return;
    }
    int link = shared_read(links + i);
    for (int above; parent_of(above = shared_read(links + parent_of(link))) != parent_of(link);) {
        link = above ^ (link & 1);
        set_parent(links + i, link);
    }
}

kernel void choose_tops(uint count, global float* planes, uint plane_size, global const int* links,
                        global uint* least, global uint* chosen) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const uint place = item_index();
    if (place < count) {
        const int index = cloud.index[place];
        offer(parent_of(links[index]), ~ordered_key(cloud.z[place]), index, least, chosen);
    }
}

// A patch is turned as a whole if the normal of its top would point down.
kernel void judge_tops(uint count, global const float* normals, global const int* links,
                       global const uint* tops, global uint* turned) {
    const uint patch = item_index();
    if (patch < count && tops[patch] != UINT_MAX) {
        turned[patch] = (vload3(tops[patch], normals).z < 0) ^ (links[tops[patch]] & 1);
    }
}

kernel void turn_normals(uint count, global const int* links, global const uint* turned,
                         global float* normals) {
    const uint i = item_index();
    if (i < count && ((links[i] ^ turned[parent_of(links[i])]) & 1)) {
        vstore3((float3)(0) - vload3(i, normals), i, normals);
    }
}
