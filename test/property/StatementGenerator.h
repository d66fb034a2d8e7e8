#pragma once

#include "LoopGenerator.h"

#include <functional>

namespace testing {

/// Writes random statements, as whole lines with their indent.
class StatementGenerator {
public:
  explicit StatementGenerator(Random &random) : random(random) {}

  /// A loop or a run of statements of a kind that some check looks for, in random surroundings.
  std::string piece(const Scope &scope);
  /// A loop with nothing unusual in it, which should get a safe fix.
  std::string ordinaryLoop(Scope scope);
  /// Work on shared memory or across lanes. Every thread of the block must reach it.
  std::string collective(Scope scope);

private:
  using Writer = std::function<std::string(Scope)>;

  std::string fresh(const std::string &stem) { return stem + std::to_string(++names); }
  std::string lines(const std::string &form, const Scope &scope);
  std::string loop(const LoopFrame &frame, const Scope &scope, const Writer &body);
  std::string anyLoop(const Scope &scope);
  std::string bareLoop(Scope scope);
  std::string contiguousLoop(const Scope &scope);
  std::string lanes(const Scope &scope);
  std::string neighbours(const Scope &scope);
  std::string surrounded(const Scope &scope, const Writer &inside);
  std::string inLambda(const Scope &scope, const Writer &inside);
  std::string shadowing(Scope &scope);
  std::string declaration(Scope &scope);
  std::string sideEffect(const Scope &scope);
  std::string simple(const Scope &scope);
  std::string statements(Scope scope);
  std::string sharedTile(const Scope &scope);
  std::string sharedLine(const Scope &scope);
  std::string shuffles(const Scope &scope);

  Random &random;
  ExpressionGenerator expressions{random};
  LoopGenerator loops{random, expressions};
  unsigned names = 0;
};

} // namespace testing
