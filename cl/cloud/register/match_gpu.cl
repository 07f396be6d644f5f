// The matches of match.h, GPU shape: a leaf is read in aligned fours.

#include "cloud/register/match.h"
#include "cloud/search/gpu/leaf.h"

INLINE Neighbor improve_in_leaf(Cloud cloud, Leaf leaf, float3 point, Neighbor best) {
    const int end = leaf.first + points_worth_testing(leaf, 1);
    for (int block = quad_start(leaf.first); block < end; block += kBlockPoints) {
        for (uint near = points_in_range(cloud, block, leaf.first, end, point, distance_of(best));
             near != 0; near &= near - 1) {
            best = min(best, neighbor_at(cloud, block + lowest_bit(near), point));
        }
    }
    return best;
}
