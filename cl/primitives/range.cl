// Brings a picture's values to the range that its readers expect, without a word to the host.
// summarize_values finds what the rule of range.h needs, and fit_values applies it. Each group
// takes a tile, whose rows its work-items read side by side. On a CPU a group is one work-item, and
// the loop along a row becomes vector code.
//
// FITTED_BITS is 32 for floats from 0 to 1, or 16 for all of 16 bits.

#include "common/arithmetic.h"
#include "common/picture.h"
#include "primitives/batch.h"
#include "primitives/range.h"

// The words of a summary. All start at zero, and only grow. The extremes are ordered keys, of which
// no finite float has 0 or its complement.
enum { kLeast, kGreatest, kUsedBits, kTraits, kSummaryWords };

INLINE bool is_alpha(int channel) {
    return PICTURE_CHANNELS == 4 && (channel & 3) == 3;
}

// A picture that was scaled up from 8 bits is rounded back to their levels, so that it gives the
// very same result. These traits say that it was not, if its white is that of 10, 12 or 14 bits.
enum { kFinerAt10Bits = 4, kFinerAt12Bits = 8, kFinerAt14Bits = 16 };

INLINE bool is_between_8_bit_levels(float value, float white) {
    const float level = (int)fma(value, 255 / white, 0.5f);
    return fabs(fma(level, white, -255 * value)) >= 255;
}

INLINE uint fineness_of(float value) {
    return (is_between_8_bit_levels(value, 1023) ? kFinerAt10Bits : 0) |
           (is_between_8_bit_levels(value, 4095) ? kFinerAt12Bits : 0) |
           (is_between_8_bit_levels(value, 16383) ? kFinerAt14Bits : 0);
}

INLINE bool was_8_bits(uint traits, float white) {
    return (white == 1023 && (traits & kFinerAt10Bits) == 0) ||
           (white == 4095 && (traits & kFinerAt12Bits) == 0) ||
           (white == 16383 && (traits & kFinerAt14Bits) == 0);
}

// The group's part of the picture: x, y, width and height in pixels.
INLINE int4 own_tile(int2 size, int2 tile) {
    const int2 corner = (int2)((int)get_group_id(0), (int)get_group_id(1)) * tile;
    const int2 extent = min(tile, size - corner);
    return (int4)(corner.x, corner.y, extent.x, extent.y);
}

GROUP_KERNEL void summarize_values(PICTURE(picture), int2 size, int2 tile, global uint* summary) {
    local uint shared[kSummaryWords];
    SKIP_PICTURES(picture, own_picture(), size.y);
    summary += own_picture() * kSummaryWords;
    for (int word = local_index(); word < kSummaryWords; word += GROUP_SIZE) {
        shared[word] = 0;
    }
    local_barrier();

    const int4 box = own_tile(size, tile);
    uint least = 0;
    uint greatest = 0;
    uint used_bits = 0;
    uint traits = 0;
    for (int y = box.y; y < box.y + box.w; ++y) {
        global const Channel* row = ROW(picture, y) + (size_t)box.x * PICTURE_CHANNELS;
        for (int i = local_index(); i < box.z * PICTURE_CHANNELS; i += GROUP_SIZE) {
            const float value = row[i];
            const uint counts = is_measured(value) && !is_alpha(i) ? ~0u : 0;
            least = max(least, ~ordered_key(value) & counts);
            greatest = max(greatest, ordered_key(value) & counts);
            used_bits |= whole_part(value) & counts;
            traits |= (traits_of(value) | (PICTURE_BITS == 16 ? fineness_of(value) : 0)) & counts;
        }
    }
    atomic_max(shared + kLeast, least);
    atomic_max(shared + kGreatest, greatest);
    atomic_or(shared + kUsedBits, used_bits);
    atomic_or(shared + kTraits, traits);
    local_barrier();

    if (local_index() == 0) {
        atomic_max(summary + kLeast, shared[kLeast]);
        atomic_max(summary + kGreatest, shared[kGreatest]);
        atomic_or(summary + kUsedBits, shared[kUsedBits]);
        atomic_or(summary + kTraits, shared[kTraits]);
    }
}

INLINE float2 summarized_levels(global const uint* summary) {
    const bool is_blank = summary[kGreatest] == 0;
    const struct ValueSummary values = {is_blank ? 0 : from_ordered_key(~summary[kLeast]),
                                        is_blank ? 0 : from_ordered_key(summary[kGreatest]),
                                        summary[kUsedBits], summary[kTraits]};
    const struct Levels levels = levels_of(values);
    return (float2)(levels.black, levels.white);
}

#if FITTED_BITS == 16
typedef ushort Fitted;
#else
typedef float Fitted;
#endif

INLINE Fitted to_fitted(float share) {
    const float clamped = share > 0 ? (share < 1 ? share : 1.0f) : 0.0f;
    return FITTED_BITS == 16 ? (Fitted)fma(clamped, 65535.0f, 0.5f) : (Fitted)clamped;
}

INLINE float to_8_bit_level(float share) {
    return (int)fma(fmin(share, 1.0f), 255.0f, 0.5f) * (1 / 255.0f);
}

// Without a summary, `given` holds black and white. Alpha keeps the range of its type.
GROUP_KERNEL void fit_values(PICTURE(picture), int2 size, int2 tile, global const uint* summary,
                             float2 given, IMAGE(Fitted, fitted)) {
    SKIP_PICTURES(picture, own_picture(), size.y);
    SKIP_PICTURES(fitted, own_picture(), size.y);
    summary += own_picture() * kSummaryWords; // a batch always has one
    const float2 levels = summary != 0 ? summarized_levels(summary) : given;
    const float gain = exact_divide(1, levels.y - levels.x);
    const float alpha_gain = PICTURE_BITS == 8 ? 1 / 255.0f : PICTURE_BITS == 16 ? 1 / 65535.0f : 1;
    const bool rounds =
        PICTURE_BITS == 16 && summary != 0 && was_8_bits(summary[kTraits], levels.y);
    const int4 box = own_tile(size, tile);
    for (int y = box.y; y < box.y + box.w; ++y) {
        global const Channel* from = ROW(picture, y) + (size_t)box.x * PICTURE_CHANNELS;
        global Fitted* to = ROW(fitted, y) + (size_t)box.x * PICTURE_CHANNELS;
        for (int i = local_index(); i < box.z * PICTURE_CHANNELS; i += GROUP_SIZE) {
            const float value = from[i];
            const float share = (value - levels.x) * gain;
            const float color = rounds ? to_8_bit_level(share) : share;
            to[i] = to_fitted(is_alpha(i) ? value * alpha_gain : color);
        }
    }
}
