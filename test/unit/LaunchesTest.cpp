#include "Analysed.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace clang::gputidy;
using namespace testing;

namespace {

using Coverage = KernelLaunches::Coverage;

void withLaunches(const std::string &host, llvm::function_ref<void(const KernelLaunches &)> use,
                  const std::string &linkage = "") {
  withProgram(linkage + " __global__ void k(float *a = 0, float *b = 0, int n = 0) {}\n" + host,
              [&](FunctionFacts &facts, Threads &threads) {
                use(threads.program.launches.of(facts.function));
              });
}

std::string print(const std::optional<Integer> &number) { return number ? toString(*number) : "?"; }

std::string print(const Extents &extents) {
  return print(extents[0]) + "," + print(extents[1]) + "," + print(extents[2]);
}

} // namespace

TEST_CASE("every launch's block is read through variables, assignments and wrappers") {
  auto [host, expected] = GENERATE(table<std::string, std::string>({
      {"void f() { k<<<1, 64>>>(); k<<<1, dim3(8, 4)>>>(); }", "64,1,1 8,4,1"},
      {"void f() { hipLaunchKernelGGL(k, 1, 96, 0, 0, 0, 0, 0); }", "96,1,1"},
      {"void f(int n) { k<<<1, dim3(n, 4)>>>(); }", "?,4,1"},
      {"void f() { int t = 8; t = 16; k<<<1, (t << 1) + 32>>>(); }", "64,1,1"},
      {"void f() { dim3 b; b.x = 32; b.y = 256 / b.x; k<<<1, b>>>(); }", "32,8,1"},
      {"void f() { dim3 b(8); k<<<1, b>>>(); b = dim3(16, 2); k<<<1, b>>>(); }", "8,1,1 16,2,1"},
      {"void f(int n) { int t = 8; if (n) t = 16; k<<<1, t>>>(); }", "?,1,1"},
      {"void f(int n) { int t = 8; while (n--) { k<<<1, t>>>(); t = 16; } }", "?,1,1"},
      {"void set(int *); void f() { int t = 8; set(&t); k<<<1, t>>>(); }", "?,1,1"},
      {"void w(int t) { k<<<1, t>>>(); } void v(int t) { w(t * 2); } void f() { w(32); v(64); }",
       "32,1,1 128,1,1"},
      {"void w(int t) { k<<<1, t>>>(); } void f() { w(32); auto *p = w; p(64); }", "?,1,1"},
  }));
  withLaunches(host, [&](const KernelLaunches &launches) {
    Words blocks;
    for (const Launch &launch : launches.all)
      blocks.push_back(print(launch.block));
    CHECK(llvm::join(blocks, " ") == expected);
  });
}

TEST_CASE("a launch keeps its grid, shared bytes, arguments and conditions") {
  withLaunches(R"(void f(int n) {
                    float *x, *y;
                    (void)hipMalloc((void **)&x, 64);
                    (void)hipMalloc((void **)&y, 64);
                    if (n > 4) return; else k<<<dim3(3, n), 64, 32 * sizeof(float)>>>(x, y + 1, 7);
                  })",
               [](const KernelLaunches &launches) {
                 REQUIRE(launches.all.size() == 1);
                 const Launch &launch = launches.all.front();
                 CHECK(print(launch.grid) == "3,?,1");
                 CHECK(print(launch.dynamicSharedBytes) == "128");
                 CHECK(print(launch.arguments[2].constant) == "7");
                 CHECK(identifierOf(launch.arguments[0].allocation).str() == "x");
                 CHECK(identifierOf(launch.arguments[1].allocation).str() == "y");
                 CHECK_FALSE(launch.arguments[0].mayBeOffset);
                 CHECK(launch.arguments[1].mayBeOffset);
                 REQUIRE(launch.conditions.size() == 1);
                 CHECK_FALSE(launch.conditions.front().holds);
               });
}

TEST_CASE("launches know whether there can be others") {
  auto [linkage, host, expected] = GENERATE(table<std::string, std::string, Coverage>({
      {"static", "void f() { k<<<1, 64>>>(); }", Coverage::All},
      {"", "void f() { k<<<1, 64>>>(); }", Coverage::AllInFile},
      {"static", "void w(int t) { k<<<1, t>>>(); } void f() { w(64); }", Coverage::AllInFile},
      {"static", "static void w(int t) { k<<<1, t>>>(); } void f() { w(64); }", Coverage::All},
      {"static", "void *f() { k<<<1, 64>>>(); return (void *)k; }", Coverage::Some},
      {"static", "", Coverage::Some},
  }));
  withLaunches(
      host, [&](const KernelLaunches &launches) { CHECK(launches.coverage == expected); }, linkage);
}
