// checks: gpu-expand-loop-pragma
#include <hip/hip_runtime.h>

struct Boxed {
  __device__ Boxed(int) {}
};
__device__ float pick(Boxed) { return 1.0f; }
__device__ float pick(const char *) { return 2.0f; }

__global__ void zeroIsANullPointer(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark safe]
    out[i] = pick(i);
}

__global__ void literalOutgrowsInt(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = -2147483647 - 1; i < -2147483646; ++i) // [remark safe]
    out[i & 1] = (i + 0u) >> 31;
#pragma unroll 4
  for (unsigned i = 0; i < 2u * m; i += 1000000000) // [remark safe]
    out[2] += i;
}

__global__ void tokensThatTouch(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = -1; i < 1; ++i) // [remark safe]
    out[4-i] = m-i;
#pragma unroll 2
  for (int i = 0; i < n; ++i) // [remark safe]
    out[8 + i] = i[in];
}

__global__ void effectInIncrement(float *out, const float *in, int *idx, int n, int m) {
  __shared__ float part[128];
  int t = threadIdx.x, steps = 0;
  part[t] = in[t];
  __syncthreads();
#pragma unroll
  for (int half = 2; half > 0; half >>= 1, __syncthreads()) // [remark safe]
    if (t >= 4 - half && t < 4)
      part[t] += part[t - half];
#pragma unroll
  for (int i = 0; i < 2; i += (++steps, 1)) // [remark safe]
    out[200 + i] = i;
  out[t] = part[3] + steps;
}

__global__ void counterAfterGoto(float *out, const float *in, int *idx, int n, int m) {
  int i;
#pragma unroll 2
  for (i = 0; i < n; ++i) // [remark safe]
    if (i == m)
      goto found;
  i = -1;
found:
  out[0] = i;
}

__global__ void staticsOfALambda(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark none]
    idx[i] = [] { static int next; return ++next; }();
}

__global__ void counterMacro(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark none]
    idx[i] = __COUNTER__ & 0;
}

__global__ void waveSize(float *out, const float *in, int *idx, int n, int m) {
  float v = in[threadIdx.x];
  const int half = warpSize / 2;
#pragma unroll
  for (int offset = half; offset > 0; offset /= 2) // [remark none]
    v += __shfl_xor(v, offset);
  out[threadIdx.x] = v;
}

#define CLEAR_AND_UNROLL out[9] = 0.0f; _Pragma("unroll")

__global__ void macroWithPragmaAndCode(float *out, const float *in, int *idx, int n, int m) {
  CLEAR_AND_UNROLL
  for (int i = 0; i < 2; ++i) // [remark none]
    out[i] = i;
}

struct Walk {
  int first, second;
};

__global__ void initResetsOneMember(float *out, const float *in, int *idx, int n, int m) {
  Walk walk{0, 0};
  int i;
#pragma clang loop distribute(enable)
  for (walk.first = 0, i = 0; i < n; ++i, ++walk.second) { // [remark none]
    out[i] = walk.second;
    idx[i] = walk.second;
  }
}

__global__ void nameOnlyInSizeof(float *out, const float *in, int *idx, int n, int m) {
  char wide = 0;
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) { // [remark none]
    long wide = i;
    out[i] = wide;
    idx[i] = sizeof(wide);
  }
}

__global__ void literalWouldStopAFusion(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) { // [remark safe]
    const int j = i + 3;
    out[i] = in[i] + j * 0.1f;
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark safe]
    out[4 + i] = in[i] + (i ? in[3] * in[4] : 0.0f);
}

__global__ void boundIsFarOff(float *out, const float *in, int *idx, int n, int m) {
  long end = 0x7fffffffffffffff - m;
#pragma unroll 2
  for (long i = -3; i < end; ++i) { // [remark safe]
    if (i > n)
      return;
    out[i + 3] = 1.0f;
  }
}

__global__ void commentBeforeTheBrace(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) { // [remark safe]
    out[i] = i; // Stored.
  } out[3] = 1.0f;
}

__global__ void boundMayBeFarOffInLongSteps(float *out, const float *in, int *idx, int n, int m) {
  long end = static_cast<long>(m) << 30;
#pragma unroll 2
  for (long i = -n; i < end; i += 1L << 30) // [remark safe]
    out[(i >> 30) + 1] += 1.0f;
}

__device__ constexpr int whenEvaluated(int i) { return __builtin_is_constant_evaluated() ? i : -i; }

__global__ void localWouldBecomeAConstant(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 1; i < 3; ++i) { // [remark safe]
    const int k = whenEvaluated(i);
    idx[i] = k;
  }
#pragma unroll
  for (int i = 1; i < 3; ++i) { // [remark safe]
    const int k = i + 1;
    idx[4 + i] = __builtin_constant_p(k);
  }
}

__global__ void arrayOfVariableLength(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) { // [remark none]
    const int k = i;
    if (k > 0) {
      int row[2 * k - 1];
      row[0] = n;
      idx[i] = row[0];
    }
  }
}

__global__ void counterWrapsInACast(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll 4
  for (int i = 250; i < 250 + n; i = (unsigned char)(i + 1)) { // [remark none]
    out[i] += 1.0f;
    if (i == 1)
      return;
  }
}

// clang-format off
#define E out[0] += 100; }
__global__ void braceInAMacro(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) { // [remark none]
    idx[i * 7 + 1] = i;
  E
}

__global__ void bracesAsDigraphs(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) <% // [remark none]
    idx[i * 7 + 1] = i;
  %>
}
// clang-format on

struct Parent {
  long value;
  __device__ Parent(long x) : value(x) {}
  __device__ Parent(int &&) : value(-7) {}
};
struct Heir : Parent {
  using Parent::Parent;
};
__global__ void inheritedConstructors(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark safe]
    idx[i * 7] = Heir(i).value;
}

enum Side { Left, Right };
__device__ inline bool operator==(Side, const char *) { return false; }

__global__ void zeroIsAPointerToo(float *out, const float *in, int *idx, int n, int m) {
  Side side = m ? Left : Right;
#pragma unroll
  for (int i = 0; i < 2; ++i) // [remark safe]
    out[i * 3] = side == i;
}

__global__ void lanesVoteInTheRemainder(float *out, const float *in, int *idx, int n, int m) {
  int votes = 0;
#pragma unroll 2
  for (int i = threadIdx.x; i < n; i += 64) // [remark none]
    votes += __any(i > m);
  idx[threadIdx.x] = votes;
}

__global__ void promiseAboutALocal(float *out, const float *in, int *idx, int n, int m) {
  int k = 0;
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) { // [remark none]
    k = i;
    __builtin_assume(k == i);
    idx[i] = k;
  }
}

__global__ void offsetsComeRound(float *out, const float *in, int *idx, int n, int m) {
  unsigned u = m + 0x80000010u;
  int k = u + 0x7fffffffu, j = u + 0x80000000u, sum = 0;
#pragma clang loop distribute(enable)
  for (int i = 0; i < n; ++i) { // [remark none]
    sum += idx[k + i];
    idx[j + i] = i * 7 + 100;
  }
  out[0] = sum;
}

__global__ void builtinChecksAConstant(float *out, const float *in, int *idx, int n, int m) {
#pragma unroll
  for (int i = 0; i < 3; ++i) // [remark safe]
    if (i > 0)
      idx[i] = __builtin_align_up(n, i);
}
