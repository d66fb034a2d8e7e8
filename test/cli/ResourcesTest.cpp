// The figures of --resources.
#include "support/Spills.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace testing;
using llvm::StringRef;

namespace {

const std::string Hip = "#include <hip/hip_runtime.h>";
const std::string Tiled = R"(
extern "C" __global__ void tiled(float *out, int *order) {
  __shared__ float tile[1000];
  float picked[200];
  for (int i = 0; i < 200; ++i) picked[i] = sinf(out[i]);
  tile[threadIdx.x] = picked[order[0]];
  out[threadIdx.x] = tile[order[1]];
})";

Linted surveyed(const Sandbox &box, const std::string &file, const Words &more = {}) {
  Words arguments = {"--resources", ResourceChecks, file};
  llvm::append_range(arguments, more);
  Linted linted = box.lint(arguments);
  INFO(linted.err);
  REQUIRE(linted.status == 0);
  return linted;
}

std::string clangsRemarks(const Sandbox &box, const Words &more) {
  Words command = {"clang++-22",
                   "-xhip",
                   "--cuda-device-only",
                   "-O3",
                   "-S",
                   "-o/dev/null",
                   "a.hip",
                   "-Rpass-analysis=kernel-resource-usage",
                   "-mcode-object-version=5",
                   "-D__AMDGCN_WAVEFRONT_SIZE=32"};
  llvm::append_range(command, more);
  Result compiled = box.run(command);
  INFO(compiled.err);
  REQUIRE(compiled.status == 0);
  return compiled.err;
}

double numberAfter(StringRef text, StringRef key) {
  return std::stod(text.split(key).second.str());
}

double numberBefore(StringRef text, StringRef key) {
  return std::stod(text.split(key).first.rsplit(' ').second.str());
}

} // namespace

TEST_CASE("AMD's figures are those of Clang's remarks, the worst first") {
  std::string target = GENERATE("--offload-arch=gfx90a", "--offload-arch=gfx906");
  Sandbox box;
  box.write("a.hip", Hip + kernelHolding("160", "__device__") +
                         "__global__ void helped(float *p, int n) { recur(p, p + n, n); }" + Tiled);
  std::string remarks = clangsRemarks(
      box, {target, "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"});
  Linted linted = surveyed(box, "a.hip", {target});
  REQUIRE(linted.resources.size() == 2);
  CHECK(linted.resources[0].text("name") == "helped");
  CHECK(linted.resources[0].number("spilled_registers") > 0);
  for (const Found &row : linted.resources) {
    StringRef own = StringRef(remarks).split("Function Name: " + row.text("symbol")).second;
    CHECK(row.number("vector_registers") == numberAfter(own, " VGPRs: "));
    CHECK(row.number("scalar_registers") == numberAfter(own, "SGPRs: "));
    CHECK(row.number("spilled_registers") ==
          numberAfter(own, "VGPRs Spill: ") + numberAfter(own, "SGPRs Spill: "));
    CHECK(row.number("scratch_bytes") == numberAfter(own, "[bytes/lane]: "));
    CHECK(row.number("shared_bytes") == numberAfter(own, "[bytes/block]: "));
    CHECK(row.number("occupancy") == numberAfter(own, "[waves/SIMD]: "));
    CHECK(row.text("compiler") == "LLVM 22");
  }
}

TEST_CASE("AMD's occupancy is the back end's for random blocks, tiles and registers") {
  Words target =
      GENERATE(Words{"--offload-arch=gfx906"}, Words{"--offload-arch=gfx942"},
               Words{"--offload-arch=gfx950"}, Words{"--offload-arch=gfx1010"},
               Words{"--offload-arch=gfx1030", "-mcumode"}, Words{"--offload-arch=gfx1100"},
               Words{"--offload-arch=gfx1102", "-mwavefrontsize64"},
               Words{"--offload-arch=gfx1201", "-mwavefrontsize64"});
  std::mt19937 random(target.front().size() + target.size());
  std::string source = Hip;
  for (int index = 0; index < 24; ++index) {
    // LLVM does not round a limit by registers down to whole blocks, so those have one wave.
    bool hasRegisters = index % 2 == 0;
    source += llvm::formatv(R"(
extern "C" __global__ __attribute__((amdgpu_flat_work_group_size({1}, {1}))) void k{0}_(int *p) {{
  __shared__ int tile[{2}];
  asm volatile("" ::: "v{3}");
  tile[p[0]] = 1; p[1] = tile[p[2]];
}
void run{0}() {{ k{0}_<<<1, {1}>>>(nullptr); })",
                            index, hasRegisters ? 32 : 32 * (1 + (random() % 32)),
                            2 + (random() % (hasRegisters ? 64 : 16000)),
                            hasRegisters ? random() % 250 : 4);
  }
  Sandbox box;
  box.write("a.hip", source);
  Words flags = target;
  flags.emplace_back("-nogpulib");
  std::string remarks = clangsRemarks(box, flags);
  target.insert(target.begin(), "--");
  Linted linted = surveyed(box, "a.hip", target);
  REQUIRE(linted.resources.size() == 24);
  for (const Found &row : linted.resources) {
    INFO(llvm::formatv("{0}", row.json).str());
    CHECK(row.number("occupancy") ==
          numberAfter(StringRef(remarks).split("Name: " + row.text("name")).second,
                      "[waves/SIMD]: "));
    CHECK(row.text("limited_by") != "kernel attribute");
  }
}

TEST_CASE("occupancy counts the launches' dynamic shared memory, and gives the next step") {
  Sandbox box;
  box.write("a.hip", Hip + R"(
__global__ void k(float *p) { extern __shared__ float s[]; s[threadIdx.x] = 1; *p = s[3]; }
__global__ void unlaunched(float *p) { *p = 1; })" +
                         launching("k<<<1, 256, 64>>>(p); k<<<1, 256, 20000>>>(p);"));
  Linted linted = surveyed(box, "a.hip");
  const Found &row = linted.resources.at(0);
  CHECK(row.number("occupancy") == 3);
  CHECK(row.text("limited_by") == "shared memory");
  CHECK(row.text("next_step") == "3616 bytes less shared memory would give 4 waves");
  CHECK_THAT(box.tidy({"--resources", "a.hip"}).out,
             Contains("on gfx90a, compiled by LLVM 22") &&
                 Contains("0+20000    256    3/8  shared memory") &&
                 Contains("?  <=8/8  hardware"));
}

TEST_CASE("new AMD targets compile with an old device library, and plain kernels with no SDK") {
  Sandbox box;
  box.write("a.hip", Hip + Tiled);
  Linted linted = surveyed(box, "a.hip", {"--offload-arch=gfx942,gfx950,gfx1100,gfx1201"});
  REQUIRE(linted.resources.size() == 4);
  for (const Found &row : linted.resources)
    CHECK(row.number("shared_bytes") == 4000);

  box.write("b.hip", Hip + Tiled + R"(
__global__ void plain(float4 *p, int *count) {
  float4 v = p[blockIdx.x * blockDim.x + threadIdx.x] * 2.0f + make_float4(1, 2, 3, gridDim.x);
  __syncthreads();
  atomicAdd(count, __popcll(__ballot(__shfl_xor(v.x, 1) > v.w)));
})");
  Result bare =
      box.run({"env", "HIP_DEVICE_LIB_PATH=/nowhere", Tool, "--sdk=none", "--resources", "b.hip"});
  CHECK_THAT(bare.out, Contains("plain b.hip:") && !Contains("tiled b.hip:"));
  CHECK_THAT(bare.err, Contains("no figures for 'tiled'") && Contains("rocm-device-libs"));
}

TEST_CASE("a kernel that cannot be compiled says why, and the others have their figures") {
  Sandbox box;
  box.write("a.hip", Hip + R"(
__device__ void elsewhere();
__global__ void calls() { elsewhere(); }
__global__ void broken(float *p) { *p = undeclared; }
template <class T> __global__ void unused(T *p) { *p = 1; }
__global__ void huge(float *p) { __shared__ float s[40000]; s[int(*p)] = 1; *p = s[int(p[1])]; }
__global__ void indirect(void (*call)()) { call(); }
__global__ void foreign(int *p) { *p = __builtin_amdgcn_permlane64(*p); }
__global__ void fine(float *p) { *p = 1; })");
  std::map<std::string, std::string> reasons;
  for (const Found &row : surveyed(box, "a.hip").resources) {
    reasons[row.text("name")] = row.text("reason");
    CHECK((row.number("vector_registers") < 0) == (row.text("name") != "fine"));
  }
  CHECK_THAT(reasons["calls"], Contains("'elsewhere()'"));
  CHECK_THAT(reasons["broken"], Contains("undeclared"));
  CHECK_THAT(reasons["unused"], Contains("instantiates"));
  CHECK_THAT(reasons["huge"], Contains("local memory"));
  CHECK_THAT(reasons["indirect"], Contains("through a pointer"));
  CHECK_THAT(reasons["foreign"], Contains("permlane64"));
  CHECK(reasons.at("fine").empty());
}

TEST_CASE("instantiations past the limit are counted") {
  Sandbox box;
  box.write("a.hip", Hip + "\ntemplate <int N> __global__ void k(float *p) { p[N] = 1; }\n" +
                         launching("k<1><<<1, 1>>>(p); k<2><<<1, 1>>>(p); k<3><<<1, 1>>>(p);"));
  CHECK(surveyed(box, "a.hip").resources.at(2).text("instantiation") == "k<3>");
  Linted fewer = surveyed(box, "a.hip", {"--resources-instantiations=1"});
  CHECK(fewer.resources.size() == 1);
  CHECK_THAT(fewer.err, Contains("2 more instantiations"));
}

TEST_CASE("cached figures follow a change in a header") {
  auto [file, target] =
      GENERATE(table<std::string, std::string>({{"a.hip", "gfx90a"}, {"a.cu", "sm_80"}}));
  if (file == "a.cu" && !hasProgram("nvcc"))
    return;
  Sandbox box;
  box.write(file, "#include \"size.h\"\n__global__ void k(int *p) { __shared__ int s[Size]; s[*p] "
                  "= 1; *p = s[p[1]]; }");
  for (int size : {100, 100, 200}) {
    box.write("size.h", "constexpr int Size = " + std::to_string(size) + ";");
    CHECK(
        surveyed(box, file, {"--offload-arch=" + target}).resources.at(0).number("shared_bytes") ==
        4 * size);
  }
}

TEST_CASE("NVIDIA's figures are those that nvcc prints") {
  if (!hasProgram("nvcc"))
    return;
  Sandbox box;
  box.write("a.cu", "namespace {" + kernelHolding("N", "template <int N> __global__") + "}" +
                        Tiled + launching("recur<100><<<1, 128>>>(p, p, n);"));
  std::string report =
      box.run({"nvcc", "-cubin", "-arch=sm_90", "-maxrregcount=64", "-Xptxas=-v", "a.cu"}).err;
  Linted linted = surveyed(box, "a.cu", {"--", "-arch=sm_90", "-maxrregcount", "64"});
  REQUIRE(linted.resources.size() == 2);
  for (const Found &row : linted.resources) {
    StringRef own =
        StringRef(report)
            .split(row.text("name") == "tiled" ? "properties for tiled" : "properties for _Z")
            .second;
    CHECK(row.number("vector_registers") == numberBefore(own, " registers"));
    CHECK(row.number("spill_store_bytes") == numberBefore(own, " bytes spill stores"));
    CHECK(row.number("scratch_bytes") == numberBefore(own, " bytes stack frame"));
    CHECK(row.number("shared_bytes") == (row.text("name") == "tiled" ? 4000 : 0));
    CHECK_THAT(row.text("compiler"), Catch::StartsWith("nvcc "));
  }
  CHECK(linted.warnings() == Words{"2 gpu-register-spill"});
}

TEST_CASE("the newest NVIDIA targets compile through Clang too") {
  Sandbox box;
  box.write("a.cu", "__global__ void k(int *p) { __shared__ int s[64]; s[threadIdx.x] = 1; "
                    "__syncthreads(); *p = s[*p]; }");
  Linted linted =
      surveyed(box, "a.cu", {"--sdk=none", "--offload-arch=sm_88,sm_103,sm_110,sm_121"});
  REQUIRE(linted.resources.size() == 4);
  for (const Found &row : linted.resources) {
    CHECK(row.number("shared_bytes") == 256);
    CHECK(row.number("vector_registers") == -1);
    CHECK_THAT(row.text("reason"), Contains("ptxas"));
  }
}

TEST_CASE("a project can neither choose nvcc nor get a word into its shell") {
  Sandbox box;
  std::string file = "$(touch ran) `touch ran`.cu";
  box.write(file, "__global__ void k(int *p) { __shared__ int s[SIZE]; s[*p] = 1; *p = s[p[1]]; }");
  box.write("sdk/bin/nvcc", "#!/bin/sh\ntouch ran\n");
  box.shell("chmod +x sdk/bin/nvcc; cp sdk/bin/nvcc sdk/bin/ptxas; cp sdk/bin/nvcc .");
  box.write(".gpu-tidy", "ExtraArgs: ['--cuda-path=sdk', '-DSIZE=8', '-DA=$(touch ran)', '-I`touch "
                         "ran`', '-DB=\";touch ran;\"']");
  Result result = box.shell("PATH=.:$PATH " + Tool + " --resources --format=json .");
  CHECK_THAT(result.out, Contains(R"("shared_bytes": 32)"));
  CHECK(box.shell("test ! -e ran").status == 0);
}
