#pragma once

#define __GPU_TIDY_CUB cub
#include <gpu-tidy/collectives.h>
