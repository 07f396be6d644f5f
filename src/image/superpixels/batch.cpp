// A batch in passes, each of which takes a stack of pictures through the stages.

#include "image/superpixels/stages.hpp"

#include <ocellus/batch.hpp>

namespace ocellus {

using namespace detail;
using namespace detail::clustering;

namespace {

constexpr std::string_view kName = "batch_superpixels";

/// Joins the passes' records, which have a row for each picture.
Image<Superpixel> joined(Queue& queue, const std::vector<Image<Superpixel>>& passes, Size size) {
    auto all = queue.image<Superpixel>(size);
    const auto is_short = [&](const auto& pass) { return pass.width() < size.width; };
    if (std::any_of(passes.begin(), passes.end(), is_short)) {
        queue.fill(BufferView<std::uint8_t>(all.memory(), size.area() * sizeof(Superpixel)), 0);
    }
    int top = 0;
    for (const Image<Superpixel>& pass : passes) {
        const Size used{std::min(pass.width(), size.width), pass.height()};
        queue.copy(pass.region({0, 0, used.width, used.height}),
                   all.region({0, top, used.width, used.height}));
        top += pass.height();
    }
    return all;
}

} // namespace

Superpixels SuperpixelBatch::picture(Queue& queue, int number) const {
    require_between("SuperpixelBatch::picture", "number", number, 0,
                    static_cast<double>(counts.size()) - 1);
    const int count = counts[static_cast<std::size_t>(number)];
    const auto records = queue.buffer<Superpixel>(static_cast<std::size_t>(count));
    queue.copy(regions.region({0, number, count, 1}), {records.memory(), {count, 1}});
    return {Image<std::int32_t>(labels.slice(number), labels.owner()), records, {}};
}

SuperpixelBatch batch_superpixels(Queue& queue, const std::vector<PictureView>& pictures,
                                  const SuperpixelOptions& options,
                                  const std::vector<ImageView<std::uint8_t>>& masks,
                                  SuperpixelBatch reuse) {
    require_uniform(kName, "picture", pictures);
    require_uniform(kName, "mask", {masks.begin(), masks.end()});
    require(masks.empty() || masks.size() == pictures.size(), kName,
            "there must be one mask for each picture");
    const Size size = pictures.empty() ? Size{} : pictures[0].size();
    SuperpixelOptions own = options;
    own.mask = masks.empty() ? options.mask : masks[0];
    check_request(own, size, false);
    const auto total = static_cast<int>(pictures.size());
    reuse_or_allocate(queue, reuse.labels, size, total);
    if (reuse.labels.empty()) {
        return {reuse.labels, queue.image<Superpixel>({0, total}), std::vector<int>(total)};
    }

    // Only in these cases must the labels be counted before they are painted.
    const bool goes_alone = !own.mask.empty() || size.height > kMaxUnscannedRows;
    std::vector<Image<Superpixel>> passes;
    reuse.counts.clear();
    const auto run_pass = [&](int first, std::size_t count) {
        own.mask = masks.empty() ? options.mask : masks[first];
        const Picture stack = stack_of(queue, pictures, first, count);
        const Inputs inputs{stack, {}, {}, static_cast<int>(count)};
        const Records records =
            run_stages(queue, inputs, own, slices_of(reuse.labels, first, count));
        const Size rows{static_cast<int>(records.regions.size() / count), inputs.pictures};
        passes.emplace_back(ImageView<Superpixel>(records.regions.memory(), rows),
                            records.regions.owner());
        reuse.counts.insert(reuse.counts.end(), records.counts.begin(), records.counts.end());
    };
    in_parts(pictures.size(), goes_alone ? 1 : pictures_per_pass(size), run_pass);
    const int most = *std::max_element(reuse.counts.begin(), reuse.counts.end());
    reuse.regions = joined(queue, passes, {most, total});
    return reuse;
}

} // namespace ocellus
