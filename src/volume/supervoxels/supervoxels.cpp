#include "runtime/option_table.hpp"
#include "volume/supervoxels/stages.hpp"

namespace ocellus {

using namespace detail;
using namespace detail::slic;

template <class T>
BandsView::BandsView(Type type, const VolumeView<T>& values, int channels)
    : type_(type), channels_(channels), size_(values.size()), slice_rows_(values.slice_rows()),
      rows_(values.rows().bytes()) {
    static_assert(kMaxChannels == kMostChannels);
    require_between(kOperation, "the number of channels", channels, 1, kMaxChannels);
    require(size_.width % channels == 0, kOperation,
            "the view's width is no multiple of the number of channels");
    size_.width /= channels;
}

BandsView::BandsView(const VolumeView<std::uint8_t>& values, int channels)
    : BandsView(Type::Uint8, values, channels) {}
BandsView::BandsView(const VolumeView<std::uint16_t>& values, int channels)
    : BandsView(Type::Uint16, values, channels) {}
BandsView::BandsView(const VolumeView<std::int16_t>& values, int channels)
    : BandsView(Type::Int16, values, channels) {}
BandsView::BandsView(const VolumeView<float>& values, int channels)
    : BandsView(Type::Float32, values, channels) {}

Supervoxels supervoxels(Queue& queue, const BandsView& values, const SupervoxelOptions& options,
                        Supervoxels reuse) {
    const Size3 size = values.size();
    check_options(kOperation, options);
    check_volume(kOperation, size, options.spacing);
    require(!options.low || !options.high || *options.low < *options.high, kOperation,
            "the range's low end must be below its high end");
    require(options.mask.empty() || options.mask.size() == size, kOperation,
            "the volume is " + to_text(size) + " but mask is " + to_text(options.mask.size()) +
                "; they must have the same size");
    reuse_or_allocate(queue, reuse.labels, size);
    reuse.count = size.empty() ? 0 : connect(queue, cluster(queue, values, options), reuse.labels);
    return reuse;
}

} // namespace ocellus
