// Many files at once, and files that go wrong.
#include "support/Sandbox.h"

using namespace testing;

namespace {

void addHangingFile(const Sandbox &box, const std::string &name) {
  box.write("compile_flags.txt", "-fconstexpr-steps=2000000000\n");
  box.write(name, "constexpr long count() { long i = 0; while (i < 1000000000) ++i; return i; }\n"
                  "constexpr long slow = count();\n" +
                      SafeFinding);
}

std::string repeated(const std::string &text, int count) {
  std::string all;
  while (count-- > 0)
    all += text;
  return all;
}

} // namespace

TEST_CASE("the output is the same for any number of jobs") {
  Sandbox box;
  box.write("shared.h",
            "#include <hip/hip_runtime.h>\ntemplate <int N> __global__ void fill(float *o) {"
            "for (int i = 0; i < N; ++i) o[i] = i; }\n");
  for (int n = 2; n < 8; ++n)
    box.write(std::to_string(n) + ".hip", "#include \"shared.h\"\ntemplate __global__ void fill<" +
                                              std::to_string(n) + ">(float *);\n" + AssumedFinding +
                                              "__global__ void bad() { missing(); }");
  Result serial = box.tidy({"-j1", "--cache-dir=one", "."});
  Result parallel = box.tidy({"-j6", "--cache-dir=two", "."});
  CHECK_THAT(serial.out, Contains("fill<2>"));
  CHECK(parallel.out == serial.out);
  CHECK(parallel.err == serial.err);
}

TEST_CASE("a file that crashes or hangs is named, and the others go on") {
  Sandbox box;
  box.write("crash.hip", "#pragma clang __debug crash\n" + SafeFinding);
  box.write("good.hip", AssumedFinding);
  box.tidy({"good.hip"});
  addHangingFile(box, "hang.hip");
  Result result = box.tidy({"--timeout=5", "."});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("crash.hip: Clang or a check crashed") &&
                             Contains("hang.hip: stopped after 5 seconds"));
  CHECK_THAT(result.out, Contains("good.hip:4:"));
}

TEST_CASE("an interrupt leaves no process and no changed file") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  addHangingFile(box, "hang.hip");
  // Only the parent gets the signal.
  Result result = box.shell("set -m; " + Tool + R"sh( --fix . & parent=$!
    until workers=$(cat /proc/$parent/task/*/children); test -n "$workers"; do sleep 0.05; done
    kill -INT $parent; wait $parent || echo "status $?"
    for worker in $workers; do
      timeout 20 sh -c "while grep -qs 'State:.[RSD]' /proc/$worker/status; do sleep 0.05; done"
    done
    ls -A)sh");
  CHECK(result.out == "status 130\na.hip\ncompile_flags.txt\nhang.hip\n");
  CHECK(box.read("a.hip") == SafeFinding);
}

TEST_CASE("two runs that fix one header at once leave it whole") {
  Sandbox box;
  box.write("alone.h", SafeFinding);
  box.write("shared.h", SafeFinding);
  for (const char *name : {"a.hip", "b.hip"})
    box.write(name, "#include \"shared.h\"\n");
  box.shell(Tool + " --fix alone.h; for f in a.hip b.hip; do " + Tool + " --fix $f & done; wait");
  CHECK(box.read("alone.h") != SafeFinding);
  CHECK(box.read("shared.h") == box.read("alone.h"));
}

TEST_CASE("progress shows on a terminal only") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  CHECK_THAT(box.run({"script", "-qec", Tool + " --measure a.hip", "/dev/null"}).out,
             Contains("Linting: 0 of 1 done") && Contains("Measuring: 0 of 1 done"));
  CHECK_THAT(box.tidy({"a.hip"}).err, !Contains("Linting"));
}

TEST_CASE("a function past the limits is skipped and named") {
  Sandbox box;
  box.write("a.hip", AssumedFinding + kernel("deep", "out[0] = n" + repeated(" + m", 5000) + ";"));
  Linted linted = box.lint({"a.hip"});
  REQUIRE(linted.skipped.size() == 1);
  CHECK(linted.skipped[0].function == "deep");
  CHECK_THAT(linted.skipped[0].message, Contains("levels of nesting"));
  CHECK(linted.findings.size() == 1);
}

TEST_CASE("the profile has a line for each check") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  CHECK_THAT(box.tidy({"--enable-check-profile", "a.hip"}).err,
             Contains(" s  gpu-loop-invariant") && Contains(" s  shared analyses"));
}

TEST_CASE("a helper's finding does not depend on how much code lies before its caller") {
  std::string filler;
  for (int line = 0; line < 3000; ++line)
    filler += "s = s * in[n] + m;\n";
  std::string source = "__device__ float at(const float *p, int i) { return p[i]; }\n";
  for (std::string name : {"a", "b", "c"})
    source += kernel(name, "float s = at(in, t);\n" + filler + "out[t] = s;");
  source += kernel("last", "out[t] = at(in, t * 32);");
  CHECK_THAT(outputFor(source, {"--checks=-*,gpu-uncoalesced-access"}),
             Contains("a.hip:1:53: warning") && Contains("4 kernels analysed"));
}

TEST_CASE("an include in a block comment does not make a file one with kernels") {
  Sandbox box;
  box.write("kernels.h", SafeFinding);
  box.write("src/a.hip", "");
  box.write("src/host.cpp", "/*\n#include \"../kernels.h\"\n*/\nint main() {}\n");
  CHECK(box.lint({"src"}).kernels == 0);
  box.write("src/host.cpp", "/* Kernels. */ #include \"../kernels.h\"\nint main() {}\n");
  CHECK(box.lint({"src"}).kernels == 1);
}
