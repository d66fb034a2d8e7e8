#include "LoopGenerator.h"

namespace testing {

constexpr double Longest = 36;

std::string named(const std::string &form, const std::string &name) {
  std::string code;
  for (char letter : form)
    code += letter == '@' ? name : std::string(1, letter);
  return code;
}

std::string LoopGenerator::pragma() {
  return "#pragma " +
         random.pick({"unroll", "unroll", "unroll", "unroll 2", "unroll 2", "unroll 3", "unroll 4",
                      "nounroll", "clang loop unroll(full)", "clang loop distribute(enable)",
                      "clang loop distribute(enable) unroll_count(2)"});
}

LoopFrame LoopGenerator::plain(const std::string &counter, const std::string &bound) {
  return {.head = named("for (int @ = 0; @ < " + bound + "; ++@)", counter),
          .counter = {counter, {0, 64}}};
}

Expression LoopGenerator::bound(const Scope &scope, bool isNatural) {
  if (random.chance(25)) {
    int count = random.between(2, 5);
    return {std::to_string(count), {0, static_cast<double>(count)}};
  }
  if (random.chance(30 + scope.oddness))
    return expressions.integerWithin({isNatural ? 0 : -Longest, Longest}, scope);
  return isNatural ? Expression{"u", {0, 16}, true}
                   : Expression{random.pick({"n", "n", "m"}), SizeRange};
}

LoopFrame LoopGenerator::ascending(const std::string &counter, const Scope &scope) {
  IntegerType type = expressions.integerType(scope);
  bool isNatural = type.range.lowest == 0;
  Expression start = random.chance(15 + scope.oddness)
                         ? expressions.integerWithin({isNatural ? 0.0 : -16, 16}, scope)
                         : Expression{"0", {0, 0}};
  if (!isNatural && random.chance(scope.oddness / 4))
    start = unary("-", {"m", SizeRange});
  Expression end = bound(scope, isNatural);
  Expression variable{counter, {start.range.lowest, Longest + 8}, type.isUnsigned};
  std::string step =
      expressions.choose(scope, {"++@", "++@", "@++", "@ += 2"},
                         {"@ = @ + 1", "@ += 3", "@ += 010", "@ -= -1", "@ += 1 + (m & 1)",
                          "++@, k ^= 1", "z += 0.5f, ++@", "@ += (nudge(x), 1)"});
  if (scope.isDeviceOnly && random.chance(10)) {
    start = {"threadIdx.x", {0, 127}, true};
    variable.range.lowest = 0;
    step = "@ += blockDim.x";
  }

  Expression test = binary(variable, random.pick({"<", "<", "<", "<="}), end);
  if (random.chance(scope.oddness)) {
    Expression one{"1", {1, 1}};
    std::vector<Expression> tests = {
        binary(end, ">", variable),
        binary(binary(variable, "+", one), "<", end),
        binary(binary(variable, "<<", one), "<", end),
        binary(variable, "<", binary(end, "+", {"int(sizeof(" + counter + "))"})),
        binary(variable, "<", binary(end, "+", {"kind(" + counter + ")"})),
        binary(test, "&&", {expressions.fill("$C", scope)}),
        unary("!", binary(variable, ">=", end))};
    if (!type.isUnsigned && !end.isUnsigned) {
      tests.push_back(binary(unary("-", variable), ">", unary("-", end)));
      tests.push_back(binary(binary(variable, "-", end), "<", {"0"}));
    }
    test = random.pick(tests);
  }

  std::string rest = "; " + test.text + "; " + named(step, counter) + ")";
  std::string first = counter + " = " + start.text;
  if (!random.chance(scope.oddness / 2))
    return {.head = "for (" + type.name + " " + first + rest, .counter = variable};
  std::string init = random.pick({first, first, "m > 2 && (k = 2), " + first});
  return {.before = type.name + " " + counter + " = 1;",
          .head = "for (" + init + rest,
          .after = "z += " + counter + ";",
          .counter = variable};
}

LoopFrame LoopGenerator::descending(const std::string &counter, const Scope &scope) {
  IntegerType type = expressions.integerType(scope);
  bool isNatural = type.range.lowest == 0;
  Expression start = bound(scope, isNatural);
  std::string rest = isNatural ? random.pick({"@ > 0; --@", "@ != 0; @--", "@-- > 0;"})
                               : random.pick({"@ > 0; --@", "@ >= 0; @--", "@ > -2; @ -= 2",
                                              "0 < @; @ += -1", "@-- > 0;"});
  return {.head = named("for (" + type.name + " @ = " + start.text + "; " + rest + ")", counter),
          .counter = {counter, {isNatural ? 0.0 : -1, Longest}, type.isUnsigned}};
}

LoopFrame LoopGenerator::nearLimit(const std::string &counter) {
  std::vector<std::vector<std::string>> limits = {
      {"int", "2147483642"},       {"int", "-2147483647"},  {"unsigned", "4294967290u"},
      {"unsigned", "0x7ffffffeu"}, {"long", "2147483646L"}, {"long", "4294967294"},
      {"short", "32762"},          {"unsigned char", "250"}};
  std::vector<std::string> limit = random.pick(limits);
  const std::string &type = limit[0];
  const std::string &start = limit[1];
  std::string test = random.pick({"@ < " + start + " + 5", "@ < " + start + " + 4",
                                  "@ - " + start + " < (m & 3)", "@ != " + start + " + (n & 3)"});
  Expression offset = binary({counter}, "-", {start});
  offset.range = {0, 5};
  offset.isUnsigned = type == "unsigned";
  return {.head = named("for (" + type + " @ = " + start + "; " + test + "; ++@)", counter),
          .counter = offset};
}

LoopFrame LoopGenerator::geometric(const std::string &counter, const Scope &scope) {
  if (random.chance(scope.oddness))
    return {.head = named(random.pick({"for (int @ = (m & 3) << 30; @ > 0; @ >>= 12)",
                                       "for (long @ = 1L << (30 + (m & 3)); @ > 1; @ /= 4096)",
                                       "for (long @ = 3; @ < 1L << 40; @ <<= 15)"}),
                          counter),
            .counter = binary({counter, {0, 1e15}}, "%", {"7", {7, 7}})};
  return {.head = named(
              random.pick({"for (int @ = 1; @ < n; @ *= 2)", "for (int @ = 1; @ <= 8; @ <<= 1)",
                           "for (int @ = n; @ > 0; @ /= 2)", "for (int @ = 16; @ > 0; @ >>= 2)"}),
              counter),
          .counter = {counter, {1, 16}}};
}

LoopFrame LoopGenerator::unusual(const std::string &counter, const Scope &scope) {
  std::string end = bound(scope, false).at(Precedence::Shift);
  Expression variable{counter, {0, Longest}};
  switch (random.between(0, 3)) {
  case 0:
    return {.before = named("int @ = -1;", counter),
            .head = named("while (++@ < " + end + ")", counter),
            .counter = variable};
  case 1:
    return {.before = named("int @ = 0;", counter),
            .head = "do",
            .tail = named(" while (++@ < " + end + ");", counter),
            .counter = variable};
  case 2:
    return {.before = named("const int @s[] = {2, 0, m & 7};", counter),
            .head = named("for (int @ : @s)", counter),
            .counter = variable};
  default:
    return {.head = named("for (int @ = 0, @b = " + end + "; @ < @b; ++@, --@b)", counter),
            .counter = variable};
  }
}

LoopFrame LoopGenerator::any(const std::string &counter, const Scope &scope) {
  int choice = random.between(0, 99);
  LoopFrame frame = choice < 12                     ? descending(counter, scope)
                    : choice < 20                   ? geometric(counter, scope)
                    : !random.chance(scope.oddness) ? ascending(counter, scope)
                    : choice < 40                   ? nearLimit(counter)
                    : choice < 60                   ? unusual(counter, scope)
                                                    : ascending(counter, scope);
  if (random.chance(25))
    frame.pragma = pragma();
  else if (random.chance(scope.oddness / 10))
    frame.pragma = "UNROLLED_STEP(z += 0.75f;)";
  return frame;
}

} // namespace testing
