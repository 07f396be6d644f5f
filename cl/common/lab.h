// sRGB to CIE Lab (D65), eight pixels at a time. Polynomials stand in for the powers, so there is
// no table to gather from and every device gives the same bits. The error is below 0.2 units.
//
// The steps are srgb_to_xyz, lab_responses and pack_lab. Together they form one long chain of
// dependent operations, so a CPU does better to take a row through one step at a time.
#pragma once

typedef struct {
    float8 x, y, z;
} Xyz8;

// `value` is in 0..1.
INLINE float8 srgb_to_linear(float8 value) {
    float8 curve = fma(value, (float8)0.088399697f, (float8)-0.30930118f);
    curve = fma(curve, value, (float8)0.66797427f);
    curve = fma(curve, value, (float8)0.51944547f);
    curve = fma(curve, value, (float8)0.032684961f);
    curve = fma(curve, value, (float8)0.0009206942f);
    return value > 0.04045f ? curve : value * (1 / 12.92f);
}

// The cube root, with CIE's straight toe.
INLINE float8 lab_response(float8 value) {
    // A float's bits are nearly its logarithm, so this is value^(-1/3) to within 4%.
    const float8 bits = convert_float8(as_int8(value));
    const float8 guess =
        as_float8(convert_int8(fma(bits, (float8)-0.33333334f, (float8)1419910400.0f)));
    const float8 root = value * guess * guess;
    const float8 excess = root * guess;
    const float8 correction =
        fma(fma(excess, (float8)0.55642072f, (float8)-1.78340676f), excess, (float8)2.22699145f);
    return value > 0.008856452f ? root * correction
                                : fma(value, (float8)7.787037f, (float8)0.13793103f);
}

INLINE float8 mix_channels(float8 red, float8 green, float8 blue, float3 shares) {
    return fma(red, (float8)shares.x, fma(green, (float8)shares.y, blue * shares.z));
}

// X, Y and Z as shares of the white point's, from channels in 0..1.
INLINE Xyz8 srgb_to_xyz(float8 red, float8 green, float8 blue) {
    const float8 r = srgb_to_linear(red);
    const float8 g = srgb_to_linear(green);
    const float8 b = srgb_to_linear(blue);
    const Xyz8 xyz = {mix_channels(r, g, b, (float3)(0.433953f, 0.376219f, 0.189828f)),
                      mix_channels(r, g, b, (float3)(0.212671f, 0.715160f, 0.072169f)),
                      mix_channels(r, g, b, (float3)(0.017758f, 0.109477f, 0.872765f))};
    return xyz;
}

INLINE Xyz8 lab_responses(Xyz8 xyz) {
    const Xyz8 responses = {lab_response(xyz.x), lab_response(xyz.y), lab_response(xyz.z)};
    return responses;
}

// From the low byte up: 2.55 L, a + 128 and b + 128, rounded. Every sRGB colour fits.
INLINE int8 pack_lab(Xyz8 responses) {
    const float8 l = fma(responses.y, (float8)116.0f, (float8)-16.0f);
    const float8 a = (responses.x - responses.y) * 500.0f;
    const float8 b = (responses.y - responses.z) * 200.0f;
    return convert_int8(fma(l, (float8)2.55f, (float8)0.5f)) | convert_int8(a + 128.5f) << 8 |
           convert_int8(b + 128.5f) << 16;
}
