// What the host code and the kernels of registration share.
#pragma once

// Lengths are made pure numbers, so that fixed point suits any cloud: a residual is measured in
// `max_distance`, and a lever in the source's spread.
struct IcpStep {
    float rotation[9]; // by rows; Rusticl 22.3 miscounts an argument with an array of arrays
    float translation[3];
    float pivot[3]; // the moved source's middle, about which a step turns
    float inverse_spread;
    float max_distance;
    float inverse_loss_scale; // squared, in the unit of a residual
    int stride;               // every so many of the source's points take part
};

// Terms are added with this many bits after the point. Points with a longer lever are left out, so
// that the sums of 2^24 points fit 63 bits.
enum { kIcpFractionBits = 22, kIcpLongestLever = 128, kIcpMostPoints = 1 << 24 };

// A step's unknowns are a turn and a shift. Its sums are the lower triangle of the normal matrix,
// row by row, then the right-hand side, then the number of matches.
enum { kIcpUnknowns = 6, kIcpRightSide = 21, kIcpMatches = 27, kIcpSums = 28 };

// The sums that judge a result: such a triangle for the surfaces that agree, and then these.
enum {
    kFitLevers = 21,        // x, y, z
    kFitLeverProducts = 24, // xx, yy, zz, xy, yz, zx
    kFitPoints = 30,
    kFitMatches = 31,
    kFitAgreeing = 32,
    kFitSquaredDistances = 33,
    kFitSums = 34,
};

// As RegisterMethod.
enum { kIcpGicp, kIcpPlane, kIcpPoint };
