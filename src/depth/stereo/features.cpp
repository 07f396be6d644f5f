#include "depth/stereo/stages.hpp"
#include "primitives/range.hpp"

namespace ocellus::detail {
namespace {

Buffer<std::int32_t> grey_of(Queue& queue, const PictureView& picture,
                             const Buffer<std::int32_t>& used_bits) {
    const Size size{picture.width() + 2 * kGreyBorderX, picture.height() + 2 * kGreyBorderY};
    const bool is_float = picture.format().type == ChannelType::Float32;
    const Picture pixels = is_float ? fitted(queue, picture) : Picture(picture);
    auto grey = queue.buffer<std::int32_t>(size.area());
    Program(queue, "depth/stereo/grey.cl", picture_defines(picture.format()))
        .launch("make_grey", items(size), pixels, picture.size(), grey, used_bits);
    return grey;
}

} // namespace

GreyPair make_grey(Queue& queue, const PictureView& left, const PictureView& right) {
    GreyPair grey;
    if (left.format().type != ChannelType::Uint8) {
        grey.used_bits = zeros<std::int32_t>(queue, 1);
    }
    grey.left = grey_of(queue, left, grey.used_bits);
    grey.right = grey_of(queue, right, {});
    return grey;
}

Features describe_pair(Queue& queue, const Matching& matching, const GreyPair& grey) {
    const int right_columns = matching.columns + matching.padded_cells;
    const int right_words = on_cpu(queue) ? kNibbles / sizeof(std::int32_t) : 1;
    const auto rows_of = [&](int words) {
        return queue.buffer<std::int32_t>(Size{words, matching.height}.area());
    };
    Features features{rows_of(matching.columns), rows_of(right_columns * right_words),
                      rows_of(matching.columns * matching.axes / 2), rows_of(matching.columns)};
    const LaneProgram program(queue, "depth/stereo/census.cl");
    program.launch("describe_pair", program.covering(right_columns, matching.height), matching,
                   grey.left, grey.right, grey.used_bits, features.left, features.right,
                   features.penalties, features.textures);
    return features;
}

} // namespace ocellus::detail
