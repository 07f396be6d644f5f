// Turns a layer into the tones of tone.h, with one work-item for each pixel.

#include "image/seams/color.h"
#include "image/seams/coverage.h"
#include "image/seams/tone.h"

INLINE float3 levels_of(float3 color) {
#if PICTURE_BITS == 32
    const float levels_per_stop = 64;
    const float3 stops = compressed(color);
    return stops > 1 ? 255 + (stops - 1) * levels_per_stop : stops * 255;
#else
    return color * (255.0f / kWhite);
#endif
}

kernel void find_tones(PICTURE(picture), float4 gain, struct LayerBox box,
                       global const uint* restrict coverage, global uint* restrict tones) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < box.width && y < box.height) {
        const float3 levels = levels_of(read_color(ROW(picture, y), x, gain));
        const uint tone = covered_tone(convert_int3(clamped(levels, kBrightestTone) + 0.5f));
        tones[pixel_of(box, x, y)] = covers(coverage, box, x, y) ? tone : 0;
    }
}
