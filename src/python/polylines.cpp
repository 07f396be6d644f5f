#include "keywords.hpp"

#include <ocellus/polylines.hpp>

namespace ocellus::python {
namespace {

// The chains of a picture or of a drawing.
class EdgeSource {
public:
    explicit EdgeSource(Keywords& keywords) {
        keywords.read("drawing", is_drawing_);
        if (is_drawing_) {
            keywords.read(option_table(drawing_));
        } else {
            keywords.read("bgr", bgr_).read(option_table(picture_));
        }
    }

    Edges edges_of(Queue& queue, const Memory& image) const {
        return is_drawing_ ? trace_drawing(queue, image.image<std::uint8_t>(), drawing_)
                           : edges(queue, image.picture(bgr_), picture_);
    }

    Polylines polylines_of(Queue& queue, const Memory& image, PolylineOptions options) const {
        options.edges = picture_;
        return is_drawing_ ? polylines(queue, edges_of(queue, image), options)
                           : polylines(queue, image.picture(bgr_), options);
    }

private:
    bool is_drawing_ = false;
    bool bgr_ = false;
    EdgeOptions picture_;
    DrawingOptions drawing_;
};

Arrays find_edges(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    keywords.finish();
    return session.run([&](Queue& queue) {
        const Edges found = source.edges_of(queue, image);
        return Arrays{found.points, found.chains, edge_map(queue, found)};
    });
}

Arrays find_polylines(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    PolylineOptions options;
    keywords.read(option_table(options)).finish();
    const Polylines found =
        session.run([&](Queue& queue) { return source.polylines_of(queue, image, options); });
    return {found.vertices, found.paths};
}

Memory find_segments(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    PolylineOptions outlines;
    SegmentOptions options;
    keywords.read(option_table(outlines)).read(option_table(options)).finish();
    return session.run([&](Queue& queue) {
        return segments(queue, source.polylines_of(queue, image, outlines), options);
    });
}

Memory binarize(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    InkThreshold threshold = InkThreshold::Auto;
    if (nb::isinstance<nb::str>(given["threshold"])) {
        keywords.choose("threshold", threshold.rule,
                        {{"auto", InkThreshold::Auto}, {"adaptive", InkThreshold::Adaptive}});
    } else if (!given["threshold"].is_none()) {
        threshold.rule = InkThreshold::Fixed;
        keywords.read("threshold", threshold.level);
    }
    return session.run(
        [&](Queue& queue) { return binarize_drawing(queue, image.picture(), threshold); });
}

} // namespace

const Binding kPolylinesCalls([](nb::module_& module) {
    publish_options<EdgeOptions>(module, "EdgeOptions");
    publish_options<DrawingOptions>(module, "DrawingOptions");
    publish_options<PolylineOptions>(module, "PolylineOptions");
    publish_options<SegmentOptions>(module, "SegmentOptions");
    module.def("binarize_drawing", binarize);
    module.def("edges", find_edges);
    module.def("polylines", find_polylines);
    module.def("segments", find_segments);
});

} // namespace ocellus::python
