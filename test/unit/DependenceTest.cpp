#include "gpu-tidy/analysis/loops/Dependence.h"
#include "Analysed.h"

using namespace clang::gputidy;
using namespace testing;

TEST_CASE("dependences between two stores") {
  auto [body, verdict] = GENERATE(table<std::string, std::string>({
      {"out[i] = 0; out[i] = 0;", "0..0"},
      {"out[i + 3] = 0; out[i] = 0;", "3..3"},
      {"out[i] = 0; out[i + 2] = 0;", "-2..-2"},
      {"out[99 - i] = 0; out[98 - i] = 0;", "-1..-1"},
      {"out[i] = 0; out[i + 8] = 0;", "none"},
      {"out[2 * i] = 0; out[2 * i + 1] = 0;", "none"},
      {"out[2 * i] = 0; out[4 * i + 1] = 0;", "none"},
      {"((float4 *)(out + i))[0] = {}; out[i] = 0;", "0..3"},
      {"out[(i + 1) * (long)blockDim.x] = 0; out[i * (long)blockDim.x] = 0;", "1..1"},
      {"out[0] = 0; out[0] = 0;", "-7..7"},
      {"out[8] = 0; out[i] = 0;", "none"},
      {"out[i] = 0; out[i + m] = 0;", "unknown"},
      {"out[i * m] = 0; out[i * m] = 0;", "unknown"},
      {"out[idx[i]] = 0; out[i] = 0;", "unknown"},
  }));
  withFacts(
      "for (int i = 0; i < 8; ++i) { " + body + " }", [expected = verdict](FunctionFacts &facts) {
        auto stores = accessesTo("out", facts);
        Dependence found = dependenceOf(*stores[0], *stores[1], facts.loops.all().front(), facts);
        if (found.kind == Dependence::Kind::Known)
          CHECK(toString(found.distances.lowest) + ".." + toString(found.distances.highest) ==
                expected);
        else
          CHECK((found.kind == Dependence::Kind::None ? "none" : "unknown") == expected);
      });
}
