// gpu-register-spill and the gate.
#include "support/Spills.h"

using namespace testing;

namespace {

const Words Survey = {"--resources", ResourceChecks, "--offload-arch=gfx942", "a.hip"};

Words surveyWith(const Words &more) {
  Words arguments = Survey;
  llvm::append_range(arguments, more);
  return arguments;
}

Found spillIn(const Sandbox &box, const std::string &source) {
  box.write("a.hip", source);
  Linted linted = box.lint(Survey);
  INFO(linted.out << linted.err);
  REQUIRE(linted.findings.size() == 1);
  return linted.findings[0];
}

const std::string Small = launching("recur<<<1, 128>>>(p, p, n);");

} // namespace

TEST_CASE("a spill names its causes, and its fix clears it") {
  Sandbox box;
  Found spill = spillIn(box, kernelHolding("160") + Small);
  CHECK(spill.severity == "warning");
  CHECK(spill.line == 2);
  CHECK_THAT(spill.text("notes.0.message"),
             Contains("no __launch_bounds__") && Contains("more than 128"));
  CHECK_THAT(spill.text("notes.1.message"), Contains("'state'"));
  CHECK(spill.number("notes.2.line") == 6);
  CHECK(spill.number("measurement.kernels.0.after.spilled_registers") == 0);
  CHECK(box.lint({ResourceChecks, "--offload-arch=gfx942", "a.hip"}).findings.empty());

  // Another check's fix moves the kernel in the same round.
  box.write("a.hip", SafeFinding + kernelHolding("160") + Small);
  CHECK_THAT(box.tidy(surveyWith({"--checks=*", "--fix"})).err, !Contains("left out"));
  CHECK_THAT(box.read("a.hip"),
             Contains("void __launch_bounds__(128) recur(") && Contains("sqrt_x"));
  CHECK(box.lint(Survey).findings.empty());
}

TEST_CASE("launch bounds are safe only with every launch in sight") {
  auto [head, host, fix] = GENERATE(table<std::string, std::string, std::string>({
      {"static", launching("recur<<<1, dim3(16, 8)>>>(p, p, n); recur<<<1, 64>>>(p, p, n);"),
       "safe"},
      {"static", launching("if (n > 128) return;\nrecur<<<1, n>>>(p, p, n);"), "safe"},
      {"static", launching("recur<<<1, min(n, 128)>>>(p, p, n);"), "safe"},
      {"", Small, "assumed"},
      {"static", Small + "#ifdef WIDE\nvoid wide() { recur<<<1, 1024>>>(0, 0, 0); }\n#endif",
       "assumed"},
      {"static", Small + "template <int N> void wide() { recur<<<1, N>>>(0, 0, 0); }", "assumed"},
      {"static", Small + "void *address = (void *)recur;", "assumed"},
      {"static", "#ifndef T\n#define T 128\n#endif\n" + launching("recur<<<1, T>>>(p, p, n);"),
       "assumed"},
      {"static", launching("dim3 b(128); b.y = UNDECLARED; recur<<<1, b>>>(p, p, n);"), "assumed"},
      {"static", Small + "#ifdef BENCH\n#include \"bench.inc\"\n#endif", "assumed"},
      {"static",
       "#ifdef BIG\n#define TUNE(t) t = 1024\n#else\n#define TUNE(t)\n#endif\n" +
           launching("int t = 128; TUNE(t); recur<<<1, t>>>(p, p, n);"),
       "assumed"},
      {"static", launching("recur<<<1, n>>>(p, p, n);"), "none"},
      {"static", launching("if (n > 128) return;\nn *= 8;\nrecur<<<1, n>>>(p, p, n);"), "none"},
      {"static", launching("if (n > 128) p = 0;\nrecur<<<1, n>>>(p, p, n);"), "none"},
      {"static", launching("if (n == 128 || !p) recur<<<1, n>>>(p, p, n);"), "none"},
      {"static",
       launching("recur<<<1, std::min(n, 128, [](int a, int b) { return a > b; })>>>(p, p, n);"),
       "none"},
      {"static", launching("long w = n * 4096L; if (w <= 128) recur<<<1, w>>>(p, p, n);"), "none"},
      {"static",
       launching("int t = 1024; if (n) goto go; t = 128; if (p) { go: recur<<<1, t>>>(p, p, n); }"),
       "none"},
      {"static",
       launching("switch (n) { default: if (n <= 128) case 1024: recur<<<1, n>>>(p, p, n); }"),
       "none"},
      {"static", R"(static void sweep(float *p, int t, int next) {
  recur<<<1, t>>>(p, p, 3);
  if (next) sweep(p, next, 0);
}
)" + launching("sweep(p, 128, 1024);"),
       "none"},
      // The bounds would be true, and would not help.
      {"static", launching("recur<<<1, 960>>>(p, p, n);"), "none"},
  }));
  INFO(host);
  Sandbox box;
  CHECK(spillIn(box, kernelHolding("160", head + " __global__") + host).fix == fix);
}

TEST_CASE("a template is bounded by the parameter that its host's tests tie the block to") {
  Sandbox box;
  Found spill =
      spillIn(box, kernelHolding("Width", "template <int Width> static __global__") +
                       "#define REQUIRE(x) do { if (!(x)) abort(); } while (0)\n" + launching(R"(
REQUIRE(n / 2 == 32 || n / 2 == 160);
if (n / 2 == 32) recur<32><<<1, n / 2>>>(p, p, n); else recur<160><<<1, n / 2>>>(p, p, n);)"));
  CHECK_THAT(spill.message, Contains("'recur<160>' spills"));
  box.tidy(surveyWith({"--fix"}));
  CHECK_THAT(box.read("a.hip"), Contains("__launch_bounds__(Width) recur("));
}

TEST_CASE("a spill can be silenced at its kernel") {
  Sandbox box;
  box.write("a.hip", "// NOLINTNEXTLINE(gpu-register-spill)" + kernelHolding("160"));
  Linted linted = box.lint(Survey);
  CHECK(linted.findings.empty());
  CHECK(linted.resources.at(0).number("spilled_registers") > 0);
}

TEST_CASE("the gate fails on the commit that makes a kernel spill, and passes on the one before") {
  Sandbox box;
  auto commit = [&](const std::string &source) {
    box.write("a.hip", source);
    REQUIRE(box.shell("git init -q; git add -A; git -c user.name=test -c "
                      "user.email=test@example.org commit -qm change")
                .status == 0);
  };
  box.write("a.hip", kernelHolding("16") + Small);
  CHECK_THAT(box.tidy(surveyWith({"--write-baseline=baseline.json"})).err,
             Contains("the figures of 1 kernel"));
  commit("\n\n__global__ void added(int *p) { *p = 1; }\n" + kernelHolding("16") + Small);
  commit(kernelHolding("160") + Small);

  Words gate =
      surveyWith({"--baseline=baseline.json", "--warnings-as-errors=gpu-resource-regression"});
  Result failed = box.tidy(gate);
  CHECK(failed.status == 1);
  CHECK_THAT(failed.out, Contains("'recur' got worse on gfx942: spilled registers 0 -> ") &&
                             Contains("occupancy 8 -> 4"));
  box.shell("git checkout -q HEAD~");
  Linted passed = box.lint(gate);
  CHECK(passed.status == 0);
  CHECK(passed.findings.empty());
  CHECK_THAT(passed.err, !Contains("not compared"));
}

TEST_CASE("the gate follows a kernel whose parameters or file change") {
  Sandbox box;
  box.write("old.hip", kernelHolding("16"));
  box.tidy({"--resources", "--write-baseline=baseline.json", "."});
  std::string changed = kernelHolding("160");
  box.shell("rm old.hip");
  box.write(GENERATE("old.hip", "new.hip"), changed.replace(changed.find("int steps"), 3, "long"));
  CHECK(box.lint({"--resources", "--checks=-*,gpu-resource-regression", "--baseline=baseline.json",
                  "."})
            .warnings() == Words{"2 gpu-resource-regression"});
}

TEST_CASE("figures from another compiler or target are not compared, and a note says so") {
  auto [edit, note] = GENERATE(table<std::string, std::string>({
      {"s/gfx942/gfx90a/", "another target"},
      {"s/LLVM 22/LLVM 21/", "another compiler"},
      {R"(s/"compiler_version":"/&0/)", "another compiler"},
  }));
  Sandbox box;
  box.write("a.hip", kernelHolding("16"));
  box.tidy(surveyWith({"--write-baseline=baseline.json"}));
  box.run({"sed", "-i", edit, "baseline.json"});
  box.write("a.hip", kernelHolding("160"));
  Linted linted = box.lint(surveyWith({"--baseline=baseline.json"}));
  CHECK(linted.warnings() == Words{"2 gpu-register-spill"});
  CHECK_THAT(linted.err, Contains("1 kernel not compared") && Contains(note));
}

TEST_CASE(
    "a run that compiles nothing, or for another target, keeps a baseline's figures and spills") {
  Sandbox box;
  box.write("a.hip", kernelHolding("160"));
  box.tidy(surveyWith({"--write-baseline=baseline.json"}));
  std::string written = box.read("baseline.json");
  CHECK_THAT(box.tidy({ResourceChecks, "--write-baseline=baseline.json", "a.hip"}).err,
             Contains("keeps the figures of 1 kernel"));
  CHECK(box.read("baseline.json") == written);
  box.tidy({"--resources", ResourceChecks, "--offload-arch=gfx1100",
            "--write-baseline=baseline.json", "a.hip"});
  Linted linted = box.lint(surveyWith({"--baseline=baseline.json"}));
  CHECK(linted.findings.empty());
  CHECK_THAT(linted.err, !Contains("not compared"));
}

TEST_CASE("a header's kernel is judged by its worst includer") {
  Sandbox box;
  box.write("k.h", kernelHolding("TILE"));
  box.write("a.hip", "#define TILE 8\n#include \"k.h\"\n");
  box.write("b.hip", "#define TILE 160\n#include \"k.h\"\n");
  Linted linted = box.lint({"--resources", ResourceChecks, "a.hip", "b.hip"});
  CHECK(linted.resources.size() == 1);
  CHECK(linted.warnings() == Words{"2 gpu-register-spill"});
}

TEST_CASE("the gate follows a lambda when another is added above it") {
  auto source = [](const std::string &first, const std::string &floats) {
    return kernelHolding("N", "template <int N> __device__") +
           "template <class F> __global__ void each(F f) { f(); }\n" +
           launching(first + "each<<<1, 64>>>([=] __device__ { recur<" + floats +
                     ">(p, p, n); });\n"
                     "each<<<1, 64>>>([=] __device__ { recur<170>(p, p, n); });");
  };
  Sandbox box;
  box.write("a.hip", source("", "8"));
  box.tidy(surveyWith({"--write-baseline=baseline.json"}));
  std::string added = "each<<<1, 64>>>([=] __device__ { *p = 1; });\n";
  for (auto [floats, count] : {std::pair("8", 0U), std::pair("150", 1U)}) {
    box.write("a.hip", source(added, floats));
    CHECK(box.lint(surveyWith({"--baseline=baseline.json"})).findings.size() == count);
  }
}
