// The minimum cut of a tile's grid, by push-relabel (Goldberg and Tarjan, 1988) in local memory.
//
// The grid is coloured like a chessboard, and the two colours take turns. No two nodes of a colour
// are neighbours, so all of them can act at once: as work-items on a GPU, and as the lanes of
// vectors on a CPU. The includer defines NODE_LANES as 1 or 16.
#pragma once

#include "common/collectives.h"
#include "common/vectors.h"
#include "image/seams/content.h"

// The width is odd, so a node's colour is the parity of its number, and each colour's nodes can be
// stored by themselves with their neighbours at fixed offsets.
enum {
    kNodes = 1024, // the tile's cells, and one that pads them
    kNodesOfColor = kNodes / 2,
    kMargin = 32,
    kSlots = kNodesOfColor + 2 * kMargin,
    kDirections = 4,
    kUnreached = kNodes, // the height of a node from which no flow can reach the sink
};

// From an even node to its neighbours: right, left, down and up.
INLINE int node_step(int direction) {
    return (direction < 2 ? 1 : kCutTileWidth) * (direction % 2 == 0 ? 1 : -1);
}

INLINE int slot_of(int node) {
    return kMargin + (node >> 1);
}

// Every edge joins an even node to an odd one, and is kept in the even one's slot. Nodes on the
// tile's rim have no edges.
typedef struct {
    short capacity[kDirections][kSlots];
    short flow[kDirections][kSlots]; // from the even node to the odd one
    short supply[2][kSlots];         // from the source, or if negative to the sink
    short height[2][kSlots];
    short takes_part[2][kSlots]; // 0 if it has neither edges nor a supply
} Graph;

#if NODE_LANES == 1
typedef short Nodes;

INLINE Nodes load_nodes(local const short* from) {
    return *from;
}

INLINE void store_nodes(Nodes values, local short* to) {
    *to = values;
}

INLINE bool any_node(Nodes values) {
    return values != 0;
}
#else
typedef short16 Nodes;
DEFINE_MOVES(local, short, 16)

INLINE Nodes load_nodes(local const short* from) {
    return load_local_short16(from);
}

INLINE void store_nodes(Nodes values, local short* to) {
    store_local_short16(values, to);
}

INLINE bool any_node(Nodes values) {
    return lane_bits8(as_int8(values) != 0) != 0;
}
#endif

INLINE Nodes lesser(Nodes a, Nodes b) {
    return a < b ? a : b;
}

// A node and its edges, as its own colour sees them.
typedef struct {
    Nodes excess;
    Nodes outflow[kDirections];
    Nodes room[kDirections];
    Nodes beyond[kDirections]; // the neighbour's height, if the edge has room
    Nodes lowest;              // of those
} Node;

// From an even node's slot to that of its odd neighbour.
INLINE int slot_step(int direction) {
    return node_step(direction) >> 1;
}

INLINE int edge_slot(int color, int slot, int direction) {
    return slot - color * slot_step(direction);
}

INLINE void load_node(local const Graph* graph, int color, int slot, Node* node) {
    node->excess = load_nodes(graph->supply[color] + slot);
    node->lowest = (Nodes)(kUnreached);
#pragma unroll
    for (int d = 0; d < kDirections; ++d) {
        const int edge = edge_slot(color, slot, d);
        const Nodes flow = load_nodes(graph->flow[d] + edge);
        const Nodes height =
            load_nodes(graph->height[1 - color] + slot + (1 - 2 * color) * slot_step(d));
        node->outflow[d] = color == 0 ? flow : -flow;
        node->excess -= node->outflow[d];
        node->room[d] = load_nodes(graph->capacity[d] + edge) - node->outflow[d];
        node->beyond[d] = node->room[d] > (Nodes)(0) ? height : (Nodes)(kUnreached);
        node->lowest = lesser(node->lowest, node->beyond[d]);
    }
}

INLINE Nodes height_of(const Node* node) {
    const Nodes above = lesser(node->lowest + (Nodes)(1), (Nodes)(kUnreached));
    return node->excess < (Nodes)(0) ? (Nodes)(0) : above;
}

// The excess that has somewhere to go.
INLINE Nodes movable_excess(const Node* node) {
    const Nodes excess = node->excess > (Nodes)(0) ? node->excess : (Nodes)(0);
    return node->lowest < (Nodes)(kUnreached) ? excess : (Nodes)(0);
}

INLINE int first_slot(void) {
    return kMargin + local_index() * NODE_LANES;
}

enum { kSlotStride = GROUP_SIZE * NODE_LANES, kEndSlot = kMargin + kNodesOfColor };

// Each node of a colour rises to just above its lowest neighbour, and pushes its excess downhill.
INLINE void discharge(local Graph* graph, int color) {
    for (int slot = first_slot(); slot < kEndSlot; slot += kSlotStride) {
        if (!any_node(load_nodes(graph->takes_part[color] + slot))) {
            continue;
        }
        Node node;
        load_node(graph, color, slot, &node);
        store_nodes(height_of(&node), graph->height[color] + slot);
        Nodes left = movable_excess(&node);
#pragma unroll
        for (int d = 0; d < kDirections; ++d) {
            const Nodes amount =
                node.beyond[d] == node.lowest ? lesser(left, node.room[d]) : (Nodes)(0);
            const Nodes outflow = node.outflow[d] + amount;
            left -= amount;
            store_nodes(color == 0 ? outflow : -outflow,
                        graph->flow[d] + edge_slot(color, slot, d));
        }
    }
    local_barrier();
}

// What a work-item saw in a step of the search from the sink.
typedef struct {
    Nodes changed;
    Nodes movable;
} Progress;

INLINE void search_step(local Graph* graph, int color, Progress* progress) {
    for (int slot = first_slot(); slot < kEndSlot; slot += kSlotStride) {
        if (!any_node(load_nodes(graph->takes_part[color] + slot))) {
            continue;
        }
        Node node;
        load_node(graph, color, slot, &node);
        const Nodes height = height_of(&node);
        progress->changed |= height ^ load_nodes(graph->height[color] + slot);
        progress->movable |= movable_excess(&node);
        store_nodes(height, graph->height[color] + slot);
    }
    local_barrier();
}

// Makes each height the node's distance from the sink. Returns whether any excess can reach it.
INLINE bool relabel_all(local Graph* graph, local int* word) {
    enum { kStepsPerCheck = 4 };
    for (int slot = local_index(); slot < kSlots; slot += GROUP_SIZE) {
        graph->height[0][slot] = graph->height[1][slot] = kUnreached;
    }
    local_barrier();
    Progress progress;
    do {
        for (int step = 0; step < kStepsPerCheck; ++step) {
            progress.changed = progress.movable = (Nodes)(0);
            search_step(graph, 0, &progress);
            search_step(graph, 1, &progress);
        }
    } while (group_any(any_node(progress.changed), word));
    return group_any(any_node(progress.movable), word + 1);
}

// The graph starts with no flow. `words` are two.
INLINE void find_min_cut(local Graph* graph, local int* words) {
    // Enough for flow to cross the tile. Heights are then too stale to guide it.
    enum { kStepsPerRelabel = 32 };
    while (relabel_all(graph, words)) {
        for (int step = 0; step < kStepsPerRelabel; ++step) {
            discharge(graph, 0);
            discharge(graph, 1);
        }
    }
}

// After find_min_cut. Of all minimum cuts, this one has the fewest nodes on the sink's side, so it
// does not depend on the way that the flow took.
INLINE bool is_on_sink_side(local const Graph* graph, int node) {
    return graph->height[node & 1][slot_of(node)] < kUnreached;
}
