// Draws edge points into a cleared image, with one work-item for each point. Points that share a
// pixel write the same value.

kernel void draw_points(global const float4* points, uint count, IMAGE(uchar, map), int width,
                        int height) {
    if (item_index() < count) {
        const int2 pixel = convert_int2_sat_rte(points[item_index()].xy);
        ROW(map, clamp(pixel.y, 0, height - 1))[clamp(pixel.x, 0, width - 1)] = 255;
    }
}
