#include "Analysed.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"

using namespace clang::gputidy;
using namespace testing;

TEST_CASE("polynomials cancel, multiply and give up when huge") {
  Polynomial a = Polynomial::of(0);
  Polynomial b = Polynomial::of(1);
  CHECK(((a + b) * (a - b) == a * a - b * b));
  CHECK(((a * b * 6 + a * 4).coefficientOf(0) == b * 6 + 4));
  CHECK((a * 6 + 4).commonDivisor() == 2);
  CHECK_FALSE((a * a).coefficientOf(0).isKnown());
  CHECK_FALSE((a * (Integer(1) << 90) * (Integer(1) << 90)).isKnown());
  CHECK_FALSE((Polynomial::unknown() == Polynomial::unknown()));
}

TEST_CASE("loops nest, and know their exits") {
  withFacts(R"(for (int i = 0; i < n; ++i) {
                 while (m > 0) { switch (idx[m--]) { case 0: break; case 1: continue; default: return; } }
                 do { if (i == 2) break; } while (0);
               })",
            [](FunctionFacts &facts) {
              const auto &loops = facts.loops.all();
              REQUIRE(loops.size() == 2);
              CHECK(loops[1].parent == &loops[0]);
              CHECK(loops[0].earlyExits.size() == 1);
              CHECK(loops[1].earlyExits.size() == 1);
              CHECK(loops[1].continues.size() == 1);
            });
}

TEST_CASE("dominance follows branches") {
  withFacts("for (int i = 0; i < n; ++i) { out[0] = 1; if (m) out[1] = 2; else continue; out[2] = "
            "3; } out[3] = 4;",
            [](FunctionFacts &facts) {
              auto stores = accessesTo("out", facts);
              auto at = [&](int index) { return facts.flow.positionOf(*stores[index]); };
              CHECK(facts.flow.dominates(at(1), at(2)));
              CHECK_FALSE(facts.flow.dominates(at(0), at(3)));
              CHECK(facts.flow.postDominates(*at(3).block, *at(0).block));
              CHECK(runsOnEveryIteration(*stores[0]->at, facts.loops.all()[0], facts));
              CHECK_FALSE(runsOnEveryIteration(*stores[2]->at, facts.loops.all()[0], facts));
            });
}

TEST_CASE("liveness sees the next iteration of an outer loop") {
  auto [before, isLive] =
      GENERATE(table<std::string, bool>({{"out[j] = x;", true}, {"x = 0;", false}}));
  withFacts("float x = 0; for (int j = 0; j < m; ++j) { " + before +
                " for (int i = 0; i < n; ++i) x = i; }",
            [expected = isLive](FunctionFacts &facts) {
              const clang::VarDecl &x = *accessesTo("x", facts).front()->declared;
              CHECK(facts.definitions.isLiveAt(x, *facts.loops.all()[1].exit) == expected);
            });
}

TEST_CASE("symbolic addresses") {
  auto [code, distance] = GENERATE(table<std::string, std::string>({
      {"out[t * m] = 0; out[m * (t + 2)] = 0;", "8 * m"},
      {"out[threadIdx.x] = 0; out[hipThreadIdx_x + (blockDim.x << 1)] = 0;", "8 * blockDim.x"},
      {"float *p = out; *p++ = 0; p += 2; p[1] = 0;", "16"},
      {"int k = n; if (m) k += 1; else ++k; out[n] = 0; out[k] = 0;", "4"},
      {"unsigned u = 4 * n; out[u] = 0; out[u + 3] = 0;", "12"},
      {"auto *v = (float4 *)out; v[n].x = 0; v[n + 1].z = 0;", "24"},
      {"out[n / 2] = 0; out[n / 2 + 1] = 0;", "4"},
      {"struct P { int x; } v[9]; int j = n, k; v[k = j] = P{++j}; out[n] = 0; out[k] = 0;", "4"},
  }));
  withFacts(code, [expected = distance](FunctionFacts &facts) {
    auto stores = accessesTo("out", facts);
    CHECK(facts.symbols.print(facts.values.addressOf(*stores[1]) -
                              facts.values.addressOf(*stores[0])) == expected);
  });
}

TEST_CASE("aliasing") {
  auto [code, overlap] = GENERATE(table<std::string, Overlap>({
      {"out[t] = in[t];", Overlap::Possible},
      {"out[t] = idx[t];", Overlap::Unlikely},
      {"out[t] = out[t];", Overlap::Always},
      {"out[t] = out[t + 1];", Overlap::Never},
      {"out[2 * n] = out[2 * m + 1];", Overlap::Never},
      {"out[n] = out[m];", Overlap::Likely},
      {"unsigned u = threadIdx.x; out[u + 1023] = out[min(u - 1, 1023u)];", Overlap::Likely},
      {"if (m > n) out[n] = out[m];", Overlap::Never},
      {"out[0] = ((char *)out)[2];", Overlap::Likely},
      {"__shared__ float s[4]; out[t] = s[t];", Overlap::Never},
      {"extern __shared__ float a[], b[]; a[0] = b[1];", Overlap::Likely},
      {"float *p = m ? out : (float *)idx; p[0] = in[0];", Overlap::Likely},
  }));
  withFacts(code, [expected = overlap](FunctionFacts &facts) {
    std::vector<const Access *> memory;
    for (const Access &access : facts.effects.accesses())
      if (isMemoryAccess(access, facts))
        memory.push_back(&access);
    REQUIRE(memory.size() == 2);
    CHECK(overlapOf(*memory[0], *memory[1], facts) == expected);
  });
}

TEST_CASE("trip counts") {
  struct Case {
    std::string header;
    int exact;
    int bound;
    int divisor;
    bool surelyRuns;
  };
  Case it = GENERATE(values<Case>({
      {"for (int i = t; i < t + 8; ++i)", 8, 8, 8, true},
      {"for (int i = 0; i < 4 * n; ++i)", -1, -1, 4, false},
      {"for (int i = 0; i < 12 * n; i += 2)", -1, -1, 6, false},
      {"for (int i = 0; i < (n & ~7); ++i)", -1, -1, 8, false},
      {"for (int i = 0; i < 4 * n && i < 6 * m; ++i)", -1, -1, 2, false},
      {"for (int i = 0; i < min(8, 4 * n); ++i)", -1, 8, 4, false},
      {"for (unsigned i = 0; i < 12u * n; ++i)", -1, -1, 4, false},
      {"for (unsigned i = 0; i < 12u * n / 3; ++i)", -1, -1, 1, false},
      {"for (int i = 0; i < 8; ++i) if (idx[i]) break; else", -1, 8, 1, true},
      {"for (int i = 0; i < 4 * blockDim.x; i += blockDim.x)", 4, 4, 4, true},
      {"for (int i = threadIdx.x; i < 4096; i += 1024)", 4, 4, 4, true},
      {"for (int i = 5; i < 5; ++i)", 0, 0, 0, false},
      {"int k = 3, c = std::max(k, 2); for (int i = 0; i < c; ++i)", 3, 3, 3, true},
      {"int k = 3, c = std::max(k, k++); for (int i = 0; i < c; ++i)", -1, -1, 1, false},
      {"if (n < 3) return; for (int i = 0; i < n; ++i)", -1, -1, 1, true},
  }));
  withFacts(it.header + " out[i] = 0;", [&](FunctionFacts &facts) {
    const TripCount &trips = facts.tripsOf(facts.loops.all().front());
    CHECK(static_cast<int>(trips.exact.value_or(-1)) == it.exact);
    CHECK(static_cast<int>(trips.bound.value_or(-1)) == it.bound);
    CHECK(static_cast<int>(trips.divisor) == it.divisor);
    CHECK(trips.surelyRuns == it.surelyRuns);
  });
}
