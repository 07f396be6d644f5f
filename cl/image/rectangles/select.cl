// Drops the candidates that another explains better. In both kernels a work-group takes one place
// in the list of candidates, from `first` on, and its work-items compare that with all the others.
#include "common/collectives.h"
#include "image/rectangles/outline.h"

// Sides this close are one: the two edges of a drawn line, or of a card and its shadow.
constant float kSameSidePixels = 3.5f;
constant float kSameSideShare = 0.015f; // of the side's length

// Only so sure a rectangle can show that another is a union, and only if as well supported.
constant float kSureSupport = 0.9f;
constant float kSupportNoise = 0.03f;
constant float kMuchSurer = 0.1f; // in confidence

typedef struct {
    float2 corners[4];
} Polygon;

INLINE Polygon polygon_of(global const Candidate* candidate) {
    return (Polygon){{corner_of(candidate, 0), corner_of(candidate, 1), corner_of(candidate, 2),
                      corner_of(candidate, 3)}};
}

INLINE float4 bounds_of(Polygon p) {
    return (float4)(min(min(p.corners[0], p.corners[1]), min(p.corners[2], p.corners[3])),
                    max(max(p.corners[0], p.corners[1]), max(p.corners[2], p.corners[3])));
}

INLINE bool are_apart(Polygon a, Polygon b) {
    const float4 one = bounds_of(a);
    const float4 other = bounds_of(b);
    return any(one.zw < other.xy) || any(other.zw < one.xy);
}

INLINE float area_of(Polygon p) {
    return 0.5f * cross2(p.corners[2] - p.corners[0], p.corners[3] - p.corners[1]);
}

// How a side lies against another polygon's.
typedef struct {
    bool is_shared; // they overlap on one line, with their insides on the same side of it
    float before;   // how far the other side runs on before this one's start
    float after;    // and after its end
} Contact;

INLINE Contact find_contact(float2 start, float2 end, Polygon other) {
    Contact contact = {false, 0, 0};
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const float2 from = other.corners[side];
        const float2 chord = other.corners[(side + 1) % 4] - from;
        const float2 direction = unit(chord);
        const float length = exact_dot2(chord, direction);
        const float2 along =
            (float2)(exact_dot2(start - from, direction), exact_dot2(end - from, direction));
        const float2 across =
            (float2)(cross2(direction, start - from), cross2(direction, end - from));
        const float overlap = min(along.y, length) - max(along.x, 0.0f);
        const float tolerance = max(kSameSidePixels, kSameSideShare * length);
        if (overlap > 0.5f * min(length, length_of(end - start)) &&
            all(fabs(across) <= tolerance)) {
            contact = (Contact){true, along.x, length - along.y};
        }
    }
    return contact;
}

// The ends of the sides of `part` past which those of `whole` run on, as in Candidate::free_ends.
INLINE int ends_passed(Polygon whole, Polygon part) {
    int passed_ends = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const Contact contact =
            find_contact(part.corners[side], part.corners[(side + 1) % 4], whole);
        passed_ends |= (contact.before > 2 * kSameSidePixels) << 2 * side;
        passed_ends |= (contact.after > 2 * kSameSidePixels) << (2 * side + 1);
    }
    return passed_ends;
}

// Whether the sides of `whole` run on through corners at which the edges of `part` plainly end,
// as when it spans two cards that lie in a row, or a page and the table's edge behind it.
INLINE bool runs_through(Polygon whole, Polygon part, int free_ends) {
    return popcount(ends_passed(whole, part) & free_ends) >= 2;
}

INLINE int count_darker_sides(global const Candidate* candidate) {
    const int4 is_darker = vload4(0, candidate->least_contrast) < 0;
    return -(is_darker.x + is_darker.y + is_darker.z + is_darker.w);
}

// The free ends of `other` that may count against `own`. The outline of a grid is drawn, or if it
// is blurred, darker inside. Blur also frees an end or two of some block of its cells, so only a
// rectangle that stands all alone tells anything.
INLINE int telling_ends(global const Candidate* own, global const Candidate* other) {
    const bool may_be_grid = own->is_drawn | (count_darker_sides(own) >= 2);
    return (may_be_grid & (other->free_ends != 255)) ? 0 : other->free_ends;
}

// Whether `own` is completed only by prolonging a side of a much surer rectangle, from within it or
// from outside, past a corner at which that side plainly ends.
INLINE bool borrows_side(global const Candidate* own, global const Candidate* other) {
    if (other->confidence < own->confidence + kMuchSurer) {
        return false;
    }
    Polygon whole = polygon_of(own);
    int passed = 0;
#pragma unroll 1
    for (int turn = 0; turn < 2; ++turn) {
        passed |= ends_passed(whole, polygon_of(other));
        whole = (Polygon){{whole.corners[3], whole.corners[2], whole.corners[1], whole.corners[0]}};
    }
    return (passed & telling_ends(own, other)) != 0;
}

// Whether `lesser` is the same thing as `better`: another reading of one of its sides, or the part
// of it that a printed line cuts off. A rectangle within another shares no side with it.
INLINE bool repeats(Polygon lesser, Polygon better) {
    int shared = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        shared +=
            find_contact(lesser.corners[side], lesser.corners[(side + 1) % 4], better).is_shared;
    }
    const bool alike =
        2 * area_of(lesser) > area_of(better) && 2 * area_of(better) > area_of(lesser);
    return shared >= 3 || (shared == 2 && alike);
}

// Marks the candidates that span a surer one and more.
GROUP_KERNEL void find_unions(int first, global const Candidate* candidates,
                              global const Counts* counts, global uchar* is_union) {
    local int flag;
    const int place = first + get_group_id(0);
    const int count = counts->candidates;
    if (place >= count) {
        return;
    }
    global const Candidate* own = candidates + place;
    const Polygon whole = polygon_of(own);
    bool found = false;
    for (int index = local_index(); index < count && !found; index += GROUP_SIZE) {
        global const Candidate* other = candidates + index;
        const Polygon part = polygon_of(other);
        // A dark frame is no row of the light cells within it.
        const bool is_cell = (count_darker_sides(own) == 4) & (count_darker_sides(other) < 4);
        found = other->support >= kSureSupport && other->support + kSupportNoise >= own->support &&
                !is_cell && !are_apart(whole, part) &&
                runs_through(whole, part, telling_ends(own, other));
    }
    found = group_any(found, &flag);
    if (local_index() == 0) {
        is_union[place] = found;
    }
}

// Appends the indices of the candidates that stay, in no particular order.
GROUP_KERNEL void drop_repeats(int first, global const Candidate* candidates,
                               global const uchar* is_union, global int* kept,
                               global Counts* counts) {
    local int flag;
    const int place = first + get_group_id(0);
    const int count = counts->candidates;
    if (place >= count) {
        return;
    }
    global const Candidate* own = candidates + place;
    const Polygon lesser = polygon_of(own);
    bool found = is_union[place];
    for (int index = local_index(); index < count && !found; index += GROUP_SIZE) {
        global const Candidate* other = candidates + index;
        const bool is_better =
            other->score > own->score || (other->score == own->score && other->slot < own->slot);
        found = is_better && !is_union[index] && !are_apart(lesser, polygon_of(other)) &&
                (repeats(lesser, polygon_of(other)) || borrows_side(own, other));
    }
    if (!group_any(found, &flag) && local_index() == 0) {
        kept[atomic_inc(&counts->kept)] = place;
    }
}
