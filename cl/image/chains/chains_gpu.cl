// Orders linked points into chains on a GPU, by pointer jumping (list ranking). Links have no
// direction, so each point has two headings: heading 2 * point + side leaves the point through that
// side's link.
//
// Only one point in four, a milestone, takes part in the jumping; the others walk to the next
// milestone and ask it. A work-item takes one heading until the jumping is done, and then one
// point.

#define LANES 1
#include "image/chains/chains.h"

// What lies ahead of a heading, over a stretch that begins with its own point.
typedef struct __attribute__((aligned(16))) {
    int next;    // the heading after the stretch; ~point at a chain's end; or kLooped
    uint points; // in the stretch
    int lowest;  // the lowest heading in the stretch, where those of weak points have kWeak added
    uint to_lowest; // steps to it
} Stretch;

enum {
    kLooped = INT_MIN,
    kWeak = 1 << 30,
};

INLINE Stretch extend(Stretch near, Stretch far) {
    // Meeting the same heading again means that the whole of a loop has been seen.
    near.next = far.lowest == near.lowest ? kLooped : far.next;
    if (far.lowest < near.lowest) {
        near.lowest = far.lowest;
        near.to_lowest = near.points + far.to_lowest;
    }
    near.points += far.points;
    return near;
}

INLINE Stretch single_step(global const int2* links, global const uchar* strong, int heading) {
    const int point = heading / 2;
    const int neighbor = heading % 2 ? links[point].y : links[point].x;
    const int next = neighbor < 0 ? ~point : 2 * neighbor + (links[neighbor].x == point);
    return (Stretch){next, 1, heading + (strong && !strong[point] ? kWeak : 0), 0};
}

INLINE bool is_milestone(int heading, uint count) {
    const uint block = heading / 2 / kPointsPerMilestone;
    return heading / 2 == min(hashed_pick(block, kPointsPerMilestone), count - 1);
}

INLINE int milestone_slot(int heading) {
    return heading / 2 / kPointsPerMilestone * 2 + heading % 2;
}

// Gives each heading the stretch up to the next milestone, and copies those of the milestones.
kernel void walk_to_milestones(global const int2* links, global const uchar* strong, uint count,
                               global Stretch* stretches, global Stretch* milestones) {
    const uint heading = item_index();
    if (heading >= 2 * count) {
        return;
    }
    Stretch stretch = single_step(links, strong, heading);
    while (stretch.next >= 0 && !is_milestone(stretch.next, count)) {
        stretch = extend(stretch, single_step(links, strong, stretch.next));
    }
    stretches[heading] = stretch;
    if (is_milestone(heading, count)) {
        milestones[milestone_slot(heading)] = stretch;
    }
}

// Makes every unfinished stretch between milestones `hops` times as long.
kernel void jump(global const Stretch* shorter, uint count, uint hops, global Stretch* longer) {
    if (item_index() >= count) {
        return;
    }
    Stretch stretch = shorter[item_index()];
    for (int hop = 1; hop < hops && stretch.next >= 0; ++hop) {
        stretch = extend(stretch, shorter[milestone_slot(stretch.next)]);
    }
    longer[item_index()] = stretch;
}

// All that lies ahead of a heading, once the jumping is done.
INLINE Stretch whole_way(global const Stretch* stretches, global const Stretch* milestones,
                         int heading) {
    const Stretch first = stretches[heading];
    return first.next < 0 ? first : extend(first, milestones[milestone_slot(first.next)]);
}

// A point's place in its chain. The leader is the chain's lowest strong point.
typedef struct {
    int leader;
    int rank;
    int length;
    bool closed;
    bool kept;
} Place;

INLINE Place locate(global const Stretch* stretches, global const Stretch* milestones,
                    global const int2* links, global const uchar* junctions, int min_length,
                    uint point) {
    const Stretch one = whole_way(stretches, milestones, 2 * point);
    const Stretch other = whole_way(stretches, milestones, 2 * point + 1);
    Place place = {min(one.lowest, other.lowest) / 2, 0, 0, false, false};
    if (place.leader >= kWeak / 2) {
        return place;
    }
    place.closed = one.next >= 0 || one.next == kLooped;
    bool joins_junctions = false;
    if (place.closed) {
        // Going against the loop's direction passes the leader on its odd heading.
        place.rank = one.lowest % 2 ? one.to_lowest : other.to_lowest;
        const int follower = links[place.leader].x;
        place.length = whole_way(stretches, milestones, 2 * follower).to_lowest +
                       whole_way(stretches, milestones, 2 * follower + 1).to_lowest;
    } else {
        place.rank = (~one.next < ~other.next ? one.points : other.points) - 1;
        place.length = one.points + other.points - 1;
        joins_junctions = junctions && junctions[~one.next] && junctions[~other.next];
    }
    place.kept = place.length >= min_length || joins_junctions;
    return place;
}

// Two lists in a row, for one scan: the length of the chain that each point leads, if it is kept,
// and then 1 for each such chain.
kernel void measure_chains(global const Stretch* stretches, global const Stretch* milestones,
                           global const int2* links, global const uchar* junctions, int min_length,
                           uint count, global uint* sizes) {
    const uint point = item_index();
    if (point < count) {
        const Place place = locate(stretches, milestones, links, junctions, min_length, point);
        const bool leads = place.kept && place.leader == point;
        sizes[point] = leads ? place.length : 0;
        sizes[count + point] = leads;
    }
}

// `starts` is the exclusive sum of the sizes; `totals` gets the numbers of points and chains.
kernel void place_points(global const Stretch* stretches, global const Stretch* milestones,
                         global const int2* links, global const uchar* junctions, int min_length,
                         uint count, global const uint* starts, global int* order,
                         global Path* chains, global int2* totals) {
    const uint point = item_index();
    if (point >= count) {
        return;
    }
    const Place place = locate(stretches, milestones, links, junctions, min_length, point);
    if (place.kept) {
        order[starts[place.leader] + place.rank] = point;
        if (place.leader == point) {
            chains[starts[count + point] - starts[count]] =
                (Path){starts[point], place.length, place.closed};
        }
    }
    if (point == 0) {
        *totals = (int2)(starts[count], starts[2 * count] - starts[count]);
    }
}
