// An approximate distance transform by jump flooding (Rong and Tan, 2006), with one work-item for
// each pixel. A pixel remembers one site, and swaps it for a nearer one that a pixel `step` away
// remembers.
//
// A site is held as y << x_bits | x, which fits 32 bits and keeps the reading order.

#define NEAREST 1
#include "image/distance/output.h"

constant uint kNoSite = UINT_MAX;

INLINE int2 unpack(uint site, int x_bits) {
    return (int2)((int)(site & ((1u << x_bits) - 1)), (int)(site >> x_bits));
}

INLINE Cost cost_of_site(const Metric metric, uint site, int x_bits, int x, int y) {
    if (site == kNoSite) {
        return kNoCost;
    }
    const int2 place = unpack(site, x_bits);
    const int direct = abs(place.x - x);
    const int gap = metric.space.period != 0 ? min(direct, metric.space.period - direct) : direct;
    return cost_between(metric, gap, place.y, y);
}

// What the pixel at (x, y) remembers. The place may be past the side, or over a pole.
INLINE uint site_known_at(const struct Space space, global const uint* known, int x, int y) {
    if (COST == COST_SPHERE && (uint)(space.first_row + y) >= (uint)space.canvas_height) {
        y = (y < 0 ? -1 : 2 * space.canvas_height - 1) - 2 * space.first_row - y;
        x += space.period / 2;
    }
    if (space.period != 0 && (uint)x >= (uint)space.period) {
        x = (x % space.period + space.period) % space.period;
    }
    const bool inside = (uint)x < (uint)space.width && (uint)y < (uint)space.height;
    return inside ? known[y * space.width + x] : kNoSite;
}

kernel void seed_flood(struct Space space, global const uint* bits, int x_bits,
                       global uint* known) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < space.width && y < space.height) {
        const uint word = bits[word_index(space, x / kStripWidth, y)];
        known[y * space.width + x] = word >> x % kStripWidth & 1 ? (uint)y << x_bits | x : kNoSite;
    }
}

kernel void flood_step(struct Space space, global const float* restrict tables, int x_bits,
                       int step, int first_row, global const uint* restrict known,
                       global uint* restrict next) {
    const Metric metric = {space, tables};
    const int x = get_global_id(0);
    const int y = first_row + get_global_id(1);
    if (x >= space.width || y >= space.height) {
        return;
    }
    uint best_site = kNoSite;
    Cost best = kNoCost;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            const uint site = site_known_at(space, known, x + dx * step, y + dy * step);
            if (site != best_site) {
                const Cost cost = cost_of_site(metric, site, x_bits, x, y);
                best_site = cost < best || (cost == best && site < best_site) ? site : best_site;
                best = min(best, cost);
            }
        }
    }
    next[y * space.width + x] = best_site;
}

kernel void write_flood(struct Space space, global const float* tables, int x_bits,
                        global const uint* known, struct Window window, IMAGE(float, distances),
                        IMAGE(long, squared), IMAGE(int, nearest)) {
    const Metric metric = {space, tables};
    const Outputs out = {window, PASS_IMAGE(distances), PASS_IMAGE(squared), PASS_IMAGE(nearest)};
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= window.width || row >= window.height) {
        return;
    }
    const int x = (window.x + column) % space.width;
    const int y = window.y + row;
    const uint site = known[y * space.width + x];
    const int2 place = unpack(site, x_bits);
    write_pixel(metric, out, column, row, cost_of_site(metric, site, x_bits, x, y),
                place.y * space.width + place.x);
}
