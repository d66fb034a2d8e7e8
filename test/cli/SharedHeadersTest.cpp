// The includes that sources begin with are precompiled, and that never changes what is reported.
#include "support/Sandbox.h"

#include "llvm/Support/FormatVariadic.h"

using namespace testing;

namespace {

/// Makes a header heavy enough to be precompiled after one parse.
const std::string Weight = "\n//" + std::string(500'000, '.') + "\n";

const std::string Counting = R"(
__global__ void k(float *out) {
  for (int i = 0; i < COUNT; ++i) out[i] = i;
}
)";

std::string lint(const Sandbox &box, const std::string &arguments) {
  return box
      .shell("rm -f cache/*.result; " + Tool + " --cache-dir=cache -j1 " + arguments +
             " 2>&1 || true")
      .out;
}

/// What each of three runs prints, which is what a run without the cache does.
std::string agreed(const Sandbox &box, const std::string &arguments) {
  std::string expected = lint(box, "--no-cache " + arguments);
  for (int run = 0; run < 3; ++run)
    REQUIRE(lint(box, arguments) == expected);
  return expected;
}

/// With the folder `system` on the system's search path.
std::string lintWithSystem(const Sandbox &box, const std::string &flags) {
  return box
      .shell("CPLUS_INCLUDE_PATH=$PWD/system " + Tool + " --cache-dir=cache --sdk=none a.hip -- " +
             flags)
      .out;
}

bool isPrecompiled(const Sandbox &box, const std::string &header) {
  return box.run({"bash", "-c", "grep -q '/" + header + "' cache/*.pch"}).status == 0;
}

} // namespace

TEST_CASE("sources that reach one header through their own share it") {
  Sandbox box;
  box.write("common.h",
            "#pragma once\n#include <vector>\n#define COUNT 2\n" + AssumedFinding + Weight);
  box.write("a.h", "#ifndef A_H\n#define A_H\n#include \"common.h\"\n#endif\n");
  box.write("sub/b.h", "// No guard.\n#include \"../common.h\"\n");
  box.write("a.hip", "#include \"a.h\"\n" + Counting);
  box.write("b.hip", "#include <sub/b.h>\n#include \"common.h\"\n" + Counting);
  std::string arguments = "--sdk=none a.hip b.hip -- -I.";
  std::string expected = lint(box, "--no-cache " + arguments);
  CHECK_THAT(expected, Contains("common.h:7:15: warning") && Contains("b.hip:5:3: remark"));
  CHECK(lint(box, arguments) == expected);
  CHECK(isPrecompiled(box, "common.h"));
  CHECK(box.shell("ls cache/*.pch | wc -l").out == "2\n");
}

TEST_CASE("a precompiled header hides nothing that its parse would show") {
  auto [header, source, shown] = GENERATE(table<std::string, std::string, std::string>({
      // With no guard, it may come again.
      {"#ifdef COUNT\n#undef COUNT\n#define COUNT 3\n#else\n#define COUNT 2\n#endif",
       "#include \"common.h\"" + Counting, "trip count of 3"},
      {"#undef GIVEN\n#define GIVEN 5", "#define COUNT GIVEN" + Counting, "trip count of 5"},
      {"enum { A = __COUNTER__, B = __COUNTER__ };", "enum { COUNT = __COUNTER__ };" + Counting,
       "trip count of 2"},
      {"#ifdef OFF\n__global__ void hidden(int *p) { p[0] = 1; }\n#endif", "", "left out 'hidden'"},
      {"#include <absent.h>", "__global__ void k() { absent(); }", "Not found: absent.h"},
      {"int host();\n__host__ __device__ inline int both() { return host(); }",
       "__global__ void k(int *p) { *p = both(); }", "reference to __host__ function 'host'"},
      {"template <class T> __global__ void far(T *p) { *p = 0; }\ntemplate <class T> void start(T "
       "*p) { far<<<1, 1>>>(p); }",
       "void run(Unknown *p) { start(p); }", "lost-launch"},
      {"template <int N> __device__ void row(float *p) { p[threadIdx.x * N] = 0; }\n"
       "inline __device__ void rows(float *p) { row<96>(p); row<64>(p); row<80>(p); }",
       "__global__ void k(float *p) { row<128>(p); row<80>(p); rows(p); }",
       "gpu-uncoalesced-access"},
      // The first use of HIP 5's `threadIdx.x` changes a declaration of the SDK's.
      {"inline __device__ int lane() { return threadIdx.x; }",
       "__global__ void k(int *p) { p[threadIdx.x] = lane(); }", "0 skipped"},
      {"#pragma pack(push, 1)\n#pragma pack(pop)\n#pragma pack(1)",
       "struct S { char c; int i; };\n#define COUNT int(sizeof(S))" + Counting, "trip count of 5"},
  }));
  INFO(header);
  Sandbox box;
  box.write("common.h", header + Weight);
  box.write("a.hip", "#include \"common.h\"\n" + source + "\n");
  CHECK_THAT(agreed(box, "a.hip -- -DGIVEN=4"), Contains(shown));
  CHECK(isPrecompiled(box, "common.h"));
}

TEST_CASE("a header that depends on what comes before or after it is parsed in its place") {
  auto [header, source] = GENERATE(table<std::string, std::string>({
      {"#ifndef COUNT\n#define COUNT 2\n#endif", "#define COUNT 3\n#include \"common.h\""},
      {"#ifdef A_H\n#define COUNT 3\n#else\n#define COUNT 2\n#endif", "#include \"guarded.h\""},
      {"#pragma once\n#include \"once.h\"\n#ifdef AFTER\n#define COUNT 2\n#else\n#define COUNT "
       "3\n#endif",
       "#include \"once.h\""},
      {"#define COUNT 3\n#pragma push_macro(\"COUNT\")\n#undef COUNT",
       "#include \"common.h\"\n#pragma pop_macro(\"COUNT\")"},
      {"#define COUNT 3\n_Pragma(\"push_macro(\\\"COUNT\\\")\")\n#undef COUNT",
       "#include \"common.h\"\n#pragma pop_macro(\"COUNT\")"},
      {"#define popped 3\n#pragma push_macro(\"popped\")\n#undef popped\n#define COUNT popped",
       "#include \"common.h\"\n#pragma pop_macro(\"popped\")"},
      {"enum { COUNT = __INCLUDE_LEVEL__ + 1 };", "#include \"guarded.h\""},
      {"enum { ZERO, ONE, TWO,", "#include \"common.h\"\nCOUNT };"},
  }));
  INFO(header);
  Sandbox box;
  box.write("common.h", header + Weight);
  box.write("guarded.h", "#ifndef A_H\n#define A_H\n#include \"common.h\"\n#endif\n");
  box.write("once.h", "#pragma once\n#include \"common.h\"\n#define AFTER\n");
  box.write("a.hip", source + Counting);
  CHECK_THAT(agreed(box, "--sdk=none a.hip"), Contains("trip count of 3"));
}

TEST_CASE("whatever changes a precompiled header is noticed") {
  auto [change, flags] = GENERATE(table<std::string, std::string>({
      {"cp -p two/n.h old; echo '#define COUNT 3' >two/n.h; touch -r old two/n.h", ""},
      {"echo '#define COUNT 3' >one/n.h", ""},
      {"echo '#define COUNT 3' >optional.h", ""},
      {"", "-DCOUNT=3"},
      {"for f in $(grep -l common.h cache/*.pch); do echo broken 1<>$f; done; echo '#define COUNT "
       "3' >>two/n.h",
       ""},
  }));
  INFO(change);
  Sandbox box;
  box.write("common.h", "#include \"optional.h\"\n#ifndef COUNT\n#include <n.h>\n#endif" + Weight);
  box.write("one/other.h", "");
  box.write("two/n.h", "#define COUNT 2\n");
  box.write("a.hip", "#include \"common.h\"" + Counting);
  std::string arguments = "--sdk=none a.hip -- -Ione -Itwo ";
  CHECK_THAT(agreed(box, arguments), Contains("trip count of 2"));
  REQUIRE(isPrecompiled(box, "common.h"));
  // With the result still in the cache.
  CHECK_THAT(box.shell(change + "\n" + Tool + " --cache-dir=cache " + arguments + flags).out,
             Contains("trip count of 3"));
  CHECK_THAT(agreed(box, arguments + flags), Contains("trip count of 3"));
}

TEST_CASE("a library's header is shared between projects only where their flags do not reach it") {
  Sandbox box;
  box.write("system/library.h", "#ifndef COUNT\n#define COUNT 2\n#endif" + Weight);
  box.write("a.hip", "#include <library.h>" + Counting);
  lintWithSystem(box, "-DFIRST");
  CHECK_THAT(lintWithSystem(box, "-DSECOND"), Contains("trip count of 2"));
  CHECK(isPrecompiled(box, "system/library.h"));
  CHECK_THAT(lintWithSystem(box, "-DCOUNT=3"), Contains("trip count of 3"));
}

TEST_CASE(
    "fixes in a precompiled header, and in the sources above it, come out as without the cache") {
  Sandbox box;
  std::string nest = R"(
static __global__ void {0}(float *out, const float *in, float x, int n) {{
  for (int i = 0; i < n; ++i)
    out[i] += in[0] * sqrtf(x) + expf(x) * hipBlockDim_x;
}
)";
  box.write("base.h", "#pragma once\n#define SCALE 2" + Weight);
  box.write("common.h", "#pragma once\n#include \"base.h\"" +
                            llvm::formatv(nest.c_str(), "shared").str() + Weight);
  for (std::string name : {"a", "b"})
    box.write(name + ".hip", "#include \"common.h\"\n#include \"common.h\"" +
                                 llvm::formatv(nest.c_str(), name).str());
  CHECK_THAT(agreed(box, "--diff --fix-notes a.hip b.hip"),
             Contains("+++ b/common.h") && Contains("+++ b/b.hip") && Contains("in_term"));
  CHECK(isPrecompiled(box, "common.h"));
}

TEST_CASE("a header that was only fixed in memory is not taken for the one on disk") {
  Sandbox box;
  box.write("common.h", "#pragma once\n" + AssumedFinding + Weight);
  box.write("a.hip", "#include \"common.h\"\n");
  std::string expected = lint(box, "--no-cache a.hip");
  CHECK_THAT(lint(box, "--diff --fix-notes a.hip"), Contains("+++ b/common.h"));
  REQUIRE(isPrecompiled(box, "common.h"));
  CHECK(lint(box, "a.hip") == expected);
}

TEST_CASE("a folder that appears later can hide what a shared header includes") {
  Sandbox box;
  box.write("system/all.h", "#pragma once\n#include <parts/count.h>\n" + Weight);
  box.write("system/parts/count.h", "#define COUNT 2\n");
  box.write("own/other.h", "");
  box.write("a.hip", "#include <all.h>\n" + Counting);
  lintWithSystem(box, "-Iown -DFIRST");
  CHECK_THAT(lintWithSystem(box, "-Iown -DSECOND"), Contains("trip count of 2"));
  REQUIRE(isPrecompiled(box, "system/all.h"));
  box.write("own/parts/count.h", "#define COUNT 3\n");
  CHECK_THAT(lintWithSystem(box, "-Iown -DSECOND"), Contains("trip count of 3"));
}

TEST_CASE("a header keeps its place in the search path") {
  Sandbox box;
  box.write("one/outer.h", "#include \"inner.h\"\n");
  box.write("one/inner.h", "#include_next <n.h>\n" + AssumedFinding + Weight);
  box.write("one/n.h", "#define COUNT 2\n");
  box.write("two/n.h", "#define COUNT 3\n");
  box.write("a.hip", "#include <outer.h>" + Counting);
  CHECK_THAT(agreed(box, "--sdk=none a.hip -- -Ione -Itwo"), Contains("trip count of 3"));
  box.write("one/inner.h", "#define COUNT 3\n" + AssumedFinding + Weight);
  CHECK_THAT(agreed(box, "--sdk=none a.hip -- -Ione --system-header-prefix=outer"),
             !Contains("warning:"));
}

TEST_CASE("a fixed header may be another source's system header") {
  Sandbox box;
  box.write("inc/l.h", AssumedFinding + "enum { COUNT = __LINE__ };" + Weight);
  box.write("own.h", "");
  box.write("a.hip", "#include <l.h>\n");
  box.write("b.hip", "#include \"own.h\"\n#include <l.h>\n__global__ void counts(float *out) {\n"
                     "  for (int i = 0; i < COUNT; ++i) out[i] = i;\n}\n");
  box.shell(
      R"(echo "[{\"directory\": \"$PWD\", \"file\": \"a.hip\", \"command\": \"hipcc -Iinc a.hip\"},
    {\"directory\": \"$PWD\", \"file\": \"b.hip\", \"command\": \"hipcc -isystem inc b.hip\"}]" >compile_commands.json)");
  CHECK_THAT(agreed(box, "--sdk=none --diff --fix-notes a.hip b.hip"),
             Contains("+++ b/inc/l.h") && !Contains("left out"));
  CHECK_THAT(agreed(box, "--sdk=none b.hip"), Contains("trip count of"));
}

TEST_CASE("kernels compile to the same figures on top of precompiled headers") {
  std::string header = GENERATE("constexpr auto first = [](float x) { return x; };", "");
  Sandbox box;
  box.write("inc/common.h", header + R"(
template <class F> __global__ void apply(F f, _Complex float *c) { c[0] = c[1] * c[2] + f(1); }
inline void start(_Complex float *c) { apply<<<1, 1>>>([](int x) { return x; }, c); })" +
                                Weight);
  box.write("src/a.hip", R"(#include "../inc/common.h"
constexpr auto second = [](float x) { return x + 1; };
void run(_Complex float *c) { apply<<<1, 1>>>(second, c); start(c); })");
  CHECK_THAT(agreed(box, "--sdk=none --resources src/a.hip"),
             Contains("a.hip:2") && Contains("work/inc/common.h") && !Contains("no figures"));
}

TEST_CASE("sources share standard headers in whatever order they name them") {
  Sandbox box;
  box.write("a.hip", "#include <stdio.h>\n#include <random>\n#define COUNT 2\n" + Counting);
  box.write("b.hip",
            "#include <map>\n#include <assert.h>\n#include <random>\n#define COUNT 3\n" + Counting);
  lint(box, "--sdk=none a.hip");
  CHECK_FALSE(isPrecompiled(box, "random"));
  CHECK(lint(box, "--sdk=none b.hip") == lint(box, "--sdk=none --no-cache b.hip"));
  CHECK(isPrecompiled(box, "random"));
}

TEST_CASE("a source that starts as its next header does shares that header") {
  Sandbox box;
  box.write("lib/base.h", "#pragma once\n#define COUNT 2\n");
  box.write("lib/common.h", "#pragma once\n#include \"base.h\"\n" + AssumedFinding + Weight);
  box.write("lib/a.hip", "#include \"common.h\"\n" + Counting);
  box.write("lib/b.hip", "#include \"base.h\"\n#include \"common.h\"\n" + Counting);
  box.write("lib/c.hip", "#include <lib/common.h>\n" + Counting);
  agreed(box, "--sdk=none lib -- -I.");
  CHECK(box.shell("ls cache/*.pch | wc -l").out == "2\n");
}

TEST_CASE("headers that include each other are read in each source's own order") {
  Sandbox box;
  box.write("base.h", "#pragma once\n#define BASE\n#include \"common.h\"\n#undef BASE\n" + Weight);
  box.write("common.h", "#pragma once\n#include \"base.h\"\n#ifdef BASE\n#define COUNT 3\n#else\n"
                        "#define COUNT 2\n#endif" +
                            Weight);
  box.write("a.hip", "#include \"common.h\"\n" + Counting);
  box.write("b.hip", "#include \"base.h\"\n#include \"common.h\"\n" + Counting);
  auto [first, second] = GENERATE(table<std::string, std::string>({{"a", "b"}, {"b", "a"}}));
  std::string all = agreed(box, "--sdk=none " + first + ".hip");
  all += agreed(box, "--sdk=none " + second + ".hip");
  CHECK_THAT(all, Contains("trip count of 2") && Contains("trip count of 3"));
}

TEST_CASE("a table in a shared header picks as it does in the source") {
  Sandbox box;
  box.write("common.h", R"(#pragma once
template <int N> __device__ void rows(float *p) { p[threadIdx.x * N] = 0; }
template <int N> __device__ void flat(float *p) { p[threadIdx.x] = N; }
template <int N> constexpr __device__ auto table() { return N > 64 ? rows<N> : flat<N>; }
__global__ void first(float *p) { table<32>()(p); table<64>()(p); }
)" + Weight);
  box.write("a.hip", "#include \"common.h\"\n__global__ void k(float *p) { rows<64>(p); }\n");
  CHECK_THAT(agreed(box, "--sdk=none a.hip"),
             Contains("stride of 64") && !Contains("stride of 32"));
  CHECK(isPrecompiled(box, "common.h"));
}
