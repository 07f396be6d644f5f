// From a region's integer sums to its least-squares plane, and to how much a quadric through the
// same pixels bends. One work-item does each fit.
#pragma once

#include "common/arithmetic.h"
#include "depth/planes/records.h"

typedef struct PlanePatch PlanePatch;
typedef struct PlaneSettings PlaneSettings;

// The kernels' side of ocellus::Plane.
typedef struct {
    float normal_x, normal_y, normal_z, distance;
    int pixels;
} Plane;

enum { kNoPlane = -1 };

// Fixed-point units. Terms stay below 2^20, so that centred sums over 2^23 pixels cannot overflow;
// larger pictures have to reach both limits at once to do so.
constant float kRayScale = 0x1p13f;
constant float kWScale = 0x1p15f;
constant float kQuadraticScale = 0x1p12f;
constant float kTermLimit = 0x1p20f;
constant float kWhitenedLimit = 15.0f;

// A pixel's terms. s and t are its ray in the coordinates of Whitening.
enum { kTermOne, kTermX, kTermY, kTermW, kTermSs, kTermSt, kTermTt };

// The sums are a lower triangle, row by row, so those of a plane begin those of a quadric.
INLINE int sum_index(int i, int j) {
    return max(i, j) * (max(i, j) + 1) / 2 + min(i, j);
}

// In fixed-point units. The sums are centred as integers, where nothing cancels; a wrap on the way
// undoes itself.
INLINE float covariance(global const long* sums, int i, int j, float per_pixel) {
    const ulong count = sums[0];
    const ulong sum_i = sums[sum_index(i, kTermOne)], sum_j = sums[sum_index(j, kTermOne)];
    const ulong mean_i = (long)(int)((long)sum_i * per_pixel);
    const ulong mean_j = (long)(int)((long)sum_j * per_pixel);
    const long rest_i = sum_i - count * mean_i, rest_j = sum_j - count * mean_j;
    const long centered = (ulong)sums[sum_index(i, j)] - mean_i * sum_j - mean_j * (ulong)rest_i;
    return centered * per_pixel - (rest_i * per_pixel) * (rest_j * per_pixel);
}

// The slopes (a, b) from the covariances of w with x and y. False if the pixels form a line.
INLINE bool solve_slopes(PlanePatch* patch, float xw, float yw) {
    const float determinant = patch->xx * patch->yy - patch->xy * patch->xy;
    if (!(determinant > 0x1p-14f * patch->xx * patch->yy && determinant > 0x1p-80f)) {
        return false;
    }
    const float scale = exact_divide(1, determinant);
    patch->a = (xw * patch->yy - yw * patch->xy) * scale;
    patch->b = (yw * patch->xx - xw * patch->xy) * scale;
    return true;
}

INLINE PlanePatch fit_patch(global const long* sums) {
    const float ray_unit = 1 / kRayScale, w_unit = 1 / kWScale;
    const float per_pixel = exact_divide(1, max(sums[0], 1L));
    PlanePatch patch;
    patch.count = sums[0];
    patch.x = sums[sum_index(kTermX, kTermOne)] * per_pixel * ray_unit;
    patch.y = sums[sum_index(kTermY, kTermOne)] * per_pixel * ray_unit;
    patch.w = sums[sum_index(kTermW, kTermOne)] * per_pixel * w_unit;
    patch.xx = covariance(sums, kTermX, kTermX, per_pixel) * (ray_unit * ray_unit);
    patch.xy = covariance(sums, kTermX, kTermY, per_pixel) * (ray_unit * ray_unit);
    patch.yy = covariance(sums, kTermY, kTermY, per_pixel) * (ray_unit * ray_unit);
    const float xw = covariance(sums, kTermX, kTermW, per_pixel) * (ray_unit * w_unit);
    const float yw = covariance(sums, kTermY, kTermW, per_pixel) * (ray_unit * w_unit);
    const float ww = covariance(sums, kTermW, kTermW, per_pixel) * (w_unit * w_unit);
    patch.a = patch.b = 0;
    patch.error = solve_slopes(&patch, xw, yw) ? fmax(ww - patch.a * xw - patch.b * yw, 0.0f) : -1;
    return patch;
}

// (a, b, c): the plane is (a, b, c) . p = 1.
INLINE float3 equation(PlanePatch patch) {
    return (float3)(patch.a, patch.b, patch.w - patch.a * patch.x - patch.b * patch.y);
}

INLINE float w_on_plane(float3 plane, float2 ray) {
    return fma(plane.x, ray.x, fma(plane.y, ray.y, plane.z));
}

// The unit of the tolerances: the noise, or up to twice that for a plane that the sensor warps.
INLINE float deviation(PlanePatch patch, PlaneSettings settings) {
    return clamp(exact_sqrt(fmax(patch.error, 0.0f)), settings.noise, 2 * settings.noise);
}

// Coordinates in which a patch's pixels have mean 0 and unit covariance. Each is a linear function
// of (x, y, 1), like a plane.
typedef struct {
    float3 s, t;
} Whitening;

INLINE Whitening whitening(PlanePatch patch) {
    const float shear = exact_divide(patch.xy, patch.xx);
    Whitening axes;
    axes.s = (float3)(1, 0, -patch.x) * exact_divide(1, exact_sqrt(patch.xx));
    axes.t = (float3)(-shear, 1, shear * patch.x - patch.y) *
             exact_divide(1, exact_sqrt(patch.yy - shear * patch.xy));
    return axes;
}

// The coefficients of s^2, s t and t^2 in the least-squares quadric for w, by Gauss-Jordan
// elimination. False if the pixels do not determine them.
INLINE bool fit_quadric(global const long* sums, float3* coefficients) {
    enum { kUnknowns = 5 };
    const int order[kUnknowns + 1] = {kTermX, kTermY, kTermSs, kTermSt, kTermTt, kTermW};
    const float per_pixel = exact_divide(1, sums[0]);
    float system[kUnknowns][kUnknowns + 1];
    for (int row = 0; row < kUnknowns; ++row) {
        for (int column = 0; column <= kUnknowns; ++column) {
            system[row][column] = covariance(sums, order[row], order[column], per_pixel);
        }
    }
    for (int pivot = 0; pivot < kUnknowns; ++pivot) {
        if (!(system[pivot][pivot] > 1)) { // no more spread than rounding gives
            return false;
        }
        const float scale = exact_divide(1, system[pivot][pivot]);
        for (int column = kUnknowns; column > pivot; --column) {
            system[pivot][column] *= scale;
            for (int row = 0; row < kUnknowns; ++row) {
                system[row][column] -=
                    row == pivot ? 0 : system[row][pivot] * system[pivot][column];
            }
        }
    }
    *coefficients = (float3)(system[2][kUnknowns], system[3][kUnknowns], system[4][kUnknowns]) *
                    (kQuadraticScale / kWScale);
    return true;
}

// The RMS angle, in radians, by which a plane turns when s * along_s + t * along_t is added to its
// equation.
INLINE float turning_angle(float3 plane, float3 along_s, float3 along_t) {
    const float3 by_s = exact_cross(along_s, plane), by_t = exact_cross(along_t, plane);
    return exact_divide(exact_sqrt(exact_dot3(by_s, by_s) + exact_dot3(by_t, by_t)),
                        exact_dot3(plane, plane));
}

// How far the quadric's tangent planes turn about their mean; infinite if there is no quadric.
INLINE float bend(global const long* sums, Whitening axes, PlanePatch patch) {
    float3 quadric;
    if (patch.error < 0 || !fit_quadric(sums, &quadric)) {
        return INFINITY;
    }
    return turning_angle(equation(patch), 2 * quadric.x * axes.s + quadric.y * axes.t,
                         quadric.y * axes.s + 2 * quadric.z * axes.t);
}

// About the standard error of `bend`. A sliver of a pole is too narrow to show that it is curved.
INLINE float bend_error(Whitening axes, PlanePatch patch) {
    const float of_coefficient =
        exact_sqrt(exact_divide(fmax(patch.error, 0.0f), max(patch.count, 1)));
    return 2 * of_coefficient * turning_angle(equation(patch), axes.s, axes.t);
}
