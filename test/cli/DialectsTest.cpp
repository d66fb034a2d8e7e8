// nvcc's dialect and options, the built-in headers beside the real ones, and several targets.
#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string InCudaNames = R"(#include <cuda_runtime.h>
#include <cuda_fp16.h>

__global__ void k(float *out) {
  __shared__ float tile[64 * 32];
  tile[threadIdx.x * 32] = __half2float(__float2half(1));
  __syncthreads();
  out[threadIdx.x] = tile[0] + __shfl_down_sync(0xffffffff, 1, 1);
}
void run(float *out, cudaStream_t stream) {
  cudaMemsetAsync(out, 0, 4, stream);
  k<<<1, 64, 0, stream>>>(out);
}
)";

} // namespace

TEST_CASE("one list of device API uses parses with each SDK and with none") {
  auto [file, target] = GENERATE(table<std::string, std::string>({{"common.cu", "sm_90"},
                                                                  {"common.cu", "gfx942"},
                                                                  {"nvidia.cu", "sm_90"},
                                                                  {"amd.hip", "gfx90a"}}));
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  Linted linted = Sandbox().lint(
      {sdk, "--strict", "--offload-arch=" + target, SOURCE_FOLDER "/test/api/" + file});
  INFO(file << " " << target << " " << sdk << "\n" << linted.err);
  CHECK(linted.status == 0);
  CHECK(linted.kernels >= 3);
  CHECK_THAT(linted.err, !Contains(": read "));
}

TEST_CASE("the built-in headers parse as C++11") {
  std::string file = GENERATE("a.cu", "a.hip");
  CHECK_THAT(outputFor("__global__ void k(float4 *p) { p[0] = make_float4(0, 0, 0, min(1, 2)); }",
                       {"--sdk=none", "--", "-std=c++11"}, file),
             Contains("1 kernel analysed"));
}

TEST_CASE("nvcc's options mean what they do to nvcc") {
  auto [options, condition] = GENERATE(table<std::string, std::string>({
      {"-DA=1,B=2", "A == 1 && B == 2"},
      {R"('-DPAIR=1\,2')", "sizeof((int[]){PAIR}) == 8"},
      {"-gencode code=sm_90,arch=compute_90", "__CUDA_ARCH__ == 900"},
      {"-arch=lto_90", "__CUDA_ARCH__ == 900"},
      {"-arch=sm_100f", "__CUDA_ARCH__ == 1000"},
      {"-O0 -Xcompiler -ffast-math,-DA", "A && __OPTIMIZE__ && !__FINITE_MATH_ONLY__"},
  }));
  Sandbox box;
  box.write("a.cu", "__global__ void k() { static_assert(" + condition + "); }");
  box.write("compile_commands.json",
            llvm::formatv("{0}", llvm::json::Value(llvm::json::Array{llvm::json::Object{
                                     {"directory", box.path()},
                                     {"file", "a.cu"},
                                     {"command", "nvcc " + options + " -c a.cu"}}})));
  Result result = box.tidy({"--sdk=none", "a.cu"});
  INFO(options << result.err);
  CHECK(result.status == 0);
}

TEST_CASE("nvcc's --restrict parts a kernel's pointers") {
  Sandbox box;
  box.write("a.cu", AssumedFinding.substr(AssumedFinding.find('\n')));
  CHECK(box.lint({"--sdk=none", "a.cu"}).warnings().size() == 1);
  CHECK(box.lint({"--sdk=none", "a.cu", "--", "--restrict"}).warnings().empty());
}

TEST_CASE("inactive code does not choose the language") {
  Sandbox box;
  box.write("a.cu", "#ifdef ON_AMD\n#include <hip/hip_runtime.h>\n#endif\n"
                    "__global__ void k(float *p) { p[threadIdx.x * 64] = 0; }");
  CHECK(box.lint({"--sdk=none", "a.cu"}).findings.at(0).text("targets.0") == "sm_80");
}

TEST_CASE("CUDA's spelling is read for AMD, and for several targets at once") {
  Sandbox box;
  box.write("a.cu", InCudaNames);
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  Linted amd = box.lint({sdk, "--strict", "--offload-arch=gfx942", "a.cu"});
  CHECK(amd.status == 0);
  REQUIRE(amd.warnings() == Words{"6 gpu-bank-conflict"});
  CHECK(amd.findings[0].text("targets.0") == "gfx942");

  Linted both = box.lint({sdk, "--offload-arch=gfx942", "--offload-arch=sm_90", "a.cu"});
  REQUIRE(both.warnings() == amd.warnings());
  CHECK(both.findings[0].text("targets.1") == "sm_90");
  CHECK(both.kernels == 1);
  box.write(".gpu-tidy", "OffloadArch: [gfx942, sm_90]");
  CHECK(box.lint({sdk, "a.cu"}).out == both.out);
}

TEST_CASE("a finding that holds for one target names it, and has no fix") {
  Sandbox box;
  box.write("a.hip", R"(__global__ void k(float *out, const float *in, int n) {
#ifdef __gfx942__
  for (int i = 0; i < n; ++i)
    out[i] *= in[0];
#endif
})");
  Linted linted = box.lint({"--offload-arch=gfx942,gfx1100", "a.hip"});
  CHECK_THAT(linted.findings.at(0).message, Contains("(for gfx942)"));
  CHECK(linted.findings[0].fix == "none");
}

TEST_CASE("what only NVIDIA can compile is read for NVIDIA, with a note") {
  std::string use = GENERATE(R"(asm("mov.u32 %0, %%laneid;" : "=r"(*p));)", "*p = __tanhf(1);");
  Sandbox box;
  box.write("a.cu", "__global__ void k(int *p) { " + use + " p[threadIdx.x * 64] = 0; }");
  Linted linted = box.lint({"--sdk=none", "--offload-arch=gfx942", "a.cu"});
  CHECK_THAT(linted.err, Contains("read for NVIDIA and not for gfx942"));
  CHECK(linted.findings.at(0).text("targets.0") == "sm_80");
}

TEST_CASE("the host has min and max, so a launch that uses them shows its block") {
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  Sandbox box;
  box.write("a.cu", "__global__ void k(float *p) { p[threadIdx.x * 64] = 0; }\n"
                    "void run(float *p, int n) { k<<<max(1, min(n, 1024)), 96>>>(p); }\n");
  CHECK_THAT(box.tidy({sdk, "a.cu"}).out, Contains("96 threads (as launched)"));
}
