// Moves seams to where the layers agree, on one level of cells.
//
// The canvas is cut into tiles, and a group takes one. For each two layers that meet
// in it, a minimum cut shares out anew the cells that they own and both cover: the swap move of
// Boykov, Veksler and Zabih (2001). The tile's rim stays as it is, so tiles do not depend on each
// other, and the next pass shifts them. No move makes the seams cost more.

#include "image/seams/cells.h"
#include "image/seams/min_cut.h"

typedef struct {
    int2 corner; // its first cell, which may lie outside the grid
    int width;   // the last tile of a closed row ends where the first begins
    ushort owners[kNodes + kCutTileWidth];
    short upper_sides[kCutTileHeight];
    // For the two layers of a move.
    short costs[kNodes];
    uchar is_free[kNodes];
} Tile;

INLINE int2 place_in_tile(uint node) {
    return (int2)(node % kCutTileWidth, node / kCutTileWidth);
}

INLINE int2 cell_of(const struct CellGrid grid, local const Tile* tile, int node) {
    const int2 cell = tile->corner + place_in_tile(node);
    return (int2)(cell.x - (grid.closed && cell.x >= grid.columns ? grid.columns : 0), cell.y);
}

INLINE bool is_within_rim(local const Tile* tile, int node) {
    const int2 place = place_in_tile(node);
    return place.x > 0 && place.x < tile->width - 1 && place.y > 0 && place.y < kCutTileHeight - 1;
}

INLINE void load_tile(const struct CellGrid grid, int2 corner, int width,
                      IMAGE(const ushort, owners), local Tile* tile) {
    if (local_index() == 0) {
        tile->corner = corner;
        tile->width = width;
    }
    for (int row = local_index(); row < kCutTileHeight; row += GROUP_SIZE) {
        tile->upper_sides[row] = upper_side(grid, corner.y + row);
    }
    local_barrier();
    for (int node = local_index(); node < kNodes + kCutTileWidth; node += GROUP_SIZE) {
        const int2 place = place_in_tile(node);
        const int2 cell = cell_of(grid, tile, node);
        const bool exists = place.x < width && place.y < kCutTileHeight &&
                            (uint)cell.x < (uint)grid.columns && (uint)cell.y < (uint)grid.rows;
        tile->owners[node] = exists ? ROW(owners, cell.y)[cell.x] : kNoOwner;
    }
    local_barrier();
}

// Two layers as one number, if it is above `last`; else UINT_MAX.
INLINE uint later_pair(uint a, uint b, uint last) {
    const uint pair = min(a, b) << 16 | max(a, b);
    return ((a != b) & (max(a, b) != kNoOwner) & (pair > last)) ? pair : UINT_MAX;
}

// The first pair after `last` that has a seam in the tile, or UINT_MAX.
INLINE uint next_pair(local const Tile* tile, uint last, local uint* scratch) {
    uint pair = UINT_MAX;
    for (int node = local_index(); node < kNodes; node += GROUP_SIZE) {
        const uint owner = tile->owners[node];
        pair = min(pair, min(later_pair(owner, tile->owners[node + 1], last),
                             later_pair(owner, tile->owners[node + kCutTileWidth], last)));
    }
    return group_reduce_min(pair, scratch);
}

// In the rest, the source stands for the layer pair.x and the sink for pair.y.

INLINE void find_free_cells(const Cells* cells, int2 pair, local Tile* tile) {
    for (int node = local_index(); node < kNodes; node += GROUP_SIZE) {
        const int owner = tile->owners[node];
        const int2 cell = cell_of(cells->grid, tile, node);
        const bool takes_part = owner == pair.x || owner == pair.y;
        tile->costs[node] = takes_part ? cell_cost(cells, pair.x, pair.y, cell) : 0;
        tile->is_free[node] = takes_part && is_within_rim(tile, node) &&
                              covers_cell(cells, pair.x + pair.y - owner, cell);
    }
    local_barrier();
}

// How much more the seam to a third layer's cell costs if `node` goes to the sink's layer.
INLINE int pull_of_third(const Cells* cells, int2 pair, local const Tile* tile, int node,
                         int neighbor, int side) {
    int pull = 0;
    int earlier = 0;
#pragma unroll 1
    for (int i = 0; i < 4; ++i) {
        const int cost = cell_cost(cells, i < 2 ? pair.x : pair.y, tile->owners[neighbor],
                                   cell_of(cells->grid, tile, i % 2 == 0 ? node : neighbor));
        pull = i % 2 == 0 ? pull : seam_cost(earlier, cost, side) - pull;
        earlier = cost;
    }
    return pull;
}

// Writes a free cell's edges to other free cells, and returns its pull towards the source.
INLINE int link_cell(const Cells* cells, int2 pair, local const Tile* tile, int node,
                     local Graph* graph) {
    int supply = sliver_pull(cells, pair.x, pair.y, cell_of(cells->grid, tile, node));
#pragma unroll 1
    for (int d = 0; d < kDirections; ++d) {
        const int neighbor = node + node_step(d);
        const int owner = tile->owners[neighbor];
        const int side = d < 2 ? cells->grid.cell_height
                               : tile->upper_sides[place_in_tile(max(node, neighbor)).y];
        const int cost = seam_cost(tile->costs[node], tile->costs[neighbor], side);
        if (tile->is_free[neighbor]) {
            if (node % 2 == 0) {
                graph->capacity[d][slot_of(node)] = cost;
            }
        } else if (owner == pair.x || owner == pair.y) {
            supply += owner == pair.x ? cost : -cost;
        } else if (owner != kNoOwner) {
            supply += pull_of_third(cells, pair, tile, node, neighbor, side);
        }
    }
    return supply;
}

INLINE void build_graph(const Cells* cells, int2 pair, local const Tile* tile, local Graph* graph) {
    for (int slot = local_index(); slot < kSlots; slot += GROUP_SIZE) {
#pragma unroll
        for (int d = 0; d < kDirections; ++d) {
            graph->capacity[d][slot] = graph->flow[d][slot] = 0;
        }
    }
    local_barrier();
    for (int node = local_index(); node < kNodes; node += GROUP_SIZE) {
        graph->takes_part[node & 1][slot_of(node)] = tile->is_free[node];
        graph->supply[node & 1][slot_of(node)] =
            tile->is_free[node] ? link_cell(cells, pair, tile, node, graph) : 0;
    }
    local_barrier();
}

// How much less the graph's cut costs than the tile's seams do now.
INLINE int saving_of_cut(local const Graph* graph, int2 pair, local const Tile* tile,
                         local uint* scratch) {
    int saving = 0;
    for (int node = local_index(); node < kNodes; node += GROUP_SIZE) {
        const int before = tile->owners[node] == pair.y;
        const int after = is_on_sink_side(graph, node);
        saving += (before - after) * graph->supply[node & 1][slot_of(node)];
        for (int d = 0; d < kDirections && node % 2 == 0 && tile->is_free[node]; ++d) {
            const int neighbor = node + node_step(d);
            const int was_cut = before != (tile->owners[neighbor] == pair.y);
            const int is_cut = after != is_on_sink_side(graph, neighbor);
            saving += (was_cut - is_cut) * graph->capacity[d][slot_of(node)];
        }
    }
    return as_int(group_reduce_add(as_uint(saving), scratch));
}

// The groups count tiles from row `first_tile_row` on. `offset` shifts all the tiles up and left.
GROUP_KERNEL void move_seams(struct CellGrid grid, global const struct LayerBox* restrict boxes,
                             global const uint* restrict tones,
                             global const uint* restrict coverage, int2 offset, int first_tile_row,
                             IMAGE(ushort, owners)) {
    // Bounds a launch's time. Where more pairs meet, finer levels have fewer in a tile.
    enum { kMostPairs = 32 };
    local Tile tile;
    local Graph graph;
    local uint scratch[kGroupScratch];
    local int words[2];

    const Cells cells = {grid, boxes, tones, coverage};
    const int left = get_group_id(0) * kCutTileWidth;
    const int top = (first_tile_row + get_group_id(1)) * kCutTileHeight - offset.y;
    const int turned = (left + offset.x * (grid.columns - 1)) % grid.columns;
    load_tile(grid, (int2)(grid.closed ? turned : left - offset.x, top),
              grid.closed ? min((int)kCutTileWidth, grid.columns - left) : kCutTileWidth,
              PASS_IMAGE(owners), &tile);

    uint key = next_pair(&tile, 0, scratch);
    for (int move = 0; move < kMostPairs && key != UINT_MAX; ++move) {
        const int2 pair = (int2)(key >> 16, key & 0xffff);
        find_free_cells(&cells, pair, &tile);
        build_graph(&cells, pair, &tile, &graph);
        find_min_cut(&graph, words);
        // A seam that gains nothing stays, and so in the middle where the layers are equal.
        const bool is_better = saving_of_cut(&graph, pair, &tile, scratch) > 0;
        for (int node = local_index(); node < kNodes; node += GROUP_SIZE) {
            if (is_better && tile.is_free[node]) {
                const int2 cell = cell_of(grid, &tile, node);
                const ushort owner = is_on_sink_side(&graph, node) ? pair.y : pair.x;
                tile.owners[node] = ROW(owners, cell.y)[cell.x] = owner;
            }
        }
        local_barrier();
        key = next_pair(&tile, key, scratch);
    }
}
