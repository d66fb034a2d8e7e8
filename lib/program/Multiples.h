// What the host's conditions say of the numbers that it launches with.
#pragma once

#include "gpu-tidy/analysis/values/Operators.h"

namespace clang::gputidy {

/// With each minimum or maximum replaced by the side that the conditions choose.
Polynomial settledBy(ArrayRef<Comparison> conditions, const Polynomial &value, Symbols &symbols);

/// A number that divides the value, by its constant factors and tests such as `n % 32 == 0`.
Integer divisorOf(const Polynomial &value, ArrayRef<Comparison> conditions, Symbols &symbols);

/// Where all cancels but what quotients round away, as in `n - 32 * (n / 32)`, for sizes that are
/// not negative.
std::optional<Integer> leastOf(const Polynomial &value, Symbols &symbols);

/// It equals `part`, or each of its terms has that product for a factor.
bool isMultipleOf(const Polynomial &whole, const Polynomial &part);

} // namespace clang::gputidy
