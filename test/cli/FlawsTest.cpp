// What goes with the findings of test/flaws: witnesses, fixes, verdicts and measurements.
#include "support/Cpu.h"

using namespace testing;

namespace {

const std::string Refill = R"(#include <hip/hip_runtime.h>
__global__ void refill(int *out, const int *in, int steps) {
  __shared__ int tile[128];
  int total = 0;
  for (int step = 0; step < steps; ++step) {
    tile[threadIdx.x] = in[step * 128 + threadIdx.x];
    __syncthreads();
    total += tile[127 - threadIdx.x];
  }
  out[in[threadIdx.x]] = total;
}
void launch(int *out, const int *in, int n) { refill<<<1, 128>>>(out, in, n); }
)";
const std::string OnlyRaces = "--checks=-*,gpu-data-race";

} // namespace

TEST_CASE("a race's witness names two threads, one element and their iterations") {
  CHECK_THAT(outputFor(Refill, {OnlyRaces}),
             Catch::Matches(
                 R"([^]*a\.hip:8:14: note: thread \d+ reads (tile\[\d+\]) in iteration 0 here, )"
                 R"(while thread \d+ writes \1 in iteration 1, with steps = \d+\n[^]*)"));
}

TEST_CASE("the barrier that an iteration lacks goes at its end, with or without --measure") {
  Words arguments =
      GENERATE(Words{OnlyRaces, "--fix-notes"}, Words{OnlyRaces, "--fix-notes", "--measure"});
  CHECK_THAT(fixed(Refill, arguments), Contains("- threadIdx.x];\n    __syncthreads();\n  }"));
}

TEST_CASE("measuring leaves a bug's severity and its fix alone") {
  Sandbox box;
  box.write("a.hip", Refill);
  Linted linted = box.lint({OnlyRaces, "--measure", "a.hip"});
  CHECK(linted.warnings() == Words{"6 gpu-data-race"});
  CHECK(linted.findings.at(0).fix == "assumed");
}

TEST_CASE("the dump of facts tells the pairs that are apart from those that stayed unknown") {
  std::string facts = outputFor(Refill, {OnlyRaces, "--dump-facts"});
  CHECK_THAT(facts, Contains("races, in one block of 128 x 1 x 1 threads"));
  CHECK_THAT(facts, Contains("line 6, and 'tile[threadIdx.x]', line 6: proved apart"));
  CHECK_THAT(facts, Contains("line 8, and 'tile[threadIdx.x]', line 6: they race"));
  CHECK_THAT(facts, Contains("line 10, and 'out[in[threadIdx.x]]', line 10: unknown"));
}

TEST_CASE("the page gets a race's two threads and what is missing between them") {
  std::string page = outputFor(Refill, {OnlyRaces, "--format=html"});
  CHECK_THAT(page, Contains(R"json("missing":"__syncthreads()")json"));
  CHECK_THAT(page, Contains(R"("earlier":{"deed":"reads tile[)"));
}

TEST_CASE("a race in a helper has notes at both calls") {
  Sandbox box;
  box.write("a.cu", R"(__device__ int first(int *row, int value) {
    row[threadIdx.x] = value;
    __syncthreads();
    return row[0];
  }
  __global__ void k(int *p) {
    __shared__ int row[64];
    int a = first(row, p[threadIdx.x]);
    p[threadIdx.x] = first(row, a + threadIdx.x);
  })");
  Linted linted = box.lint({OnlyRaces, "a.cu"});
  REQUIRE(linted.warnings() == Words{"2 gpu-data-race"});
  const Found &race = linted.findings[0];
  CHECK(race.number("notes.0.line") == 4);
  CHECK(race.number("notes.1.line") == 9);
  CHECK(race.number("notes.2.line") == 8);
}

TEST_CASE("a wave's size is judged for each target") {
  std::string said =
      outputFor(kernel("k", "out[t] = __popc(__ballot(in[t] > 0));"),
                {"--checks=-*,gpu-wave-size", "--sdk=none", "--offload-arch=gfx1100,gfx942"});
  CHECK_THAT(said, Contains("a wave of gfx942 has 64 lanes (for gfx942)"));
}

TEST_CASE("widened products compute the same where the narrow ones fit") {
  std::string source = "#include <hip/hip_runtime.h>\n" +
                       kernel("k", "int y = blockIdx.x, x = threadIdx.x;\n"
                                   "long at = (y + 1) * n * 2 - y * m + x;\nout[at + 64] = in[x];");
  std::string result = fixed(source, {"--checks=-*,gpu-index-overflow", "--fix"});
  CHECK_THAT(result, Contains("static_cast<long>(y + 1) * n * 2 - static_cast<long>(y) * m + x"));
  CHECK(differences(source, result, Pointers::Any).empty());
}

TEST_CASE("NarrowIndices reports a product that is never widened") {
  std::string source = kernel("k", "int y = blockIdx.x;\nout[y * n] = 0;");
  std::string checks = "--checks=-*,gpu-index-overflow";
  CHECK_THAT(outputFor(source, {checks}), !Contains("may overflow"));
  CHECK_THAT(
      outputFor(source,
                {checks, "--config={CheckOptions: {gpu-index-overflow.NarrowIndices: true}}"}),
      Contains("'y * n' may overflow 32 bits as an index"));
}

TEST_CASE("a race within one warp gets the warp's barrier") {
  Sandbox box;
  box.write("a.cu", R"(__global__ void k(int *p) {
  __shared__ int row[64];
  row[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = row[threadIdx.x ^ 1];
}
)");
  box.tidy({OnlyRaces, "--fix-notes", "a.cu"});
  CHECK_THAT(box.read("a.cu"), Contains("p[threadIdx.x];\n  __syncwarp();\n  p["));
  CHECK(box.lint({OnlyRaces, "a.cu"}).findings.empty());
}

TEST_CASE("a witness within a shared record names the byte") {
  CHECK_THAT(outputFor(R"(struct Rows { int first[128], second[128]; };
__global__ void k(int *p) {
  __shared__ Rows rows;
  rows.second[threadIdx.x] = p[threadIdx.x];
  p[threadIdx.x] = rows.second[127 - threadIdx.x];
}
void launch(int *p) { k<<<1, 128>>>(p); })",
                       {OnlyRaces}),
             Catch::Matches(
                 R"([^]*reads byte [5-9]\d\d of 'rows'[^]*|[^]*reads byte 10\d\d of 'rows'[^]*)"));
}

TEST_CASE("no barrier goes where another launch or a destructor sends only some threads") {
  auto [use, getsBarrier] = GENERATE(table<std::string, bool>({
      {"if (all) stage(tile, out);", true},
      {"if (all || threadIdx.x == 0) stage(tile, out);", false},
      {"if (threadIdx.x < 64) stage(tile, out);", false},
      {"if (all) stage(tile, out);\nelse if (threadIdx.x == 0) stage(tile, out);", false},
      {"stage(tile, out);\nstruct Last { int *p; __device__ ~Last() { stage(p, p); } };", false},
  }));
  Sandbox box;
  box.write("a.cu", R"(__device__ void stage(int *tile, int *out) {
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void k(int *out, int all) {
  __shared__ int tile[128];
)" + use + "\n}\nvoid run(int *out) { k<<<1, 64>>>(out, 1); }\n");
  Linted linted = box.lint({OnlyRaces, "a.cu"});
  CAPTURE(use);
  REQUIRE(linted.findings.size() == 1);
  CHECK((linted.findings[0].fix == "assumed") == getsBarrier);
}

TEST_CASE("a racing read is not hoisted above its write") {
  auto isHoisted = [](const std::string &index) {
    std::string source = R"(#include <hip/hip_runtime.h>
__global__ void k(float *__restrict__ out, int n) {
  __shared__ float tile[512];
  int t = threadIdx.x;
  for (int i = 0; i < n; ++i) {
    tile[t] = i;
    out[i * 256 + t] = sqrtf(tile[)" +
                         index +
                         "]);\n  }\n}\nvoid run(float *out, int n) { k<<<1, 256>>>(out, n); }\n";
    return fixed(source, {"--fix", "--checks=-*,gpu-data-race,gpu-loop-invariant"}) != source;
  };
  CHECK(isHoisted("256 + t"));
  CHECK(!isHoisted("255 - t"));
}
