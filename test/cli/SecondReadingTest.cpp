// Text that has a second reading, by a macro, an inclusion or an instantiation, beside text with
// one.
#include "support/Cpu.h"

using namespace testing;

namespace {

std::string defining(const std::string &macro, const std::string &value, bool isChosen) {
  std::string definition = "#define " + macro + " " + value + "\n";
  return isChosen ? "#ifndef " + macro + "\n" + definition + "#endif\n" : definition;
}

bool changes(const std::string &check, const std::string &code) {
  std::string source = "#include <hip/hip_runtime.h>\n" + code;
  INFO(source);
  return fixed(source, {"--fix-notes", "--checks=-*," + check}) != source;
}

const std::string Callees = R"(__device__ int third(const int &m) { return m / 3; }
__device__ int next(int &m) { return m++; }
struct Third { __host__ __device__ int operator()(int &m) const { return m / 3; } };
struct Next { __host__ __device__ int operator()(int &m) const { return m++; } };
)";

std::string either(const std::string &there, const std::string &here) {
  return "#ifdef OTHER\n" + there + "\n#else\n" + here + "\n#endif\n";
}

} // namespace

TEST_CASE("no accesses are proved apart by a branch on a chosen constant") {
  bool isChosen = GENERATE(false, true);
  auto [check, body] = GENERATE(table<std::string, std::string>({
      {"gpu-adjacent-access",
       "int x = cells[0];\ncells[m] = 77;\nint y = cells[1];\nidx[t] = x + y;"},
      {"gpu-vectorizable-loop", "for (int i = 0; i < 8; ++i)\n cells[i] = cells[m] + 1;"},
      {"gpu-expand-loop-pragma", "#pragma clang loop distribute(enable)\nfor (int i = 0; i < 8; "
                                 "++i) {\n cells[i] = i;\n cells[m] += 1;\n}"},
  }));
  CHECK(changes(check, defining("LOW", "8", isChosen) + "alignas(16) __device__ int cells[512];\n" +
                           kernel("k", "if (m < LOW || m > 400) return;\n" + body)) == !isChosen);
}

TEST_CASE("padding assumes that arrays of a chosen size still fit") {
  bool isChosen = GENERATE(false, true);
  Sandbox box;
  box.write("a.hip", defining("EXTRA", "64", isChosen) + R"(__global__ void k(float *out) {
  __shared__ float tile[32][32], more[EXTRA];
  unsigned x = threadIdx.x % 32;
  more[0] = 1;
  out[x] = tile[x][0] + more[1];
})");
  CHECK(box.lint({"--checks=-*,gpu-bank-conflict", "a.hip"}).findings.at(0).fix ==
        (isChosen ? "assumed" : "safe"));
}

TEST_CASE("no fix drops or adds a conversion that another value of a constant would notice") {
  bool isChosen = GENERATE(false, true);
  CHECK(changes("gpu-double-promotion", defining("K", "3.0", isChosen) +
                                            kernel("k", "out[t] = n / K * in[t];")) == !isChosen);
  CHECK(changes("gpu-loop-invariant",
                defining("START", "2", isChosen) +
                    kernel("k", "for (unsigned char i = START; i < n; ++i)\n idx[i] = 100 / m;")) ==
        !isChosen);
}

TEST_CASE("a count is followed to a chosen type, and to a template's default") {
  bool isChosen = GENERATE(false, true);
  auto [declaration, count] = GENERATE(table<std::string, std::string>({
      {"enum class Index : WORD {};", "int(Index(258)) - int(Index(254))"},
      {"template <int N = sizeof(WORD)> constexpr int width() { return N; }", "width()"},
      {"template <int N = sizeof(WORD)> constexpr int width = N;", "width<>"},
      {"template <int N = sizeof(WORD)> using Bytes = char[N];", "sizeof(Bytes<>)"},
  }));
  CHECK(changes("gpu-expand-loop-pragma", defining("WORD", "int", isChosen) + declaration + "\n" +
                                              kernel("k", "#pragma unroll\nfor (int i = 0; i < " +
                                                              count + "; ++i)\n idx[i] = i;")) ==
        !isChosen);
}

TEST_CASE("no call moves whose callee another build, or the linker, may replace") {
  auto [declaration, call, moves] = GENERATE(table<std::string, std::string, bool>({
      {"#define OP third", "OP(m)", true},
      {"using Op = Third;", "Op()(m)", true},
      {either("#define OP next", "#define OP third"), "OP(m)", false},
      {either("using Op = Next;", "using Op = Third;"), "Op()(m)", false},
      {either("#define OP Next", "#define OP Third"), "OP()(m)", false},
      {either("__device__ int third(int &m) { return m++; }", ""), "third(m)", false},
      {"__device__ __attribute__((weak)) int op(int &m) { return m / 3; }", "op(m)", false},
  }));
  CHECK(changes("gpu-loop-invariant",
                Callees + declaration + "\n" +
                    kernel("k", "for (int i = 0; i < n; ++i)\n idx[i] = " + call + " + i;")) ==
        moves);
}

TEST_CASE("no load moves on the word of a chosen memory space") {
  bool isChosen = GENERATE(false, true);
  CHECK(changes("gpu-loop-invariant",
                defining("TABLE", "__constant__", isChosen) + "TABLE float table[4];\n" +
                    kernel("k", "for (int i = 0; i < n; ++i)\n out[i] *= sqrtf(table[0]);")) ==
        !isChosen);
}

TEST_CASE("text that macros make two functions of gets no fix") {
  bool isTwice = GENERATE(false, true);
  Sandbox box;
  const std::string step = "__global__ void NAME(int *out, int n, int m) {\n  for (int i = 0; i < "
                           "n; ++i)\n    out[i] = OP(m) + i;\n}\n";
  box.write("step.h", step);
  auto including = [](const std::string &op) {
    return "#define NAME k_" + op + "\n#define OP " + op +
           "\n#include \"step.h\"\n#undef NAME\n#undef OP\n";
  };
  box.write("a.hip", Callees + including("third") + (isTwice ? including("next") : ""));
  box.tidy({"--fix", "a.hip"});
  CHECK((box.read("step.h") == step) == isTwice);
}

TEST_CASE("a lambda with an instantiation for the host alone gets no fix") {
  std::string host = GENERATE("", "void onHost(int *p) { filler(Next())(p, 3, 1); }\n");
  CHECK(changes("gpu-loop-invariant", Callees + R"(template <class F> auto filler(F f) {
  return [=](int *out, int n, int m) {
    for (int i = 0; i < n; ++i)
      out[i] = f(m) + i;
  };
}
template <class F> __global__ void k(F f, int *out, int n, int m) { f(out, n, m); }
void onDevice(int *p, int n) { k<<<1, 1>>>(filler(Third()), p, n, n); }
)" + host) == host.empty());
}

TEST_CASE("a total stays in memory where syntax that a template leaves open may read it") {
  auto [use, isKept] = GENERATE(table<std::string, bool>({
      {"log[i] = i;", true},
      {"log[i] = T(out[0]);", false},
      {"T copy(out[0]);\nlog[i] = copy;", false},
      {"log[i] = {out[0]};", false},
  }));
  CHECK(changes("gpu-loop-accumulator", R"(template <class T>
__global__ void k(float *out, const float *__restrict__ in, T *__restrict__ log, int n) {
  for (int i = 0; i < n; ++i) {
    out[0] += in[i];
)" + use + "\n}\n}\n") == isKept);
}
