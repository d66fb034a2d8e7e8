#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"

using namespace testing;

namespace {

std::string withCrLf(llvm::StringRef text) { return llvm::join(llvm::split(text, '\n'), "\r\n"); }

} // namespace

TEST_CASE("the option --fix applies safe fixes only, and --fix-notes the assumed ones too") {
  Sandbox box;
  box.write("a.hip", SafeFinding + AssumedFinding);
  CHECK_THAT(box.tidy({"--fix", "a.hip"}).err,
             Contains("Applied 1 fix in 1 file; --fix-notes would add 1"));
  CHECK_THAT(box.read("a.hip"), Contains("sqrt_x") && Contains(AssumedFinding));
  CHECK_THAT(box.tidy({"--fix-notes", "--quiet", "a.hip"}).err,
             Contains("the fixes in 'assumed' assume that 'in' and 'out' never overlap"));
  CHECK_THAT(box.read("a.hip"), Contains("const float in_0 = n > 0 ? in[0] : 0.0f;"));
}

TEST_CASE("a fixed file keeps its mode, link, byte order mark, encoding and line endings") {
  Sandbox box;
  box.write("plain.hip", SafeFinding + "// caf\xE9\n");
  box.write("real/a.hip", "\xEF\xBB\xBF" + withCrLf(box.read("plain.hip")));
  box.shell("chmod 750 real/a.hip; ln -s real/a.hip link.hip");
  CHECK(box.tidy({"--fix", "plain.hip", "link.hip"}).status == 0);
  CHECK_THAT(box.read("plain.hip"), Contains("sqrt_x") && Contains("caf\xE9"));
  CHECK(box.read("real/a.hip") == "\xEF\xBB\xBF" + withCrLf(box.read("plain.hip")));
  CHECK(box.shell("test -L link.hip; stat -c %a real/a.hip; ls -A real").out == "750\na.hip\n");
}

TEST_CASE("a read-only file is left alone") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  Result result = box.shell("chmod 444 a.hip; " + Tool + " --fix a.hip");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("a.hip: it is read-only"));
  CHECK(box.read("a.hip") == SafeFinding);
}

TEST_CASE("the option --diff writes nothing, and git applies it") {
  Sandbox box;
  std::string source =
      withCrLf(SafeFinding + std::string(9, '\n') + AssumedFinding) + "// no line break";
  box.write("sub dir/a.hip", source);
  box.write("change.patch", box.tidy({"--diff", "--fix-notes", "."}).out);
  CHECK(box.read("sub dir/a.hip") == source);
  CHECK(box.run({"git", "apply", "change.patch"}).status == 0);
  box.write("b.hip", source);
  box.tidy({"--fix-notes", "b.hip"});
  CHECK(box.read("b.hip") != source);
  CHECK(box.read("sub dir/a.hip") == box.read("b.hip"));
}

TEST_CASE("a shared header is fixed once, and only if the fix suits every includer") {
  Sandbox box;
  box.write("shared.h",
            "__device__ inline void f(float *out, float x, int n) {\n"
            "  for (int i = 0; i < n; ++i) {\n    out[i] = sqrtf(x);\n    STEP;\n  }\n}\n");
  std::string original = box.read("shared.h");
  box.write("a.hip", "#define STEP\n#include \"shared.h\"\n");
  box.write("b.hip", "#define STEP x += 1\n#include \"shared.h\"\n");
  box.tidy({"--fix", "."});
  CHECK(box.read("shared.h") == original);
  box.write("b.hip", box.read("a.hip"));
  CHECK_THAT(box.tidy({"--fix", "."}).err, Contains("Applied 1 fix in 1 file"));
}

TEST_CASE("a fix that would not compile is left out, and the others stay") {
  Sandbox box;
  std::string fragile = "__global__ void k(float *out, float x, int n) {\n"
                        "  enum { First = __LINE__ };\n"
                        "  for (int i = 0; i < n; ++i) out[i] = expf(x);\n"
                        "  static_assert(__LINE__ == First + 2);\n}\n";
  box.write("a.hip", SafeFinding + fragile);
  CHECK_THAT(box.tidy({"--fix", "a.hip"}).err,
             Contains("a.hip:8: the fix of gpu-loop-invariant was left out"));
  CHECK_THAT(box.read("a.hip"), Contains("sqrt_x") && Contains(fragile));
}

TEST_CASE("only the findings shown are fixed, though lines move between rounds") {
  Sandbox box;
  box.write("a.hip",
            "__global__ void k(float *out, float x, int n) {\n  for (int i = 0; i < n; ++i) {\n"
            "    out[i] = expf(x);\n    out[i] *= logf(x);\n    out[i] *= sinf(x);\n"
            "    out[i] *= cosf(x); // NOLINT\n  }\n}\n");
  box.tidy({"--fix", "--min-severity=warning", "a.hip"});
  box.tidy({"--fix", R"(--line-filter=[{"name":"a.hip","lines":[[3,4],[6,6]]}])", "a.hip"});
  CHECK_THAT(box.read("a.hip"), Contains("= exp_x;") && Contains("*= log_x;") &&
                                    Contains("*= sinf(x);") && Contains("*= cosf(x);"));
}

TEST_CASE("the option --format-style formats the changed lines only") {
  Sandbox box;
  box.write("a.hip", "__global__ void k(float *out, float x, int n) {\n  int   odd=1;\n"
                     "  for (int i = 0; i < n; ++i)\n    out[i]=sqrtf(x+odd);\n}\n");
  CHECK(box.tidy({"--fix", "--format-style=nonsense", "a.hip"}).status == 2);
  box.tidy({"--fix", "--format-style=llvm", "a.hip"});
  CHECK_THAT(box.read("a.hip"), Contains("int   odd=1;") && Contains("sqrtf(x + odd);") &&
                                    Contains("out[i] = sqrt_x;"));
}

TEST_CASE("exported fixes apply together, and leave out assumed ones") {
  Sandbox box;
  box.write(
      "a.hip",
      AssumedFinding +
          "__global__ void k(float *out, float x, int n) {\n"
          "  if (n > 3)\n    for (int i = 0; i < n; ++i)\n      out[i] = sqrtf(x) * i * expf(x);\n"
          "  for (int i = 0; i < n; ++i)\n    out[i] += logf(x);\n"
          "  for (int i = 0; i < n; ++i)\n    out[i] *= logf(x);\n}\n");
  CHECK(box.shell("mkdir fixes; " + Tool +
                  " --export-fixes=fixes/a.yaml a.hip; " GPU_TIDY_LLVM_ROOT
                  "/bin/clang-apply-replacements fixes")
            .status == 0);
  CHECK_THAT(box.read("a.hip"),
             Contains(AssumedFinding) && Contains("sqrt_x") && Contains("log_x"));
  CHECK(box.lint({"a.hip"}).skipped.empty());
}

TEST_CASE("a patch for files outside the working directory says where it applies") {
  Sandbox box;
  box.write("src/a.hip", SafeFinding);
  Result result = box.shell("git init -q . && mkdir build && cd build && " + Tool +
                            " --no-cache --diff ../src >../x.patch && cd .. && git apply x.patch");
  CHECK(result.status == 0);
  CHECK_THAT(result.err, Contains("apply the patch in /"));
  CHECK(box.read("src/a.hip") != SafeFinding);
}

TEST_CASE("fixes can be exported to standard output") {
  CHECK_THAT(outputFor(SafeFinding, {"--export-fixes=-"}),
             Catch::StartsWith("---") && Contains("ReplacementText"));
}

TEST_CASE("a file that nvcc may compile gets no fix that only HIP accepts") {
  auto [includes, isFixed] = GENERATE(table<std::string, bool>({
      {"", false},
      {"#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#else\n#include <cuda_runtime.h>\n#endif\n",
       false},
      {"#include <hip/hip_runtime.h>\n", true},
  }));
  std::string output = outputFor(
      includes + "__global__ void k(float4 p, float *o) {\n"
                 "o[0] = p.x * 3; o[64] = p.y * 3;\no[128] = p.z * 3; o[192] = p.w * 3; }",
      {"--offload-arch=gfx90a"}, "a.cu");
  CHECK_THAT(output, Contains("gpu-strided-extract"));
  CHECK((output.find("fuses with later additions") != std::string::npos) == isFixed);
}

TEST_CASE("an unsigned step is taken for a signed one only where that is needed, and stated") {
  auto outputOf = [](const std::string &loop) {
    return outputFor("__global__ void k(char *c, unsigned rows, unsigned w, unsigned h) {\n  " +
                         loop + "\n}\n",
                     {"--checks=-*,gpu-loop-address", "--fix-notes", "--diff"});
  };
  CHECK_THAT(outputOf("for (unsigned i = 0; i < rows; i += 2)\n    c[size_t(i) * (w - h)] = 1;"),
             Contains("c_at += ") && !Contains("static_cast<int>"));
  std::string loop =
      GENERATE("for (unsigned i = 0; i < rows; ++i)\n    c[i * (w - h)] = 1;",
               "for (unsigned i = 0; i < rows; i += w - h)\n    c[size_t(i) * 2 + w] = 1;");
  CHECK_THAT(outputOf(loop),
             Contains("static_cast<int>(w - h)") && Contains("each step of the index fits an int"));
}

TEST_CASE("unrolling puts no literal where it would fold a fused product") {
  std::string factor = GENERATE("(i + 7)", "(m = i + 7)", "(m++, i + 7)");
  CHECK_THAT(fixed(kernel("k", "#pragma unroll\nfor (int i = 0; i < 2; ++i)\n  out[i] = " + factor +
                                   " * 0.1f + in[0];"),
                   {"--fix", "--checks=-*,gpu-expand-loop-pragma"}),
             Contains("out[i]") && !Contains("#pragma"));
}

TEST_CASE("unrolling puts no literal into a product of the SDK's vectors") {
  CHECK_THAT(fixed(kernel("k", "float2 sum = {};\n#pragma unroll\nfor (int i = 0; i < 2; ++i)\n  "
                               "sum = float2(0.1f) * i + sum;\nout[t] = sum.x;"),
                   {"--fix", "--checks=-*,gpu-expand-loop-pragma"}),
             Contains("* i + sum") && !Contains("#pragma"));
}

TEST_CASE("a product with a call that reads its object is unrolled") {
  CHECK_THAT(fixed("struct View { const float *p; int width; __device__ float at(int x) const { "
                   "return width * x; } };\n" +
                       kernel("k", "View view = {in, 4};\n#pragma unroll\nfor (int i = 0; i < 2; "
                                   "++i)\n  out[t] += view.at(3) * i;"),
                   {"--fix", "--checks=-*,gpu-expand-loop-pragma"}),
             !Contains("#pragma"));
}

TEST_CASE("a guarded half and a qualified name after a colon still compile") {
  CHECK_THAT(outputFor(R"(#include <hip/hip_fp16.h>
__global__ void scale(float *__restrict__ out, const __half *__restrict__ by, int n) {
  for (int i = 0; i < n; ++i) {
    float factor = by[0];
    out[i] *= factor;
  }
}
namespace own {
__device__ int sqrtf;
__global__ void root(float *out, float x, int c) { float y = c ? 1.0:sqrt(x * 2.1); *out = y; }
})",
                       {"--fix-notes", "--diff"}),
             !Contains("left out") && Contains("if (n > 0) {") && Contains(": ::sqrtf("));
}

TEST_CASE("no fix is offered that would dangle, fuse, overflow shared memory or misread a name") {
  auto [check, declarations, body] = GENERATE(table<std::string, std::string, std::string>({
      {"gpu-loop-invariant",
       "struct W { float v[4]; __device__ const float *data() const { return v; } };\n"
       "__device__ inline W weights(float x) { return {{x / 3, x / 5, x / 7, x / 9}}; }",
       "for (int i = 0; i < n; ++i) s += weights(m).data()[i & 3] * in[i];"},
      {"gpu-loop-accumulator", "",
       "float dx = *in; for (float x = m * dx; x + dx < n; x += dx) out[1] += x;"},
      {"gpu-loop-invariant", "#define CAT(a, b) a##b\ntypedef float real;",
       "for (int i = 0; i < n; ++i) { typedef int real; s += (CAT(re, al))(in[0] / m) / in[i]; }"},
      {"gpu-adjacent-access", "#define w 640",
       "s = (in[4 * t] + in[4 * t + 1] + in[4 * t + 2] + in[4 * t + 3]) / w;"},
      {"gpu-loop-invariant",
       "struct V { float v; };\nnamespace ops { __device__ inline float operator*(V a, V b) { "
       "return a.v / b.v; } }",
       "V a{in[0]}, b{in[1]}; for (int i = 0; i < n; ++i) { using ops::operator*; s += (a * b) / "
       "in[i]; }"},
      {"gpu-loop-invariant", "struct B { float v; }; struct D : B {};",
       "D d{{*in}}; for (int i = 0; i < n; ++i) { using Base = B; s += (d.Base::v / m) / in[i]; }"},
      {"gpu-bank-conflict", "",
       "alignas(1024) __shared__ float a[32][32], b[32][32], c[14272];\n"
       "a[t & 31][0] = b[t & 31][0] = c[t] = n; s = a[t & 31][1] + b[t & 31][1] + c[m];"},
  }));
  INFO(body);
  Sandbox box;
  box.write("a.hip", "#include <hip/hip_runtime.h>\n" + declarations + "\n" +
                         kernel("k", "float s = 0;\n" + body + "\nout[0] = s;"));
  Linted linted = box.lint({"--checks=-*," + check, "a.hip"});
  CHECK(linted.skipped.empty());
  for (const Found &found : linted.findings)
    CHECK(found.fix == "none");
}

TEST_CASE("a local that a case label declares stays for its later uses") {
  CHECK_THAT(outputFor(kernel("k", "for (int i = 0; i < n; ++i) switch (idx[i] & 1) {\n"
                                   "case 0: int j = i * m + t; out[0] += in[j]; out[1] += j; }"),
                       {"--checks=-*,gpu-loop-address", "--fix-notes", "--diff"}),
             !Contains("left out") && Contains("1 kernel analysed"));
}
