#pragma once

#include <random>
#include <string>
#include <vector>

namespace testing {

/// Gives the same choices for a seed on every platform, which the standard distributions do not.
class Random {
public:
  explicit Random(unsigned seed) : engine(seed) {}

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(engine() % (highest - lowest + 1));
  }
  bool chance(int percent) { return between(1, 100) <= percent; }
  std::string number(int lowest, int highest) { return std::to_string(between(lowest, highest)); }
  std::string pick(const std::vector<std::string> &choices) {
    return choices[engine() % choices.size()];
  }
  template <class T> T pick(const std::vector<T> &choices) {
    return choices[engine() % choices.size()];
  }

private:
  std::mt19937 engine;
};

} // namespace testing
