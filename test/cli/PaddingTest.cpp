// When a tile may be padded.
#include "support/Cpu.h"

using namespace testing;

TEST_CASE("a tile is not padded where the address of a maximum shows its layout") {
  std::string use =
      GENERATE("std::max(tile[1][0], tile[2][0])", "*(&std::max(tile[1][0], tile[2][0]) + 32)");
  CHECK(isFixedSafely("gpu-bank-conflict", R"(__global__ void k(float *out) {
  __shared__ float tile[32][32];
  unsigned x = threadIdx.x % 32, y = threadIdx.y % 32;
  tile[x][y] = out[x];
  __syncthreads();
  out[x] = )" + use + ";\n}\n") == (use.front() == 's'));
}

TEST_CASE("a tile is not padded where a doubling column leaves its row") {
  std::string limit = GENERATE("32", "128");
  std::string source = R"(#include <hip/hip_runtime.h>
__global__ void k(float *out) {
  __shared__ float tile[32][32];
  unsigned x = threadIdx.x % 32;
  tile[x][0] = out[x];
  __syncthreads();
  for (int j = 1; j < )" +
                       limit + "; j *= 2)\n    out[x] += tile[x][j];\n}\n";
  CHECK((fixed(source, {"--fix-notes", "--checks=-*,gpu-bank-conflict"}) != source) ==
        (limit == "32"));
}

TEST_CASE("a flat tile is not padded where its column jumps about") {
  std::string column = GENERATE("j", "j * 3 % 40");
  std::string source = R"(#include <hip/hip_runtime.h>
__global__ void k(float *out) {
  __shared__ float tile[32 * 32];
  unsigned x = threadIdx.x % 32;
  tile[x * 32 + 1] = out[x];
  __syncthreads();
  for (int j = 0; j < 32; ++j)
    out[x] += tile[x * 32 + )" +
                       column + "];\n}\n";
  CHECK((fixed(source, {"--fix-notes", "--checks=-*,gpu-bank-conflict"}) != source) ==
        (column == "j"));
}

TEST_CASE("no padding takes room that a callee out of sight may need") {
  auto [call, isSeen] = GENERATE(table<std::string, bool>({{"op->plain()", true},
                                                           {"op->chosen()", false},
                                                           {"op->pointer()", false},
                                                           {"op->elsewhere()", false},
                                                           {"delete op", false}}));
  CHECK(isFixedSafely("gpu-bank-conflict", R"(struct Op {
  __device__ virtual ~Op() {}
  __device__ void plain() {}
  __device__ virtual void chosen() {}
  __device__ void elsewhere();
  void (*pointer)();
};
__global__ void k(float *out, Op *op) {
  __shared__ float tile[32][32];
  int t = threadIdx.x & 31;
  tile[t][0] = out[t];
  __syncthreads();
  out[t] = tile[31 - t][0];
  )" + call + ";\n}\n") == isSeen);
}

TEST_CASE("padding is safe only if every launch keeps to the rows") {
  auto [launches, fix] = GENERATE(table<std::string, std::string>({
      {"launch(out, 32); launch(out, 16);", "safe"},
      {"launch(out, 32); launch(out, 1024);", "none"},
      {"launch(out, 32); launch(out, n);", "assumed"},
  }));
  CHECK(fixOf("gpu-bank-conflict", R"(static __global__ void k(float *out, int row) {
  __shared__ float tile[64][32];
  tile[row][threadIdx.x] = out[0];
  __syncthreads();
  out[0] = tile[threadIdx.x % 32][0];
}
static void launch(float *out, int threads) { k<<<1, threads>>>(out, 1); }
void all(float *out, int n) { )" + launches +
                                       " }") == fix);
}

TEST_CASE("padding rests on a block's size only if every launch is in sight") {
  auto [kind, otherLaunch, fix] = GENERATE(table<std::string, std::string, std::string>({
      {"static", "", "safe"},
      {"", "", "assumed"},
      {"static", "#ifdef WIDE\nk<<<1, 64>>>(out);\n#endif\n", "assumed"},
      {"__launch_bounds__(32)", "", "safe"},
  }));
  CHECK(fixOf("gpu-bank-conflict", "__global__ " + kind + R"( void k(float *out) {
  __shared__ float tile[64][32];
  tile[threadIdx.x][0] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[blockIdx.x & 31][threadIdx.x];
}
void run(float *out) {
  k<<<1, 32>>>(out);
)" + otherLaunch + "}") == fix);
}

TEST_CASE("padding a flat tile is safe only for launch bounds that no build changes") {
  std::string source = R"(
__global__ void __launch_bounds__(BLOCK) k(float *out) {
  __shared__ float tile[64 * 32];
  int t = threadIdx.x;
  for (int r = 0; r < 32; ++r)
    tile[r * 32 + t] = r;
  __syncthreads();
  for (int c = 0; c < 32; ++c)
    out[c * 32 + t] = tile[t * 32 + c];
})";
  CHECK(fixOf("gpu-bank-conflict", "#define BLOCK 32" + source) == "safe");
  CHECK(fixOf("gpu-bank-conflict", source, {"--", "-DBLOCK=32"}) == "assumed");
}
