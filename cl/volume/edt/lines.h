// What the host and the kernels of the distance transform of volumes share.
//
// The transform is separable. A voxel's cost is its squared distance to the nearest site of its
// row. A sweep along y turns that into the nearest of its slice, and one along z into the nearest
// of all. Between the steps, costs lie in strips: a few neighbouring lines along the axis to be
// swept, stored position by position, so that a sweep reads consecutive memory.
#pragma once

enum {
    // A sweep reads this many positions at once.
    kChunk = 4,
    // An anchor's search reads this many between two tests of whether to stop. Lines are padded to
    // it.
    kStep = 2 * kChunk,
    // One word marks the borders of this many positions of a line.
    kWord = 16,
    // The rows that one work-item fills with costs, and to which the rows' words are padded.
    kFilledRows = 16,
    // The words of this many rows fill 32 bytes, the least that a GPU writes.
    kRowsPerSector = 8,
};

// The lines of a volume along y or z, as strips of neighbouring columns.
struct Lines {
    int along_z;
    int length;
    int pitch;  // positions from one strip to the next; up to a whole step, costs are infinite
    int words;  // of each line
    int width;  // of the volume
    int across; // strips side by side in x
    int strips;
};

// How a cost becomes a distance.
struct Scale {
    float unit; // the distance at a cost of 1
    float max_distance;
    float max_cost; // the greatest whose site is still named
    int is_signed;
};

// What a sweep writes.
enum {
    kWritesLines, // costs for the sweep along z
    kWritesCosts, // costs, as a volume
    kWritesDistances,
};

struct Sweep {
    struct Lines lines;
    struct Lines next; // with kWritesLines
    struct Scale scale;
    int writes;
    int first_slice;  // of these lines' volume, within that of `next`
    int segments;     // a work-item takes one segment of its lines
    int levels;       // a segment has 1 << levels tiles
    float weight;     // the cost of one step along the lines
    int rises_middle; // where the table of rises holds that of no step
    int index_step;   // from one position to the next, in the numbering of the sites
    int first_index;  // along z: the number of the volume's first voxel
};
