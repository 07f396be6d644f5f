#include "runtime/operation.hpp"

#include <cmath>
#include <locale>
#include <sstream>

namespace ocellus::detail {

std::string to_text(Size size) {
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

std::string to_text(double number) {
    constexpr int kFloatDigits = 7;
    constexpr double kLargestWhole = 1e15;
    if (std::abs(number) < kLargestWhole && number == std::floor(number)) {
        return std::to_string(static_cast<long long>(number));
    }
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(kFloatDigits);
    text << number;
    return text.str();
}

void refuse(std::string_view operation, std::string_view problem) {
    throw InvalidArgument(std::string(operation) + ": " + std::string(problem));
}

void require_between(std::string_view operation, std::string_view name, double value, double low,
                     double high) {
    if (std::isnan(value) || value < low || value > high) {
        const std::string range = std::isinf(high)
                                      ? "at least " + to_text(low)
                                      : "between " + to_text(low) + " and " + to_text(high);
        refuse(operation, std::string(name) + " is " + to_text(value) + "; it must be " + range);
    }
}

void require_positive(std::string_view operation, std::string_view name, double value) {
    if (!std::isfinite(value) || value <= 0) {
        refuse(operation,
               std::string(name) + " is " + to_text(value) + "; it must be finite and above 0");
    }
}

void require_same_size(std::string_view operation, std::string_view first_name, Size first,
                       std::string_view second_name, Size second) {
    if (first != second) {
        refuse(operation, std::string(first_name) + " is " + to_text(first) + " but " +
                              std::string(second_name) + " is " + to_text(second) +
                              "; they must have the same size");
    }
}

} // namespace ocellus::detail
