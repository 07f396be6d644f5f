// All the framework that these programs have. They live in `released`, with a using-directive
// inside it, so that their own names hide any that the library gains later.
#pragma once

#include <cmath>
#include <cstdio>

#define CHECK(...) released::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

namespace released {

inline int failures = 0;

inline void check(bool holds, const char* text, const char* file, int line) {
    if (!holds) {
        std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        ++failures;
    }
}

inline int exit_status() {
    return failures == 0 ? 0 : 1;
}

inline bool about(double value, double truth, double tolerance = 1e-4) {
    return std::abs(value - truth) <= tolerance;
}

template <class Vector> bool about3(const Vector& v, const Vector& truth, double tolerance = 1e-4) {
    return about(v.x, truth.x, tolerance) && about(v.y, truth.y, tolerance) &&
           about(v.z, truth.z, tolerance);
}

template <class Exception, class Call> bool throws(const Call& call) {
    try {
        call();
    } catch (const Exception& error) {
        return error.what()[0] != '\0';
    }
    return false;
}

/// An options struct as it is by default, and as `spelt` gives it by position. Checking the fields
/// of both against the same values holds the defaults and the order of the fields.
template <class Options> struct DefaultAnd {
    explicit DefaultAnd(const Options& spelt) : both{Options{}, spelt} {}
    const Options* begin() const { return both; }
    const Options* end() const { return both + 2; }

    Options both[2];
};

} // namespace released
