#include "Analysed.h"
#include "gpu-tidy/threads/AccessPattern.h"
#include "gpu-tidy/threads/Divergence.h"

using namespace clang;
using namespace clang::gputidy;
using namespace testing;

namespace {

/// A kernel that is launched with this block.
std::string launched(const std::string &block, const std::string &body,
                     const std::string &helpers = "") {
  return helpers + "__global__ void k(int *out, const int *in, int n) { int t = threadIdx.x; " +
         body +
         " }\n"
         "void host(int n) { k<<<4, " +
         block + ">>>(nullptr, nullptr, n); }";
}

const Access &lastStore(FunctionFacts &facts) { return *accessesTo("out", facts).back(); }

} // namespace

TEST_CASE("uniformity follows data, control and calls") {
  auto [body, expected] = GENERATE(table<std::string, std::string>({
      {"int v = n + blockIdx.x;", "uniform"},
      {"int v = in[n];", "uniform"},
      {"int v = t + threadIdx.z;", "varies with threadIdx.x, threadIdx.z"},
      {"int v = in[t];", "varies with threadIdx.x, loaded data"},
      {"int v = 0; if (threadIdx.y) v = 1;", "varies with threadIdx.y"},
      {"int v = t; v = n;", "uniform"},
      {"int v = 0; while (v < t) ++v;", "varies with threadIdx.x"},
      {"int v = first(n, t);", "uniform"},
      {"int v = first(t, n);", "varies with threadIdx.x"},
      {"int v = __shfl(t, 0);", "varies with something unclear"},
  }));
  withProgram(
      launched("64", body + " out[v] = 0;", "__device__ int first(int a, int b) { return a; }"),
      [&](FunctionFacts &facts, Threads &threads) {
        const Expr &index = *cast<ArraySubscriptExpr>(lastStore(facts).lvalue)->getIdx();
        Variation variation = threads.uniformities.of(facts).of(index);
        CHECK(variation.print(facts.function) == expected);
        CHECK(variation.isDivergent() == StringRef(expected).contains("threadIdx"));
      });
}

TEST_CASE("a sample wave knows each lane's address") {
  auto [block, index, lane, element] = GENERATE(table<std::string, std::string, unsigned, int>({
      {"256", "t * 3", 63, 189},
      {"256", "(t ^ 5) | 64", 1, 68},
      {"256", "t / 8 * 100 + t % 8", 17, 201},
      {"256", "__mul24(t, 7)", 9, 63},
      {"256", "__lane_id() * 2", 40, 80},
      {"256", "twice(t + 1)", 4, 10},
      {"dim3(16, 16)", "threadIdx.y * 100 + t", 35, 203},
      {"dim3(4, 4, 4)", "threadIdx.z * blockDim.x", 35, 8},
  }));
  withProgram(
      launched(block, "out[" + index + "] = 0;", "__device__ int twice(int a) { return a + a; }"),
      [&](FunctionFacts &facts, Threads &threads) {
        const Access &store = lastStore(facts);
        AccessPattern pattern =
            patternOf(facts.values.addressOf(store), 4, *store.at, threads.waves.firstIn(facts));
        REQUIRE(pattern.isExact());
        REQUIRE(pattern.lanes.size() == 64);
        CHECK(static_cast<int>(pattern.lanes[lane].offset) == element * 4);
      });
}

TEST_CASE("a sample wave leaves out only the lanes that surely do not arrive") {
  auto [guard, lanes] = GENERATE(table<std::string, unsigned>({{"if (t < 10)", 10},
                                                               {"if (t % 4) return;", 16},
                                                               {"if (t < n)", 64},
                                                               {"if (in[t])", 64},
                                                               {"if (t > 2 && t < 7)", 4},
                                                               {"switch (t) case 3:", 1}}));
  withProgram(launched("256", guard + " out[t] = 0;"), [&](FunctionFacts &facts, Threads &threads) {
    CHECK(threads.waves.firstIn(facts).lanesAt(*lastStore(facts).at).count() == lanes);
  });
}

TEST_CASE("segments and conflicts are counted for the target") {
  auto [stride, segments, degree] = GENERATE(
      table<int, unsigned, unsigned>({{0, 1, 1}, {1, 4, 1}, {2, 8, 2}, {32, 64, 32}, {33, 64, 1}}));
  withProgram(launched("256", "out[t * " + std::to_string(stride) + "] = 0;"),
              [&](FunctionFacts &facts, Threads &threads) {
                const Access &store = lastStore(facts);
                AccessPattern pattern = patternOf(facts.values.addressOf(store), 4, *store.at,
                                                  threads.waves.firstIn(facts));
                CHECK(segmentsOf(pattern, threads.target).touched == segments);
                CHECK(conflictDegreeOf(pattern, threads.target) == degree);
              });
}

TEST_CASE("a barrier diverges only where threads of the block part") {
  using Kind = Divergence::Kind;
  auto [body, expected] = GENERATE(table<std::string, std::optional<Kind>>({
      {"if (t < 100) __syncthreads();", Kind::Branch},
      {"if (t < 100) wait();", Kind::Branch},
      {"if (t >= n) return; __syncthreads();", Kind::Return},
      {"for (int i = t; i < 1000; i += 256) __syncthreads();", Kind::Loop},
      {"for (int i = 0; i < n; ++i) { if (t == i) break; __syncthreads(); }", Kind::Jump},
      {"for (int i = t; i < 1024; i += 256) __syncthreads();", std::nullopt},
      {"if (n < 100) __syncthreads();", std::nullopt},
      {"if (threadIdx.y == 0) __syncthreads();", std::nullopt},
      {"if (t < 100) __threadfence();", std::nullopt},
  }));
  withProgram(launched("256", body, "__device__ void wait() { __syncthreads(); }"),
              [&](FunctionFacts &facts, Threads &threads) {
                auto found =
                    divergenceAt(*cast<CallExpr>(facts.tree.calls().back()), facts, threads);
                CHECK((found ? std::optional(found->kind) : std::nullopt) == expected);
              });
}

TEST_CASE("the sampled block is a guess, and the largest one a bound") {
  using Sizes = std::array<unsigned, 3>;
  using From = BlockShape::Source;
  auto [attribute, host, sampled, source, largest] =
      GENERATE(table<std::string, std::string, Sizes, From, Sizes>({
          {"", "", {256, 1, 1}, From::Assumed, {1024, 1024, 1024}},
          {"__launch_bounds__(128)", "", {128, 1, 1}, From::LaunchBounds, {128, 128, 128}},
          {"", "k<<<1, 96>>>(); k<<<1, dim3(8, 16)>>>();", {8, 16, 1}, From::Launch, {96, 16, 1}},
          {"", "k<<<1, 64>>>(); k<<<1, n>>>();", {64, 1, 1}, From::Assumed, {1024, 1024, 1024}},
          {"", "k<<<1, 64>>>(); auto *other = k;", {64, 1, 1}, From::Launch, {1024, 1024, 1024}},
      }));
  withProgram("__global__ void " + attribute + " k() {}\nvoid host(int n) { " + host + " }",
              [&](FunctionFacts &facts, Threads &threads) {
                BlockShape shape = blockShapeOf(facts.function, threads.program);
                CHECK(shape.extents == sampled);
                CHECK(shape.source == source);
                CHECK(largestExtentsOf(facts.function, threads.program) == largest);
              });
}
