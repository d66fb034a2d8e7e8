// What a run says about device code that it did not see.
#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Template = "template <int N> __global__ void column(float *p) {\n"
                             "  p[threadIdx.x * N] = 0;\n}\n";
const std::string Plain = "__global__ void plain(float *p) { p[threadIdx.x] = 0; }\n";
const std::string Broken = "__global__ void broken(float *p) { p[0] = unknown; }\n";

Linted lintOne(const std::string &source, Words arguments = {}) {
  Sandbox box;
  box.write("a.cu", source);
  arguments.insert(arguments.begin(), {"a.cu", "--sdk=none"});
  return box.lint(arguments);
}

} // namespace

TEST_CASE("each kind of gap is reported where the unseen code is") {
  auto [source, gap] = GENERATE(table<std::string, std::string>({
      {Template, "1 uninstantiated"},
      {Template + "void run(float *p) { PICK(N, [&] { column<N><<<1, 64>>>(p); }); }",
       "1 lost-launch"},
      {Template + "template <class P> void launch(P p) { column<P::N><<<1, 64>>>(p.data); }\n"
                  "void run(Unknown p) { launch(p); }",
       "1 lost-launch"},
      {Template + "void one(float *p) { column<1><<<1, 64>>>(p); }\n"
                  "void two(float *p) { column<UNKNOWN><<<1, 64>>>(p); }",
       "1 lost-launch"},
      {"#ifdef FAST\n" + Plain + "#endif", "2 inactive-code"},
      {"#include <lib/all.h>\nvoid run(float *p) {\n"
       "  lib::each(9, LIB_LAMBDA(int i) { p[i] = 0; });\n}",
       "3 missing-library"},
      {"#include <lib/all.h>\nvoid run(float *p) {\n"
       "  lib::each(9, [=] __device__(int i) { p[i] = 0; });\n}",
       "3 missing-library"},
  }));
  INFO(source);
  Linted linted = lintOne(source);
  CHECK(linted.gapKinds() == Words{gap});
  CHECK(linted.status == 0);
}

TEST_CASE("code that was seen, or is the host's, is no gap") {
  std::string source = GENERATE(
      Template + "template __global__ void column<1>(float *);",
      Template + "void run(float *p) { log(unknown); column<1><<<1, 64>>>(p); }",
      Plain + "#ifdef TRACE\nvoid trace();\n__global__ void declared();\n#endif",
      "#if 0\n" + Plain + "#endif", "#ifdef __NVCC__\n" + Plain + "#endif",
      "#include <missing.h>\n" + Plain,
      "#ifndef OLD\n" + Plain + "#else\n__global__ void plain(float *) { __trap(); }\n#endif");
  INFO(source);
  CHECK(lintOne(source).gapKinds().empty());
}

TEST_CASE("a gap in one parse is closed by another") {
  Sandbox box;
  box.write("column.cuh", Template);
  box.write("a.cu", "#include \"column.cuh\"\n#ifdef __HIP__\n" + Plain + "#endif\n");
  box.write("b.cu", "#include \"column.cuh\"\nvoid run(float *p) { column<1><<<1, 64>>>(p); }");
  CHECK(box.lint({"--sdk=none", "a.cu"}).gapKinds() ==
        Words{"3 inactive-code", "1 uninstantiated"});
  CHECK(box.lint({"--sdk=none", "--offload-arch=gfx942,sm_80", "."}).gaps.empty());
}

TEST_CASE("a header whose every include is left out is a gap") {
  Sandbox box;
  box.write("fast.cuh", Plain);
  box.write("a.cu", "#ifdef FAST\n#include \"fast.cuh\"\n#endif\n");
  CHECK(box.lint({"--sdk=none", "a.cu"}).gapKinds() == Words{"1 inactive-code"});
  CHECK(box.lint({"--sdk=none", "a.cu", "--extra-arg=-DFAST"}).gaps.empty());
}

TEST_CASE("every format carries gaps, and --quiet keeps one line") {
  std::string source = Template + "#ifdef FAST\n" + Plain + "#endif\n";
  CHECK_THAT(outputFor(source, {}), Contains("a.hip:1:34: note: gap (uninstantiated)") &&
                                        Contains("gap (inactive-code)") && Contains("2 gaps"));
  std::string quiet = outputFor(source, {"--quiet"});
  CHECK(std::ranges::count(quiet, '\n') == 1);
  CHECK_THAT(quiet, Contains("and 1 more gap"));
  CHECK_THAT(outputFor(source, {"--format=github"}), Contains("::notice file=a.hip,line=5"));
  CHECK_THAT(outputFor(source, {"--format=sarif", "--quiet"}),
             Contains("\"text\": \"gap (inactive-code)"));
}

TEST_CASE("a strict run fails on gaps and skips, other than those in the baseline") {
  std::string unseen = GENERATE(Template, Broken);
  Sandbox box;
  box.write("a.hip", Plain);
  CHECK(box.tidy({"--strict", "a.hip"}).status == 0);
  box.write("a.hip", Plain + unseen);
  CHECK(box.tidy({"a.hip"}).status == 0);
  CHECK(box.tidy({"--strict", "a.hip"}).status == 2);
  box.write(".gpu-tidy", "Strict: true");
  CHECK(box.tidy({"a.hip"}).status == 2);

  CHECK(box.tidy({"--write-baseline=old.json", "a.hip"}).status == 0);
  box.write("a.hip", "\n\n" + unseen + Plain);
  CHECK(box.tidy({"--baseline=old.json", "a.hip"}).status == 0);
  box.write("a.hip", unseen + Plain + "template <class T> __global__ void added(T *) {}");
  CHECK(box.tidy({"--baseline=old.json", "a.hip"}).status == 2);
}

TEST_CASE("a baseline accepts a file whose only kernel cannot be read") {
  Sandbox box;
  box.write("a.hip", Broken);
  CHECK(box.tidy({"a.hip"}).status == 2);
  box.tidy({"--write-baseline=old.json", "a.hip"});
  CHECK(box.tidy({"--baseline=old.json", "a.hip"}).status == 0);
}

TEST_CASE("flags are advised only where they could help") {
  CHECK_THAT(lintOne(Broken).skipped.at(0).message, Contains("--extra-arg"));
  CHECK_THAT(lintOne("__global__ void k(float *p) { p[0] = ; }").skipped.at(0).message,
             !Contains("--extra-arg"));
  CHECK_THAT(outputFor("#include <missing.h>\n" + Plain, {}), !Contains("--extra-arg"));
}

TEST_CASE("a missing C++ library is an error that says so") {
  Sandbox box;
  box.write("a.hip", Plain);
  box.write("empty/keep", "");
  Result result = box.tidy({"--sdk=none", "a.hip", "--", "--sysroot=" + box.path("empty")});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("library's headers are missing"));
}

TEST_CASE("a named header gets the findings of its includers, wherever they are") {
  Sandbox box;
  box.shell("git init -q .");
  box.write("include/project/column.cuh", Template);
  box.write("include/project/all.cuh", "#include \"column.cuh\"\n");
  box.write("src/deep/a.cu", "#include <project/all.cuh>\n"
                             "void run(float *p) { column<64><<<1, 64>>>(p); }");
  Linted linted = box.lint({"--sdk=none", "include/project/column.cuh"});
  CHECK(linted.warnings() == Words{"2 gpu-uncoalesced-access"});
  CHECK(linted.gaps.empty());

  box.write("alone.cuh", "__device__ real twice(real x) { return 2 * x; }");
  CHECK(box.lint({"--sdk=none", "alone.cuh"}).gapKinds() == Words{"1 no-includer"});
}

TEST_CASE("an inactive kernel is a gap behind a macro too, and so is an inactive body") {
  Sandbox box;
  box.write("a.cu", R"(#define KERNEL extern "C" __global__
#define DEFINE(name) __global__ void name(int *p) { *p = 1; }
#ifdef FANCY
KERNEL void marked(int *p) { *p = 1; }
DEFINE(made)
#endif
__global__ void recent(int *p) {
#if __CUDA_ARCH__ >= 900
  *p = 1;
#endif
})");
  CHECK(box.lint({"--sdk=none", "a.cu"}).gapKinds() ==
        Words{"4 inactive-code", "5 inactive-code", "7 inactive-code"});
  CHECK(box.lint({"--sdk=none", "--offload-arch=sm_80,sm_90", "a.cu"}).gaps.size() == 2);
}
