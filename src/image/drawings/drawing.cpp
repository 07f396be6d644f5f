// The front end for binary edge maps and line drawings.
#include "image/chains/chains.hpp"
#include "image/drawings/layout.h"
#include "primitives/scan.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/polylines.hpp>

namespace ocellus {

namespace {

using namespace detail;

constexpr std::string_view kOperation = "trace_drawing";
// Beyond this, a float no longer tells one pixel from the next.
constexpr int kLongestSide = 1 << 24;
// Thinning is checked after 4, 8, 16, ... passes, and at least this often.
constexpr int kMostPassesPerCheck = 64;

/// A drawing in the layout of cl/image/drawings/layout.h, and the steps that turn it into linked
/// points.
class Ink {
public:
    Ink(Queue& queue, const ImageView<std::uint8_t>& drawing)
        : queue_(queue), program_(queue, "image/drawings/drawing.cl"), size_(drawing.size()),
          stride_(ceil_div(size_.width, kWordPixels) + 1), words_(stride_ * size_.height),
          bits_(queue.buffer<std::uint32_t>(words_ + 2 * kBlankRows * stride_)),
          spare_(queue.buffer<std::uint32_t>(bits_.size())) {
        program_.launch("pack_drawing", items(bits_.size()), drawing, size_, stride_, bits_,
                        spare_);
    }

    /// Peels thick strokes until a pass from either side removes nothing.
    void thin() {
        const auto thick = queue_.buffer<std::uint32_t>(bits_.size());
        program_.launch("find_thick_ink", items(words_), bits_, stride_, words_, thick);
        const auto last_useful_pass = zeros<std::int32_t>(queue_, 1);
        int pass = 0;
        do {
            const int last_pass = pass + std::clamp(pass, 4, kMostPassesPerCheck);
            while (pass < last_pass) {
                program_.launch("thin_once", items(words_), bits_, thick, stride_, words_, ++pass,
                                spare_, last_useful_pass);
                std::swap(bits_, spare_);
            }
        } while (read_value(queue_, last_useful_pass) > pass - 2);
    }

    /// Follows `thin`, whose last pass left the same bits in both buffers.
    void bridge_gaps() {
        program_.launch("bridge_gaps", items(words_), spare_, stride_, words_, bits_);
    }

    LinkedPoints link() const {
        const auto junctions = queue_.buffer<std::uint64_t>(words_);
        const auto starts = queue_.buffer<std::uint32_t>(words_);
        program_.launch("find_junctions", items(words_), bits_, stride_, words_, junctions, starts);
        const std::uint32_t count = read_value(queue_, exclusive_scan(queue_, starts, starts));
        require(count <= kMaxPoints, kOperation, "the chains have 2^29 points or more");

        LinkedPoints linked;
        linked.size = size_;
        linked.points = queue_.buffer<EdgePoint>(count);
        linked.links = queue_.buffer<Links>(count);
        linked.junctions = queue_.buffer<std::uint8_t>(count);
        program_.launch("list_inked_points", items(words_), bits_, stride_, words_, junctions,
                        starts, linked.points);
        program_.launch("link_drawing", items(count), bits_, stride_, junctions, starts,
                        linked.points, static_cast<int>(count), linked.links, linked.junctions);
        return linked;
    }

private:
    Queue& queue_;
    Program program_;
    Size size_;
    int stride_;
    int words_; ///< Of the picture's rows.
    Buffer<std::uint32_t> bits_;
    Buffer<std::uint32_t> spare_;
};

LinkedPoints link_drawing(Queue& queue, const ImageView<std::uint8_t>& drawing, bool keep_gaps) {
    Ink ink(queue, drawing);
    ink.thin();
    if (!keep_gaps) {
        ink.bridge_gaps();
    }
    return ink.link();
}

} // namespace

OptionTable option_table(DrawingOptions& options) {
    return {
        OptionInfo("keep_gaps", &options.keep_gaps, "Do not bridge one-pixel gaps"),
        OptionInfo("min_length", &options.min_length, "Drop chains of fewer pixels")
            .in("pixels")
            .range(1),
    };
}

Edges trace_drawing(Queue& queue, const ImageView<std::uint8_t>& drawing,
                    const DrawingOptions& options, Edges reuse) {
    check_options(kOperation, options);
    require_between(kOperation, "the drawing's longer side",
                    std::max(drawing.width(), drawing.height()), 0, kLongestSide);
    if (drawing.empty()) {
        return {drawing.size(), {}, {}};
    }
    return order_chains(queue, link_drawing(queue, drawing, options.keep_gaps), options.min_length,
                        std::move(reuse));
}

} // namespace ocellus
