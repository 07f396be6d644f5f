// Tells what is wrong with a pair from where some patches of the left picture lie in the right one.

#include "depth/stereo/stages.hpp"

#include <cstdlib>
#include <tuple>

namespace ocellus {
namespace detail {
namespace {

#include "depth/stereo/probes.h"

/// A smaller picture is not checked.
constexpr int kLeastProbedSide = 32;
/// With fewer probes of a kind, their shares mean nothing.
constexpr std::size_t kLeastProbes = 8;
/// In levels of 255, between a textured probe's darkest and brightest words.
constexpr int kLeastContrast = 32;

struct Match {
    int cost;
    int disparity;
    int rows_down;
};

/// The probes' best matches.
struct Survey {
    std::vector<Match> distinct; ///< Those that have no close rival.
    std::vector<Match> textured; ///< Those whose probe's contrast is more than a sensor's noise.
};

/// The best match in each segment of each row, from a probe's words.
std::vector<Match> matches_of(const Probes& probes, const std::int32_t* words) {
    std::vector<Match> matches;
    for (int row = -kProbeRows; row <= kProbeRows; ++row) {
        for (int segment = 0; segment < probes.segments; ++segment, ++words) {
            const int shift = (segment - probes.segments / 2) * kSegmentColumns;
            matches.push_back({*words / kSegmentColumns, -(shift + *words % kSegmentColumns), row});
        }
    }
    return matches;
}

void add_probe(Survey& survey, const std::vector<Match>& matches, int contrast) {
    // Of a pattern's equal repeats, the most innocent.
    const auto rank = [](Match match) {
        return std::tuple(match.cost, std::abs(match.rows_down), match.disparity < 0,
                          std::abs(match.disparity));
    };
    const Match best = *std::min_element(matches.begin(), matches.end(),
                                         [&](Match a, Match b) { return rank(a) < rank(b); });
    int rival = kProbeBits;
    for (const Match& match : matches) {
        if (std::abs(match.disparity - best.disparity) > 2 ||
            std::abs(match.rows_down - best.rows_down) > 2) {
            rival = std::min(rival, match.cost);
        }
    }
    if (best.cost * 10 < rival * 7) {
        survey.distinct.push_back(best);
    }
    if (contrast >= kLeastContrast) {
        survey.textured.push_back(best);
    }
}

/// A small picture has fewer, since probes that overlap much are not separate witnesses.
Probes probes_for(Size size, const StereoOptions& options) {
    const int widest = std::max({-options.min_disparity, options.max_disparity, 128});
    const int reach = std::min(2 * widest, size.width);
    return {size.width, size.height, std::min(size.width / 12, 16), std::min(size.height / 8, 12),
            2 * ceil_div(reach, kSegmentColumns)};
}

Survey survey_pair(Queue& queue, const PictureView& left, const PictureView& right,
                   const StereoOptions& options) {
    const Size size = left.size();
    const Probes probes = probes_for(size, options);
    const int count = probes.across * probes.down;
    const std::size_t searches = probes.segments * (2 * kProbeRows + 1);

    const GreyPair grey = make_grey(queue, left, right);
    const auto census = queue.image<std::int32_t>({round_up(size.width, 8), size.height});
    const auto patches = queue.buffer<std::int32_t>(count * kProbeWords);
    const auto found = queue.buffer<std::int32_t>(count * (searches + 1));
    const LaneProgram program(queue, "depth/stereo/probes.cl");
    program.launch("take_census", program.covering(size.width, size.height), size, grey.right,
                   census);
    program.launch("take_probes", items(count), probes, grey.left, grey.used_bits, patches, found);
    program.launch("seek_probes", items(searches, count), probes, patches, census, found);

    const std::vector<std::int32_t> words = queue.download(found);
    Survey survey;
    for (int probe = 0; probe < count; ++probe) {
        add_probe(survey, matches_of(probes, &words[count + probe * searches]), words[probe]);
    }
    return survey;
}

template <class Holds> std::vector<Match> those(std::vector<Match> matches, const Holds& holds) {
    matches.erase(std::remove_if(matches.begin(), matches.end(), std::not_fn(holds)),
                  matches.end());
    return matches;
}

/// Rows of a large picture are seldom aligned to the pixel, and need not be.
bool is_in_row(Match match, Size size) {
    return std::abs(match.rows_down) <= 1 + size.height / 2000;
}

std::vector<Match> in_row(const std::vector<Match>& matches, Size size) {
    return those(matches, [&](Match match) { return is_in_row(match, size); });
}

void require_rectified(const std::vector<Match>& matches, Size size) {
    std::vector<Match> astray =
        those(matches, [&](Match match) { return !is_in_row(match, size); });
    if (astray.size() >= kLeastProbes && astray.size() * 2 > matches.size()) {
        std::sort(astray.begin(), astray.end(),
                  [](Match a, Match b) { return std::abs(a.rows_down) < std::abs(b.rows_down); });
        refuse("stereo", "the pair is not rectified: the same points lie about " +
                             std::to_string(std::abs(astray[astray.size() / 2].rows_down)) +
                             " rows apart in the two pictures");
    }
}

/// Noise or a repeating pattern leaves few matches distinct, but many still fall in their row. By
/// chance one in eight does.
void require_related(const Survey& survey, Size size) {
    if (survey.textured.size() >= 4 * kLeastProbes &&
        in_row(survey.distinct, size).size() < kLeastProbes &&
        in_row(survey.textured, size).size() * 4 < survey.textured.size()) {
        refuse("stereo", "the pictures do not match: the pair is not rectified, shows two "
                         "different scenes, or has disparities far beyond max_disparity");
    }
}

void require_in_order(const std::vector<Match>& matches, const StereoOptions& options) {
    const int least = std::min(options.min_disparity, 0);
    const auto backward = those(matches, [&](Match match) { return match.disparity < least; });
    const auto forward = those(matches, [](Match match) { return match.disparity > 0; });
    if (backward.size() >= kLeastProbes && backward.size() > 4 * forward.size() &&
        backward.size() * 3 > matches.size()) {
        refuse("stereo", "the pair seems to be swapped: its disparities are negative; exchange "
                         "left and right, or lower min_disparity if the cameras converge");
    }
}

std::string range_warning(const std::vector<Match>& matches, const StereoOptions& options) {
    std::vector<Match> outside = those(matches, [&](Match match) {
        return match.disparity < options.min_disparity - 1 ||
               match.disparity > options.max_disparity;
    });
    if (outside.size() < kLeastProbes || outside.size() * 5 < matches.size()) {
        return "";
    }
    std::sort(outside.begin(), outside.end(),
              [](Match a, Match b) { return a.disparity < b.disparity; });
    const int typical = outside[outside.size() / 2].disparity;
    return "about " + std::to_string(100 * outside.size() / matches.size()) +
           "% of the scene lies outside the disparities that are searched, typically at " +
           std::to_string(typical) +
           (typical < options.min_disparity ? "; lower min_disparity" : "; raise max_disparity");
}

} // namespace
} // namespace detail

std::string check_pair(Queue& queue, const PictureView& left, const PictureView& right,
                       const StereoOptions& options) {
    validate(options);
    detail::check_pair_sizes("stereo", left.size(), right.size());
    if (left.width() < detail::kLeastProbedSide || left.height() < detail::kLeastProbedSide) {
        return "";
    }
    const detail::Survey survey = detail::survey_pair(queue, left, right, options);
    detail::require_rectified(survey.distinct, left.size());
    detail::require_related(survey, left.size());
    detail::require_in_order(survey.distinct, options);
    detail::require_in_order(detail::in_row(survey.textured, left.size()), options);
    return detail::range_warning(survey.distinct, options);
}

} // namespace ocellus
