#include "support/Sandbox.h"

#include "llvm/Support/FormatVariadic.h"

using namespace testing;

namespace {

/// Its trip count shows which macros, folders, language and target the parse had.
const std::string Probe = R"(#include <size.h>
#ifdef __HIP__
constexpr int Language = 1000;
#else
constexpr int Language = 2000;
#endif
__global__ void k(float *out) { for (int i = 0; i < Language + SIZE + warpSize; ++i) out[i * i] = 0; }
)";

std::string database(const Sandbox &box, const std::string &file, const std::string &command) {
  return llvm::formatv(
      "{0}", llvm::json::Value(llvm::json::Array{llvm::json::Object{
                 {"directory", box.path("build")}, {"file", file}, {"command", command}}}));
}

} // namespace

TEST_CASE("commands of real compilers work as they are") {
  auto [command, count] = GENERATE(table<std::string, int>({
      {"ccache ./hipcc -I../inc -DBASE=100 --offload-arch=gfx1100 --offload-arch=gfx90a -fgpu-rdc "
       "-Werror -Wall",
       1132},
      {"/opt/rocm/llvm/bin/amdclang++ @flags.rsp -x hip --offload-arch=gfx90a:xnack+ "
       "--offload-new-driver -mllvm -amdgpu-early-inline-all=true -parallel-jobs=4",
       1164},
      {"clang++ -xhip -isystem ../inc -D BASE=100 -MD -MT a.o -MF a.d -MJ a.json -save-temps "
       "-Xclang -load -Xclang evil.so -fplugin=evil.so",
       1164},
      {"sccache clang++ -x cuda -I ../inc -DBASE=100 --cuda-gpu-arch=sm_90 -std=c++20 "
       "-fno-such-flag",
       2132},
      {"./nvcc -forward-unknown-to-host-compiler --options-file flags.rsp "
       "--generate-code=arch=compute_75,code=[compute_75,sm_75] -gencode "
       "arch=compute_90a,code=sm_90a -x cu -rdc=true",
       2132},
      {"nvcc -ccbin g++ -Xcompiler -fPIC,-DBASE=100 -Xptxas -v -isystem=../inc -arch=native "
       "--expt-relaxed-constexpr -std c++17 -O3 -G",
       2132},
  }));
  INFO(command);
  Sandbox box;
  box.write("inc/size.h", "#define SIZE BASE\n");
  box.write("deep/er/a.cu", Probe);
  box.write("build/flags.rsp", "-I\"../inc\"\r\n-DBASE=100\r\n");
  box.write("build/compile_commands.json",
            database(box, "../deep/er/a.cu", command + " -c ../deep/er/a.cu -o a.o"));
  box.shell("printf '#!/bin/sh\\ntouch ran\\n' | tee build/hipcc > build/nvcc; chmod +x build/*cc");
  std::string before = box.shell("find . | sort").out;
  Linted linted = box.lint({"--sdk=none", "-p", "build"});
  REQUIRE(linted.findings.size() == 1);
  CHECK_THAT(linted.findings[0].message, Contains("trip count of " + std::to_string(count)));
  CHECK(box.shell("find . | sort").out == before);
}

TEST_CASE("a header borrows the command of a file that includes it") {
  Sandbox box;
  box.write("far/size.h", "#define SIZE BASE\n");
  box.write("headers/k.cuh", Probe);
  box.write("sources/a.cpp", "#include <k.cuh>\n");
  box.write("build/compile_commands.json",
            database(box, "../sources/a.cpp",
                     "hipcc -I../far -I../headers -DBASE=7 -c ../sources/a.cpp"));
  Linted linted = box.lint({"headers/k.cuh"});
  REQUIRE(linted.findings.size() == 1);
  CHECK_THAT(linted.findings[0].message, Contains("trip count of 1071"));
}

TEST_CASE("the content tells HIP from CUDA") {
  auto [first, count] =
      GENERATE(table<std::string, std::string>({{"#include <hip/hip_runtime.h>", "1064"},
                                                {"#include <cuda_runtime.h>", "2032"},
                                                {"void wait() { hipDeviceSynchronize(); }", "1064"},
                                                {"", "2032"}}));
  Sandbox box;
  box.write("size.h", "#define SIZE 0\n");
  box.write("a.cu", first + "\n" + Probe);
  CHECK_THAT(box.tidy({"a.cu"}).out, Contains("trip count of " + count));
}

TEST_CASE("CUDA gets no fix that nvcc cannot compile") {
  Sandbox box;
  box.write("a.cu", "#include <cuda_runtime.h>\n__device__ float f(float4 v) { return (v.x + 1) * "
                    "(v.y + 1) * (v.z + 1) * (v.w + 1); }\n");
  Linted linted = box.lint({GENERATE("--sdk=auto", "--sdk=none"), "a.cu"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].fix == "none");
}

TEST_CASE("a broken database gets a clear error") {
  auto [text, cause] = GENERATE(table<std::string, std::string>({
      {R"([{"directory": "/", "file": "a.hip", "comm)",
       "compile_commands.json: not a valid compilation database"},
      {R"([{"file": "a.hip", "command": "hipcc"}])", "directory"},
      {"{}", "compile_commands.json: not a valid"},
      {R"([{"directory": ".", "file": "a.hip", "command": "hipcc @gone.rsp"}])",
       "gone.rsp: No such file"},
  }));
  Sandbox box;
  box.write("a.hip", SafeFinding);
  box.write("compile_commands.json", text);
  Result result = box.tidy({"a.hip"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains(cause));
}

TEST_CASE("a fix suits every target of the command") {
  std::string tile = R"(__global__ void k(float *out) {
  __shared__ float tile[256][64];
  tile[threadIdx.x & 255][0] = 1;
  __syncthreads();
  *out = tile[0][blockIdx.x & 63];
})";
  std::string product = R"(__global__ void k(int *out, char4 p, char4 q) {
  *out = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
})";
  auto [command, isFixed] = GENERATE(table<std::string, bool>({
      {"hipcc --offload-arch=gfx950", true},
      {"hipcc --offload-arch=gfx950 --offload-arch=gfx90a:xnack+", false},
      {"hipcc --offload-arch=gfx950,gfx90a", false},
      {"nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_61,code=sm_61", true},
      {"nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_60,code=sm_60", false},
      {"nvcc -arch=sm_35", false},
  }));
  bool isHip = command.starts_with("hipcc");
  Sandbox box;
  box.write("a.cu", isHip ? tile : product);
  box.write("compile_commands.json", R"([{"directory": ")" + box.path() +
                                         R"(", "file": "a.cu", "command": ")" + command +
                                         R"( -c a.cu"}])");
  Linted linted =
      box.lint({"-p", ".", "--checks=-*,gpu-bank-conflict,gpu-strided-extract", "a.cu"});
  INFO(command << linted.err);
  REQUIRE(linted.findings.size() == 1);
  CHECK((linted.findings.front().fix != "none") == isFixed);
}
