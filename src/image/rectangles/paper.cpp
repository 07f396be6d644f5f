#include "image/rectangles/paper.hpp"

#include <cstdlib>
#include <tuple>

namespace ocellus::detail::quads {

namespace {

inline Tone tone_at(const PaperMap& map, Float2 point) {
    const float scale = 1.0F / map.cell;
    const auto index = [&](float place, int count) {
        return static_cast<int>(std::clamp((place + 0.5F) * scale, 0.0F, count - 1.0F));
    };
    const std::uint32_t word = map.cells[index(point.y, map.grid.height) * map.grid.width +
                                         index(point.x, map.grid.width)];
    const auto byte = [&](int place) { return static_cast<int>(word >> 8 * place & 255); };
    return {byte(0), byte(1), byte(2), byte(3)};
}

int tint_step(Tone a, Tone b) {
    return std::abs(a.red - b.red) + std::abs(a.blue - b.blue);
}

template <class Values> float median_of(Values values, int count) {
    std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
    return values[count / 2];
}

/// The lightness that one place in twenty exceeds.
int highlight_of(const PaperMap& map) {
    constexpr int kAcross = 8;
    std::array<int, std::size_t{kAcross} * kAcross> lights{};
    for (int i = 0; i < kAcross * kAcross; ++i) {
        const auto [row, column] = std::div(i, kAcross);
        lights[i] = tone_at(map, {(column + 0.5F) * map.extent.x / kAcross,
                                  (row + 0.5F) * map.extent.y / kAcross})
                        .light;
    }
    const auto high = lights.end() - lights.size() / 20;
    std::nth_element(lights.begin(), high, lights.end());
    return *high;
}

} // namespace

Tone paper_of(const Rim& rim, const PaperMap& map) {
    std::array<Tone, 32> margins{};
    for (std::size_t i = 0; i < margins.size(); ++i) {
        const float share = (static_cast<float>(i % 8) + 0.5F) / 8;
        const Curve& side = rim[i / 8];
        margins[i] =
            tone_at(map, side.at(share) + 2.5F * map.cell * right_of(side.direction_at(share)));
    }
    std::nth_element(margins.begin(), margins.begin() + 6, margins.end(), [&](Tone a, Tone b) {
        return std::tie(a.light, a.red, a.blue) > std::tie(b.light, b.red, b.blue);
    });
    return margins[6];
}

SideSurvey survey_side(const Curve& side, Tone paper, const PaperMap& map) {
    constexpr int kProbes = 24;
    std::array<float, kProbes> steps{};
    std::array<float, kProbes> ripples{}; // the steps within what lies outside
    std::array<float, kProbes> rifts{};
    std::array<float, kProbes> likeness{};
    int seen = 0;
    for (int probe = 0; probe < kProbes; ++probe) {
        const float share = (probe + 1.0F) / (kProbes + 1);
        const Float2 point = side.at(share);
        if (map.shows(point)) {
            // The closing may have moved the edge by a cell.
            const Float2 inward = (map.cell + 2.0F) * right_of(side.direction_at(share));
            const Tone inside = tone_at(map, point + inward);
            const Tone outside = tone_at(map, point - 1.2F * inward);
            const Tone beyond = tone_at(map, point - 2.8F * inward);
            const int lighter = inside.light - outside.light;
            steps[seen] = std::max<float>(lighter, -0.3F * lighter) + tint_step(inside, outside);
            rifts[seen] = steps[seen] + tone_at(map, point - 0.5F * inward).print;
            ripples[seen] = std::abs(outside.light - beyond.light) + tint_step(outside, beyond);
            likeness[seen++] =
                1 - ramp(paper.light - inside.light + 2 * tint_step(paper, inside), 70, 120);
        }
    }
    SideSurvey survey;
    survey.seen = static_cast<float>(seen) / kProbes;
    survey.step = median_of(steps, seen);
    survey.rift = median_of(rifts, seen);
    const float least = std::clamp(0.7F * median_of(ripples, seen), 1.5F, 10.0F);
    for (int probe = 0; probe < seen; ++probe) {
        survey.parted += likeness[probe] * ramp(steps[probe], least, 2 * least + 3) / seen;
    }
    return survey;
}

InsideSurvey survey_inside(const Rim& rim, Tone paper, const PaperMap& map) {
    constexpr int kAcross = 12;
    constexpr float kEach = 1.0F / (kAcross * kAcross);
    InsideSurvey survey;
    survey.tint = static_cast<float>(tint_step(paper, {0, 128, 128, 0}));
    survey.dimness = static_cast<float>(highlight_of(map) - paper.light);
    for (int row = 0; row < kAcross; ++row) {
        const float down = (row + 1.0F) / (kAcross + 1);
        const Float2 left = rim[3].at(1 - down);
        const Float2 across = rim[1].at(down) - left;
        const Float2 stride = 2.0F * map.cell * unit(across);
        for (int column = 0; column < kAcross; ++column) {
            const Float2 point = left + (column + 1.0F) / (kAcross + 1) * across;
            const Tone tone = tone_at(map, point);
            const Tone next = tone_at(map, point + stride);
            survey.printed += tone.print > 12 ? kEach : 0;
            survey.blank +=
                std::abs(tone.light - next.light) + tint_step(tone, next) < 7 ? kEach : 0;
            survey.outshone += tone.light > paper.light + 14 ? kEach : 0;
        }
    }
    return survey;
}

RimSurvey survey_rim(const Rim& rim, Tone paper, const PaperMap& map) {
    RimSurvey survey;
    for (std::size_t side = 0; side < 4; ++side) {
        survey[side] = rim[side].is_open ? SideSurvey{} : survey_side(rim[side], paper, map);
    }
    return survey;
}

} // namespace ocellus::detail::quads
