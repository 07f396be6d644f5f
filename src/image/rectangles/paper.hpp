// What the paper map shows along a rim and within it. Lengths are in pixels of the reduced picture.
#pragma once

#include "image/rectangles/rim.hpp"

namespace ocellus::detail::quads {

/// 0 up to `low`, and 1 from `high` on.
inline float ramp(float value, float low, float high) {
    return std::clamp((value - low) / (high - low), 0.0F, 1.0F);
}

/// As cl/image/rectangles/types.h describes it.
struct PaperMap {
    /// Whether an edge at that point can be seen.
    bool shows(Float2 point) const {
        return point.x > 1 && point.y > 1 && point.x < extent.x - 2 && point.y < extent.y - 2;
    }

    std::vector<std::uint32_t> cells;
    Size grid;
    int cell = 1;
    /// Of the picture, whose border is half a pixel outside its outermost pixels.
    Float2 extent{};
};

/// A cell of the map. One unit is a little over 1%.
struct Tone {
    int light, red, blue, print;
};

/// The colour of a page's margins where they are well lit.
Tone paper_of(const Rim& rim, const PaperMap& map);

/// The first two are shares, from 0 to 1.
struct SideSurvey {
    float seen = 0;
    float parted = 0; ///< Of what is seen: the colour steps, and not to a lighter one outside.
    float step = 0;   ///< The median.
    float rift = 0;   ///< The same, or how dark a gap outside is that is too narrow for the map.
};

SideSurvey survey_side(const Curve& side, Tone paper, const PaperMap& map);

/// Open sides are not surveyed.
using RimSurvey = std::array<SideSurvey, 4>;
RimSurvey survey_rim(const Rim& rim, Tone paper, const PaperMap& map);

/// Shares of the places within a rim.
struct InsideSurvey {
    float printed = 0;
    float blank = 0;    ///< The paper is as even as a sheet's, between any print.
    float outshone = 0; ///< Lighter than the margins, which are then a desk around something.
    float tint = 0;     ///< Not a share: how far the margins are from grey.
    float dimness = 0;  ///< Nor this: how much darker they are than the picture's light parts.
};

InsideSurvey survey_inside(const Rim& rim, Tone paper, const PaperMap& map);

} // namespace ocellus::detail::quads
