// Corners of C++ that a fix has to respect, each beside the plain code that gets one.
#include "support/Cpu.h"

using namespace testing;

TEST_CASE("a switch over all enumerators may still match none") {
  std::string leave = GENERATE("break", "return");
  CHECK(isFixedSafely("gpu-loop-invariant", "enum class Op : int { Add, Sub };\n" +
                                                kernel("k", R"(for (int i = 0; i < n; ++i) {
    switch (Op(t)) {
    case Op::Add: out[i] += 1; break;
    case Op::Sub: out[i] -= 1; break;
    default: )" + leave + R"(;
    }
    out[i] *= t / m;
  })")) == (leave == "break"));
}

TEST_CASE("a compound assignment works out its right side first") {
  std::string source =
      "#include <hip/hip_runtime.h>\n" + kernel("k", R"(alignas(16) __shared__ float cells[512];
  cells[2 * threadIdx.x] = in[t];
  cells[2 * threadIdx.x + 1] = in[t] + 5;
  int j = 2 * threadIdx.x;
  float first = cells[j];
  out[j++] += cells[j] + first;)");
  CHECK_THAT(fixed(source, {"--fix", "--checks=-*,gpu-adjacent-access"}),
             Contains("+= cells[j] + first"));
}

TEST_CASE("two rows that a wrap can make one are not proved apart") {
  std::string above = GENERATE("long(row) + 1", "min(row - 1, row)");
  CHECK(isFixedSafely("gpu-vectorizable-loop", R"(alignas(16) __device__ int cells[1024];
__global__ void k(unsigned row) {
  long above = )" + above + R"(;
  for (long i = 0; i < 16; ++i) {
    cells[row * 16L + i] = 5;
    cells[above * 16L + i] += 1;
  }
})") == (above == "long(row) + 1"));
}

TEST_CASE("nothing is loaded ahead of a wait") {
  auto [type, value] =
      GENERATE(table<std::string, std::string>({{"int", "flag[0]"},
                                                {"_Atomic(int)", "flag[0]"},
                                                {"volatile int", "std::min(flag[0], flag[1])"}}));
  CHECK(
      isFixedSafely("gpu-loop-invariant",
                    "__global__ void k(float *__restrict__ out, const float *__restrict__ data, " +
                        type + R"( *flag, int n) {
  for (int i = 0; i < n; ++i) {
    if ()" + value + R"( <= i)
      out[n] = 0;
    out[i] = data[0];
  }
})") == (type == "int"));
}

TEST_CASE("the minimum of two enumerators may run the user's operator") {
  std::string declaration =
      GENERATE("using Rank = int;", "enum Rank : int {};\n__device__ bool operator<(Rank a, Rank "
                                    "b) { return flip ? int(a) > int(b) : int(a) < int(b); }");
  CHECK(isFixedSafely("gpu-loop-invariant", "__device__ bool flip;\n" + declaration + R"(
__global__ void k(float *__restrict__ out, Rank a, Rank b, int n) {
  for (int i = 0; i < n; ++i) {
    out[i] = sqrtf(int(std::min(a, b)));
    flip = !flip;
  }
})") == (declaration == "using Rank = int;"));
}

TEST_CASE("code that a pack repeats is not edited") {
  std::string use =
      GENERATE("sum += in[j] * (weights + ...);", "((sum += in[j] * weights, j += 4), ...);");
  CHECK(isFixedSafely("gpu-adjacent-access", R"(alignas(16) __device__ float in[1024];
template <class... W> __global__ void k(float *out, W... weights) {
  int j = 2 * threadIdx.x;
  float sum = in[j + 1];
  )" + use + R"(
  out[threadIdx.x] = sum;
}
template __global__ void k(float *, float, float);
)") == (use.front() == 's'));
}

TEST_CASE("no barrier goes into a function that a pointer may call") {
  std::string call = GENERATE(
      "",
      "void (*volatile again)(float *, float *) = step;\nif (threadIdx.x == 0) again(cells, out);");
  Sandbox box;
  box.write("a.cu", R"(__device__ void step(float *cells, float *out) {
  cells[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = cells[255 - threadIdx.x];
}
__global__ void k(float *out) {
  __shared__ float cells[256];
  step(cells, out);
  )" + call + "\n}\nvoid run(float *out) { k<<<1, 256>>>(out); }\n");
  CHECK((box.lint({"--checks=-*,gpu-data-race", "a.cu"}).findings.at(0).fix == "assumed") ==
        call.empty());
}

TEST_CASE("a counter that a cast brings round has no step") {
  std::string next = GENERATE("i + 1", "(unsigned char)(i + 1)");
  CHECK(isFixedSafely("gpu-vectorizable-loop", R"(alignas(16) __device__ float to[512], from[512];
__global__ void k() {
  for (size_t i = 192; i != 448 - 384 * )" + std::to_string(int(next != "i + 1")) +
                                                   "; i = " + next + R"()
    to[i] = from[i];
})") == (next == "i + 1"));
}

TEST_CASE("a count that rests on no wrap rules out no dependence") {
  std::string type = GENERATE("int", "unsigned");
  CHECK(isFixedSafely("gpu-expand-loop-pragma",
                      R"(__global__ void k(int *__restrict__ a, int *__restrict__ b, int x, int n) {
  const )" + type + R"( least = x & 7;
  )" + type + R"( i;
  int j;
#pragma clang loop distribute(enable)
  for (i = 10, j = 0; i > least && j < n; i -= 4, ++j) {
    b[j] = a[j];
    a[j + 3] = j + 100;
  }
})") == (type == "int"));
}

TEST_CASE("a component of a vector of bits changes with the vector") {
  CHECK(
      !isFixedSafely("gpu-loop-invariant", R"(typedef bool Bits __attribute__((ext_vector_type(8)));
__global__ void k(float *__restrict__ out, const Bits *__restrict__ in, float x, int n) {
  Bits bits = in[0];
  for (int i = 0; i < n; ++i) {
    out[i] = sinf(x + bits[3]);
    bits = in[i];
  }
})"));
}

TEST_CASE("components at a run-time index are not the whole vector") {
  auto [row, lane] =
      GENERATE(table<std::string, std::string>({{"Four", "rows[0]"}, {"float4", "rows[0].data"}}));
  std::string source = R"(#include <hip/hip_runtime.h>
typedef float Four __attribute__((ext_vector_type(4)));
__global__ void k(float *out, const )" +
                       row + " *in, int n) {\n  " + row +
                       " rows[2] = {in[0], in[1]};\n  int k = n & 3;\n";
  for (std::string index : {"k", "k + 1", "k + 2", "k + 3"})
    source += "  if (" + index + " < 4) out[" + index + "] = " + lane + "[" + index + "] * 2.0f;\n";
  source += "}\n";
  CHECK(fixed(source, {"--fix", "--checks=-*,gpu-strided-extract"}) == source);
}

TEST_CASE("a constant stays one when it leaves its loop") {
  CHECK_THAT(fixed(R"(#include <hip/hip_runtime.h>
__device__ constexpr float line(float x) {
  float c[2] = {3.0f, -1.0f};
  return c[0] * x + c[1];
}
__global__ void k(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i) {
    const float w = line(1.0f / 3);
    out[i] = in[i] * sqrtf(w * n);
  }
})",
                   {"--fix", "--checks=-*,gpu-loop-invariant"}),
             Contains("const float w = line(1.0f / 3);"));
}

TEST_CASE("a counter becomes no literal where that may make a constant of a product") {
  auto [value, becomesLiteral] = GENERATE(table<std::string, bool>({
      {"i * in[0] - 3.0f", true},
      {"i * steps->own - 3.0f", true},
      {"i * steps->common - in[0]", false},
      {"i == 1 ? Table[0] * Table[1] - 3.0f : in[i]", false},
      {"third() * 3.0f - i", false},
      {"i == 1 ? third() : in[i]", false},
  }));
  std::string source = R"(#include <hip/hip_runtime.h>
constexpr float Table[2] = {1.1f, 2.7272727f};
constexpr float third() { return 1.0f / 3; }
struct Steps {
  static constexpr float common = 0.1f;
  float own;
};
__global__ void k(float *out, const float *in, const Steps *steps) {
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const float w = )" +
                       value + ";\n    out[i] = w;\n  }\n}\n";
  INFO(source);
  CHECK((fixed(source, {"--fix", "--checks=-*,gpu-expand-loop-pragma"}).find("out[1] = w") !=
         std::string::npos) == becomesLiteral);
}

TEST_CASE("nothing that may fault moves ahead of code that may end the thread") {
  auto [leave, moves] = GENERATE(table<std::string, bool>({
      {R"(asm("v_mov_b32 %0, 1" : "=v"(mark)))", true},
      {R"(asm volatile("s_endpgm"))", false},
      {R"(asm("s_endpgm"))", false},
      {"(void)Leaver()", false},
  }));
  CHECK(isFixedSafely("gpu-loop-invariant", R"(__constant__ float table[16];
struct Leaver { __device__ ~Leaver(); };
__global__ void k(float *out, int k, int n) {
  for (int i = 0; i < n; ++i) {
    int mark;
    if (k >= 16)
      )" + leave + R"(;
    out[i] = sqrtf(table[k]);
  }
})") == moves);
}

TEST_CASE("a product stays with its add through whatever hands it on unchanged") {
  std::string product = GENERATE("(Four)(other * other)", "__builtin_convertvector(a * a, Four)",
                                 "__extension__(a * a)");
  std::string source = R"(#include <hip/hip_runtime.h>
typedef float Four __attribute__((ext_vector_type(4)));
typedef float Other __attribute__((vector_size(16)));
__global__ void k(Four *out, Four a, Other other, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = )" + product +
                       " - out[i];\n}\n";
  CHECK_THAT(fixed(source, {"--fix", "--checks=-*,gpu-loop-invariant"}),
             Contains(product + " - out[i]"));
}

TEST_CASE("the step of a 64-bit index is worked out in 64 bits") {
  CHECK_THAT(fixed(R"(#include <hip/hip_runtime.h>
__global__ void k(unsigned char *out, long base, int s, int n) {
  for (int i = -1; i < n; i += 2)
    out[base + i * s] = 1;
})",
                   {"--fix", "--checks=-*,gpu-loop-address"}),
             Contains("+= 2LL * s"));
}

TEST_CASE("a total keeps its guard where a term that cancels may fault") {
  auto [term, isGuarded] =
      GENERATE(table<std::string, bool>({{"n", false}, {"(n / m)", true}, {"idx[0]", true}}));
  std::string result = fixed(R"(#include <hip/hip_runtime.h>
constexpr int Halo = 0;
__global__ void k(float *__restrict__ out, const float *__restrict__ in, int *__restrict__ idx, int n, int m) {
  int t = threadIdx.x;
  out[t] = 0;
  for (int i = 0; i < m; ++i)
    out[t + Halo * )" + term + "] += in[i];\n}\n",
                             {"--fix", "--checks=-*,gpu-loop-accumulator"});
  INFO(result);
  CHECK_THAT(result, Contains("out_sum"));
  CHECK((result.find("if (m > 0)") != std::string::npos) == isGuarded);
}

TEST_CASE("a function with an integer that is never promoted gets no fix") {
  std::string type = GENERATE("unsigned", "unsigned _BitInt(8)");
  CHECK(isFixedSafely("gpu-vectorizable-loop", R"(alignas(16) __device__ int cells[64];
__global__ void k() {
  for ()" + type + R"( i = 0; i < 64; ++i)
    cells[i] = i * i;
})") == (type == "unsigned"));
}

TEST_CASE("neither a kernel template nor its specialization is restricted alone") {
  std::string more =
      GENERATE("", "template <> __global__ void k<0>(float *, const float *, int) {}\n");
  std::string source = R"(#include <hip/hip_runtime.h>
template <int N> __global__ void k(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i)
    out[threadIdx.x + i * N] = in[threadIdx.x + i * N] * in[threadIdx.x];
}
)" + more + "void run(float *a, float *b) { k<256><<<1, 256>>>(a, b, 4); }\n";
  CHECK((fixed(source, {"--fix-notes", "--checks=-*,gpu-missing-restrict"}) != source) ==
        more.empty());
}

TEST_CASE("an assignment that is called as a member copies a union") {
  std::string change = GENERATE("", "value.Base::operator=(Base{{i}});", "value = other;");
  CHECK(isFixedSafely("gpu-loop-invariant", R"(struct Base { union { int whole; float real; }; };
struct Mark { __device__ Mark &operator=(const Mark &) { return *this; } };
struct Value : Base { Mark mark; };
__global__ void k(int *__restrict__ out, Value other, int n, int m) {
  Value value;
  value.whole = m;
  for (int i = 0; i < n; ++i) {
    out[i] = value.whole / 3;
    )" + change + "\n  }\n}\n") == change.empty());
}

TEST_CASE("no barrier goes after a statement that some threads may leave") {
  std::string source = R"(#include <hip/hip_runtime.h>
__global__ void k(float *out, const float *in, int rounds, int n) {
  __shared__ float cells[128];
  int t = threadIdx.x;
  for (int r = 0; r < rounds; ++r) {
    cells[t] = in[r * 128 + t];
    __syncthreads();
    if (t >= n) continue; else out[r * 128 + t] = cells[127 - t];
  }
}
void run(float *out, float *in, int rounds) { k<<<1, 128>>>(out, in, rounds, 128); }
)";
  CHECK_THAT(fixed(source, {"--fix-notes", "--checks=-*,gpu-data-race"}),
             !Contains("[127 - t];\n    __syncthreads"));
}

TEST_CASE("a builtin reads the operand that it converts") {
  std::string change = GENERATE("", "whole += 1; halves[0] += 1;");
  std::string value =
      GENERATE("__builtin_convertvector(whole, Floats).x",
               "__builtin_shufflevector(whole, whole, 1, 0).x", "__builtin_bit_cast(int, halves)");
  CHECK(isFixedSafely("gpu-loop-invariant", R"(typedef int Ints __attribute__((ext_vector_type(2)));
typedef float Floats __attribute__((ext_vector_type(2)));
__global__ void k(float *out, Ints whole, short first, float x, int n) {
  short halves[2] = {first, 0};
  for (int i = 0; i < n; ++i) {
    out[i] = )" + value + " / x;\n    " + change +
                                                "\n  }\n}\n") == change.empty());
}

TEST_CASE("conversions to different vectors are different values") {
  CHECK_THAT(fixed(R"(#include <hip/hip_runtime.h>
typedef int Ints __attribute__((ext_vector_type(2)));
typedef short Shorts __attribute__((ext_vector_type(2)));
typedef char Bytes __attribute__((ext_vector_type(2)));
__global__ void k(int *p, int *q, Ints v, int n) {
  for (int i = 0; i < n; ++i) {
    p[i] = __builtin_convertvector(v, Shorts).x * n / 3;
    q[i] = __builtin_convertvector(v, Bytes).x * n / 3;
  }
})",
                   {"--fix", "--checks=-*,gpu-loop-invariant"}),
             Contains("(v, Shorts)") && Contains("(v, Bytes)"));
}

TEST_CASE("a counter that is cast to a pointer becomes no null pointer") {
  CHECK_THAT(fixed(R"(#include <hip/hip_runtime.h>
typedef __attribute__((address_space(3))) float Local;
__global__ void k(float *out) {
#pragma unroll
  for (int at = 0; at < 8; at += 4)
    out[at] = *(Local *)at;
})",
                   {"--fix", "--checks=-*,gpu-expand-loop-pragma"}),
             Contains("*(Local *)at"));
}

TEST_CASE(
    "a store is seen through a member pointer, a two-operand choice and a template's reference") {
  auto [divisor, change] =
      GENERATE(table<std::string, std::string>({{"pair.x", "++(pair.*&Pair::x);"},
                                                {"m", "++(m ?: other);"},
                                                {"counter", "step<counter>();"}}));
  bool changes = GENERATE(false, true);
  CHECK(isFixedSafely("gpu-loop-invariant", R"(struct Pair { int x, y; };
__device__ int counter;
template <int &Target> __device__ void step() { ++Target; }
__global__ void k(int *__restrict__ out, Pair pair, int n, int m, int other) {
  for (int i = 0; i < n; ++i) {
    out[i] = 100 / )" + divisor + ";\n    " + (changes ? change : "") +
                                                "\n  }\n}\n") == !changes);
}
