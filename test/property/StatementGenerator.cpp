#include "StatementGenerator.h"

#include "Vocabulary.h"

#include "llvm/ADT/StringExtras.h"

namespace testing {

/// A fix for a remark is withheld if it makes a line too long, so leave it room.
constexpr size_t WidestLine = 84;

std::string StatementGenerator::lines(const std::string &form, const Scope &scope) {
  std::string code;
  for (llvm::StringRef part : llvm::split(form, '\n')) {
    if (part.empty())
      continue;
    std::string line = scope.indent() + expressions.fill(part.str(), scope);
    for (int tries = 0; tries < 5 && line.size() > WidestLine; ++tries)
      line = scope.indent() + expressions.fill(part.str(), scope);
    code += line + "\n";
  }
  return code;
}

std::string StatementGenerator::loop(const LoopFrame &frame, const Scope &scope,
                                     const Writer &body) {
  Scope inner = scope.deeper();
  inner.counters.push_back(frame.counter);
  std::string inside = body(inner);
  std::string code = lines(frame.before + "\n" + frame.pragma, scope) + scope.indent() + frame.head;
  if (frame.tail.empty() && llvm::count(inside, ';') == 1 && random.chance(70))
    code += "\n" + inside;
  else
    code += " {\n" + inside + scope.indent() + "}" + frame.tail + "\n";
  return code + lines(frame.after, scope);
}

std::string StatementGenerator::anyLoop(const Scope &scope) {
  LoopFrame frame = loops.any(fresh("i"), scope);
  return loop(frame, scope, [&](const Scope &inner) { return statements(inner); });
}

std::string StatementGenerator::ordinaryLoop(Scope scope) {
  scope.oddness = 0;
  std::string bound = random.pick({"n", "n", "n", "m", "4"});
  std::string form = random.pick({"y += in[$i] * @;", "y += $E * @;", "row[$i] = @;",
                                  "y = y * 0.5f + @;", "out[$x] = $E - @;"});
  std::string invariant = random.pick({"sqrtf(x)", "expf(z)", "sinf(x + z)", "(x / z)", "logf(x)"});
  return loop(LoopGenerator::plain(fresh("i"), bound), scope,
              [&](const Scope &inner) { return lines(named(form, invariant), inner); });
}

/// Unusual parts, but too few of them to make a check give up.
std::string StatementGenerator::bareLoop(Scope scope) {
  scope.oddness = 55;
  std::string counter = fresh("i");
  LoopFrame frame = loops.any(counter, scope);
  if (random.chance(25))
    frame = LoopGenerator::plain(counter, random.pick({"n", "3"}));
  return loop(frame, scope, [&](Scope inner) {
    if (random.chance(25)) {
      std::string code = random.chance(30) ? shadowing(inner) : "";
      code += declaration(inner);
      std::string value = inner.reals.empty() ? "$v" : inner.reals.back();
      return code + lines(named(random.pick({"y += @ * $I;", "y += sinf(@) * $I;",
                                             "y += weigh(float(@), $i) + $e;"}),
                                value),
                          inner);
    }
    return lines(random.pick({"y += mid[$x];", "y += mid[$x];", "y += mid[$x];", "y += mid[$x];",
                              "y += mid[$x] * mid[$x];", "if ($c)\n  y += mid[$x];", "cell += $e;",
                              "row[0] += $i;", "y += $I * mid[$u];", "y += $I + $U / m;",
                              "y += weigh(sqrtf($v), $i);", "y += weigh(row[1], $i);",
                              "y += $I * sinf($u) + sinf($u);", "y += kind($i) * mid[$i];"}),
                 inner);
  });
}

std::string StatementGenerator::contiguousLoop(const Scope &scope) {
  std::string bound = expressions.choose(
      scope, {"4 * m", "2 * n", "8", "16", "(n & ~3)"},
      {"n / 4 * 4", "m << 2", "020", "(n + 3) / 4 * 4", "2 * PITCH", "4 * (k & 3)"});
  if (!scope.isDeviceOnly && random.chance(50))
    bound = "m * LANES";
  LoopFrame frame = LoopGenerator::plain(fresh("i"), bound);
  if (random.chance(15))
    frame.pragma = loops.pragma();
  return loop(frame, scope, [&](const Scope &inner) {
    std::string code;
    for (int count = random.between(1, 2); count > 0; --count) {
      std::string form =
          expressions.choose(inner, {"out[$i]", "row[$i]"},
                             {"row[$i + 1]", "row[$i + 4]", "idx[$i + 320]", "$i[row]"});
      form += random.pick({" = ", " += "});
      form += expressions.choose(inner, {"in[$i]", "in[$i + 4 * m]", "row[$i]"},
                                 {"row[$i + 2]", "row[$i + 8]", "window[$i]", "weigh(row[$i])",
                                  "weigh(in[$i])", "x * kind($i)", "x * sizeof($i)"});
      form += expressions.choose(inner, {" * 0.7f + 1.0f;", " * x;"}, {" * $V;", " * cell;"});
      code += lines(form, inner);
    }
    return code;
  });
}

std::string StatementGenerator::lanes(const Scope &scope) {
  static const std::vector<std::vector<std::string>> ofFloats = {
      {"v.x", "v.y", "v.z", "v.w"},
      {"own[3]", "own[1]", "own[2]", "own[0]"},
      {"in[m]", "in[m + 2]", "in[m + 4]", "in[m + 6]"}};
  static const std::vector<std::vector<std::string>> ofIntegers = {
      {"bytes.x", "bytes.y", "bytes.z", "bytes.w"},
      {"ints.x", "ints.y", "ints.z", "ints.w"},
      {"(word & 0xff)", "(word >> 8 & 0xff)", "(word >> 16 & 0xff)", "(word >> 24)"},
      {"(int(word) & 0377)", "(int(word) >> 8 & 0377)", "(int(word) >> 16 & 0377)",
       "(int(word) >> 24)"}};
  bool areIntegers = random.chance(50);
  std::string form = expressions.choose(
      scope, {"@ * #", "@ + #", "# * @", "@ - #", "@ / #", "(double)@", "@ * # + x"},
      areIntegers ? std::vector<std::string>{"@ % #", "@ & #", "@ ^ #", "kind(@ + #)", "short(@)",
                                             "sizeof(@ * #)", "__builtin_bit_cast(int, +@)"}
                  : std::vector<std::string>{"weigh(float(@ * #))", "int(@)", "@ * -#",
                                             "sizeof(@ * #)", "__builtin_bit_cast(int, @) % 99"});
  bool needsInteger = form.find_first_of("%&^") != std::string::npos || form.starts_with("kind");
  std::string suffix =
      needsInteger ? random.pick({"", "u", "L"}) : random.pick({".3f", ".3f", "", ".5", "u"});
  std::vector<std::string> vector = random.pick(areIntegers ? ofIntegers : ofFloats);
  // In some versions of HIP, a vector's lane is a record that only converts to a float.
  if (vector.front() == "v.x" && form.starts_with("__builtin_bit_cast"))
    vector = ofFloats[1];
  std::string code;
  for (const std::string &lane : vector) {
    std::string value = named(form, lane);
    if (size_t at = value.find('#'); at != std::string::npos)
      value.replace(at, 1, random.number(1, 200) + suffix);
    code += lines(random.pick({"y += ", "y += ", "y -= ", "row[1] += "}) + value + ";", scope);
    if (random.chance(scope.oddness / 4))
      code += simple(scope);
  }
  return code;
}

std::string StatementGenerator::neighbours(const Scope &scope) {
  std::string base = expressions.fill(
      expressions.choose(scope, {"4 * t + ", "4 * $I + ", "u + ", "t + ", "2 * m + ", ""},
                         {"4 * $U + ", "$U + ", "(k << 2) + ", "PITCH * 4 + ", "4 * k + "}),
      scope);
  std::string form = expressions.choose(
      scope, {"out[@] = in[@] * x;", "y += in[@];", "row[@] = x + y;", "row[@] += y;"},
      {"out[@] = out[@ + 1];", "y += window[@];", "y += weigh(row[@]);", "y += weigh(in[@]);",
       "row[@] = $r;", "z = row[@] = x;", "nudge(row[@] = x);", "y += sizeof(in[@]);",
       "row[@] = tally.next();", "row[@] = cell + 1;"});
  std::string code;
  for (int lane = 0, count = random.between(2, 4); lane < count; ++lane) {
    code += lines(named(form, base + std::to_string(lane)), scope);
    if (random.chance(15))
      code += simple(scope);
  }
  return code;
}

std::string StatementGenerator::inLambda(const Scope &scope, const Writer &inside) {
  Scope inner = scope.deeper();
  inner.returns = "return y;";
  // `break` and `continue` cannot leave it.
  inner.integers.insert(inner.integers.end(), inner.counters.begin(), inner.counters.end());
  inner.counters.clear();
  std::string parameter = random.chance(20) ? "m" : fresh("p");
  Expression argument = expressions.integerWithin(SizeRange, scope);
  if (parameter != "m")
    inner.integers.push_back({parameter, SizeRange});
  std::string capture =
      random.pick({"[&](int @)", "[&](int @)", "[=](int @) mutable", "[&, x](const int @) mutable",
                   "[=, &y](long @) mutable", "[&, z = z + 1](short @) mutable"});
  if (parameter == "m")
    capture = random.pick({"[&](int m)", "[=](int m) mutable"});
  std::string name = fresh("run");
  return lines("auto " + name + " = " + named(capture, parameter) + " {", scope) + inside(inner) +
         lines("  return y;\n};\nz = " + name + "(" + argument.text + ");", scope);
}

std::string StatementGenerator::surrounded(const Scope &scope, const Writer &inside) {
  if (random.chance(35))
    return inLambda(scope, inside);
  Scope inner = scope.deeper();
  std::string label = fresh("next");
  std::vector<std::pair<std::string, std::string>> forms = {
      {"if ($c) {", "}"},
      {"if (n > 0) {", "}"},
      {"if (m > 0) {", "} else {\n  y += $r;\n}"},
      {"switch (m & 3) {\ncase 1:\n  y += $r;\ndefault: {", "}\n}"},
      {"if ($c)\n  goto @;\n{", "}\n@:;"},
      {"if (m > 1)\n  goto @;\nif (n > 0) {\n@:;", "}"},
      {"{", "}"}};
  auto [opening, closing] = random.pick(forms);
  std::string code = lines(named(opening, label), scope);
  if (opening == "{")
    code += shadowing(inner);
  code += inside(inner);
  return code + lines(named(closing, label), scope);
}

/// Must come first in its block, so that nothing there has used the outer name.
std::string StatementGenerator::shadowing(Scope &scope) {
  Expression size = expressions.integerWithin(SizeRange, scope);
  std::string name = random.pick({"n", "m"});
  if (random.chance(40) && !mentions(size.text, name) && !mentions(size.text, "PITCH"))
    return lines("const int " + name + " = " + size.text + ";", scope);
  // A fix may well want one of the last names for itself.
  return lines(random.pick({"const float *mid = in + 1024 + 4 * ($I & 7);",
                            "float *row = out + 1024 + 4 * ($I & 7);",
                            "typedef unsigned char Sample;", "float x = z + $I;",
                            "const float sqrt_x = z, in_at = z, out_sum = z, lane = z;\n"
                            "y += sqrt_x + in_at + out_sum + lane;"}),
               scope);
}

std::string StatementGenerator::declaration(Scope &scope) {
  if (random.chance(40)) {
    IntegerType type = expressions.integerType(scope);
    Expression value = expressions.integer(scope, random.between(1, 2));
    std::string name = fresh("a");
    std::string code = lines(
        random.pick({"", "const "}) + type.name + " " + name + " = " + value.text + ";", scope);
    scope.integers.push_back(converted(name, type, value));
    return code;
  }
  static const std::vector<std::pair<std::string, std::string>> usual = {
      {"float @ = $r;", "@"}, {"const float @ = $v;", "@"}, {"float @ = sqrtf($v);", "@"}};
  static const std::vector<std::pair<std::string, std::string>> odd = {
      {"auto @ = $v;", "@"},
      {"const float &@ = $e;", "@"},
      {"float &@ = $w;\n@ += 0.5f;", "@"},
      {"auto &&@ = sqrtf($v);\n@ += $i;", "@"},
      {"float @ = sqrtf($v);\nnudge(@);", "@"},
      {"float *@ = &(out[t] += $r);", "@[0]"},
      {"Pair @ = {$v, $v};\n@.a += $i;", "@.a"},
      {"Pair @;\n@.a = $v;\n@.b = $r;", "@.b"},
      {"const Tally @{0, sqrtf($v)};\n@.calls += $i;", "(@.seed + @.calls)"},
      {"Ticket @(k);", "(x + @.number)"},
      {"auto &[@a, @b] = pair;\n@a += $r;\nconst float @ = @b;", "@"},
      {"auto [@a, @b] = Pair{$v, x};\n@b += $i;\nconst float @ = @a * @b;", "@"},
      {"decltype($N + x) @ = $v;", "@"},
      {"auto @ = [&](float s) { return s / x; };", "@(z)"},
      {"auto @ = [x] { return sqrtf(x); };", "@()"},
      {"auto @ = [] { static int next; return ++next & 7; };\ny += @();", "x"},
      {"Doubler @{x};", "x"}};
  auto [form, use] = random.pick(random.chance(scope.oddness) ? odd : usual);
  std::string name = fresh("f");
  std::string code = lines(named(form, name), scope);
  scope.reals.push_back(named(use, name));
  return code;
}

/// Each has its effect where no other operand can see it, so the order of operands is no matter.
std::string StatementGenerator::sideEffect(const Scope &scope) {
  std::vector<std::string> forms = {"nudge(x);",
                                    "nudge($w);",
                                    "poke(row);",
                                    "same *= 1.5f;",
                                    "grow();",
                                    "row += 4;",
                                    "idx[9] = $N & 7;",
                                    "bits.low = $N % 4;",
                                    "pair.b = $r;",
                                    "v.z = $r;",
                                    "y += tally.next();",
                                    "y += Ticket(k).number;",
                                    "y += $V, z = $r;",
                                    "y += sizeof(z = sqrtf(x));",
                                    "(m > 2 ? x : z) += 0.5f;",
                                    "m > 2 && (x = $v);",
                                    "hash = hash * 31 + $N * 2654435761u;",
                                    "hash += ($N + 0x7fffffffL) / (size + 1);",
                                    "hash ^= (1ull << 40) / (m | 1) + $I;"};
  if (scope.isDeviceOnly)
    forms.insert(forms.end(), {"atomicAdd(&idx[300], int($n));", "__threadfence();",
                               "{ Stamp both[2]; y += both[1].number; }"});
  if (scope.mayJump)
    forms.push_back("if ($c) " + scope.returns);
  if (scope.mayJump && !scope.counters.empty())
    forms.insert(forms.end(), {"if ($c) break;", "if ($c) continue;", "if ($c) continue;"});
  return lines(random.pick(forms), scope);
}

std::string StatementGenerator::simple(const Scope &scope) {
  if (!scope.isDeviceOnly && random.chance(8))
    return lines("y += noise($v);", scope);
  if (random.chance(5 + (scope.oddness / 2)))
    return sideEffect(scope);
  return lines(random.pick({"$w = $r;", "$w += $r;", "out[t] += $r;", "row[0] = row[0] * $R;",
                            "y += $e;", "y += $e; // note", "y += $r;", "y += $E * sqrtf($v);",
                            "y += $I * expf($v);", "y += $U / m;", "z = $v;", "x = $r;",
                            "k = $N & 7;", "if ($c)\n  y += $r;", "if ($c)\n  $w = $e;"}),
               scope);
}

std::string StatementGenerator::statements(Scope scope) {
  std::string code = random.chance(scope.oddness / 4) ? shadowing(scope) : "";
  if (random.chance(35))
    code += declaration(scope);
  for (int count = random.chance(65) ? 1 : 2; count > 0; --count)
    code += scope.counters.size() < 2 && scope.depth < 4 && random.chance(15) ? piece(scope)
                                                                              : simple(scope);
  if (scope.mayJump && random.chance(scope.oddness / 8) && !scope.counters.empty())
    code += lines("if ($c)\n  break;", scope);
  return code;
}

std::string StatementGenerator::piece(const Scope &scope) {
  if (scope.depth < 4 && random.chance(10 + (scope.oddness / 2)))
    return surrounded(scope, [&](const Scope &inner) { return piece(inner); });
  int choice = random.between(0, 99);
  if (choice < 8)
    return lanes(scope);
  if (choice < 16)
    return neighbours(scope);
  if (choice < 26)
    return contiguousLoop(scope);
  if (choice >= 60)
    return bareLoop(scope);
  if (choice >= 26 + (scope.oddness / 8) || !scope.mayJump)
    return anyLoop(scope);
  std::string label = fresh("found");
  LoopFrame frame = loops.any(fresh("i"), scope);
  frame.after = label + ":;\n" + frame.after;
  return loop(frame, scope, [&](const Scope &inner) {
    std::string code = statements(inner);
    return code + lines("if ($c)\n  goto " + label + ";", inner);
  });
}

} // namespace testing
