// The words of an assumed fix cover all that it rests on.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("an assumption about a field covers every record that the kernel may mean") {
  auto [statement, assumption] = GENERATE(table<std::string, std::string>(
      {{"jobs->dst[i] = expf(jobs->src[0]);", "'jobs->dst' and 'jobs->src' never"},
       {"jobs[0].dst[i] = expf(jobs[1].src[0]);", "any 'dst' in 'jobs' and any 'src' in 'jobs'"},
       {"two.a.dst[i] = expf(two.b.src[0]);", "any 'dst' in 'two' and any 'src' in 'two'"}}));
  Sandbox box;
  box.write("a.hip", R"(#include <hip/hip_runtime.h>
struct Job { float *dst; const float *src; };
struct Two { Job a, b; };
__global__ void k(const Job *jobs, Two two, int n) {
  for (int i = 0; i < n; ++i)
    )" + statement + "\n}\n");
  CHECK_THAT(box.tidy({"--checks=-*,gpu-loop-invariant", "a.hip"}).out, Contains(assumption));
}

TEST_CASE("an assumed alignment covers the record that the kernel means") {
  CHECK_THAT(outputFor(R"(#include <hip/hip_runtime.h>
struct Matrix { float *data; };
__global__ void k(const Matrix *batch, float *out) {
  const float *row = batch[1].data;
  *out = row[0] + row[1] + row[2] + row[3];
})",
                       {"--checks=-*,gpu-adjacent-access"}),
             Contains("any 'data' in 'batch' is 16-byte aligned"));
}

TEST_CASE("the assumption behind a restrict covers a global that is read by its name") {
  CHECK_THAT(outputFor(R"(__device__ float scale;
__global__ void k(float *out, const float *in, int n) {
  out[0] = in[0] * scale;
  out[n] = in[0] + scale;
})",
                       {"--checks=-*,gpu-missing-restrict"}, "a.cu"),
             Contains("is reached in no other way"));
}

TEST_CASE("an assumption names no namesake of a nested record's field") {
  auto [code, assumption] = GENERATE(table<std::string, std::string>(
      {{"};\n__global__ void k(Layer layer, float *out, int n) {\nfor (int i = 0; i < n; ++i)\n"
        "out[threadIdx.x] += layer.biasAt(i);\n}",
        "any 'data' in 'layer'"},
       {"__device__ void add(float *out, int n) const {\nfor (int i = 0; i < n; ++i)\n"
        "out[threadIdx.x] += bias.data[i];\n}\n};",
        "any 'data' in 'this'"}}));
  CHECK_THAT(outputFor(R"(struct Buffer { float *data; };
struct Layer {
  float *data;
  Buffer bias;
  __device__ float biasAt(int i) const { return bias.data[i]; }
)" + code,
                       {"--checks=-*,gpu-loop-accumulator"}, "a.cu"),
             Contains(assumption));
}

TEST_CASE("a tightened guard says that it drops all the work for the bound") {
  CHECK_THAT(outputFor(R"(__global__ void k(float *out, int *count, int n, bool clears) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  if (clears)
    out[i] = 0;
  else
    atomicAdd(count, i);
})",
                       {"--checks=-*,gpu-out-of-bounds"}, "a.cu"),
             Contains("with all that is done for it"));
}
