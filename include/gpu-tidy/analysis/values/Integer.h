#pragma once

#include <optional>
#include <string>

namespace clang::gputidy {

/// Holds every value of every 64-bit type, and their differences.
__extension__ using Integer = __int128;

std::string toString(Integer value);
inline Integer magnitude(Integer value) { return value < 0 ? -value : value; }
Integer greatestCommonDivisor(Integer a, Integer b);
/// The divisor is positive.
Integer divideRoundingUp(Integer dividend, Integer divisor);
Integer divideRoundingDown(Integer dividend, Integer divisor);
/// In [0, modulus).
Integer modulo(Integer value, Integer modulus);
/// Nothing when its magnitude would be above `limit`, which is at least 2^100.
std::optional<Integer> productWithin(Integer a, Integer b, Integer limit);

} // namespace clang::gputidy
