#pragma once

#include "ExpressionGenerator.h"

namespace testing {

/// A loop without its body. Each part is lines without their indent, or empty.
struct LoopFrame {
  std::string before;
  std::string pragma;
  std::string head;
  /// Follows the body's closing brace.
  std::string tail;
  std::string after;
  /// What the body uses to tell iterations apart. It is always small.
  Expression counter;
};

/// Writes the heads of random loops, all of which end after a few dozen iterations at most.
class LoopGenerator {
public:
  LoopGenerator(Random &random, ExpressionGenerator &expressions)
      : random(random), expressions(expressions) {}

  LoopFrame any(const std::string &counter, const Scope &scope);
  /// Counts up from 0 by 1 in an `int`, which is what most fixes want.
  static LoopFrame plain(const std::string &counter, const std::string &bound);
  std::string pragma();

private:
  LoopFrame ascending(const std::string &counter, const Scope &scope);
  LoopFrame descending(const std::string &counter, const Scope &scope);
  LoopFrame nearLimit(const std::string &counter);
  LoopFrame geometric(const std::string &counter, const Scope &scope);
  LoopFrame unusual(const std::string &counter, const Scope &scope);
  Expression bound(const Scope &scope, bool isNatural);

  Random &random;
  ExpressionGenerator &expressions;
};

/// `form` with `name` in place of each `@`.
std::string named(const std::string &form, const std::string &name);

} // namespace testing
