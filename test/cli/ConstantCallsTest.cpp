// Each `constexpr` call is worked out once, which must not mix two of them up.
#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Table = R"(enum Kind { Small, Large };
struct Tuning {
  int rows, columns;
  constexpr int area() const { return rows * columns; }
  constexpr int rim() const { return rows + columns; }
};
constexpr Tuning tuningOf(Kind kind, int size, bool isWide = false) {
  return {kind == Small ? size : 2 * size, isWide ? 7 : 3};
}
constexpr int bytes(int) { return 4; }
constexpr int bytes(char) { return 1; }
template <class T> constexpr int sizeOf() { return sizeof(T); }
constexpr int line(int at = __builtin_LINE()) { return at; }
constexpr int quotient(int by) { return 12 / by; }
)";

} // namespace

TEST_CASE("calls that differ in any part keep their own values") {
  auto [first, second] = GENERATE(table<std::string, std::string>({
      {"tuningOf(Small, 2, false).rows", "tuningOf(Large, 2, false).rows"},
      {"tuningOf(Small, 2, false).rows", "tuningOf(Small, 2, false).columns"},
      {"tuningOf(Small, 2, false).area()", "tuningOf(Small, 2, true).area()"},
      {"tuningOf(Small, 2, false).area()", "tuningOf(Small, 2, false).rim()"},
      {"quotient(Two)", "quotient(Three)"},
      {"quotient(2) + 1", "quotient(2) - 1"},
      {"(char)quotient(1) * 100", "(char)(quotient(1) * 100)"},
      {"bytes(1)", "bytes((char)1)"},
      {"sizeOf<int>()", "sizeOf<short>()"},
      {"line()", "line()"},
  }));
  Sandbox box;
  box.write("a.hip",
            Table + "__global__ void k(int *out) {\n  constexpr int Two = 2, Three = 3;\n" +
                "  constexpr int First = " + first + ";\n  constexpr int Second = " + second +
                ";\n  static_assert(First != Second);\n}\n");
  Linted linted = box.lint({"a.hip"});
  CHECK(linted.kernels == 1);
  CHECK(linted.skippedKernels == 0);
}

TEST_CASE("a call that is no constant is an error each time") {
  Sandbox box;
  box.write("a.hip", Table + R"(template <int By> __device__ int part() {
  constexpr int Value = quotient(By);
  return Value;
}
__global__ void sound(int *out) { *out = part<4>(); }
__global__ void first(int *out) { constexpr int Value = quotient(0); *out = Value; }
__global__ void second(int *out) { constexpr int Value = quotient(0); *out = Value; }
)");
  Linted linted = box.lint({"a.hip"});
  CHECK(linted.kernels == 3);
  CHECK(linted.skippedKernels == 2);
}
