// y = A x for a sparse matrix in CSR form, with one thread per row.
#include <hip/hip_runtime.h>

__global__ void sparse_product(float *y, const float *values, const int *columns,
                               const int *row_start, const float *x, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  int end = row_start[row + 1];
  y[row] = 0.0f;
  for (int at = row_start[row]; at < end; ++at)
    y[row] += values[at] * x[columns[at]];
}
