// The occupancy map, whose cells hold log-odds in integer steps. A work-item takes one cell and
// looks its place up in the frame's top-down map, so no cell is missed and none is counted twice.

#include "common/arithmetic.h"
#include "depth/freespace/results.h"
#include "depth/ground/results.h"
#include "depth/occupancy/settings.h"

// The cosine of the greatest tilt that a pose may give the ground.
constant float kLeastUprightness = 0.7071f;

INLINE float3 to_world(const struct FusionSettings* settings, global const float* vector) {
    const float3 value = vload3(0, vector);
    return (float3)(exact_dot3(vload3(0, settings->rotation), value),
                    exact_dot3(vload3(1, settings->rotation), value),
                    exact_dot3(vload3(2, settings->rotation), value));
}

// A cell is a hit if any of its samples is occupied in `frame`, and else a miss if at least half
// are free.
kernel void integrate_frame(global const Ground* ground, IMAGE(const uchar, frame),
                            struct FusionSettings settings, IMAGE(short, beliefs)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= settings.width || y >= settings.height || !has_frame(ground)) {
        return;
    }
    const float3 up = to_world(&settings, ground->up);
    if (up.z < kLeastUprightness) {
        return;
    }
    // The ground frame as seen from above. Inverting its axes lifts a place back onto a slope.
    const float2 origin =
        (float2)(settings.camera_x, settings.camera_y) - up.xy * ground->camera.height;
    const float2 forward = to_world(&settings, ground->forward).xy;
    const float2 left = to_world(&settings, ground->left).xy;
    const float scale = exact_divide(settings.frame_cells_per_metre, up.z);
    const float2 to_column = (float2)(left.y, -left.x) * scale;
    const float2 to_row = (float2)(forward.y, -forward.x) * scale;

    const float spacing = exact_divide(1, settings.samples);
    int least = kFree;
    int free_samples = 0;
    for (int i = 0; i < settings.samples * settings.samples; ++i) {
        const float2 part =
            (float2)(i % settings.samples + 0.5f, i / settings.samples + 0.5f) * spacing;
        const float2 place = (float2)(x + part.x, -(y + part.y)) * settings.cell_size - origin;
        const float column = exact_dot2(place, to_column) + settings.frame_back;
        const float row = exact_dot2(place, to_row) + settings.frame_left;
        const bool inside =
            column >= 0 && column < settings.frame_width && row >= 0 && row < settings.frame_height;
        const int state = inside ? ROW(frame, (int)row)[(int)column] : kUnknown;
        least = min(least, state);
        free_samples += state == kFree;
    }
    if (least == kOccupied || 2 * free_samples >= settings.samples * settings.samples) {
        global short* belief = ROW(beliefs, settings.first_y + y) + settings.first_x + x;
        *belief = clamp(*belief + (least == kOccupied ? settings.hit : settings.miss),
                        settings.least, settings.greatest);
    }
}

kernel void read_states(IMAGE(const short, beliefs), int2 size, IMAGE(uchar, states)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const short belief = ROW(beliefs, y)[x];
        ROW(states, y)[x] = belief > 0 ? kOccupied : belief < 0 ? kFree : kUnknown;
    }
}

// NaN is unknown.
kernel void write_log_odds(IMAGE(const float, log_odds), int2 size, float steps_per_unit, int least,
                           int greatest, IMAGE(short, beliefs)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const float steps = ROW(log_odds, y)[x] * steps_per_unit;
        ROW(beliefs, y)[x] = isnan(steps) ? 0 : rint(clamp(steps, (float)least, (float)greatest));
    }
}

kernel void read_log_odds(IMAGE(const short, beliefs), int2 size, float step,
                          IMAGE(float, log_odds)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        ROW(log_odds, y)[x] = ROW(beliefs, y)[x] * step;
    }
}
