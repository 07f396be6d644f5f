// The two ends of voronoi_labels, with one work-item for each pixel: the mask that goes into a
// distance transform, and the label of the nearest site that comes out.

kernel void mark_unlabeled(IMAGE(const int, labels), int2 size, int unlabeled, IMAGE(uchar, mask)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        ROW(mask, y)[x] = ROW(labels, y)[x] == unlabeled;
    }
}

kernel void look_up_labels(IMAGE(const int, labels), int2 size, int unlabeled,
                           IMAGE(const int, nearest), IMAGE(int, cells)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const int site = ROW(nearest, y)[x];
        ROW(cells, y)[x] = site < 0 ? unlabeled : ROW(labels, site / size.x)[site % size.x];
    }
}
