// checks: gpu-loop-invariant
#include <hip/hip_runtime.h>

__device__ int ticks;
struct Ticker {
  int at;
  __device__ Ticker() : at(++ticks) {}
};

__global__ void elementsAreConstructed(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    Ticker two[2] = {};
    out[i] = ticks + two[0].at;
  }
}

__global__ void unevaluatedLoad(float *out, const float *in, int *idx, int n, int m) {
  idx[0] = __builtin_constant_p(in[0]) ? 0 : 0;
  float sum = 0.0f;
  for (int i = 0; i < n; ++i)
    sum += in[0] * i; // [remark safe]
  out[0] = sum;
}

__global__ void unevaluatedWrite(float *out, const float *in, int *idx, int n, int m) {
  int count = m;
  idx[0] = __builtin_choose_expr(1, 0, count = 4);
  float sum = 0.0f;
  for (int i = 0; i < count; ++i)
    sum += in[0] * i; // [remark none]
  out[0] = sum;
}

__global__ void temporaryIsChanged(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  for (int i = 0; i < n; ++i) {
    auto &&root = sqrtf(x); // [remark none]
    root += i;
    out[i] = root;
  }
}

__global__ void restrictEndsWithItsCall(float *out, const float *in, int *idx, int n, int m) {
  float *kept = out + 100;
  [&](float *__restrict__ p) { kept = p; }(out);
  float *other = nullptr;
  [&](float *__restrict__ p) { other = p; }(out);
  for (int i = 0; i < n; ++i)
    kept[i] = other[0] + out[1] + 1.0f;
}

__global__ void secondNameInCapture(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  for (int i = 0; i < n; ++i) {
    float own = sqrtf(x); // [remark safe]
    [&alias = own, i] { alias += i; }();
    out[i] = own;
  }
}

struct Tally {
  mutable int calls;
  float seed;
};

__global__ void mutableMember(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    const Tally tally{0, 0.5f * m};
    out[i] = ++tally.calls + expf(tally.seed);
  }
}

__device__ float which(float &&, int i) { return i + 1.0f; }
__device__ float which(const float &, int i) { return i + 2.0f; }

__global__ void constPicksAnotherOverload(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  for (int i = 0; i < n; ++i)
    out[i] = which(sqrtf(x), i); // [remark none]
}

__global__ void commaExpression(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0], y = in[1];
  for (int i = 0; i < n; ++i)
    out[i] = i * (y, sqrtf(x)); // [remark none]
}

__global__ void counterMacro(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  for (int i = 0; i < n; ++i)
    out[i] = i * sqrtf(x + (__COUNTER__ & 0)); // [remark none]
}

typedef int Sample;
#define AS_SAMPLE(x) ((Sample)(x))

__global__ void typeHiddenInMacro(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    typedef signed char Sample;
    out[i] = i * expf(AS_SAMPLE(m * 64) / 64); // [remark none]
  }
}

__device__ float element(const float *p, int at) { return *(p + at); }

__global__ void conditionKeepsIndexValid(float *out, const float *in, int *idx, int n, int m) {
  float own[2] = {0.5f, 1.0f * n};
  for (int i = 0; i < n; ++i)
    if (m < 2)
      out[i] = expf(element(own, m * 100000000)); // [remark none]
}

__global__ void roundingPragma(float *out, const float *in, int *idx, int n, int m) {
  float a = in[0], b = in[1], c = in[2];
  for (int i = 0; i < n; ++i) {
#pragma clang fp contract(off)
    float w = a * b + c; // [remark none]
    out[i] = w * i;
  }
}

__device__ float series(float a, int n) {
  auto with = [&](float b) {
    float sum = 0.0f;
    for (int i = 0; i < n; ++i)
      sum = sum * sinf(a) + sinf(b); // [remark safe] [remark safe]
    return sum;
  };
  return with(a + 1.0f);
}

__global__ void parametersInOnePosition(float *out, const float *in, int *idx, int n, int m) {
  out[0] = series(m, n);
}

#define RESET_AND_UNROLL x = 4.0f; _Pragma("unroll 2")

__global__ void macroWithPragmaAndCode(float *out, const float *in, int *idx, int n, int m) {
  float x = in[0];
  RESET_AND_UNROLL
  for (int i = 0; i < n; ++i)
    out[i] = i * sqrtf(x); // [remark none]
}

__global__ void vectorIsCopiedNotMoved(float *out, const float *in, int *idx, int n, int m) {
  float2 pairs[16];
  for (int i = 0; i < n; ++i)
    pairs[i] = make_float2(m / 3, 1); // [remark safe]
  out[0] = n > 0 ? pairs[0].x : 0.0f;
}

__global__ void freedSinceItWasRead(float *out, const float *in, int *idx, int n, int m) {
  float *p = (float *)malloc(4 << 20);
  float sum = p[0] = 3.0f;
  if (n <= 0)
    free(p);
  for (int i = 0; i < n; ++i)
    sum += i * (p[0] / 3); // [remark safe]
  if (n > 0)
    free(p);
  out[0] = sum;
}

struct Curve {
  __device__ float at(float x) const { return expf(x); }
};
__device__ float along(const Curve &, float x) { return expf(x); }

__global__ void objectMayBeNull(float *out, const float *in, int *idx, int n, int m) {
  const Curve *curve = reinterpret_cast<const Curve *>(in);
  for (int i = 0; i < n; ++i)
    if (curve)
      out[i] = curve->at(m) * i + along(*curve, m) * i; // [remark none] [remark none]
}

struct PointsToItself {
  float value = 0.0f;
  float *self = &value;
};

__global__ void constructorKeepsThis(float *out, const float *in, int *idx, int n, int m) {
  PointsToItself object;
  for (int i = 0; i < n; ++i) {
    *object.self += 1.0f;
    out[i] = sqrtf(object.value);
  }
}

__global__ void genericLambdaWrites(float *out, const float *in, int *idx, int n, int m) {
  int count = 4, other = 4;
  [&](auto first) { (first ? count : other) = n; }(true);
  for (int i = 0; i < count; ++i)
    out[i] = 100 / n; // [remark safe]
}

__device__ auto writerOf(float *__restrict__ p) {
  return [=](int at, float value) { p[at] = value; };
}

__global__ void closureOutlivesItsFactory(float *out, const float *in, int *idx, int n, int m) {
  auto put = writerOf(out);
  for (int i = 0; i < n; ++i)
    put(i, out[0] + 1.0f);
}

struct View {
  float *data;
};

__device__ void pointAndFill(View &view, float *to, int n) {
  view.data = to;
  for (int i = 0; i < n; ++i)
    to[i] = view.data[0] + 1.0f;
}

__device__ void fillFrom(View from, View to, int n) {
  for (int i = 0; i < n; ++i)
    to.data[i] = from.data[0] + 1.0f;
}

__device__ float table[32];
__device__ float *const TableAgain = table;

__global__ void sourceShowsTheOverlap(float *out, const float *in, int *idx, int n, int m) {
  View view{out}, same{out};
  pointAndFill(view, out, n);
  fillFrom(view, same, n);
  for (int i = 0; i < n; ++i)
    table[i] = TableAgain[0] + 1.0f;
  out[99] = table[1];
}

__global__ void setOnlyUnderTheCondition(float *out, const float *in, int *idx, int n, int m) {
  float x;
  if (m > 0)
    x = in[0];
  for (int i = 0; i < n; ++i)
    if (m > 0)
      out[i] = i * expf(x); // [remark none]
}

__global__ void repeatOutsideTheGuardedLoop(float *out, const float *in, int *idx, int n, int m) {
  float sum = 0.0f;
  for (int i = 0; i < 100; ++i) {
    for (int j = 0; j < m; ++j)
      sum += j / in[7]; // [remark safe]
    if (i > 3)
      sum += i / in[7];
  }
  out[99] = sum;
}

__global__ void repeatInTheCondition(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n && in[8] < 0.3f; ++i) // [warning none]
    out[i] = in[8]; // [warning assumed]
}

__global__ void pointersAreCompared(float *out, const float *in, int *idx, int n, int m) {
  if (out == in)
    for (int i = 0; i < n; ++i)
      out[i] += in[0]; // [warning none]
}

struct Gains {
  float low, high;
};

__global__ void fieldSetOnlyUnderTheCondition(float *out, const float *in, int *idx, int n, int m) {
  Gains gains;
  gains.low = 1.0f;
  if (m > 0)
    gains.high = in[0];
  for (int i = 0; i < n; ++i)
    if (m > 0)
      out[i] = i * expf(gains.high); // [remark none]
}

__global__ void breakInHeader(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    for (int j = ({ if (!m) break; 0; }); j < 4; ++j)
      idx[j] = 0;
    out[i] = n / m; // [remark none]
  }
}

constexpr int Copies = 2;
__global__ void nameInTheLoopsPragma(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll Copies
  for (int i = 0; i < n; ++i) {
    const int Copies = m / 3; // [remark safe]
    idx[i] = Copies;
  }
}

__global__ void codeBesideAPragmaAbove(float *out, const float *in, int *idx, int n, int m) {
  float s = 9;
  _Pragma("unroll") for (int j = 0; j < m; ++j) s += j;
  for (int i = 0; i < n; ++i)
    out[i] = i * sqrtf(s); // [remark safe]
}

__global__ void commentsThatOnlySeemToEnd(float *out, const float *in, int *idx, int n, int m) {
  float s = 9;
  /* step */
  s += 7;
  // */
  for (int i = 0; i < n; ++i)
    out[i] = i * sqrtf(s); // [remark safe]
  float u = m; /* a comment
  /* that goes on */
  for (int i = 0; i < n; ++i)
    out[64 + i] = i * sqrtf(u); // [remark safe]
}

struct Boxed {
  float value;
  __device__ explicit Boxed(float value) : value(value) {}
};

__global__ void nameWouldDeclare(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    Boxed boxed(Boxed(sqrtf(m + 4.0f))); // [remark none]
    out[i] = boxed.value + i;
  }
}

__global__ void keywordBeforeADeclaration(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i) {
    __extension__ const float root = sqrtf(m + 4.0f); // [remark none]
    if (i)
      out[i] = root;
  }
}

__global__ void comparisonAsTheBound(float *out, const float *in, int *idx, int n, int m) {
  float sum = 0;
  for (int i = 0; i < (m < n); ++i)
    sum += i * (n / m); // [remark safe]
  out[0] = sum;
}

template <class T> __device__ void exchange(T &a, T &b) {
  T first = a;
  a = b;
  b = first;
}
struct Buffers {
  float *a, *b;
  __device__ void swapped(int n) {
    float *old = a;
    exchange(a, b);
    float *next = b;
    for (int i = 0; i < n; ++i)
      next[i] = old[0] + 1.0f;
  }
  __device__ void replaced(int n) {
    float *old = a;
    *this = Buffers{b, a};
    float *next = b;
    for (int i = 0; i < n; ++i)
      next[i] = old[0] + 1.0f;
  }
};

__device__ float Shared[4];
__device__ auto counterOf(float *__restrict__ p) {
  float *q = p;
  return [=] { *q += 1; };
}
__global__ void restrictEndsWithItsFunction(float *out, const float *in, int *idx, int n, int m) {
  auto count = counterOf(Shared);
  for (int i = 0; i < n; ++i) {
    count();
    out[i] = Shared[0];
  }
}
