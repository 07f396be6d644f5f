#include "image/rectangles/search.hpp"

#include "image/chains/chains.hpp"
#include "image/rectangles/types.h"
#include "runtime/operation.hpp"

#include <ocellus/polylines.hpp>

#include <cmath>
#include <tuple>

namespace ocellus::detail {

namespace {

using namespace quads;

// The picture is reduced by the whole factor that brings its longer side nearest to this. Print
// and paper grain then fade, and the sides of a sheet are straight to a pixel or two.
constexpr double kSearchSize = 640;
// It is reduced less if the shortest side would otherwise fall below this.
constexpr double kComfortableSide = 16;
constexpr float kShortestSide = 12;
// Wider gaps are left to the profiles, which also see what lies in them.
constexpr float kSegmentGap = 3;
// The most that one launch takes on: tracks, hypotheses, quads to fit, and pairs of any of them.
constexpr std::size_t kTracksPerLaunch = 1 << 13;
constexpr std::size_t kQuadsPerLaunch = 1 << 14;
constexpr std::size_t kFitsPerLaunch = 1 << 11;
constexpr std::size_t kPairsPerLaunch = 1 << 26;

/// The stages of one search, and the reduced picture that they share.
class Search {
public:
    Search(Queue& queue, const PictureView& picture, const RectangleOptions& options)
        : queue_(queue), picture_(picture), min_confidence_(options.min_confidence),
          whole_(queue, "image/rectangles/picture.cl", picture_defines(picture.format())),
          search_(queue, "image/rectangles/search.cl",
                  {{"LANES", tuned(queue, tuning_table::kProbeLanes)}}) {
        const int longer = std::max(picture.width(), picture.height());
        const double wanted = std::max(kSearchSize, kComfortableSide / options.min_side);
        factor_ = std::max(1, static_cast<int>(std::lround(longer / wanted)));
        size_ = {ceil_div(picture.width(), factor_), ceil_div(picture.height(), factor_)};
        min_side_ = std::max(kShortestSide, options.min_side * longer / factor_);
        profile_words_ =
            static_cast<int>(std::hypot(size_.width, size_.height)) / kProfileWordLength + 1;
    }

    std::vector<FittedQuad> run() {
        if (std::min(size_.width, size_.height) < kShortestSide) {
            return {};
        }
        reduce();
        const Polylines outlines = polylines(queue_, faint_edges(queue_, reduced_));
        const Buffer<Segment> found = find_segments(outlines);
        if (found.size() < 4) {
            return {};
        }
        map_gradients(outlines.edges.points);
        profile(found);
        const Buffer<Candidate> candidates = verify(propose());
        return fit(candidates, select(candidates));
    }

private:
    Buffer<Rgba8> reduced_pixels() const { return {reduced_.memory(), size_.area()}; }

    void reduce() {
        reduced_ = queue_.image<Rgba8>(size_);
        whole_.launch("reduce_picture",
                      groups(ceil_div(size_.width, kStripWidth / factor_), size_.height), picture_,
                      picture_.size(), factor_, size_, reduced_pixels());
    }

    Buffer<Segment> find_segments(const Polylines& outlines) const {
        SegmentOptions straight;
        straight.min_segment = 0.5F * std::min(min_side_, 2 * kShortestSide);
        straight.max_gap = kSegmentGap;
        return segments(queue_, outlines, straight);
    }

    void map_gradients(const Buffer<EdgePoint>& points) {
        const Size with_margin = {size_.width + 2 * kMapMargin, size_.height + 2 * kMapMargin};
        gradients_ = zeros<std::int32_t>(queue_, 2 * with_margin.area());
        counts_ = queue_.buffer<Counts>(1);
        search_.launch("map_gradients", groups(ceil_div(points.size(), kPointsPerMapper)), points,
                       static_cast<int>(points.size()), size_, gradients_, counts_);
    }

    void profile(const Buffer<Segment>& found) {
        tracks_ = queue_.buffer<Track>(2 * found.size());
        profiles_ = queue_.buffer<std::int32_t>(found.size() * profile_words_);
        in_parts(found.size(), kTracksPerLaunch, [&](int first, std::size_t count) {
            search_.launch("profile_lines", groups(count), first, found, gradients_,
                           reduced_pixels(), size_, profile_words_, tracks_, profiles_);
        });
    }

    Buffer<Hypothesis> propose() const {
        const std::size_t tracks = tracks_.size();
        const auto turns = queue_.buffer<std::int32_t>(tracks * kTurnsPerLine);
        in_parts(tracks, kPairsPerLaunch / (tracks / 2), [&](int first, std::size_t count) {
            search_.launch("find_turns", groups(count), first, tracks_, profiles_, profile_words_,
                           static_cast<int>(tracks / 2), min_side_, turns);
        });
        auto hypotheses = queue_.buffer<Hypothesis>(tracks * kQuadsPerLine);
        in_parts(tracks, kTracksPerLaunch, [&](int first, std::size_t count) {
            search_.launch("propose_quads", groups(count), first, tracks_, profiles_,
                           profile_words_, turns, min_side_, hypotheses);
        });
        return hypotheses;
    }

    /// The list has room for every hypothesis, and `counts_` says how much of it is used.
    Buffer<Candidate> verify(const Buffer<Hypothesis>& hypotheses) const {
        auto candidates = queue_.buffer<Candidate>(hypotheses.size());
        in_parts(hypotheses.size(), kQuadsPerLaunch, [&](int first, std::size_t count) {
            search_.launch("verify_quads", groups(count), first, hypotheses, tracks_, gradients_,
                           reduced_pixels(), size_, min_confidence_, candidates, counts_);
        });
        return candidates;
    }

    /// Waits for the number of candidates that stay. It waits for their own number too if that
    /// saves launches.
    Buffer<std::int32_t> select(const Buffer<Candidate>& candidates) const {
        const std::size_t room = candidates.size();
        const std::size_t places =
            room * room <= kPairsPerLaunch ? room : read_value(queue_, counts_).candidates;
        const std::size_t most = kPairsPerLaunch / std::max<std::size_t>(places, 1);
        const auto is_union = queue_.buffer<std::uint8_t>(places);
        const auto kept = queue_.buffer<std::int32_t>(places);
        in_parts(places, most, [&](int first, std::size_t count) {
            search_.launch("find_unions", groups(count), first, candidates, counts_, is_union);
        });
        in_parts(places, most, [&](int first, std::size_t count) {
            search_.launch("drop_repeats", groups(count), first, candidates, is_union, kept,
                           counts_);
        });
        return kept.first(read_value(queue_, counts_).kept);
    }

    std::vector<FittedQuad> fit(const Buffer<Candidate>& candidates,
                                const Buffer<std::int32_t>& kept) const {
        const auto fitted = queue_.buffer<FittedQuad>(kept.size());
        in_parts(kept.size(), kFitsPerLaunch, [&](int first, std::size_t count) {
            whole_.launch("fit_quad_sides", groups(count, 4), first, picture_, picture_.size(),
                          factor_, gradients_, size_, candidates, kept, fitted);
        });
        return queue_.download(fitted);
    }

    Queue& queue_;
    PictureView picture_;
    float min_confidence_;
    Program whole_;
    Program search_;
    int factor_ = 1;
    Size size_;
    float min_side_ = 0;
    int profile_words_ = 0;
    Image<Rgba8> reduced_;
    Buffer<std::int32_t> gradients_; ///< As cl/image/rectangles/evidence.h describes them.
    Buffer<Track> tracks_;
    Buffer<std::int32_t> profiles_;
    Buffer<Counts> counts_;
};

/// Not finite if the lines are parallel, which makes the quad no convex one.
Float2 meeting(const CornerLine& a, const CornerLine& b) {
    const double along =
        ((double{b.x} - a.x) * b.direction_y - (double{b.y} - a.y) * b.direction_x) /
        (double{a.direction_x} * b.direction_y - double{a.direction_y} * b.direction_x);
    return {static_cast<float>(a.x + along * a.direction_x),
            static_cast<float>(a.y + along * a.direction_y)};
}

} // namespace

std::vector<Quad> search_quads(Queue& queue, const PictureView& picture,
                               const RectangleOptions& options) {
    std::vector<FittedQuad> fitted = Search(queue, picture, options).run();
    std::sort(fitted.begin(), fitted.end(), [](const FittedQuad& a, const FittedQuad& b) {
        return std::tie(b.score, a.slot) < std::tie(a.score, b.slot);
    });
    std::vector<Quad> found(fitted.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        for (std::size_t corner = 0; corner < 4; ++corner) {
            found[i].corners[corner] =
                meeting(fitted[i].sides[(corner + 3) % 4][1], fitted[i].sides[corner][0]);
        }
        found[i].score = fitted[i].score;
        found[i].confidence = fitted[i].confidence;
    }
    return found;
}

} // namespace ocellus::detail
