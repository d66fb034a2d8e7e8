#include "KernelGenerator.h"

#include "support/Sandbox.h"

#include "llvm/Support/FormatVariadic.h"

namespace testing {

template <class... Parts>
static std::string compose(const std::string &form, const Parts &...parts) {
  return llvm::formatv(false, form.c_str(), parts...);
}

std::string KernelGenerator::preamble() {
  return R"(#include <hip/hip_runtime.h>
#define TWICE(v) ((v) + (v))
constexpr int Width = 4;
struct Pair { float a, b; };
__device__ float curve(float v) { return v / (1.0f + v * v); }
__device__ float peek(const float *p, int at) { return p[at]; }
__device__ void nudge(float &v) { v += 0.25f; }
__device__ void poke(float *p) { p[1] += 0.5f; }
)";
}

std::string KernelGenerator::integer(const Scope &scope, int size) {
  if (size == 0) {
    if (!scope.counters.empty() && random.chance(40))
      return random.pick(scope.counters);
    return random.chance(25) ? random.pick({"1", "2", "3", "Width", "2u"})
                             : random.pick(scope.integers);
  }
  std::string left = integer(scope, size - 1);
  std::string right = integer(scope, 0);
  return compose(random.pick({"{0} + {1}", "{0} + {1}", "({0}) * {1}", "{1} * 4 + {0}",
                              "(({0}) << 1)", "({0}) / {1}", "({0}) % 3", "idx[{1} & 7]",
                              "min(int({0}), int({1}))", "(unsigned char)({0})"}),
                 left, right);
}

std::string KernelGenerator::index(const Scope &scope) {
  return integer(scope, random.between(0, 2));
}

std::string KernelGenerator::element(const Scope &scope, bool isWritten) {
  std::string array = isWritten ? random.pick({"out", "out", "row", "either"})
                                : random.pick({"in", "in", "in", "out", "row", "either"});
  std::string first = index(scope);
  std::string second = integer(scope, 0);
  return compose(
      random.pick({"{0}[{1}]", "{0}[{1}]", "{0}[{1}]", "{0}[{1}]", "*({0} + ({1}))", "{0}[t]",
                   "tile[{2}][t & 3]", "own[{2} & 3]", "((Pair *)out)[{1}].b"}),
      array, first, second);
}

std::string KernelGenerator::real(const Scope &scope, int size) {
  if (size == 0) {
    if (random.chance(40))
      return element(scope, false);
    return random.chance(20) ? random.pick({"0.3f", "1.7f", "v.y"}) : random.pick(scope.reals);
  }
  std::string left = real(scope, size - 1);
  std::string right = real(scope, 0);
  std::string count = integer(scope, 1);
  std::string test = condition(scope);
  return compose(random.pick({"{0} + {1}", "{0} * {1}", "{1} * 0.7f - {0}", "({0}) / {1}",
                              "sqrtf({0})", "curve({0})", "TWICE({0})", "({0}) * ({2})",
                              "({3} ? {0} : {1})", "peek(in, {2})", "__ldg(in + ({2}))"}),
                 left, right, count, test);
}

std::string KernelGenerator::condition(const Scope &scope) {
  std::string left = integer(scope, 0);
  std::string right = integer(scope, 0);
  return compose(random.pick({"{0} > {1}", "{0} != {1}", "idx[{0} & 7] > 7", "m != 0",
                              "in != nullptr", "x > 1.2f"}),
                 left, right);
}

std::string KernelGenerator::pragma() {
  if (!random.chance(25))
    return "";
  return "#pragma " +
         random.pick({"unroll", "unroll", "unroll 2", "unroll 3", "unroll 4", "nounroll",
                      "clang loop unroll(full)", "clang loop distribute(enable)",
                      "clang loop distribute(enable)",
                      "clang loop distribute(enable) unroll_count(2)"}) +
         "\n";
}

std::string KernelGenerator::header(const std::string &counter, const Scope &scope) {
  std::string type = random.pick({"int", "int", "int", "unsigned", "size_t", "long", "short"});
  std::string bound = random.chance(25) && !scope.counters.empty()
                          ? scope.counters.back()
                          : random.pick({"n", "n", "m", "3", "4", "Width", "2 * m"});
  // A negative bound would make an unsigned loop endless.
  if (bound == "n" && (type == "unsigned" || type == "size_t"))
    bound = "u";
  return compose(
      random.pick({"for ({0} {1} = 0; {1} < {2}; ++{1})", "for ({0} {1} = 0; {1} < {2}; ++{1})",
                   "for ({0} {1} = 1; {1} <= {2}; {1} += 2)", "for ({0} {1} = {2}; {1} > 0; --{1})",
                   "for ({0} {1} = t; {1} < t + 3; {1}++)",
                   "for ({0} {1} = threadIdx.x; {1} < {2}; {1} += blockDim.x)",
                   "for ({0} {1} = 1; {1} < {2}; {1} *= 2)",
                   "for ({0} {1} = 0; {1} < idx[9] && {1} < 5; ++{1})",
                   "for ({0} {1} = m; {2} > {1}; {1} = {1} + 1)"}),
      type, counter, bound);
}

std::string KernelGenerator::loop(const Scope &scope) {
  std::string counter = fresh("i");
  Scope inner = scope;
  inner.counters.push_back(counter);
  ++inner.depth;
  std::string request = pragma();
  if (random.chance(85)) {
    std::string head = header(counter, scope);
    return request + scope.indent + head + body(inner);
  }
  inner.indent += "  ";
  std::string bound = random.pick({"n", "m", "3"});
  std::string code = body(inner);
  return compose(
      random.pick({"{0}{{\n{0}  int {1} = -1;\n{4}{0}  while (++{1} < {2}){3}{0}}\n",
                   "{0}{{\n{0}  int {1} = 0;\n{4}{0}  do{3}{0}  while (++{1} < {2});\n{0}}\n"}),
      scope.indent, counter, bound, code, request);
}

std::string KernelGenerator::contiguousLoop(const Scope &scope) {
  std::string request = pragma();
  std::string counter = fresh("i");
  std::string code;
  for (int count = random.between(1, 3); count > 0; --count) {
    std::string target = random.pick({"out[{0}]", "row[{0}]", "row[{0} + 1]", "row[{0} + 4]",
                                      "out[{0} + 128]", "idx[{0} + 32]"});
    std::string source = random.pick(
        {"in[{0}]", "in[{0} + 4 * m]", "row[{0}]", "row[{0} + 2]", "row[{0} + 8]", "in[0]", "{0}"});
    code += scope.indent + "  " +
            compose(target + random.pick({" = ", " += "}) + source + " * 0.7f + 1.0f;\n", counter);
  }
  std::string bound = random.pick({"4 * m", "2 * n", "8", "16", "(n & ~3)"});
  return request + compose("{0}for (int {1} = 0; {1} < {2}; ++{1}) {{\n{3}{0}}\n", scope.indent,
                           counter, bound, code);
}

std::string KernelGenerator::lanes(const Scope &scope) {
  std::vector<std::vector<std::string>> vectors = {
      {"v.x", "v.y", "v.z", "v.w"},
      {"bytes.x", "bytes.y", "bytes.z", "bytes.w"},
      {"own[3]", "own[1]", "own[2]", "own[0]"},
      {"in[m]", "in[m + 2]", "in[m + 4]", "in[m + 6]"},
      {"(word & 0xff)", "(word >> 8 & 0xff)", "(word >> 16 & 0xff)", "(word >> 24)"}};
  std::string form = random.pick({"{0} * {1}", "{0} + {1}", "{1} * {0}", "{0} - {1}", "{0} / {1}",
                                  "(double){0}", "{0} * {1} + x"});
  std::string type = random.pick({".3f", ".3f", "", ".5"});
  std::string code;
  for (const std::string &lane : vectors[random.between(0, 4)]) {
    std::string target = random.pick({"y += ", "y *= ", "y = y - ", "out[t] = "});
    code += scope.indent + target + compose(form, lane, random.number(1, 200) + type) + ";\n";
    if (random.chance(6))
      code += simpleStatement(scope);
  }
  return code;
}

std::string KernelGenerator::neighbours(const Scope &scope) {
  std::string base = random.pick({"4 * t", "4 * t", "u", "t", "2 * m"});
  if (!scope.counters.empty() && random.chance(50))
    base = "4 * " + scope.counters.back();
  std::string form = random.pick({"out[{0}] = in[{0}] * x;", "y += in[{0}];", "row[{0}] = x + {1};",
                                  "row[{0}] += y;", "out[{0}] = out[{0} + 1];"});
  std::string code;
  for (int lane = 0, count = random.between(2, 4); lane < count; ++lane) {
    code += scope.indent + compose(form, base + " + " + std::to_string(lane), lane) + "\n";
    if (random.chance(20))
      code += (random.chance(50) ? scope.indent + "if (m > 0)\n  " : "") + simpleStatement(scope);
  }
  return code;
}

std::string KernelGenerator::simpleStatement(const Scope &scope) {
  std::string target = element(scope, true);
  std::string value = real(scope, random.between(0, 2));
  std::string test = condition(scope);
  std::string count = integer(scope, 1);
  std::string form =
      random.pick({"{0} = {1};", "{0} = {1};", "{0} += {1};", "{0} += {1};", "out[t] += {1};",
                   "row[0] = row[0] * {1};", "y += {1};", "y += {1}; // note", "x = {1};",
                   "z = {1};", "k = ({3}) & 7;", "v.z = {1};"});
  if (random.chance(14))
    form = random.pick({"nudge(x);", "{{ z = out[t]; z += {1}; out[t] = z; }", "poke(row);",
                        "same *= 1.5f;", "grow();", "++row;", "idx[9] = ({3}) & 7;",
                        "atomicAdd(&idx[20], int({3}));", "__threadfence();", "if ({2}) return;"});
  if (scope.depth > 0 && random.chance(8))
    form = random.pick({"if ({2}) break;", "if ({2}) continue;"});
  return scope.indent + compose(form, target, value, test, count) + "\n";
}

std::string KernelGenerator::statement(Scope &scope) {
  int choice = random.between(0, 99);
  if (choice < (scope.depth == 0 ? 55 : 15) && scope.depth < 3)
    return random.chance(15) ? contiguousLoop(scope) : loop(scope);
  choice = random.between(0, 99);
  if (choice < 12) {
    std::string value = real(scope, random.between(0, 2));
    scope.reals.push_back(fresh("f"));
    return scope.indent + random.pick({"float ", "const float ", "auto "}) + scope.reals.back() +
           " = " + value + ";\n";
  }
  if (choice < 22) {
    std::string value = integer(scope, 1);
    scope.integers.push_back(fresh("a"));
    return scope.indent + random.pick({"int ", "unsigned ", "const long "}) +
           scope.integers.back() + " = " + value + ";\n";
  }
  if (choice < 32 && scope.indent.size() < 10) {
    std::string code = scope.indent + "if (" + condition(scope) + ")";
    code += body(scope);
    return random.chance(30) ? code + scope.indent + "else" + body(scope) : code;
  }
  if (choice < 44)
    return random.chance(50) ? lanes(scope) : neighbours(scope);
  return simpleStatement(scope);
}

std::string KernelGenerator::body(Scope scope) {
  std::string closing = scope.indent + "}\n";
  scope.indent += "  ";
  if (random.chance(25))
    return "\n" + (scope.depth < 2 && random.chance(40) ? loop(scope) : simpleStatement(scope));
  std::string code = " {\n";
  for (int count = random.between(1, 4); count > 0; --count)
    code += statement(scope);
  return code + closing;
}

std::string KernelGenerator::next(const std::string &name) {
  names = 0;
  Scope scope{{"m", "t", "k", "u"}, {"x", "x", "y", "z"}};
  std::string code = R"(  __shared__ float tile[40][4];
  for (auto &line : tile) line[t & 3] = 1.0f;
  __syncthreads();
  int k = idx[t] & 3;
  unsigned u = n < 0 ? 0 : n, word = idx[1] * 0x9e3779b9u;
  float x = idx[2] * 0.3f + 0.5f, y = 0.5f, z = 1.25f, own[4] = {x, y, z, x + z};
  float4 v = make_float4(x, z, y, x * x);
  uchar4 bytes = make_uchar4(word, 250, k, m);
  float *row = out + 256 + 64 * t, *either = m > 2 ? row : out;
  float &same = z;
  auto grow = [&] { y *= 1.25f; };
)";
  for (int count = random.between(1, 3); count > 0; --count)
    code += statement(scope);
  return kernel(name, code + "  out[1024 + t] = x + y + z + k + v.z + own[1] + tile[1][t & 3];",
                random.chance(35));
}

} // namespace testing
