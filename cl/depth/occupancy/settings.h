// What the host tells the occupancy kernels. Both sides include this file.
#pragma once

struct FusionSettings {
    int first_x, first_y; // the part of the map that the frame can reach
    int width, height;
    float camera_x, camera_y; // from that part's top-left corner, in metres along x and y
    float cell_size;
    float rotation[9];
    int frame_width, frame_height;
    float frame_cells_per_metre;
    float frame_back;               // from the frame's column 0 to its x = 0, in its cells
    float frame_left;               // the y of the frame's row 0, in its cells
    int samples;                    // along each side of a cell
    int hit, miss, least, greatest; // in steps of log-odds
};
