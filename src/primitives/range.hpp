#pragma once

#include <ocellus/range.hpp>

namespace ocellus::detail {

/// For an operation that judges colour or contrast: the picture in its own format, with the rule's
/// range stretched over all that cl/common/picture.h reads. An 8-bit picture is returned as it is,
/// and must outlive the result. In a stack of `pictures`, each has its own range. Does not wait.
Picture fitted(Queue& queue, const PictureView& picture, int pictures = 1);

} // namespace ocellus::detail
