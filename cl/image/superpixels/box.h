// How a group shares out the pixels of a box, which is left, top, right and bottom, the last two
// excluded. Its work-items stand in kBoxRows rows of kBoxColumns, and move across the box, then
// down.
#pragma once

enum {
    kBoxColumns = GROUP_SIZE < 8 ? 1 : GROUP_SIZE / 8,
    kBoxRows = GROUP_SIZE / kBoxColumns,
};

INLINE uint first_column_in(int4 box) {
    return box.x + local_index() % kBoxColumns;
}

// For a work-item that takes `batch_rows` consecutive rows at a time. Its last batch may reach
// below the box.
INLINE uint first_row_in(int4 box, int batch_rows) {
    return box.y + local_index() / kBoxColumns * batch_rows;
}
