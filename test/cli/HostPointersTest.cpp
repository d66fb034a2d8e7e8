// What the host's code shows of a kernel's pointers is never assumed away.
#include "support/Sandbox.h"

using namespace testing;

namespace {

bool offersFix(const std::string &check, const std::string &source) {
  Sandbox box;
  box.write("a.hip", "#include <hip/hip_runtime.h>\n#include <iterator>\n" + source);
  Linted linted = box.lint({"--checks=-*," + check, "a.hip"});
  REQUIRE(linted.kernels == 1);
  return llvm::any_of(linted.findings, [](const Found &it) { return it.fix != "none"; });
}

} // namespace

TEST_CASE("one array is one array, however a launch spells it") {
  auto [arguments, isApart] = GENERATE(table<std::string, bool>({
      {"d, other", true},
      {"d, &*d", false},
      {"d, alias", false},
      {"this->own, own", false},
      {"block->cells, (float *)block", false},
      {"(float *)block, &block->scale", false},
  }));
  CAPTURE(arguments);
  CHECK(offersFix("gpu-loop-invariant", R"(struct Block { float scale, cells[64]; };
__global__ void k(float *out, const float *s, int n) {
  for (int i = 0; i < n; ++i)
    out[i] += s[0];
}
struct Host {
  float *own;
  void run(float *d, float *other, Block *block) {
    float *&alias = d;
    k<<<1, 1>>>()" + arguments + ", 4);\n  }\n};\n") == isApart);
}

TEST_CASE("a launch may pass an element by reference, or a global that the kernel names") {
  auto [load, arguments, isApart] = GENERATE(table<std::string, std::string, bool>({
      {"s + table[0]", "d, other[0]", true},
      {"s", "d, d[0]", false},
      {"table[0]", "table, other[0]", false},
  }));
  CAPTURE(arguments);
  CHECK(offersFix("gpu-loop-invariant", R"(__managed__ float table[256];
__global__ void k(float *out, const float &s, int n) {
  for (int i = 0; i < n; ++i)
    out[i] += sqrtf()" + load + ");\n}\nvoid run(float *d, float *other) { k<<<1, 1>>>(" +
                                            arguments + ", 4); }\n") == isApart);
}

TEST_CASE("a pointer that the host has moved is not assumed to be aligned") {
  auto [host, isAligned] = GENERATE(table<std::string, bool>({
      {"float *q = d, *r = q; start(r);", true},
      {"start(d + 1);", false},
      {"float *q = std::next(d); start(q);", false},
      {"struct Skip { static void one(float *&p) { ++p; } }; Skip::one(d); start(d);", false},
      {"struct Same { static float *of(float *p) { return p; } }; start(Same::of(d));", true},
      {"struct Next { static float *of(float *p) { return p + 1; } }; start(Next::of(d));", false},
      {"struct Block { float head, cells[64]; }; start(((Block *)d)->cells);", false},
      {"start(((float (*)[65])d)[1]);", false},
      {"float *q = d + 1, *r = q; start(r);", false},
      {"float *q; q = d; q += 1; start(q);", false},
      {"float *q = skips ? &d[1] : d; start(q);", false},
      {"struct { float *p; } s{d + 1}; start(s.p);", false},
  }));
  CAPTURE(host);
  CHECK(offersFix("gpu-adjacent-access", R"(__global__ void k(float *p) {
  int i = threadIdx.x * 4;
  p[i] = p[i] * p[i + 1] * p[i + 2] * p[i + 3];
}
static void start(float *p) { k<<<1, 32>>>(p); }
void run(bool skips) { float *d; hipMalloc(&d, 4096); )" +
                                             host + " }\n") == isAligned);
}

TEST_CASE("no pointer is restricted whose memory comes by reference too") {
  std::string element = GENERATE("other[0]", "out[0]");
  CHECK(offersFix("gpu-missing-restrict",
                  R"(__device__ void fill(float *out, const float *in, const float &x, int n) {
  for (int i = 0; i < n; ++i) {
    out[i] = in[0] + x;
    out[i + n] = in[0] + in[i] + x;
  }
}
__global__ void k(float *__restrict__ other, float *out, const float *in, int n) { fill(out, in, )" +
                      element + ", n); }\n") == (element == "other[0]"));
}

TEST_CASE("two fields that a launch fills from one pointer are one array") {
  auto [fields, isApart] = GENERATE(table<std::string, bool>(
      {{"{a}, {b}", true}, {"{a}, {a}", false}, {"{held.p}, {held.p}", false}}));
  CAPTURE(fields);
  CHECK(offersFix("gpu-loop-accumulator", R"(struct In { float *from; };
struct Out { float *to; };
struct Both { In in; Out out; };
__global__ void k(Both both, int n) {
  for (int i = 0; i < n; ++i)
    both.out.to[0] += both.in.from[i];
}
struct Held { float *p; };
void run(float *a, float *b, Held held) { k<<<1, 1>>>(Both{)" +
                                              fields + "}, 4); }\n") == isApart);
}

TEST_CASE("a static local keeps the pointer of its first call") {
  std::string storage = GENERATE("", "static ");
  Sandbox box;
  box.write("a.hip", R"(#include <hip/hip_runtime.h>
static __global__ void k(float *a, float *b, const float *in) { a[0] = in[0] + 1; b[0] = in[0] * 2; }
static void start(float *a, float *b, float *in) { )" +
                         storage + R"(float *const kept = in; k<<<1, 1>>>(a, b, kept); }
void run() {
  float *x, *y, *z;
  hipMalloc(&x, 64);
  hipMalloc(&y, 64);
  hipMalloc(&z, 64);
  start(x, y, z);
  start(z, y, x);
})");
  CHECK((box.lint({"--checks=-*,gpu-missing-restrict", "a.hip"}).findings.at(0).fix == "safe") ==
        storage.empty());
}
