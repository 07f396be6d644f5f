#pragma once

// The host's side of cl/primitives/batch.h.

#include "runtime/operation.hpp"

#include <ocellus/volume.hpp>

namespace ocellus::detail {

/// `others` and BATCHED. A GPU's program for one picture leaves batches out, which saves registers.
/// A CPU has one program for both.
inline Defines batch_defines(const Queue& queue, int pictures, Defines others = {}) {
    others.emplace_back("BATCHED", pictures > 1 || on_cpu(queue));
    return others;
}

/// Repeats a range of groups or tasks for each picture.
inline Range for_each_of(int pictures, Range range) {
    range.counts[2] *= static_cast<std::size_t>(pictures);
    return range;
}

/// Of one picture of a stack.
inline Size size_in_stack(Size stack, int pictures) {
    return {stack.width, stack.height / pictures};
}

/// Refuses pictures that differ in size or format, by the `noun` and number of the first that does.
void require_uniform(std::string_view operation, std::string_view noun,
                     const std::vector<PictureView>& pictures);

/// How many pictures of `size` one set of launches takes: at least one.
std::size_t pictures_per_pass(Size size);

/// `count` pictures from `first`, one below the other. They are copied unless they lie so already.
Picture stack_of(Queue& queue, const std::vector<PictureView>& pictures, int first,
                 std::size_t count);

/// Makes `output` a stack of `pictures` of `size`, keeping the caller's if it fits and has no rows
/// between its slices.
template <class T>
void reuse_or_allocate(Queue& queue, Volume<T>& output, Size size, int pictures) {
    const Size3 wanted{size.width, size.height, pictures};
    if (output.size() != wanted || output.slice_rows() != size.height) {
        output = Volume<T>();
        output = Volume<T>(queue, wanted);
    }
}

/// Some slices of such a stack as one image; empty if the stack is.
template <class T> ImageView<T> slices_of(const Volume<T>& stack, int first, std::size_t count) {
    const Size size = stack.size().slice();
    return stack.empty() ? ImageView<T>()
                         : stack.rows().region({0, first * size.height, size.width,
                                                static_cast<int>(count) * size.height});
}

} // namespace ocellus::detail
