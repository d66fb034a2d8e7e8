#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Source = R"(#include <hip/hip_runtime.h>
static __global__ void k(float *out, int n) {
  for (int i = 0; i < 8; ++i)
    out[threadIdx.x * 8 + i] = n;
  if (threadIdx.x < 5)
    __syncthreads();
}
void host(float *out) { k<<<2, 128>>>(out, 7); }
)";

} // namespace

TEST_CASE("the option --dump-facts prints what each analysis knows, in place of findings") {
  std::string facts = outputFor(Source, {"--dump-facts"});
  CHECK_THAT(facts, Contains("a.hip:2: kernel 'k'\n  launches: 1, all that there are\n"));
  CHECK_THAT(facts,
             Contains("line 8: grid 2 x 1 x 1; block 128 x 1 x 1; dynamic shared bytes 0; n = 7"));
  CHECK_THAT(facts, Contains("loop, line 3: count 8; at most 8; i from 0 by 1"));
  CHECK_THAT(facts, Contains("write, line 4: 'out[threadIdx.x * 8 + i]'; global memory"));
  CHECK_THAT(facts, Contains("branch, line 5: varies with threadIdx.x"));
  CHECK_THAT(facts, Contains("the threads part at line 5"));
  CHECK_THAT(facts, !Contains("gave up") && !Contains("[gpu-"));
}

TEST_CASE("the option --dump-facts names the limit that made an analysis give up") {
  std::string source = "__device__ int f0(int a) { return a; }\n";
  for (int level = 1; level < 20; ++level)
    source += "__device__ int f" + std::to_string(level) + "(int a) { return f" +
              std::to_string(level - 1) + "(a); }\n";
  source += "__global__ void k(int *out) { if (f19(threadIdx.x)) *out = 0; }\n";
  CHECK_THAT(outputFor("#include <hip/hip_runtime.h>\n" + source, {"--dump-facts"}),
             Contains("gave up past 12 levels of calls"));
}

TEST_CASE("the option --dump-facts has its own cached result, and takes no other form of output") {
  Sandbox box;
  box.write("a.hip", Source);
  std::string findings = box.tidy({"a.hip"}).out;
  CHECK_THAT(box.tidy({"a.hip", "--dump-facts"}).out, Contains("launches: 1"));
  CHECK(box.tidy({"a.hip"}).out == findings);
  for (const char *other : {"--format=json", "--fix", "--measure"})
    CHECK(box.tidy({"a.hip", "--dump-facts", other}).status == 2);
}

TEST_CASE("each finding has its check's category") {
  Sandbox box;
  box.write("a.hip", Source);
  std::map<std::string, std::string> categories;
  for (const Found &found : box.lint({"a.hip"}).findings)
    categories[found.check] = found.text("category");
  CHECK(categories["gpu-divergent-barrier"] == "correctness");
  CHECK(categories["gpu-constant-trip-count"] == "performance");
}
