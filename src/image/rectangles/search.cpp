#include "image/rectangles/search.hpp"

#include "geometry/quad.hpp"
#include "image/chains/chains.hpp"
#include "image/rectangles/pages.hpp"
#include "primitives/pictures.hpp"
#include "runtime/early_download.hpp"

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
// The paper map has about this many cells along its longer side.
constexpr double kPaperSize = 213;
// A map with fewer gets a single outline.
constexpr int kThumbnail = 64;
// The lines' own confidence need not be higher, since the paper map may raise it.
constexpr float kPromisingConfidence = 0.6F;
// A side that strays less from its chord, in reduced pixels, is straight.
constexpr float kLeastSag = 1;
// A bit for both ends of each side, as in Candidate::free_ends.
constexpr int kAllEnds = 255;
// The most that one launch takes on: tracks, hypotheses, quads to fit, and pairs of any of them.
constexpr std::size_t kTracksPerLaunch = 1 << 13;
constexpr std::size_t kQuadsPerLaunch = 1 << 14;
constexpr std::size_t kFitsPerLaunch = 1 << 11;
constexpr std::size_t kPairsPerLaunch = 1 << 26;

/// Not finite if the lines are parallel, which makes the quad no convex one.
Float2 meeting(const CornerLine& a, const CornerLine& b) {
    const double along =
        ((double{b.x} - a.x) * b.direction_y - (double{b.y} - a.y) * b.direction_x) /
        (double{a.direction_x} * b.direction_y - double{a.direction_y} * b.direction_x);
    return {static_cast<float>(a.x + along * a.direction_x),
            static_cast<float>(a.y + along * a.direction_y)};
}

std::vector<Float2> ray_directions() {
    constexpr double kTurn = 6.283185307179586;
    std::vector<Float2> directions(kRays);
    for (int ray = 0; ray < kRays; ++ray) {
        directions[ray] = {static_cast<float>(std::cos(kTurn * ray / kRays)),
                           static_cast<float>(std::sin(kTurn * ray / kRays))};
    }
    return directions;
}

/// The side through two knots, or the straight one if they are all but on it.
Curve side_through(const std::array<Float2, 4>& points) {
    Curve side = Curve::straight(points[0], points[3]);
    Curve bent = side;
    const Float2 along = unit(points[3] - points[0]);
    const auto distance = [&](Float2 point) { return dot(point - points[0], along); };
    for (int knot = 1; knot < Curve::kPieces; ++knot) {
        const float at = distance(side.knots[knot]);
        const std::size_t piece = at < distance(points[1]) ? 0 : (at < distance(points[2]) ? 1 : 2);
        const Float2 run = points[piece + 1] - points[piece];
        bent.knots[knot] =
            points[piece] + (at - distance(points[piece])) / std::max(dot(run, along), 1e-3F) * run;
    }
    bent.is_bent = true;
    return bent.sag() > 2 * kLeastSag ? bent : side;
}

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
        size_ = grid_over(picture.size(), factor_);
        min_side_ = std::max(kShortestSide, options.min_side * longer / factor_);
        profile_words_ =
            static_cast<int>(std::hypot(size_.width, size_.height)) / kProfileWordLength + 1;
    }

    std::vector<Quad> run() {
        if (std::min(size_.width, size_.height) < kShortestSide) {
            return {};
        }
        reduce();
        trace_paper();
        const EarlyDownload<std::uint32_t> cells(queue_, paper_cells_, "paper map");
        const EarlyDownload<TracedPoint> outlines(queue_, outlines_, "outlines");
        const Polylines edges = polylines(queue_, faint_edges(queue_, reduced_));
        const Buffer<Segment> found = find_segments(edges);
        Buffer<Candidate> candidates;
        Buffer<std::int32_t> kept;
        if (found.size() >= 4) {
            map_gradients(edges.edges.points);
            profile(found);
            candidates = verify(propose());
            kept = select(candidates);
        }
        // The device verifies meanwhile.
        paper_.cells = cells.take();
        std::vector<Page> traced = traced_pages(outlines.take(), paper_, min_side_);
        std::vector<Page> lined;
        if (!candidates.empty()) {
            lined = to_pages(fit(candidates, kept.first(read_value(queue_, counts_).kept)));
        }
        std::vector<Quad> quads;
        for (Page& page : rank_pages(std::move(lined), std::move(traced), paper_)) {
            if (page.confidence >= min_confidence_) {
                if (page.is_traced || (quads.empty() && count_bent(page.rim) > 0)) {
                    refit(page);
                }
                quads.push_back(to_quad(page));
            }
        }
        return quads;
    }

private:
    Buffer<Rgba8> reduced_pixels() const { return {reduced_.memory(), size_.area()}; }

    void reduce() {
        reduced_ = queue_.image<Rgba8>(size_);
        whole_.launch("reduce_picture",
                      groups(ceil_div(size_.width, kStripWidth / factor_), size_.height), picture_,
                      picture_.size(), factor_, size_, reduced_pixels());
    }

    void trace_paper() {
        const int cell = std::max(
            1, static_cast<int>(std::lround(std::max(size_.width, size_.height) / kPaperSize)));
        const int reach = cell == 1 ? 2 : 1;
        const Size grid = grid_over(size_, cell);
        paper_.grid = grid;
        paper_.cell = cell;
        paper_.extent = {static_cast<float>(picture_.width()) / factor_,
                         static_cast<float>(picture_.height()) / factor_};
        const bool is_thumbnail = std::max(grid.width, grid.height) < kThumbnail;
        const std::size_t seeds = is_thumbnail ? 1 : kSeeds;
        const std::size_t tempers = is_thumbnail ? 1 : kTempers;
        const auto dilated = queue_.buffer<Rgba8>(grid.area());
        paper_cells_ = queue_.buffer<std::uint32_t>(grid.area());
        outlines_ = queue_.buffer<TracedPoint>(seeds * tempers * kRays);
        search_.launch("dilate_paper", items(grid), reduced_pixels(), size_, cell, reach, grid,
                       dilated);
        search_.launch("erode_paper", items(grid), dilated, reach, grid, paper_cells_);
        search_.launch("trace_outlines", groups(seeds, tempers), paper_cells_, grid, cell,
                       table(queue_, "rectangle rays", ray_directions), reduced_pixels(), size_,
                       outlines_);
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
                           reduced_pixels(), size_, std::min(min_confidence_, kPromisingConfidence),
                           candidates, counts_);
        });
        return candidates;
    }

    /// Lists the candidates that stay, and `counts_` says how many. It waits for the number of all
    /// candidates if that saves launches.
    Buffer<std::int32_t> select(const Buffer<Candidate>& candidates) const {
        const std::size_t room = candidates.size();
        const std::size_t places =
            room * room <= kPairsPerLaunch ? room : read_value(queue_, counts_).candidates;
        const std::size_t most = kPairsPerLaunch / std::max<std::size_t>(places, 1);
        const auto is_union = queue_.buffer<std::uint8_t>(places);
        auto kept = queue_.buffer<std::int32_t>(places);
        in_parts(places, most, [&](int first, std::size_t count) {
            search_.launch("find_unions", groups(count), first, candidates, counts_, is_union);
        });
        in_parts(places, most, [&](int first, std::size_t count) {
            search_.launch("drop_repeats", groups(count), first, candidates, is_union, kept,
                           counts_);
        });
        return kept;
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

    Float2 reduced(Float2 point) const {
        return {(point.x + 0.5F) / factor_ - 0.5F, (point.y + 0.5F) / factor_ - 0.5F};
    }

    Float2 enlarged(Float2 point) const {
        return {(point.x + 0.5F) * factor_ - 0.5F, (point.y + 0.5F) * factor_ - 0.5F};
    }

    /// Best first.
    std::vector<Page> to_pages(std::vector<FittedQuad> fitted) const {
        std::sort(fitted.begin(), fitted.end(), [](const FittedQuad& a, const FittedQuad& b) {
            return std::tie(b.score, a.slot) < std::tie(a.score, b.slot);
        });
        std::vector<Page> pages;
        for (const FittedQuad& quad : fitted) {
            const auto corner = [&](std::size_t i) {
                return reduced(meeting(quad.sides[(i + 3) % 4][1], quad.sides[i % 4][0]));
            };
            const Corners corners = {corner(0), corner(1), corner(2), corner(3)};
            if (is_convex_and_clockwise(corner_rays(corners, {}))) {
                Page& page = pages.emplace_back(Page{{}, quad.score, quad.confidence});
                page.stands_alone = quad.free_ends == kAllEnds;
                for (std::size_t side = 0; side < 4; ++side) {
                    const float* knots = quad.knots + 4 * side;
                    page.rim[side] =
                        side_through({corners[side], Float2{knots[0], knots[1]},
                                      Float2{knots[2], knots[3]}, corners[(side + 1) % 4]});
                }
            }
        }
        return pages;
    }

    /// Fits the sides to the edge at full resolution. Corners that lines gave stay. Waits.
    void refit(Page& page) const {
        constexpr float kTolerance = 0.75F;
        std::vector<Float4> stations;
        for (const Curve& side : page.rim) {
            for (int station = 0; station < kStations; ++station) {
                const float share = (station + 1.0F) / (kStations + 1);
                const Float2 point = side.at(share);
                const Float2 direction = side.direction_at(share);
                stations.push_back({point.x, point.y, direction.x, direction.y});
            }
        }
        const auto on_device = queue_.buffer<Float2>(stations.size());
        whole_.launch("locate_outline", groups(4), picture_, picture_.size(), factor_,
                      reduced_pixels(), size_, queue_.upload(stations), on_device);
        const std::vector<Float2> located = queue_.download(on_device);
        Rim rim = page.rim;
        for (std::size_t index = 0; index < 4; ++index) {
            std::vector<Float2> points;
            std::copy_if(&located[index * kStations], &located[index * kStations] + kStations,
                         std::back_inserter(points),
                         [&](Float2 point) { return paper_.shows(point); });
            const Curve& side = page.rim[index];
            const Curve fitted = fit_curve(points, side.start(), side.end(), kTolerance);
            if (!side.is_open && fitted.support > 0.5F && (page.is_traced || side.is_bent)) {
                rim[index] = fitted;
            }
            if (!page.is_traced) {
                rim[index].knots.front() = side.start();
                rim[index].knots.back() = side.end();
            }
        }
        if (!page.is_traced || join_corners(rim)) {
            page.rim = rim;
        }
    }

    Quad to_quad(const Page& page) const {
        Quad quad;
        quad.score = page.score;
        quad.confidence = page.confidence;
        for (std::size_t index = 0; index < 4; ++index) {
            const Curve& side = page.rim[index];
            quad.corners[index] = enlarged(side.start());
            quad.is_open[index] = side.is_open;
            const int vertices = side.is_bent && side.sag() > kLeastSag ? Curve::kPieces : 1;
            for (int knot = 0; knot < vertices; ++knot) {
                quad.outline.push_back(enlarged(side.knots[knot]));
            }
        }
        return quad;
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
    Buffer<std::uint32_t> paper_cells_;
    PaperMap paper_;
    Buffer<TracedPoint> outlines_;
    Buffer<std::int32_t> gradients_; ///< As cl/image/rectangles/evidence.h describes them.
    Buffer<Track> tracks_;
    Buffer<std::int32_t> profiles_;
    Buffer<Counts> counts_;
};

} // namespace

std::vector<Quad> search_quads(Queue& queue, const PictureView& picture,
                               const RectangleOptions& options) {
    return Search(queue, picture, options).run();
}

} // namespace ocellus::detail
