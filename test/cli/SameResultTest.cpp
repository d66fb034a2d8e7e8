// Kernels that tempt a wrong fix. Whatever is fixed in them must compute the same.
#include "support/Cpu.h"

using namespace testing;

namespace {

void checkSameResult(const std::string &declarations, const std::string &body) {
  std::string source = "#include <hip/hip_runtime.h>\n" + declarations + "\n" + kernel("k", body);
  INFO(source);
  CHECK(differences(source, fixed(source, {"--fix"}), Pointers::ApartAndAligned).empty());
}

bool isRewritten(const std::string &source, const std::string &flag, const std::string &check) {
  return fixed(source, {flag, "--checks=-*," + check}) != source;
}

} // namespace

TEST_CASE("a closure keeps what it captured from one call to the next") {
  checkSameResult(
      "struct Rng { mutable int state; __device__ int next() const { return ++state; } };", R"(
  auto draw = [g = Rng{m}] { return g.next(); };
  for (int i = 0; i < 4 + m % 2; ++i)
    out[t] += i * sqrtf(draw() & 63);)");
  checkSameResult("", R"(
  auto count = [k = m]() mutable { return ++k; };
  auto *p = &count;
  for (int i = 0; i < 4 + m % 2; ++i)
    out[t] += i * sqrtf(p->operator()() & 63);)");
}

TEST_CASE("a callee that is handed a const restrict pointer may write through it") {
  std::string source = R"(#include <hip/hip_runtime.h>
struct Counter { mutable float calls; };
__device__ void bump(const Counter *counter);
__device__ __noinline__ void step(const Counter *counter) { bump(counter); }
__global__ void k(float *__restrict__ out, const Counter *__restrict__ counter, int n) {
  for (int i = 0; i < n; ++i) {
    step(counter);
    out[i] = sqrtf(counter->calls);
  }
})";
  Sandbox box;
  box.write("a.hip", source);
  CHECK(box.lint({"--checks=-*,gpu-loop-invariant", "a.hip"}).findings.empty());
}

TEST_CASE("a pointer that a lambda changes is no allocation of its own") {
  auto [change, isApart] = GENERATE(table<std::string, bool>({
      {"", true},
      {"[&] { in = out; }();", false},
  }));
  Sandbox box;
  box.write("a.hip", R"(#include <hip/hip_runtime.h>
static __global__ void k(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = out[i] * in[0] + in[1];
}
void run() {
  float *out, *in;
  hipMalloc(&out, 64);
  hipMalloc(&in, 64);
)" + change + "\nk<<<1, 1>>>(out, in, 4);\n}");
  Linted linted = box.lint({"--checks=-*,gpu-missing-restrict", "a.hip"});
  CHECK(llvm::any_of(linted.findings, [](const Found &it) { return it.fix == "safe"; }) == isApart);
}

TEST_CASE("two loops that share a counter do not make it even") {
  checkSameResult("", R"(
  alignas(16) __shared__ float s[256];
  if (threadIdx.x == 0)
    for (int i = 0; i < 256; ++i) s[i] = i;
  __syncthreads();
  float sum = 0.0f;
  int k = 0;
  for (; k < (m & 3); ++k) sum += s[k];
  for (; k < 7 + (n & 3); ++k) sum += s[k] * s[k + 1];
  out[t] = sum;)");
}

TEST_CASE("a reference parameter may lie in another's allocation") {
  Sandbox box;
  box.write("a.hip", R"(#include <hip/hip_runtime.h>
static __global__ void k(float *out, const float *in, const float &scale, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = out[i] * in[0] + in[1] * scale;
}
void run(const float *anywhere) {
  float *out, *in;
  hipMallocManaged(&out, 64);
  hipMallocManaged(&in, 64);
  k<<<1, 1>>>(out, in, *anywhere, 4);
})");
  Linted linted = box.lint({"--checks=-*,gpu-missing-restrict", "a.hip"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings.front().fix == "assumed");
}

TEST_CASE("loads stay below the continue of a loop with no test") {
  std::string source = "#include <hip/hip_runtime.h>\n" + kernel("k", R"(
  int sum = 0;
  for (int j = n;; j -= 8) {
    int a = idx[j] * 3;
    if (j + 6 >= m) continue;
    int b = idx[j + 2] * 3;
    int c = idx[j + 4] * 3;
    int d = idx[j + 6] * 3;
    sum += a ^ b ^ c ^ d;
    if (j < 16) break;
  }
  out[t] = sum;)");
  std::string result = fixed(source, {"--fix", "--checks=-*,gpu-strided-extract"});
  CHECK(result.find("continue") < result.find("idx[j + 6]"));
}

TEST_CASE("no step of a 16-bit float expression gets a variable, which would round it") {
  std::string type = GENERATE("__bf16", "_Float16");
  auto hoistsFrom = [&](const std::string &value) {
    std::string source = "#include <hip/hip_runtime.h>\nusing T = " + type +
                         ";\n__global__ void k(T *out, T x, T y, int n) {\n  for (int i = 0; i < "
                         "n; ++i)\n    out[i] = " +
                         value + ";\n}\n";
    return isRewritten(source, "--fix", "gpu-loop-invariant");
  };
  CHECK(hoistsFrom("x / y"));
  CHECK(!hoistsFrom("x / y * out[i]"));
}

TEST_CASE("a value is not hoisted over a pragma that only speaks of a loop") {
  checkSameResult("#define SCALE 3\n#pragma push_macro(\"SCALE\")\n#undef SCALE\n#define SCALE 5",
                  R"(
  float x = in[t];
  idx[t] = SCALE;
#pragma pop_macro("SCALE") /* for the loop */
  for (int i = 0; i < 4 + m % 2; ++i)
    out[t] += i * sqrtf(SCALE + x * x);)");
}

TEST_CASE("two fields that a caller fills with one pointer are not assumed apart") {
  auto isFixedWith = [](const std::string &fields) {
    std::string source = R"(#include <hip/hip_runtime.h>
struct View { int *sum, *in; };
__device__ void add(View v, int n) {
  for (int i = 0; i < n; ++i)
    v.sum[2] += v.in[i];
}
__global__ void k(int *p, int *q, int n) {
  View v{)" + fields + "};\n  add(v, n);\n}\n";
    return isRewritten(source, "--fix-notes", "gpu-loop-accumulator");
  };
  CHECK(isFixedWith("p, q"));
  CHECK(!isFixedWith("p, p"));
}

TEST_CASE("two parameters that a call gives one array are not assumed apart") {
  auto [call, isFixed] = GENERATE(table<std::string, bool>({
      {"add(b.p, 4, b.q);", true},
      {"add(n ? b.p : b.q, 4, n ? b.q : b.p);", true},
      {"float *x = b.p, *y = b.q;\nwhile (n--) {\nadd(x, 4, y);\nfloat *t = x;\nx = y;\ny = t;\n}",
       true},
      {"add(b.p, 4, b.p);", false},
      {"add(rows[n], 4, rows[n]);", false},
      {"float *same = b.p;\nadd(b.p, 4, same);", false},
  }));
  std::string source = R"(#include <hip/hip_runtime.h>
struct Buffers { float *p, *q; };
__global__ void k(float *to, int n, const float *from) {
  for (int i = 0; i < n; ++i)
    to[i] += from[0];
}
void add(float *to, int n, const float *from) { k<<<1, 1>>>(to, n * 100, from); }
void host(Buffers b, float **rows, int n) {
)" + call + "\n}\n";
  CAPTURE(call);
  CHECK(isRewritten(source, "--fix-notes", "gpu-loop-invariant") == isFixed);
}

TEST_CASE("a loop is not safely distributed on arithmetic that may wrap") {
  std::string loop =
      GENERATE("for (long i = 0; i < n; ++i) {\n  o[3 * i + 1] += 1;\n  o[3 * i + 3 * u] *= 2;\n}",
               "for (int i = 0; i < lost + 2; ++i) {\n  o[i] += 1;\n  o[i + 2] *= 2;\n}");
  std::string source =
      "#include <hip/hip_runtime.h>\n__global__ void k(float *o, unsigned u, int n) {\n"
      "int lost = (u - u * 4 / 4) >> 30;\n#pragma clang loop distribute(enable)\n" +
      loop + "\n}\n";
  CHECK(!isRewritten(source, "--fix", "gpu-expand-loop-pragma"));
}

TEST_CASE("no wide store goes through a pointer to constants") {
  std::string source = "#include <hip/hip_runtime.h>\n" + kernel("k", R"(const float *view = out;
for (int i = 0; i < 4 * n; ++i) {
  float x = view[i];
  out[i] = x + in[i];
})");
  CHECK(!isRewritten(source, "--fix-notes", "gpu-vectorizable-loop"));
}

TEST_CASE("padding leaves room for shared memory that is reached implicitly, or launched") {
  auto [use, bytes, isPadded] = GENERATE(table<std::string, std::string, bool>({
      {"", "0", true},
      {"", "45056", false},
      {"Flush flush{out};", "0", false},
      {"Filled filled;", "0", false},
      {"take();", "0", false},
      {"auto *through = big; through();", "0", false},
  }));
  Sandbox box;
  box.write("a.cu", R"(__device__ float big() {
  __shared__ float rest[11264];
  return rest[threadIdx.x];
}
struct Flush { float *p; __device__ ~Flush() { *p = big(); } };
struct Filled { float value = big(); };
__device__ void take(float = big()) {}
__global__ void k(float *out) {
  )" + use + R"(
  unsigned x = threadIdx.x % 32, y = threadIdx.y % 32;
  __shared__ float tile[32][32];
  tile[x][y] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[y][x];
}
void run(float *out) { k<<<1, dim3(32, 32), )" +
                        bytes + ">>>(out); }\n");
  Linted linted = box.lint({"--checks=-*,gpu-bank-conflict", "a.cu"});
  CAPTURE(use, bytes);
  REQUIRE(linted.findings.size() == 1);
  CHECK((linted.findings[0].fix != "none") == isPadded);
}

TEST_CASE("a default argument counts as passed") {
  auto isFixedWith = [](const std::string &array) {
    std::string source = "#include <hip/hip_runtime.h>\n__device__ int table[64];\n__device__ void "
                         "fill(int n, int *from = table) {\n"
                         "  for (int i = 0; i < n; ++i)\n    table[i] = from[1] / n + i;\n}\n"
                         "__global__ void k(int *other, int n) { fill(n" +
                         array + "); }\n";
    return isRewritten(source, "--fix-notes", "gpu-loop-invariant");
  };
  CHECK(isFixedWith(", other"));
  CHECK(!isFixedWith(""));
}

TEST_CASE("a store on the way out of a loop is a store like any other to a safe fix") {
  auto [check, body] = GENERATE(table<std::string, std::string>({
      {"gpu-loop-invariant", "float v = x[i] * a[0]; if (v < 0) { b[i] = 0; return; } b[i] = v;"},
      {"gpu-loop-accumulator", "c[slot[0]] += x[i]; if (x[i] < 0) { found[0] = i; break; }"},
      {"gpu-invariant-division",
       "s += x[i] / a[0]; if (s > 9) { b[0] = s; s = x[i] / a[0]; break; }"},
  }));
  Sandbox box;
  box.write(
      "a.cu",
      "__global__ void k(float *__restrict__ c, const float *__restrict__ x, float *a, float *b,\n"
      "                  int *slot, int *found, int n) {\n  float s = a[0];\n"
      "  for (int i = 0; i < n; ++i) {\n    " +
          body + "\n  }\n  c[1] = s;\n}\n");
  CAPTURE(check);
  Linted linted = box.lint({"--checks=-*," + check, "a.cu"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].fix == "assumed");
  CHECK_THAT(box.tidy({"--checks=-*," + check, "a.cu"}).out, Contains("overlap"));
}

TEST_CASE("a running pointer states what it assumes of each index that it replaces") {
  Sandbox box;
  box.write("a.hip", R"(#include <hip/hip_runtime.h>
__global__ void k(float *out, const unsigned char *ring, unsigned n, unsigned p, unsigned t) {
  float sum = 0;
  for (unsigned r = 0; r < n; ++r)
    sum += ring[r * p + t] - ring[r * p + t - 1];
  out[0] = sum;
})");
  CHECK_THAT(box.tidy({"--checks=-*,gpu-loop-address", "a.hip"}).out,
             Contains("'ring[r * p + t - 1]' does not wrap"));
}

TEST_CASE("a constant that is volatile is read each time") {
  std::string qualifier = GENERATE("", "volatile ");
  std::string source =
      "#include <hip/hip_runtime.h>\nconst " + qualifier + R"(__device__ float gain = 1;
__global__ void k(float *out, float a, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = sqrtf(gain + a);
})";
  CHECK(isRewritten(source, "--fix-notes", "gpu-loop-invariant") == qualifier.empty());
}

TEST_CASE("a vector that is less aligned than its type is never loaded whole") {
  auto [type, isWhole] = GENERATE(table<std::string, bool>({
      {"struct Vertex { int id; float4 v; };", true},
      {"#pragma pack(4)\nstruct Vertex { int id; float4 v; };", false},
      {"typedef float4 loose __attribute__((aligned(4)));\nstruct Vertex { int id; loose v; };",
       false},
  }));
  std::string source = "#include <hip/hip_runtime.h>\n" + type + R"(
__global__ void k(float *out, const Vertex *p) {
  out[0] = (p->v.x * 2.0f) / (p->v.y * 3.0f) / (p->v.z * 4.0f) / (p->v.w * 5.0f);
})";
  CAPTURE(type);
  CHECK(llvm::StringRef(fixed(source, {"--fix", "--checks=-*,gpu-strided-extract"}))
            .contains("p->v *") == isWhole);
}

TEST_CASE("no literal takes a counter's place where Clang would then fold without fusing") {
  const std::string edge = "#include <hip/hip_runtime.h>\nconstexpr __device__ float edge(int i) { "
                           "return i * 0.1f - 0.3f; }\n";
  auto [test, isGuarded] = GENERATE(table<std::string, bool>(
      {{"i < n", true}, {"i * 0.1f - 0.3f < n", false}, {"edge(i) < n", false}}));
  CHECK(isRewritten(edge +
                        kernel("k", "for (int i = 3; " + test + "; ++i)\n  out[0] += in[i];", true),
                    "--fix", "gpu-loop-accumulator") == isGuarded);
  for (std::string value : {"edge(i) < 0", "__builtin_is_constant_evaluated() ? i : 7"})
    CHECK_THAT(fixed(edge + kernel("k", "#pragma unroll\nfor (int i = 2; i < 4; ++i)\n  if (" +
                                            value + ")\n    out[i] = 1;"),
                     {"--fix", "--checks=-*,gpu-expand-loop-pragma"}),
               !Contains("out[3]"));
}

TEST_CASE("a cleanup function reads its variable after the loop") {
  checkSameResult("__device__ float *target;\n__device__ void done(float *p) { *target = *p; }", R"(
  target = out + t + 64;
  __attribute__((cleanup(done))) float x = 1;
  for (int i = 0; i < n; ++i) {
    x = sqrtf(m + 9);
    out[t] += x;
  })");
}

TEST_CASE("a call that takes its object for a larger one stays under its condition") {
  std::string object = GENERATE("b.v", "static_cast<const Derived &>(b).w");
  std::string source =
      R"(#include <hip/hip_runtime.h>
struct Base { float v; };
struct Derived : Base { float w; };
__device__ float root(const Base &b) { return sqrtf()" +
      object + "); }\n" +
      kernel("k",
             "Base b{in[0]};\nfor (int i = 0; i < n; ++i)\n  if (i > m)\n    out[i] = root(b);");
  CHECK(isRewritten(source, "--fix", "gpu-loop-invariant") == (object == "b.v"));
}

TEST_CASE("an array that is read as a pointer leads to what it holds") {
  checkSameResult("", R"(
  float cells[2] = {in[t], 0};
  float *pointers[1] = {cells};
  for (int i = 0; i < 3 + m % 2; ++i) {
    ((float *&)pointers)[0] += 1;
    out[t] += sqrtf(cells[0]);
  })");
}

TEST_CASE("padding rests on no block that only looks like a dim3, and states that no row wraps") {
  auto outputWith = [](const std::string &index, const std::string &block) {
    return outputFor(R"(#include <hip/hip_runtime.h>
struct Flat : dim3 { Flat(int a, int b, int c) : dim3(a * b * c) {} };
static __global__ void k(float *out) {
  __shared__ float tile[32 * 32];
  unsigned x = threadIdx.x, y = threadIdx.y;
  tile[y * 32 + x] = out[x];
  __syncthreads();
  out[x] = tile[()" + index +
                         ") * 32 + y];\n}\nvoid run(float *out) { k<<<1, " + block +
                         ">>>(out); }\n",
                     {"--checks=-*,gpu-bank-conflict"});
  };
  CHECK_THAT(outputWith("x", "dim3(32, 2, 1)"), Contains("1 safe fix"));
  CHECK_THAT(outputWith("x", "Flat(32, 2, 1)"), !Contains("1 safe fix"));
  CHECK_THAT(outputWith("x << 27 | x", "dim3(32, 2, 1)"),
             Contains("'tile' wraps") || !Contains(" fix for"));
}
