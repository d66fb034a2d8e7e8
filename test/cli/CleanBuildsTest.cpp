// Fixed code must not trouble a build that makes errors of warnings.
#include "support/Cpu.h"

using namespace testing;

namespace {

std::string warningsIn(const std::string &source) {
  Sandbox box;
  box.write("kernel.cpp", source);
  return box
      .run({GPU_TIDY_LLVM_ROOT "/bin/clang++", "-std=c++20", "-fsyntax-only", "-Wall",
            "-isystem" SOURCE_FOLDER "/test/cpu", "kernel.cpp"})
      .err;
}

std::string fixedCleanly(const std::string &check, const std::string &body) {
  std::string source = "#include <hip/hip_runtime.h>\n" + kernel("k", body);
  REQUIRE(warningsIn(source).empty());
  std::string result = fixed(source, {"--fix", "--checks=-*," + check});
  CHECK(warningsIn(result).empty());
  CHECK(differences(source, result, Pointers::Any).empty());
  return result;
}

} // namespace

TEST_CASE("a sum in the place of a shifted or masked counter gets parentheses") {
  std::string operation = GENERATE("<< 1", ">> 1", "& 3", "| 4", "^ 1");
  CHECK_THAT(fixedCleanly("gpu-expand-loop-pragma", R"(#pragma unroll 2
  for (int i = 0; i < n; ++i)
    out[t + i] = i )" + operation + ";"),
             Contains("(i + 1) " + operation));
}

TEST_CASE("expansion writes no literal that makes a skipped operand look wrong") {
  auto [value, keepsCounter] = GENERATE(table<std::string, bool>(
      {{"a[i - 1]", true}, {"m / i", true}, {"m >> (i - 1)", true}, {"a[i] + (m >> i)", false}}));
  std::string result =
      fixedCleanly("gpu-expand-loop-pragma", R"(  float a[4] = {in[0], in[1], 2, 3};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    bool isFirst = i == 0;
    out[t + i] = isFirst ? a[0] : )" + value + ";\n  }");
  CHECK_THAT(result, !Contains("for ("));
  CHECK(llvm::StringRef(result).contains(value) == keepsCounter);
}

TEST_CASE("a running offset leaves no unused variable behind") {
  std::string between = GENERATE(",", "; const int");
  std::string result = fixedCleanly("gpu-loop-address", R"(  float sum = 0;
  for (int i = 0; i < n; ++i) {
    const int row = i * m)" + between + R"( weight = t;
    sum += in[row + t] * weight;
  }
  out[t] = sum;)");
  CHECK(llvm::StringRef(result).contains("row = i * m") == (between == ","));
}

TEST_CASE("expansion writes no constant that narrows in braces") {
  auto [pair, keepsCounter] =
      GENERATE(table<std::string, bool>({{"unsigned v[2]{i - 1, 0}", true},
                                         {"char v[2]{i * 100, 0}", true},
                                         {"unsigned v[2]{i + 1, 0}", false}}));
  std::string result = fixed("#include <hip/hip_runtime.h>\n" + kernel("k", R"(#pragma unroll
  for (int i = 0; i < 3; ++i) {
    )" + pair + ";\n    idx[i] = v[0];\n  }"),
                             {"--fix", "--checks=-*,gpu-expand-loop-pragma"});
  CHECK_THAT(result, !Contains("for ("));
  CHECK(llvm::StringRef(result).contains(pair) == keepsCounter);
}

TEST_CASE("an amount in braces is not added to a local total") {
  std::string amount = GENERATE("i", "{i}");
  CHECK(fixOf("gpu-loop-accumulator",
              kernel("k", "for (int i = 0; i < n; ++i)\n  atomicAdd(idx, " + amount + ");")) ==
        (amount == "i" ? "assumed" : "none"));
}
