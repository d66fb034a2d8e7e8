#include "gpu-tidy/analysis/values/Integer.h"

#include "gpu-tidy/support/Assert.h"

namespace clang::gputidy {

std::string toString(Integer value) {
  if (value < 0)
    return "-" + toString(-value);
  return (value >= 10 ? toString(value / 10) : "") + static_cast<char>('0' + value % 10);
}

Integer greatestCommonDivisor(Integer a, Integer b) {
  return b == 0 ? magnitude(a) : greatestCommonDivisor(b, a % b);
}

Integer modulo(Integer value, Integer modulus) {
  Integer remainder = value % modulus;
  return remainder < 0 ? remainder + modulus : remainder;
}

Integer divideRoundingUp(Integer dividend, Integer divisor) {
  return (dividend + modulo(-dividend, divisor)) / divisor;
}

Integer divideRoundingDown(Integer dividend, Integer divisor) {
  GPU_TIDY_ASSERT(divisor > 0, "the divisor is positive");
  return -divideRoundingUp(-dividend, divisor);
}

std::optional<Integer> productWithin(Integer a, Integer b, Integer limit) {
  // Dividing 128 bits is slow, and nearly all numbers are small.
  bool areSmall = (magnitude(a) | magnitude(b)) >> 50 == 0;
  if (areSmall || b == 0 || magnitude(a) <= limit / magnitude(b))
    return a * b;
  return std::nullopt;
}

} // namespace clang::gputidy
