#include "property/ExchangeGenerator.h"

namespace testing {

const std::string ExchangeHelpers = R"(
template <class A> __device__ void put(A &to, int at, int value) { to[at] = value; }
template <class A> __device__ int get(A &from, int at) { return from[at]; }
template <class A> __device__ int swapped(A &through, int t, int with, int value) {
  through[t] = value;
  __syncthreads();
  return through[with];
}
)";

namespace {

using llvm::formatv;

const std::string Barrier = "__syncthreads();";

class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {
    std::tie(kernel.width, kernel.height) = random.pick<std::pair<int, int>>(
        {{32, 1}, {64, 1}, {128, 1}, {128, 1}, {16, 8}, {8, 8}, {32, 4}});
    kernel.shownCount = random.chance(50) ? 3 : 0;
    size = kernel.threads();
  }

  ExchangeKernel run() {
    for (int parts = random.between(1, 3); parts > 0; --parts)
      addPart(0);
    if (random.chance(72))
      damage();
    return kernel;
  }

private:
  void add(std::string line) { kernel.lines.push_back(std::move(line)); }

  /// A different number below the block's size for each thread.
  std::string slot() {
    return random.pick(
        {"t", "t", formatv("{0} - t", size - 1), "(t ^ " + random.number(1, 31) + ")",
         formatv("(t + {0}) % {1}", random.between(1, size - 1), size),
         formatv("t % 8 * {0} + t / 8", size / 8), formatv("(t * 5 & {0})", size - 1)});
  }

  std::string guard() {
    return random.pick({"", "", "", "", "if (t < " + random.number(2, size - 1) + ") ",
                        "if (t >= " + random.number(1, size - 2) + ") ", "if (t % 2 == 0) ",
                        "if (n > 1) ", "if (threadIdx.x != 3) "});
  }

  void addFill(const std::string &array) {
    add(random.pick(
        {formatv("{0}{1}[{2}] = v;", guard(), array, slot()),
         formatv("{0}{1}[{2}] += v;", guard(), array, slot()),
         formatv("{0}put({1}, {2}, v);", guard(), array, slot()),
         formatv("{0}[2 * t] = v; {0}[2 * t + 1] = v + 1;", array),
         formatv("for (int i = t; i < {0}; i += {1}) {2}[i] = v + i;", 2 * size, size, array),
         formatv("if (t == {0}) {1}[{2}] = v;", random.between(0, size - 1), array,
                 random.between(0, 3))}));
  }

  void addGather(const std::string &array) {
    add(random.pick(
        {formatv("{0}v += {1}[{2}];", guard(), array, slot()),
         formatv("{0}v += get({1}, {2});", guard(), array, slot()),
         formatv("v += {0}[{1}];", array, random.between(0, 3)),
         formatv("v += {0}[t / 2] + {0}[t + {1}];", array, size),
         formatv("v += t > 0 ? {0}[t - 1] : 0;", array),
         formatv("for (int j = 0; j < {0}; ++j) v += {1}[j];", random.between(2, 9), array)}));
  }

  void addAll(const std::vector<std::string> &lines) { llvm::append_range(kernel.lines, lines); }

  /// Each part ends with a barrier.
  void addPart(int depth) {
    std::string array = random.pick({"a", "b"});
    std::string counter = "k" + std::to_string(depth);
    std::string loop = formatv("for (int {0} = 0; {0} < {1}; ++{0}) {{", counter,
                               random.pick({"n", "n", "2", "4"}));
    switch (random.between(depth < 2 ? 0 : 3, 9)) {
    case 0:
    case 1:
    case 2:
      add(random.chance(75) ? loop : "if (n > 2) {");
      addPart(depth + 1);
      return add("}");
    case 3:
      return addAll({array + "[t] = v;", Barrier,
                     formatv("for (int s = {0}; s > 0; s >>= 1) {{", size / 2),
                     formatv("if (t < s) {0}[t] += {0}[t + s];", array), Barrier, "}",
                     "v += " + array + "[0];", Barrier});
    case 4:
      return addAll({array + "[t] = v;", Barrier,
                     formatv("for (int s = 1; s < {0}; s *= 2) {{", size),
                     formatv("if (t >= s) v += {0}[t - s];", array), Barrier, array + "[t] = v;",
                     Barrier, "}"});
    case 5:
      return addAll({loop, formatv("{0}[{1} % 2 * {2} + t] = v;", array, counter, size), Barrier,
                     formatv("v += {0}[{1} % 2 * {2} + {3}];", array, counter, size, slot()), "}",
                     Barrier});
    case 6:
      return addAll({formatv("v += swapped({0}, t, {1}, v);", array, slot()), Barrier,
                     formatv("v += swapped({0}, t, {1}, v);", array, slot()), Barrier});
    default:
      addFill(array);
      add(Barrier);
      addGather(array);
      if (random.chance(30))
        addFill(array == "a" ? "b" : "a");
      add(Barrier);
    }
  }

  void damage() {
    std::vector<std::string> &lines = kernel.lines;
    bool shifts = random.chance(25);
    std::vector<size_t> candidates;
    for (auto [number, line] : llvm::enumerate(lines))
      if (shifts ? line.find(']') != std::string::npos
                 : line == Barrier && number + 1 < lines.size())
        candidates.push_back(number);
    if (candidates.empty())
      return;
    size_t at = random.pick(candidates);
    if (shifts)
      lines[at].insert(lines[at].rfind(']'),
                       random.pick({" + 1", " - 1", formatv(" + {0}", size + 1)}));
    else if (random.chance(60))
      lines[at] = ";";
    else
      std::swap(lines[at], lines[random.chance(50) ? at - 1 : at + 1]);
  }

  Random random;
  ExchangeKernel kernel;
  int size = 0;
};

} // namespace

ExchangeKernel randomExchange(unsigned seed) { return Generator(seed).run(); }

} // namespace testing
