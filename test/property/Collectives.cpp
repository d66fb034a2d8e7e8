// The statements in which a block's threads work together. They are free of races.
#include "StatementGenerator.h"

namespace testing {

std::string StatementGenerator::sharedTile(const Scope &scope) {
  std::string tile = fresh("tile");
  std::string columns =
      expressions.choose(scope, {"32", "16"}, {"020", "1 << 4", "8 + 8", "Width * 4"});
  std::string code = lines(named("__shared__ float @[16][" + columns + "];\n" +
                                     "const int @_lane = threadIdx.x % 16;\n"
                                     "if (threadIdx.x < 16 && threadIdx.y == 0)",
                                 tile),
                           scope);
  code += loop(LoopGenerator::plain(fresh("i"), "16"), scope.deeper(), [&](const Scope &inner) {
    return lines(
        named(random.pick({"@[$i][@_lane] = $i + t;", "@[@_lane][$i] = in[$i + t];"}), tile),
        inner);
  });
  code += lines("__syncthreads();", scope);
  std::string bound = random.pick({"n", "m", "4"});
  return code + loop(LoopGenerator::plain(fresh("i"), bound), scope, [&](const Scope &inner) {
           std::string read = expressions.choose(
               inner, {"y += @[@_lane][$i];", "y += @[$i][@_lane] * $R;", "y += @[@_lane][m & 7];"},
               {"y += @[$N & 15][$N & 15];", "y += @[@_lane][$i] + sizeof(@[0]);",
                "y += peek(@[@_lane], $i & 15);", "y += *(@[@_lane] + $i);",
                "y += [&] { return @[@_lane][$i]; }();", "y += @[15 - $i][@_lane];",
                "y += @[@_lane][$i] + sizeof @;"});
           return lines(named(read, tile), inner);
         });
}

std::string StatementGenerator::sharedLine(const Scope &scope) {
  std::string line = fresh("stage");
  std::string alignment = random.pick({"", "__attribute__((aligned(16))) "});
  std::string code = lines(named("__shared__ " + alignment +
                                     "float @[160];\n"
                                     "const int @_at = threadIdx.y * blockDim.x + threadIdx.x;\n"
                                     "@[@_at] = $r;\n__syncthreads();",
                                 line),
                           scope);
  std::string use = random.pick(
      {"for (int half = 2; half > 0; half /= 2) {\n  if (@_at < half)\n"
       "    @[@_at] += @[@_at + half];\n  __syncthreads();\n}\ny += @[0];",
       "for (int half = 2; half > 0; half >>= 1, __syncthreads())\n  if (@_at >= 4 - half && @_at "
       "< 4)\n"
       "    @[@_at] += @[@_at - half];\ny += @[3];",
       "for (int pass = 0; pass < n; ++pass) {\n  y += @[0] * sqrtf($v);\n  __syncthreads();\n"
       "  @[@_at] = y;\n  __syncthreads();\n}",
       "for (int pass = 0; pass < m; ++pass)\n  @[@_at] += $r;\n__syncthreads();\ny += @[@_at ^ "
       "1];",
       "y += @[4 * (t & 7)] + @[4 * (t & 7) + 1] + @[4 * (t & 7) + 2] + @[4 * (t & 7) + 3];",
       "const float *@_near = @ + (t & 7);\ny += [&] { return @_near[0] + @_near[1]; }();"});
  if (use.starts_with("for") && random.chance(50))
    code += lines(loops.pragma(), scope);
  return code + lines(named(use, line), scope);
}

std::string StatementGenerator::shuffles(const Scope &scope) {
  std::string counter = fresh("i");
  LoopFrame frame{.head = named(random.pick({"for (int @ = warpSize / 2; @ > 0; @ /= 2)",
                                             "for (int @ = 1; @ < 16; @ <<= 1)",
                                             "for (int @ = 0; @ < m; ++@)"}),
                                counter),
                  .counter = {counter, {0, 32}}};
  if (random.chance(40))
    frame.pragma = loops.pragma();
  return loop(frame, scope, [&](const Scope &inner) {
    // Nothing here reads global memory, which a lane that has left the loop may be writing.
    std::string code =
        lines(random.pick({"y += __shfl_xor(y + t / x, $i);", "y += __shfl_down(y + t, $i);",
                           "z = __shfl_up(z + t, 1);", "y += sqrtf(__shfl(x + t, 1)) * $I;",
                           "y += __popcll(__ballot(t > $I)) * sqrtf(x);"}),
              inner);
    return random.chance(40) ? code + lines("y += $I * expf(x);", inner) : code;
  });
}

std::string StatementGenerator::collective(Scope scope) {
  scope.mayJump = false;
  int choice = random.between(0, 2);
  return choice == 0 ? sharedTile(scope) : choice == 1 ? sharedLine(scope) : shuffles(scope);
}

} // namespace testing
