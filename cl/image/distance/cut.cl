// Cuts distances to a greatest one, with one work-item for each pixel. A pixel that is cut has no
// nearest site and no square. Either of those two images may be null.

kernel void cut_distances(int2 size, float greatest, IMAGE(float, distance), IMAGE(int, nearest),
                          IMAGE(long, squared)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y && fabs(ROW(distance, y)[x]) > greatest) {
        ROW(distance, y)[x] = copysign(greatest, ROW(distance, y)[x]);
        if (nearest) {
            ROW(nearest, y)[x] = -1;
        }
        if (squared) {
            ROW(squared, y)[x] = -1;
        }
    }
}
