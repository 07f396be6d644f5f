// A layer's mean colours on a coarse grid of the canvas, from which the gains are found. A
// work-item samples one cell.

#include "image/seams/color.h"
#include "image/seams/coverage.h"

enum { kSamplesPerSide = 8, kSamples = kSamplesPerSide * kSamplesPerSide };

// `cells` is the layer's box on a grid of cells with that `side`. A channel's mean is 0 where it
// says nothing about exposure: the layer covers only part of the cell, or is clipped or black.
kernel void average_cells(PICTURE(picture), struct LayerBox box, global const uint* coverage,
                          int2 canvas, int side, int4 cells, BUFFER(float4, means)) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= cells.z || row >= cells.w) {
        return;
    }
    const int2 corner = side * (int2)((cells.x + column) % CEIL_DIV(canvas.x, side), cells.y + row);
    const float clipped_from = PICTURE_BITS == 32 ? INFINITY : 0.98f * kWhite;
    const float black_up_to = PICTURE_BITS == 32 ? 0 : 0.01f * kWhite;
    float3 sum = 0;
    int3 clipped = 0;
    int covered = 0;
    for (int i = 0; i < kSamples; ++i) {
        const int2 step = (int2)(i % kSamplesPerSide, i / kSamplesPerSide);
        const int2 pixel = min(corner + step * side / (int)kSamplesPerSide, canvas - 1);
        const int x = layer_column(box, canvas.x, pixel.x);
        const int y = pixel.y - box.y;
        if (x < box.width && (uint)y < (uint)box.height && covers(coverage, box, x, y)) {
            const float3 color = read_color(ROW(picture, y), x, (float4)1);
            sum += color;
            clipped += color >= clipped_from ? (int3)1 : (int3)0;
            ++covered;
        }
    }
    const float3 mean = sum * (1.0f / kSamples);
    const int3 tells =
        (mean > black_up_to) & (clipped * 8 <= (int)kSamples) & ((int3)covered == (int)kSamples);
    ELEMENTS(means)
    [row * cells.z + column] = (float4)(tells ? mean * (1.0f / kWhite) : (float3)0, 0);
}
