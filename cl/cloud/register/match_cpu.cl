// The matches of match.h, CPU shape: a leaf is read eight points at a time.

#include "cloud/register/match.h"
#include "cloud/search/cpu/leaf.h"

INLINE Neighbor improve_in_leaf(Cloud cloud, Leaf leaf, float3 point, Neighbor best) {
    return nearest_in_leaf(cloud, leaf, point, best);
}
