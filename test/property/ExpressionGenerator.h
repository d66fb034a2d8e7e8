#pragma once

#include "Random.h"
#include "Scope.h"

namespace testing {

/// Writes random expressions without side effects. A `size` is their number of operators, roughly.
class ExpressionGenerator {
public:
  explicit ExpressionGenerator(Random &random) : random(random) {}

  /// Replaces each placeholder by a random expression:
  ///   `$r` a float          `$n` an integer       `$c` a condition
  ///   `$v` a float, and `$u` an integer, that use no loop's counter
  ///   `$i` the innermost counter                  `$x` an index
  ///   `$e` an element to read                     `$w` an element to write
  /// A capital letter gives it the parentheses that the operand of a cast needs.
  std::string fill(const std::string &form, const Scope &scope);

  /// One of `usual`, or as often as the scope says one of `odd`.
  std::string choose(const Scope &scope, const std::vector<std::string> &usual,
                     const std::vector<std::string> &odd) {
    return random.pick(random.chance(scope.oddness) ? odd : usual);
  }

  Expression integer(const Scope &scope, int size);
  Expression integerWithin(Range range, const Scope &scope);
  IntegerType integerType(const Scope &scope);

private:
  Expression integerLeaf(const Scope &scope);
  Expression integerOperation(const Scope &scope, int size);
  Expression integerCall(const Scope &scope, int size);
  Expression cast(const Expression &value, const Scope &scope);
  Expression index(const Scope &scope);
  Expression element(const Scope &scope, bool isWritten);
  Expression real(const Scope &scope, int size);
  Expression realLeaf(const Scope &scope);
  Expression condition(const Scope &scope);
  Expression placeholder(char letter, const Scope &scope);

  Random &random;
};

} // namespace testing
