#pragma once

#include <ocellus/context.hpp>

#include <string>

namespace ocellus {

/// What the driver says of the context's device, and what the library has chosen for it, as lines
/// of "name: value" for a bug report. The wording may change.
OCELLUS_API std::string diagnostics(const Context& context);

} // namespace ocellus
