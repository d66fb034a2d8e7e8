// Waste that is real in one kernel, and absent or slight in its twin.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("no conflict is drawn from an iteration that does not run") {
  auto sorting = [](const std::string &lowest) {
    return warningsOf("gpu-bank-conflict", R"(__global__ void k(int *out, int levels) {
  __shared__ int keys[1024];
  for (int i = 1; i <= levels; ++i)
    for (int j = i - 1; j >= )" + lowest + R"(; --j)
      keys[((threadIdx.x >> j) << (j + 1)) + (threadIdx.x & ((1 << j) - 1))] += j;
  out[0] = keys[0];
}
)",
                      "a.cu");
  };
  CHECK(sorting("0") == 1);
  CHECK(sorting("5") == 0);
}

TEST_CASE("a running pointer with a lone stride is a remark, as its subscript would be") {
  auto walking = [](const std::string &guard) {
    return warningsOf("gpu-uncoalesced-access", kernel("k", guard + R"(
  const float *at = in + t * m;
  for (int i = 0; i < n; ++i, at += 4096)
    out[t] += *at;)"));
  };
  CHECK(walking("") == 0);
  CHECK(walking("if (blockIdx.y >= m) return;") == 1);
}

TEST_CASE("a load that the loop's own start has made is not made again") {
  auto starting = [](const std::string &start) {
    return warningsOf("gpu-loop-invariant",
                      R"(__global__ void k(int *out, const int *first, const int *keys, int n) {
  int t = threadIdx.x, key = 0;
  for (int i = )" + start +
                          R"(; i < n; ++i)
    if (keys[i] == key) {
      ++key;
      i = first[t];
    }
  out[t] = key;
}
)");
  };
  CHECK(starting("0") == 1);
  CHECK(starting("first[t]") == 0);
}

TEST_CASE("a helper's one test in double precision is a remark") {
  auto returning = [](const std::string &value) {
    return warningsOf("gpu-double-promotion",
                      "__device__ bool isSmall(float x) { return " + value + "; }\n");
  };
  CHECK(returning("fabs(x) < 1e-7") == 0);
  CHECK(returning("x * 0.3 < 1e-7") == 1);
}

TEST_CASE("a matrix operation is as small without an SDK as with one") {
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  CHECK_THAT(outputFor(R"(#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(float *out, const half *in) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sums[8];
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  for (int i = 0; i < 8; ++i) {
    sums[i].x[0] = out[i];
    for (int step = 0; step < 32; ++step)
      mma_sync(sums[i], a, b, sums[i]);
    sums[i].x[1] += 1;
  }
  store_matrix_sync(out, sums[7], 16, mem_row_major);
}
)",
                       {sdk, "--checks=-*,gpu-scratch-memory"}, "a.cu"),
             Contains("1 kernel analysed") && Contains("0 warnings"));
}

TEST_CASE("a result that a helper hands back through a pointer is no total in memory") {
  auto adding = [](const std::string &caller) {
    return warningsOf("gpu-loop-accumulator",
                      R"(__device__ void add(int *total, const int *in, int n) {
  for (int i = 0; i < n; ++i) *total += in[i];
}
)" + caller);
  };
  CHECK(adding("") == 0);
  CHECK(
      adding("__global__ void k(int *out, int *in, int n) { add(out + threadIdx.x, in, n); }\n") ==
      1);
}

TEST_CASE("a load for one value of many is not made on every iteration") {
  auto choosing = [](const std::string &test) {
    return warningsOf("gpu-loop-invariant", kernel("k", "for (int i = 0; i < n; ++i)\n  out[i] = " +
                                                            test + " ? in[m] : 1;"));
  };
  CHECK(choosing("i == t") == 0);
  CHECK(choosing("i > t") == 1);
}

TEST_CASE("a few taps do not make a stride an extent") {
  auto tapping = [](const std::string &taps) {
    return warningsOf("gpu-uncoalesced-access",
                      kernel("k", "float sum = 0;\n  for (int i = 0; i < " + taps +
                                      "; ++i) sum += in[t * m + i];\n  out[t] = sum;"));
  };
  CHECK(tapping("3") == 0);
  CHECK(tapping("n") == 1);
}

TEST_CASE("lanes that a test of a distance leaves out do not collide") {
  auto within = [](const std::string &distance) {
    return warningsOf("gpu-bank-conflict", R"(__global__ void k(float *out, int n) {
  __shared__ float tile[8192];
  int t = threadIdx.x;
  for (int i = 0; i < n; ++i)
    if (abs(t - 9) < )" + distance + ") tile[t * 32] += i;\n  *out = tile[0];\n}\n",
                      "a.cu");
  };
  CHECK(within("1") == 0);
  CHECK(within("9") == 1);
}

TEST_CASE("a record that a helper is handed piece by piece is covered") {
  auto calling = [](const std::string &calls) {
    return warningsOf("gpu-uncoalesced-access", R"(__device__ void one(float *a) { *a = 1; }
__device__ void three(float *a, float *b, float *c) { *a = 1, *b = 2, *c = 3; }
__global__ void k(float *out, float *other) {
  float *p = out + 3 * threadIdx.x, *q = other + 3 * threadIdx.x;
  )" + calls + "\n}\n",
                      "a.cu");
  };
  CHECK(calling("three(p, p + 1, p + 2);") == 0);
  CHECK(calling("one(p), one(p + 1), one(p + 2);") == 0);
  CHECK(calling("one(p), one(p);") == 1);
  CHECK(calling("three(p, q + 1, p + 3002);") == 1);
}
