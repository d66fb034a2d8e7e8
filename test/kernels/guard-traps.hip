// checks: gpu-loop-accumulator
#include <hip/hip_runtime.h>

__global__ void doubleMinus(float *out, const float *in, int *idx, int n, int m) {
  for (int d = -m; -d > n; ++d)
    out[threadIdx.x] += in[d + 9]; // [warning assumed]
}

__global__ void shiftIntoSignBit(float *out, const float *in, int *idx, int n, int m) {
  int bit = (m & 1) + 1;
  for (int i = 0; i < (bit << 30) && i < 2; ++i)
    out[0] += in[i]; // [warning assumed]
  for (int i = 0; i < (bit << 30) >> 29; ++i)
    out[1] += 1.0f; // [remark safe]
}

__global__ void jumpPastTheIf(float *out, const float *in, int *idx, int n, int m) {
  if (m == 2)
    goto inside;
  if (n > 0) {
  inside:;
    for (int i = 0; i < n; ++i)
      out[0] += 1.0f; // [remark safe]
  }
}

__global__ void conditionalInit(float *out, const float *in, int *idx, int n, int m) {
  int i = 100;
  for (m > 2 && (i = 0); i < n; ++i)
    out[0] += 1.0f; // [remark none]
}

struct Bits {
  unsigned first : 3;
};

__global__ void bitFieldStart(float *out, const float *in, int *idx, int n, int m) {
  Bits bits{static_cast<unsigned>(m)};
  for (unsigned i = bits.first; i - 3 < 2; ++i)
    out[0] += 1.0f; // [remark none]
}

__global__ void sizeOfCounter(float *out, const float *in, int *idx, int n, int m) {
  char i = 0;
  for (long i = m; i < long(sizeof(i)); ++i)
    out[0] += 1.0f; // [remark none]
  idx[0] = i;
}

__global__ void unsignedCounter(float *out, const float *in, int *idx, int n, int m) {
  for (unsigned i = 0; i < n % 2 && i < 3; ++i)
    out[0] += in[i]; // [warning assumed]
}

__global__ void addressOfTheResult(float *out, const float *in, int *idx, int n, int m) {
  float *last = out + 9;
  for (int i = 0; i < n; ++i)
    last = &(out[0] += 1.0f); // [remark none]
  *last = 7.0f;
}

enum Level { Low };
__device__ bool operator<(Level, int) { return false; }

__global__ void enumerationHasAnOperator(float *out, const float *in, int *idx, int n, int m) {
  for (int i = Low; i < n; ++i)
    out[0] += 1.0f; // [remark none]
}

enum Amount { Two = 2 };
__device__ void operator+=(int &, Amount) {}

__global__ void amountHasAnOperator(float *out, const float *in, int *idx, int n, int m) {
  for (int i = 0; i < n; ++i)
    atomicAdd(idx, Two); // [warning none]
}

__global__ void promiseAboutTheTotal(float *out, const float *in, int *idx, int n, int m) {
  idx[0] = 0;
  for (int i = 0; i < n; ++i) {
    idx[0] += 1;
    __builtin_assume(idx[0] > 0);
  }
}

__global__ void labelBeforeAnElse(float *out, const float *in, int *idx, int n, int m) {
  if (m > 1)
  again:
    for (int i = 0; i < n; ++i)
      idx[0] += i; // [remark none]
  else
    idx[1] = 77;
}

__global__ void loopEndsAStatementExpression(float *out, const float *in, int *idx, int n, int m) {
  idx[0] = 0;
  m > 0 ? ({ for (int i = 0; i < n; ++i) idx[0] += i; }) : (void)0; // [remark none]
}
