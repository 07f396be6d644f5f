#pragma once

// What the host side of every operation on volumes needs.

#include "runtime/operation.hpp"

#include <ocellus/option_table.hpp>
#include <ocellus/volume.hpp>

namespace ocellus::detail {

/// The argument for VOLUME(T, name) of cl/volume/volume.h.
inline DeviceRows volume_rows(DeviceRows rows, int slice_rows) {
    rows.pitch = static_cast<std::uint32_t>(rows.pitch) | static_cast<std::uint64_t>(slice_rows)
                                                              << 32U;
    return rows;
}

template <class T> void append_argument(Argument*& end, const VolumeView<T>& view) {
    append_argument(end, volume_rows(view.rows().bytes(), view.slice_rows()));
}
template <class T> void append_argument(Argument*& end, const Volume<T>& volume) {
    append_argument(end, volume.view());
}

/// "640x480x100".
std::string to_text(Size3 size);

/// The row "spacing" of an option table.
OptionInfo spacing_option(Spacing& spacing);

/// Refuses a side that is negative or too long, and spacings that are too unequal.
void check_volume(std::string_view operation, Size3 size, const Spacing& spacing);

template <class T> void reuse_or_allocate(Queue& queue, Volume<T>& output, Size3 size) {
    if (output.size() != size) {
        output = Volume<T>(); // lets the pool offer the old block again
        output = Volume<T>(queue, size);
    }
}

} // namespace ocellus::detail
