#pragma once

#include "image/seams/layer_set.hpp"

namespace ocellus::detail {

/// For each layer, the factors that make it agree with the others where they overlap. `layers` are
/// those that the set was made of. Waits.
std::vector<Rgb32f> find_gains(Queue& queue, const LayerSet& set,
                               const std::vector<PanoramaLayer>& layers);

inline OptionInfo gain_option(bool& gain) {
    return {"gain", &gain, "Even out exposure and white balance, by the overlaps"};
}

} // namespace ocellus::detail
