// Random loop headers, whose reported counts are checked by really counting.
#include "Random.h"
#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace testing;

namespace {

constexpr int Loops = 1500;
constexpr int Endless = 70000;

std::string randomLoop(Random &random) {
  std::string type = random.pick(
      {"int", "int", "unsigned", "long", "size_t", "short", "unsigned char", "signed char"});
  std::string base = random.pick({"", "", "n + ", "threadIdx.x + ", "2 * n + "});
  auto limit = [&] {
    return base + "(" +
           (random.chance(85) ? random.number(-6, 40) : random.pick({"127", "255", "256", "7u"})) +
           ")";
  };
  std::string start = limit();
  std::string comparison = random.pick({" < ", " < ", " <= ", " > ", " >= ", " != "});
  std::string test = random.chance(75) ? "i" + comparison + limit() : limit() + comparison + "i";
  if (random.chance(15))
    test += " && i < " + limit();
  std::string amount = random.number(1, 7);
  std::string step = random.pick({"++i", "i++", "--i", "i += " + amount, "i -= " + amount,
                                  "i = i + " + amount, "i *= 3", "i <<= 1", "i >>= 1", "i /= 3"});
  std::string form = random.pick({"for ({0} i = {1}; {2}; {3}) tick();",
                                  "{0} i = {1}; while ({2}) {{ tick(); {3}; }",
                                  "{0} i = {1}; do {{ tick(); {3}; } while ({2});"});
  return llvm::formatv(form.c_str(), type, start, test, step);
}

} // namespace

TEST_CASE("reported trip counts equal the executed ones") {
  Random random(7);
  Words lines;
  std::string calls;
  for (int index = 0; index < Loops; ++index) {
    lines.push_back(
        llvm::formatv("__global__ void k{0}(int n) {{ {1} }", index, randomLoop(random)));
    calls += llvm::formatv("k{0},", index);
  }
  std::string source = llvm::join(lines, "\n") + "\n";
  std::string output = runOnCpu(llvm::formatv(R"(
    #include <hip/hip_runtime.h>
    #include <csetjmp>
    #include <cstdio>
    #include <initializer_list>
    int ticks; jmp_buf tooLong;
    void tick() {{ if (++ticks == {0}) longjmp(tooLong, 1); }
    {1}
    int main() {{
      for (auto loop : {{{2}}) {{
        for (int n : {{7, 10, 300}) {{
          threadIdx.x = n; ticks = 0;
          if (setjmp(tooLong) == 0) loop(n);
          printf("%d ", ticks);
        }
        puts("");
      }
    })",
                                              Endless, source, calls));
  llvm::SmallVector<llvm::StringRef> counted;
  llvm::StringRef(output).split(counted, '\n');

  Sandbox box;
  box.write("tick.h", "__device__ void tick();");
  box.write("loops.hip", source);
  for (const char *sdk : {"--sdk=auto", "--sdk=none"}) {
    Linted linted = box.lint(
        {sdk, "--checks=-*,gpu-constant-trip-count", "loops.hip", "--", "-include", "tick.h"});
    CHECK(linted.skipped.empty());
    CHECK(linted.findings.size() > Loops / 2);
    for (const Found &found : linted.findings) {
      llvm::StringRef claim =
          llvm::StringRef(found.message).split("trip count of ").second.take_while(llvm::isDigit);
      long count = claim.empty() ? Endless : std::min<long>(std::stod(claim.str()), Endless);
      INFO(lines[found.line - 1] << "\n" << found.message);
      CHECK(counted[found.line - 1].str() == llvm::formatv("{0} {0} {0} ", count).str());
    }
  }
}
