#include "Vocabulary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace testing {

std::string preamble(Language language) {
  std::string runtime = language == Language::Hip ? "#include <hip/hip_runtime.h>\n" : R"(
#include <cuda_runtime.h>
#define __shfl(v, lane) __shfl_sync(~0u, v, lane)
#define __shfl_up(v, by) __shfl_up_sync(~0u, v, by)
#define __shfl_down(v, by) __shfl_down_sync(~0u, v, by)
#define __shfl_xor(v, by) __shfl_xor_sync(~0u, v, by)
#define __ballot(vote) __ballot_sync(~0u, vote)
)";
  return runtime + R"(#define BOTH __host__ __device__
#define TWICE(v) ((v) + (v))
#define SUM(a, b) a + b
#define PITCH (m & 3) + 1
#define AT(r, c) in[(r) * m + (c)]
#define SAMPLE(v) ((Sample)(v))
#define UNROLLED_STEP(s) s _Pragma("unroll")
#ifdef __HIP_DEVICE_COMPILE__
#define LANES 4
#else
#define LANES 3
#endif
typedef int Sample;
constexpr int Width = 4;
enum Axis { Across = 1, Down = 3 };
__device__ int stamps;
struct Pair { float a, b; };
struct Bits { int low : 3; unsigned high : 4; };
struct Tally {
  mutable int calls;
  float seed;
  BOTH float next() const { return seed + ++calls; }
};
struct Ticket {
  int number;
  BOTH explicit Ticket(int &last) : number(last = (last + 1) & 7) {}
};
struct Stamp {
  int number;
  __device__ Stamp() : number(++stamps & 7) {}
};
struct Doubler {
  float &target;
  BOTH ~Doubler() { target *= 1.25f; }
};
struct View {
  float *data;
  int pitch;
  BOTH float &operator()(int r, int c) const { return data[r * pitch + c]; }
};
BOTH inline float curve(float v) { return v / (1.0f + v * v); }
BOTH inline float peek(const float *p, int at) { return p[at]; }
BOTH inline int flat(int r, int c, int pitch = 4) { return r * pitch + c; }
BOTH inline void nudge(float &v) { v += 0.25f; }
BOTH inline void poke(float *p) { p[1] += 0.5f; }
BOTH inline float weigh(float &v, int plus = 0) { return v / 3.0f + plus; }
BOTH inline float weigh(const float &v, int plus = 0) { return v / 5.0f + plus; }
BOTH inline float weigh(float &&v, int plus = 0) { return v / 7.0f + plus; }
BOTH inline int kind(const int &) { return 1; }
BOTH inline int kind(int &&) { return 2; }
template <class T> BOTH int kind(T) { return sizeof(T) + (T(-1) > 0); }
template <class T> BOTH T square(T v) { return v * v; }
BOTH inline float noise(float v) {
#ifndef __HIP_DEVICE_COMPILE__
#ifndef __CUDA_ARCH__
  static int calls;
  v += ++calls % 5;
#endif
#endif
  return v / 3.0f;
}
)";
}

bool mentions(const std::string &code, const std::string &name) {
  auto isLetter = [&](size_t at) {
    return at < code.size() && (llvm::isAlnum(code[at]) || code[at] == '_');
  };
  for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1))
    if (!isLetter(at - 1) && !isLetter(at + name.size()))
      return true;
  return false;
}

std::string withLocals(const std::string &statements) {
  struct Local {
    std::string name;
    std::string declaration;
    /// What statements may change of it.
    std::string result;
  };
  // Each uses only those before it. None loads through `in` or `out`, which may be null.
  static const std::vector<Local> locals = {
      {"k", "int k = idx[t] & 3;", "k"},
      {"u", "unsigned u = n < 0 ? 0 : n;"},
      {"wide", "long wide = m;"},
      {"size", "size_t size = m & 7;"},
      {"small", "signed char small = -m;"},
      {"word", "unsigned word = idx[1] * 0x9e3779b9u + 0x80706050u;"},
      {"hash", "unsigned long long hash = 1;", "hash % 65521"},
      {"x", "float x = idx[2] * 0.3f + 0.5f;", "x"},
      {"y", "float y = 0.5f;", "y"},
      {"z", "float z = 1.25f;", "z"},
      {"own", "float own[4] = {x, 0.3f, z, x + z};", "own[0] + own[1] + own[2] + own[3]"},
      {"v", "float4 v = make_float4(x, z, 0.7f, x * x);", "v.z"},
      {"bytes", "uchar4 bytes = make_uchar4(word, 250, t, m);"},
      {"ints", "int4 ints = make_int4(n, -m, t, word);"},
      {"pair", "Pair pair = {x, z};", "pair.a + pair.b"},
      {"bits", "Bits bits = {m % 4, u & 7};", "bits.low"},
      {"tally", "const Tally tally = {0, x};", "tally.calls"},
      {"mid", "const float *mid = in + 2048;"},
      {"window", "const float *window = in + 3 * t + 1;"},
      {"row", "float *row = out + 512 + 8 * t;"},
      {"either", "float *either = m > 2 ? row : out;"},
      {"view", "View view = {out, 4};"},
      {"cell", "float &cell = out[t];"},
      {"same", "float &same = z;"},
      {"grow", "auto grow = [&] { x *= 1.25f; };"},
  };
  std::string code = statements;
  std::string results;
  for (const Local &local : llvm::reverse(locals)) {
    if (!mentions(code, local.name))
      continue;
    code = "  " + local.declaration + "\n" + code;
    if (!local.result.empty())
      results += (results.empty() ? "" : " + ") + local.result;
  }
  // The condition lets a kernel that only reads survive a null `out`.
  return results.empty() ? code : code + "  if (out)\n    out[3584 + t] = " + results + ";\n";
}

} // namespace testing
