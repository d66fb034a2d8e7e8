// Verdicts and figures of --measure.
#include "support/Spills.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace testing;
using llvm::StringRef;

namespace {

const std::string Header = "#include <hip/hip_runtime.h>\n";
const std::string First = "measurement.kernels.0.";

/// The check's first finding that has a fix.
Found measured(const Sandbox &box, const std::string &file, const std::string &check,
               const Words &more = {}) {
  Words arguments = {"--measure", "--checks=-*," + check, file};
  llvm::append_range(arguments, more);
  Linted linted = box.lint(arguments);
  auto found = llvm::find_if(linted.findings, [](const Found &it) { return it.fix != "none"; });
  INFO(linted.out << linted.err);
  REQUIRE(found != linted.findings.end());
  return *found;
}

Found measured(const std::string &source, const std::string &check, const Words &more = {}) {
  Sandbox box;
  box.write("a.hip", Header + source);
  return measured(box, "a.hip", check, more);
}

std::string assemblyOf(const Sandbox &box, const std::string &architecture) {
  Result compiled = box.run({"clang++-22", "-xhip", "--cuda-device-only", "-O3", "-S", "-o-", "-w",
                             "--offload-arch=" + architecture, "-mcode-object-version=5",
                             "-D__AMDGCN_WAVEFRONT_SIZE=64", "a.hip",
                             "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"});
  INFO(compiled.err);
  REQUIRE(compiled.status == 0);
  return compiled.out;
}

long linesMatching(StringRef text, const char *pattern) {
  llvm::Regex regex(pattern);
  return llvm::count_if(llvm::split(text, '\n'), [&](StringRef it) { return regex.match(it); });
}

void checkFigures(const Found &found, const std::string &side, StringRef assembly, StringRef code) {
  auto figure = [&](const char *name) { return found.number(First + side + "." + name); };
  auto stated = [&](const char *key) { return std::stod(assembly.split(key).second.str()); };
  CHECK(figure("instructions") ==
        linesMatching(code, "^\t(s|v|global|ds)_") - linesMatching(code, "^\ts_(waitcnt|nop)"));
  CHECK(figure("memory_operations") == linesMatching(code, "^\t(global|ds)_"));
  CHECK(figure("double_operations") == linesMatching(code, "^\tv_[a-z0-9_]*_f64"));
  CHECK(figure("vector_registers") == stated("; NumVgprs:"));
  CHECK(figure("scalar_registers") == stated("; TotalNumSgprs:"));
  CHECK(figure("scratch_bytes") == stated("; ScratchSize:"));
  CHECK(figure("shared_bytes") == stated("; LDSByteSize:"));
  CHECK(figure("occupancy") == stated("; Occupancy:"));
  CHECK(figure("code_bytes") == stated("; codeLenInByte ="));
}

const std::string PinnedLoad = "for (int i = 0; i < n; ++i) out[t + i * m] *= in[t];";

} // namespace

TEST_CASE("measuring gives small kernels their known verdicts") {
  auto [check, body, isRestrict,
        verdict] = GENERATE(table<std::string, std::string, bool, std::string>({
      {"gpu-loop-invariant", "float x = in[t];\nfor (int i = 0; i < n; ++i) out[i] = sqrtf(x);",
       false, "no-change"},
      {"gpu-loop-invariant", PinnedLoad, false, "improves"},
      {"gpu-loop-invariant", PinnedLoad, true, "no-change"},
      {"gpu-loop-accumulator", "for (int i = 0; i < n; ++i) out[t] += in[i];", false, "improves"},
      {"gpu-strided-extract",
       "float4 v = reinterpret_cast<const float4 *>(in)[t];\n"
       "out[t] = v.x * 2.5f; out[t + n] = v.y * 2.5f; out[m] = v.z * 2.5f; out[n] = v.w * 2.5f;",
       false, "no-change"},
      {"gpu-adjacent-access",
       "out[4 * t] = in[4 * t] * 3; out[4 * t + 1] = in[4 * t + 1] * 3;\n"
       "out[4 * t + 2] = in[4 * t + 2] * 3; out[4 * t + 3] = in[4 * t + 3] * 3;",
       false, "improves"},
      {"gpu-loop-address",
       "float s = 0; unsigned pitch = m;\n"
       "for (unsigned i = 0; i < n; ++i) s += in[i * pitch + t];\nout[t] = s;",
       false, "improves"},
      {"gpu-loop-address",
       "float s = 0;\nfor (int i = 0; i < n; ++i) s += in[t * m + 2 * i];\nout[t] = s;", false,
       "no-change"},
      {"gpu-missing-restrict",
       "for (int i = 0; i < n; ++i) out[t] += in[i] * in[t];\nout[t] = powf(out[t], m);", false,
       "improves"},
      {"gpu-constant-trip-count",
       "float s = 0;\nfor (int i = 0; i < 8; ++i) s += in[t + i * m];\nout[t] = s;", false,
       "no-change"},
      {"gpu-vectorizable-loop",
       "for (int i = 0; i < 4 * n; ++i) out[t * 64 + i] = in[t * 64 + i] * 2;", false, "improves"},
  }));
  INFO(body);
  Found found = measured(kernel("k", body, isRestrict), check);
  INFO(llvm::formatv("{0:2}", found.json).str());
  CHECK(found.text("verdict") == verdict);
  CHECK(found.severity == (verdict == "improves" ? "warning" : "remark"));
}

TEST_CASE("measured figures equal those in clang's own assembly") {
  std::string architecture = GENERATE("gfx90a", "gfx906");
  auto [check, body, isLoop] = GENERATE(table<std::string, std::string, bool>({
      {"gpu-adjacent-access",
       "__shared__ float s[300]; s[t] = n;\n"
       "out[2 * t] = in[2 * t] * 0.1; out[2 * t + 1] = in[2 * t + 1] + s[m];",
       false},
      {"gpu-loop-invariant", "#pragma nounroll\n" + PinnedLoad, true},
  }));
  Sandbox box;
  box.write("a.hip", Header + kernel("k", body));
  Found found = measured(box, "a.hip", check, {"--offload-arch=" + architecture});
  CHECK(found.text(First + "per") == (isLoop ? "iteration" : "thread"));
  for (const char *side : {"before", "after"}) {
    std::string assembly = assemblyOf(box, architecture);
    StringRef code = assembly;
    if (isLoop) {
      code = code.split("Loop Header").second;
      code = code.take_front(code.find('\n', code.find("s_cbranch")));
    }
    checkFigures(found, side, assembly, code);
    // Only the fix that was measured.
    box.tidy(
        {"--export-fixes=fixes.yaml", "--diff", "--fix-notes", "--checks=-*," + check, "a.hip"});
    box.run({"clang-apply-replacements-22", "."});
  }
}

TEST_CASE("the optimizer's unrolling is neither a gain nor a loss") {
  Found rolled = measured(kernel("k", "#pragma nounroll\n" + PinnedLoad), "gpu-loop-invariant");
  Found unrolled = measured(kernel("k", "#pragma unroll 8\n" + PinnedLoad), "gpu-loop-invariant");
  CHECK(unrolled.number(First + "before.memory_operations") == 3);
  CHECK(unrolled.number(First + "after.memory_operations") == 2);
  CHECK(unrolled.number(First + "after.instructions") ==
        rolled.number(First + "after.instructions"));
  CHECK(unrolled.number(First + "after.code_bytes") > rolled.number(First + "after.code_bytes"));
}

TEST_CASE("a barrier is measured as a barrier") {
  auto instructions = [](const std::string &first) {
    return measured(kernel("k", first + "out[2 * t] = in[2 * t]; out[2 * t + 1] = in[2 * t + 1];"),
                    "gpu-adjacent-access")
        .number(First + "before.instructions");
  };
  CHECK(instructions("__syncthreads();") == instructions("") + 1);
}

TEST_CASE("a helper is measured in the kernels and instantiations that use it") {
  std::string source = R"(
template <class T> __device__ void scale(T *out, const T *in, int n) {
  for (int i = 0; i < n; ++i) out[i] *= in[0];
}
namespace { template <class T> __global__ void apply(T *out, T *in, int n) { scale(out, in, n); } }
extern "C" __global__ void plain(float *out, float *in, int n) { [&] { scale(out, in, n); }(); }
__global__ void unrelated(float *out) { *out = undeclared; }
void host(int *a, int *b, double *c, double *d) {
  missing();
  apply<<<1, 1>>>(a, b, 1);
  apply<<<1, 1>>>(c, d, 1);
})";
  Found all = measured(source, "gpu-loop-invariant");
  std::set<std::string> names;
  for (const char *index : {"0", "1", "2"})
    names.insert(all.text(std::string("measurement.kernels.") + index + ".kernel"));
  CHECK(names == std::set<std::string>{"apply<double>", "apply<int>", "plain"});
  CHECK(all.text("verdict") == "improves");

  Found one = measured(source, "gpu-loop-invariant", {"--measure-kernels=1"});
  CHECK(one.number("measurement.kernels_reached") == 3);
  CHECK(one.json.getAsObject()->getObject("measurement")->getArray("kernels")->size() == 1);
}

TEST_CASE("what cannot be measured says why and keeps its severity") {
  auto [source, option, cause] = GENERATE(table<std::string, std::string, std::string>({
      {kernel("k", "out[0] = __float2int_rn(*in);" + PinnedLoad), "--sdk=none", "a current SDK"},
      {"__device__ void other();\n" + kernel("k", "other();" + PinnedLoad), "-j1", "'other()'"},
      {"__device__ void f(float *out, float *in, int n, int m, int t) {" + PinnedLoad + "}", "-j1",
       "no kernel"},
  }));
  Found found = measured(source, "gpu-loop-invariant", {option});
  CHECK(found.text("verdict") == "not-measured");
  CHECK_THAT(found.text("measurement.reason"), Contains(cause));
  CHECK(found.severity == "warning");
}

TEST_CASE("a missing device library is named") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  Result result = box.run({"env", "HIP_DEVICE_LIB_PATH=/nowhere", Tool, "--measure", "a.hip"});
  CHECK_THAT(result.out, Contains("not-measured") && Contains("install rocm-device-libs"));
}

TEST_CASE("CUDA is measured by the compiler that builds it") {
  Sandbox box;
  box.write("a.cu", "#include <cuda_runtime.h>\n" + kernel("k", PinnedLoad));
  CHECK_THAT(measured(box, "a.cu", "gpu-loop-invariant", {"--sdk=none"}).text("measurement.reason"),
             Contains("--sdk=none leaves out"));
  if (!hasProgram("nvcc"))
    return;
  auto [language, compiler] = GENERATE(
      table<std::string, std::string>({{"-xcu", "nvcc "}, {"-xcuda", "LLVM 22 and ptxas "}}));
  Found found = measured(box, "a.cu", "gpu-loop-invariant", {"--", language});
  CHECK_THAT(found.text(First + "compiler"), Catch::StartsWith(compiler));
  CHECK(found.text("verdict") == "improves");
  CHECK(found.number(First + "before.memory_operations") == 3);
  CHECK(found.number(First + "after.memory_operations") == 2);
  CHECK(found.number(First + "after.vector_registers") > 0);
  CHECK(found.number(First + "after.occupancy") == 64);
}

TEST_CASE("nvcc measures a fix in a header, in each iteration of a loop that it unrolls") {
  if (!hasProgram("nvcc"))
    return;
  Sandbox box;
  box.write("include/sum.cuh",
            R"(__device__ inline void sum(float *out, const float *in, int n, int m) {
  for (int j = 0; j < m; ++j) for (int i = 0; i < n; ++i) out[j] += in[i];
})");
  box.write("src/a.cu", "#include <sum.cuh>\n" + kernel("k", "sum(out + t, in, n, m);"));
  Found found = measured(box, "src/a.cu", "gpu-loop-accumulator", {"--", "-Iinclude"});
  CHECK(found.text(First + "per") == "iteration");
  CHECK(found.text(First + "counted_in") == (hasProgram("nvdisasm") ? "machine code" : "PTX"));
  CHECK(found.number(First + "before.memory_operations") == 2);
  CHECK(found.number(First + "after.memory_operations") == 1);
}

TEST_CASE("measuring with fixing applies only what improves") {
  Sandbox box;
  box.write("a.hip", SafeFinding + AssumedFinding);
  CHECK(box.tidy({"--measure", "--fix", "a.hip"}).status == 0);
  CHECK(box.read("a.hip") == SafeFinding + AssumedFinding);
  box.tidy({"--measure", "--fix-notes", "a.hip"});
  CHECK_THAT(box.read("a.hip"), Catch::StartsWith(SafeFinding) && !Contains("*= in[0]"));
}

TEST_CASE("fixes that each pay are not all applied if together they cost occupancy") {
  // Each hoist keeps four more registers alive through the loop.
  std::string body = "const float4 *w = reinterpret_cast<const float4 *>(in);\n"
                     "float4 *o = reinterpret_cast<float4 *>(out);\n"
                     "#pragma nounroll\nfor (int i = 0; i < n; ++i) {\n";
  for (int row = 0; row < 7; ++row)
    body += llvm::formatv("  o[t + i + {0}] = w[t + {0}];\n", row * 64);
  Sandbox box;
  box.write("a.hip", Header + kernel("k", body + "}"));
  Words options = {"--measure", "--offload-arch=gfx906", "--checks=-*,gpu-loop-invariant", "a.hip"};
  Linted alone = box.lint(options);
  REQUIRE(alone.findings.size() == 7);
  for (const Found &found : alone.findings)
    CHECK(found.text("verdict") == "improves");
  options.emplace_back("--fix-notes");
  CHECK_THAT(box.tidy(options).err, Contains("together with the other fixes: occupancy is lost") &&
                                        !Contains("Applied 0"));
}

TEST_CASE("verdicts set severities and rank the gains in every format") {
  Sandbox box;
  box.write("a.hip", SafeFinding + AssumedFinding +
                         kernel("wide", "out[2 * t] = in[2 * t]; out[2 * t + 1] = in[2 * t + 1];"));
  std::string text = box.tidy({"--measure", "a.hip"}).out;
  CHECK_THAT(text, Contains("static counts") && Contains("memory operations 3 -> 2"));
  CHECK(linesMatching(StringRef(text).split("Gains").second, "^ +[0-9]+\\. +[0-9]+%  a.hip") == 3);

  Linted warnings = box.lint({"--measure", "--min-severity=warning", "a.hip"});
  REQUIRE(warnings.findings.size() == 3);
  llvm::sort(warnings.findings, [](const Found &a, const Found &b) {
    return a.number("measurement.rank") < b.number("measurement.rank");
  });
  CHECK(warnings.findings[0].number("measurement.gain") >
        warnings.findings[2].number("measurement.gain"));
  CHECK_THAT(box.tidy({"--measure", "--format=sarif", "a.hip"}).out,
             Contains(R"("verdict": "improves")") && Contains("vector_registers"));
  CHECK(box.tidy({"--measure", "--warnings-as-errors=*", "a.hip"}).status == 1);
}

TEST_CASE("a patch that lacks a fix for want of a measurement says so") {
  CHECK_THAT(outputFor("__device__ void other();\n" + kernel("k", "other();" + PinnedLoad),
                       {"--checks=-*,gpu-loop-invariant", "--measure", "--diff", "--fix-notes"}),
             Contains("left out as not-measured: ") && Contains("holds 0 fixes"));
}
