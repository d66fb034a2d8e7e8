// Its fix changes results, so gpu-double-promotion has no place among the annotated kernels.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("stray double precision is found and fixed") {
  auto [before, after] = GENERATE(table<std::string, std::string>({
      {"out[t] = x * 0.1;", "out[t] = x * 0.1f;"},
      {"out[t] = 1.0 / 3 + x;", "out[t] = 1.0f / 3 + x;"},
      {"out[t] = 0.5 * x * in[n];", "out[t] = 0.5f * x * in[n];"},
      {"out[t] *= 1e-3;", "out[t] *= 1e-3f;"},
      {"out[t] = sqrt(2. * x);", "out[t] = sqrtf(2.f * x);"},
      {"out[t] = x * M_PI;", "out[t] = x * static_cast<float>(M_PI);"},
      {"out[t] = x * (1.0 - 1e-3);", "out[t] = x * static_cast<float>(1.0 - 1e-3);"},
      {"out[t] = fmax(x * 0.3, 0.0);", "out[t] = fmaxf(x * 0.3f, 0.0f);"},
      {"out[t] = fmax(x, 0.0);", "out[t] = fmaxf(x, 0.0f);"},
      {"out[t] = x / log(1.00000001);", "out[t] = x / static_cast<float>(log(1.00000001));"},
      {"idx[t] = x < 1e-6;", "idx[t] = x < 1e-6f;"},
      {"idx[t] = x * 0.1;", "idx[t] = x * 0.1f;"},
      {"idx[t] = lround(x * 0.1);", "idx[t] = lround(x * 0.1f);"},
      {"out[t] = fma(x, 0.1, 0.2);", "out[t] = fmaf(x, 0.1f, 0.2f);"},
      {"idx[t] = x * 0.1;", "idx[t] = x * 0.1f;"},
      {"idx[t] = x * 0.1 > in[n];", "idx[t] = x * 0.1f > in[n];"},
  }));
  Sandbox box;
  box.write("a.hip", kernel("k", "float x = in[t];\n" + before));
  Linted linted = box.lint({"--measure", "--checks=-*,gpu-double-promotion", "a.hip"});
  INFO(before);
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].fix == "assumed");
  CHECK(linted.findings[0].text("verdict") == "improves");
  CHECK(linted.findings[0].number("measurement.kernels.0.after.double_operations") == 0);
  box.tidy({"--fix-notes", "a.hip"});
  CHECK_THAT(box.read("a.hip"), Contains(after));
}

TEST_CASE("double precision that is meant, or that costs nothing, is left alone") {
  std::string silent = R"(float x = in[t];
    out[0] = x * 0.5; out[1] += 0.25; out[2] = x > 0.5 ? x : 0.0; out[3] = x * 0.1f;
    out[4] = 1.0 / 3.0; out[5] = x * 1e-300 * n; out[6] = (double)x * 0.1; idx[7] = n * 0.1;
    double kept = x * 0.1; out[8] = kept * x; auto deduced = x * 0.1; out[9] = sqrt(x);
    out[10] = fabs(x * 0.5); printf("%f", x * 0.1);)";
  Words only = {"--checks=-*,gpu-double-promotion"};
  CHECK_THAT(outputFor(kernel("k", silent), only),
             Contains("1 kernel analysed") && Contains(" 0 warn"));
  for (std::string huge : {"exp(100.0)", "tgamma(40.0)"})
    CHECK_THAT(outputFor(kernel("k", "out[t] = in[t] * " + huge + " * 1e-30;"), only),
               Contains(" 1 warning") && !Contains("fix"));
  CHECK_THAT(outputFor("template <class T> __global__ void k(T *p) { *p = *p * 0.1; }\n"
                       "template __global__ void k(float *);",
                       only),
             Contains(" 1 warning") && !Contains("fix"));
}

TEST_CASE("a narrowed call does not reach the user's function of that name") {
  std::string around = GENERATE("namespace fast", "struct Fast");
  CHECK_THAT(outputFor(around + " { __device__ float expf(float x) { return 1 + x; }\n"
                                "__device__ float f(float x) { return std::exp(x * 0.1); } };",
                       {"--diff", "--fix-notes"}),
             Contains("return ::expf(x * 0.1f);"));
}

TEST_CASE("a macro that repeats its argument gives one finding") {
  CHECK_THAT(outputFor("#define MAX(a, b) ((a) > (b) ? (a) : (b))\n" +
                           kernel("k", "out[t] = MAX(in[t], 0.1) * in[n];"),
                       {}),
             Contains(" 1 warning"));
}

TEST_CASE("a promotion has no fix where its own constants need a double") {
  std::string value =
      GENERATE("x * 0.1 + 16777217 - 16777216", "0.1 * x * 1e30f * 1e30f / 1e30f / 1e30f");
  Sandbox box;
  box.write("a.hip", kernel("k", "float x = in[t];\nout[t] = " + value + ";"));
  Linted linted = box.lint({"--checks=-*,gpu-double-promotion", "a.hip"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].fix == "none");
}

TEST_CASE("a comparison in double beside much heavier work is a remark") {
  Sandbox box;
  box.write("a.hip", kernel("k", "float s = in[t] > 0.1;\nfor (int i = 0; i < n; ++i)\n  s += "
                                 "in[i] * in[i + m] * 0.3;\nout[t] = s;"));
  Linted linted = box.lint({"--checks=-*,gpu-double-promotion", "a.hip"});
  REQUIRE(linted.findings.size() == 2);
  CHECK(linted.findings[0].severity == "remark");
  CHECK(linted.findings[1].severity == "warning");
}
