// Fills and copies that the driver's own commands cannot do.

// For rows with gaps, and elements of any size.
kernel void fill_rows(IMAGE(uchar, target), uint row_length, uint count,
                      global const uchar* element, uint element_bytes) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const size_t column = index % row_length;
    global uchar* bytes = ROW(target, index / row_length) + column * element_bytes;
    for (uint i = 0; i < element_bytes; ++i) {
        bytes[i] = element[i];
    }
}

// For DeviceTuning::checked.
kernel void copy_rows(IMAGE(const uchar, source), uint row_bytes, uint count,
                      IMAGE(uchar, target)) {
    const uint index = item_index();
    if (index < count) {
        const uint row = index / row_bytes;
        ROW(target, row)[index % row_bytes] = ROW(source, row)[index % row_bytes];
    }
}
