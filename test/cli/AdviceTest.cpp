// What launches, layouts and spellings change about a finding.
#include "support/Cpu.h"

using namespace testing;

namespace {

/// One "severity fix" for each finding of the check.
Words verdictsOf(const std::string &check, const std::string &source,
                 const std::string &file = "a.hip") {
  Sandbox box;
  box.write(file, source);
  Linted linted = box.lint({"--sdk=none", "--checks=-*," + check, file});
  INFO(linted.err);
  REQUIRE(linted.kernels > 0);
  REQUIRE(linted.skipped.empty());
  Words verdicts;
  for (const Found &finding : linted.findings)
    verdicts.push_back(finding.severity + " " + finding.fix);
  return verdicts;
}

} // namespace

TEST_CASE("the launches decide whether __restrict__ is safe") {
  auto [linkage, arguments, verdicts] = GENERATE(table<std::string, std::string, Words>({
      {"static", "a, b", {"remark safe"}},
      {"", "a, b", {"remark assumed"}},
      {"static", "a, given", {"remark assumed"}},
      {"static", "a, a", {}},
      {"static", "a, a + 1", {}},
  }));
  CAPTURE(linkage, arguments);
  CHECK(verdictsOf("gpu-missing-restrict",
                   linkage +
                       " __global__ void k(float *out, const float *in, int n) {\n"
                       "  for (int i = 0; i < n; ++i) out[i] *= in[0];\n}\n"
                       "void host(float *given) {\n"
                       "  float *a, *b; hipMalloc(&a, 64); hipMalloc(&b, 64);\n"
                       "  k<<<1, 1>>>(" +
                       arguments + ", 4);\n}\n") == verdicts);
}

TEST_CASE("fast math takes the reciprocal by itself") {
  std::string source = kernel("k", "for (int i = 0; i < n; ++i) out[i] /= float(m);");
  CHECK_THAT(outputFor(source, {}), Contains("[gpu-invariant-division]"));
  CHECK_THAT(outputFor(source, {"--extra-arg=-ffast-math"}), !Contains("[gpu-invariant-division]"));
}

TEST_CASE("a stride is a warning only where it cannot well be 1") {
  auto [body, launch, verdicts] = GENERATE(table<std::string, std::string, Words>({
      {"out[t] = in[t * m];", "", {"remark none"}},
      {"for (int i = 0; i < m; ++i) out[t] += in[t * m + i];", "", {"warning none"}},
      {"out[t] = in[t * m];", "k<<<1, 64>>>(p, p, q, n, 1);", {}},
      {"out[t] = in[t * m];", "if (n == 1) k<<<1, 64>>>(p, p, q, n, n);", {}},
      {"out[t * 64] = in[t * 64];", "", {"warning none"}},
      {"out[t] = in[t / m * m + t % m];", "", {}},
      {"out[t] = __builtin_nontemporal_load(in + t * 64);", "", {"warning none"}},
  }));
  CAPTURE(body, launch);
  CHECK(verdictsOf("gpu-uncoalesced-access",
                   kernel("k", body) + "void host(float *p, int *q, int n) {" + launch + "}") ==
        verdicts);
}

TEST_CASE("barriers are judged in every spelling and iteration") {
  auto [body, verdicts] = GENERATE(table<std::string, Words>({
      {R"(if (threadIdx.x < 5) asm volatile("bar.sync 0;");)", {"warning none"}},
      {R"(if (threadIdx.x < 32) asm volatile("bar.sync 1, 32;");)", {}},
      {"if (threadIdx.x < 5) { __syncthreads(); out[t] = 0; __syncthreads(); }", {"warning none"}},
      {"auto id = threadIdx; if (id.x < 5) __syncthreads();", {"warning none"}},
      {"for (int i = 0; i < n; ++i) if (i * threadIdx.x < 7) __syncthreads();", {"warning none"}},
      {"if (threadIdx.x < 64) { out[t] = 0; __syncthreads(); } else { __syncthreads(); }",
       {"remark none"}},
      {"if (t >= n) return; __syncthreads();", {"remark none"}},
      {"__shared__ float s[257]; if (t >= n) return; s[threadIdx.x] = in[t]; __syncthreads();"
       "out[t] = s[threadIdx.x + 1];",
       {"warning none"}},
  }));
  CAPTURE(body);
  CHECK(verdictsOf("gpu-divergent-barrier",
                   "__global__ void k(float *out, const float *in, int n) {\n"
                   "int t = blockIdx.x * blockDim.x + threadIdx.x;\n" +
                       body + "}",
                   "a.cu") == verdicts);
}

TEST_CASE("a flat tile is padded, and computes the same") {
  std::string source =
      kernel("k", "__shared__ float tile[32 * 32];\n"
                  "for (int i = 0; i < 32; ++i) tile[i * 32 + threadIdx.x % 32] = in[i];\n"
                  "__syncthreads();\n"
                  "for (int i = 0; i < 32; ++i) out[t] += tile[threadIdx.x % 32 * 32 + i];");
  std::string result = fixed(source, {"--checks=-*,gpu-bank-conflict", "--fix-notes"});
  CHECK_THAT(result, Contains("tile[32 * (32 + 1)]") && Contains("tile[i * (32 + 1) + "));
  CHECK(differences(source, result, Pointers::ApartAndAligned).empty());
}

TEST_CASE("totals are seen in slices of shared memory, and under a condition") {
  auto [body, verdict] = GENERATE(table<std::string, std::string>({
      {"extern __shared__ float all[]; float *taps = all, *sums = all + n;\n"
       "for (int i = 0; i < n; ++i) sums[threadIdx.x] += taps[i];",
       "warning assumed"},
      {"for (int i = 0; i < n; ++i) if (in[i] > out[t]) out[t] = in[i];", "warning none"},
  }));
  CHECK(verdictsOf("gpu-loop-accumulator", kernel("k", body)) == Words{verdict});
}

TEST_CASE("the products of two words' bytes are a dot product") {
  std::string source = "__global__ void k(int *out, char4 a, char4 b) {\n"
                       "  *out = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;\n}\n";
  CHECK(verdictsOf("gpu-strided-extract", source) == Words{"warning none"});
  CHECK_THAT(outputFor(source, {"--sdk=none", "--fix", "--diff"}, "a.cu"),
             Contains("+  *out = __dp4a(a, b, 0);"));
}

TEST_CASE("a pragma that nvcc ignores is spelled its way") {
  std::string source = "__global__ void k(int *p, int n) {\n#pragma nounroll\n"
                       "for (int i = 0; i < n; ++i) p[i] = 0; }";
  CHECK(verdictsOf("gpu-loop-pragma", source).empty());
  CHECK_THAT(outputFor(source, {"--sdk=none", "--fix", "--diff"}, "a.cu"),
             Contains("+#pragma unroll 1"));
  source.replace(source.find("nounroll"), 8, "unroll (0 /* none */)");
  CHECK_THAT(outputFor(source, {"--sdk=none", "--fix", "--diff"}, "a.cu"), !Contains("+#pragma"));
}

TEST_CASE("a loop from the thread's index is unrolled fully only if it is short") {
  auto from = [](const std::string &end) {
    return verdictsOf(
        "gpu-loop-pragma",
        kernel("k", "int first = threadIdx.x;\n#pragma unroll\nfor (int i = first; i < " + end +
                        "; i += 128) out[i] = 0;"));
  };
  CHECK(from("4096") == Words{"remark none"});
  CHECK(from("512").empty());
}

TEST_CASE("a count that the launches fix is named") {
  CHECK_THAT(outputFor(kernel("k", "for (int i = 0; i < n; ++i) out[i] = 0;") +
                           "void host(float *p, int *q) { k<<<1, 64>>>(p, p, q, 12, 0); }",
                       {}),
             Contains("trip count of 12, as every launch in this file has n = 12"));
}

TEST_CASE("__restrict__ is not safe, or not offered, where the host may pass one array twice") {
  auto [host, verdicts] = GENERATE(table<std::string, Words>({
      {"float *a; hipMalloc(&a, 64); float *b = a; if (n) hipMalloc(&b, 64); k<<<1, 1>>>(a, b, n);",
       {}},
      {"float *a; hipMalloc(&a, 64); if (n) hipMalloc(&p, 64); k<<<1, 1>>>(a, p, n);",
       {"remark assumed"}},
      {"float *a, *b; hipMalloc(&a, 64); hipMalloc(&b, 64); k<<<1, 1>>>(a, b + (a - b), n);",
       {"remark assumed"}},
      {"k<<<1, 1>>>(n ? p : q, p, n);", {}},
      {"k<<<1, 1>>>(p, q, n); } void outer(float *p) { host(p, p, 1);", {}},
  }));
  CAPTURE(host);
  CHECK(verdictsOf("gpu-missing-restrict",
                   "static __global__ void k(float *out, const float *in, int n) {\n"
                   "  for (int i = 0; i < n; ++i) out[i] *= in[0];\n}\n"
                   "void host(float *p, float *q, int n) {" +
                       host + "}") == verdicts);
}

TEST_CASE("findings whose fix could be wrong have none") {
  const std::string real =
      "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n";
  auto [check, body] = GENERATE(table<std::string, std::string>({
      {"gpu-missing-restrict",
       "for (int i = 0; i < n; ++i) out[i] *= in[0]; __typeof__(out) next = out + 1; *next = 0;"},
      {"gpu-invariant-division",
       "real *p = (real *)out; for (int i = 0; i < n; ++i) p[i] = p[i] / m;"},
      {"gpu-invariant-division", "for (int i = 0; i < n; ++i) idx[i] = in[i] / m;"},
      {"gpu-invariant-division", "for (int i = 0; i < n; ++i) out[i] = floorf(in[i] / m);"},
      {"gpu-double-promotion", "real *p = (real *)out; p[t] = t * 0.1 + 0.3;"},
      {"gpu-bank-conflict",
       "__shared__ float s[32 * 32]; int x = threadIdx.x & 31;\n"
       "s[(n & 15) * 32 + (x << 1)] = 1; __syncthreads(); out[t] = s[x * 32 + 1];"},
  }));
  CAPTURE(body);
  Words verdicts = verdictsOf(check, real + kernel("k", body));
  REQUIRE_FALSE(verdicts.empty());
  for (const std::string &verdict : verdicts)
    CHECK_THAT(verdict, Catch::EndsWith(" none"));
}

TEST_CASE("nothing moves past a slice that an index may reach") {
  std::string loop = GENERATE("for (int i = 0; i < n; ++i) sums[i] = taps[n] * 2 + i;",
                              "for (int i = 0; i <= n; ++i) sums[0] += taps[i];",
                              "for (int i = 0; i < m; ++i) sums[-1] += taps[i];");
  std::string source =
      kernel("k", "extern __shared__ float all[]; float *taps = all, *sums = all + n;\n" + loop);
  CHECK(fixed(source, {"--checks=-*,gpu-loop-accumulator,gpu-loop-invariant", "--fix-notes"}) ==
        source);
}

TEST_CASE("padding a flat tile whose length a build may change is assumed") {
  CHECK(verdictsOf("gpu-bank-conflict",
                   "#ifndef W\n#define W 32\n#endif\n" +
                       kernel("k", "__shared__ float s[32 * W]; int x = threadIdx.x & 31;\nfor "
                                   "(int i = 0; i < 32; ++i) s[x * W + i] = 1;")) ==
        Words{"warning assumed"});
}

TEST_CASE("a running offset that tends to lengthen the code is not offered") {
  std::string strided = "__global__ void k(float *out, int n, int m) {\n"
                        "  for (int i = 0; i < n; ++i)\n    out[i * m + 1] = 0;\n}\n";
  CHECK(verdictsOf("gpu-loop-address", strided) == Words{"remark safe"});
  CHECK(verdictsOf("gpu-loop-address",
                   kernel("k", "for (int i = 0; i < n; ++i)\n  out[i * 3 + 1] = 0;")) ==
        Words{"remark none"});
  CHECK(verdictsOf("gpu-loop-address",
                   kernel("k", "for (unsigned i = 0; i < n; ++i)\n  out[i * m + t] = sinf(i);"))
            .at(0)
            .starts_with("remark"));
  CHECK(verdictsOf("gpu-loop-address", strided, "a.cu") == Words{"remark none"});
  CHECK(verdictsOf("gpu-loop-address",
                   kernel("k", "for (int i = 0; i < n; i += m)\n  out[i + n] = 0;")) ==
        Words{"remark none"});
}

TEST_CASE("a division that leaves a loop shows as a gain in PTX") {
  Sandbox box;
  box.write("a.cu", "__global__ void k(float *out, float total, int n) {\n"
                    "  for (int i = 0; i < n; ++i)\n    out[i] /= total;\n}\n");
  Linted linted = box.lint({"--measure", "--checks=-*,gpu-invariant-division", "a.cu"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].text("verdict") == "improves");
}

TEST_CASE("one strided store after long work is a remark") {
  CHECK(
      verdictsOf("gpu-uncoalesced-access",
                 kernel("k", "float sum = 0;\nfor (int i = 0; i < 4000; ++i) sum += sinf(in[i]);\n"
                             "out[t * 64] = sum;")) == Words{"remark none"});
}

TEST_CASE("a store to global memory does not pin a helper's load from shared memory") {
  Words verdicts =
      verdictsOf("gpu-loop-invariant",
                 "__device__ void fill(float *to, const float *from, int n) {\n"
                 "  for (int i = 0; i < n; ++i) to[i] = from[0];\n}\n" +
                     kernel("k", "__shared__ float s[4]; s[0] = in[0]; fill(out, s, n);"));
  REQUIRE(verdicts.size() == 1);
  CHECK_THAT(verdicts[0], Catch::StartsWith("remark"));
}

TEST_CASE("no wide access is advised that NVIDIA cannot make") {
  auto [body, isPossible] = GENERATE(table<std::string, bool>({
      {"out[t] = in[2 * t] + in[2 * t + 1];", true},
      {"out[t] = in[3 * t] + in[3 * t + 1] + in[3 * t + 2];", false},
      {"for (int i = 0; i < n; ++i) out[t] += in[64 * t + i] * in[64 * t + i + 1];", false},
  }));
  CAPTURE(body);
  CHECK(verdictsOf("gpu-adjacent-access", kernel("k", body), "a.cu").empty() != isPossible);
  CHECK_FALSE(verdictsOf("gpu-adjacent-access", kernel("k", body)).empty());
}

TEST_CASE("a callee's switch on a constant counts as one of its cases") {
  auto [argument, verdicts] = GENERATE(table<std::string, size_t>({{"m", 1}, {"3", 0}}));
  std::string callee = "__device__ float act(float x, int kind) {\n  switch (kind) {\n";
  for (int kind = 0; kind < 16; ++kind)
    callee += "  case " + std::to_string(kind) + ": return expf(x) / (x + " + std::to_string(kind) +
              ");\n";
  CHECK(
      verdictsOf(
          "gpu-loop-pragma",
          callee + "  }\n  return x;\n}\n" +
              kernel("k",
                     "#pragma unroll\nfor (int i = 0; i < 64; ++i) out[t + 64 * i] = act(in[i], " +
                         argument + ");"))
          .size() == verdicts);
}

TEST_CASE("a running offset is a warning only in a loop of few global addresses") {
  auto [others, verdict] = GENERATE(table<std::string, std::string>({
      {"", "warning safe"},
      {" * out[i] * idx[i]", "warning safe"},
      {" * out[i * m + t + 1] * idx[i]", "remark safe"},
      {" * out[i] * idx[i] * out[idx[i]]", "remark none"},
  }));
  CAPTURE(others);
  CHECK(
      verdictsOf("gpu-loop-address",
                 kernel("k", "float sum = 0;\nfor (int i = 0; i < n; ++i)\n  sum += in[i * m + t]" +
                                 others + ";\nout[t] = sum;")) == Words{verdict});
}
