#pragma once

#include "Random.h"

namespace testing {

/// Writes random kernels that are rich in what the checks look for, and in reasons not to fix it.
/// They have no undefined behaviour that the CPU harness would not trap.
class KernelGenerator {
public:
  explicit KernelGenerator(unsigned seed) : random(seed) {}

  /// The helpers that the kernels call.
  static std::string preamble();
  std::string next(const std::string &name);

private:
  struct Scope {
    std::vector<std::string> integers;
    std::vector<std::string> reals;
    std::vector<std::string> counters;
    unsigned depth = 0;
    std::string indent = "  ";
  };

  std::string fresh(const std::string &stem) { return stem + std::to_string(++names); }
  std::string integer(const Scope &scope, int size);
  std::string index(const Scope &scope);
  std::string element(const Scope &scope, bool isWritten);
  std::string real(const Scope &scope, int size);
  std::string condition(const Scope &scope);
  std::string pragma();
  std::string header(const std::string &counter, const Scope &scope);
  std::string loop(const Scope &scope);
  std::string contiguousLoop(const Scope &scope);
  std::string lanes(const Scope &scope);
  std::string neighbours(const Scope &scope);
  std::string simpleStatement(const Scope &scope);
  std::string statement(Scope &scope);
  std::string body(Scope scope);

  Random random;
  unsigned names = 0;
};

} // namespace testing
