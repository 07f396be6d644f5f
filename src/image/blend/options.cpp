#include "runtime/option_table.hpp"

#include <ocellus/blender.hpp>

namespace ocellus {

OptionTable option_table(BlendOptions& options) {
    const OptionTable own{
        OptionInfo("blend", &options.blend, "feather|multiband",
                   "A weighted mean, or each band of detail mixed at its own scale"),
        OptionInfo("levels", &options.levels, "Multiband: halvings; else by the layers' size")
            .range(1, 12)
            .or_zero(),
    };
    return detail::joined({option_table(options.seams), own});
}

} // namespace ocellus
