// C++ leaves the order of arguments open, so no call here has two that draw random numbers.
#include "ExpressionGenerator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace testing {

static Expression constant(const std::string &text, double value, bool isUnsigned = false) {
  return {text, {value, value}, isUnsigned};
}

static Scope outsideLoops(Scope scope) {
  scope.counters.clear();
  return scope;
}

/// A negative factor makes an unsigned product wrap at each step, which an assumed fix rules out.
static Expression product(const Expression &left, const std::string &sign,
                          const Expression &right) {
  Expression result = binary(left, sign, right);
  return result.isUnsigned && (left.range.lowest < 0 || right.range.lowest < 0)
             ? binary(left, "+", right)
             : result;
}

IntegerType ExpressionGenerator::integerType(const Scope &scope) {
  static const std::vector<IntegerType> types = {
      {"int", {-2e9, 2e9}},        {"unsigned", {0, 4e9}, true},  {"long", Anything},
      {"size_t", {0, 1e19}, true}, {"short", {-32768, 32767}},    {"unsigned char", {0, 255}},
      {"long long", Anything},     {"unsigned short", {0, 65535}}};
  if (scope.isTemplate && random.chance(25))
    return {"T", {-32768, 32767}};
  return random.chance(10 + scope.oddness) ? random.pick(types) : types.front();
}

Expression ExpressionGenerator::integerLeaf(const Scope &scope) {
  static const std::vector<Expression> usual = {
      {"n", SizeRange}, {"m", SizeRange}, {"m", SizeRange}, {"t", {0, 255}},  {"t", {0, 255}},
      {"k", {0, 8}},    constant("1", 1), constant("2", 2), constant("3", 3), constant("4", 4)};
  static const std::vector<Expression> odd = {{"u", {0, 16}, true},
                                              {"u", {0, 16}, true},
                                              {"wide", SizeRange},
                                              {"size", {0, 7}, true},
                                              {"small", {-16, 4}},
                                              {"bits.low", {-4, 3}},
                                              {"bits.high", {0, 15}},
                                              {"PITCH", {1, 4}},
                                              {"idx[9]", {0, 15}},
                                              constant("Width", 4),
                                              constant("Down", 3),
                                              constant("010", 8),
                                              constant("0xE", 14),
                                              constant("0b11", 3),
                                              constant("2u", 2, true),
                                              constant("3L", 3),
                                              constant("1ull", 1, true),
                                              constant("'\\2'", 2),
                                              constant("0", 0),
                                              constant("true", 1),
                                              constant("sizeof(short)", 2, true),
                                              unary("-", {"m", SizeRange}),
                                              unary("-", constant("1", 1))};
  static const std::vector<Expression> ofDevice = {{"threadIdx.x", {0, 127}, true},
                                                   {"threadIdx.y", {0, 3}, true},
                                                   {"blockIdx.x", {0, 1}, true},
                                                   {"blockDim.x", {4, 128}, true}};
  if (!scope.counters.empty() && random.chance(30))
    return random.pick(scope.counters);
  if (!scope.integers.empty() && random.chance(30))
    return random.pick(scope.integers);
  if (scope.isTemplate && random.chance(15))
    return {"N", {2, 4}};
  if (random.chance(10))
    return scope.isDeviceOnly ? random.pick(ofDevice) : Expression{"LANES", {3, 4}};
  return random.pick(random.chance(scope.oddness) ? odd : usual);
}

Expression ExpressionGenerator::cast(const Expression &value, const Scope &scope) {
  Scope anyType = scope;
  anyType.oddness = 100;
  IntegerType type = integerType(anyType);
  int spelling = random.between(0, 2);
  if (spelling == 0)
    return converted("static_cast<" + type.name + ">(" + value.text + ")", type, value);
  if (spelling == 1 && type.name.find(' ') == std::string::npos)
    return converted(type.name + "(" + value.text + ")", type, value);
  Expression result = converted("(" + type.name + ")" + value.at(Precedence::Unary), type, value);
  result.precedence = Precedence::Unary;
  return result;
}

Expression ExpressionGenerator::integerOperation(const Scope &scope, int size) {
  std::string sign = choose(scope, {"+", "+", "+", "-", "*", "*", "/", "%", "<<", "&"},
                            {"-", "/", "%", "<<", ">>", "&", "|", "^", "<", "==", "&&", "||"});
  int leftSize = random.between(0, size - 1);
  if (sign == "<<" || sign == ">>") {
    Expression left = integer(scope, size - 1);
    return product(left, sign, integerWithin({0, 3}, scope));
  }
  if ((sign == "/" || sign == "%") && random.chance(70)) {
    Expression left = integer(scope, size - 1);
    return binary(left, sign, integerWithin({1, 16}, scope));
  }
  Expression left = integer(scope, leftSize);
  Expression right = integer(scope, size - 1 - leftSize);
  // A constant divisor of 0 would not compile everywhere.
  if ((sign == "/" || sign == "%") && right.text.find_first_of("nmk") == std::string::npos)
    right = {"m", SizeRange};
  return sign == "*" ? product(left, sign, right) : binary(left, sign, right);
}

Expression ExpressionGenerator::integerCall(const Scope &scope, int size) {
  Expression value = integer(scope, size - 1);
  switch (random.between(0, 7)) {
  case 0:
    return {"kind(" + value.text + ")", {1, 9}};
  case 1:
    return {"sizeof(+" + value.at(Precedence::Postfix) + ")", {4, 8}, true};
  case 2:
    return {"idx[" + value.at(Precedence::BitAnd) + " & 7]", {0, 15}};
  case 3:
    return {"SAMPLE(" + value.text + ")"};
  case 4:
    return {"flat(" + value.text + ", " + integerLeaf(scope).text + ")"};
  case 5:
    return {"(void(0), " + value.text + ")", value.range, value.isUnsigned};
  case 6: {
    // The macro has no parentheses, so it is taken apart by whatever stands around it.
    Expression first = integerWithin({0, 4}, scope);
    Expression second = integerWithin({0, 4}, scope);
    return {"SUM(" + first.at(Precedence::Unary) + ", " + second.at(Precedence::Unary) + ")",
            {0, 8},
            first.isUnsigned || second.isUnsigned};
  }
  default:
    Expression doubled = binary(value, "+", value);
    return {"TWICE(" + value.text + ")", doubled.range, doubled.isUnsigned};
  }
}

Expression ExpressionGenerator::integer(const Scope &scope, int size) {
  if (size <= 0)
    return integerLeaf(scope);
  if (!random.chance(scope.oddness))
    return integerOperation(scope, size);
  int choice = random.between(0, 9);
  if (choice < 3)
    return integerCall(scope, size);
  Expression value = integer(scope, size - 1);
  if (choice < 6)
    return cast(value, scope);
  if (choice < 9)
    return unary(random.pick({"-", "-", "-", "~", "!", "+"}), value);
  Expression test = condition(scope);
  return conditional(test, value, integerLeaf(scope));
}

Expression ExpressionGenerator::integerWithin(Range range, const Scope &scope) {
  for (int size : {random.chance(scope.oddness) ? 2 : 0, random.chance(scope.oddness) ? 1 : 0, 0})
    if (Expression value = integer(scope, size); value.range.isWithin(range))
      return value;
  return constant("2", 2);
}

Expression ExpressionGenerator::index(const Scope &scope) {
  if (scope.counters.empty() || random.chance(30))
    return integer(scope, random.between(0, 2));
  Scope outside = outsideLoops(scope);
  Expression walk = random.chance(80) ? scope.counters.back() : random.pick(scope.counters);
  if (random.chance(scope.oddness))
    walk = random.chance(25) ? unary("-", walk) : binary(walk, "+", integerLeaf(outside));
  if (random.chance(15)) {
    walk = product(walk, "<<", integerWithin({0, 3}, outside));
  } else if (random.chance(80)) {
    Expression pitch = integer(outside, random.chance(scope.oddness) ? random.between(1, 2) : 0);
    if (random.chance(scope.oddness / 3)) {
      std::string sign = random.pick({"/", "%", ">>"});
      pitch = product(binary(pitch, sign, constant("3", 3)), "*", constant("2", 2));
    }
    walk = random.chance(75) ? product(walk, "*", pitch) : product(pitch, "*", walk);
  }
  for (int terms = random.chance(75) ? 1 : random.between(0, 2); terms > 0; --terms) {
    Expression term = integer(outside, random.chance(scope.oddness) ? 1 : 0);
    std::string sign = choose(scope, {"+"}, {"+", "-"});
    walk = random.chance(70) ? binary(walk, sign, term) : binary(term, sign, walk);
  }
  return random.chance(scope.oddness / 4) ? cast(walk, scope) : walk;
}

Expression ExpressionGenerator::element(const Scope &scope, bool isWritten) {
  if (random.chance(scope.oddness / 3))
    return {fill(random.pick({"own[$N & 3]", "((Pair *)out)[$x].b", "view($i, $u)", "cell",
                              "pair.a", "same"}),
                 scope)};
  std::string array = isWritten ? choose(scope, {"out", "out", "row"}, {"row", "either"})
                                : choose(scope, {"in", "in", "in", "mid", "mid", "out"},
                                         {"mid", "mid", "row", "either", "window"});
  Expression at = index(scope);
  if (!random.chance(scope.oddness / 2))
    return {array + "[" + at.text + "]"};
  if (random.chance(25))
    return {at.at(Precedence::Postfix) + "[" + array + "]"};
  if (random.chance(30))
    return {"(" + array + " + " + at.at(Precedence::Product) + ")[1]"};
  return {"*(" + array + " + " + at.at(Precedence::Product) + ")", Anything, false,
          Precedence::Unary};
}

/// Never a constant: the compiler would fold a product of two, where it fuses any other.
Expression ExpressionGenerator::realLeaf(const Scope &scope) {
  if (!scope.reals.empty() && random.chance(35))
    return {random.pick(scope.reals)};
  if (random.chance(45))
    return element(scope, false);
  return {choose(scope, {"x", "x", "x", "z", "y"},
                 {"pair.a", "pair.b", "tally.seed", "float(v.y)", "same", "own[1]"})};
}

Expression ExpressionGenerator::real(const Scope &scope, int size) {
  if (size <= 0)
    return realLeaf(scope);
  Expression value = real(scope, size - 1);
  if (random.chance(scope.oddness / 3)) {
    if (random.chance(30))
      return unary("-", value);
    if (random.chance(50))
      return {fill(random.pick({"peek(in, $x)", "peek(own, $N & 3)", "AT($i, $u)",
                                scope.isDeviceOnly ? "__ldg(&in[$x])" : "*&in[$x]"}),
                   scope)};
    Expression test = condition(scope);
    return conditional(test, value, realLeaf(scope));
  }
  if (random.chance(35))
    return {
        choose(scope, {"sqrtf", "expf", "sinf", "curve", "fabsf"},
               {"weigh", "weigh", "square", "TWICE", "float", "[](float s) { return s / 3; }"}) +
        "(" + value.text + ")"};
  std::string sign = random.pick({"+", "-", "*", "*", "/"});
  int choice = random.between(0, 9);
  Expression other = choice < 2   ? Expression{random.pick({"0.3f", "1.7f", "2.5f", "1e-1f"})}
                     : choice < 5 ? integer(scope, random.between(0, 1))
                                  : realLeaf(scope);
  // An integer divisor may be a constant 0, which not every compiler takes.
  return random.chance(70) && (sign != "/" || choice >= 5) ? binary(value, sign, other)
                                                           : binary(other, sign, value);
}

Expression ExpressionGenerator::condition(const Scope &scope) {
  if (random.chance(15))
    return {
        random.pick({"in != nullptr", "x > 1.2f", "m != 0"}), {0, 1}, false, Precedence::Equality};
  if (random.chance(scope.oddness / 3)) {
    Expression first = condition(scope);
    if (random.chance(30))
      return unary("!", first);
    std::string sign = random.pick({"&&", "||"});
    return binary(first, sign, condition(scope));
  }
  Expression left = !scope.counters.empty() && random.chance(40)
                        ? scope.counters.back()
                        : Expression{random.pick({"n", "m", "k", "t"})};
  std::string sign = random.pick({">", ">", "<", ">=", "!=", "=="});
  return binary(left, sign, integerLeaf(scope));
}

Expression ExpressionGenerator::placeholder(char letter, const Scope &scope) {
  switch (letter) {
  case 'r':
    return real(scope, random.between(0, 2));
  case 'v':
    return real(outsideLoops(scope), random.between(0, 1));
  case 'n':
    return integer(scope, random.between(0, 2));
  case 'u':
    return integer(outsideLoops(scope), random.between(0, 1));
  case 'i':
    return scope.counters.empty() ? integerLeaf(scope) : scope.counters.back();
  case 'c':
    return condition(scope);
  case 'x':
    return index(scope);
  case 'e':
  case 'w':
    return element(scope, letter == 'w');
  default:
    llvm::report_fatal_error("a form has an unknown placeholder");
  }
}

std::string ExpressionGenerator::fill(const std::string &form, const Scope &scope) {
  std::string code;
  for (size_t at = 0; at < form.size(); ++at) {
    if (form[at] != '$') {
      code += form[at];
      continue;
    }
    char letter = form[++at];
    code += placeholder(llvm::toLower(letter), scope)
                .at(llvm::isUpper(letter) ? Precedence::Unary : Precedence::Conditional);
  }
  return code;
}

} // namespace testing
