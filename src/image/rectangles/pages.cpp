#include "image/rectangles/pages.hpp"

#include <algorithm>

namespace ocellus::detail::quads {

namespace {

// Below this confidence an outline is no page, whatever the caller allows.
constexpr float kLeastTracedConfidence = 0.5F;
// So many of the best quads of lines are surveyed.
constexpr std::size_t kSurveyedQuads = 3;

/// The mean over the closed sides, in which the weakest counts extra.
template <class Rate> float over_closed_sides(const Rim& rim, const Rate& rate) {
    float sum = 0;
    float weakest = 1;
    for (std::size_t side = 0; side < 4; ++side) {
        if (!rim[side].is_open) {
            sum += rate(side);
            weakest = std::min(weakest, rate(side));
        }
    }
    return 0.5F * (sum / static_cast<float>(4 - count_open(rim)) + weakest);
}

/// A fold, a shadow or a line of print makes a much smaller step than the true sides.
float weak_side_doubt(const Rim& rim, const RimSurvey& survey) {
    std::vector<float> steps;
    for (std::size_t side = 0; side < 4; ++side) {
        if (!rim[side].is_open) {
            steps.push_back(survey[side].step);
        }
    }
    std::sort(steps.begin(), steps.end());
    return 0.15F * ramp(steps[1] / (steps[0] + 4), 2, 4);
}

float extent_share(const Rim& rim, const PaperMap& map) {
    return std::min(std::sqrt(area_of(corners_of(rim)) / (map.extent.x * map.extent.y)), 1.0F);
}

/// From 0 to 1: it shows print on even, light paper, which makes up for a ragged edge and a small
/// size. An open rim has too few sides to be forgiven.
float plainness(const Rim& rim, const InsideSurvey& inside) {
    return count_open(rim) > 0
               ? 0
               : ramp(inside.printed, 0.08F, 0.2F) * ramp(inside.blank, 0.65F, 0.8F) *
                     (1 - ramp(inside.dimness, 10, 30)) * (1 - ramp(inside.tint, 30, 50));
}

/// What the confidence loses for each sign that a region is no page.
float region_doubt(const Rim& rim, const InsideSurvey& inside, float large, float small) {
    const float unprinted = 1 - ramp(inside.printed, 0.02F, 0.1F);
    const auto open = static_cast<float>(count_open(rim));
    const auto bent = static_cast<float>(count_bent(rim));
    const float is_desk = 0.5F * ramp(inside.outshone, 0.04F, 0.25F);
    const float is_uneven = 0.5F * (1 - ramp(inside.blank, 0.2F, 0.6F));
    const float is_dim = 0.4F * ramp(inside.dimness, 40, 140);
    const float is_tiny = 0.3F * (1 - ramp(large, 0.15F, 0.33F));
    const float is_ground =
        open * open * (0.04F + 0.15F * unprinted + 0.2F * ramp(inside.tint, 25, 60));
    const float is_blob = bent * (0.01F + 0.05F * unprinted + 0.04F * small);
    return is_desk + is_uneven + is_dim + is_tiny + is_ground + is_blob;
}

float separation_of(const Rim& rim, const RimSurvey& sides) {
    return over_closed_sides(rim, [&](std::size_t side) { return sides[side].parted; });
}

/// Sets the confidence and the score, on the scales of cl/image/rectangles/verify/judge.h.
void judge_traced(Page& page, Tone paper, const RimSurvey& sides, const PaperMap& map) {
    const Rim& rim = page.rim;
    page.separation = separation_of(rim, sides);
    if (page.separation < kLeastTracedConfidence) {
        return;
    }
    const InsideSurvey inside = survey_inside(rim, paper, map);
    const float plain = plainness(rim, inside);
    const float support = over_closed_sides(rim, [&](std::size_t side) {
        const float fit =
            ramp(rim[side].support, 0.1F, 0.85F) - 0.4F * ramp(rim[side].turning, 0.7F, 2.5F);
        return std::min(fit + 0.3F * plain * (1 - fit), sides[side].parted) *
               ramp(sides[side].seen, 0, 0.6F);
    });
    const float large = extent_share(rim, map);
    // A small outline fits four curves by chance.
    const float small = (1 - plain) * (1 - ramp(large, 0.2F, 0.45F));
    const float evidence = 1 - (1 - support) * (1 + 1.5F * small) - weak_side_doubt(rim, sides) -
                           region_doubt(rim, inside, large, small);
    const Corners corners = corners_of(rim);
    const Float2 center = 0.25F * (corners[0] + corners[1] + corners[2] + corners[3]);
    const float central = 1 - 0.5F * length(center - 0.5F * map.extent) / length(map.extent);
    page.confidence = std::clamp(evidence, 0.0F, 1.0F);
    page.score = ramp(evidence, kLeastTracedConfidence, 1) * large * central;
}

/// Where two sides run on past a third to the picture's border, that third is only print, and the
/// page is cut off. Appends such pages.
void add_prolonged(const Rim& rim, Tone paper, const RimSurvey& sides, const PaperMap& map,
                   std::vector<Page>& pages) {
    constexpr float kWellParted = 0.75F;
    constexpr float kLeastGain = 6; // in cells
    for (std::size_t side = 0; side < 4 && count_open(rim) == 0; ++side) {
        const std::size_t before = (side + 3) % 4;
        const std::size_t after = (side + 1) % 4;
        if (std::min({sides[before].parted, sides[after].parted, sides[(side + 2) % 4].parted}) <
            0.5F) {
            continue;
        }
        const std::optional<Rim> open = opened(rim, side, map);
        if (!open) {
            continue;
        }
        Page longer = {*open};
        longer.is_traced = true;
        float gained = 0;
        float parted = 0;
        const auto add_gain = [&](std::size_t own, const Curve& gain) {
            const SideSurvey survey = survey_side(gain, paper, map);
            const float seen = chord_length(gain) * survey.seen;
            gained += seen;
            parted += 2 * survey.step > sides[own].step ? seen * survey.parted : 0;
        };
        add_gain(before, Curve::straight(rim[before].end(), longer.rim[side].start()));
        add_gain(after, Curve::straight(longer.rim[side].end(), rim[after].start()));
        if (gained > kLeastGain * map.cell && parted > kWellParted * gained) {
            judge_traced(longer, paper, survey_rim(longer.rim, paper, map), map);
            pages.push_back(longer);
        }
    }
}

struct Overlap {
    Overlap(const Page& first, const Page& second) {
        const Corners a = corners_of(first.rim);
        const Corners b = corners_of(second.rim);
        const float common = common_area(a, b);
        of_first = common / area_of(a);
        of_second = common / area_of(b);
    }

    bool is_large() const { return std::max(of_first, of_second) > 0.3F; }
    bool is_match() const { return std::min(of_first, of_second) > 0.9F; }

    float of_first;
    float of_second;
};

void sort_by_score(std::vector<Page>& pages) {
    std::stable_sort(pages.begin(), pages.end(),
                     [](const Page& a, const Page& b) { return a.score > b.score; });
}

/// How many sides of `part` run along the rim of `whole`.
int count_shared_sides(const Page& part, const Page& whole, float tolerance = 5) {
    const auto is_on_rim = [&](Float2 point) {
        return std::any_of(whole.rim.begin(), whole.rim.end(), [&](const Curve& side) {
            const Float2 chord = side.end() - side.start();
            const float share = dot(point - side.start(), chord) / dot(chord, chord);
            return length(side.at(std::clamp(share, 0.0F, 1.0F)) - point) < tolerance;
        });
    };
    return static_cast<int>(std::count_if(part.rim.begin(), part.rim.end(), [&](const Curve& side) {
        return is_on_rim(side.at(0.3F)) && is_on_rim(side.at(0.7F));
    }));
}

/// Unlike the half of a folded sheet.
bool has_ground_all_round(const Rim& rim, const PaperMap& map) {
    const RimSurvey sides = survey_rim(rim, paper_of(rim, map), map);
    const auto [least, most] =
        std::minmax({sides[0].rift, sides[1].rift, sides[2].rift, sides[3].rift});
    return 2 * least > most;
}

/// Whether the quads of lines have a better reading of a region, or show it to be several cards.
bool is_refuted(const Page& traced, const std::vector<Page>& lined, const PaperMap& map) {
    int cards = 0;
    for (const Page& quad : lined) {
        const Overlap overlap(quad, traced);
        const bool is_as_large = overlap.of_second > 0.9F * overlap.of_first;
        if (overlap.is_large() &&
            (quad.score > traced.score || (is_as_large && quad.confidence > traced.confidence))) {
            return true;
        }
        if (quad.stands_alone && overlap.of_first > 0.9F && count_shared_sides(quad, traced) >= 1 &&
            has_ground_all_round(quad.rim, map)) {
            ++cards;
        }
    }
    return cards >= 2;
}

/// Of two readings of one page. Lines give the better corners where they see the same edge, unless
/// it is curved.
Page merged(const Page& quad, const Page& traced) {
    constexpr float kCurvedSag = 2.5F;
    constexpr float kCleanSupport = 0.85F;
    const auto is_curved = [](const Curve& side) {
        // Unlike a folded corner, a curve bends the middle of a side.
        const Float2 chord = unit(side.at(0.75F) - side.at(0.25F));
        return std::abs(cross(chord, side.at(0.5F) - side.at(0.25F))) > kCurvedSag / 4 &&
               side.sag() > kCurvedSag;
    };
    const auto is_clean = [](const Curve& side) { return side.support > kCleanSupport; };
    const Rim& rim = traced.rim;
    const bool is_traced_better = count_open(rim) > 0 ||
                                  traced.separation > quad.separation + 0.05F ||
                                  (std::any_of(rim.begin(), rim.end(), is_curved) &&
                                   std::all_of(rim.begin(), rim.end(), is_clean));
    Page page = is_traced_better ? traced : quad;
    page.score = std::max(quad.score, traced.score);
    page.confidence = std::max(quad.confidence, traced.confidence);
    return page;
}

/// If the best quad is a block of cells, the grid around it takes its place. The two may follow
/// opposite edges of thick lines, and then the device has kept both.
void promote_grid(std::vector<Page>& lined) {
    constexpr float kThickLine = 12;
    if (lined.empty() || lined.front().stands_alone || lined.front().separation > 0.5F) {
        return;
    }
    const Page& block = lined.front();
    const auto grid = std::find_if(lined.begin() + 1, lined.end(), [&](const Page& quad) {
        return quad.confidence > block.confidence - 0.15F &&
               area_of(corners_of(quad.rim)) > 1.1F * area_of(corners_of(block.rim)) &&
               count_shared_sides(block, quad, kThickLine) >= 3;
    });
    if (grid != lined.end()) {
        grid->score = block.score;
        lined.front() = *grid;
        lined.erase(grid);
    }
}

} // namespace

std::vector<Page> traced_pages(const std::vector<TracedPoint>& outlines, const PaperMap& map,
                               float min_side) {
    std::vector<Page> pages;
    for (const Rim& rim : rims_of(outlines, map, min_side)) {
        Page page = {rim};
        page.is_traced = true;
        const Tone paper = paper_of(rim, map);
        const RimSurvey sides = survey_rim(rim, paper, map);
        judge_traced(page, paper, sides, map);
        pages.push_back(page);
        add_prolonged(rim, paper, sides, map, pages);
    }
    return pages;
}

std::vector<Page> rank_pages(std::vector<Page> lined, std::vector<Page> traced,
                             const PaperMap& map) {
    for (std::size_t rank = 0; rank < std::min(lined.size(), kSurveyedQuads); ++rank) {
        Page& quad = lined[rank];
        const Tone paper = paper_of(quad.rim, map);
        const RimSurvey sides = survey_rim(quad.rim, paper, map);
        quad.separation = separation_of(quad.rim, sides);
        quad.confidence = std::min(quad.confidence, 1 - weak_side_doubt(quad.rim, sides));
        add_prolonged(quad.rim, paper, sides, map, traced);
    }
    promote_grid(lined);
    const auto is_no_page = [](const Page& page) {
        return page.confidence < kLeastTracedConfidence;
    };
    traced.erase(std::remove_if(traced.begin(), traced.end(), is_no_page), traced.end());
    sort_by_score(traced);
    std::vector<Page> pages;
    for (Page page : traced) {
        if (std::any_of(pages.begin(), pages.end(),
                        [&](const Page& better) { return Overlap(better, page).is_large(); })) {
            continue;
        }
        const auto twin = std::find_if(lined.begin(), lined.end(), [&](const Page& quad) {
            return Overlap(quad, page).is_match();
        });
        if (twin != lined.end()) {
            page = merged(*twin, page);
            lined.erase(twin);
        } else if (is_refuted(page, lined, map)) {
            continue;
        }
        const auto is_part = [&](const Page& quad) {
            return quad.score <= page.score && Overlap(quad, page).is_large() &&
                   count_shared_sides(quad, page) >= 2;
        };
        lined.erase(std::remove_if(lined.begin(), lined.end(), is_part), lined.end());
        pages.push_back(page);
    }
    pages.insert(pages.end(), lined.begin(), lined.end());
    sort_by_score(pages);
    return pages;
}

} // namespace ocellus::detail::quads
