// Builds the tree from the bottom up. In every kernel a group takes one share of a list.
//
// Once the points are in Morton order, all that matters is the depth of the gap before each: the
// number of the first bit in which its code differs from the one before. A cell is a stretch of
// points between gaps that are shallower than all gaps within it. The largest cells with few enough
// points are the leaves, the largest cells with at most eight leaves are the lowest nodes, and so
// on.

#include "cloud/octree/steps/crowded.cl"
#include "cloud/octree/steps/leaves.cl"
#include "cloud/octree/steps/nodes.cl"
#include "cloud/octree/steps/order.cl"
