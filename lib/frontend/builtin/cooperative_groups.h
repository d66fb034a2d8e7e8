#pragma once

#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#else
#include <gpu-tidy/groups.h>
#endif
