#include "Analysed.h"
#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/target/Intrinsics.h"

using namespace clang;
using namespace clang::gputidy;
using namespace testing;

TEST_CASE("one rule resolves a target's wave size") {
  CHECK(resolveTarget("gfx90a:xnack+", Dialect::Hip, false).waveSize == 64);
  CHECK(resolveTarget("gfx1100", Dialect::Hip, false).waveSize == 32);
  CHECK(resolveTarget("gfx1100", Dialect::Hip, true).waveSize == 64);
  CHECK(resolveTarget("sm_80", Dialect::Cuda, true).waveSize == 32);
  CHECK(resolveTarget("x86-64", Dialect::Cuda, false).vendor == Dialect::Cuda);
}

TEST_CASE("an intrinsic says what its operands are, and whom it waits for") {
  withFacts("__syncthreads(); __threadfence(); atomicAdd(out, 1.f); __shfl_down(t, 1, 16);",
            [](FunctionFacts &facts) {
              std::map<std::string, std::pair<const CallExpr *, IntrinsicInfo>> calls;
              for (const Stmt *node : facts.tree.calls())
                if (const auto *call = dyn_cast<CallExpr>(node))
                  calls[calleeName(*call).str()] = {call, describeIntrinsic(*call)};
              CHECK(calls.at("__syncthreads").second.scope == BarrierScope::Block);
              CHECK(calls.at("__threadfence").second.scope == BarrierScope::None);
              auto [add, ofAdd] = calls.at("atomicAdd");
              CHECK(ofAdd.address == add->getArg(0));
              CHECK(ofAdd.has(Trait::Adds));
              auto [shuffle, ofShuffle] = calls.at("__shfl_down");
              CHECK(ofShuffle.width == shuffle->getArg(2));
              CHECK(ofShuffle.mask == nullptr);
            });
}

TEST_CASE("the user's own function is no intrinsic, whatever its name") {
  withProgram("namespace my { __device__ void atomicAdd(int *p, int v) { *p = v; } }\n"
              "__global__ void k(int *out) { my::atomicAdd(out, 1); }",
              [](FunctionFacts &facts, Threads &) {
                CHECK(intrinsicOf(*cast<CallExpr>(facts.tree.calls().back())) == Intrinsic::None);
              });
}

TEST_CASE("one rule says whether the optimizer unrolls a loop") {
  using Unrolling = OptimizerModel::Unrolling;
  auto [pragma, bound, expected] = GENERATE(table<std::string, std::string, Unrolling>({
      {"", "3", Unrolling::Certain},
      {"", "64", Unrolling::Usual},
      {"", "65", Unrolling::Unlikely},
      {"#pragma unroll", "200", Unrolling::Certain},
      {"#pragma unroll 8", "8", Unrolling::Certain},
      {"#pragma unroll 8", "200", Unrolling::Unlikely},
      {"#pragma unroll", "n", Unrolling::OnceCounted},
      {"#pragma unroll", "blockIdx.x", Unrolling::Unlikely},
  }));
  withProgram("__device__ void k(int *out, int n) {\n" + pragma + "\nfor (unsigned i = 0; i < " +
                  bound + "; ++i) out[i] = 0; }",
              [&](FunctionFacts &facts, Threads &) {
                CHECK(OptimizerModel(facts).unrollingOf(facts.loops.all().front()) == expected);
              });
}
