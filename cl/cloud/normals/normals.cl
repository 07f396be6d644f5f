// The least-squares plane through each point's neighbours: the eigenvector of their covariance with
// the least eigenvalue. A work-item takes one point.

#include "common/arithmetic.h"

// Jacobi's method converges quadratically; four sweeps bring a 3x3 matrix to float precision.
enum { kJacobiSweeps = 4 };

// Rotates the axes p and q of a symmetric matrix so that entry pq vanishes; r is the third axis.
INLINE void rotate_axes(float* pp, float* qq, float* pq, float* pr, float* qr, float3* p_axis,
                        float3* q_axis) {
    if (fabs(*pq) < 0x1p-40f) {
        return;
    }
    const float half_gap = 0.5f * (*qq - *pp);
    const float root = exact_sqrt(half_gap * half_gap + *pq * *pq);
    const float tangent = exact_divide(*pq, half_gap + (half_gap < 0 ? -root : root));
    const float cosine = exact_divide(1, exact_sqrt(tangent * tangent + 1));
    const float sine = tangent * cosine;
    *pp -= tangent * *pq;
    *qq += tangent * *pq;
    *pq = 0;
    const float4 p = (float4)(*p_axis, *pr);
    const float4 q = (float4)(*q_axis, *qr);
    const float4 new_p = cosine * p - sine * q;
    const float4 new_q = sine * p + cosine * q;
    *p_axis = new_p.xyz;
    *pr = new_p.w;
    *q_axis = new_q.xyz;
    *qr = new_q.w;
}

// The eigenvector and, in w, the value of the least eigenvalue. The matrix has trace 1, and is
// given as its diagonal and its entries xy, yz and zx. NaN if the middle value is at most `noise`:
// the points then lie on a line, and no plane fits them better than another.
INLINE float4 least_axis(float3 diagonal, float3 mixed, float noise) {
    float xx = diagonal.x, yy = diagonal.y, zz = diagonal.z;
    float xy = mixed.x, yz = mixed.y, zx = mixed.z;
    float3 x = (float3)(1, 0, 0), y = (float3)(0, 1, 0), z = (float3)(0, 0, 1);
    for (int sweep = 0; sweep < kJacobiSweeps; ++sweep) {
        rotate_axes(&xx, &yy, &xy, &zx, &yz, &x, &y);
        rotate_axes(&yy, &zz, &yz, &xy, &zx, &y, &z);
        rotate_axes(&zz, &xx, &zx, &yz, &xy, &z, &x);
    }
    const float4 least = yy < zz ? (float4)(y, yy) : (float4)(z, zz);
    const float middle = max(min(xx, yy), min(max(xx, yy), zz));
    return middle <= noise ? (float4)(NAN) : xx < least.w ? (float4)(x, xx) : least;
}

// The normal and, in w, the curvature. Offsets from `point` keep the sums small.
INLINE float4 fit_plane(global const float* points, global const int* neighbors, int length,
                        float3 point) {
    float3 mean = 0;
    int count = 0;
    for (; count < length && neighbors[count] >= 0; ++count) {
        mean += vload3(neighbors[count], points) - point;
    }
    if (count < 3) {
        return (float4)(NAN);
    }
    mean *= exact_divide(1, count);
    float3 diagonal = 0;
    float3 mixed = 0;
    for (int i = 0; i < count; ++i) {
        const float3 offset = vload3(neighbors[i], points) - point - mean;
        diagonal += offset * offset;
        mixed += offset * offset.yzx;
    }
    const float trace = diagonal.x + diagonal.y + diagonal.z;
    if (!(trace > 0x1p-100f && trace < 0x1p100f)) {
        return (float4)(NAN);
    }
    const float scale = exact_divide(1, trace);
    // What rounding leaves across a line: that of these sums, and that of the coordinates.
    const float3 last_places = point * 0x1p-24f;
    const float noise = 0x1p-21f + count * exact_dot3(last_places, last_places) * scale;
    return least_axis(diagonal * scale, mixed * scale, noise);
}

// Row n of the neighbours belongs to point first + n. With offsets, `row_length` is the most that
// is read of each. The viewpoint's w is 1 for a point, and 0 for a direction.
kernel void fit_normals(global const float* points, uint first, uint count,
                        global const long* offsets, int row_length, global const int* neighbors,
                        float4 viewpoint, global float* normals, global float* curvature) {
    const uint row = item_index();
    if (row >= count) {
        return;
    }
    const long start = offsets ? offsets[row] : (long)row * row_length;
    const int length = offsets ? min((int)(offsets[row + 1] - start), row_length) : row_length;
    const float3 point = vload3(first + row, points);
    const float4 plane = fit_plane(points, neighbors + start, length, point);
    const bool faces_away = exact_dot3(plane.xyz, viewpoint.xyz - viewpoint.w * point) < 0;
    vstore3(faces_away ? -plane.xyz : plane.xyz, first + row, normals);
    curvature[first + row] = plane.w < 0 ? 0 : plane.w;
}

// Copies of a point share its neighbourhood, so only the one with the lowest index searches for it.
// A depth frame's holes are often tens of thousands of copies of (0, 0, 0).
kernel void spare_copies(global const int* originals, uint count, float radius,
                         global float* radii) {
    const uint i = item_index();
    if (i < count) {
        radii[i] = originals[i] == i ? radius : -1;
    }
}

kernel void fill_in_copies(global const int* originals, uint count, global float* normals,
                           global float* curvature) {
    const uint i = item_index();
    if (i < count && originals[i] >= 0 && originals[i] != i) {
        vstore3(vload3(originals[i], normals), i, normals);
        curvature[i] = curvature[originals[i]];
    }
}
