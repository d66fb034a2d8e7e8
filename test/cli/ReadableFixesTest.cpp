// A remark's fix gains little, so it has to read well.
#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"

using namespace testing;

TEST_CASE("a fix that does not read well is offered for a warning only") {
  std::string loops = GENERATE("for (int i = threadIdx.x; i < n; ++i)",
                               "for (int i = 0; i < n; ++i) for (int j = 0; j < m; ++j)",
                               "for (int i = 0; i < n && i < m; ++i)");
  Sandbox box;
  box.write("a.hip", kernel("remark", loops + "\n  out[i] = in[0];", true) +
                         kernel("warning", loops + "\n  out[i] = in[0];"));
  Linted linted = box.lint({"--checks=-*,gpu-loop-invariant", "a.hip"});
  REQUIRE(linted.findings.size() == 2);
  CHECK(linted.findings[0].severity == "remark");
  CHECK(linted.findings[0].fix == "none");
  CHECK(linted.findings[1].severity == "warning");
  CHECK(linted.findings[1].fix == "assumed");
}

TEST_CASE("remarks with awkward fixes keep their finding and stay as they are") {
  std::string body = GENERATE("for (int i = 0; i < n; ++i)\n  out[i] = in[m > 2 ? 1 : 0];",
                              "for (long i = m; i < n; ++i)\n  out[i * m + 1] = 0;",
                              "for (int i = n - 1; i > 0; --i)\n  out[(n - i) * 8L] = 0;",
                              "for (int i = 0; i < 8; ++i)\n  out[i * m + 1] = 0;");
  std::string source = kernel("k", body, true);
  std::string checks = "--checks=-*,gpu-loop-invariant,gpu-loop-address";
  CHECK_THAT(outputFor(source, {checks}), Contains("0 warnings, 1 remark"));
  CHECK(fixed(source, {checks, "--fix-notes"}) == source);
}

TEST_CASE("new lines keep to the file's length") {
  std::string name(44, 'x');
  std::string source = "__global__ void k(float *out, int n,\n  float " + name +
                       ") {\n"
                       "  for (int i = 0; i < n; ++i)\n    out[i] = sqrtf(" +
                       name + " + 1);\n}\n";
  std::string result = fixed(source, {"--fix"});
  CHECK(result != source);
  for (llvm::StringRef line : llvm::split(result, '\n'))
    CHECK(line.size() <= 80);
}

TEST_CASE("new names follow the style around them") {
  auto [array, other, name] = GENERATE(table<std::string, std::string, std::string>({
      {"data", "row_pitch", "data_offset"},
      {"data", "rowPitch", "dataOffset"},
      {"inputData", "pitch", "inputDataOffset"},
      {"d_data", "rowPitch", "d_data_offset"},
  }));
  CHECK_THAT(fixed("__global__ void k(float *" + array + ", int " + other +
                       ", int n, int lastRow, int first_row) {\n"
                       "  for (int i = 0; i < n; ++i)\n    " +
                       array + "[i * " + other + " + 1] = 0;\n}\n",
                   {"--fix"}),
             Contains("int " + name + " = 1;"));
}

TEST_CASE("numbers that follow each other in a start are added up") {
  CHECK_THAT(fixed("__global__ void k(float *out, int k, int width) {\n"
                   "  for (int j = k - 1; j > 0; --j)\n    out[(j - 1) * width] = 0;\n}\n",
                   {"--fix-notes"}),
             Contains("(k - 2) * width"));
}

TEST_CASE("neighbouring elements get names that tell them apart") {
  std::string result =
      fixed("__global__ void k(float *__restrict__ out, const float *in, int at) {\n"
            "  for (int i = 0; i < 64; ++i) {\n    out[i] += in[at + 1];\n"
            "    out[64 + i] += in[at - 1];\n  }\n}\n",
            {"--checks=-*,gpu-loop-invariant", "--fix"});
  CHECK_THAT(result, Contains("in_at_1 = in[at + 1]"));
  CHECK_THAT(result, Contains("in_at_minus_1 = in[at - 1]"));
}

TEST_CASE("a variable may have the name of a vector's component") {
  CHECK_THAT(fixed("__global__ void k(float *out, const float *in) {\n  int x = threadIdx.x;\n"
                   "  out[x] = in[2 * x] + in[2 * x + 1];\n}\n",
                   {"--fix-notes"}),
             Contains("in_wide.x + in_wide.y"));
}

TEST_CASE("a hoisted test is named for what it asks") {
  auto [test, name] = GENERATE(table<std::string, std::string>(
      {{"==", "mode_matches"}, {"!=", "mode_differs"}, {"<", "mode_test"}}));
  CHECK_THAT(fixed("__global__ void k(int *out, float mode, int n) {\n"
                   "  for (int i = 0; i < n; ++i)\n    out[i] += (sqrtf(mode) " +
                       test + " 2) * i;\n}\n",
                   {"--fix"}),
             Contains(name));
}

TEST_CASE("a name in camel case has no underscore before a number") {
  CHECK_THAT(fixed("__global__ void k(float *__restrict__ outData, const float *inData, int at) {\n"
                   "  for (int i = 0; i < 64; ++i)\n    outData[i] += inData[at + 1];\n}\n",
                   {"--checks=-*,gpu-loop-invariant", "--fix"}),
             Contains("inDataAt1 = inData[at + 1]"));
}

TEST_CASE("an index that unrolling makes a constant is not hoisted") {
  std::string source = "template <int N, int W> __global__ void k(float *out, int n) {\n"
                       "#pragma unroll\n  for (int i = 0; i < N; ++i)\n"
                       "    for (int j = 0; j < n; ++j)\n      out[i / W + j] = 0;\n}\n";
  CHECK(fixed(source, {"--checks=-*,gpu-loop-invariant", "--fix"}) == source);
}

TEST_CASE("components of vectors whose indices may differ are not taken for one vector") {
  CHECK_THAT(fixed("__global__ void k(float *__restrict__ out, const float4 *p, int n) {\n"
                   "  unsigned u = n;\n  out[0] = p[n].x * 2 + 1;\n  out[1] = p[u].y * 2 + 1;\n"
                   "  out[2] = p[n].z * 2 + 1;\n  out[3] = p[n].w * 2 + 1;\n}\n",
                   {"--checks=-*,gpu-strided-extract", "--fix-notes"}),
             Contains("p[u].y"));
}

TEST_CASE("a running offset is advised only where it can pay") {
  std::string manySteps;
  for (int step = 0; step < 40; ++step)
    manySteps += " sum = sum * sum + 1;";
  auto [body, severity, fix] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"sum += in[i * m + 1];", "remark", "safe"},
      {"sum += in[i * m + 1];" + manySteps, "remark", "none"},
      {"sum += in[i * m + 1]; if (sum > 9) break;", "remark", "none"},
      {"if (sum < 9) sum += in[i * 1024 + m];", "warning", ""},
      {"int at = i * 1024 + m; if (at < t) sum += in[at];", "remark", ""},
  }));
  Sandbox box;
  box.write("a.hip", kernel("k", "float sum = 0;\nfor (int i = 0; i < n; ++i) {\n" + body +
                                     "\n}\nout[t] = sum;"));
  Linted linted = box.lint({"--checks=-*,gpu-loop-address", "a.hip"});
  INFO(body);
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings.front().severity == severity);
  CHECK((fix.empty() || linted.findings.front().fix == fix));
}
