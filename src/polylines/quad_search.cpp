#include "polylines/quad_search.hpp"

#include "polylines/chains.hpp"
#include "polylines/quad_types.h"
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
// Every segment is tried against every other, in launches too short to trip a display watchdog.
constexpr int kPairsPerLaunch = 1 << 26;

/// The stages of one search, and the reduced picture that they share.
class Search {
public:
    Search(Queue& queue, const PictureView& picture, const RectangleOptions& options)
        : queue_(queue), picture_(picture), min_confidence_(options.min_confidence),
          whole_(queue, "polylines/quad_picture.cl", picture_defines(picture.format()),
                 group_size(256)) {
        const int longer = std::max(picture.width(), picture.height());
        const double wanted = std::max(kSearchSize, kComfortableSide / options.min_side);
        factor_ = std::max(1, static_cast<int>(std::lround(longer / wanted)));
        size_ = {ceil_div(picture.width(), factor_), ceil_div(picture.height(), factor_)};
        min_side_ = std::max(kShortestSide, options.min_side * longer / factor_);
    }

    std::vector<FittedQuad> run() {
        if (std::min(size_.width, size_.height) < kShortestSide) {
            return {};
        }
        reduced_ = queue_.image<Rgba8>(size_);
        whole_.launch("reduce_picture", items(size_), picture_, picture_.size(), factor_, size_,
                      reduced_pixels());
        const Buffer<Hypothesis> hypotheses = propose();
        const Buffer<Candidate> candidates = verify(hypotheses);
        const Buffer<std::int32_t> kept = select(candidates);
        if (kept.empty()) {
            return {};
        }
        const auto fitted = queue_.buffer<FittedQuad>(kept.size());
        whole_.launch("fit_quads", groups(kept.size()), picture_, picture_.size(), factor_,
                      gradients_, size_, candidates, kept, fitted);
        return queue_.download(fitted);
    }

private:
    /// On a CPU one work-item takes a whole line or quad, and the barriers cost nothing.
    int group_size(int on_gpu) const { return shape(queue_) == Shape::Cpu ? 1 : on_gpu; }

    Buffer<Rgba8> reduced_pixels() const { return {reduced_.memory(), size_.area()}; }

    Buffer<Hypothesis> propose() {
        const Polylines outlines = polylines(queue_, faint_edges(queue_, reduced_));
        SegmentOptions straight;
        straight.min_segment = 0.5F * std::min(min_side_, 2 * kShortestSide);
        straight.max_gap = kSegmentGap;
        const Buffer<Segment> found = segments(queue_, outlines, straight);
        const int count = static_cast<int>(found.size());
        if (count < 4) {
            return {};
        }
        const Program program(queue_, "polylines/quad_search.cl", {}, group_size(128));
        const Buffer<EdgePoint>& points = outlines.edges.points;
        gradients_ = zeros<std::uint32_t>(
            queue_, Size{size_.width + 2 * kMapMargin, size_.height + 2 * kMapMargin}.area());
        program.launch("map_gradients", items(points.size()), points,
                       static_cast<int>(points.size()), size_, gradients_);

        const int diagonal = static_cast<int>(std::hypot(size_.width, size_.height));
        const int words = diagonal / kProfileWordLength + 1;
        const auto profiles = queue_.buffer<std::uint64_t>(count * words);
        lines_ = queue_.buffer<Line>(count);
        program.launch("profile_lines", groups(count), found, gradients_, reduced_pixels(), size_,
                       words, lines_, profiles);
        const auto turns = queue_.buffer<std::int32_t>(2 * count * kTurnsPerLine);
        const int batch = std::max(kPairsPerLaunch / count, 1);
        for (int first = 0; first < count; first += batch) {
            program.launch("find_turns", groups(std::min(batch, count - first), 2), lines_,
                           profiles, words, first, count, min_side_, turns);
        }
        auto hypotheses = queue_.buffer<Hypothesis>(2 * count * kQuadsPerLine);
        program.launch("propose_quads", groups(count, 2), lines_, profiles, words, turns, min_side_,
                       hypotheses);
        return hypotheses;
    }

    Buffer<Candidate> verify(const Buffer<Hypothesis>& hypotheses) {
        if (hypotheses.empty()) {
            return {};
        }
        const Program program(queue_, "polylines/quad_verify.cl", {}, group_size(64));
        const auto candidates = queue_.buffer<Candidate>(hypotheses.size());
        const auto count = zeros<std::int32_t>(queue_, 1);
        program.launch("verify_quads", groups(lines_.size(), 2 * kQuadsPerLine), hypotheses, lines_,
                       gradients_, reduced_pixels(), size_, min_confidence_, candidates, count);
        return candidates.first(read_value(queue_, count));
    }

    Buffer<std::int32_t> select(const Buffer<Candidate>& candidates) {
        if (candidates.empty()) {
            return {};
        }
        const Program program(queue_, "polylines/quad_select.cl", {}, group_size(128));
        const auto is_union = queue_.buffer<std::uint8_t>(candidates.size());
        const auto kept = queue_.buffer<std::int32_t>(candidates.size());
        const auto count = zeros<std::int32_t>(queue_, 1);
        program.launch("find_unions", groups(candidates.size()), candidates, is_union);
        program.launch("drop_repeats", groups(candidates.size()), candidates, is_union, kept,
                       count);
        return kept.first(read_value(queue_, count));
    }

    Queue& queue_;
    PictureView picture_;
    float min_confidence_;
    Program whole_;
    int factor_ = 1;
    Size size_;
    float min_side_ = 0;
    Image<Rgba8> reduced_;
    Buffer<std::uint32_t> gradients_; ///< `short2` in a kernel.
    Buffer<Line> lines_;
};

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
            found[i].corners[corner] = {fitted[i].corners[2 * corner],
                                        fitted[i].corners[2 * corner + 1]};
        }
        found[i].score = fitted[i].score;
        found[i].confidence = fitted[i].confidence;
    }
    return found;
}

} // namespace ocellus::detail
