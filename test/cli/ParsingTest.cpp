// Syntax that nvcc takes and Clang does not, and the shortcuts taken inside Clang's parser.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("a register in PTX assembly may have one percent sign") {
  Sandbox box;
  box.write("a.cu", R"(template <int N> __device__ int lane() {
  int at;
  asm("mov.u32 %0, %laneid;" : "=r"(at));
  asm("{ .reg .u32 %r9; mov.u32 %r9, %%tid.x; add.u32 %0, %0, %r9; }" : "+r"(at));
  return at + N;
}
__global__ void k(int *p) { p[lane<1>()] = 0; }
__global__ void broken(int *p) { asm("mov.u32 %0, %7;" : "=r"(*p)); }
)");
  CHECK_THAT(box.lint({"a.cu"}).err,
             Contains("1 kernel analysed, 1 skipped") && Contains("'broken'"));
}

TEST_CASE("a launch's brackets may have spaces anywhere") {
  std::string launch =
      GENERATE("< < < 1, 2048 >>>", "< <<1, 2048> >>", "< < <1, 2048> > >", "<< \\\n<1, 2048>>>");
  CHECK(warningsOf("gpu-invalid-launch", R"(template <class T> struct Box {};
template <class T> bool operator<(Box<T>, Box<T>);
bool less = operator< <int>(Box<int>(), Box<int>());
Box<Box<Box<int> > > nested;
__global__ void k() {}
void run() { k)" + launch + "(); }\n",
                   "a.cu") == 1);
}

TEST_CASE("an enumeration is compared by its own operator, wherever that is declared") {
  auto comparing = [](const std::string &before, const std::string &after) {
    return warningsOf("gpu-out-of-bounds", "enum class Kind { Small, Large };\n" + before + R"(
template <Kind K> __global__ void k(int *out) {
  int own[2] = {};
  *out = own[K == Kind::Small ? 2 : 0];
}
)" + after + "\nvoid run(int *out) { k<Kind::Small><<<1, 1>>>(out); }\n");
  };
  CHECK(comparing("", "") == 1);
  CHECK(comparing("constexpr bool operator==(Kind, Kind) { return false; }", "") == 0);
  CHECK(comparing("", "constexpr bool operator==(Kind, Kind) { return false; }") == 0);
}

/// Whether the index is seen to be 3, which is one too many.
static bool isPastEnd(const std::string &index) {
  return warningsOf("gpu-out-of-bounds", R"(#define CALL(it, member) it.member<2>(1)
#define BELOW(it) it.size<N
#define ABOVE(it) it.size>(N)
template <int N> struct Tile {
  static constexpr int size = 1;
  template <int M> struct Part { using Index = int; };
  template <int M> static __device__ int at(int i) { return M + i; }
};
template <int N> struct Wide : Tile<N> {
  __device__ int last() { return this->at<N>(1); }
};
template <int N> struct Mixed { template <int M> static __device__ int at(int); };
template <> struct Mixed<2> { static constexpr int at = 1; };
template <int N, class T> struct Partly { template <int M> static __device__ int at(int); };
template <class T> struct Partly<2, T> { static constexpr int at = 1; };
template <int N> struct Only;
template <> struct Only<0> {};
template <> struct Only<2> : Tile<2> {};
__device__ int pick(bool, bool) { return 3; }
template <int N, class T> __global__ void k(int *out, T any) {
  using Alias = Tile<N>;
  Alias tile, *pointer = &tile;
  Wide<N> wide;
  int own[3] = {};
  *out = own[)" + index + "];\n}\nvoid run(int *out) { k<2><<<1, 1>>>(out, Tile<1>()); }\n",
                    "a.cu") == 1;
}

TEST_CASE("a member template of a class template needs no keyword, as under nvcc") {
  CHECK(isPastEnd(GENERATE("tile.at<N>(1)", "pointer->at <N ? 2 : 0>(1)", "Tile<N>::at<N + 0>(1)",
                           "wide.at<N>(1)", "wide.last()", "Only<N>::at<N>(1)", "CALL(tile, at)",
                           "typename Tile<N>::Part<2>::Index(3)")));
}

TEST_CASE("comparisons that look like a template's arguments stay comparisons") {
  CHECK(isPastEnd(GENERATE("pick(tile.size<N, N>(1))", "pick(T::size<N, N>(1))",
                           "any.size<N or any.size>(N) ? 3 : 0", "BELOW(any) ? 3 : 0",
                           "Mixed<N>::at < N ? 3 : 0", "Partly<N, T>().at < N ? 3 : 0")));
}

TEST_CASE("constant arithmetic keeps the rules of its types") {
  CHECK(isPastEnd(GENERATE("(2U - 3U) % 4", "7 / N", "(N - 5) / -1", "65536U * 65536U + 3",
                           "(N > 1) + (N != 2) + N", "(unsigned char)(N + 257)")));
}
