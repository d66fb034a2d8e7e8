// What the cross-thread checks take from launches and targets.
#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Column = kernel("k", "__shared__ float tile[64][64];\n"
                                       "tile[threadIdx.x][0] = in[t * 32];\n__syncthreads();\n"
                                       "out[t] = tile[m][threadIdx.x];");

} // namespace

TEST_CASE("the block's shape comes from a launch or its bounds, or is said to be assumed") {
  auto [bounds, host, shape] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", "256 threads (assumed)"},
      {"__launch_bounds__(128)", "", "128 threads (from __launch_bounds__)"},
      {"", "void f() { int n = 32; k<<<1, 2 * n>>>(0); }", "64 threads (as launched)"},
      {"",
       "void f(dim3 b) { hipLaunchKernelGGL(k, 1, b, 0, 0, nullptr); } void g() { f({16, 8}); }",
       "16 x 8 threads (as launched)"},
      {"", "void f() { k<<<1, 1>>>(0); k<<<1, 128>>>(0); }", "128 threads (as launched)"},
      {"", "void f() { dim3 b; b.x = 16; b.y = 4; k<<<1, b>>>(0); }",
       "16 x 4 threads (as launched)"},
      {"", "void f(int n) { dim3 b(64); if (n) { b.x = 32; } k<<<1, b>>>(0); }",
       "256 threads (assumed)"},
      {"", "void f(int n) { dim3 b(32); b.x = n; k<<<1, b>>>(0); }", "256 threads (assumed)"},
  }));
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  CHECK_THAT(
      outputFor("__global__ void " + bounds + " k(int *p) { p[threadIdx.x * 32] = 0; }\n" + host,
                {sdk}),
      Contains("a block of " + shape));
}

TEST_CASE("waves, segments and banks follow the target") {
  auto [target, segments, ways] = GENERATE(table<std::string, std::string, std::string>({
      {"gfx90a", "64 segments of 64 bytes where 4", "32-way"},
      {"gfx942", "64 segments of 128 bytes where 2", "32-way"},
      {"gfx950", "64 segments of 128 bytes where 2", "64-way"},
      {"gfx1100", "32 segments of 128 bytes where 1", "32-way"},
      {"sm_90", "32 segments of 32 bytes where 4", "32-way"},
  }));
  CHECK_THAT(outputFor(Column, {"--sdk=none", "--offload-arch=" + target},
                       target.starts_with("sm") ? "a.cu" : "a.hip"),
             Contains(segments) && Contains(ways));
}

TEST_CASE("an unknown target gets a clear message") {
  CHECK_THAT(outputFor(Column, {"--offload-arch=gfx9999"}), Contains("unknown target 'gfx9999'"));
  CHECK_THAT(outputFor(Column, {"--", "--offload-arch=gfx9999"}),
             Contains("'gfx9999' is unknown, so gfx90a stood in"));
  CHECK_THAT(outputFor(Column, {"--offload-arch=sm_90"}),
             Contains("'sm_90' is another vendor's target, so gfx90a stood in"));
  CHECK_THAT(outputFor(Column, {"--sdk=none", "--offload-arch=gfx803"}),
             Contains("gpu-uncoalesced-access did not run") && !Contains("warning:"));
}

TEST_CASE("notes draw the lanes") {
  CHECK_THAT(outputFor(Column, {}), Contains("| byte       0  128  256") &&
                                        Contains("| segment    0    2    4") &&
                                        Contains("| bank       0   0    0"));
}

TEST_CASE("measuring shows what padding costs, and never demotes a conflict") {
  CHECK_THAT(outputFor(Column, {"--measure", "--checks=-*,gpu-bank-conflict"}),
             Contains("warning: 'tile") && Contains("shared bytes 16384 -> 16640"));
  std::string tight = kernel("k", "__shared__ float tile[128][64];\ntile[threadIdx.x][0] = in[t];\n"
                                  "__syncthreads();\nout[t] = tile[m][threadIdx.x];");
  CHECK_THAT(outputFor(tight, {"--measure", "--fix", "--checks=-*,gpu-bank-conflict"}),
             Contains("warning: 'tile") && Contains("occupancy is lost") && Contains("Applied 0"));
}

TEST_CASE("occupancy allows for the shared memory of blocks as they are launched") {
  std::string source =
      kernel("k", "__shared__ float tile[256][16];\ntile[threadIdx.x][0] = in[t];\n"
                  "__syncthreads();\nout[t] = tile[m][n];") +
      "void f() { k<<<1, 256>>>(0, 0, 0, 0, 0); }";
  CHECK_THAT(outputFor(source, {"--measure", "--checks=-*,gpu-bank-conflict"}),
             Contains("occupancy 4 -> 3"));
}

TEST_CASE("padding leaves room for all the shared memory of the kernels that use it") {
  auto [own, calls, fix] = GENERATE(table<std::string, std::string, std::string>({
      {"__shared__ float own[64];", "column<0>()", "safe"},
      {"__shared__ float own[12288];", "column<0>()", "none"},
      {"__shared__ float own[8000];", "column<0>() + column<1>()", "none"},
      {"extern __shared__ float own[];", "column<0>()", "assumed"},
  }));
  Sandbox box;
  box.write("a.hip", "template <int> __device__ float column() { __shared__ float tile[128][32];\n"
                     "return tile[threadIdx.x][0]; }\n" +
                         kernel("k", own + "out[t] = own[n] + " + calls + ";"));
  Linted linted = box.lint({"a.hip"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].fix == fix);
}

TEST_CASE("the conflict that the best padding leaves between two rows of threads is a remark") {
  Sandbox box;
  box.write("a.hip",
            "static " +
                kernel("k", "__shared__ float tile[16][16];\n"
                            "tile[threadIdx.y][threadIdx.x] = n;\n__syncthreads();\n"
                            "out[threadIdx.y * 16 + t] = tile[threadIdx.x][threadIdx.y];") +
                "void f() { k<<<1, dim3(16, 16)>>>(0, 0, 0, 0, 0); }");
  CHECK_THAT(box.tidy({"--fix", "a.hip"}).out, Contains("warning: 'tile"));
  CHECK_THAT(box.tidy({"a.hip"}).out, Contains("remark: 'tile") && !Contains("warning"));
}

TEST_CASE("the loop report gives each access's lane stride") {
  CHECK_THAT(
      outputFor(kernel("k", "for (int i = 0; i < n; ++i) out[t * m + i] = in[idx[t + i]] + in[i];"),
                {"--explain-loops"}),
      Contains("lane stride: m") && Contains("lane stride: data-dependent") &&
          Contains("lane stride: 1") && Contains("lane stride: 0"));
}

TEST_CASE("a block's cooperative group is a barrier, and a tile of it is not") {
  std::string source = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
                       "__global__ void k() { auto block = cg::this_thread_block();\n"
                       "auto tile = cg::tiled_partition<32>(block);\n"
                       "if (block.thread_rank() < 32) { tile.sync(); cg::sync(tile);\n"
                       "block.sync(); } }";
  CHECK_THAT(outputFor(source, {"--sdk=none"}, "a.cu"),
             Contains("a.cu:6:1: warning") && Contains(" 1 warning"));
}

TEST_CASE("a barrier is judged in the block of every launch") {
  auto launching = [](const std::string &condition, const std::string &second) {
    return warningsOf("gpu-divergent-barrier",
                      "__device__ void wait() {\n  if (" + condition + R"() __syncthreads();
}
__global__ void k() { wait(); }
void run(int n, void (*other)()) {
  k<<<1, dim3(256, 1)>>>();
  )" + second + "\n}\n",
                      "a.cu");
  };
  CHECK(launching("threadIdx.y == 0", "k<<<1, dim3(n, 1)>>>();") == 0);
  CHECK(launching("threadIdx.y == 0", "k<<<1, dim3(16, 4)>>>();") == 1);
  CHECK(launching("threadIdx.y == 0", "k<<<1, dim3(16, n)>>>();") == 1);
  CHECK(launching("threadIdx.x < 256", "k<<<1, dim3(16, 4)>>>();") == 0);
  CHECK(launching("threadIdx.y == 0", "auto same = k;\n  same<<<1, 64>>>();") == 0);
  CHECK(launching("threadIdx.y == 0", "(n ? k : other)<<<1, dim3(16, 4)>>>();") == 1);
  CHECK(launching("threadIdx.y == 0",
                  "cudaLaunchKernel((void *)k, dim3(1), dim3(16, 4), nullptr, 0, 0);") == 1);
}
