#pragma once

#ifdef __HIP__
#include <hipcub/hipcub.hpp>
namespace cub = hipcub;
#else
#define __GPU_TIDY_CUB cub
#include <gpu-tidy/collectives.h>
#endif
