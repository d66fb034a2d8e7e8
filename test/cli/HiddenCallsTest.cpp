// Calls that the source does not spell where they happen.
#include "support/Sandbox.h"

using namespace testing;

namespace {

bool hasFix(const std::string &check, const std::string &source) {
  Sandbox box;
  box.write("a.cu", source);
  Linted linted = box.lint({"--checks=-*," + check, "a.cu"});
  INFO(source << linted.err);
  REQUIRE(linted.findings.size() == 1);
  return linted.findings.front().fix != "none";
}

const std::string Conflict = R"(
  __shared__ float tile[32][32];
  tile[threadIdx.x & 31][0] = 1;
  __syncthreads();
  sink = tile[0][threadIdx.x & 31];
)";

std::string filling(const std::string &floats) {
  return "__shared__ float rest[" + floats + "];\nrest[threadIdx.x] = sink;\nsink = rest[7];\n";
}

} // namespace

TEST_CASE("padding counts the shared memory on both sides of a hidden call") {
  auto [declarations, use] = GENERATE(table<std::string, std::string>({
      {"template <class F> __device__ void run(F f) { f(); }", "run(helper);"},
      {"struct A { __device__ virtual void f() {} };\n"
       "struct B : A { __device__ void f() override { helper(); } };",
       "B b; A &a = b; a.f();"},
      {"struct A { __device__ ~A() { helper(); } };", "A a;"},
      {"struct A { __device__ ~A() { helper(); } };\nstruct B { A a; };", "B b;"},
      {"struct A { int x = helper(); };", "A a;"},
      {"__device__ void run(int = helper()) {}", "run();"},
      {"struct A { __device__ A(int) { helper(); } };\nstruct B : A { using A::A; };", "B b(1);"},
      {"struct A { __device__ void *operator new(size_t) { helper(); return &sink; } };", "new A;"},
      {"struct A { __device__ void operator delete(void *) { helper(); } };", "delete (A *)&sink;"},
  }));
  auto source = [&](const std::string &inHelper, const std::string &inKernel,
                    const std::string &call) {
    return "__device__ float sink;\n__device__ int helper() {\n" + inHelper + "return 0;\n}\n" +
           declarations + "\n__global__ void k() {\n" + inKernel + call + "\n}\n";
  };
  CHECK_FALSE(hasFix("gpu-bank-conflict", source(Conflict, filling("11264"), use)));
  CHECK_FALSE(hasFix("gpu-bank-conflict", source(filling("11264"), Conflict, use)));
  CHECK(hasFix("gpu-bank-conflict", source(filling("256"), Conflict, "helper();")));
}

TEST_CASE("no barrier goes into a constructor that another may inherit") {
  std::string racing =
      "(float *cells) {\n  cells[threadIdx.x] = 1;\n  sink = cells[threadIdx.x ^ 64];\n}";
  auto source = [](const std::string &declarations, const std::string &use) {
    return "#define sink cells[512 + threadIdx.x]\n" + declarations +
           "\n__global__ void k() {\n  __shared__ float cells[1024];\n  " + use + "\n}\n";
  };
  CHECK(hasFix("gpu-data-race", source("__device__ void step" + racing, "step(cells);")));
  CHECK_FALSE(
      hasFix("gpu-data-race",
             source("struct A { __device__ A" + racing + " };\nstruct B : A { using A::A; };",
                    "A a(cells);\n  __syncthreads();\n  if (threadIdx.x == 1) B b(cells);")));
}

TEST_CASE("an instantiation that a constant table passes over gets no warning") {
  auto picking = [](const std::string &use) {
    return warningsOf("gpu-bank-conflict", R"(
template <int N> __device__ void rows(float *p) {
  __shared__ float tile[256 * N];
  tile[threadIdx.x * N] = *p;
}
template <int N> __device__ void flat(float *p) { p[threadIdx.x] = N; }
struct Steps { void (*step)(float *); };
template <int N> constexpr __device__ Steps table(bool wide) { return {wide ? rows<N> : flat<N>}; }
template <int N> constexpr __device__ auto pick(bool wide) { return table<N>(wide).step; }
__global__ void k(float *p, bool wide) {
  )" + use + "\n  step(p);\n}\n");
  };
  CHECK(picking("constexpr auto step = pick<32>(false);") == 0);
  CHECK(picking("constexpr auto step = pick<32>(true);") == 1);
  CHECK(picking("constexpr Steps all[] = {table<32>(false), table<32>(true)};\n  auto step = "
                "all[wide].step;") == 1);
  CHECK(picking("auto step = pick<32>(wide);") == 1);
  CHECK(picking("constexpr auto step = pick<32>(false);\n  (wide ? rows<32> : step)(p);") == 1);
}

TEST_CASE("a table without parameters instantiates what may run, and nothing else") {
  auto picking = [](const std::string &use) {
    return warningsOf("gpu-bank-conflict", R"(
template <int N> __device__ void store(float *p) {
  __shared__ float tile[256 * N];
  tile[threadIdx.x * N] = *p;
}
template <int N> __device__ void rows(float *p) { store<N>(p); }
template <int N> __device__ void flat(float *p) { p[threadIdx.x] = N; }
using Step = void (*)(float *);
__device__ bool isWide;
template <bool Wide> constexpr __device__ Step table() { return Wide ? rows<32> : flat<32>; }
template <bool Wide> constexpr __device__ Step late() { return Wide || isWide ? rows<32> : flat<32>; }
template <int N> constexpr __device__ Step running() {
  return __builtin_is_constant_evaluated() ? flat<N> : rows<N>;
}
__global__ void k(float *p) { )" + use + " }\n");
  };
  CHECK(picking("table<false>()(p);") == 0);
  CHECK(picking("table<true>()(p);") == 1);
  CHECK(picking("table<false>()(p); table<true>()(p);") == 1);
  CHECK(picking("table<true>()(p); table<false>()(p);") == 1);
  CHECK(picking("table<false>()(p); rows<32>(p);") == 1);
  CHECK(picking("rows<32>(p); table<false>()(p);") == 1);
  CHECK(picking("late<false>()(p);") == 1);
  CHECK(picking("running<32>()(p);") == 1);
}

TEST_CASE("a function that leaves a table in some other way than as its result is still seen") {
  std::string body = GENERATE(
      "constexpr Step step = rows<N>; return [](float *p) { step(p); };",
      "constexpr Step step = rows<N>; return +[](float *p) { step(p); };",
      "constexpr Step step = rows<N>;\n"
      "struct Own { __device__ void operator()(float *p) const { step(p); } }; return Own();",
      "return &through<Steps{rows<N>}>;", "return Aliased<N>();",
      "constexpr Steps steps{rows<N>}; return Holder<steps>();");
  Sandbox box;
  box.write("a.hip", R"(
template <int N> __device__ void rows(float *p) { float own[2] = {}; own[N] = *p; *p = own[0]; }
using Step = void (*)(float *);
struct Steps { Step only; };
template <Steps S> __device__ void through(float *p) { S.only(p); }
template <Steps S> struct Holder { __device__ void operator()(float *p) const { S.only(p); } };
template <int N> using Aliased = Holder<Steps{rows<N>}>;
template <int N> constexpr __device__ auto table() { )" +
                         body + " }\n__global__ void k(float *p) { table<5>()(p); }\n");
  CHECK_THAT(box.tidy({"--sdk=none", "a.hip", "--", "-std=c++20"}).out,
             Contains("lies past the end"));
}

TEST_CASE("a header's helper that a kernel calls through a pointer is searched for bugs") {
  Sandbox box;
  box.write("steps.h", R"(
inline __device__ void last(float *p) { float own[2] = {}; own[2] = *p; *p = own[0]; }
inline __device__ void first(float *p) { *p = 0; }
)");
  auto lint = [&](const std::string &call) {
    box.write("a.hip",
              "#include \"steps.h\"\n__global__ void k(float *p, bool b) { " + call + " }\n");
    return box.tidy({"--sdk=none", "a.hip"}).out;
  };
  CHECK_THAT(lint("auto step = b ? last : first; step(p);"), Contains("lies past the end"));
  CHECK_THAT(lint("first(p);"), !Contains("lies past the end"));
}
