// The CPU harness judges every fix, so these show that it can tell right from wrong.
#include "support/Cpu.h"

using namespace testing;

namespace {

struct Case {
  std::string before;
  std::string after;
  /// A part of the verdict, or "" where there must be none.
  std::string verdict;
};

void check(const std::vector<Case> &cases, const Words &flags = {}) {
  std::vector<Rewrite> rewrites;
  rewrites.reserve(cases.size());
  for (const Case &it : cases)
    rewrites.push_back({kernel("k", it.before), kernel("k", it.after)});
  Words verdicts = differences(rewrites, flags);
  for (auto [it, verdict] : llvm::zip_equal(cases, verdicts)) {
    INFO(it.before << "\nbecomes\n" << it.after);
    if (it.verdict.empty())
      CHECK(verdict.empty());
    else
      CHECK_THAT(verdict, Contains(it.verdict));
  }
}

} // namespace

TEST_CASE("the CPU harness runs whole blocks") {
  check({
      {"out[t] = threadIdx.x;", "out[t] = threadIdx.x % 64;", "blocks of 128x1"},
      {"out[t] += threadIdx.y;", "", "blocks of 16x4"},
      {"out[t] += blockIdx.x;", "", "differs"},
      {"idx[t] = m / 2;", "idx[t] = m >> 1;", "m = -1"},
  });
}

TEST_CASE("the CPU harness has barriers and shared memory") {
  std::string fill = "__shared__ float stage[128]; stage[threadIdx.x] = in[t];";
  std::string mirror = "out[t] = stage[blockDim.x - 1 - threadIdx.x];";
  std::string count = "__shared__ int total; if (threadIdx.x == 0) total = 0; __syncthreads();";
  check({
      {fill + "__syncthreads();" + mirror, fill + mirror, "differs"},
      {fill + "__syncthreads();" + mirror, "out[t] = in[t + blockDim.x - 1 - 2 * threadIdx.x];",
       "differs with pointers same"},
      {count + "idx[t] = total;", "idx[t] = 0;", ""},
      {count + "idx[t] = total;", "__shared__ int total; idx[t] = total;", "differs"},
      // The second block must not find what the first one left.
      {"__shared__ int left; left = n; idx[t] = left;",
       "__shared__ int left; if (blockIdx.x == 0) left = n; idx[t] = left;", "differs"},
      {"idx[t] = __syncthreads_count(threadIdx.x % 2);", "idx[t] = blockDim.x * blockDim.y / 2;",
       ""},
  });
}

TEST_CASE("the CPU harness has waves of 64 lanes") {
  std::string lane = "int lane = (threadIdx.y * blockDim.x + threadIdx.x) % 64;"
                     "if (blockDim.x < 16) return;";
  auto sum = [&](const std::string &widest) {
    return lane + "int v = t; for (int o = " + widest +
           "; o > 0; o /= 2) v += __shfl_xor(v, o); idx[t] = v;";
  };
  auto gives = [&](const std::string &operation, const std::string &value) {
    return Case{lane + "idx[64 * blockIdx.x + lane] = " + operation + ";",
                lane + "idx[64 * blockIdx.x + lane] = " + value + ";", ""};
  };
  check({
      {sum("warpSize / 2"), sum("16"), "blocks of 128x1"},
      {"out[t] = __shfl(in[t], 0);", "out[t] = in[t];", "differs"},
      gives("__shfl(lane, 5)", "5"),
      gives("__shfl(lane, 21, 16)", "lane / 16 * 16 + 5"),
      gives("__shfl_xor(lane, 33)", "lane ^ 33"),
      gives("__shfl_down(lane, 3)", "lane < 61 ? lane + 3 : lane"),
      gives("__shfl_up(lane, 3, 32)", "lane % 32 >= 3 ? lane - 3 : lane"),
      gives("__ballot(lane % 4 == 0) >> 40", "0x111111"),
      gives("lane < 8 ? __ballot(1) : 0", "lane < 8 ? 255 : 0"),
  });
}

TEST_CASE("the CPU harness drops what is undefined in the original, and only there") {
  std::string sometimesOverflows = "idx[t] = 2147483647 + (m > 0) > 0;";
  check({
      {sometimesOverflows, "idx[t] = 1;", ""},
      {"idx[t] = 1 << (m > 0 ? 32 : 0) == 1 && m <= 0;", "idx[t] = 1;", ""},
      {"idx[t] = int(m > 0 ? in[0] * 1e20f : 1.0f);", "idx[t] = 1;", ""},
      {"int own[2] = {1, 1}; idx[t] = own[m];", "idx[t] = 1;", ""},
      {"idx[t] = 1;", "int unused = [&] { return 2147483647 + n; }(); idx[t] = 1;", ""},
      {"idx[t] = 1;", "int own[2][2], *unused = &own[n][0]; idx[t] = 1;", ""},
      {"idx[t] = in[-100];", "", "never survives"},
      {"idx[t] = 1;", "for (volatile int spin = 1; spin;) {}", "faults"},
      // A dropped launch must leave nothing behind for the next.
      {"static int calls, total = 5; idx[t] = ++calls + ++total + n / m;",
       "static int calls, total = 5; idx[t] = ++calls + ++total + n / m;", ""},
  });
  check({{sometimesOverflows, "idx[t] = 1;", "differs"}}, {"-fwrapv"});
}

TEST_CASE("the CPU harness notices a wide load that is not aligned") {
  auto load = [](const std::string &at) {
    return Case{"float own[8] __attribute__((aligned(16))) = {1, 2, 3, 4}; out[t] = own[" + at +
                    "];",
                "float own[8] __attribute__((aligned(16))) = {1, 2, 3, 4};"
                "const float2 wide = *reinterpret_cast<const float2 *>(&own[" +
                    at + "]); out[t] = wide.x;",
                at == "1" ? "faults" : ""};
  };
  check({load("1"), load("2")});
}

TEST_CASE("the CPU harness runs the host side too") {
  auto source = [](const std::string &count) {
    return "#ifdef __HIP_DEVICE_COMPILE__\n#define LANES 4\n#else\n#define LANES 1\n#endif\n"
           "__host__ __device__ int lanes() { return " +
           count + "; }\n" + kernel("k", "idx[t] = lanes();");
  };
  CHECK(differences({{source("LANES"), source("4"), Pointers::Any, Side::Device},
                     {source("LANES"), source("1"), Pointers::Any, Side::Host}}) == Words{"", ""});
  CHECK_THAT(differences(source("LANES"), source("4"), Pointers::Any, Side::Host),
             Contains("k differs"));
}
