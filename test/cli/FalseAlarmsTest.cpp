// Code that looks wasteful and is not, each beside the same code where it is.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("a store that control never comes back from keeps no load in place") {
  auto searching = [](const std::string &leave) {
    return kernel("k",
                  "for (int i = 0; i < n; ++i)\n  if (in[i] != in[m]) {\n    out[t] = i;\n    " +
                      leave + "\n  }");
  };
  CHECK(warningsOf("gpu-loop-invariant", searching("")) == 1);
  CHECK(warningsOf("gpu-loop-invariant", searching("return;")) == 0);
  CHECK(warningsOf("gpu-loop-invariant", searching("break;")) == 0);
  auto testing = [](const std::string &leave) {
    std::string step = "if (in[t] > n) {\n  out[t] = 1;\n  " + leave + "\n}\n";
    return kernel("k", step + step + step + step);
  };
  CHECK(warningsOf("gpu-missing-restrict", testing("")) == 1);
  CHECK(warningsOf("gpu-missing-restrict", testing("return;")) == 0);
}

TEST_CASE("no wide load is advised that most of NVIDIA's lanes could not align") {
  auto reading = [](const std::string &width) {
    return "__global__ void k(float *out, const float *in) {\n  unsigned at = threadIdx.x * " +
           width + ";\n  out[threadIdx.x] = in[at] + in[at + 1] + in[at + 2] + in[at + 3];\n}\n";
  };
  CHECK(warningsOf("gpu-adjacent-access", reading("8 + blockIdx.x"), "a.cu") == 1);
  CHECK(warningsOf("gpu-adjacent-access", reading("7 + blockIdx.x"), "a.cu") == 0);
}

TEST_CASE("loads that an outer unrolled loop sets side by side are judged as merged") {
  auto walking = [](const std::string &step) {
    return R"(__global__ void __launch_bounds__(64) k(float *out) {
  __shared__ float tile[4096];
  tile[threadIdx.x] = out[0];
  __syncthreads();
  float sum = 0, *row = tile + threadIdx.x / 4 * 16;
#pragma unroll
  for (int k = 0; k < 4; ++k)
#pragma unroll
    for (int i = 0; i < 32; ++i)
      sum += row[i / 4 * 256 + k * )" +
           step + "];\n  out[threadIdx.x] = sum;\n}\n";
  };
  CHECK(warningsOf("gpu-bank-conflict", walking("3"), "a.cu") == 1);
  CHECK(warningsOf("gpu-bank-conflict", walking("1"), "a.cu") == 0);
}

TEST_CASE("a store that a search makes only for its hits is no warning") {
  auto searching = [](const std::string &test) {
    return kernel("k", "for (int i = 0; i < n; ++i)\n  if (" + test + ")\n    idx[t * n + i] = i;");
  };
  CHECK(warningsOf("gpu-uncoalesced-access", searching("i != m")) == 1);
  CHECK(warningsOf("gpu-uncoalesced-access", searching("in[i * n + t] > 0")) == 0);
}

TEST_CASE("the first columns behind an accessor are one finding, and three of them a short row") {
  auto warningsWith = [](const std::string &statement) {
    return warningsOf("gpu-uncoalesced-access", R"(#include <torch/extension.h>
__global__ void k(torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> poses) {
  int row = threadIdx.x;
  )" + statement + "\n}",
                      "a.cu");
  };
  CHECK(warningsWith("poses[row][0] = poses[row][1];") == 1);
  CHECK(warningsWith("for (int i = 0; i < 64; ++i) poses[row][i] = 0;") == 1);
  CHECK(warningsWith("poses[row][0] = poses[row][1] + poses[row][2];") == 0);
  CHECK(warningsWith("for (int i = 0; i < 6; ++i) poses[row][i] = 0;") == 0);
}

TEST_CASE("a grid-stride loop that its launches cover repeats nothing") {
  auto [check, value] = GENERATE(table<std::string, std::string>({
      {"gpu-invariant-division", "in[i] / scale"},
      {"gpu-loop-invariant", "in[0]"},
  }));
  auto launchedWith = [&](const std::string &grid) {
    return warningsOf(check, R"(__global__ void k(float *out, const float *in, float scale, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = )" + value +
                                 ";\n}\nint blocksFor(long count, int threads = 256);\n"
                                 "void run(float *a, float *b, float s, int n, int m) { k<<<" +
                                 grid + ", 256>>>(a, b, s, n); }\n");
  };
  CHECK(launchedWith("(n + 255) / 256") == 0);
  CHECK(launchedWith("min((n + 255) / 256, 65535)") == 0);
  CHECK(launchedWith("blocksFor(n)") == 0);
  CHECK(launchedWith("blocksFor(m)") == 1);
  CHECK(launchedWith("blocksFor(n, 4096)") == 1);
  CHECK(launchedWith("min((n + 255) / 256, 80)") == 1);
  CHECK(launchedWith("(n + 1023) / 1024") == 1);
  CHECK(launchedWith("80") == 1);
  CHECK(launchedWith("m") == 1);
}

TEST_CASE("a double factor of -1 leaves one operation, which nvcc narrows") {
  CHECK(warningsOf("gpu-double-promotion", kernel("k", "out[t] = -3.0 * in[t] * in[n];"), "a.cu") ==
        1);
  CHECK(warningsOf("gpu-double-promotion", kernel("k", "out[t] = -1.0 * in[t] * in[n];"), "a.cu") ==
        0);
  CHECK(warningsOf("gpu-double-promotion", kernel("k", "out[t] = -1.0 * in[t] * in[n];")) == 1);
}

TEST_CASE("reads are merged through an unrolled loop that does not move them") {
  auto withStep = [](const std::string &step) {
    return warningsOf("gpu-bank-conflict",
                      R"(__global__ void k(float *out) {
  __shared__ float tile[4096];
  tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int j = 0; j < 4; ++j)
#pragma unroll
    for (int i = 0; i < 64; ++i)
      sum += tile[threadIdx.x / 16 * 32 + i / 4 * 256 + j * )" +
                          step + R"(];
  out[threadIdx.x] = sum;
})",
                      "a.cu");
  };
  CHECK(withStep("1") == 0);
  CHECK(withStep("5") == 1);
}

TEST_CASE("a total stays in a register where the optimizer can tell it from its rival") {
  auto inHelper = [](const std::string &parameter, const std::string &rival) {
    return warningsOf("gpu-loop-accumulator",
                      "__device__ void step(float &x, " + parameter +
                          ", int n) {\n"
                          "  for (int i = 0; i < n; ++i)\n    x += " +
                          rival +
                          " * i;\n}\n"
                          "__global__ void k(float *p, float *q, int n) { step(*p, " +
                          (rival == "y" ? "*q" : "q") + ", n); }",
                      "a.cu");
  };
  CHECK(inHelper("float &y", "y") == 0);
  CHECK(inHelper("float *y", "y[i]") == 1);
  CHECK(warningsOf("gpu-loop-accumulator", R"(#include <torch/extension.h>
__global__ void k(torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> cells, int n) {
  __shared__ float total[256];
  for (int i = 0; i < n; ++i)
    total[threadIdx.x] += cells[i][threadIdx.x];
  cells[0][threadIdx.x] = total[threadIdx.x];
})",
                   "a.cu") == 0);
}

TEST_CASE("a quotient that is cut to an integer needs its division") {
  auto storing = [](const std::string &value) {
    return warningsOf("gpu-invariant-division",
                      kernel("k",
                             "float scale = in[0];\n"
                             "for (int i = t; i < n; i += 64)\n  out[i] = " +
                                 value + ";",
                             true));
  };
  CHECK(storing("in[i] / scale") == 1);
  CHECK(storing("floorf(in[i] / scale)") == 0);
}

TEST_CASE("a pragma costs nothing in a branch that a constant rules out") {
  auto under = [](const std::string &test) {
    return warningsOf(
        "gpu-loop-pragma",
        kernel("k", "if (" + test +
                        ")\n#pragma unroll\n"
                        "  for (int i = 0; i < 2000; ++i)\n    out[t] += sinf(in[i]);"));
  };
  CHECK(under("sizeof(int) == 4") == 1);
  CHECK(under("sizeof(int) == 2") == 0);
}

TEST_CASE("a block-stride loop seldom repeats where the launch fits the block to the data") {
  auto launchedWith = [](const std::string &block) {
    return warningsOf("gpu-invariant-division",
                      R"(__global__ void k(float *cells, float total, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    cells[i] /= total;
}
void run(float *cells, int n) { k<<<1, )" +
                          block + ">>>(cells, 3, n); }",
                      "a.cu");
  };
  CHECK(launchedWith("128") == 1);
  CHECK(launchedWith("min(n, 1024)") == 0);
}

TEST_CASE("a launch's row length counts though its height is unknown") {
  auto launchedWith =
      [](const std::string &width) {
        return warningsOf("gpu-uncoalesced-access", R"(__global__ void k(float *cells) {
  cells[threadIdx.x * 4096 + threadIdx.y] = 0;
}
void run(float *cells, int n) { k<<<1, dim3()" + width + ", n)>>>(cells); }",
                          "a.cu");
      };
  CHECK(launchedWith("16") == 1);
  CHECK(launchedWith("1") == 0);
}

TEST_CASE("a record is not wasted where other loops use the rest of it") {
  auto withLoop = [](const std::string &statement) {
    return warningsOf("gpu-uncoalesced-access", R"(struct Point { int count; float weights[7]; };
__global__ void k(Point *points, float *out) {
  Point &own = points[threadIdx.x];
  int count = own.count;
  if (count > 1)
    )" + statement + "\n}",
                      "a.cu");
  };
  CHECK(withLoop("out[threadIdx.x] = 1;") == 1);
  CHECK(withLoop("for (int i = 0; i < count; ++i) own.weights[i] = 1;") == 0);
}

TEST_CASE("a slot that each iteration resets holds no total") {
  auto after = [](const std::string &statement) {
    return warningsOf("gpu-loop-accumulator",
                      kernel("k", "for (int i = 0; i < n; ++i) {\n  " + statement +
                                      "\n  atomicAdd(&out[m], in[i]);\n}"));
  };
  CHECK(after("") == 1);
  CHECK(after("out[m] = 0;") == 0);
}

TEST_CASE("a pair that starts at an odd index cannot be one access on NVIDIA") {
  auto from = [](const std::string &first) {
    return warningsOf(
        "gpu-adjacent-access",
        "__global__ void k(int *out, const int *in, int n) {\n  int at = 2 * threadIdx.x" + first +
            ";\n  while (n--) {\n    out[at] = in[0];\n    out[at + 1] = in[9];\n  }\n}",
        "a.cu");
  };
  CHECK(from(" + 2") == 1);
  CHECK(from(" + 1") == 0);
}

TEST_CASE("one running offset gains little among many accesses") {
  auto storing = [](const std::string &value) {
    return warningsOf(
        "gpu-loop-address",
        kernel("k", "for (unsigned i = 0; i < n; ++i)\n  out[i * m + t] = " + value + ";"));
  };
  CHECK(storing("in[t]") == 1);
  CHECK(storing("in[t] + in[m] + in[n]") == 0);
}

TEST_CASE("a counter that a constant loop leaves behind keeps no array in scratch") {
  auto upTo = [](const std::string &bound) {
    return warningsOf("gpu-scratch-memory", kernel("k", R"(int h[64] = {}, at;
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (at = 1; at < )" + bound + R"(; at++)
      h[at] += h[at - 1] + t;
    idx[i] = h[at - 1];
  })"),
                      "a.cu");
  };
  CHECK(upTo("9") == 0);
  CHECK(upTo("m") == 1);
}

TEST_CASE("an axis of one thread parts no block, though another's extent is unknown") {
  auto [axis, block, warnings] =
      GENERATE(table<std::string, std::string, size_t>({{"y", "n", 0},
                                                        {"z", "n, m", 0},
                                                        {"y", "n, 1, m", 0},
                                                        {"y", "n, m", 1},
                                                        {"z", "n, 1, m", 1}}));
  CHECK(warningsOf("gpu-divergent-barrier",
                   R"(__global__ void k(int *out, int n) {
  out[threadIdx.x + threadIdx.y + threadIdx.z] = 0;
  for (int i = threadIdx.)" +
                       axis + R"(; i < n; i += 64)
    __syncthreads();
}
void run(int *out, int n, int m) { k<<<1, dim3()" +
                       block + ")>>>(out, n); }",
                   "a.cu") == warnings);
}

TEST_CASE("a column's number times a tile's width stays within its row") {
  auto from = [](const std::string &start) {
    return warningsOf("gpu-index-overflow",
                      "__global__ void k(float *out, size_t width) {\n  size_t column = 32 * "
                      "blockIdx.x;\n  out[" +
                          start + " + column] = 0;\n}",
                      "a.cu");
  };
  CHECK(from("blockIdx.y * width") == 0);
  CHECK(from("threadIdx.x") == 1);
}

TEST_CASE("a pair that moves by one element cannot be one access, whatever its pitch") {
  auto stepping = [](const std::string &step) {
    return warningsOf("gpu-adjacent-access",
                      R"(__global__ void k(int *out, const int *in, const int *pitch, int n) {
  for (int i = 0; i < n; i += )" +
                          step + R"() {
    int at = i + 2 * threadIdx.x * *pitch;
    out[at] = in[0];
    out[at + 1] = in[9];
  }
})",
                      "a.cu");
  };
  CHECK(stepping("2") == 1);
  CHECK(stepping("1") == 0);
}

TEST_CASE("a guard parts no block whose extent is the guard's own bound") {
  auto [head, block, warnings] = GENERATE(table<std::string, std::string, size_t>({
      {"if (threadIdx.x < n)", "side", 0},
      {"if (threadIdx.x < n)", "side + 1", 1},
      {"if (threadIdx.x < n - 1)", "side", 1},
      {"if (threadIdx.x >= n) *out = 0; else", "side", 0},
      {"if (threadIdx.y < n * n)", "8, side * side", 0},
      {"if (threadIdx.y < n * n)", "side * side, 8", 1},
      {"for (int i = 0; i < n; i += blockDim.x) if (i + threadIdx.x < n)", "side", 0},
      {"for (int i = 0; i < n; i += 3) if (i + threadIdx.x < n)", "side", 1},
  }));
  std::string host = GENERATE("struct Layer { void run(int *out, int side) {",
                              "struct Layer { int side; void run(int *out) {");
  INFO(head << " in " << block << " of " << host);
  CHECK(warningsOf("gpu-divergent-barrier",
                   "__global__ void k(int *out, int n) {\n  " + head + " __syncthreads();\n}\n" +
                       host + " k<<<1, dim3(" + block + ")>>>(out, side); } };",
                   "a.cu") == warnings);
}

TEST_CASE("a launch settles no guard of a kernel that a pointer may launch too") {
  CHECK(warningsOf("gpu-divergent-barrier", R"(__global__ void k(int n) {
  if (threadIdx.x < n)
    __syncthreads();
}
void (*other)(int) = k;
void run(int side) { k<<<1, side>>>(side); })",
                   "a.cu") == 1);
}

TEST_CASE("a matrix operation counts as the few instructions that it becomes") {
  auto unrolling = [](const std::string &count) {
    return warningsOf("gpu-loop-pragma", R"(#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(fragment<accumulator, 16, 16, 16, float> *sums,
                  fragment<matrix_a, 16, 16, 16, half, row_major> a,
                  fragment<matrix_b, 16, 16, 16, half, row_major> b) {
#pragma unroll
  for (int i = 0; i < )" + count + R"(; ++i)
    mma_sync(sums[i], a, b, sums[i]);
})",
                      "a.cu");
  };
  CHECK(unrolling("128") == 0);
  CHECK(unrolling("16384") == 1);
}

TEST_CASE("a quotient and a remainder of the same operands are one division") {
  auto taking = [](const std::string &third) {
    return warningsOf("gpu-invariant-division",
                      R"(__global__ void k(int *out, size_t width, size_t height) {
  size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  out[at] = at / width + at % width * ()" +
                          third + ");\n}\n");
  };
  CHECK(taking("at / width") == 0);
  CHECK(taking("at / height") == 1);
}

TEST_CASE("an index that its guard tests is worked out anyway") {
  auto under = [](const std::string &guard) {
    return warningsOf("gpu-loop-address", kernel("k", R"(for (unsigned i = 0; i < n; ++i) {
    unsigned at = i * m + t;
    )" + guard + " out[at] = 0;\n  }"));
  };
  CHECK(under("") == 1);
  CHECK(under("if (at < n)") == 0);
}
