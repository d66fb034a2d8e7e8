#include "gpu-tidy/checks/Registry.h"
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("text output shows the place, the cause, the change and a summary") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  Result result = box.tidy({"a.hip"});
  CHECK(result.status == 0);
  CHECK(
      result.out ==
      R"(a.hip:4:15: warning: 'in[0]' is loaded again on every iteration of the loop: the store to 'out' may alias it [gpu-loop-invariant]
    4 |     out[i] *= in[0];
      |               ^~~~~
a.hip:4:5: note: the store is here
    4 |     out[i] *= in[0];
      |     ^~~
a.hip:4:15: note: --fix-notes will load it once, before the loop, assuming that 'in' and 'out' never overlap
      +   const float in_0 = n > 0 ? in[0] : 0.0f;
    4 -     out[i] *= in[0];
      +     out[i] *= in_0;
)");
  CHECK_THAT(result.err,
             Contains("1 kernel analysed, 0 skipped, in 1 file: 1 warning, 0 remarks.") &&
                 Contains("1 assumed fix for warnings: --min-severity=warning --fix-notes"));
  CHECK(box.tidy({"--quiet", "a.hip"}).err.empty());
  CHECK_THAT(box.tidy({"--use-color", "a.hip"}).out, Contains("\033["));
  CHECK_THAT(box.run({"TERM=xterm", "script", "-qc", Tool + " a.hip", "/dev/null"}).out,
             Contains("\033["));
}

TEST_CASE("source text cannot steer the terminal or break JSON") {
  Sandbox box;
  box.write("a.hip",
            "__global__ void k(float *out, float x, int n) {\n"
            "\tfor (int i = 0; i < n; ++i) out[i] = sqrtf(x /* \033[2J \xE9 \"%s{0} */);\n}\n");
  CHECK_THAT(box.tidy({"a.hip"}).out, Contains("<1B>[2J <E9> \"%s{0}") && !Contains("\033"));
  CHECK(box.lint({"a.hip"}).findings.size() == 1);
}

TEST_CASE("severities and exit statuses") {
  Sandbox box;
  box.write("remark.hip", SafeFinding);
  box.write("warning.hip", AssumedFinding);
  CHECK(box.tidy({"--warnings-as-errors=*", "remark.hip"}).status == 0);
  CHECK(box.tidy({"-warnings-as-errors=gpu-loop-*", "warning.hip"}).status == 1);
  CHECK(box.tidy({"--warnings-as-errors=gpu-strided-extract", "warning.hip"}).status == 0);
  CHECK(box.lint({"--min-severity", "warning", "."}).findings.size() == 1);
  CHECK(box.lint({"--checks=-gpu-loop-invariant", "."}).findings.empty());
}

TEST_CASE("NOLINT") {
  auto [above, beside, below, findings] =
      GENERATE(table<std::string, std::string, std::string, size_t>({
          {"", "// NOLINT", "", 0},
          {"", "// NOLINT(gpu-loop-*)", "", 0},
          {"", "// NOLINT(gpu-strided-extract)", "", 1},
          {"// NOLINT"
           "NEXTLINE",
           "", "", 0},
          {"// NOLINT"
           "BEGIN",
           "",
           "// NOLINT"
           "END",
           0},
      }));
  Sandbox box;
  box.write("a.hip", "__global__ void k(float *out, float x, int n) {\n" + above +
                         "\nfor (int i = 0; i < n; ++i) out[i] = sqrtf(x); " + beside + "\n" +
                         below + "\n}\n");
  CHECK(box.lint({"a.hip"}).findings.size() == findings);
}

TEST_CASE("bad options give status 2 and say why") {
  auto [option, message] = GENERATE(table<std::string, std::string>({
      {"--fixx", "did you mean '--fix'"},
      {"--x86-asm-syntax=intel", "unknown option"},
      {"-Iinclude", "go after '--'"},
      {"--checks=gpu-loop-invarient", "did you mean 'gpu-loop-invariant'"},
      {"--checks=-*", "no checks are enabled"},
      {"--explain=invariant", "did you mean 'gpu-loop-invariant'"},
      {"--format=xml", "expected text|json|sarif|github"},
      {"--offload-arch=gfx1", "unknown target 'gfx1'"},
      {"--header-filter=(", "not a regular expression"},
      {"--line-filter=7", "expected a list"},
      {"--config-file=absent", "absent: No such file"},
      {"-p=absent", "no compile_commands.json"},
      {"-j=many", "whole number"},
  }));
  Sandbox box;
  box.write("a.hip", SafeFinding);
  Result result = box.tidy({option, "a.hip"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains(message));
}

TEST_CASE("a bad configuration names its line, and spares other folders") {
  auto [yaml, message] = GENERATE(table<std::string, std::string>({
      {"Checks: [\n", "invalid YAML"},
      {"\nCheks: '*'\n", ":2: unknown key 'Cheks'; did you mean 'Checks'?"},
      {"Checks:\n  - gpu-*\n  - gpu-loop-acumulator\n", ":3: unknown check"},
      {"CheckOptions:\n  gpu-strided-extract.MinLane: 2\n", ":2: unknown check option"},
      {"CheckOptions:\n  gpu-strided-extract.MinLanes: 1\n", "at least 2"},
      {"MinSeverity: [a]\n", "single value"},
      {"just text\n", "expected keys and values"},
  }));
  Sandbox box;
  box.write("bad/.gpu-tidy", yaml);
  box.write("bad/a.hip", SafeFinding);
  box.write("good/a.hip", SafeFinding);
  Linted linted = box.lint({"."});
  CHECK(linted.status == 2);
  CHECK(linted.findings.size() == 1);
  CHECK_THAT(linted.err, Contains("bad/.gpu-tidy:") && Contains(message));
  CHECK(box.tidy({"--verify-config", "bad"}).status == 2);
  CHECK(box.tidy({"--verify-config", "good"}).status == 0);
}

TEST_CASE("the nearest configuration counts, and may inherit") {
  Sandbox box;
  box.write(".gpu-tidy", "MinSeverity: warning\nExclude: [third_party, 'own/*.gen.hip']\n");
  box.write("own/.gpu-tidy", "InheritParentConfig: true\nWarningsAsErrors: '*'\n");
  box.write("fresh/.gpu-tidy",
            "\xEF\xBB\xBF"
            "CheckOptions:\r\n  - key: gpu-strided-extract.MinLanes\r\n    value: 2\r\n");
  for (const char *name : {"own/a.hip", "own/b.gen.hip", "own/third_party/c.hip"})
    box.write(name, SafeFinding + AssumedFinding);
  box.write("fresh/a.hip", "__device__ float f(float2 v) { return (v.x + 1) * (v.y + 2); }\n");
  Linted linted = box.lint({"."});
  CHECK(linted.status == 1);
  REQUIRE(linted.findings.size() == 2);
  CHECK(linted.findings[0].check == "gpu-strided-extract");
  CHECK(linted.findings[1].file == "own/a.hip");
  CHECK(box.lint({"--config={}", "own/a.hip"}).findings.size() == 2);
}

TEST_CASE("header filters") {
  Sandbox box;
  box.write("kernel.h", SafeFinding);
  box.write("a.hip", "#include \"kernel.h\"\n");
  CHECK(box.lint({"a.hip"}).findings.size() == 1);
  CHECK(box.lint({"--header-filter=other", "a.hip"}).findings.empty());
  CHECK(box.lint({"--exclude-header-filter=kernel", "a.hip"}).kernels == 0);
}

TEST_CASE("the default configuration is the one in config/") {
  Sandbox box;
  CHECK(box.tidy({"--dump-config"}).out ==
        box.tidy({"--dump-config", "--config-file=" SOURCE_FOLDER "/config/.gpu-tidy", "--checks="})
            .out);
  box.write(".gpu-tidy", box.tidy({"--dump-config", "--min-severity=warning"}).out);
  CHECK(box.tidy({"--dump-config"}).out == box.read(".gpu-tidy"));
}

TEST_CASE("every check is listed, has a page, and shows in the examples") {
  Sandbox box;
  std::string listed = box.tidy({"--list-checks", "--checks=*"}).out;
  box.shell("cp -r " SOURCE_FOLDER "/examples .; sed -i 's/= 160/= 16/' examples/state.hip; " +
            Tool +
            " --resources --checks=-*,gpu-register-spill --write-baseline=baseline.json examples; "
            "cp " SOURCE_FOLDER "/examples/state.hip examples");
  Result examples = box.tidy({"--checks=*", "--resources", "--baseline=baseline.json", "examples"});
  CHECK_THAT(examples.err, Contains(" 0 skipped,"));
  for (const clang::gputidy::CheckInfo &check : clang::gputidy::allChecks()) {
    std::string name = check.name.str();
    CHECK_THAT(listed, Contains(name));
    CHECK_THAT(examples.out, Contains("[" + name + "]"));
    CHECK(box.tidy({"--explain", name}).out ==
          contentsOf(SOURCE_FOLDER "/docs/checks/" + name + ".md"));
  }
}

TEST_CASE("header filters hold for the headers found in a folder") {
  Sandbox box;
  box.write("third_party/t.cuh", SafeFinding);
  CHECK(box.lint({"."}).findings.size() == 1);
  CHECK(box.lint({"--header-filter=mine", "."}).findings.empty());
  CHECK(box.lint({"--header-filter=mine", "third_party/t.cuh"}).findings.size() == 1);
  box.write("a.hip", "#include \"third_party/t.cuh\"\n");
  box.tidy({"--exclude-header-filter=third_party", "--fix", "."});
  CHECK(box.read("third_party/t.cuh") == SafeFinding);
}

TEST_CASE("verifying the configuration looks into subfolders and at the format style") {
  Sandbox box;
  box.write("sub/a.hip", SafeFinding);
  CHECK(box.tidy({"--verify-config"}).status == 0);
  CHECK_THAT(box.tidy({"--verify-config", "--format-style=bogus"}).err, Contains("'bogus'"));
  box.write("sub/.gpu-tidy", "Chekcs: a\n");
  Result result = box.tidy({"--verify-config", "."});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("sub/.gpu-tidy:1"));
}

TEST_CASE("a database that lists no files is no success") {
  Sandbox box;
  box.write("compile_flags.txt", "-DN=5\n");
  Result result = box.tidy({"-p", "."});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("lists no files"));
}
