#include "primitives/batch.hpp"

namespace ocellus::detail {
namespace {

/// For a picture of a stack, which is small enough to have fewer than 2^31 bytes.
ImageView<std::uint8_t> as_bytes(const PictureView& picture) {
    const Size size{static_cast<int>(picture.bytes().row_bytes), picture.height()};
    return {picture.memory(), size, picture.pitch(), picture.offset()};
}

bool follows(const PictureView& above, const PictureView& below) {
    return below.memory() == above.memory() && below.pitch() == above.pitch() &&
           below.offset() == above.offset() + above.pitch() * above.height();
}

} // namespace

void require_uniform(std::string_view operation, std::string_view noun,
                     const std::vector<PictureView>& pictures) {
    const auto refuse_at = [&](std::size_t i, const std::string& own, const std::string& first) {
        const std::string name(noun);
        refuse(operation, "the batch is ragged: " + name + " " + std::to_string(i) + own + name +
                              " 0" + first);
    };
    for (std::size_t i = 1; i < pictures.size(); ++i) {
        if (pictures[i].size() != pictures[0].size()) {
            refuse_at(i, " is " + to_text(pictures[i].size()) + ", and ",
                      " is " + to_text(pictures[0].size()));
        }
        if (pictures[i].format() != pictures[0].format()) {
            refuse_at(i, " has another pixel format than ", "");
        }
    }
    require(pictures.empty() || pictures.size() * pictures[0].size().area() <= INT32_MAX, operation,
            "a batch must have fewer than 2^31 pixels");
}

std::size_t pictures_per_pass(Size size) {
    // As many pixels as a photograph has, which bounds the scratch memory and each launch's time.
    constexpr std::size_t kPixels = std::size_t{1} << 24;
    // A launch's third axis has 65535 groups, of which a picture may take one for every 8 rows.
    constexpr std::size_t kRowGroups = 65535;
    const std::size_t fitting = std::min(kPixels / std::max<std::size_t>(size.area(), 1),
                                         kRowGroups / std::max(ceil_div(size.height, 8), 1));
    return std::max<std::size_t>(fitting, 1);
}

Picture stack_of(Queue& queue, const std::vector<PictureView>& pictures, int first,
                 std::size_t count) {
    const auto begin = pictures.begin() + first;
    const auto end = begin + static_cast<std::ptrdiff_t>(count);
    const Size size{begin->width(), begin->height() * static_cast<int>(count)};
    if (std::adjacent_find(begin, end, std::not_fn(follows)) == end) {
        return Picture({begin->format(), begin->memory(), size, begin->pitch(), begin->offset()});
    }
    Picture stack = queue.picture(begin->format(), size);
    int top = 0;
    for (auto picture = begin; picture != end; ++picture, top += begin->height()) {
        queue.copy(as_bytes(*picture),
                   as_bytes(stack.region({0, top, size.width, begin->height()})));
    }
    return stack;
}

} // namespace ocellus::detail
