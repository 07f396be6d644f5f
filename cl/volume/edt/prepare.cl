// All that comes before a sweep: the borders along each axis (see borders.h), and the costs of the
// nearest site in each row. LABELS says whether voxels are labels or a mask.

#include "volume/edt/borders.h"

#if LABELS
typedef int Voxel;
#else
typedef uchar Voxel;
#endif

// Columns x to x + 15. Those past the row repeat its last.
INLINE int16 load_word(global const Voxel* row, int x, int width) {
    if (width - x >= kWord) {
#if LABELS
        return (int16)(load_global_int8(row + x), load_global_int8(row + x + 8));
#else
        // A GPU reads a vector at once only where it knows it to be aligned.
        return convert_int16((size_t)(row + x) % kWord == 0
                                 ? as_uchar16(*(global const uint4*)(row + x))
                                 : load_global_uchar16(row + x));
#endif
    }
    int voxels[kWord];
#pragma unroll
    for (int i = 0; i < kWord; ++i) {
        voxels[i] = row[min(x + i, width - 1)];
    }
    return vload16(0, voxels);
}

// A voxel's kind is 0 for a site. It takes numbers and vectors.
#define KIND_OF(voxels, invert) (LABELS ? (voxels) : (((voxels) != 0) & 1) ^ (invert))

INLINE uint word_bits(int16 condition) {
    return lane_bits8(condition.lo) | lane_bits8(condition.hi) << 8;
}

// A work-item marks one word of a row. Words are stored by slice, then word, then row, with `rows`
// for each slice.
kernel void mark_rows(VOLUME(const Voxel, voxels), Size3 size, int invert, int words, int rows,
                      global int* marks) {
    const uint sector = item_index() / kRowsPerSector;
    const uint band = sector / (uint)words;
    const int word = sector - band * words;
    const int z = band / (uint)(rows / kRowsPerSector);
    const int y = band * kRowsPerSector + item_index() % kRowsPerSector - z * rows;
    if (z >= size.depth) {
        return;
    }
    global const Voxel* row = VOXELS(voxels, min(y, size.height - 1), z);
    const int x = word * kWord;
    const int16 values = load_word(row, x, size.width);
    const int previous = row[clamp(x - 1, 0, size.width - 1)];
#if LABELS
    const uint sites = word_bits(values == 0);
    const uint changes =
        word_bits(values != (int16)(previous, values.s012, values.s3456, values.s789abcde));
#else
    const uint sites = word_bits(values == 0) ^ (invert ? kChangeBits : 0);
    const uint changes = (sites ^ (sites << 1 | (KIND_OF(previous, invert) == 0))) & kChangeBits;
#endif
    marks[((size_t)z * words + word) * rows + y] = changes | sites << kWord;
}

INLINE Ints kinds_at(VOLUME(const Voxel, voxels), Lines lines, Place place, int position,
                     int invert) {
    const int2 at = row_at(lines, place, clamp(position, 0, lines.length - 1));
    global const Voxel* row = VOXELS(voxels, at.x, at.y);
#if ITEM_LANES == 16
    const Ints values = load_word(row, place.x, lines.width);
#else
    const Ints values = row[min(place.x, lines.width - 1)];
#endif
    return KIND_OF(values, invert);
}

// The work-item's lines, and its part of them, when each strip has `parts`.
INLINE Place place_of_item(Lines lines, uint parts, int* part) {
    const uint number = item_index() / kItemsPerStrip;
    *part = number % parts;
    return place_in(lines, number / parts, item_index() % kItemsPerStrip);
}

// A work-item marks one word of its lines along y or z.
kernel void mark_lines(VOLUME(const Voxel, voxels), Lines lines, int invert, global Ints* marks) {
    int word;
    const Place place = place_of_item(lines, lines.words, &word);
    if (place.strip >= lines.strips) {
        return;
    }
    Ints previous = kinds_at(PASS_IMAGE(voxels), lines, place, word * kWord - 1, invert);
    Ints bits = 0;
    for (int i = 0; i < kWord; ++i) {
        const Ints kinds = kinds_at(PASS_IMAGE(voxels), lines, place, word * kWord + i, invert);
        bits |= (((kinds != previous) & 1) | ((kinds == 0) & 1) << kWord) << i;
        previous = kinds;
    }
    marks[entry_index(place, lines.words, word)] = bits;
}

// A work-item carries the borders along one line, forth and back. The words of `lanes` lines
// alternate.
kernel void link_words(global const int* marks, uint lines, uint lanes, int words,
                       global float* before, global float* after) {
    const uint line = item_index();
    if (line >= lines) {
        return;
    }
    const size_t first = (size_t)(line / lanes) * words * lanes + line % lanes;
    float earlier = -INFINITY;
    float later = INFINITY;
#pragma unroll 4
    for (int forth = 0, back = words - 1; forth < words; ++forth, --back) {
        const size_t ahead = first + (size_t)forth * lanes;
        const size_t behind = first + (size_t)back * lanes;
        const int rising = marks[ahead] & kChangeBits;
        const int falling = marks[behind] & kChangeBits;
        before[ahead] = earlier;
        after[behind] = later;
        earlier = rising != 0 ? forth * kWord + 30 - clz(rising) : earlier;
        later = falling != 0 ? back * kWord + 31 - clz(falling & -falling) : later;
    }
}

// The costs along x, into the lines along y, and with NEAREST the sites' x. A work-item
// takes kFilledRows. Lanes past the volume get the costs of further voxels like the row's last.
kernel void measure_rows(global const int4* restrict marks, global const float4* restrict before,
                         global const float4* restrict after, int words, Lines lines, float weight,
                         float ceiling, int is_signed, global Floats* restrict costs,
                         VOLUME(int, columns)) {
    const int parts = CEIL_DIV(lines.length, kFilledRows);
    int part;
    const Place place = place_of_item(lines, parts, &part);
    if (place.strip >= lines.strips) {
        return;
    }
    const Ints x = place.x + LANE_NUMBERS;
    const Ints own_site = is_signed ? (Ints)0 : site_bit(x);
    const int top = part * kFilledRows;
    const size_t first =
        (((size_t)place.other * words + place.x / kWord) * parts + part) * (kFilledRows / kChunk);
    global Floats* line = costs + entry_index(place, lines.pitch, top);
#pragma unroll kUnrolling
    for (int chunk = 0; chunk < kFilledRows / kChunk; ++chunk) {
        int four_marks[kChunk];
        float four_before[kChunk];
        float four_after[kChunk];
        vstore4(marks[first + chunk], 0, four_marks);
        vstore4(before[first + chunk], 0, four_before);
        vstore4(after[first + chunk], 0, four_after);
#pragma unroll
        for (int i = 0; i < kChunk; ++i) {
            const int y = top + chunk * kChunk + i;
            const Word word = {(Ints)four_marks[i], (Floats)four_before[i], (Floats)four_after[i]};
            const Borders borders = borders_around(word, x);
            const Floats gap = cheaper(to_floats(x) - borders.before, borders.after - to_floats(x));
            const Floats cost = cheaper(cost_of_steps(gap, weight), (Floats)ceiling);
            const Ints stays = (word.marks & own_site) != 0;
            line[(y - top) * kItemsPerStrip] = stays ? (Floats)0 : cost;
            if (NEAREST && y < lines.length) {
                const Ints site = stays ? x : border_position(nearer_border(borders, to_floats(x)));
                store_row(site, VOXELS(columns, y, place.other), place.x, lines.width);
            }
        }
    }
#pragma unroll 1
    for (int past = lines.length - top; past < kFilledRows; ++past) {
        line[past * kItemsPerStrip] = INFINITY;
    }
}

// Costs from a volume of floats into lines. A work-item takes a chunk.
kernel void gather_lines(VOLUME(const int, volume), Lines lines, global Floats* costs) {
    int chunk;
    const Place place = place_of_item(lines, padded_length(lines) / kChunk, &chunk);
    if (place.strip >= lines.strips) {
        return;
    }
    for (int position = chunk * kChunk; position < (chunk + 1) * kChunk; ++position) {
        const int2 at = row_at(lines, place, min(position, lines.length - 1));
        const Ints bits = load_row(VOXELS(volume, at.x, at.y), place.x, lines.width);
        costs[entry_index(place, lines.pitch, position)] =
            position < lines.length ? bits_to_floats(bits) : (Floats)INFINITY;
    }
}

// A copy of the voxels of some lines along z. A work-item takes a chunk.
kernel void copy_sites(VOLUME(const int, from), Lines lines, VOLUME(int, to)) {
    int chunk;
    const Place place = place_of_item(lines, padded_length(lines) / kChunk, &chunk);
    if (place.strip >= lines.strips) {
        return;
    }
    for (int z = chunk * kChunk; z < min((chunk + 1) * kChunk, lines.length); ++z) {
        store_row(load_row(VOXELS(from, place.other, z), place.x, lines.width),
                  VOXELS(to, place.other, z), place.x, lines.width);
    }
}
