// The same fault is a warning or a remark, by its share of the kernel's work.
#include "support/Sandbox.h"

using namespace testing;

namespace {

Linted linted(const std::string &check, const std::string &source) {
  Sandbox box;
  box.write("a.hip", "#include <hip/hip_runtime.h>\n" + source);
  return box.lint({"--checks=-*," + check, "a.hip"});
}

Words severitiesOf(const std::string &check, const std::string &source) {
  Words severities;
  for (const Found &it : linted(check, source).findings)
    severities.push_back(it.severity);
  return severities;
}

const std::string LongLoop =
    "\nfor (int i = 0; i < 4096; ++i)\n  atomicAdd(&idx[i * 64 + t], 1);\n";

} // namespace

TEST_CASE("a fault that is lost beside other work is a remark") {
  auto [check, fault] = GENERATE(table<std::string, std::string>({
      {"gpu-double-promotion", "out[t] = in[t] * 0.9 + 0.05;"},
      {"gpu-uncoalesced-access", "out[t * 64] = 0;"},
      {"gpu-scratch-memory", "float bins[128] = {}; bins[idx[t]] = 1; out[t] = bins[m];"},
      {"gpu-bank-conflict", "__shared__ float tile[8192]; tile[threadIdx.x * 32] = in[t];"},
  }));
  CAPTURE(check);
  CHECK(severitiesOf(check, kernel("k", fault)) == Words{"warning"});
  CHECK(severitiesOf(check, kernel("k", fault + LongLoop)) == Words{"remark"});
}

TEST_CASE("an array that only the thread's index keeps in memory is a warning in any kernel") {
  CHECK(severitiesOf("gpu-scratch-memory",
                     kernel("k", "float own[128] = {}; own[threadIdx.x] = in[0]; out[t] = own[m];" +
                                     LongLoop)) == Words{"warning"});
}

TEST_CASE("an invariant or a total is weighed in its own loop") {
  auto [check, fault] =
      GENERATE(table<std::string, std::string>({{"gpu-loop-invariant", "out[i] = in[t] + i;"},
                                                {"gpu-loop-accumulator", "out[t] += in[i];"}}));
  CAPTURE(check);
  const std::string loop = "for (int i = 0; i < n; ++i) {\n" + fault;
  CHECK(severitiesOf(check, kernel("k", loop + "}" + LongLoop)) == Words{"warning"});
  CHECK(severitiesOf(
            check,
            kernel("k", loop + "\nfor (int j = 0; j < 4096; ++j) idx[i * 4096 + j] = j;\n}")) ==
        Words{"remark"});
}

TEST_CASE("a helper's fault is weighed in its caller") {
  const std::string helper = "__device__ float damped(float x) { return x * 0.9 + 0.05; }\n";
  CHECK(severitiesOf("gpu-double-promotion",
                     helper + kernel("k", "out[t] = damped(in[t]);" + LongLoop)) ==
        Words{"remark"});
  CHECK(
      severitiesOf("gpu-double-promotion",
                   helper + kernel("k", "for (int i = 0; i < 65536; ++i) out[t] = damped(out[t]);" +
                                            LongLoop)) == Words{"warning"});
}

TEST_CASE("many small promotions in one loop are one warning") {
  std::string loop = "for (int i = 0; i < n; ++i) {\n";
  for (int term = 0; term < 20; ++term)
    loop += "  out[t] += sinf(in[i + " + std::to_string(term) + "]) * 0.3;\n";
  Linted found = linted("gpu-double-promotion", kernel("k", loop + "}"));
  CHECK(found.findings.size() == 20);
  REQUIRE(found.warnings().size() == 1);
  CHECK(found.findings[0].number("waste") > 0.2);
  CHECK(found.findings[0].number("notes.0.line") == found.findings[1].line);
}

TEST_CASE("a transposing copy is not told to exchange its axes") {
  auto noteFor = [](const std::string &value) {
    return linted("gpu-uncoalesced-access",
                  kernel("k", "for (int i = 0; i < n; ++i)\n  out[t * n + i] = " + value + ";"))
        .findings.at(0)
        .text("notes.1.message");
  };
  CHECK_THAT(noteFor("in[i * m + t]"), Contains("a tile in shared memory"));
  CHECK_THAT(noteFor("in[i]"), Contains("share out that loop"));
}

TEST_CASE("an index that counts from a loaded start is a counter, not data") {
  CHECK_THAT(linted("gpu-scratch-memory", kernel("k", R"(float taps[48] = {};
  int first = idx[t];
  for (int i = first; i < n; ++i)
    taps[i - first] = in[i];
  out[t] = taps[3];)"))
                 .findings.at(0)
                 .message,
             Contains("whose count only a run knows"));
}

TEST_CASE("a header's helper that no kernel of the file uses wastes nothing") {
  std::string value = GENERATE("damped(in[t])", "in[t]");
  Sandbox box;
  box.write("damped.h", "__device__ inline float damped(float x) { return x * 0.9 + 0.05; }\n");
  box.write("a.hip", "#include <hip/hip_runtime.h>\n#include \"damped.h\"\n" +
                         kernel("k", "out[t] = " + value + ";"));
  CHECK(box.lint({"a.hip"}).findings.at(0).severity == (value == "in[t]" ? "remark" : "warning"));
}

TEST_CASE("no pragma is offered for an array that a computed bin keeps in memory") {
  Linted found = linted("gpu-scratch-memory", R"(__global__ void k(float *out, float turn) {
  float bins[40];
#pragma unroll 1
  for (int i = 0; i < 40; ++i)
    bins[i] = 0;
  int bin = floorf(atan2f(threadIdx.x, turn));
  bins[bin] += 1;
  out[threadIdx.x] = bins[7];
})");
  REQUIRE(found.findings.size() == 1);
  CHECK_THAT(found.findings[0].message, Contains("'bins[bin]' comes from data"));
  CHECK(found.findings[0].fix == "none");
}

TEST_CASE("a stride whose gaps the next iterations fill wastes less") {
  auto wasteOf = [](const std::string &index) {
    return linted("gpu-uncoalesced-access",
                  kernel("k", "float sum = 0;\nfor (int i = 0; i < n; ++i)\n  sum += in[" + index +
                                  "];\nout[t] = sum;"))
        .findings.at(0)
        .number("waste");
  };
  CHECK(wasteOf("t * 4096 + i") < wasteOf("t * 4096 + i * 64"));
}

TEST_CASE("a record that short loops use most of is not wasted, in whichever order they run") {
  auto [index, severity] =
      GENERATE(table<std::string, std::string>({{"t * 9 + 3 * j + i", "remark"},
                                                {"t * 9 + 4 * i + j / 2", "warning"},
                                                {"t * 64 + 16 * j + 4 * i", "warning"}}));
  CAPTURE(index);
  CHECK(severitiesOf("gpu-uncoalesced-access", kernel("k", R"(float sum = 0;
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      sum += in[)" + index + "];\nout[t] = sum;")) == Words{severity});
}

TEST_CASE("one stride through an index helper is one finding") {
  CHECK(severitiesOf(
            "gpu-uncoalesced-access",
            "__device__ int at(int record, int field) { return record * 64 + field; }\n" +
                kernel("k", "out[at(t, n)] = in[at(t, m)];\nout[at(t, m)] = in[at(t, n)];")) ==
        Words{"warning"});
}

TEST_CASE("one stride is one finding, however its index is written") {
  CHECK(severitiesOf("gpu-uncoalesced-access", kernel("k", R"(for (int i = 0; i < n; ++i)
    out[t * n + i] = 0;
  for (int i = 0, at = t * n; i < n; ++i, ++at)
    out[at] = in[at];)")) == Words{"warning"});
}

TEST_CASE("an array stays in registers where a branch fixes the count of its loop") {
  auto under = [](const std::string &test) {
    return severitiesOf("gpu-scratch-memory", kernel("k", "if (" + test + R"() {
    float window[96];
    for (int i = 0; i < n; ++i)
      window[i] = in[t] * i;
    out[t] = window[40] + window[7];
  })"));
  };
  CHECK(under("n == 48").empty());
  CHECK(under("n >= 48").size() == 1);
}

TEST_CASE("a kernel whose launches are all switched off wastes nothing") {
  auto [launch, severity] = GENERATE(table<std::string, std::string>({
      {"// k<<<1, 64>>>(p);", "remark"},
      {"#if 0\nk << <1, 64>> >(p);\n#endif", "remark"},
      {"#if 0\n#else\nk<<<1, 64>>>(p);\n#endif", "warning"},
      {"#ifdef FULL\nk<<<1, 64>>>(p);\n#endif", "warning"},
      {"// k<<<1, 32>>>(p);\nk<<<1, 64>>>(p);", "warning"},
      {"// pack<<<1, 64>>>(p);", "warning"},
  }));
  CAPTURE(launch);
  CHECK(severitiesOf(
            "gpu-uncoalesced-access",
            "__global__ void k(float *p) { p[threadIdx.x * 64] = 0; }\nvoid run(float *p) {\n" +
                launch + "\n}\n") == Words{severity});
}

TEST_CASE("a loop's integer divisions are one finding") {
  CHECK(severitiesOf("gpu-invariant-division",
                     R"(__global__ void k(float *out, size_t n, size_t rows, size_t columns) {
  for (size_t i = 0; i < n; ++i)
    out[i % rows] = i / columns;
})") == Words{"warning"});
  CHECK_THAT(outputFor(R"(__global__ void k(float *out, size_t n, size_t rows, size_t columns) {
  for (size_t i = 0; i < n; ++i)
    out[i % rows] = i / columns +
                    i % columns;
})",
                       {}),
             Contains(":4:23: note: and here"));
}

TEST_CASE("a store in another arm of a branch makes no load repeat") {
  auto after = [](const std::string &joint) {
    return severitiesOf("gpu-missing-restrict",
                        kernel("k", "for (int i = 0; i < n; ++i) {\nif (in[i] < 0) out[i] = 0;\n" +
                                        joint + " out[i + n] = in[i];\n}"));
  };
  CHECK(after("else").empty());
  CHECK(after("").size() == 1);
}

TEST_CASE("a chain that is followed through its own array is no total to warn of") {
  auto following = [](const std::string &next) {
    return severitiesOf(
        "gpu-loop-accumulator",
        kernel("k", "while (idx[t] != " + next + ")\n  idx[t] = idx[t] + " + next + ";"));
  };
  CHECK(following("idx[m]") == Words{"warning"});
  CHECK(following("idx[idx[t]]") == Words{"remark"});
}

TEST_CASE("a record in a loop that never runs is linted like any other") {
  Linted result = linted("gpu-uncoalesced-access",
                         kernel("k", "for (int i = 0; i < 0; ++i)\n  out[t * 9 + i] = 0;"));
  CHECK(result.kernels == 1);
  CHECK_THAT(result.err, !Contains("crashed"));
}

TEST_CASE("on NVIDIA, a load that all lanes share is lost beside a strided access") {
  auto at = [](const std::string &index, const std::string &file) {
    return warningsOf("gpu-loop-invariant",
                      kernel("k", "for (int i = 0; i < n; ++i)\n  out[" + index + "] = in[0];"),
                      file);
  };
  CHECK(at("t * 64 + i * m", "a.hip") == 1);
  CHECK(at("t * 64 + i * m", "a.cu") == 0);
  CHECK(at("t + i * m", "a.cu") == 1);
}

TEST_CASE("on NVIDIA, a load that all lanes share is lost in a grid that the host fits") {
  auto launchedWith = [](const std::string &grid, const std::string &file) {
    return warningsOf("gpu-loop-invariant",
                      R"(__global__ void k(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[0];
}
void run(float *a, float *b, int n, int processors) { k<<<)" +
                          grid + ", 256>>>(a, b, n); }\n",
                      file);
  };
  CHECK(launchedWith("processors", "a.cu") == 0);
  CHECK(launchedWith("processors", "a.hip") == 1);
  CHECK(launchedWith("1", "a.cu") == 1);
}

TEST_CASE("a load that only a condition pins is cheap in shared memory") {
  auto from = [](const std::string &array) {
    return severitiesOf("gpu-loop-invariant", kernel("k", R"(__shared__ float cells[256];
  for (int i = 0; i < n; ++i)
    if (i % m == 1)
      out[t + i * m] = )" + array + "[threadIdx.x];",
                                                     true));
  };
  CHECK(from("in") == Words{"warning"});
  CHECK(from("cells") == Words{"remark"});
}

TEST_CASE("on NVIDIA, joining a pair pays only in a loop") {
  auto under = [](const std::string &head, const std::string &file) {
    return warningsOf("gpu-adjacent-access",
                      kernel("k", head + "{ out[2 * t] = in[0]; out[2 * t + 1] = in[9]; }"), file);
  };
  CHECK(under("", "a.hip") == 1);
  CHECK(under("", "a.cu") == 0);
  CHECK(under("while (n--)", "a.cu") == 1);
}

TEST_CASE("a loop that could use vectors must be a real share of its kernel") {
  auto followedBy = [](const std::string &rest) {
    return severitiesOf("gpu-vectorizable-loop",
                        R"(__global__ void k(float *out, const float *in, int *idx) {
  int t = threadIdx.x;
  for (int i = 0; i < 128; ++i)
    out[t * 128 + i] = in[t * 128 + i];)" +
                            rest + "}\n");
  };
  CHECK(followedBy("") == Words{"warning"});
  CHECK(followedBy(LongLoop) == Words{"remark"});
}

TEST_CASE("a scratch array that a pragma cures must be some share of its kernel") {
  auto followedBy = [](const std::string &rest) {
    return severitiesOf("gpu-scratch-memory",
                        R"(__global__ void k(float *out, const float *in, int *idx) {
  int t = threadIdx.x;
  float own[48];
  for (int i = 0; i < 48; ++i)
    own[i] = sinf(in[i]) + cosf(in[i + t]) + tanf(in[2 * i]);
  out[t] = own[0] + own[47];)" +
                            rest + "}\n");
  };
  CHECK(followedBy("") == Words{"warning"});
  CHECK(followedBy(LongLoop) == Words{"remark"});
}

TEST_CASE("a loop that is empty for a template's smallest size is no mistake") {
  auto counting = [](const std::string &head, const std::string &bound) {
    return severitiesOf(
        "gpu-constant-trip-count",
        "template <int L> __device__ void powers(float *p);\n" + head +
            "(float *p) {\n  constexpr int order = 0;\n  for (int i = 1; i <= " + bound +
            "; ++i)\n    p[i] *= p[0];\n}\n" + "__global__ void k(float *p) { powers<0>(p); }\n");
  };
  CHECK(counting("template <int L> __device__ void powers", "L") == Words{"remark"});
  CHECK(counting("template <> __device__ void powers<0>", "order") == Words{"remark"});
  CHECK(counting("template <int L> __device__ void powers", "0") == Words{"warning"});
  CHECK(counting("__device__ void plain", "order") == Words{"warning"});
}
