// Comes before every CUDA source when there is no toolkit.
#pragma once

#include <cuda_runtime.h>
