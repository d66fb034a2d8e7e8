#include "KernelGenerator.h"

#include "StatementGenerator.h"
#include "Vocabulary.h"
#include "support/Sandbox.h"

namespace testing {

static std::string randomBody(Random &random, const Scope &scope) {
  StatementGenerator statements(random);
  // It goes first, before any thread can return.
  bool isCollective = scope.isDeviceOnly && random.chance(18);
  std::string code = isCollective ? statements.collective(scope) : "";
  if (random.chance(70))
    code += statements.ordinaryLoop(scope);
  if (!isCollective || random.chance(30))
    code += statements.piece(scope);
  return withLocals(code);
}

/// `@` stands for the kernel's name.
static std::string caller(const std::string &calls) { return kernel("@", "  " + calls); }

RandomKernel randomKernel(unsigned seed) {
  const std::string parameters = "(int m, int n, int t, float *out, const float *in, int *idx) {\n";
  const std::string arguments = "(m, n, t, out, in, idx);";
  Random random(seed);
  int frame = random.between(0, 99);
  Scope scope{.oddness = random.pick(std::vector{0, 10, 20, 30, 45, 60}),
              .isDeviceOnly = frame >= 10,
              .isTemplate = frame >= 10 && frame < 20};
  std::string body = randomBody(random, scope);
  std::string source;
  if (!scope.isDeviceOnly) {
    source = "__host__ __device__ void @_body" + parameters + body + "}\n" +
             caller("@_body" + arguments);
  } else if (scope.isTemplate) {
    std::string calls = "@_body<int, 4>" + arguments;
    if (random.chance(50))
      calls += "\n  @_body<" + random.pick({"long, 4>", "short, 2>", "int, 3>"}) + arguments;
    source = "template <class T, int N>\n__device__ void @_body" + parameters + body + "}\n" +
             caller(calls);
  } else if (frame < 28) {
    source = "__device__ void @_body" + parameters + body + "}\n" + caller("@_body" + arguments);
  } else if (frame < 34) {
    source = "struct @_work {\nint n, m;\n"
             "__device__ void operator()(float *out, const float *in, int *idx, int t) {\n" +
             body + "}\n};\n" + caller("@_work{n, m}(out, in, idx, t);");
  } else {
    body.pop_back();
    source = kernel("@", body, random.chance(30));
  }
  return {named(source, "k" + std::to_string(seed)), !scope.isDeviceOnly};
}

} // namespace testing
