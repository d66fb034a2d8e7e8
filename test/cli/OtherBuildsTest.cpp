// Fixes in code that another side, target, compiler or option sees differently.
#include "support/Cpu.h"

using namespace testing;

namespace {

std::string onTarget(const std::string &there, const std::string &here) {
  return "#ifdef __gfx1100__\n" + there + "\n#else\n" + here + "\n#endif\n";
}

} // namespace

TEST_CASE("a function for both sides is fixed only if the host has the same code") {
  auto [declarations, fix] = GENERATE(table<std::string, std::string>({
      {"__host__ __device__ float gain(float x) { return expf(x); }", "safe"},
      {"__host__ __device__ float gain(float x) {\n#ifdef __HIP_DEVICE_COMPILE__\nreturn "
       "expf(x);\n#else\nreturn rand();\n#endif\n}",
       "none"},
      {"__device__ float gain(float x) { return expf(x); }\nfloat gain(float) { return rand(); }",
       "none"},
      {"#define gain(x) expf(x)\n#ifndef __HIP_DEVICE_COMPILE__\n#undef gain\n#define gain(x) "
       "rand()\n#endif",
       "none"},
      {"#ifdef __HIP_DEVICE_COMPILE__\ntypedef float Real;\n#else\ntypedef double Real;\n#endif\n"
       "__host__ __device__ Real gain(float x) { return expf(x); }",
       "none"},
  }));
  CHECK(fixOf("gpu-loop-invariant", declarations + R"(
__host__ __device__ void fill(float *out, float x, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = i + gain(x);
})") == fix);
}

TEST_CASE("no fix writes in a count that another build does not have") {
  auto [definition, isFixed] = GENERATE(table<std::string, bool>({
      {"#define LANES 4\n", true},
      {onTarget("#define LANES 1", "#define LANES 4"), false},
      {onTarget("constexpr int LANES = 1;", "constexpr int LANES = 4;"), false},
      {"#ifndef LANES\n#define LANES 4\n#endif\n", false},
      {"constexpr int LANES = warpSize / 16;\n", false},
  }));
  CHECK((fixOf("gpu-vectorizable-loop",
               definition + kernel("k", "for (int i = 0; i < n * LANES; ++i) out[i] = 0;")) !=
         "none") == isFixed);
  CHECK((fixOf("gpu-expand-loop-pragma",
               definition +
                   kernel("k", "#pragma unroll\nfor (int i = 0; i < LANES; ++i) out[i] = 0;")) !=
         "none") == isFixed);
}

TEST_CASE("no fix relies on a macro that does more on another target") {
  auto [check, body] = GENERATE(table<std::string, std::string>({
      {"gpu-expand-loop-pragma",
       "#pragma unroll\nfor (int i = 0; i < 2; ++i) { STEP(); out[i] = 0; }"},
      {"gpu-loop-invariant", "for (int i = 0; i < n; ++i) { STEP(); out[i] = in[0]; }"},
      {"gpu-adjacent-access", "float a = in[0];\nSTEP();\nout[0] = a + in[1];"},
      {"gpu-strided-extract", "float a = in[0] * 2, b = in[2] * 2;\nSTEP();\nfloat c = in[4] * 2, "
                              "d = in[6] * 2;\nout[0] = a / b / c / d;"},
  }));
  CHECK(fixOf(check, "#define STEP()\n" + kernel("k", body)) != "none");
  CHECK(fixOf(check, onTarget("#define STEP() __syncthreads()", "#define STEP()") +
                         kernel("k", body)) == "none");
}

TEST_CASE("no fix parts a loop from another target's pragma") {
  std::string loop = "for (int i = 0; i < 4; ++i)\n  out[i] = i / sqrtf(m);";
  CHECK(fixOf("gpu-expand-loop-pragma",
              kernel("k", onTarget("#pragma unroll 2", "#pragma unroll") + loop)) == "none");
  std::string hidden = onTarget("#define UNROLL _Pragma(\"unroll\")", "#define UNROLL") +
                       kernel("k", "UNROLL\n" + loop);
  CHECK(fixOf("gpu-loop-invariant", hidden) == "none");
  CHECK(fixOf("gpu-constant-trip-count", hidden) == "none");
  CHECK(fixOf("gpu-loop-invariant",
              kernel("k", onTarget("#pragma unroll 2", "#pragma unroll") + loop)) == "safe");
}

TEST_CASE("a constant takes the typedef that may be a double in another build") {
  std::string source = onTarget("typedef double real;", "typedef float real;") +
                       "__global__ void k(real *p) { p[0] = p[1] * 0.1 + 0.3; }\n";
  CHECK_THAT(fixed(source, {"--fix-notes"}),
             Contains("p[1] * static_cast<real>(0.1) + static_cast<real>(0.3)"));
}

TEST_CASE("no fix narrows what needs a double, here or under another compiler") {
  std::string body = GENERATE(
      "out[0] = std::max(std::pow(in[0], 2) * 0.1, 0.2);", "idx[0] += in[0] * 0.1;",
      "idx[0] = fmin(in[0] * 1e9, 2147483647);", "idx[0] = m ? n : in[0] * 0.1;",
      "out[0] = nextafter(in[0] * 1.0, 1e9);", "idx[0] = fmin(in[0], 2147483647.0);",
      "out[0] = log(1.0 - fmin(in[0], 0.999999999));", "out[0] = in[0] * 1e-30 * 1e-20 * n;");
  CHECK(fixOf("gpu-double-promotion",
              "#include <algorithm>\n#include <cmath>\n" + kernel("k", body)) == "none");
}

TEST_CASE("a constexpr function gets no fix") {
  CHECK(fixOf("gpu-adjacent-access",
              "__device__ constexpr float sum(const float *p) { return p[0] + p[1]; }") == "none");
}

TEST_CASE("signed arithmetic wraps where an option says so") {
  std::string option = GENERATE("-fwrapv", "-fno-strict-overflow");
  std::string source = kernel("k", "for (int i = 1 << 30; i > 0; i += 1 << 28)\n  out[0] += 1;");
  CHECK_THAT(outputFor(source, {}), Contains("never reach its bound"));
  CHECK_THAT(outputFor(source, {"--extra-arg=" + option}), Contains("trip count of 4"));

  // Without wrapping the first test would always pass, and the load would need no guard.
  source = kernel(
      "k", "int last = 2147483645 + m;\nfor (int i = last; i < last + 2; ++i)\n  out[0] += 1.0f;");
  std::string result =
      fixed(source, {"--fix", "--extra-arg=" + option, "--checks=-*,gpu-loop-accumulator"});
  CHECK(differences(source, result, Pointers::Any, Side::Device, {"-fwrapv"}).empty());
}

TEST_CASE("a library's function is not the SDK's, whatever its name") {
  Sandbox box;
  box.write("library/numbers.h",
            "__device__ inline int state;\n"
            "__device__ inline float erfcx(int seed) { return state += seed; }\n"
            "__device__ inline void reduce_add(float &v) { v += 1; }\n");
  box.write(
      "a.hip",
      "#include <numbers.h>\n" + kernel("a", "for (int i = 0; i < n; ++i) out[i] = erfcx(m);") +
          kernel("b",
                 "float v = m; for (int i = 0; i < n; ++i) { reduce_add(v); out[i] = sqrtf(v); }"));
  Linted linted =
      box.lint({"a.hip", "--checks=-*,gpu-loop-invariant", "--", "-isystem", "library"});
  CHECK(linted.kernels == 2);
  CHECK(linted.skipped.empty());
  CHECK(linted.findings.empty());
}

TEST_CASE("no fix moves a line number that a kernel computes with") {
  auto [use, fix] = GENERATE(table<std::string, std::string>({
      {"idx[0] = __LINE__;", "none"},
      {"idx[0] = __builtin_LINE();", "none"},
      {"idx[0] = line();", "none"},
      {"idx[0] = Salted;", "none"},
      {"printf(\"%d\", __LINE__);", "safe"},
  }));
  CHECK(fixOf("gpu-loop-invariant",
              "__device__ int line(int at = __builtin_LINE()) { return at; }\n" + SafeFinding +
                  "enum { Salt = __LINE__ };\nconstexpr int Salted = Salt * 3;\n" +
                  kernel("later", use)) == fix);
}

TEST_CASE("what a structured binding calls may change memory") {
  std::string source = R"(#include <utility>
struct Source {
  int *counter;
  template <size_t> __device__ int get() const { return ++*counter; }
};
template <> struct std::tuple_size<Source> { static constexpr size_t value = 1; };
template <> struct std::tuple_element<0, Source> { using type = int; };
)" + kernel("k", "float sum = 0;\nfor (int i = 0; i < n; ++i) { auto [next] = Source{idx}; sum += "
                 "idx[0]; }\nout[0] = sum;");
  CHECK_THAT(outputFor(source, {"--checks=-*,gpu-loop-invariant"}),
             Contains("1 kernel analysed") && Contains("0 warnings, 0 remarks"));
}

TEST_CASE("no wide access rests on a layout or an index that another build changes") {
  auto [declarations, body] = GENERATE(table<std::string, std::string>({
      {"", "alignas(16) __shared__ float s[64];\nfloat a = s[2 * m];\ns[2 * m + GAP] = 7;\nout[0] "
           "= a + s[2 * m + 1];"},
      {"struct S { float head[GAP], a[64]; };\n",
       "alignas(16) __shared__ S s;\nout[0] = s.a[2 * m] + s.a[2 * m + 1];"},
      {"", "alignas(GAP) __shared__ float s[64];\nout[0] = s[2 * m] + s[2 * m + 1];"},
  }));
  CHECK(fixOf("gpu-adjacent-access", "#define GAP 8\n" + declarations + kernel("k", body)) ==
        "safe");
  CHECK(fixOf("gpu-adjacent-access",
              "#ifndef GAP\n#define GAP 8\n#endif\n" + declarations + kernel("k", body)) == "none");
}

TEST_CASE("code that a plain C++ compiler may see gets nothing that it lacks") {
  std::string shared =
      "#ifdef __HIPCC__\n#define SHARED __host__ __device__\n#else\n#define SHARED\n#endif\n";
  std::string sum = " float sum(const float *p) {\n  return p[0] + p[1];\n}";
  CHECK(fixOf("gpu-adjacent-access", "__host__ __device__" + sum) == "assumed");
  CHECK(fixOf("gpu-adjacent-access", shared + "SHARED" + sum) == "none");
  CHECK(
      fixOf("gpu-expand-loop-pragma",
            kernel(
                "k",
                "#pragma GCC ivdep\n#pragma unroll\nfor (int i = 0; i < 2; ++i)\n  out[i] = 0;")) ==
      "none");
}

TEST_CASE("a header's function for both sides may go to a plain C++ compiler") {
  std::string marks = GENERATE("__device__", "__host__ __device__");
  Sandbox box;
  box.write("sum.h", marks + " inline float sum(const float *p) {\n  return p[0] + p[1];\n}\n");
  box.write("a.hip", "#include <hip/hip_runtime.h>\n#include \"sum.h\"\n");
  Linted linted = box.lint({"--checks=-*,gpu-adjacent-access", "a.hip"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings.front().fix == (marks == "__device__" ? "assumed" : "none"));
}

TEST_CASE("no fix assumes an alignment that the launch takes away") {
  auto [change, fix] = GENERATE(table<std::string, std::string>(
      {{"p = all;", "assumed"}, {"p = all + 1;", "none"}, {"++p;", "none"}}));
  CHECK(fixOf("gpu-adjacent-access", "__global__ void k(float *p) {\n  p[9] = p[0] + p[1];\n}\n"
                                     "void start(float *all, float *p) { " +
                                         change + " k<<<1, 1>>>(p); }") == fix);
}

TEST_CASE("a fix holds for every value that a build may give a constant") {
  std::string body = GENERATE(
      "for (int i = 0; i < N; ++i)\n  out[t * 16 + i] = n / m;",
      "if (n >= N)\n  for (int i = 0; i < n; ++i)\n    out[t * 16 + i] = 100 / n;",
      "for (int i = 0; i < N && i < n; ++i)\n  out[t * 16 + i] = n / m;",
      "constexpr int most = N;\nint last = most;\nfor (int i = 0; i < last; ++i)\n  out[t * 16 + "
      "i] = n / m;",
      "float x = 1;\nfor (int i = 0; i < N; ++i) {\n  x = sqrtf(m);\n  out[t * 16 + i] = "
      "x;\n}\nout[t * 16] += x;",
      "for (int i = 0; i < n; ++i) {\n  idx[t * 16] += i;\n  m += idx[t * 16 + N];\n}\nout[t] = m;",
      "float row[16] = {};\nfor (int i = 0; i < n; ++i) {\n  if (i >= N)\n    row[i] = i;\n  "
      "out[t] += sqrtf(row[3]);\n}",
      "for (int i = 0; i < n; ++i) {\n  atomicAdd(idx + t * 16, 1);\n  m += idx[t * 16 + "
      "N];\n}\nout[t] = m;",
      "constexpr int parts = N;\nfor (int i = 0; i < n; ++i)\n  if (parts)\n    out[t * 16 + i] = "
      "sqrtf(m / parts);",
      "constexpr int parts = N;\nfor (int i = 0; i < n; ++i)\n  if (parts)\n    out[i * n + m / "
      "parts] = 1;",
      "__shared__ float table[N * 200 + 1];\nfor (int i = 0; i < n; ++i)\n  if (N > 7)\n    out[i] "
      "= sqrtf(table[1500]);");
  std::string source = "#ifndef N\n#define N 8\n#endif\n" + kernel("k", body);
  INFO(body);
  std::string result = fixed(source, {"--fix-notes"});
  CHECK(differences("#define N 0\n" + source, "#define N 0\n" + result, Pointers::ApartAndAligned)
            .empty());
}

TEST_CASE("a loop that runs in this build keeps its guard for the others") {
  std::string source = kernel("k", "for (int i = 0; i < N; ++i)\n  out[i] = n / m;");
  Words arguments = {"--fix", "--checks=-*,gpu-loop-invariant"};
  CHECK_THAT(fixed("#define N 8\n" + source, arguments), Contains("const int") && !Contains("?"));
  CHECK_THAT(fixed("#ifndef N\n#define N 8\n#endif\n" + source, arguments),
             Contains(" = N > 0 ? n / m : 0;"));
}

TEST_CASE("no fix rests on what an earlier #if does or leaves out") {
  auto [optional, fix] = GENERATE(table<std::string, std::string>({
      {"#ifdef CHECKED\nout[1] = n;\n#endif", "safe"},
      {"#ifdef CHECKED\nx *= 2;\n#endif", "safe"},
      {"#ifdef CHECKED\nif (n > 9)\n#endif", "none"},
      {"#ifdef CHECKED\nfirst = 1;\n#endif", "none"},
      {"#ifndef CHECKED\nif (n <= 0) return;\n#endif", "none"},
  }));
  CHECK(fixOf("gpu-loop-invariant",
              "__global__ void k(float *out, float x, int n) {\n  int first = 0;\n" + optional +
                  "\n  for (int i = first; i < n; ++i)\n    out[i] = i * sinf(x);\n}") == fix);
}

TEST_CASE("widening a product changes it where signed overflow is defined") {
  std::string source = R"(__global__ void k(float *out, int row, int width) {
  long start = row * width;
  out[start] = 0;
})";
  CHECK(fixOf("gpu-index-overflow", source) == "safe");
  CHECK(fixOf("gpu-index-overflow", source, {"--", "-fwrapv"}) == "assumed");
}

TEST_CASE("no fix writes in a type that another build does not have") {
  auto [check, type, body] = GENERATE(table<std::string, std::string, std::string>({
      {"gpu-loop-address", "int", "T ld = m;\nfor (int i = 0; i < n; ++i)\n  out[i * ld + 1] = 0;"},
      {"gpu-loop-invariant", "int",
       "float s = 0;\nfor (T b = n; b > 0; b >>= 1)\n  s += b * in[t];\nout[t] = s;"},
      {"gpu-loop-accumulator", "int",
       "__shared__ T total;\nfor (int i = 0; i < n; ++i)\n  atomicAdd(&total, (T)idx[i]);"},
      {"gpu-invariant-division", "float",
       "T w = m;\nfor (int i = 0; i < n; ++i)\n  out[i] = (T)i / w;"},
  }));
  std::string spelling = GENERATE("typedef @ T;", "#define T @");
  std::string plain = std::string(spelling).replace(spelling.find('@'), 1, type);
  CAPTURE(check, spelling);
  CHECK(fixOf(check, plain + "\n" + kernel("k", body)) != "none");
  CHECK(fixOf(check, "#ifndef OTHER\n" + plain + "\n#endif\n" + kernel("k", body)) == "none");
}

TEST_CASE("no fix rests on a chosen constant, as an operand or by way of memory") {
  auto [check, body] = GENERATE(table<std::string, std::string>({
      {"gpu-loop-accumulator", "for (int i = 0; i < n; ++i)\n  atomicAdd(idx, i * m * K);"},
      {"gpu-strided-extract", "int4 v = make_int4(n, m, t, idx[0]);\nout[0] = v.x * K;\nout[8] = "
                              "v.y * K;\nout[16] = v.z * K;\nout[24] = v.w * K;"},
      {"gpu-expand-loop-pragma",
       "idx[t] = K;\nint c = idx[t];\n#pragma unroll\nfor (int i = 0; i < c; ++i)\n  out[i] = 1;"},
  }));
  CAPTURE(check);
  CHECK(fixOf(check, "#define K 4\n" + kernel("k", body)) != "none");
  CHECK(fixOf(check, "#ifndef K\n#define K 4\n#endif\n" + kernel("k", body)) == "none");
}

TEST_CASE("a hoisted value takes the type that each build gives it") {
  auto [declarations, value] = GENERATE(table<std::string, std::string>({
      {"#ifndef K\n#define K 2\n#endif\nstruct Params { int a, b; };", "p.a * K / p.b"},
      {"struct Params {\n#ifdef WIDE\ndouble mass;\n#else\nfloat mass;\n#endif\n};", "p.mass / 3"},
  }));
  CHECK_THAT(fixed("#include <hip/hip_runtime.h>\n" + declarations +
                       "\n__global__ void k(double *out, Params p, int n) {\n  for (int i = 0; i < "
                       "n; ++i)\n    out[i] *= " +
                       value + ";\n}\n",
                   {"--fix", "--checks=-*,gpu-loop-invariant"}),
             Contains("const auto ") && !Contains("0.0f"));
}

TEST_CASE("no fix rests on a member or an element that an earlier #if assigns") {
  std::string count = GENERATE("shape.taps", "counts[0]");
  auto withOptional = [&](const std::string &optional) {
    return fixOf("gpu-expand-loop-pragma",
                 "struct Shape { int taps; };\n" +
                     kernel("k", "Shape shape;\nint counts[1];\n" + count + " = 4;\n#ifdef WIDE\n" +
                                     optional +
                                     " = 6;\n#endif\n#pragma unroll\nfor (int i = 0; i < " + count +
                                     "; ++i)\n  out[i] = 1;"));
  };
  CHECK(withOptional("out[9]") == "safe");
  CHECK(withOptional(count) == "none");
}

TEST_CASE("a factor whose type another build chooses is not widened") {
  CHECK(fixOf("gpu-index-overflow", onTarget("typedef float Row;", "typedef int Row;") +
                                        R"(__global__ void k(float *out, Row row, int width) {
  long start = row * width;
  out[start] = 0;
})") == "none");
}

TEST_CASE("pointers are proved apart only if no build passes others") {
  std::string source = R"(
static __global__ void k(float *a, float *b, const float *in) {
  int t = threadIdx.x;
  a[t] = in[t] + 1;
  b[t] = in[t] * 2;
  a[t + 64] = in[t];
}
void host() {
  float *a, *b, *c;
  hipMalloc(&a, 512);
  hipMalloc(&b, 512);
  hipMalloc(&c, 512);
  k<<<1, 64>>>(a, b, SOURCE);
})";
  CHECK(fixOf("gpu-missing-restrict", "#define SOURCE c" + source) == "safe");
  CHECK(fixOf("gpu-missing-restrict", source, {"--", "-DSOURCE=c"}) == "assumed");
}

TEST_CASE("no fix takes a variable for dead that a later #if reads") {
  auto [check, loop] = GENERATE(table<std::string, std::string>({
      {"gpu-loop-invariant", "for (int i = 0; i < n; ++i) {\n  last = m / n;\n  idx[i] = last;\n}"},
      {"gpu-loop-accumulator", "for (last = 0; last < n; ++last)\n  out[0] += in[last];"},
  }));
  auto withOptional = [&](const std::string &value) {
    return fixOf(check, kernel("k", "int last = -1;\n" + loop +
                                        "\n#ifdef CHECKED\nout[9] = " + value + ";\n#endif"));
  };
  CHECK(withOptional("m") != "none");
  CHECK(withOptional("last") == "none");
}

TEST_CASE("no fix rests on which object a name stands for in this build") {
  auto [target, fix] = GENERATE(table<std::string, std::string>({
      {"#define to out", "safe"},
      {"float *to = out;\n#ifdef OTHER\n*to = 0;\n#endif", "safe"},
      {"#ifdef OTHER\n#define to in\n#else\n#define to out\n#endif", "none"},
      {"#ifdef OTHER\nfloat *to = in;\n#else\nfloat *to = out;\n#endif", "none"},
      {"float *to = out;\n#ifdef OTHER\nto = in;\n#endif", "none"},
  }));
  CHECK(fixOf("gpu-loop-invariant",
              "__global__ void k(float *__restrict__ out, float *__restrict__ in, int n) {\n" +
                  target + "\n  for (int i = 0; i < n; ++i)\n    to[i] += in[0];\n}") == fix);
}

TEST_CASE("a count is not written out if another build finds something else under its name") {
  auto ifMore = [](const std::string &there, const std::string &here = "") {
    return "\n#ifdef MORE\n" + there + "\n#else\n" + here + "\n#endif\n";
  };
  auto [outside, inside, count] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"", "", "fast::N"},
      {ifMore("struct Chosen : Slow {};", "struct Chosen : Fast {};"), "", "Chosen::N"},
      {ifMore("namespace chosen = slow;", "namespace chosen = fast;"), "", "chosen::N"},
      {ifMore("using slow::N;", "using fast::N;"), "", "N"},
      {ifMore("using namespace slow;", "using namespace fast;"), "", "N"},
      {ifMore("#define USUAL 4", "#define USUAL 2") +
           "template <int M = USUAL> struct Tile { static constexpr int N = M; };",
       "", "Tile<>::N"},
      {"template <class> struct Tile : Fast {};" +
           ifMore("template <> struct Tile<float> : Slow {};"),
       "", "Tile<float>::N"},
      {ifMore("constexpr int count(int = 4);", "constexpr int count(int = 2);") +
           "constexpr int count(int n) { return n; }",
       "", "count()"},
      {"constexpr int Count = 2;", ifMore("constexpr int Count = 4;"), "Count"},
      {"", "int n = 2;" + ifMore("{ int &same = n; same = 4; }"), "n"},
      {"", "__shared__ int n[64]; n[threadIdx.x] = 2;" + ifMore("n[threadIdx.x] = 4;"),
       "n[threadIdx.x]"},
  }));
  CHECK(fixOf("gpu-expand-loop-pragma", R"(namespace fast { constexpr int N = 2; }
namespace slow { constexpr int N = 4; }
struct Fast { static constexpr int N = 2; };
struct Slow { static constexpr int N = 4; };
)" + outside + "\n__global__ void k(float *out) {\n" +
                                            inside + "\n#pragma unroll\n  for (int i = 0; i < " +
                                            count + "; ++i)\n    out[2 * i] = i;\n}") ==
        (count == "fast::N" ? "safe" : "none"));
}

TEST_CASE("a word of a parameter's type may be missing in this build") {
  auto [parameter, fix] = GENERATE(table<std::string, std::string>({
      {"const int *__restrict__ in", "safe"},
      {"MAYBE const int *__restrict__ in", "none"},
      {"const int *\n#ifndef IN_PLACE\n__restrict__\n#endif\nin", "none"},
  }));
  CHECK(fixOf("gpu-loop-invariant",
              "#ifdef SHARED\n#define MAYBE volatile\n#else\n#define MAYBE\n#endif\n__global__ "
              "void k(int *out, " +
                  parameter +
                  ", int n) {\n  for (int i = 0; i < n; ++i)\n    out[2 * i] = in[0] / n;\n}") ==
        fix);
}

TEST_CASE("a mixed call keeps the type that each compiler gives it") {
  auto [value, type] = GENERATE(table<std::string, std::string>({{"pow(x, 2)", "auto"},
                                                                 {"pow(x, m)", "auto"},
                                                                 {"sinf(x) * power", "auto"},
                                                                 {"pow(x, 2.0f)", "float"},
                                                                 {"powf(x, 2)", "float"}}));
  CHECK_THAT(fixed("#include <hip/hip_runtime.h>\n" + kernel("k", R"(  float x = in[t];
  auto square = pow(x, 2), power = square;
  for (int i = 0; i < n; ++i)
    out[i] = in[i] / ()" + value + ");"),
                   {"--fix", "--checks=-*,gpu-loop-invariant"}),
             Contains("const " + type + " "));
}
