#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Loop = "{ for (int i = 0; i < n; ++i) out[i] = sqrtf(x); }\n";

std::string helper(const std::string &name) {
  return "__device__ inline void " + name + "(float *out, float x, int n) " + Loop;
}

} // namespace

TEST_CASE("every kind of file lints with no flags and no include") {
  std::string name = GENERATE("a.hip", "a.cu", "a.cpp", "a.h", "a.cuh", "odd name é.hpp");
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  Sandbox box;
  box.write(name, "__global__ void k(float *out, float x, int n) " + Loop);
  Linted linted = box.lint({sdk, name});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].file == name);
  CHECK(linted.findings[0].function == "k");
  CHECK(linted.kernels == 1);
}

TEST_CASE("the device side is parsed, and host code is not reported") {
  Sandbox box;
  box.write("a.hip", "#ifdef __HIP_DEVICE_COMPILE__\n" + helper("device") +
                         "#endif\nvoid host(float *out, float x, int n) " + Loop);
  Linted linted = box.lint({"a.hip"});
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].function == "device");
}

TEST_CASE("flags come from the command line, a database or a Makefile") {
  Sandbox box;
  box.write("far/away/size.h", "#define SIZE (BASE + 1)\n");
  box.write("src/a.hip", "#include <size.h>\n__global__ void k(float *out) { for (int i = 0; i < "
                         "SIZE; ++i) out[i * 9] = 0; }\n");
  Words arguments = {"--checks=-*,gpu-constant-trip-count", "src/a.hip"};
  std::string database =
      R"([{"directory": ")" + box.path() +
      R"(", "file": "src/a.hip", "command": "hipcc -I far/away -DBASE=2 -c src/a.hip -o a.o"}])";
  SECTION("after --") { arguments.insert(arguments.end(), {"--", "-Ifar/away", "-DBASE=2"}); }
  SECTION("extra") {
    arguments.insert(arguments.end(), {"--extra-arg=-Ifar/away", "-extra-arg-before", "-DBASE=2"});
  }
  SECTION("found in build") { box.write("build/compile_commands.json", database); }
  SECTION("all files of -p") {
    box.write("elsewhere/compile_commands.json", database);
    arguments = {arguments[0], "-p", "elsewhere"};
  }
  SECTION("Makefile") {
    box.write("src/Makefile", "INC = ../far/away\nCFLAGS := -I$(INC) \\\n -DBASE=2\nifdef "
                              "X\nCFLAGS += -DBASE=9\nendif\n");
  }
  Linted linted = box.lint(arguments);
  REQUIRE(linted.findings.size() == 1);
  CHECK_THAT(linted.findings[0].message, Contains("trip count of 3"));
}

TEST_CASE("a project's shared include folder is found") {
  Sandbox box;
  box.write("include/project/helper.h", helper("shared"));
  box.write("apps/one/a.hip", "#include <project/helper.h>\n");
  CHECK(box.lint({"apps/one/a.hip"}).findings.size() == 1);
}

TEST_CASE("a project's header is found though its name starts like an SDK's") {
  Sandbox box;
  box.write("src/cudamatrix/types.h", "typedef float real;");
  box.write("src/hip_utils.h", "#define ONE 1");
  box.write("src/cudamatrix/a.cu", "#include \"cudamatrix/types.h\"\n#include <hip_utils.h>\n"
                                   "__global__ void k(real *p) { *p = ONE; }");
  CHECK(box.tidy({"--sdk=none", "--strict", "src/cudamatrix/a.cu"}).status == 0);
}

TEST_CASE("a file is read again with what its SDK or a missing header may have withheld") {
  Sandbox box;
  box.write("a.hip", R"(#include <generated.h>
template <int N> __global__ void k(float *p) { p[threadIdx.x * N] = 0; }
void run(std::vector<float *> all) { k<64><<<1, 64>>>(all[0]); })");
  CHECK(box.lint({"--sdk=none", "a.hip"}).warnings() == Words{"2 gpu-uncoalesced-access"});

  box.write("c.cu",
            "#if HAVE_CUDA == 1\ntypedef float real;\n#endif\n__global__ void k(real *) {}");
  CHECK_THAT(box.tidy({"--sdk=none", "c.cu"}).err,
             Contains("read with -DHAVE_CUDA=1") && Contains("1 kernel analysed"));
  CHECK(box.tidy({"--sdk=none", "c.cu", "--", "-DHAVE_CUDA=0"}).status == 2);

  box.write("sdk/include/hip/hip_runtime.h", "#define __global__ __attribute__((global))");
  box.write("b.hip", "__global__ void k(float *p) { p[threadIdx.x * 64] = 0; }");
  Linted linted = box.lint({"b.hip", "--", "--rocm-path=sdk"});
  CHECK(linted.warnings() == Words{"1 gpu-uncoalesced-access"});
  CHECK_THAT(linted.err, Contains("b.hip: read with the built-in headers"));
}

TEST_CASE("a file with very many functions is checked after a retry too") {
  Sandbox box;
  box.write("sdk/include/hip/hip_runtime.h", "#define __global__ __attribute__((global))");
  std::string source = "__global__ void k(float *p) { p[threadIdx.x * 64] = 0; }\n";
  for (int i = 0; i < 500; ++i)
    source += "__global__ void idle" + std::to_string(i) + "() {}\n";
  box.write("a.hip", source);
  CHECK(box.lint({"a.hip", "--", "--rocm-path=sdk"}).warnings() ==
        Words{"1 gpu-uncoalesced-access"});
}

TEST_CASE("an include in quotes is found anywhere in the work tree, if it is the only one") {
  Sandbox box;
  box.shell("git init -q .");
  box.write("ops/shared/gpu/types.h", "typedef float real;");
  box.write("ops/torch/a.cu", "#include \"types.h\"\n__global__ void k(real *p) {}");
  CHECK(box.tidy({"--sdk=none", "ops/torch/a.cu"}).status == 0);
  box.write("ops/shared/cpu/types.h", "typedef double real;");
  CHECK(box.tidy({"--sdk=none", "ops/torch/a.cu"}).status == 2);
}

TEST_CASE("no guess hides a header on the system search path") {
  Sandbox box;
  box.write("src/a.hip",
            "#include <s.h>\n__global__ void k(int *p) { for (int i = 0; i < S; ++i) p[i] = 0; }");
  box.write("src/s.h", "#define S 2");
  box.write("ext/s.h", "#define S 6");
  CHECK_THAT(box.tidy({"src/a.hip", "--", "-isystem", "ext"}).out, Contains("trip count of 6"));
}

TEST_CASE("a wrapper header is not taken for the library that it wraps") {
  Sandbox box;
  box.write("vendors/musa.h", "#if 0\n#include <musa.h>\n#endif\n");
  box.write("vendors/math.h", "#error not the real one\n");
  box.write("a.hip", "#include \"vendors/musa.h\"\n" + SafeFinding);
  CHECK(box.lint({"a.hip"}).findings.size() == 1);
}

TEST_CASE("ROCM_PATH chooses the SDK, and --sdk=none ignores it") {
  Sandbox box;
  box.write("rocm/include/hip/hip_runtime.h", "#define FROM_THIS_SDK 5\nstruct dim3;\n");
  box.write(
      "a.hip",
      "__global__ void k(float *out) { for (int i = 0; i < FROM_THIS_SDK; ++i) out[i] = 0; }\n");
  std::string variable = "ROCM_PATH=" + box.path("rocm");
  CHECK_THAT(box.run({variable, Tool, "a.hip"}).out, Contains("trip count of 5"));
  CHECK_THAT(box.run({variable, Tool, "--sdk=none", "a.hip"}).err, Contains("skipped kernel 'k'"));
}

TEST_CASE("a kernel that did not parse soundly is skipped, and its neighbour is not") {
  auto [before, statement] = GENERATE(table<std::string, std::string>({
      {"", "out[UNDECLARED] = 1;"},
      {"__device__ missing_t bump(float &);", "x = bump(x);"},
      {"__device__ missing_t bump(float &);\n#define BUMP x = bump(x)", "BUMP;"},
      {"typedef missing_t T; typedef T U;", "x += U(1);"},
      {"struct S { missing_t a; float b; };", "x += sizeof(S);"},
      {"enum { Step = MISSING };", "x += Step;"},
      {"constexpr int A = MISSING; constexpr int B = A + 1;", "x += B;"},
      {"__device__ void inner(float &x) { x = MISSING; } __device__ void outer(float &x) { "
       "inner(x); }",
       "outer(x);"},
      {"template <class T> __device__ void poke(T &x) { x.missing(); }", "poke(x);"},
  }));
  INFO(before << "\n" << statement);
  Sandbox box;
  std::string source = "#include \"gone.h\"\n" + before +
                       "\n__global__ void broken(float *out, float x, int n) {\n" +
                       "for (int i = 0; i < n; ++i) { out[i] = sqrtf(x); " + statement + " } }\n" +
                       "__global__ void sound(float *out, float x, int n) " + Loop;
  box.write("a.hip", source);
  Linted linted = box.lint({"a.hip"});
  CHECK(linted.status == 0);
  CHECK(linted.kernels == 2);
  CHECK(linted.skippedKernels == 1);
  REQUIRE(linted.findings.size() == 1);
  CHECK(linted.findings[0].function == "sound");
  CHECK(linted.skipped.back().function == "broken");
  CHECK_THAT(linted.skipped.back().message,
             Contains("a.hip:") && Contains("gone.h") && Contains("-I"));
}

TEST_CASE("a kernel that an error removes altogether is still counted") {
  std::string head =
      GENERATE("__global__ void BOUNDS(256) k", "__global__ void Missing::k",
               "EXPORT __global__ void k", "template <missing_t N> __global__ void k");
  INFO(head);
  Sandbox box;
  box.write("a.hip", head + "(float *out, float x, int n) " + Loop);
  Linted linted = box.lint({"a.hip"});
  CHECK(linted.status == 2);
  CHECK(linted.findings.empty());
  CHECK(linted.kernels == 1);
  CHECK(linted.skippedKernels == 1);
  CHECK_THAT(linted.err, Contains("none of its kernels"));
}

TEST_CASE("templates are instantiated after an error, and counted once") {
  Sandbox box;
  box.write("a.hip", R"(#include <gone.h>
    template <int N> __global__ void k(float *out) { for (int i = 0; i < N; ++i) out[i] = 0; }
    void broken() { missing(); }
    void launch() { k<3><<<1, 1>>>(nullptr); hipLaunchKernelGGL(k<5>, 1, 1, 0, 0, nullptr); })");
  Linted linted = box.lint({GENERATE("--sdk=auto", "--sdk=none"), "a.hip"});
  CHECK(linted.kernels == 1);
  REQUIRE(linted.findings.size() == 1);
  CHECK_THAT(linted.findings[0].message,
             Contains("trip count of 3") && Contains("trip count of 5"));
}

TEST_CASE("a template's initializers in parentheses do not crash the checks") {
  Sandbox box;
  box.write("a.hip",
            "template <class T> __device__ T f(T *p, int n) { T s(p[0]), *q(p); int k(T::size);"
            " for (int i = 0; i < n; ++i) { T copy(s); s += q[k] * copy; } return s; }");
  CHECK(box.lint({"a.hip"}).status == 0);
}

TEST_CASE("a fragment is analysed through its includers, once") {
  Sandbox box;
  box.write("fragment.cu", "__global__ void k(Real *out, Real x, int n) " + Loop);
  box.write("lonely.h", helper("lonely"));
  for (const char *name : {"a.hip", "b.hip"})
    box.write(
        name,
        "typedef float Real;\n#include \"fragment.cu\"\n#if 0\n#include \"lonely.h\"\n#endif\n");
  Linted all = box.lint({"."});
  CHECK(all.status == 0);
  CHECK(all.kernels == 1);
  CHECK(all.findings.size() == 2);
  CHECK(box.lint({"fragment.cu"}).findings.size() == 1);
}

TEST_CASE("bad files are named, and the others are still linted") {
  Sandbox box;
  box.write("good.hip", SafeFinding);
  box.write("binary.hip", std::string("\177ELF\0\0", 6));
  box.write("wide.hip", std::string("\xFF\xFEi\0", 4));
  Linted linted = box.lint({"absent.hip", "binary.hip", "wide.hip", "good.hip"});
  CHECK(linted.status == 2);
  CHECK(linted.findings.size() == 1);
  CHECK_THAT(linted.err, Contains("absent.hip: No such file") &&
                             Contains("binary.hip: it is a binary") &&
                             Contains("wide.hip: it is UTF-16"));
}

TEST_CASE("the precompiled SDK never changes a finding") {
  Sandbox box;
  box.write("a.hip", "#include <cassert>\n__global__ void k(int *out) { for (int i = 0; i < "
                     "warpSize; ++i) { assert(out[i]); } }\n");
  auto count = [&](const Words &more) {
    Words arguments = {"--cache-dir=cache", "--checks=-*,gpu-constant-trip-count", "a.hip"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return box.tidy(arguments).out;
  };
  CHECK(count({}).empty());
  CHECK_THAT(count({"--", "-DNDEBUG"}), Contains("trip count of 64"));
  CHECK_THAT(count({"--offload-arch=gfx1100", "--", "-DNDEBUG"}), Contains("trip count of 32"));
  CHECK(box.shell("for file in cache/*.pch; do echo damaged > $file; done").status == 0);
  CHECK_THAT(count({"--", "-DNDEBUG"}), Contains("trip count of 64"));
  CHECK_THAT(count({"--cache-dir=/dev/null/cache", "--", "-DNDEBUG"}),
             Contains("trip count of 64"));
}

TEST_CASE("a project's wrapper of the runtime header is not taken for an SDK") {
  Sandbox box;
  box.write("compat/hip/hip_runtime.h", "#include_next <hip/hip_runtime.h>\n#define STRIDE 6\n");
  box.write("a.hip", "__global__ void k(float *out) { out[threadIdx.x * STRIDE] = 0; }\n");
  CHECK_THAT(box.tidy({"a.hip", "--", "-Icompat"}).out, Contains("stride of 6"));
}

TEST_CASE("a folder stands for its sources under each usual extension") {
  std::string extension = GENERATE("hip", "cpp", "cc", "cxx", "C");
  Sandbox box;
  box.write("src/a." + extension, SafeFinding);
  CHECK(box.lint({"src"}).findings.size() == 1);
}
